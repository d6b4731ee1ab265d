/* SPDX-License-Identifier: MIT */

/* The stencil and the sample mask, without a depth or a colour. */

#version 460
#extension GL_ARB_shader_stencil_export : require

void main()
{
   gl_FragStencilRefARB = int(gl_FragCoord.x) & 0xff;
   gl_SampleMask[0] = int(gl_FragCoord.y) & 0xf;
}
