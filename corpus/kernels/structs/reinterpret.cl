/* SPDX-License-Identifier: MIT */

/* Private structs and arrays read through pointers to other types. */

/*!
[config]
name: structs reinterpret

[test]
name: first_byte
kernel_name: first_byte
global_size: 2 0 0
arg_in: 1 buffer uint[4] 0xae5b752c 0xf0de2a0 0x1a22479c 0x89890434
arg_out: 0 buffer uint[2] 0xf0de2cc 0x898904d0

[test]
name: as_words
kernel_name: as_words
global_size: 2 0 0
arg_in: 1 buffer ushort[8] 10153 44916 47010 17472 22186 17280 25475 498
arg_out: 0 buffer uint[2] 0x6b337007 0x418df327

[test]
name: vector_lanes
kernel_name: vector_lanes
global_size: 2 0 0
arg_in: 1 buffer uint4[2] 0x6db0cd03 0xbea9648a 0xa2b8e34b 0xa8bf7d73 0xf30323f6 0x2d9f99d \
   0x369181d1 0x14e1404d
arg_out: 0 buffer uint[2] 0x2c59cd8d 0xf5dc2493
!*/

typedef uint __attribute__((may_alias)) any_word;

struct pair {
   uint low, high;
};

struct __attribute__((aligned(4))) quad {
   ushort a, b, c, d;
};

kernel void first_byte(global uint *out, global const uint *in)
{
   size_t i = get_global_id(0);
   struct pair p = {in[2 * i], in[2 * i + 1]};
   out[i] = *(uchar *)&p + p.high;
}

kernel void as_words(global uint *out, global const ushort *in)
{
   size_t i = get_global_id(0);
   struct quad q = {in[4 * i], in[4 * i + 1], in[4 * i + 2], in[4 * i + 3]};
   any_word *words = (any_word *)&q;
   out[i] = *words - words[1];
}

kernel void vector_lanes(global uint *out, global const uint4 *in)
{
   size_t i = get_global_id(0);
   uint4 v = in[i];
   ((uchar *)&v)[5] = 0;
   out[i] = *(any_word *)&v + v.y;
}
