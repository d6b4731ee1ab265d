/* SPDX-License-Identifier: MIT */

/* Levels come from the sides of a quad, which the invocations work out together. */

#version 460

layout(vertices = 4) out;
layout(location = 0) in vec2 uv[];
layout(location = 0) out vec2 out_uv[];
layout(location = 1) out vec3 side[];
layout(location = 2) patch out vec2 range;

void main()
{
   int next = (gl_InvocationID + 1) % 4;
   gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
   out_uv[gl_InvocationID] = uv[gl_InvocationID];
   side[gl_InvocationID] = abs(gl_in[next].gl_Position.xyz - gl_in[gl_InvocationID].gl_Position.xyz);
   barrier();
   gl_TessLevelOuter[gl_InvocationID] = 1 + side[next].x + side[next].y + side[next].z;
   if (gl_InvocationID == 0) {
      gl_TessLevelInner[0] = 1 + side[0].x + side[2].x;
      gl_TessLevelInner[1] = 1 + side[1].y + side[3].y;
      range = vec2(side[1].z, side[2].z);
   }
}
