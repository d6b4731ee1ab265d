/* SPDX-License-Identifier: MIT */

/* Six clip distances are set by a run-time index, and a point gets its size. */

#version 460

layout(location = 0) in vec4 position;
layout(binding = 0) uniform Planes { vec4 planes[6]; uint enabled; };
out float gl_ClipDistance[6];

void main()
{
   gl_ClipDistance = float[](1, 1, 1, 1, 1, 1);
   for (uint i = 0; i < enabled % 7; i++)
      gl_ClipDistance[i] = dot(position, planes[i]);
   gl_Position = position;
   gl_PointSize = max(position.w, 1);
}
