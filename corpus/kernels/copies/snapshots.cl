/* SPDX-License-Identifier: MIT */

/* A struct is changed, copied and changed again, so no store to it is dead. */

/*!
[config]
name: copies snapshots

[test]
name: history
kernel_name: history
global_size: 2 0 0
arg_in: 1 buffer uint[2] 0xc787e875 0x519e4041
arg_out: 0 buffer uint[12] 0xc787e875 3 0 0xc787e878 3 1 0x519e4041 3 0 0x519e4044 3 1
!*/

struct state {
   uint position, speed, steps;
};

kernel void history(global struct state *out, global const uint *in)
{
   size_t i = get_global_id(0);
   struct state s = {in[i], 3, 0};
   out[2 * i] = s;
   s.position += s.speed;
   s.steps = 1;
   out[2 * i + 1] = s;
}
