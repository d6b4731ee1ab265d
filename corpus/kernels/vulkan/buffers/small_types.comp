/* SPDX-License-Identifier: MIT */

/* 8- and 16-bit vec3s, packed with no padding. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer ushort[6] 51408 4496 99 835 32941 23131
arg_in: 1 buffer uchar[6] 200 17 255 3 128 90
!*/

#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require

layout(local_size_x = 2) in;

layout(binding = 0, scalar) writeonly buffer Out { u16vec3 wide[]; };
layout(binding = 1, scalar) readonly buffer In { u8vec3 narrow[]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   wide[i] = u16vec3(narrow[i]) * uint16_t(257) + u16vec3(narrow[i].yzx >> 1);
}
