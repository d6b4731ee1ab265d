/* SPDX-License-Identifier: MIT */

/* Each invocation fills one element of a patch array. */

#version 460

layout(vertices = 3) out;
layout(location = 0) in Vertex { vec3 normal; float gloss; } vertices[];
layout(location = 0) out Vertex { vec3 normal; float gloss; } results[];
layout(location = 2) patch out float bulge[3];

void main()
{
   gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
   results[gl_InvocationID].normal = vertices[gl_InvocationID].normal;
   results[gl_InvocationID].gloss = vertices[gl_InvocationID].gloss;
   bulge[gl_InvocationID] = dot(vertices[gl_InvocationID].normal, vertices[0].normal);
   gl_TessLevelOuter[gl_InvocationID] = gl_PatchVerticesIn + (gl_PrimitiveID & 1);
   if (gl_InvocationID == 0)
      gl_TessLevelInner[0] = 2;
}
