/* SPDX-License-Identifier: MIT */

/* Arrays and a matrix are written in loops, and by a run-time index. */

#version 460

layout(location = 0) in vec4 position;
layout(binding = 0) uniform Shadows { vec4 scales[3]; uint nearest; };
layout(location = 0) out vec3 coordinates[3];
layout(location = 0, component = 3) out float weights[3];
layout(location = 3) out mat2 basis;

void main()
{
   for (int i = 0; i < 3; i++) {
      coordinates[i] = position.xyz * scales[i].xyz;
      weights[i] = scales[i].w;
   }
   weights[nearest % 3] = position.w;
   basis = mat2(position.xy, -position.y, position.x);
   gl_Position = position;
}
