/* SPDX-License-Identifier: MIT */

/* Structs copied from global to local to private memory and back. */

/*!
[config]
name: copies through local

[test]
name: exchange
kernel_name: exchange
global_size: 4 0 0
local_size: 4 0 0
arg_in: 1 buffer uint[20] 0xbd68483d 0xbc90a9e6 0x85650947 0xa0be8b62 0x98413919 0x5b77b1d \
   0x3b1aebd9 0xa8fb99b5 0xc0db5965 0x26d8abb7 0x3401d595 0x8599d419 0xe67da616 0x31532345 \
   0xd615be75 0xfce1d36a 0xe40b8445 0x84bd4560 0x3c999d21 0x45422bf
arg_out: 0 buffer uint[20] 0x5b77b1d 0x3b1aebd9 0xa8fb99b5 0xc0db99be 0x26d8abb7 0x3401d595 \
   0x8599d419 0xe67da616 0x31531216 0xd615be75 0xfce1d36a 0xe40b8445 0x84bd4560 0x3c99a1b8 \
   0x45422bf 0xbd68483d 0xbc90a9e6 0x85650947 0xa0be2bdc 0x98413919
!*/

struct particle {
   uint x, y, z;
   ushort mass, charge;
   uint id;
};

kernel void exchange(global struct particle *out, global const struct particle *in)
{
   local struct particle tile[4];
   size_t lid = get_local_id(0), i = get_global_id(0);
   if (lid < 4)
      tile[lid] = in[i];
   barrier(CLK_LOCAL_MEM_FENCE);
   struct particle p = tile[(lid + 1) % min(get_local_size(0), (size_t)4)];
   p.mass ^= p.charge;
   out[i] = p;
}
