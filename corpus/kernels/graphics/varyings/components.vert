/* SPDX-License-Identifier: MIT */

/* One interface serves several fragment shaders. */

#version 460

layout(location = 0) in vec4 position;
layout(location = 1) in vec2 uv;
layout(location = 1, component = 2) in vec2 lightmap;
layout(location = 2) in ivec4 material;
layout(location = 0) out vec4 uvs;
layout(location = 1) out float fog;
layout(location = 1, component = 1) out vec3 view;
layout(location = 3) flat out ivec4 indices;
layout(location = 7) noperspective out vec2 screen;

void main()
{
   uvs = vec4(uv, lightmap);
   fog = position.z * 0.25;
   view = -position.xyz;
   indices = material + 1;
   screen = position.xy * 0.5 + 0.5;
   gl_Position = position;
}
