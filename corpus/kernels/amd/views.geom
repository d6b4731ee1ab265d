/* SPDX-License-Identifier: MIT */

/* Multiview, with vertices that are emitted in two places. */

#version 460
#extension GL_EXT_multiview : require

layout(triangles) in;
layout(triangle_strip, max_vertices = 4) out;
layout(location = 0) in vec2 place[];
layout(location = 0) out vec2 moved;

void main()
{
   for (int i = 0; i < 3; i++) {
      gl_Position = gl_in[i].gl_Position;
      moved = place[i] + float(gl_ViewIndex);
      EmitVertex();
   }
   if (place[0].x > place[1].y) {
      gl_Position = gl_in[0].gl_Position.yxzw;
      moved = vec2(0.5);
      EmitVertex();
   }
}
