/* SPDX-License-Identifier: MIT */

/* Sizes, levels and samples of every kind of texture and image. */

#version 460

layout(local_size_x = 2) in;
layout(binding = 0) uniform sampler1D line;
layout(binding = 1) uniform sampler1DArray lines;
layout(binding = 2) uniform sampler2D plane;
layout(binding = 3) uniform sampler2DArray planes;
layout(binding = 4) uniform sampler3D volume;
layout(binding = 5) uniform samplerCube cube;
layout(binding = 6) uniform samplerCubeArray cubes;
layout(binding = 7) uniform sampler2DMS many;
layout(binding = 8) uniform sampler2DMSArray many_layers;
layout(binding = 9) uniform samplerBuffer texels;
layout(binding = 10, rgba32f) uniform readonly image3D voxels;
layout(binding = 11, rgba32f) uniform readonly imageCubeArray probes;
layout(binding = 12, r32ui) uniform readonly uimageBuffer words;
layout(binding = 13, rgba32f) uniform readonly image2DMS coverage;
layout(binding = 14) writeonly buffer Out { ivec4 sizes[2][12]; };

void main()
{
   uint i = gl_LocalInvocationIndex;
   int level = min(int(i), textureQueryLevels(plane) - 1);
   sizes[i][0] = ivec4(textureSize(line, 0), textureSize(lines, 0), textureQueryLevels(line));
   sizes[i][1] = ivec4(textureSize(plane, level), textureSize(cube, 0));
   sizes[i][2] = ivec4(textureSize(planes, textureQueryLevels(planes) - 1), level);
   sizes[i][3] = ivec4(textureSize(volume, textureQueryLevels(volume) - 1), textureSize(texels));
   sizes[i][4] = ivec4(textureSize(cubes, 0), textureQueryLevels(cubes));
   sizes[i][5] = ivec4(textureSize(many), textureSamples(many), imageSize(words));
   sizes[i][6] = ivec4(textureSize(many_layers), textureSamples(many_layers));
   sizes[i][7] = ivec4(imageSize(voxels), imageSamples(coverage));
   sizes[i][8] = ivec4(imageSize(probes), imageSize(coverage).y);
}
