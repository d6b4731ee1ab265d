/* SPDX-License-Identifier: MIT */

/* Reads each kind of output of its control shader. */

#version 460

layout(triangles) in;
layout(location = 0) in vec4 shade[];
layout(location = 1) in vec2 pairs[][2];
layout(location = 3) patch in vec4 mean;
layout(location = 4) patch in float weights[3];
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 rest;

void main()
{
   int corner = gl_TessCoord.x > 0.5 ? 0 : gl_TessCoord.z > 0.25 ? 1 : 2;
   gl_Position = gl_in[corner].gl_Position;
   colour = shade[corner] + mean;
   rest = vec4(pairs[2][corner & 1], weights[corner], gl_TessLevelInner[0] + gl_PatchVerticesIn);
}
