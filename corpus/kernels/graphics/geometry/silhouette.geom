/* SPDX-License-Identifier: MIT */

/* Some edges are drawn, as separate lines; a strip may be left incomplete. */

#version 460

layout(triangles_adjacency) in;
layout(line_strip, max_vertices = 6) out;
layout(location = 0) in float facing[];
layout(location = 0) out float strength;

void main()
{
   for (int i = 0; i < 6; i += 2) {
      strength = facing[i];
      gl_Position = gl_in[i].gl_Position;
      EmitVertex();
      if (facing[i + 1] < facing[i]) {
         strength = facing[i + 1];
         gl_Position = gl_in[(i + 2) % 6].gl_Position;
         EmitVertex();
      }
      EndPrimitive();
   }
}
