/* SPDX-License-Identifier: MIT */

/* Interpolation at a sample, and the mask of a shader that runs for each. */

#version 460

layout(location = 0) noperspective in vec2 place;
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(interpolateAtSample(place, 0), gl_SampleMaskIn[0], gl_SampleID);
}
