/* SPDX-License-Identifier: MIT */

/* Points for a geometry shader that clips. */

#version 460

layout(location = 0) in vec4 position;

void main()
{
   gl_Position = position;
}
