/* SPDX-License-Identifier: MIT */

/* Neighbours in the quad share values, and lane masks rank them. */

#version 460
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_ballot : require

layout(location = 0) in vec2 value;
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec2 rank;

void main()
{
   vec2 sum = value + subgroupQuadSwapHorizontal(value);
   colour = vec4(sum + subgroupQuadSwapVertical(sum), subgroupQuadBroadcast(value, 2));
   uint quad = 15u << (gl_SubgroupInvocationID & 28), word = gl_SubgroupInvocationID / 32;
   rank = uvec2(bitCount(gl_SubgroupLtMask[word] & quad), bitCount(gl_SubgroupGeMask[word] & quad));
}
