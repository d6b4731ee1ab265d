/* SPDX-License-Identifier: MIT */

/* In a loop, a uniform load whose address is only good under its condition. */

#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 1) in;
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Words { uint values[]; };
layout(push_constant) uniform Push { Words words; uint count; };
layout(binding = 0) writeonly buffer Out { uint result; };

void main()
{
   uint sum = 0u;
   for (uint i = 0u; i <= (count & 3u); i++) {
      if (i < (count & 2u))
         sum += words.values[(i >> 1) * 0x100000u];
   }
   result = sum;
}
