/* SPDX-License-Identifier: MIT */

/* Lines between the corners of a patch. */

#version 460

layout(isolines) in;
layout(location = 0) in vec4 mixed[];

void main()
{
   gl_Position = gl_TessCoord.x < 0.5 ? mixed[1] : mixed[3];
}
