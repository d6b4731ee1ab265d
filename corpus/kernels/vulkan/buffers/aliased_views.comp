/* SPDX-License-Identifier: MIT */

/* Two blocks of different types are views of one binding. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[8] 44 81 17 54 91 27 64 0
arg_out: 0 buffer uint[8] 54 7 81 44 0 7 27 91
!*/

#version 450

layout(local_size_x = 2) in;

layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 0) buffer Quads { uvec4 quads[]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   words[i * 4 + 2] = 7;
   quads[i] = quads[i].wzyx;
}
