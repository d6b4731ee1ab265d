/* SPDX-License-Identifier: MIT */

/* Positions on a planet are doubles until the eye has been subtracted. */

#version 460

layout(location = 0) in dvec3 position;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec2 uv;
layout(binding = 0) uniform Camera { mat4 view_projection; dvec3 eye; };
layout(location = 0) flat out dvec3 anchor;
layout(location = 2) out vec3 out_normal;
layout(location = 3) out vec2 out_uv;

void main()
{
   anchor = position;
   out_normal = normal;
   out_uv = uv;
   gl_Position = view_projection * vec4(position - eye, 1);
}
