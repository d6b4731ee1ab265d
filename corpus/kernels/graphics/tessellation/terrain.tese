/* SPDX-License-Identifier: MIT */

/* A quad is displaced by a height map. */

#version 460

layout(quads, fractional_odd_spacing) in;
layout(location = 0) in vec2 uv[];
layout(location = 2) patch in vec2 range;
layout(binding = 0) uniform sampler2D heights;

void main()
{
   vec2 t = gl_TessCoord.xy;
   vec2 place = mix(mix(uv[0], uv[1], t.x), mix(uv[3], uv[2], t.x), t.y);
   gl_Position = mix(gl_in[0].gl_Position, gl_in[2].gl_Position, t.x);
   gl_Position.y += range.x + range.y * textureLod(heights, place, 0).r;
}
