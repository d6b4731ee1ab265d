/* SPDX-License-Identifier: MIT */

/* A shader that runs for each sample writes depth and the mask. */

#version 460

layout(location = 0) in float opacity;
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(gl_SamplePosition, interpolateAtSample(opacity, gl_SampleID), gl_FragCoord.w);
   gl_SampleMask[0] = gl_SampleMaskIn[0] & (opacity > 0.4 ? ~0 : 5);
   gl_FragDepth = gl_FragCoord.z * 0.5;
}
