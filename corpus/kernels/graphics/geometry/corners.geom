/* SPDX-License-Identifier: MIT */

/* The corners of a triangle are marked with points. */

#version 460

layout(triangles) in;
layout(points, max_vertices = 3) out;
layout(location = 0) in uint selected[];
layout(location = 0) flat out uint corner;

void main()
{
   for (int i = 0; i < 3; i++) {
      if (selected[i] % 4 == 3)
         continue;
      corner = i;
      gl_Position = gl_in[i].gl_Position;
      gl_PointSize = 2 + i;
      EmitVertex();
   }
}
