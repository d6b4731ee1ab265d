/* SPDX-License-Identifier: MIT */

/* Samples and scalar loads after some of a quad has left, and in a loop that some leave early. */

#version 460

layout(location = 0) in vec2 place;
layout(location = 1) flat in float row;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform Style { vec4 tint; int taps; };
layout(location = 0) out vec4 colour;

void main()
{
   colour = vec4(0);
   for (int i = 0; i < (taps & 3); i++) {
      colour += texture(picture, vec2(place.x, 0.25));
      if (row > float(i))
         break;
      colour += textureGrad(picture, place, dFdx(place), dFdy(place));
   }
   if (row < -1.0)
      discard;
   colour += tint * texture(picture, vec2(row, place.y));
}
