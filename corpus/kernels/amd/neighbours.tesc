/* SPDX-License-Identifier: MIT */

/* Inputs of its own vertex and of others, by indices that are and are not constant. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(vertices = 4) out;
layout(location = 0) in vec2 weights[][2];
layout(location = 2) in f16vec2 sway[];
layout(location = 3) in float size[];
layout(location = 0) out vec4 mixed[];

void main()
{
   int own = gl_InvocationID;
   vec2 mine = weights[own][own & 1] + weights[own][0];
   float other = gl_PrimitiveID < 3 ? size[gl_PrimitiveID] : 0.0;
   mixed[gl_InvocationID] = vec4(mine, size[own] + other, sway[2].x + sway[own].y);
   gl_TessLevelOuter = float[](2, 2, 2, 2);
}
