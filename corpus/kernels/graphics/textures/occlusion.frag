/* SPDX-License-Identifier: MIT */

/* Gathers take a component, a reference, one offset or four. */

#version 460

layout(location = 0) in vec3 uv;
layout(binding = 0) uniform sampler2D normals;
layout(binding = 1) uniform sampler2D depths;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(location = 0) out vec4 taps[3];

const ivec2 ring[4] = ivec2[](ivec2(-2, 0), ivec2(0, 3), ivec2(1, 0), ivec2(0, -1));

void main()
{
   taps[0] = textureGather(normals, uv.xy, 2) + textureGatherOffset(normals, uv.xy, ivec2(1, -1));
   taps[1] = textureGatherOffsets(depths, uv.xy, ring);
   taps[2] = textureGather(shadow, uv.xy, uv.z);
}
