/* SPDX-License-Identifier: MIT */

/* A memory benchmark's write loop: each invocation fills the word at its global id. */

/*!
[config]
name: io fill

[test]
name: fill
kernel_name: fill
global_size: 8 0 0
arg_in: 1 uint 0xcafe0000
arg_out: 0 buffer uint[8] 0xcafe0000 0xcafe0001 0xcafe0002 0xcafe0003 0xcafe0004 0xcafe0005 \
   0xcafe0006 0xcafe0007
!*/

kernel void fill(global uint *out, uint pattern)
{
   size_t id = get_global_id(0);
   out[id] = pattern ^ (uint)id;
}
