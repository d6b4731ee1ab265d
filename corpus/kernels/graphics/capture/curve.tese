/* SPDX-License-Identifier: MIT */

/* A tessellated curve is captured with its position and a matrix of doubles. */

#version 460

layout(isolines) in;
layout(location = 0) in dvec3 control[];
layout(xfb_buffer = 0) out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; };
layout(location = 0, xfb_buffer = 1, xfb_offset = 0) out dmat2x3 frame;

void main()
{
   dvec3 along = control[1] - control[0];
   frame = dmat2x3(along, control[0] + along * gl_TessCoord.x);
   gl_Position = vec4(frame[1], gl_TessCoord.y);
}
