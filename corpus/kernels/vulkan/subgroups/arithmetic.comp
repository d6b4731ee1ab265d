/* SPDX-License-Identifier: MIT */

/* A reduction and two scans, over a workgroup that fits any subgroup. */

/*!
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer uint4[4] 232 53 0 0 232 90 53 0 232 90 143 0 232 90 169 0
arg_in: 1 buffer uint[4] 53 90 26 63
!*/

#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 4) in;

layout(binding = 0) writeonly buffer Out { uvec4 results[]; };
layout(binding = 1) readonly buffer In { uint values[]; };

void main()
{
   uint i = gl_SubgroupInvocationID;
   uint v = values[i];
   results[i] = uvec4(subgroupAdd(v), subgroupInclusiveMax(v), subgroupExclusiveAdd(v),
                      subgroupXor(values[0]));
}
