/* SPDX-License-Identifier: MIT */

/* Doubles share locations by component. */

#version 460

layout(location = 0) in dvec2 centre;
layout(location = 1) in double radius;
layout(location = 1, component = 2) in double height;
layout(location = 0) flat out dvec2 out_centre;
layout(location = 1) flat out double out_radius;
layout(location = 1, component = 2) flat out double out_height;
layout(location = 2) flat out dvec3 corner;
layout(location = 3, component = 2) flat out double area;

void main()
{
   out_centre = centre;
   out_radius = radius;
   out_height = height * 2;
   corner = dvec3(centre + radius, height);
   area = radius * radius;
   gl_Position = vec4(centre, height, 1);
}
