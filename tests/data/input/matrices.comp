/* SPDX-License-Identifier: MIT */

/* Matrices in shared and private memory, which have no stated layout. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer float[8] 5 4 6 1 0 2 4 3
arg_out: 0 buffer float[8] 24 4 28 13 30 28 5 11
!*/

#version 450

layout(local_size_x = 2) in;

layout(binding = 0) buffer Data { mat2 data[]; };
shared mat2 tile[2];

void main()
{
   uint i = gl_LocalInvocationID.x;
   mat2 own = data[gl_GlobalInvocationID.x];
   tile[i] = transpose(own);
   barrier();
   own[i][1 - i] += 1;
   data[gl_GlobalInvocationID.x] = own * tile[1 - i];
}
