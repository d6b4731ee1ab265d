/* SPDX-License-Identifier: MIT */

/* Signed colours that are clamped, single channels, and a sample mask without depth. */

#version 460

layout(location = 0) flat in ivec4 number;
layout(location = 0) out mediump ivec4 small;
layout(location = 1) out int single;
layout(location = 2) out mediump ivec4 dense;
layout(location = 4) out mediump uvec4 halves;
layout(location = 5) out mediump float coverage;

void main()
{
   small = (number - 3) * 50;
   single = number.x;
   dense = (number - 3) * ivec4(200, -300, 1000, 1);
   halves = uvec4(number) * 9000u;
   coverage = float(number.y) / 3.0;
   gl_SampleMask[0] = number.w;
}
