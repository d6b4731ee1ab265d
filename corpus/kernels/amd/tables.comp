/* SPDX-License-Identifier: MIT */

/* Buffers that each invocation picks for itself, and a push constant with gaps in its use. */

#version 460
#extension GL_EXT_nonuniform_qualifier : require

layout(local_size_x = 4) in;
layout(binding = 0) uniform Factors { vec4 factor; } factors[2];
layout(binding = 1) readonly buffer Rows { uint first; float values[]; } rows[2];
layout(binding = 2) writeonly buffer Out { vec4 results[4]; };
layout(push_constant) uniform Push { uvec4 sparse; vec4 bias; };

void main()
{
   uint i = gl_LocalInvocationIndex, which = (i + sparse.x) & 1u;
   results[i] = factors[nonuniformEXT(which)].factor * bias.w +
                vec4(rows[nonuniformEXT(which ^ 1u)].first, sparse.z,
                     rows[nonuniformEXT(which)].values.length(), bias.y);
}
