/* SPDX-License-Identifier: MIT */

/* Demoted invocations still serve derivatives, and the covered ones are counted. */

#version 460
#extension GL_EXT_demote_to_helper_invocation : require

layout(location = 0) in vec2 uv;
layout(binding = 0) uniform sampler2D decal;
layout(location = 0) out vec4 colour;

void main()
{
   float covered = helperInvocationEXT() ? 0 : 1;
   if ((int(gl_FragCoord.x) + int(gl_FragCoord.y)) % 3 == 0)
      demote;
   float kept = helperInvocationEXT() ? 0 : 1;
   colour = texture(decal, uv) + vec4(dFdxFine(covered), dFdyFine(covered), dFdxFine(kept), 0);
}
