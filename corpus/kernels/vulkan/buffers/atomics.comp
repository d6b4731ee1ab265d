/* SPDX-License-Identifier: MIT */

/* Atomics on a storage buffer whose outcome does not depend on their order. */

/*!
[test]
global_size: 8 0 0
local_size: 4 0 0
arg_in: 0 buffer int[4] 0 0 0 0
arg_out: 0 buffer int[4] 352 86 -36 0x20080
arg_in: 1 buffer uint[8] 66 2 39 76 12 49 86 22
!*/

#version 450

layout(local_size_x = 4) in;

layout(binding = 0) buffer Totals { uint sum; uint largest; int smallest; uint bits; };
layout(binding = 1) readonly buffer In { uint values[]; };

void main()
{
   uint v = values[gl_GlobalInvocationID.x];
   atomicAdd(sum, v);
   atomicMax(largest, v);
   atomicMin(smallest, 50 - int(v));
   atomicXor(bits, 1u << (v & 31));
}
