/* SPDX-License-Identifier: MIT */

/* Strips of any length from six vertices, with indexed inputs, several invocations and a
 * constant.
 */

#version 460

layout(triangles_adjacency, invocations = 3) in;
layout(triangle_strip, max_vertices = 8) out;
layout(location = 0) in vec4 tint[];
layout(location = 2) in ivec2 steps[];
layout(location = 0) out vec4 shade;
layout(location = 1) flat out ivec3 name;

void main()
{
   int count = 2 + (steps[5].x + gl_InvocationID & 3);
   for (int strip = 0; strip < 2; strip++) {
      for (int i = 0; i < (strip == 0 ? count : 3); i++) {
         int vertex = (i + 3 * strip + (steps[4].y & 1)) % 6;
         gl_Position = gl_in[vertex].gl_Position;
         shade = vec4(tint[vertex].xz, tint[3].w, 0.5);
         name = ivec3(gl_PrimitiveIDIn, gl_InvocationID, steps[vertex].y);
         EmitVertex();
      }
      EndPrimitive();
   }
}
