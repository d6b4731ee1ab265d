/* SPDX-License-Identifier: MIT */

/* Only the depth of a coarse pixel, and no colour but that. */

#version 460
#extension GL_EXT_fragment_shading_rate : require

layout(location = 0) out vec2 key;

void main()
{
   key = vec2(gl_FragCoord.z, gl_ShadingRateEXT);
}
