/* SPDX-License-Identifier: MIT */

/* Facing, the primitive and the layer choose two colours for one blend. */

#version 460

layout(location = 0) in vec4 front;
layout(location = 1) in vec4 back;
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 factor;

void main()
{
   colour = gl_FrontFacing ? front : back;
   factor = vec4(gl_PrimitiveID & 7, gl_Layer, gl_ViewportIndex, gl_FragCoord.y);
}
