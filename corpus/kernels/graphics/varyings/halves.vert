/* SPDX-License-Identifier: MIT */

/* 16-bit and relaxed-precision outputs stand beside 32-bit ones. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(location = 0) in vec4 position;
layout(location = 1) in f16vec4 tint;
layout(location = 2) in u16vec2 tile;
layout(location = 0) out f16vec3 colour;
layout(location = 1) out float16_t opacity;
layout(location = 2) flat out u16vec2 out_tile;
layout(location = 3) out mediump vec2 uv;
layout(location = 4) flat out float16_t glow;

void main()
{
   colour = tint.rgb;
   opacity = tint.a * 0.5hf;
   out_tile = tile.yx;
   uv = position.xy;
   glow = tint.g + tint.b;
   gl_Position = position;
}
