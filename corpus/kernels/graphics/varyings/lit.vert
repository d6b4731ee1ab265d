/* SPDX-License-Identifier: MIT */

/* Some outputs are constant, uniform, duplicated or never read. */

#version 460

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(binding = 0) uniform Scene { mat4 transform; vec4 light; vec4 fog; };
layout(location = 0) out vec3 out_normal;
layout(location = 1) out vec2 base_uv;
layout(location = 2) out vec2 detail_uv;
layout(location = 3) out vec4 tint;
layout(location = 4) out vec3 to_light;
layout(location = 5) out vec3 tangent;
layout(location = 6) out float depth;

void main()
{
   gl_Position = transform * vec4(position, 1);
   out_normal = normal;
   base_uv = uv;
   detail_uv = uv;
   tint = vec4(1, 0.5, 0, fog.w * 2);
   to_light = light.xyz;
   tangent = normal.zxy;
   depth = gl_Position.z;
}
