/* SPDX-License-Identifier: MIT */

/* Floats that are the same at every vertex are turned back into integers. */

#version 460

layout(location = 0) in vec2 uv;
layout(location = 1) in float palette;
layout(location = 2) in float flags;
layout(location = 3) in float order;
layout(location = 0) out vec4 colour;
layout(location = 1) out ivec2 name;

void main()
{
   colour = vec4(flags > 0.3 ? uv : uv.yx, palette * palette, 1);
   name = ivec2(int(order) * 3 + 1, gl_SampleMaskIn[0]);
}
