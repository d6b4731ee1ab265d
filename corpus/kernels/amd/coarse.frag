/* SPDX-License-Identifier: MIT */

/* With a shading rate, some chips need the depth corrected. Only the stencil is exported. */

#version 460
#extension GL_ARB_shader_stencil_export : require
#extension GL_EXT_fragment_shading_rate : require

layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(gl_FragCoord.z, 0, gl_FragCoord.x, gl_ShadingRateEXT);
   gl_FragStencilRefARB = int(gl_FragCoord.y) & 0xff;
}
