/* SPDX-License-Identifier: MIT */

/* Ground is tinted by its distance from a marker, which needs doubles. */

#version 460

layout(location = 0) flat in dvec3 anchor;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec2 uv;
layout(binding = 1) uniform Marker { dvec3 marker; };
layout(location = 0) out vec4 colour;

void main()
{
   vec3 away = vec3(anchor - marker);
   colour = vec4(away * normal.z, uv.x + uv.y);
}
