/* SPDX-License-Identifier: MIT */

/* Arrays of structs inside structs, with two run-time indices. */

/*!
[config]
name: structs nested

[test]
name: walk
kernel_name: walk
global_size: 4 0 0
arg_in: 1 buffer uint[14] 0x7f978c50 0x778eefb4 0xc584554 0xdacd4a66 0x2704e0af 0x5a0ce66 \
   0xfc7190e4 0x612ac0ae 0xfc7d0a06 0xe89d6554 0x45e3bd51 0x6d879245 0x79cc3877 0x614e891d
arg_out: 0 buffer uint[4] 0x8695eac8 0x513d6824 0x784cee78 0x9e2b8b8
!*/

struct edge {
   ushort to;
   uchar cost[2];
};

struct node {
   uint id;
   struct edge edges[3];
   uint heights[3];
};

kernel void walk(global uint *out, global const struct node *nodes)
{
   size_t i = get_global_id(0);
   global const struct node *from = &nodes[i & 1];
   global const struct edge *edge = &from->edges[i % 3];
   global const struct node *to = &nodes[edge->to & 1];
   out[i] = to->id + to->heights[edge->to % 3] * edge->cost[i >> 1 & 1];
}
