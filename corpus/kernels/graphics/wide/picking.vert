/* SPDX-License-Identifier: MIT */

/* 64-bit object names go from attributes to flat varyings. */

#version 460
#extension GL_ARB_gpu_shader_int64 : require

layout(location = 0) in vec4 position;
layout(location = 1) in uint64_t object;
layout(location = 2) in u64vec3 ancestors;
layout(location = 0) flat out u64vec4 path;
layout(location = 2) flat out uint instance;

void main()
{
   path = u64vec4(ancestors, object + gl_InstanceIndex);
   instance = gl_InstanceIndex;
   gl_Position = position;
}
