/* SPDX-License-Identifier: MIT */

/* Interpolation at an offset and at any sample, without perspective. */

#version 460

layout(location = 0) noperspective in vec2 place;
layout(location = 0) out vec4 colour;

void main()
{
   colour.xy = interpolateAtOffset(place, vec2(0.25, -0.375));
   colour.zw = interpolateAtSample(place, int(gl_FragCoord.x) & 3);
}
