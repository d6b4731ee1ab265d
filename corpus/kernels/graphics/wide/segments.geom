/* SPDX-License-Identifier: MIT */

/* Each end of a line is given both ends, as doubles. */

#version 460

layout(lines) in;
layout(line_strip, max_vertices = 2) out;
layout(location = 0) in dvec2 point[];
layout(location = 1) in dvec3 measures[];
layout(location = 0) flat out dvec4 ends;
layout(location = 2) flat out dvec3 change;

void main()
{
   for (int i = 0; i < 2; i++) {
      ends = dvec4(point[i], point[1 - i]);
      change = measures[1 - i] - measures[i];
      gl_Position = vec4(point[i], 0, 1);
      EmitVertex();
   }
}
