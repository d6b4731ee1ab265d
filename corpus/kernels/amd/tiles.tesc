/* SPDX-License-Identifier: MIT */

/* Levels that are all 1, and halves in registers and in LDS. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(vertices = 4) out;
layout(location = 0) in f16vec3 tint[];
layout(location = 0) out f16vec3 own[];
layout(location = 1) out f16vec2 passed[];
layout(location = 2) patch out f16vec2 last;

void main()
{
   own[gl_InvocationID] = tint[gl_InvocationID % gl_PatchVerticesIn].zxy;
   passed[gl_InvocationID] = tint[0].xy + float16_t(gl_InvocationID);
   gl_TessLevelOuter = float[](1, 1, 1, 1);
   gl_TessLevelInner = float[](1, 1);
   barrier();
   if (gl_InvocationID == 0)
      last = passed[3].yx;
}
