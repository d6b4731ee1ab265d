// SPDX-License-Identifier: MIT

// Formats that Gfx9 cannot read and the shader must unpack, and texel buffers, which Mali reaches
// by address.

#version 450

layout(local_size_x = 1) in;

layout(binding = 0) buffer Results { ivec4 results; };
layout(binding = 1, rgba8i) uniform iimage2D bytes;
layout(binding = 2, rg16ui) uniform uimageBuffer pairs;
layout(binding = 3) uniform isamplerBuffer table;

void main()
{
   if (gl_WorkGroupID != uvec3(0))
      return;

   ivec4 texel = imageLoad(bytes, ivec2(0));
   uvec4 pair = imageLoad(pairs, 0);
   results = texel + ivec4(pair) + texelFetch(table, 0);
   imageStore(bytes, ivec2(0), texel.wzyx);
   imageStore(pairs, 0, pair.yxzw);
}
