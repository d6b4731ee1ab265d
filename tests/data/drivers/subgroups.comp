// SPDX-License-Identifier: MIT

// Each driver has its own way to scan, reduce and shuffle, also with some lanes inactive.

#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require

layout(local_size_x = 64) in;

layout(binding = 0) buffer Results { uvec4 results[]; };
layout(binding = 1) readonly buffer Inputs { uint inputs[]; };

void main()
{
   uint i = gl_WorkGroupID.x * 64 + gl_LocalInvocationIndex;
   if (gl_WorkGroupID.y + gl_WorkGroupID.z > 0)
      return;

   uint x = inputs[i];
   uvec4 r = uvec4(subgroupShuffleXor(x, 3), subgroupClusteredAdd(x, 4), subgroupBroadcast(x, 5),
                   gl_SubgroupID);
   if (i % 3 != 0)
      r += uvec4(subgroupAdd(x), subgroupInclusiveAdd(x), subgroupExclusiveMax(x), 0);
   results[i] = r;
}
