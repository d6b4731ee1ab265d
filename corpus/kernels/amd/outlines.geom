/* SPDX-License-Identifier: MIT */

/* A line strip of a fixed length around each triangle, with a layer and the primitive's ID. */

#version 460

layout(triangles) in;
layout(line_strip, max_vertices = 4) out;
layout(location = 0) in vec3 tint[];
layout(location = 3) in vec2 width[][2];
layout(location = 0) out vec4 shade;

void main()
{
   for (int i = 0; i < 4; i++) {
      gl_Position = gl_in[i % 3].gl_Position;
      gl_Layer = i >> 2 | gl_PrimitiveIDIn & 1;
      gl_PrimitiveID = gl_PrimitiveIDIn + 5;
      shade = vec4(tint[i % 3], width[2 - i % 3][i & 1].y);
      EmitVertex();
   }
}
