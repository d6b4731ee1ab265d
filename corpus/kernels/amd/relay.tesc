/* SPDX-License-Identifier: MIT */

/* It passes on the last vertex of its patch. */

#version 460

layout(vertices = 2) out;
layout(location = 0) in vec4 place[];
layout(location = 1) in vec4 extra[];
layout(location = 0) out vec4 point[];

void main()
{
   int last = gl_PatchVerticesIn - 1;
   point[gl_InvocationID] = gl_InvocationID == 0 ? place[last] : extra[last];
   gl_TessLevelOuter[0] = 2.0;
   gl_TessLevelOuter[1] = 3.0;
}
