/* SPDX-License-Identifier: MIT */

/* An input array of dvec4 is indexed at run time. */

#version 460

layout(location = 0) flat in dvec4 bounds[2];
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(bounds[int(gl_FrontFacing)] + bounds[0].wzyx);
}
