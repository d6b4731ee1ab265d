/* SPDX-License-Identifier: MIT */

/* Two sources for blending, from inputs at the centre and the centroid. */

#version 460

layout(location = 0) in vec4 colour;
layout(location = 1) centroid in vec4 inside;
layout(location = 2) noperspective in float fade;
layout(location = 3) noperspective centroid in float edge;
layout(location = 0, index = 0) out vec4 source;
layout(location = 0, index = 1) out vec4 factor;

void main()
{
   source = colour * fade;
   factor = vec4(inside.rgb, edge);
}
