/* SPDX-License-Identifier: MIT */

/* Halves from the stage before. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(triangles) in;
layout(points, max_vertices = 3) out;
layout(location = 0) in f16vec4 shade[];
layout(location = 0) out vec4 colour;

void main()
{
   for (int i = 0; i < 3; i++) {
      gl_Position = gl_in[i].gl_Position;
      colour = vec4(shade[i].xzw, shade[2 - i].y);
      EmitVertex();
   }
}
