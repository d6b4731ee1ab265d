/* SPDX-License-Identifier: MIT */

/* Loads and stores of odd sizes and alignments, for one lane and for all, in each kind of
 * memory.
 */

#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 4) in;
struct Odd { uint8_t tag; u8vec3 bytes; uint16_t gap; u16vec3 halves; uvec3 words; uint8_t last; };
layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Far { uint head; uvec3 rows[]; };
layout(binding = 0, scalar) readonly buffer In { Odd items[4]; u8vec3 triples[5]; };
layout(binding = 1, scalar) uniform Fixed { Odd usual; u16vec3 table[4]; };
layout(binding = 2, scalar) buffer Out { uint seen; Odd copies[4][3]; u8vec3 dense[4]; uvec4 sums[4]; };
layout(push_constant, scalar) uniform Push { Far far; uint8_t small; u16vec3 shorts; uint pick; };
shared Odd tile[4];

void main()
{
   uint i = gl_LocalInvocationIndex, same = pick & 3u;
   tile[i] = items[i];
   barrier();
   copies[i][0] = tile[3u - i];
   copies[i][1] = items[same];
   copies[i][2] = usual;
   dense[i] = triples[same + 1u] + triples[i] + small;
   sums[i] = uvec4(uvec3(table[same] + shorts) + far.rows[i + 2u] + far.rows[same], far.head + seen);
   far.rows[i + 8u].yz = uvec2(i, pick);
}
