/* SPDX-License-Identifier: MIT */

/* Multiview: the view is the layer that is drawn to. */

#version 460
#extension GL_EXT_multiview : require

layout(location = 0) in vec2 moved;
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(moved, gl_ViewIndex, 1);
}
