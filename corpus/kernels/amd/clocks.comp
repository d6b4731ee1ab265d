/* SPDX-License-Identifier: MIT */

/* Uniform atomic loads of each width, from a buffer that this shader does not write. */

#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model

layout(local_size_x = 2) in;
layout(binding = 0) readonly buffer Clocks { uint64_t ticks; uint frame; };
layout(binding = 1) writeonly buffer Out { uint64_t stamps[2]; };

void main()
{
   uint64_t now = atomicLoad(ticks, gl_ScopeQueueFamily, 0, gl_SemanticsRelaxed);
   uint number = atomicLoad(frame, gl_ScopeQueueFamily, 0, gl_SemanticsRelaxed);
   stamps[gl_LocalInvocationIndex] = now + number;
}
