/* SPDX-License-Identifier: MIT */

/* Transform feedback of triangles, with the ID of their patch. */

#version 460

layout(triangles) in;
layout(location = 0, xfb_buffer = 1, xfb_offset = 4, xfb_stride = 16) out vec3 place;

void main()
{
   gl_Position = gl_in[0].gl_Position;
   place = vec3(gl_TessCoord.xy, gl_PrimitiveID);
}
