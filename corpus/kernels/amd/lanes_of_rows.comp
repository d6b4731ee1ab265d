/* SPDX-License-Identifier: MIT */

/* Shuffles and conditions that follow from an invocation's place in its rows. */

#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require

layout(local_size_x = 8, local_size_y = 8, local_size_z = 2) in;
layout(binding = 0) writeonly buffer Out { uvec4 results[128]; };

void main()
{
   uvec3 id = gl_LocalInvocationID;
   uint lane = gl_SubgroupInvocationID, own = 3u * gl_LocalInvocationIndex + 1u;
   uint next = subgroupShuffle(own, lane + 1u);
   results[gl_LocalInvocationIndex] =
      uvec4(subgroupShuffle(own, lane ^ (id.x & 1u) + 1u), id.y + id.z > 3u ? own : 5u,
            (lane & 15u) == 0u || (lane & 15u) == 15u ? 0u : next,
            subgroupInverseBallot(uvec4(0x0f0f0f0fu)) != (id.x < 2u) ? own : 7u);
}
