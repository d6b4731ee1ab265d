/* SPDX-License-Identifier: MIT */

/* A tile with a padded row, written by rows and read by columns. */

/*!
[config]
name: local transpose

[test]
name: transpose
kernel_name: transpose
dimensions: 2
global_size: 4 4 0
local_size: 4 4 0
arg_in: 1 buffer ushort[16] 31839 57478 62391 21233 40956 17282 59220 61614 5787 43008 15069 \
   13774 65271 11782 23663 6046
arg_out: 0 buffer ushort[16] 31839 40956 5787 65271 57478 17282 43008 11782 62391 59220 15069 \
   23663 21233 61614 13774 6046
!*/

__attribute__((reqd_work_group_size(4, 4, 1)))
kernel void transpose(global ushort *out, global const ushort *in)
{
   local ushort tile[4][5];
   size_t x = get_local_id(0), y = get_local_id(1);
   size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
   tile[y][x] = in[at];
   barrier(CLK_LOCAL_MEM_FENCE);
   out[at] = tile[x][y];
}
