/* SPDX-License-Identifier: MIT */

/* Nested structs are copied whole, through a private variable. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer uint[16] 15 52 89 25 62 99 135 72 22 59 96 132 69 5 42 79
arg_in: 1 buffer uint[16] 22 59 96 32 69 5 42 79 15 52 89 25 62 99 35 72
!*/

#version 450

layout(local_size_x = 2) in;

struct Inner { uvec2 pair; uint list[2]; };
struct Outer { Inner inner[2]; };
layout(binding = 0) writeonly buffer Out { Outer copies[]; };
layout(binding = 1) readonly buffer In { Outer originals[]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   Outer o = originals[i];
   o.inner[i & 1].list[~i & 1] += 100;
   copies[i ^ 1] = o;
}
