/* SPDX-License-Identifier: MIT */

/* Three bytes in and four out, with no alignment to rely on. */

/*!
[config]
name: narrow base64

[test]
name: encode
kernel_name: encode
global_size: 3 0 0
arg_in: 1 buffer uchar[9] 117 74 29 129 249 106 133 99 247
arg_out: 0 buffer uchar[12] 100 85 111 100 103 102 108 113 104 87 80 51
!*/

uchar digit(uint six)
{
   if (six < 26)
      return 'A' + six;
   if (six < 52)
      return 'a' + six - 26;
   return six < 62 ? '0' + six - 52 : six == 62 ? '+' : '/';
}

kernel void encode(global uchar *out, global const uchar *in)
{
   size_t i = get_global_id(0);
   uint bits = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
   for (int d = 0; d < 4; d++)
      out[4 * i + d] = digit(bits >> (18 - 6 * d) & 63);
}
