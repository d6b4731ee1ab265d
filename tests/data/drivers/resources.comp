// SPDX-License-Identifier: MIT

// Uses everything that a driver gives a new home: a buffer that is never read, so that iris
// compacts its table; sizes; constant data; push constants; and a private array, which spills.

#version 450

layout(local_size_x = 4, local_size_y = 2) in;

layout(binding = 0) buffer Unused { uint unused[]; };
layout(binding = 1) buffer Results { uint results[]; };
layout(binding = 2) readonly buffer Inputs { uint inputs[]; };
layout(binding = 3) uniform Scales { uvec4 scales[4]; };
layout(binding = 4, r32ui) uniform uimage2D counts;
layout(binding = 5) uniform usampler2D pattern;
layout(push_constant) uniform Push { uint bias; };

const uint primes[20] = uint[](2, 3, 5, 7, 11, 13, 17, 19, 23, 29,
                               31, 37, 41, 43, 47, 53, 59, 61, 67, 71);

void main()
{
   uint i = gl_WorkGroupID.x * 8 + gl_LocalInvocationIndex;
   if (gl_WorkGroupID.y + gl_WorkGroupID.z > 0)
      return;

   uint history[80];
   for (uint k = 0; k < 80; k++)
      history[k] = k ^ bias;

   uint x = inputs[i];
   uint sum = history[x % 80] + primes[x % 20] * scales[i % 4].y + inputs.length();
   sum += gl_NumWorkGroups.x + imageSize(counts).y + textureSize(pattern, 0).x;
   results[i] = sum + texelFetch(pattern, ivec2(0), 0).x;
   imageAtomicAdd(counts, ivec2(0), x);
}
