/* SPDX-License-Identifier: MIT */

/* Each invocation picks a storage buffer of its own. */

/*!
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer uint[4] 11 59 85 32
arg_in: 1 buffer uint[4] 11 48 85 21
arg_in: 2 buffer uint[4] 22 59 96 32
!*/

#version 450
#extension GL_EXT_nonuniform_qualifier : require

layout(local_size_x = 4) in;

layout(binding = 0) writeonly buffer Out { uint results[]; };
layout(binding = 1) readonly buffer In { uint values[]; } inputs[2];

void main()
{
   uint i = gl_GlobalInvocationID.x;
   results[i] = inputs[nonuniformEXT(i & 1)].values[i];
}
