/* SPDX-License-Identifier: MIT */

/* Addresses with offsets of 32 bits, signed and unsigned, from the middle of a buffer. */

#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 4) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(push_constant) uniform Push { Word first; uint step; };

void main()
{
   int i = int(gl_LocalInvocationIndex);
   uint64_t middle = uint64_t(first) + 32ul + uint64_t(step & 4u);
   uint before = Word(middle + uint64_t(int64_t(-4 - 4 * i))).value;
   uint nearer = Word(uint64_t(first) + uint64_t(int64_t(4 * i - 8)) + 8ul).value;
   Word(middle + uint64_t(4u * uint(i))).value = before + 3u * nearer;
}
