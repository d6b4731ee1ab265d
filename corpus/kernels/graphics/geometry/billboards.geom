/* SPDX-License-Identifier: MIT */

/* A point becomes a strip of two triangles, unless it is transparent. */

#version 460

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
layout(location = 0) in vec4 colour[];
layout(location = 1) in vec2 size[];
layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 tint;

void main()
{
   if (colour[0].a == 0)
      return;
   for (int i = 0; i < 4; i++) {
      uv = vec2(i & 1, i >> 1);
      tint = colour[0];
      gl_Position = gl_in[0].gl_Position + vec4(uv * size[0], 0, 0);
      gl_PrimitiveID = gl_PrimitiveIDIn;
      EmitVertex();
   }
   EndPrimitive();
}
