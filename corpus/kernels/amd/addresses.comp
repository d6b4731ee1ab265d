/* SPDX-License-Identifier: MIT */

/* Atomics and narrow loads through addresses, at offsets of 32 and 64 bits. */

#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 4) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Counts { uint total, most, each[4]; };
layout(buffer_reference, buffer_reference_align = 1) readonly buffer Bytes {
   u8vec4 quads[5];
   u8vec2 pair;
};
layout(buffer_reference, buffer_reference_align = 2) readonly buffer Halves { u16vec2 pairs[5]; };
layout(push_constant) uniform Push { Counts counts; Bytes bytes; Halves halves; };

void main()
{
   uint i = gl_LocalInvocationIndex;
   uvec4 quad = uvec4(bytes.quads[i + 1u]);
   uvec2 pair = uvec2(halves.pairs[i]);
   atomicAdd(counts.total, quad.x + quad.w * 3u + bytes.pair.x * bytes.pair.y);
   atomicMax(counts.most, pair.x + (pair.y ^ quad.y) + quad.z);
   atomicCompSwap(counts.each[i], counts.each[i], pair.y);
}
