/* SPDX-License-Identifier: MIT */

/* Each workgroup leaves a partial sum, and the last to finish adds them up. Only fences around an
 * atomic order the workgroups.
 */

/*!
[test]
global_size: 4 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[4] 0 0 0 0
arg_out: 0 buffer uint[4] 2 144 99 45
arg_in: 1 buffer uint[4] 31 68 4 41
!*/

#version 450

layout(local_size_x = 2) in;

layout(binding = 0) coherent buffer Sums { uint finished; uint total; uint partial[]; };
layout(binding = 1) readonly buffer In { uint values[]; };
shared uint own[2];

void main()
{
   own[gl_LocalInvocationID.x] = values[gl_GlobalInvocationID.x];
   barrier();
   if (gl_LocalInvocationID.x != 0)
      return;

   uint groups = gl_NumWorkGroups.x;
   partial[gl_WorkGroupID.x] = own[0] + own[1];
   memoryBarrierBuffer();
   if (atomicAdd(finished, 1) == groups - 1) {
      memoryBarrierBuffer();
      uint sum = 0;
      for (uint i = 0; i < groups; i++)
         sum += partial[i];
      total = sum;
   }
}
