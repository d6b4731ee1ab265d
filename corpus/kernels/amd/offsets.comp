/* SPDX-License-Identifier: MIT */

/* Addresses with negative and narrow offsets, and with sums that wrap in 32 bits. */

#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 4) in;
layout(buffer_reference, buffer_reference_align = 4) coherent buffer Word { uint value; };
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint values[16]; };
layout(push_constant) uniform Push { Words first; uint step; };
layout(binding = 0) writeonly buffer Out { uvec4 results[4]; };

void main()
{
   uint i = gl_LocalInvocationIndex, far = 16u + 4u * i + (step & 4u);
   uint64_t start = uint64_t(first);
   uint back = Word(start + uint64_t(far) - 12ul).value;
   uint wrapped = Word(start + uint64_t(far + 0xfffffff0u)).value;
   uint narrow = Word(start + uint64_t(uint16_t(far * 0x10001u))).value;
   uint twice = Word(uint64_t(far) + (start + uint64_t(step & 8u)) + 4ul).value;
   results[i] = uvec4(back, wrapped, narrow, twice + first.values[i + 3u]);
}
