/* SPDX-License-Identifier: MIT */

/* Multiview with tessellation, and no output but the position. */

#version 460
#extension GL_EXT_multiview : require

layout(quads) in;

void main()
{
   gl_Position = gl_in[3].gl_Position + vec4(gl_TessCoord, gl_ViewIndex);
}
