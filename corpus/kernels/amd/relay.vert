/* SPDX-License-Identifier: MIT */

/* Attributes of each width. Without an evaluation shader, a prolog fetches them. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(location = 0, component = 1) in vec3 position;
layout(location = 1) in dvec4 origin;
layout(location = 3) in f16vec2 sway;
layout(location = 4) in u16vec2 bones;
layout(location = 0) out vec4 place;
layout(location = 1) out vec4 extra;

void main()
{
   place = vec4(position.xz, origin.y, origin.w);
   extra = vec4(sway, bones);
}
