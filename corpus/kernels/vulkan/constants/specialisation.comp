/* SPDX-License-Identifier: MIT */

/* Specialisation constants size an array, bound a loop and choose a branch. */

/*!
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[4] 20 57 94 30
arg_out: 0 buffer uint[4] 5 456 188 120
!*/

#version 450

layout(local_size_x = 4) in;

layout(constant_id = 0) const uint TAPS = 3;
layout(constant_id = 1) const bool REVERSED = true;
layout(constant_id = 2) const int SHIFT = -2;
const uint SIZE = TAPS * 2 + 1;

layout(binding = 0) buffer Data { uint data[]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   uint powers[SIZE];
   for (uint k = 0; k < SIZE; k++)
      powers[k] = data[i] << k;
   uint at = data[i] % SIZE;
   data[i] = powers[REVERSED ? SIZE - 1 - at : at] >> -SHIFT;
}
