/* SPDX-License-Identifier: MIT */

/* A fractal's window comes as flat doubles. */

#version 460

layout(location = 0) flat in dvec4 window;
layout(location = 2) flat in dmat2 turn;
layout(location = 0) out vec4 colour;

void main()
{
   dvec2 c = window.xy + turn * dvec2(gl_FragCoord.xy) * window.zw, z = c;
   for (int i = 0; i < 2; i++)
      z = dvec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
   colour = vec4(z, c);
}
