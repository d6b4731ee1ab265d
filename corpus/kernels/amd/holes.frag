/* SPDX-License-Identifier: MIT */

/* A sparse gather at four offsets, whose code is joined from those of four gathers. */

#version 460
#extension GL_ARB_sparse_texture2 : require

layout(binding = 0) uniform sampler2D ground;
layout(location = 0) out vec4 colour;

void main()
{
   const ivec2 offsets[4] = ivec2[](ivec2(-3, 0), ivec2(2, -2), ivec2(0, 3), ivec2(0, 0));
   vec4 texels;
   int code = sparseTextureGatherOffsetsARB(ground, gl_FragCoord.xy * 0.21, offsets, texels);
   colour = sparseTexelsResidentARB(code) ? texels : vec4(0.25);
}
