/* SPDX-License-Identifier: MIT */

/* Sparse textures, images and texel buffers, with and without a use of the code. */

#version 460
#extension GL_ARB_sparse_texture2 : require

layout(binding = 0) uniform sampler2D ground;
layout(binding = 1, rgba32f) uniform readonly image2D heights;
layout(location = 0) out vec4 colours[3];

void main()
{
   ivec2 texel = ivec2(gl_FragCoord.xy) & 3;
   vec4 near, far, height;
   int first = sparseTexelFetchARB(ground, texel, 0, near);
   int second = sparseTextureLodARB(ground, gl_FragCoord.yx * 0.125, 0.0, far);
   int third = sparseImageLoadARB(heights, texel.yx, height);
   colours[0] = sparseTexelsResidentARB(first) ? near : vec4(0.5);
   colours[1] = sparseTexelsResidentARB(second) ? far : vec4(0.25);
   colours[2] = vec4(height.xyz, sparseTexelsResidentARB(third));
}
