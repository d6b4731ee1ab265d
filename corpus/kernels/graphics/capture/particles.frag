/* SPDX-License-Identifier: MIT */

/* Of all that is captured, only a part is drawn. */

#version 460

layout(location = 4) in vec2 shade;
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(shade, gl_PointCoord);
}
