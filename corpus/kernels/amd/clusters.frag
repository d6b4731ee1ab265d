/* SPDX-License-Identifier: MIT */

/* Inputs for each vertex and for each primitive, and the primitive's ID. */

#version 460
#extension GL_EXT_mesh_shader : require

layout(location = 0) in vec4 shade;
layout(location = 1) perprimitiveEXT flat in uvec3 name;
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 names;

void main()
{
   colour = shade;
   names = uvec4(name, gl_PrimitiveID);
}
