/* SPDX-License-Identifier: MIT */

/* Fields of a packed struct, at odd addresses. */

/*!
[config]
name: structs packed

[test]
name: read_fields
kernel_name: read_fields
global_size: 3 0 0
arg_in: 1 buffer uchar[33] 45 71 122 186 133 141 91 102 197 184 150 107 214 187 215 181 181 194 \
   62 189 32 154 133 113 92 65 120 137 75 88 125 223 17
arg_out: 0 buffer uint[3] 0x6794532e 0x97ff4787 0x90d0eea6

[test]
name: write_fields
kernel_name: write_fields
global_size: 2 0 0
arg_in: 1 buffer uint[2] 0x9d40bcff 0xa56efd1
arg_out: 0 buffer uchar[22] 0 255 188 64 157 94 160 0 67 191 98 1 209 239 86 10 119 43 46 16 169 \
   245
!*/

struct __attribute__((packed)) record {
   uchar tag;
   uint key;
   ushort length;
   uint checksum;
};

kernel void read_fields(global uint *out, global const struct record *records)
{
   size_t i = get_global_id(0);
   out[i] = records[i].tag + records[i].key * records[i].length ^ records[i].checksum;
}

kernel void write_fields(global struct record *records, global const uint *keys)
{
   size_t i = get_global_id(0);
   records[i].tag = i;
   records[i].key = keys[i];
   records[i].length = keys[i] >> 9;
   records[i].checksum = ~keys[i];
}
