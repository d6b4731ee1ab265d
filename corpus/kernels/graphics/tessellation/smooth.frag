/* SPDX-License-Identifier: MIT */

/* The last of four stages shades a surface. */

#version 460

layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 finish;
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(normal * finish.x, finish.y);
}
