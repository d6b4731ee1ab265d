/* SPDX-License-Identifier: MIT */

/* Outputs for a control shader, among them a layer, which that does not see. */

#version 460
#extension GL_ARB_shader_viewport_layer_array : require

layout(location = 0) in vec4 position;
layout(location = 0) out vec4 own;
layout(location = 1) out vec2 borrowed;
layout(location = 2) out float steps[3];

void main()
{
   gl_Layer = gl_InstanceIndex & 1;
   own = position;
   borrowed = position.wx + float(gl_VertexIndex);
   steps = float[](position.y, position.z * 2.0, position.w * 3.0);
}
