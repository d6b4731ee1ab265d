/* SPDX-License-Identifier: MIT */

/* Edges fade with the clip and cull distances. */

#version 460

in float gl_ClipDistance[3];
in float gl_CullDistance[2];
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(gl_ClipDistance[0], gl_ClipDistance[2], gl_CullDistance[0], gl_CullDistance[1]);
}
