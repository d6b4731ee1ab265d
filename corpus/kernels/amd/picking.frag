/* SPDX-License-Identifier: MIT */

/* The primitive's ID, which no stage before it writes. */

#version 460

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(place, gl_PrimitiveID, gl_FrontFacing);
}
