/* SPDX-License-Identifier: MIT */

/* Coherent and volatile accesses through addresses, one at an offset of 16 bits. */

#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 4) in;
layout(buffer_reference, buffer_reference_align = 4) coherent buffer Letters { uint words[8]; };
layout(buffer_reference, buffer_reference_align = 4) volatile buffer Flag { uint raised; };
layout(push_constant) uniform Push { Letters letters; Flag flag; uint step; };

void main()
{
   uint i = gl_LocalInvocationIndex;
   uint16_t offset = uint16_t(step & 4u) + uint16_t(4u * i);
   letters.words[4u + i] = letters.words[i] + Flag(uint64_t(flag) + uint64_t(offset)).raised;
}
