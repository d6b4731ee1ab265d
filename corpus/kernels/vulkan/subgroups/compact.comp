/* SPDX-License-Identifier: MIT */

/* A ballot gives each odd value its place in a packed list. */

/*!
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[5] 0 0 0 0 0
arg_out: 0 buffer uint[5] 2 53 63 0 0
arg_in: 1 buffer uint[4] 53 90 26 63
!*/

#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require

layout(local_size_x = 4) in;

layout(binding = 0) buffer Out { uint count; uint kept[]; };
layout(binding = 1) readonly buffer In { uint values[]; };

void main()
{
   uint v = values[gl_SubgroupInvocationID];
   bool keep = (v & 1) != 0;
   uvec4 ballot = subgroupBallot(keep);
   uint total = subgroupAny(keep) ? subgroupBallotBitCount(ballot) : 0;
   if (keep)
      kept[subgroupBallotExclusiveBitCount(ballot)] = v;
   if (subgroupElect())
      count = total;
}
