/* SPDX-License-Identifier: MIT */

/* An address is worked out as an integer, and promises only 4 bytes of alignment. */

#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_scalar_block_layout : require

layout(local_size_x = 4) in;

layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Item { uvec3 v; };
layout(binding = 0) uniform Params { uint64_t base; };

void main()
{
   Item item = Item(base + 4 + 12 * gl_GlobalInvocationID.x);
   item.v = item.v.zxy * 3;
}
