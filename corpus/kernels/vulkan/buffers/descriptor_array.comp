/* SPDX-License-Identifier: MIT */

/* An array of storage buffers in a second set, indexed by a uniform value. */

/*!
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer uint[4] 77 188 97 107
arg_in: 1 buffer uint[4] 11 48 85 21
arg_in: 2 buffer uint[4] 22 59 96 32
arg_in: 3 buffer uint[4] 33 70 6 43
arg_in: 4 uint 5
!*/

#version 450

layout(local_size_x = 4) in;

layout(set = 0, binding = 3) writeonly buffer Out { uint results[]; };
layout(set = 1, binding = 0) readonly buffer In { uint values[]; } inputs[3];
layout(push_constant) uniform Push { uint which; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   results[i] = inputs[which % 3].values[i] * 2 + inputs[0].values[i];
}
