/* SPDX-License-Identifier: MIT */

/* Texel buffers, images of one dimension and with samples, and fetches with offsets. */

#version 460

layout(local_size_x = 4) in;
layout(binding = 0) uniform samplerBuffer colours;
layout(binding = 1, r32ui) uniform uimageBuffer words;
layout(binding = 2, rgba32f) uniform readonly imageBuffer stored;
layout(binding = 3, rgba32f) uniform image1DArray rows;
layout(binding = 4) uniform sampler1D ramp;
layout(binding = 5) uniform sampler2DMSArray many;
layout(binding = 6, rgba32f) uniform readonly image2DMS coverage;
layout(binding = 7) uniform isampler2DArray tiles;
layout(binding = 8) uniform sampler1DArray ramps;
layout(binding = 9) writeonly buffer Out { vec4 sums[4][7]; };

void main()
{
   int i = int(gl_LocalInvocationIndex), bit = i & 1;
   sums[i][0] = vec4(texelFetch(colours, i).xz, imageLoad(stored, bit).yw);
   sums[i][1] = vec4(imageLoad(words, i).x, texelFetch(ramp, bit, 0).xy, texelFetch(colours, 0).w);
   sums[i][2] = texelFetch(many, ivec3(bit, 0, i >> 1), bit);
   sums[i][3] = imageLoad(coverage, ivec2(0, bit), i >> 1);
   sums[i][4] = vec4(texelFetchOffset(tiles, ivec3(bit, 1, bit), 0, ivec2(1, -1)));
   sums[i][5] = textureLodOffset(ramps, vec2(0.25 * i, 0.5 * i), 0.0, 1);
   sums[i][6] = textureGrad(ramp, 0.2 * i, 0.125, 0.25);
   imageStore(rows, ivec2(bit, i >> 1), vec4(i));
}
