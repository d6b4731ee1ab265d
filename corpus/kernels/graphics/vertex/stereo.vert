/* SPDX-License-Identifier: MIT */

/* Each view has its own offset, and heights come from a texture. */

#version 460
#extension GL_EXT_multiview : require

layout(location = 0) in vec2 place;
layout(binding = 0) uniform Eyes { vec4 offsets[2]; };
layout(binding = 1) uniform sampler2D heights;
layout(location = 0) out float height;

void main()
{
   height = textureLod(heights, place, 1).r;
   gl_Position = vec4(place, height, 1) + offsets[gl_ViewIndex & 1];
}
