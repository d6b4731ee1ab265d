/* SPDX-License-Identifier: MIT */

/* Small numbers that vary over the primitive. */

#version 460

layout(location = 0) noperspective out vec2 place;

void main()
{
   place = vec2(gl_VertexIndex % 3 == 2, 3 - gl_VertexIndex % 3);
   gl_Position = vec4(place, 0, 1);
}
