/* SPDX-License-Identifier: MIT */

/* Multiview in an evaluation shader that has two positions, and outputs after them. */

#version 460
#extension GL_EXT_multiview : require

layout(quads) in;
layout(location = 0) patch in vec4 centre;
layout(location = 0) out vec2 place;

void main()
{
   if (gl_TessCoord.x < 0.5) {
      gl_Position = centre + float(gl_ViewIndex);
      place = gl_TessCoord.xy;
   } else {
      gl_Position = gl_in[0].gl_Position;
      place = centre.zw;
   }
}
