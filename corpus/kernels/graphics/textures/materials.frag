/* SPDX-License-Identifier: MIT */

/* A material's number, different for each pixel, indexes two arrays of textures. */

#version 460
#extension GL_EXT_nonuniform_qualifier : require

layout(location = 0) in vec2 uv;
layout(binding = 0) uniform sampler2D albedos[3];
layout(binding = 1) uniform sampler2D emissions[3];
layout(location = 0) out vec4 colour;

void main()
{
   uint material = uint(gl_FragCoord.x + gl_FragCoord.y) % 3;
   vec4 albedo = textureLod(albedos[nonuniformEXT(material)], uv, 0);
   vec4 emission = textureLod(emissions[nonuniformEXT(material)], uv, 0);
   colour = albedo * 0.25 + emission;
}
