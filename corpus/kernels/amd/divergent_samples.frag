/* SPDX-License-Identifier: MIT */

/* Implicit derivatives under a branch and after a discard, whose coordinates the driver moves. */

#version 460

layout(location = 0) in vec4 at;
layout(location = 1) noperspective in vec3 direction;
layout(location = 2) flat in vec2 fixed_at;
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler2DArray planes;
layout(binding = 2) uniform samplerCube cube;
layout(binding = 3) uniform samplerCubeArray cubes;
layout(binding = 4) uniform sampler1D ramp;
layout(binding = 5) uniform sampler2DShadow depths;
layout(location = 0) out vec4 colours[6];

void main()
{
   colours = vec4[](vec4(0), vec4(0), vec4(0), vec4(0), vec4(0), vec4(0));
   if ((int(gl_FragCoord.x) & 3) != 1) {
      colours[0] = textureOffset(plane, at.xy, ivec2(1, -2), 0.5);
      colours[1] = texture(planes, at.xzw);
      colours[2] = texture(cube, direction);
      colours[3] = vec4(dFdx(at.y), dFdyFine(direction.z), textureQueryLod(plane, at.zw));
   }
   if (int(gl_FragCoord.y) % 4 == 2)
      discard;
   colours[4] = texture(cubes, vec4(direction, fixed_at.x));
   colours[5] = vec4(texture(ramp, at.w).xy, texture(depths, at.xyz), texture(plane, vec2(at.x, 0.5)).z);
}
