/* SPDX-License-Identifier: MIT */

/* More sets than there are registers for, and images that each invocation picks. */

#version 460
#extension GL_EXT_nonuniform_qualifier : require

layout(local_size_x = 4) in;
layout(binding = 0) writeonly buffer Out { vec4 results[4][2]; };
layout(binding = 1) uniform sampler2D pictures[3];
layout(binding = 2, r32f) uniform readonly image2D masks[2];
layout(set = 1, binding = 0) uniform Set1 { float v1; };
layout(set = 2, binding = 0) uniform Set2 { float v2; };
layout(set = 3, binding = 0) uniform Set3 { float v3; };
layout(set = 4, binding = 0) uniform Set4 { float v4; };
layout(set = 5, binding = 0) uniform Set5 { float v5; };
layout(set = 6, binding = 0) uniform Set6 { float v6; };
layout(set = 7, binding = 0) uniform Set7 { float v7; };
layout(set = 8, binding = 0) uniform Set8 { float v8; };
layout(set = 9, binding = 0) uniform Set9 { float v9; };
layout(set = 10, binding = 0) uniform Set10 { float v10; };
layout(set = 11, binding = 0) uniform Set11 { float v11; };
layout(set = 12, binding = 0) uniform Set12 { float v12; };
layout(set = 13, binding = 0) uniform Set13 { float v13; };
layout(set = 14, binding = 0) uniform Set14 { float v14; };
layout(set = 15, binding = 0) uniform Set15 { float v15; };
layout(set = 16, binding = 0) uniform Set16 { float v16; };

void main()
{
   uint i = gl_LocalInvocationIndex;
   results[i][0] = textureLod(pictures[nonuniformEXT(i % 3u)], vec2(0.5), 0.0) +
                   imageLoad(masks[nonuniformEXT(i & 1u)], ivec2(0)).x;
   results[i][1] = vec4[](vec4(v1, v2, v3, v4), vec4(v5, v6, v7, v8), vec4(v9, v10, v11, v12),
                          vec4(v13, v14, v15, v16))[i];
}
