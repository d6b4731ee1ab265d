/* SPDX-License-Identifier: MIT */

/* Every interpolation qualifier, in one block. */

#version 460

layout(location = 0) in Surface {
   smooth vec2 plain;
   centroid vec2 inside;
   sample float each;
   noperspective float linear;
   noperspective centroid float linear_inside;
   noperspective sample float linear_each;
   flat vec2 provoking;
} surface;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main()
{
   first = vec4(surface.plain + surface.provoking, surface.inside);
   second = vec4(surface.each, surface.linear, surface.linear_inside, surface.linear_each);
}
