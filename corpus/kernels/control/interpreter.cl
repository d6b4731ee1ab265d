/* SPDX-License-Identifier: MIT */

/* A switch in a loop, with fall-through, continue and an early end. */

/*!
[config]
name: control interpreter

[test]
name: interpret
kernel_name: interpret
global_size: 2 0 0
arg_in: 1 buffer uchar[12] 8 17 2 43 4 6 24 3 1 5 8 8
arg_out: 0 buffer uint[2] 0xffffffe2 58
!*/

kernel void interpret(global uint *out, global const uchar *programs)
{
   size_t i = get_global_id(0);
   uint accumulator = 1, saved = 7;
   for (int pc = 0; pc < 6; pc++) {
      uchar instruction = programs[6 * i + pc];
      switch (instruction & 7) {
      case 0:
         accumulator += instruction >> 3;
         break;
      case 1:
         saved = accumulator;
         /* fall through */
      case 2:
         accumulator *= saved;
         break;
      case 3:
      case 4:
         accumulator ^= instruction;
         continue;
      case 5:
         pc = 6;
         break;
      default:
         accumulator = -accumulator;
      }
      saved++;
   }
   out[i] = accumulator + saved;
}
