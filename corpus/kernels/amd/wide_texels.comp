/* SPDX-License-Identifier: MIT */

/* Texel buffers of 64 bits, which the interpreter does not have: they are only compiled. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_image_int64 : require

layout(local_size_x = 2) in;
layout(binding = 0, r64ui) uniform readonly u64imageBuffer stamps;
layout(binding = 1) writeonly buffer Out { u64vec4 results[2][2]; };
layout(push_constant) uniform Push { uint key, check; };

void main()
{
   int i = int(gl_LocalInvocationIndex);
   results[i][0] = u64vec4(key);
   if (key * key == 2u + check * check * 4u) {
      results[i][0] = imageLoad(stamps, i);
      results[i][1] = u64vec4(imageLoad(stamps, i + 2).x, imageLoad(stamps, i + 4).yz, 0);
   }
}
