/* SPDX-License-Identifier: MIT */

/* Patches of which one level in turn decides whether they are discarded, or left whole. */

#version 460

layout(vertices = 3) out;
layout(location = 0) out float number[];

float level(int which)
{
   int kind = gl_PrimitiveID / 4 % 3;
   return gl_PrimitiveID % 4 != which ? 1.0 : kind == 0 ? 1.5 : kind == 1 ? 0.0 : 0.25;
}

void main()
{
   number[gl_InvocationID] = gl_InvocationID + gl_PrimitiveID;
   if (gl_InvocationID == 2) {
      gl_TessLevelOuter[0] = level(1);
      gl_TessLevelOuter[1] = level(2);
      gl_TessLevelOuter[2] = level(3);
      gl_TessLevelInner[0] = level(0);
   }
}
