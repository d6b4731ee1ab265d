/* SPDX-License-Identifier: MIT */

/* The view, used in a branch. */

#version 460
#extension GL_EXT_multiview : require

layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2DArray eyes;

void main()
{
   int view = gl_ViewIndex;
   colour = vec4(view);
   if ((int(gl_FragCoord.x) & 1) == view)
      colour = texelFetch(eyes, ivec3(0, 0, view), 0);
}
