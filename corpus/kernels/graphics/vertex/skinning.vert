/* SPDX-License-Identifier: MIT */

/* Bones come from a uniform array, by integer attributes. */

#version 460

layout(location = 0) in vec3 position;
layout(location = 1) in uvec2 bones;
layout(location = 2) in vec2 weights;
layout(binding = 0) uniform Skeleton { mat3x4 matrices[4]; };
invariant gl_Position;

void main()
{
   vec3 sum = vec3(0);
   for (int i = 0; i < 2; i++)
      sum += vec4(position, 1) * matrices[bones[i] & 3] * weights[i];
   gl_Position = vec4(sum, 1);
}
