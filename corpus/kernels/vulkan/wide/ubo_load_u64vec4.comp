/* SPDX-License-Identifier: MIT */

/* A 64-bit integer vec4 comes from a uniform buffer, at a fixed and at a run-time offset. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer ulong[2] 0x1e500000191 0x2380000020c
arg_in: 1 buffer ulong4[3] 0x500000005 0xcfffffffd 0x1500000017 0x8fffffffb 0x1200000016 \
   0x1f00000013 0xb00000011 0x190000000f 0x270000002f 0xf00000007 0x1e00000028 0x310000002b
!*/

#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 2) in;

layout(binding = 0) writeonly buffer Out { uint64_t sums[]; };
layout(binding = 1) uniform In { u64vec4 vectors[2]; u64vec4 bias; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   u64vec4 v = vectors[i & 1] + bias;
   sums[i] = v.x + v.y * 2 + v.z * 3 + v.w * 4;
}
