/* SPDX-License-Identifier: MIT */

/* A double and a pair of them, between attributes of other widths. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(location = 0) in double weight;
layout(location = 1) in dvec2 place;
layout(location = 3) in dvec3 origin;
layout(location = 5) in f16vec4 sway;
layout(location = 6) in mediump vec4 tint;
layout(location = 0) flat out dvec3 numbers;
layout(location = 2) out vec2 shade;

void main()
{
   gl_Position = vec4(sway.yzw, 1);
   numbers = dvec3(weight, place.y, origin.z);
   shade = tint.gr;
}
