/* SPDX-License-Identifier: MIT */

/* Atomics on shared memory that differ in one way each from a count of the lanes. */

#version 460
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 4) in;
layout(binding = 0) writeonly buffer Out { uint results[9]; uint64_t wide_result; };
shared uint counts[9];
shared uint64_t wide;

void main()
{
   uint i = gl_LocalInvocationIndex;
   if (i == 0u) {
      counts = uint[](40u, 41u, 42u, 43u, 44u, 45u, 46u, 47u, 48u);
      wide = 0xfffffffeul;
   }
   barrier();
   atomicAdd(counts[0], 2u);
   atomicAdd(counts[1], -2u);
   atomicAdd(counts[2], i);
   atomicAdd(counts[3u + (i & 1u)], 1u);
   atomicMin(counts[5], 1u);
   atomicAdd(counts[6], 1u);
   atomicAdd(counts[8], atomicAdd(counts[7], -1u));
   atomicAdd(wide, 1ul);
   barrier();
   if (i == 0u) {
      results = counts;
      wide_result = wide;
   }
}
