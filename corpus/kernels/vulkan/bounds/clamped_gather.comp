/* SPDX-License-Identifier: MIT */

/* Indices from memory are clamped, as a layer for robust access would do. */

/*!
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[4] 0 0xffffffff 7 8
arg_out: 0 buffer uint[4] 88 44 44 44
arg_in: 1 buffer uint[8] 88 24 61 98 34 71 7 44
!*/

#version 450

layout(local_size_x = 4) in;

layout(binding = 0) buffer Indices { uint indices[]; };
layout(binding = 1) uniform Table { uvec4 table[2]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   uint at = min(indices[i], 7);
   indices[i] = table[at / 4][at % 4];
}
