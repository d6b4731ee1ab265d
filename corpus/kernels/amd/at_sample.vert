/* SPDX-License-Identifier: MIT */

/* What varies over the primitive, whatever the number of samples. */

#version 460

layout(location = 0) noperspective out vec2 place;

void main()
{
   place = vec2(gl_VertexIndex % 3, gl_VertexIndex % 3 == 1);
   gl_Position = vec4(place, 0, 1);
}
