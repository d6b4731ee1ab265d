/* SPDX-License-Identifier: MIT */

/* Samples, levels and buffer texels are fetched within the sizes that queries give. */

#version 460

layout(binding = 0) uniform sampler2DMS scene;
layout(binding = 1) uniform usampler2DArray stencils;
layout(binding = 2) uniform samplerBuffer weights;
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 stencil;

void main()
{
   ivec2 pixel = ivec2(gl_FragCoord.xy);
   colour = vec4(0);
   for (int i = 0; i < textureSamples(scene); i++)
      colour += texelFetch(scene, pixel % textureSize(scene), i) *
                texelFetch(weights, i % textureSize(weights));
   int last = textureQueryLevels(stencils) - 1;
   stencil = texelFetch(stencils, ivec3(pixel, 1) % textureSize(stencils, last), last);
}
