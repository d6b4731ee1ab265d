/* SPDX-License-Identifier: MIT */

/* Halves from the off-chip ring, for a geometry shader. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(triangles) in;
layout(location = 0) in f16vec3 own[];
layout(location = 1) in f16vec2 passed[];
layout(location = 2) patch in f16vec2 last;
layout(location = 0) out f16vec4 shade;

void main()
{
   int corner = gl_TessCoord.x > 0.25 ? 3 : gl_TessCoord.y > 0.25 ? 2 : 1;
   gl_Position = vec4(gl_TessCoord.xy, passed[corner]);
   shade = f16vec4(own[corner].xz, own[0].y + last.x, last.y + own[corner].y);
}
