/* SPDX-License-Identifier: MIT */

/* Attributes of narrow formats, interleaved and for each instance, of which parts are read. */

#version 460

layout(location = 0) in mediump vec4 position;
layout(location = 1) in mediump vec4 tint;
layout(location = 2) in mediump vec3 normal;
layout(location = 3) in mediump ivec4 bones;
layout(location = 4) in mediump vec4 tangent;
layout(location = 5) in mediump uvec4 flags;
layout(location = 6) in mediump vec4 second_tint;
layout(location = 7, component = 1) in vec2 uv;
layout(location = 8) in mediump vec4 offset;
layout(location = 9) in mediump uvec3 name;
layout(location = 0) out vec4 shade;
layout(location = 1) out vec4 frame;
layout(location = 2) flat out ivec4 numbers;

void main()
{
   gl_Position = vec4(position.xyz, offset.w);
   shade = vec4(tint.rga, second_tint.b);
   frame = vec4(normal.yz, tangent.w, uv.y + tangent.y);
   numbers = ivec4(bones.yw, flags.z + flags.w, name.z);
}
