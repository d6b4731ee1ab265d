/* SPDX-License-Identifier: MIT */

/* Atomics count into shared memory that starts as zeros. */

/*!
[test]
global_size: 16 0 0
local_size: 16 0 0
arg_out: 0 buffer uint[5] 0 6 1 4 5
arg_in: 1 buffer uint[16] 31 68 4 41 78 14 51 88 24 61 98 34 71 7 44 81
!*/

#version 450
#extension GL_EXT_null_initializer : require

layout(local_size_x = 16) in;

layout(binding = 0) writeonly buffer Out { uint histogram[]; };
layout(binding = 1) readonly buffer In { uint values[]; };
shared uint bins[5] = {};

void main()
{
   uint i = gl_LocalInvocationID.x;
   atomicAdd(bins[values[i] % 5], 1);
   barrier();
   if (i < 5)
      histogram[i] = bins[i];
}
