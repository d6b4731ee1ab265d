/* SPDX-License-Identifier: MIT */

/* Shuffles and tests that depend only on the lane, which become swizzles and constant masks. */

#version 460
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint values[64]; };
layout(binding = 1) writeonly buffer Out { uint results[64][12]; };

void main()
{
   uint i = gl_LocalInvocationIndex, lane = gl_SubgroupInvocationID, own = values[i] + i;
   results[i][0] = subgroupShuffle(own, lane ^ 5u);
   results[i][1] = subgroupShuffle(own, lane & ~3u | 2u);
   results[i][2] = subgroupShuffle(own, lane & ~7u | (lane + 3u) & 7u);
   results[i][3] = subgroupShuffle(own, (lane + 9u) % gl_SubgroupSize);
   results[i][4] = subgroupShuffle(own, lane & 0u | 7u);
   results[i][5] = subgroupShuffle(own, (lane ^ 33u) % gl_SubgroupSize);
   uint below = subgroupShuffleUp(own, 2u), above = subgroupShuffleDown(own, 15u);
   results[i][6] = (lane & 15u) >= 2u ? below : 0u;
   results[i][7] = (lane & 15u) == 0u ? above : own;
   uint next = subgroupShuffle(own, lane + 1u);
   results[i][8] = (lane & 15u) == 15u ? 0u : next;
   results[i][9] = lane % 3u == 1u ? own : 7u;
   results[i][10] = i * 5u < 77u ? own : 9u;
   results[i][11] = subgroupShuffle(own, (gl_LocalInvocationID.x * 3u + 1u) % 32u);
}
