/* SPDX-License-Identifier: MIT */

/* Both buffers are reached through addresses in the push constants. */

#version 450
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 4) in;

layout(buffer_reference, buffer_reference_align = 16) buffer Vectors { uvec4 v[]; };
layout(push_constant) uniform Push { Vectors source; Vectors destination; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   destination.v[i] = source.v[i].yzwx + i;
}
