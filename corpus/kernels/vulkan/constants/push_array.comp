/* SPDX-License-Identifier: MIT */

/* Push constants are indexed at run time. */

/*!
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer uint[4] 613 1353 7738 523
arg_in: 1 uint8 9 46 83 19 56 93 29 66
!*/

#version 450

layout(local_size_x = 4) in;

layout(binding = 0) writeonly buffer Out { uint results[]; };
layout(push_constant) uniform Push { uvec3 scale; uint bias; uint table[4]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   results[i] = table[~i & 3] * scale[i % 3] + bias;
}
