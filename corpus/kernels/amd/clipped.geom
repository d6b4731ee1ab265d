/* SPDX-License-Identifier: MIT */

/* Strips with clip distances, by which NGG may cull. */

#version 460

layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

void main()
{
   for (int i = 0; i < 4; i++) {
      gl_Position = vec4(i & 1, i >> 1, 0.5, 1.0);
      gl_ClipDistance[0] = gl_in[i & 1].gl_Position.x;
      gl_ClipDistance[1] = gl_in[i >> 1].gl_Position.y;
      EmitVertex();
   }
}
