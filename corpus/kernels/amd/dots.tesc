/* SPDX-License-Identifier: MIT */

/* Inputs of the invocation's own vertex, of another, and of both. */

#version 460

layout(vertices = 4) out;
layout(location = 0) in vec4 own[];
layout(location = 1) in vec2 borrowed[];
layout(location = 2) in float steps[][3];
layout(push_constant) uniform Choice { uint which; };
layout(location = 0) out vec4 corner[];

void main()
{
   corner[gl_InvocationID] = own[gl_InvocationID] + steps[gl_InvocationID][which % 3u] +
                             vec4(borrowed[gl_InvocationID], borrowed[gl_InvocationID ^ 1]) +
                             vec4(borrowed[2].y, steps[gl_InvocationID][1], 0, 0);
   if (gl_PrimitiveID < 2)
      corner[gl_InvocationID].zw = borrowed[gl_PrimitiveID];
   gl_TessLevelOuter = float[](2, 1, 2, 1);
   gl_TessLevelInner = float[](1, 2);
}
