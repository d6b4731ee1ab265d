/* SPDX-License-Identifier: MIT */

/* Neighbouring loads have guards of their own, and must not be merged across them. */

/*!
[test]
global_size: 8 0 0
local_size: 8 0 0
arg_out: 0 buffer uint[8] 303 385 203 223 344 209 82 0
arg_in: 1 buffer uint[6] 99 35 72 8 45 82
arg_in: 2 uint 6
!*/

#version 450

layout(local_size_x = 8) in;

layout(binding = 0) writeonly buffer Out { uint results[]; };
layout(binding = 1) readonly buffer In { uint values[]; };
layout(push_constant) uniform Push { uint count; };

uint fetch(uint i)
{
   if (i >= count)
      return 0;
   return values[i];
}

void main()
{
   uint i = gl_GlobalInvocationID.x;
   results[i] = fetch(i - 1) + 2 * fetch(i) + 3 * fetch(i + 1);
}
