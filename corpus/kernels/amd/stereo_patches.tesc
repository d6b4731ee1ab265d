/* SPDX-License-Identifier: MIT */

/* Levels from a table: each in turn is 0, at most 1, or a little more. */

#version 460

layout(vertices = 4) out;

float level(int which)
{
   const float odd_ones[] = float[](1.5, 0.0, 1.0, 2.0, 0.5);
   int turn = gl_PrimitiveID + gl_PatchVerticesIn;
   return turn % 7 == which ? odd_ones[turn / 7 % 5] : 0.75;
}

void main()
{
   gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID % 3].gl_Position;
   gl_TessLevelOuter = float[](level(0), level(1), level(2), level(3));
   gl_TessLevelInner = float[](level(4), level(5));
}
