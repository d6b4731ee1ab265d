/* SPDX-License-Identifier: MIT */

/* Colours of narrow formats, some written in part, beside depth, stencil and a sample mask. */

#version 460
#extension GL_ARB_shader_stencil_export : require

layout(location = 0) flat in vec4 value;
layout(location = 1) flat in ivec4 number;
layout(location = 0) out mediump vec4 light;
layout(location = 1) out mediump vec3 albedo;
layout(location = 2) out mediump vec4 normal;
layout(location = 3) out mediump vec4 material;
layout(location = 4) out mediump ivec4 motion;
layout(location = 5) out mediump uvec4 flags;
layout(location = 6) out mediump uvec4 name;
layout(location = 7) out vec2 moments;

void main()
{
   light = value;
   albedo = vec3(value.yx, value.z);
   normal = value.wzyx / 8.0;
   material = value / 16.0;
   motion = number * 3000;
   flags = uvec4(number * 100);
   name = uvec4(number.wzyx * 30);
   moments = value.zw;
   gl_FragDepth = value.x;
   gl_FragStencilRefARB = number.y;
   gl_SampleMask[0] = number.z;
}
