/* SPDX-License-Identifier: MIT */

/* Whole 64-bit vectors are compared, and one is chosen lane by lane. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer uint2[2] 1 11 0 14
arg_in: 1 buffer ulong4[2] 0x100000001 0x4fffffff5 0x90000000b 0x4fffffff7 0xa0000000e \
   0x1300000007 0x70000000d 0x1100000007
arg_in: 2 buffer ulong4[2] 0x100000001 0x4fffffff5 0x90000000b 0x4fffffff7 0xa0000000e \
   0x1300000007 0x70000000e 0x1100000007
!*/

#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 2) in;

layout(binding = 0) writeonly buffer Out { uvec2 results[]; };
layout(binding = 1) uniform A { u64vec4 a[2]; };
layout(binding = 2) uniform B { u64vec4 b[2]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   u64vec4 x = a[i & 1], y = b[i & 1];
   results[i] = uvec2(x == y, mix(x, y, lessThan(x, y)).z);
}
