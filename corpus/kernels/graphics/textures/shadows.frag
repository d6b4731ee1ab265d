/* SPDX-License-Identifier: MIT */

/* Depth is compared in a plain map, an array and a cube. */

#version 460

layout(location = 0) in vec4 light_space;
layout(binding = 0) uniform sampler2DShadow spot;
layout(binding = 1) uniform sampler2DArrayShadow sun;
layout(binding = 2) uniform samplerCubeShadow lamp;
layout(location = 0) out vec4 lit;

void main()
{
   lit.x = textureProj(spot, vec4(light_space.xyz, 2));
   lit.y = texture(sun, vec4(light_space.xy, 1, light_space.z));
   lit.z = texture(lamp, vec4(light_space.xy, 1, light_space.w));
   lit.w = textureGradOffset(spot, light_space.xyw, vec2(0.5, 0), vec2(0, 0.5), ivec2(1, 0));
}
