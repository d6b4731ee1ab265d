/* SPDX-License-Identifier: MIT */

/* One 64-bit name of four is written to an integer target. */

#version 460
#extension GL_ARB_gpu_shader_int64 : require

layout(location = 0) flat in u64vec4 path;
layout(location = 2) flat in uint instance;
layout(push_constant) uniform Pick { uint level; };
layout(location = 0) out uvec4 name;

void main()
{
   name = uvec4(unpackUint2x32(path[level & 3]), instance, path.w >> 40);
}
