/* SPDX-License-Identifier: MIT */

/* Doubles for each vertex and for the patch, read back after the barrier. */

#version 460

layout(vertices = 3) out;
layout(location = 0) in dvec3 point[];
layout(location = 2) in double error[];
layout(location = 0) out dvec3 shifted[];
layout(location = 2) patch out dvec4 centre;

void main()
{
   shifted[gl_InvocationID] = point[gl_InvocationID] - point[0] + error[gl_InvocationID];
   barrier();
   if (gl_InvocationID == 0) {
      centre = dvec4(point[0] + shifted[1] + shifted[2], error[1]);
      gl_TessLevelOuter = float[](2, 3, 4, 1);
      gl_TessLevelInner = float[](3, 1);
   }
}
