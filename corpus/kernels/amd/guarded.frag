/* SPDX-License-Identifier: MIT */

/* Scalar loads from buffers that are chosen in a branch, and after some invocations have ended. */

#version 460
#extension GL_EXT_terminate_invocation : require

layout(binding = 0) uniform Choice { uint mode, first, second; };
layout(binding = 1) uniform Styles { vec4 tint; } styles[2];
layout(binding = 2) readonly buffer Layers { vec4 weight; } layers[2];
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(0.5);
   if ((mode & 1u) == 0u) {
      for (uint i = first & 1u; i < 2u; i++)
         colour += styles[i].tint;
   }
   if (gl_FragCoord.x + colour.x < 1.0)
      terminateInvocation;
   colour *= layers[second & 1u].weight;
}
