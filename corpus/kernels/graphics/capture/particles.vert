/* SPDX-License-Identifier: MIT */

/* Two buffers capture a block, an array and packed components. */

#version 460

layout(location = 0) in vec4 position;
layout(location = 1) in vec3 velocity;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 48) out State {
   vec3 position;
   float history[2];
   vec3 velocity;
} next;
layout(location = 4, xfb_buffer = 1, xfb_offset = 8) out vec2 shade;
layout(location = 4, component = 2, xfb_buffer = 1, xfb_offset = 0) out float size;
layout(location = 5) out vec4 unused;

void main()
{
   next.position = position.xyz + velocity;
   next.history = float[](position.w, position.y);
   next.velocity = velocity * 0.5;
   shade = velocity.xy + 1;
   size = 4;
   unused = position * 3;
   gl_Position = position;
   gl_PointSize = 4;
}
