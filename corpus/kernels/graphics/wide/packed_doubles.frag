/* SPDX-License-Identifier: MIT */

/* Only some of the packed doubles are read. */

#version 460

layout(location = 0) flat in dvec2 centre;
layout(location = 1, component = 2) flat in double height;
layout(location = 2) flat in dvec3 corner;
layout(location = 3, component = 2) flat in double area;
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(centre.y, height, corner.z - corner.x, area);
}
