/* SPDX-License-Identifier: MIT */

/* Vectors of bytes and halves at each alignment, through descriptors and addresses. */

#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 4) in;
struct Odd { u8vec3 three; u8vec2 two; };
struct Even { u16vec3 three; u8vec4 four; u8vec2 two; u16vec3 more; };
layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer Far {
   u16vec4 halves[4];
   u8vec4 bytes[4];
   Even evens[4];
};
layout(binding = 0, scalar) readonly buffer Near { Odd odds[5]; uint8_t gap; Even evens[5]; };
layout(binding = 1, scalar) writeonly buffer Out { Even copies[4][4]; uvec4 sums[4]; Odd rest[8]; };
layout(push_constant) uniform Push { Far far; uint pick; };

void main()
{
   uint i = gl_LocalInvocationIndex, same = pick & 3u;
   copies[i] = Even[](evens[i], evens[same], far.evens[i], far.evens[same]);
   rest[i] = odds[i];
   rest[i + 4u] = odds[same];
   sums[i] = uvec4(far.halves[i]) + uvec4(far.bytes[i]) * uvec4(far.bytes[same]);
}
