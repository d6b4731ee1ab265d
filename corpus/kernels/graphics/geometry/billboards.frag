/* SPDX-License-Identifier: MIT */

/* A billboard is shaded with part of what the geometry shader wrote. */

#version 460

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(tint.rgb * uv.x, uv.y + (gl_PrimitiveID & 3));
}
