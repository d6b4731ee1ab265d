/* SPDX-License-Identifier: MIT */

/* A 64-bit vec3 and vec4 arrive as push constants. */

/*!
[test]
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer ulong[1] 0x380000003a
arg_in: 1 ulong8 0x400000004 0xafffffffb 0x1200000014 0x7fffffffa 0x1000000014 0x1c00000010 \
   0xa00000010 0x170000000d
!*/

#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 1) in;

layout(binding = 0) writeonly buffer Out { uint64_t result; };
layout(push_constant) uniform Push { u64vec3 a; u64vec4 b; };

void main()
{
   result = (a.x + b.x) ^ (a.y + b.y) ^ (a.z + b.z) ^ b.w;
}
