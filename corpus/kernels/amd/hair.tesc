/* SPDX-License-Identifier: MIT */

/* Isolines with levels that are constants, and outputs of 16 bits. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(vertices = 2) out;
layout(location = 0) in vec4 root[];
layout(location = 0) out f16vec2 sway[];
layout(location = 1) patch out vec3 wind;

void main()
{
   sway[gl_InvocationID] = f16vec2(root[0].xy) + float16_t(gl_InvocationID);
   wind = root[0].yzw;
   gl_TessLevelOuter[0] = 1.0;
   gl_TessLevelOuter[1] = 6.0;
}
