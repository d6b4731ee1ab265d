/* SPDX-License-Identifier: MIT */

/* An input is read at offsets, and then at the centre. */

#version 460

layout(location = 0) in vec2 uv;
layout(location = 1) noperspective in vec3 edge;
layout(push_constant) uniform Jitter { vec2 jitter; };
layout(location = 0) out vec4 colour;

void main()
{
   vec2 left = interpolateAtOffset(uv, vec2(-0.25, 0.125));
   vec2 right = interpolateAtOffset(uv, clamp(jitter, -0.5, 0.4375));
   float line = interpolateAtOffset(edge.y, vec2(0.375));
   colour = vec4(left + right * 2 - uv, line, edge.x + edge.y);
}
