/* SPDX-License-Identifier: MIT */

/* Whole-struct copies whose sizes are no power of two. */

/*!
[config]
name: copies odd sizes

[test]
name: copy_24
kernel_name: copy_24
global_size: 2 0 0
arg_in: 1 buffer uint[12] 0xd3978308 0x3efd2e4d 0x242496d9 0xa6388ad3 0x2b94be18 0x97383e9f \
   0xf70b1fee 0xca74182a 0x8ae6879c 0xc8643597 0x9ad039be 0x8646f10e
arg_out: 0 buffer uint[12] 0xf70b1fee 0xca74182a 0x8ae6879c 0xc8643597 0x9ad039be 0x8646f10e \
   0xd3978308 0x3efd2e4d 0x242496d9 0xa6388ad3 0x2b94be18 0x97383e9f

[test]
name: copy_7
kernel_name: copy_7
global_size: 3 0 0
arg_in: 1 buffer uchar[21] 214 205 248 21 99 87 12 29 218 86 67 92 118 185 204 127 156 42 22 95 \
   75
arg_out: 0 buffer uchar[21] 214 205 248 21 99 87 12 29 218 86 67 92 118 185 204 127 156 42 22 95 \
   75

[test]
name: copy_38
kernel_name: copy_38
global_size: 1 0 0
arg_in: 1 buffer ushort[19] 14503 11881 6640 32526 55608 10331 10173 15806 802 39137 24281 57056 \
   13191 14579 35980 22036 25056 16507 46533
arg_out: 0 buffer ushort[19] 14503 11881 6640 32526 55608 10331 10173 15806 802 39137 24281 \
   57056 13191 14579 35980 22036 25056 16507 46533
!*/

struct vertex {
   uint position[3], normal[3];
};

struct code {
   uchar letters[7];
};

struct row {
   ushort cells[19];
};

kernel void copy_24(global struct vertex *out, global const struct vertex *in)
{
   size_t i = get_global_id(0);
   out[i] = in[i ^ 1];
}

kernel void copy_7(global struct code *out, global const struct code *in)
{
   size_t i = get_global_id(0);
   out[i] = in[i];
}

kernel void copy_38(global struct row *out, global const struct row *in)
{
   size_t i = get_global_id(0);
   out[i] = in[i];
}
