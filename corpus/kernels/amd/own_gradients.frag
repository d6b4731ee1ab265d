/* SPDX-License-Identifier: MIT */

/* Gradients that are those of the coordinates, and coordinates that cannot be moved. */

#version 460

layout(location = 0) in vec4 at;
layout(location = 1) flat in vec2 fixed_at;
layout(location = 2) centroid in vec2 inside;
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler2DArray planes;
layout(binding = 2) uniform samplerCubeArray cubes;
layout(location = 0) out vec4 colours[6];

void main()
{
   vec2 scaled = at.xy * 0.5, across = dFdx(scaled), down = dFdy(scaled);
   colours = vec4[](vec4(0), vec4(0), vec4(0), vec4(0), vec4(0), vec4(0));
   colours[0] = textureGrad(plane, at.zw, dFdx(at.zw), dFdy(at.zw));
   if ((int(gl_FragCoord.x) & 3) != 1)
      colours[1] = textureGrad(plane, scaled, across, down);
   if ((int(gl_FragCoord.y) & 2) == 0) {
      colours[2] = texture(planes, vec3(inside, fixed_at.y));
      colours[3] = texture(plane, scaled.yx);
   } else {
      colours[4] = texture(cubes, at);
      colours[5] = vec4(dFdx(scaled.x), dFdyCoarse(inside.y), texture(plane, fixed_at).xy);
   }
}
