/* SPDX-License-Identifier: MIT */

/* 16-bit inputs make 16-bit colours. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(location = 0) in f16vec3 tint;
layout(location = 1) in float16_t opacity;
layout(location = 2) flat in u16vec2 tile;
layout(location = 3) in mediump vec2 uv;
layout(location = 4) flat in float16_t glow;
layout(location = 0) out f16vec4 colour;
layout(location = 1) out mediump vec2 motion;
layout(location = 2) out uint index;

void main()
{
   colour = f16vec4(tint * glow, opacity);
   motion = uv * 0.5;
   index = uint(tile.x) * 16 + tile.y;
}
