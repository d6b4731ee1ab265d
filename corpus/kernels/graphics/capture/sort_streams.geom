/* SPDX-License-Identifier: MIT */

/* Live and dead particles go to different streams. */

#version 460

layout(points) in;
layout(points, max_vertices = 3) out;
layout(location = 0) in vec4 state[];
layout(location = 1) in uint name[];
layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 live;
layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 0) out uvec2 dead;

void main()
{
   if (state[0].w > 0) {
      live = state[0] - vec4(0, 0, 0, 1);
      EmitStreamVertex(0);
      EndStreamPrimitive(0);
   }
   for (uint i = 0; i <= (name[0] & 1); i++) {
      dead = uvec2(name[0], i);
      EmitStreamVertex(1);
   }
}
