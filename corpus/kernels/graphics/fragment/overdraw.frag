/* SPDX-License-Identifier: MIT */

/* Helper and demoted invocations must not count. */

#version 460
#extension GL_EXT_demote_to_helper_invocation : require

layout(location = 0) in float opacity;
layout(binding = 0) buffer Counters { uint shaded; uint kept; uint columns; };
layout(location = 0) out vec4 colour;

void main()
{
   atomicAdd(shaded, 1);
   if (opacity < 0.3)
      demote;
   atomicAdd(kept, 1);
   atomicOr(columns, 1u << (uint(gl_FragCoord.x) & 31));
   colour = vec4(dFdy(opacity));
}
