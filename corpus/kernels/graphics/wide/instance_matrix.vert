/* SPDX-License-Identifier: MIT */

/* A matrix of doubles for each instance takes six locations. */

#version 460

layout(location = 0) in vec3 position;
layout(location = 1) in dmat3 rotation;
layout(location = 7) in dvec4 origin_and_scale;
layout(location = 9) in vec4 tint;
layout(location = 0) out vec4 colour;

void main()
{
   dvec3 world = rotation * dvec3(position) * origin_and_scale.w + origin_and_scale.xyz;
   gl_Position = vec4(world, 1);
   colour = tint;
}
