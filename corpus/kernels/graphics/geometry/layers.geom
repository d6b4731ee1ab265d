/* SPDX-License-Identifier: MIT */

/* Several invocations draw a triangle into a layer each, with a clip distance. */

#version 460

layout(triangles, invocations = 3) in;
layout(triangle_strip, max_vertices = 3) out;
layout(binding = 0) uniform Views { vec4 offsets[3]; };
in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; } gl_in[];
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; };

void main()
{
   for (int i = 0; i < 3; i++) {
      gl_Position = gl_in[i].gl_Position + offsets[gl_InvocationID];
      gl_ClipDistance = gl_in[i].gl_ClipDistance;
      gl_Layer = gl_InvocationID;
      gl_ViewportIndex = gl_InvocationID & 1;
      EmitVertex();
   }
}
