/* SPDX-License-Identifier: MIT */

/* Vectors move between lanes by shuffle, broadcast and quad swap. */

/*!
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uint2[4] 64 0 37 74 10 47 84 20
arg_out: 0 buffer uint2[4] 457 524 686 147 800 160 430 396
!*/

#version 450
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require

layout(local_size_x = 4) in;

layout(binding = 0) buffer Data { uvec2 data[]; };

void main()
{
   uint i = gl_SubgroupInvocationID, at = gl_WorkGroupID.x * 4 + i;
   uvec2 v = data[at];
   data[at] = subgroupShuffle(v, (i + 1) & 3) + subgroupShuffleXor(v, 2) * 2 +
              subgroupBroadcast(v, 3) * 3 + subgroupQuadSwapHorizontal(v) * 4;
}
