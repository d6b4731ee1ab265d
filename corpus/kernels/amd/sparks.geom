/* SPDX-License-Identifier: MIT */

/* So many points that a workgroup has several waves. */

#version 460

layout(lines, invocations = 2) in;
layout(points, max_vertices = 24) out;
layout(location = 0) in uint seed[];
layout(location = 0) flat out uint name;

void main()
{
   for (uint i = 0u; i < 20u + (seed[1] & 3u); i++) {
      gl_Position = gl_in[i & 1u].gl_Position;
      gl_PointSize = 2.0;
      name = seed[0] + i + 100u * uint(gl_InvocationID);
      EmitVertex();
   }
}
