/* SPDX-License-Identifier: MIT */

/* The first of four stages passes a block on. */

#version 460

layout(location = 0) in vec4 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out Vertex { vec3 normal; float gloss; } result;

void main()
{
   gl_Position = position;
   result.normal = normal;
   result.gloss = 0.75;
}
