/* SPDX-License-Identifier: MIT */

/* Doubles are interpolated over a triangle. */

#version 460

layout(triangles) in;
layout(location = 0) in dvec3 shifted[];
layout(location = 2) patch in dvec4 centre;

void main()
{
   dvec3 p = shifted[0] * gl_TessCoord.x + shifted[1] * gl_TessCoord.y + shifted[2] * gl_TessCoord.z;
   gl_Position = vec4(p + centre.xyz, centre.w);
}
