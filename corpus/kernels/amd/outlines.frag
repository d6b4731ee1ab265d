/* SPDX-License-Identifier: MIT */

/* Reads the layer and the ID that the geometry shader gives. */

#version 460

layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 colour;
layout(location = 1) out ivec2 name;

void main()
{
   colour = shade;
   name = ivec2(gl_PrimitiveID, gl_Layer);
}
