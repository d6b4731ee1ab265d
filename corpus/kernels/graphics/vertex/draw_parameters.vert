/* SPDX-License-Identifier: MIT */

/* A draw without attributes works from its system values. */

#version 460
#extension GL_ARB_shader_viewport_layer_array : require

layout(location = 0) flat out ivec4 source;

void main()
{
   int corner = gl_VertexIndex - gl_BaseVertex;
   source = ivec4(corner, gl_InstanceIndex - gl_BaseInstance, gl_DrawID, gl_InstanceIndex);
   gl_Position = vec4((corner & 1) * 4 - 1, (corner & 2) * 2 - 1, 0, 1);
   gl_Layer = gl_InstanceIndex & 3;
   gl_ViewportIndex = gl_DrawID & 1;
}
