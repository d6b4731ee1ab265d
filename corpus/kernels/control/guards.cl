/* SPDX-License-Identifier: MIT */

/* Short-circuit conditions that guard a load and a division. */

/*!
[config]
name: control guards

[test]
name: guarded
kernel_name: guarded
global_size: 6 0 0
arg_in: 0 buffer uint[6] 0x44ea47f1 0xb2d744ae 0x1614e983 0xad72d754 0xddc14b35 0x98cba256
arg_in: 1 buffer uint[4] 0 5 200 7
arg_in: 2 uint 4
arg_out: 0 buffer uint[6] 0x44ea47f1 6 199 0xad72d754 0 0x98cba256
!*/

kernel void guarded(global uint *out, global const uint *in, uint count)
{
   size_t i = get_global_id(0);
   if (i >= count + 1)
      return;
   if (i < count && in[i] != 0 && (1000 / in[i] > 150 || in[i] == 200))
      out[i] = in[i] == 5 ? in[i] + 1 : in[i] - 1;
   else if (i == count)
      out[i] = 0;
}
