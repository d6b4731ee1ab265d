/* SPDX-License-Identifier: MIT */

/* Triangles that are captured, in a strip whose length varies. */

#version 460

layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;
layout(location = 0) in vec4 tint[];
layout(location = 0, xfb_buffer = 1, xfb_offset = 0) out vec4 shade;

void main()
{
   for (int i = 0; i < 3 + (gl_PrimitiveIDIn & 1); i++) {
      gl_Position = gl_in[i & 1].gl_Position;
      shade = tint[i >> 1];
      EmitVertex();
   }
}
