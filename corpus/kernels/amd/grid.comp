/* SPDX-License-Identifier: MIT */

/* Every ID of a workgroup of three dimensions and several waves, and counters in shared memory. */

#version 460
#extension GL_KHR_shader_subgroup_basic : require

layout(local_size_x = 8, local_size_y = 3, local_size_z = 4) in;
layout(binding = 0) writeonly buffer Out { uvec4 results[][4]; };
shared uint taken, left, total;

void main()
{
   uint local = gl_LocalInvocationIndex;
   uint group = (gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y) * gl_NumWorkGroups.x +
                gl_WorkGroupID.x;
   if (local == 0u) {
      taken = 0u;
      left = 200u;
      total = 0u;
   }
   barrier();
   if (gl_LocalInvocationID.x < 3u)
      atomicAdd(total, atomicAdd(taken, 1u));
   if (gl_LocalInvocationID.y == 1u)
      atomicAdd(left, -1u);
   barrier();

   uint i = group * 96u + local;
   results[i][0] = uvec4(gl_LocalInvocationID, local);
   results[i][1] = uvec4(gl_WorkGroupID, gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID);
   results[i][2] = uvec4(taken, left, total, gl_NumSubgroups * gl_SubgroupSize >= 96u);
   results[i][3] = uvec4(gl_LocalInvocationID.y < 2u, gl_LocalInvocationID.z == 1u, local % 5u == 0u, 0);
}
