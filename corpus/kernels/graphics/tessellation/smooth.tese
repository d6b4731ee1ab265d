/* SPDX-License-Identifier: MIT */

/* Plain barycentric interpolation could move into the control shader. */

#version 460

layout(triangles, equal_spacing, cw) in;
layout(location = 0) in Vertex { vec3 normal; float gloss; } vertices[];
layout(location = 2) patch in float bulge[3];
layout(location = 0) out vec3 normal;
layout(location = 1) out vec2 finish;

void main()
{
   vec3 t = gl_TessCoord;
   normal = (vertices[0].normal * t.x + vertices[1].normal * t.y + vertices[2].normal * t.z) * 2;
   finish = vec2(vertices[1].gloss, gl_TessLevelOuter[1] + gl_TessLevelInner[0]);
   gl_Position = vec4(0);
   for (int i = 0; i < 3; i++)
      gl_Position += (gl_in[i].gl_Position + bulge[i]) * t[i];
}
