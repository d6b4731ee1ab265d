/* SPDX-License-Identifier: MIT */

/* A 64-bit integer vec3 is loaded whole from a storage buffer. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer ulong[2] 0x260000000c 0x5200000028
arg_in: 1 buffer ulong3[2] 0x100000001 0x4fffffff5 0x90000000b 0x4fffffff7 0xa0000000e \
   0x1300000007
!*/

#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 2) in;

layout(binding = 0) writeonly buffer Out { uint64_t sums[]; };
layout(binding = 1) readonly buffer In { u64vec3 vectors[]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   u64vec3 v = vectors[i];
   sums[i] = v.x + v.y * 2 + v.z * 3;
}
