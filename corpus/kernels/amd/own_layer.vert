/* SPDX-License-Identifier: MIT */

/* A shader that chooses its layer has one view, whose number it passes on as it is. */

#version 460
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_EXT_multiview : require

layout(location = 0) flat out int view;

void main()
{
   gl_Position = vec4(gl_VertexIndex);
   gl_Layer = gl_InstanceIndex & 1;
   view = gl_ViewIndex;
}
