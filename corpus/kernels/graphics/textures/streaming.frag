/* SPDX-License-Identifier: MIT */

/* Separate samplers serve an array of textures, and the level that was wanted is reported. */

#version 460

layout(location = 0) in vec3 uv;
layout(binding = 0) uniform texture2DArray pages[2];
layout(binding = 1) uniform sampler filters[2];
layout(binding = 2) uniform sampler1D ramp;
layout(push_constant) uniform Draw { uint page; };
layout(location = 0) out vec4 colour;
layout(location = 1) out vec2 wanted;

void main()
{
   colour = texture(sampler2DArray(pages[page & 1], filters[1]), uv) + texture(ramp, uv.z);
   wanted = textureQueryLod(sampler2DArray(pages[0], filters[0]), uv.xy);
}
