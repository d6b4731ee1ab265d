/* SPDX-License-Identifier: MIT */

/* Cube maps with explicit gradients and levels, gathers, and layers that are rounded. */

#version 460

layout(location = 0) flat in vec4 at;
layout(location = 1) flat in vec3 across;
layout(location = 2) flat in vec3 down;
layout(binding = 0) uniform samplerCube cube;
layout(binding = 1) uniform samplerCubeArray cubes;
layout(binding = 2) uniform sampler2DArray planes;
layout(binding = 3) uniform usampler2D names;
layout(binding = 4) uniform samplerCubeArrayShadow shadows;
layout(location = 0) out vec4 colours[7];

void main()
{
   colours[0] = textureGrad(cube, at.xyz, across / 16.0, down / 16.0);
   colours[1] = textureLod(cubes, at, 1.0);
   colours[2] = textureGrad(planes, at.xyw, across.xy, down.xy);
   colours[3] = vec4(textureGather(names, at.xy, 1));
   colours[4] = textureGather(cubes, at.zyxw, 2);
   colours[5] = textureGatherOffset(planes, vec3(at.yx, 1.5), ivec2(-1, 2));
   colours[6] = textureGather(shadows, at, down.x);
}
