/* SPDX-License-Identifier: MIT */

/* One texture is read with an implicit level, a bias, a level, gradients and offsets. */

#version 460

layout(location = 0) in vec4 uv;
layout(binding = 0) uniform sampler2D base;
layout(binding = 1) uniform sampler2D detail;
layout(location = 0) out vec4 colours[3];

void main()
{
   colours[0] = texture(base, uv.xy) + 2 * texture(detail, uv.xy, 1.5);
   colours[1] = textureLodOffset(detail, uv.zw, 0.75, ivec2(-2, 1)) +
                2 * textureGrad(base, uv.xy, dFdx(uv.zw), dFdy(uv.zw));
   colours[2] = textureProj(detail, vec3(uv.xy, 1 + abs(uv.w))) +
                2 * textureOffset(base, uv.zw, ivec2(1, 3));
}
