/* SPDX-License-Identifier: MIT */

/* Outputs of 16 bits, which the linker packs in pairs. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(location = 0) in vec4 position;
layout(location = 0) out f16vec3 tint;

void main()
{
   tint = f16vec3(position.xyz);
}
