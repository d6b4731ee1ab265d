/* SPDX-License-Identifier: MIT */

/* Clip and cull distances together take two slots. */

#version 460

layout(location = 0) in vec4 position;
layout(binding = 0) uniform Planes { vec4 clip[3]; vec4 cull[2]; };
out float gl_ClipDistance[3];
out float gl_CullDistance[2];

void main()
{
   for (int i = 0; i < 3; i++)
      gl_ClipDistance[i] = dot(position, clip[i]);
   gl_CullDistance[0] = dot(position, cull[0]);
   gl_CullDistance[1] = dot(position, cull[1]);
   gl_Position = position;
}
