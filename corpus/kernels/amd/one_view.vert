/* SPDX-License-Identifier: MIT */

/* It chooses a layer, so there is no multiview and the view is 0. */

#version 460
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_EXT_multiview : require

layout(location = 0) in vec4 position;

void main()
{
   gl_Position = position;
   gl_Layer = (gl_InstanceIndex + gl_ViewIndex) & 3;
}
