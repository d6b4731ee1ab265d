/* SPDX-License-Identifier: MIT */

/* Only the second source of a blend, from whether the whole pixel is covered. */

#version 460
#extension GL_NV_conservative_raster_underestimation : require

layout(location = 0, index = 1) out vec4 weight;

void main()
{
   weight = gl_FragFullyCoveredNV ? gl_FragCoord : vec4(0.5);
}
