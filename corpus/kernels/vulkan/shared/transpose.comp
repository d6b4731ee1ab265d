/* SPDX-License-Identifier: MIT */

/* A tile of structs that hold a vec3 and a boolean is transposed. */

/*!
[test]
dimensions: 2
global_size: 4 4 0
local_size: 4 4 0
arg_in: 0 buffer uint[16] 31 68 4 41 78 14 51 88 24 61 98 34 71 7 44 81
arg_out: 0 buffer uint[16] 93 390 120 213 340 70 183 21 20 153 490 220 123 440 170 243
!*/

#version 450

layout(local_size_x = 4, local_size_y = 4) in;

struct Cell { uvec3 v; bool odd; };
layout(binding = 0) buffer Data { uint data[]; };
shared Cell tile[4][5];

void main()
{
   uvec2 at = gl_LocalInvocationID.xy;
   uint v = data[gl_LocalInvocationIndex];
   tile[at.y][at.x] = Cell(uvec3(v, v * 2, v * 3), (v & 1) != 0);
   barrier();
   Cell cell = tile[at.x][at.y];
   data[gl_LocalInvocationIndex] = cell.odd ? cell.v.z : cell.v.x + cell.v.y * 2;
}
