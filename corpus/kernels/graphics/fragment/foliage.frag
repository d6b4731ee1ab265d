/* SPDX-License-Identifier: MIT */

/* Two alpha tests end an invocation, after its derivatives have been taken. */

#version 460
#extension GL_EXT_terminate_invocation : require

layout(location = 0) in vec2 uv;
layout(location = 1) in float fade;
layout(binding = 0) uniform sampler2D leaves;
layout(location = 0) out vec4 colour;

void main()
{
   vec4 texel = texture(leaves, uv);
   float width = dFdx(fade);
   if (fade < -0.7)
      discard;
   if (texel.a < 0.1) {
      if (uv.x > 0.3)
         terminateInvocation;
      texel.rgb *= 0.5;
   }
   colour = texel + width;
}
