/* SPDX-License-Identifier: MIT */

/* Its fragment shader reads the primitive's ID, which the driver has to export. */

#version 460

layout(location = 0) in vec4 position;
layout(location = 0) out vec2 place;

void main()
{
   gl_Position = position;
   place = position.zw;
}
