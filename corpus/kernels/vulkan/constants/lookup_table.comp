/* SPDX-License-Identifier: MIT */

/* A large constant array is indexed at run time. */

/*!
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[4] 20 57 94 30
arg_out: 0 buffer uint[4] 33 203 611 141
!*/

#version 450

layout(local_size_x = 4) in;

layout(binding = 0) buffer Data { uint data[]; };
const uint primes[16] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};

void main()
{
   uint i = gl_GlobalInvocationID.x;
   data[i] = primes[data[i] & 15] * primes[data[i] >> 4 & 15];
}
