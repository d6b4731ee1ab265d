/* SPDX-License-Identifier: MIT */

/* An array of uniform buffers after another such buffer, indexed by a uniform value. */

/*!
[test]
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[4] 5 0 0 0
arg_in: 1 buffer uint[4] 11 12 13 14
arg_in: 2 buffer uint[4] 21 22 23 24
arg_in: 3 buffer uint[4] 31 32 33 34
arg_out: 4 buffer uint[4] 31 32 33 34
!*/

#version 450

layout(local_size_x = 1) in;

layout(binding = 0) uniform Choice { uint which; };
layout(binding = 1) uniform Palette { uvec4 colour; } palettes[3];
layout(binding = 2) writeonly buffer Out { uvec4 pixels[]; };

void main()
{
   pixels[gl_GlobalInvocationID.x] = palettes[which % 3].colour;
}
