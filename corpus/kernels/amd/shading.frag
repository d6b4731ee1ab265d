/* SPDX-License-Identifier: MIT */

/* Buffers in two sets, in a fragment shader. */

#version 460

layout(binding = 0) uniform Light { vec4 light; };
layout(set = 1, binding = 0) uniform Material { vec4 albedo; };
layout(set = 1, binding = 2) readonly buffer Decals { vec4 decal; };
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(light.x, albedo.yz, decal.w);
}
