/* SPDX-License-Identifier: MIT */

/* Any of the six vertices of a triangle and its neighbours, chosen as it runs. */

#version 460

layout(triangles_adjacency) in;
layout(line_strip, max_vertices = 6) out;
layout(location = 0) in vec3 normal[];
layout(location = 1) in float weights[][2];
layout(push_constant) uniform Choice { uint first; };
layout(location = 0) out vec4 shade;

void main()
{
   for (uint i = 0u; i < 6u; i++) {
      uint corner = (first + i) % 6u;
      gl_Position = gl_in[corner].gl_Position;
      shade = vec4(normal[corner].xz + normal[5].y, weights[corner][i & 1u], weights[3][1]);
      EmitVertex();
   }
}
