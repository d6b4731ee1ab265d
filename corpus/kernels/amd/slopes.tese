/* SPDX-License-Identifier: MIT */

/* Triangles that cull distances remove, with outputs that are only computed for the rest. */

#version 460

layout(triangles) in;
layout(location = 0) in vec4 tint[];
layout(location = 0) out vec4 shade;

void main()
{
   gl_Position = vec4(gl_TessCoord.xy * 2.0 - 1.0, 0.5, 1.0);
   gl_CullDistance[0] = gl_TessCoord.z + 0.125;
   shade = vec4(gl_TessCoord.yx, gl_PrimitiveID, tint[1].w);
}
