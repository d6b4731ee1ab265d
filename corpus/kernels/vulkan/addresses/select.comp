/* SPDX-License-Identifier: MIT */

/* One of two addresses is chosen at run time, and a 64-bit vec4 is read through it. */

#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 4) in;

layout(buffer_reference, buffer_reference_align = 32) readonly buffer Wide { u64vec4 v[]; };
layout(binding = 0) writeonly buffer Out { uint64_t results[]; };
layout(push_constant) uniform Push { Wide even; Wide odd; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   Wide source = (i & 1) == 0 ? even : odd;
   u64vec4 v = source.v[i / 2];
   results[i] = v.x + v.y * 3 + (v.z ^ v.w);
}
