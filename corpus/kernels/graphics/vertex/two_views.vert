/* SPDX-License-Identifier: MIT */

/* One buffer is declared twice: to read as vectors, and to update as words. */

#version 460

layout(binding = 0) readonly buffer Vectors { uvec4 vectors[4]; };
layout(binding = 0) buffer Words { uint words[16]; };
layout(push_constant) uniform Draw { uint slot; uint stamp; };
layout(location = 0) flat out uvec2 seen;

void main()
{
   seen = vectors[slot & 1].xy;
   if (gl_VertexIndex == gl_BaseVertex && gl_InstanceIndex == gl_BaseInstance) {
      uint before = words[8 + (slot & 7)];
      words[8 + (stamp & 7)] = before + 1;
      seen += uvec2(before, words[8 + (slot & 7)]);
   }
   gl_Position = vec4(0, 0, 0, 1);
}
