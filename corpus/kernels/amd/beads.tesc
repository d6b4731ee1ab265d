/* SPDX-License-Identifier: MIT */

/* Patches of one vertex, whose shader reads back its own levels and outputs. */

#version 460

layout(vertices = 1) out;
layout(location = 0) in vec4 root[];
layout(location = 0) out vec3 centre[];
layout(location = 1) patch out vec4 size;
layout(location = 2) patch out vec2 turn;

void main()
{
   size = root[gl_PatchVerticesIn - 1];
   gl_TessLevelOuter = float[](2, 3, 4, 5);
   gl_TessLevelInner = float[](6, 7);
   if (root[0].x > 0.0) {
      size.y = root[0].w;
      gl_TessLevelOuter[2] = 9.0;
   }
   barrier();
   turn = size.y + vec2(gl_TessLevelOuter[2], gl_TessLevelInner[1]);
   centre[gl_InvocationID] = root[0].xyz;
}
