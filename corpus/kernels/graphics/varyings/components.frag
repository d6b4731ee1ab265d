/* SPDX-License-Identifier: MIT */

/* Only some components of each location are declared. */

#version 460

layout(location = 0, component = 2) in vec2 lightmap;
layout(location = 1, component = 1) in vec3 view;
layout(location = 3, component = 1) flat in int layer;
layout(location = 3, component = 3) flat in int mask;
layout(location = 7) noperspective in float screen_x;
layout(location = 0) out vec3 colour;
layout(location = 0, component = 3) out float alpha;
layout(location = 1) out int bits;

void main()
{
   colour = view * lightmap.x + lightmap.y;
   alpha = screen_x;
   bits = layer & mask;
}
