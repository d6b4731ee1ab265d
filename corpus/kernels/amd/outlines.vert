/* SPDX-License-Identifier: MIT */

/* Feeds a geometry shader, with an output that it does not read. */

#version 460

layout(location = 0) in vec4 position;
layout(location = 1) in vec4 colour;
layout(location = 0) out vec3 tint;
layout(location = 1) out float unread;
layout(location = 3) out vec2 width[2];

void main()
{
   gl_Position = position;
   tint = colour.rgb;
   unread = colour.a;
   width = vec2[](colour.ar, position.yx);
}
