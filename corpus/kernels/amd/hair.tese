/* SPDX-License-Identifier: MIT */

/* Points along a strand, which a geometry shader takes. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(isolines) in;
layout(location = 0) in f16vec2 sway[];
layout(location = 1) patch in vec3 wind;

void main()
{
   gl_Position = vec4(sway[1].x, sway[0].y, wind.z, gl_TessCoord.x + gl_PrimitiveID);
}
