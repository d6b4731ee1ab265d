/* SPDX-License-Identifier: MIT */

/* A 64-bit integer vec3 comes from a uniform buffer, at a fixed and at a run-time offset. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer ulong[2] 0x11000000100 0x13c0000011c
arg_in: 1 buffer ulong3[3] 0x500000005 0xcfffffffd 0x1500000017 0x8fffffffb 0x1200000016 \
   0x1f00000013 0xb00000011 0x190000000f 0x270000002f
!*/

#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 2) in;

layout(binding = 0) writeonly buffer Out { uint64_t sums[]; };
layout(binding = 1) uniform In { u64vec3 vectors[2]; u64vec3 bias; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   u64vec3 v = vectors[i & 1] + bias;
   sums[i] = v.x + v.y * 2 + v.z * 3;
}
