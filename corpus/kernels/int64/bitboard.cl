/* SPDX-License-Identifier: MIT */

/* Counting and finding bits in a 64-bit board, with a 64-bit value carried round a loop. */

/*!
[config]
name: int64 bitboard

[test]
name: squares
kernel_name: squares
global_size: 4 0 0
arg_in: 1 buffer ulong[4] 0 0x8000000000000000 0x1008000000 0x8100000000000081
arg_out: 0 buffer uint[4] 0 0x1003f 0x2003f 0x4007e
!*/

kernel void squares(global uint *out, global const ulong *boards)
{
   size_t i = get_global_id(0);
   ulong board = boards[i];
   uint sum = popcount(board) << 16;
   for (int piece = 0; piece < 6 && board; piece++) {
      sum += 63 - clz(board);
      board &= ~(1UL << (63 - clz(board)));
   }
   out[i] = sum;
}
