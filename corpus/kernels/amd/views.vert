/* SPDX-License-Identifier: MIT */

/* Multiview: each view has its own offset. */

#version 460
#extension GL_EXT_multiview : require

layout(location = 0) in vec4 position;
layout(location = 0) out vec2 place;

void main()
{
   gl_Position = position + vec4(0.25 * gl_ViewIndex, 0, 0, 0);
   place = position.xy;
}
