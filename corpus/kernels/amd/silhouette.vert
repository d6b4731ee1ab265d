/* SPDX-License-Identifier: MIT */

/* Outputs for a geometry shader, among them a layer, which that does not see. */

#version 460
#extension GL_ARB_shader_viewport_layer_array : require

layout(location = 0) in vec4 position;
layout(location = 0) out vec3 normal;
layout(location = 1) out float weights[2];

void main()
{
   gl_Position = position;
   gl_Layer = gl_InstanceIndex & 1;
   normal = position.zxy + float(gl_VertexIndex);
   weights = float[](position.w, position.x * 2.0);
}
