/* SPDX-License-Identifier: MIT */

/* A 64-bit integer vec3 is stored whole to a storage buffer. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer ulong3[2] 0x1200000012 0x1b0000001b 0x2400000024 0x2a0000000a 0x3f0000000f \
   0x5400000014
arg_in: 1 buffer ulong[2] 0x900000009 0x1500000005
!*/

#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 2) in;

layout(binding = 0) writeonly buffer Out { u64vec3 vectors[]; };
layout(binding = 1) readonly buffer In { uint64_t seeds[]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   vectors[i] = seeds[i] * u64vec3(2, 3, 4);
}
