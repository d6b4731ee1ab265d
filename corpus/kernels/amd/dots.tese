/* SPDX-License-Identifier: MIT */

/* A patch that is drawn as points. */

#version 460

layout(quads, point_mode) in;
layout(location = 0) in vec4 corner[];
layout(location = 0) out vec4 tint;

void main()
{
   gl_Position = mix(corner[0], corner[3], gl_TessCoord.x);
   gl_PointSize = 3.0;
   tint = corner[1] * gl_TessCoord.y + corner[2];
}
