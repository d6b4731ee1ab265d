/* SPDX-License-Identifier: MIT */

/* Transform feedback to all four buffers. */

#version 460

layout(location = 0) in vec4 position;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec3 place;
layout(location = 1, xfb_buffer = 1, xfb_offset = 4) out float age;
layout(location = 2, xfb_buffer = 2, xfb_offset = 0) out vec2 drift;
layout(location = 3, xfb_buffer = 3, xfb_offset = 8) flat out int number;

void main()
{
   gl_Position = position;
   place = position.xyz;
   age = position.w;
   drift = position.zx;
   number = gl_VertexIndex;
}
