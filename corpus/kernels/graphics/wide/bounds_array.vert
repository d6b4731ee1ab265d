/* SPDX-License-Identifier: MIT */

/* Single lanes of an output array of dvec4 are overwritten. */

#version 460

layout(location = 0) in dvec4 box;
layout(location = 2) in uint side;
layout(location = 0) flat out dvec4 bounds[2];

void main()
{
   bounds[0] = box;
   bounds[1] = -box;
   bounds[side & 1].z = 0.5;
   bounds[1].x = 3;
   gl_Position = vec4(box);
}
