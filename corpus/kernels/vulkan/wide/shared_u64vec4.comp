/* SPDX-License-Identifier: MIT */

/* 64-bit vec4s change hands through shared memory. */

/*!
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer ulong[16] 0x200000002 0x6fffffff7 0xc0000000e 0x5fffffff8 0xc00000010 \
   0x160000000a 0x80000000e 0x1300000009 0x1e00000026 0xc00000004 0x1800000022 0x2800000022 \
   0xe0000001a 0x1f0000001b 0x300000003e 0x1200000010
arg_out: 0 buffer ulong[16] 0x2ffffffef 0x2c00000038 0x3000000018 0xfffffffe00000006 0xc00000010 \
   0x160000000a 0x80000000e 0x1300000009 0x1e00000026 0xc00000004 0x1800000022 0x2800000022 \
   0xe0000001a 0x1f0000001b 0x300000003e 0x1200000010
!*/

#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 4) in;

layout(binding = 0) buffer Data { uint64_t data[]; };
shared u64vec4 tile[4];

void main()
{
   uint i = gl_LocalInvocationID.x, at = gl_WorkGroupID.x * 16 + i;
   tile[i] = u64vec4(data[at], data[at + 4], data[at + 8], data[at + 12]);
   barrier();
   u64vec4 v = tile[3 - i];
   data[at] = v.x + v.y - v.z + v.w;
}
