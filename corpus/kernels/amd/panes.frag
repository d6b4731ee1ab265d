/* SPDX-License-Identifier: MIT */

/* Every kind of input that has a place of its own among the attributes. */

#version 460
#extension GL_EXT_mesh_shader : require

layout(location = 0) perprimitiveEXT flat in uint group;
layout(location = 1) in vec2 place;
layout(location = 2) perprimitiveEXT flat in uint name;
layout(location = 3) flat in uint corner;
layout(location = 0) out vec2 colour;
layout(location = 1) out uvec4 names;

void main()
{
   colour = place + float(corner + gl_SampleMaskIn[0]);
   names = uvec4(group, name + gl_Layer, gl_PrimitiveID, gl_ViewportIndex);
}
