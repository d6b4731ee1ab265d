/* SPDX-License-Identifier: MIT */

/* One colour for all that is not clipped. */

#version 460

layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(0.5);
}
