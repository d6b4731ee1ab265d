/* SPDX-License-Identifier: MIT */

/* Buffers and an array of samplers in two sets, and the last push constants. */

#version 460

layout(local_size_x = 2) in;
layout(binding = 0) uniform Scales { vec4 scale; } scales[2];
layout(binding = 1) uniform Table { vec4 rows[3]; };
layout(set = 1, binding = 0) uniform Bias { vec4 bias; };
layout(set = 1, binding = 2) uniform sampler2D tiles[4];
layout(set = 1, binding = 3) uniform Limit { float low; vec2 high; };
layout(set = 1, binding = 4) writeonly buffer Out { vec4 results[2]; };
layout(push_constant) uniform Push { uint pick; vec3 turns[14]; dvec2 last; };

void main()
{
   uint i = gl_LocalInvocationIndex, which = pick & 1u;
   vec4 texel = texelFetch(tiles[pick & 3u], ivec2(0), 0);
   results[i] = vec4(rows[i + which].x, scales[which].scale.y, bias.z, low) + texel;
   results[i].xyz += turns[12u + which] + vec3(high.y, last.y, turns[13].z);
}
