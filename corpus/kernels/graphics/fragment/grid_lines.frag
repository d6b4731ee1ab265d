/* SPDX-License-Identifier: MIT */

/* Derivatives of every kind give lines a constant width. */

#version 460

layout(location = 0) in vec3 place;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 slopes;

void main()
{
   vec2 curved = place.xy * place.z;
   colour = vec4(fwidth(curved), dFdx(place.z), dFdy(place.z));
   slopes = vec4(dFdxFine(curved.x), dFdyFine(curved.y), dFdxCoarse(curved.y), dFdyCoarse(curved.x));
}
