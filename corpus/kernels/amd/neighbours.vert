/* SPDX-License-Identifier: MIT */

/* Outputs of 16 and 32 bits for a control shader, and a viewport that it does not see. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_ARB_shader_viewport_layer_array : require

layout(location = 0) in vec4 position;
layout(location = 0) out vec2 weights[2];
layout(location = 2) out f16vec2 sway;
layout(location = 3) out float size;

void main()
{
   gl_ViewportIndex = gl_VertexIndex & 1;
   weights = vec2[](position.xy, position.zw);
   sway = f16vec2(gl_VertexIndex, 0.5);
   size = position.y;
}
