/* SPDX-License-Identifier: MIT */

/* A local array of dvec4 is updated one lane at a time. */

#version 460

layout(location = 0) in dvec4 first;
layout(location = 2) in dvec4 second;
layout(location = 4) in uvec2 choice;
layout(location = 0) flat out dvec4 chosen;

void main()
{
   dvec4 planes[3] = dvec4[](first, second, first + second);
   planes[choice.x % 3].y = 2;
   planes[choice.y % 3].w = first.x;
   chosen = planes[(choice.x + choice.y) % 3];
   gl_Position = vec4(planes[0] + planes[1] + planes[2]);
}
