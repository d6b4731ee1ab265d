/* SPDX-License-Identifier: MIT */

/* Transform feedback of points, one for each vertex of the domain. */

#version 460

layout(triangles, point_mode) in;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec3 place;

void main()
{
   gl_Position = gl_in[0].gl_Position;
   gl_PointSize = 1.0;
   place = gl_TessCoord + gl_in[0].gl_Position.xyz;
}
