/* SPDX-License-Identifier: MIT */

/* Cubes, a cube array and a volume light a surface. */

#version 460

layout(location = 0) in vec3 normal;
layout(location = 1) flat in uint probe;
layout(binding = 0) uniform samplerCube sky;
layout(binding = 1) uniform samplerCubeArray probes;
layout(binding = 2) uniform sampler3D grading;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 graded;

void main()
{
   vec3 direction = vec3(normal.xy, 0.25 + abs(normal.z));
   colour = texture(sky, direction) + textureLod(probes, vec4(direction.zxy, probe & 1), 1) +
            textureGrad(sky, -direction, vec3(0.25, 0, 0), vec3(0, 0.125, 0));
   graded = texture(grading, normal);
}
