/* SPDX-License-Identifier: MIT */

/* Levels that may discard the patch or all be 1, and outputs that other invocations read. */

#version 460

layout(vertices = 3) out;
layout(location = 0) in vec4 tint[];
layout(location = 0) out vec4 shade[];
layout(location = 1) out vec2 pairs[][2];
layout(location = 3) patch out vec4 mean;
layout(location = 4) patch out float weights[3];

void main()
{
   int own = gl_InvocationID;
   gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position + float(own);
   shade[gl_InvocationID] = tint[0] * float(own + 1);
   pairs[gl_InvocationID][own & 1] = tint[0].xy;
   pairs[gl_InvocationID][~own & 1] = tint[0].zw;
   weights[own] = tint[0][own];
   gl_TessLevelOuter[own] = gl_PrimitiveID == 1 ? 0.5 : float(int(tint[0].x) + own & 7);
   barrier();
   if (own == 1) {
      mean = shade[0] + shade[2];
      gl_TessLevelInner[0] = gl_TessLevelOuter[2];
   }
}
