// SPDX-License-Identifier: MIT

// Most kinds of lookup, for the options of nir_lower_tex to rewrite.

#version 450
#extension GL_ARB_sparse_texture2 : require

layout(location = 0) in vec4 p;
layout(location = 1) flat in vec4 slope;
layout(location = 2) flat in int number;
layout(location = 0) out vec4 colours[8];

layout(binding = 0) uniform isampler2DMS samples;
layout(binding = 1) uniform sampler1DArray lines;
layout(binding = 2) uniform sampler2D plane;
layout(binding = 3) uniform sampler2DShadow depths;
layout(binding = 4) uniform sampler3D volume;
layout(binding = 5) uniform samplerCubeArray cubes;
layout(binding = 6) uniform samplerBuffer texels;

void main()
{
   const ivec2 at = ivec2(gl_FragCoord.xy) & 15;
   const ivec2 offsets[] = {{-3, 1}, {2, 0}, {0, -2}, {4, 5}};

   colours[0] = textureProj(plane, p.xyz, 0.75) + texture(lines, p.xy);
   colours[1] = textureGrad(volume, p.xyz, slope.xyz * 0.05, slope.wzy * 0.02) +
                textureGrad(cubes, p, slope.xyz * 0.05, slope.wzy * 0.02);
   colours[2] = textureGrad(plane, p.xy, dFdxCoarse(p.xy), dFdyCoarse(p.xy));
   colours[3] = textureGatherOffsets(plane, p.xy, offsets, 2) + textureGather(depths, p.xy, p.z);
   colours[4] = vec4(textureProj(depths, p), textureSize(cubes, number & 3));
   colours[5] = texelFetchOffset(plane, at, 1, ivec2(2, 1)) + texelFetch(samples, at, number & 7) +
                texelFetch(texels, at.x);
   colours[6] = vec4(textureSize(lines, number & 3), textureQueryLod(plane, p.xy));
   colours[7] = texture(cubes, p) + textureLodOffset(volume, p.xyz, p.w, ivec3(1, -2, 3));

   vec4 texels;
   if (sparseTexelsResidentARB(sparseTextureGatherOffsetsARB(plane, p.zw, offsets, texels)))
      colours[7] += texels;
}
