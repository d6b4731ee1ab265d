/* SPDX-License-Identifier: MIT */

/* In the scalar layout a 64-bit vec3 is only aligned to 8 bytes. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer ulong[8] 0x300000003 0x8fffffff9 0xf00000011 0x6fffffff9 0xe00000012 \
   0x190000000d 0x90000000f 0x150000000b
arg_out: 0 buffer ulong[8] 0x300000003 0x5fffffffa 0xbfffffffa 0xc00000012 0xe00000012 \
   0x1b00000019 0x170000001f 0x70000001d
!*/

#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_scalar_block_layout : require

layout(local_size_x = 2) in;

struct Item { uint64_t key; u64vec3 value; };
layout(binding = 0, scalar) buffer Items { Item items[]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   items[i].value = items[i].value.zxy ^ items[i].key;
}
