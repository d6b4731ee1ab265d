/* SPDX-License-Identifier: MIT */

/* Data of the instance travels in smooth varyings, as in older engines. */

#version 460

layout(location = 0) in vec2 corner;
struct Sprite { vec4 rectangle; float palette; float flags; };
layout(binding = 0) uniform Sprites { Sprite sprites[4]; };
layout(location = 0) out vec2 uv;
layout(location = 1) out float palette;
layout(location = 2) out float flags;
layout(location = 3) out float order;

void main()
{
   Sprite sprite = sprites[gl_InstanceIndex & 3];
   uv = corner;
   palette = sprite.palette;
   flags = sprite.flags;
   order = float(gl_InstanceIndex & 255) + 0.5;
   gl_Position = vec4(sprite.rectangle.xy + corner * sprite.rectangle.zw, 0, 1);
}
