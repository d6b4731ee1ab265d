/* SPDX-License-Identifier: MIT */

/* Input arrays that share locations are indexed at run time. */

#version 460

layout(location = 0) in vec3 coordinates[3];
layout(location = 0, component = 3) in float weights[3];
layout(location = 3) in mat2 basis;
layout(location = 0) out vec4 colours[2];

void main()
{
   uint cascade = uint(gl_FragCoord.x) % 3;
   colours[0] = vec4(coordinates[cascade], weights[2 - cascade]);
   colours[1] = vec4(basis[cascade & 1], basis * coordinates[1].xy);
}
