/* SPDX-License-Identifier: MIT */

/* A point carries its size and colour to a geometry shader. */

#version 460

layout(location = 0) in vec4 position;
layout(location = 1) in vec4 colour;
layout(location = 0) out vec4 out_colour;
layout(location = 1) out vec2 size;

void main()
{
   gl_Position = vec4(position.xyz, 1);
   out_colour = colour;
   size = vec2(position.w, 0.5);
}
