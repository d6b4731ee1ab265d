/* SPDX-License-Identifier: MIT */

/* Visible triangles that cull distances remove, the later ones more often. */

#version 460

layout(location = 0) in vec4 tint;
layout(location = 8) in mediump vec4 tone;
layout(location = 0) out vec4 shade;

void main()
{
   int vertex = gl_VertexIndex - gl_BaseVertex, corner = vertex % 3;
   int number = vertex / 3 + gl_InstanceIndex - gl_BaseInstance;
   float w = 1.0 + corner;
   gl_Position = vec4(corner == 1 ? 1.5 : -0.5, corner == 2 ? 0.75 : -1.25, 0.5, 1.0) * w;
   gl_ClipDistance[0] = corner == gl_DrawID % 3 ? 1.0 : -1.0;
   gl_CullDistance[0] = corner == (gl_DrawID + number) % 3 ? 0.5 : -0.5;
   gl_CullDistance[1] = number > 20 || (number > 0 && gl_BaseVertex > 0) ? -1.0 : 1.0;
   shade = vec4(tint.xy, tone.z, number);
}
