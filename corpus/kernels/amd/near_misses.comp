/* SPDX-License-Identifier: MIT */

/* Shuffles that are nearly rotations, shifts or swizzles, but for one lane or one bit. */

#version 460
#extension GL_KHR_shader_subgroup_shuffle : require

layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Out { uvec4 results[64][2]; };

void main()
{
   uint lane = gl_SubgroupInvocationID, last = gl_SubgroupSize - 1u;
   uint own = gl_LocalInvocationIndex * 3u + 1u;
   uint rotated = (lane + 3u) & last, shifted = (lane & 15u) < 14u ? lane + 2u : lane;
   results[gl_LocalInvocationIndex][0] =
      uvec4(subgroupShuffle(own, lane == 0u ? 7u : rotated),
            subgroupShuffle(own, lane == last ? 7u : rotated),
            subgroupShuffle(own, lane == 0u ? 5u : lane ^ 1u),
            subgroupShuffle(own, lane == last ? 5u : lane ^ 2u));
   results[gl_LocalInvocationIndex][1] =
      uvec4((lane & 15u) < 14u ? subgroupShuffle(own, lane == 0u ? 9u : shifted) : 0u,
            lane < last - 15u ? subgroupShuffle(own, lane + 16u) : 0u,
            (lane & 15u) < 14u ? subgroupShuffle(own, shifted) : 1u,
            subgroupShuffle(own, (lane & 0x1cu) ^ 3u));
}
