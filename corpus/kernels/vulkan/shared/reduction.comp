/* SPDX-License-Identifier: MIT */

/* A tree of sums in shared memory, for each of two workgroups. */

/*!
[test]
global_size: 16 0 0
local_size: 8 0 0
arg_out: 0 buffer uint[2] 375 420
arg_in: 1 buffer uint[16] 31 68 4 41 78 14 51 88 24 61 98 34 71 7 44 81
!*/

#version 450

layout(local_size_x = 8) in;

layout(binding = 0) writeonly buffer Out { uint sums[]; };
layout(binding = 1) readonly buffer In { uint values[]; };
shared uint partial[8];

void main()
{
   uint i = gl_LocalInvocationID.x;
   partial[i] = values[gl_GlobalInvocationID.x];
   for (uint step = 4; step > 0; step /= 2) {
      barrier();
      if (i < step)
         partial[i] += partial[i + step];
   }
   if (i == 0)
      sums[gl_WorkGroupID.x] = partial[0];
}
