/* SPDX-License-Identifier: MIT */

/* A checksum driven by a table in program-scope constant memory. */

/*!
[config]
name: constant crc

[test]
name: crc16
kernel_name: crc16
global_size: 2 0 0
arg_in: 1 buffer uchar[8] 3 142 121 78 125 47 151 20
arg_out: 0 buffer ushort[2] 9356 34317
!*/

constant ushort nibbles[16] = {
   0x0000, 0x1021, 0x2042, 0x3063, 0x4084, 0x50a5, 0x60c6, 0x70e7,
   0x8108, 0x9129, 0xa14a, 0xb16b, 0xc18c, 0xd1ad, 0xe1ce, 0xf1ef,
};

kernel void crc16(global ushort *out, global const uchar *in)
{
   size_t row = get_global_id(0);
   ushort crc = 0xffff;
   for (int i = 0; i < 4; i++) {
      uchar byte = in[4 * row + i];
      crc = crc << 4 ^ nibbles[crc >> 12 ^ byte >> 4];
      crc = crc << 4 ^ nibbles[crc >> 12 ^ (byte & 15)];
   }
   out[row] = crc;
}
