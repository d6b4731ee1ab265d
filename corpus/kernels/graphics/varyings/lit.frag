/* SPDX-License-Identifier: MIT */

/* Arithmetic that is linear in the inputs could move to the vertex shader. */

#version 460

layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 base_uv;
layout(location = 2) in vec2 detail_uv;
layout(location = 3) in vec4 tint;
layout(location = 4) in vec3 to_light;
layout(location = 6) in float depth;
layout(binding = 0) uniform Scene { mat4 transform; vec4 light; vec4 fog; };
layout(location = 0) out vec4 colour;

void main()
{
   float diffuse = max(dot(normal, to_light), 0);
   colour = tint * diffuse + vec4(base_uv * 2 + detail_uv, depth * fog.x + fog.y, 0);
}
