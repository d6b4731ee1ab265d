/* SPDX-License-Identifier: MIT */

/* An image's format and size. */

/*!
[config]
name: images queries

[test]
name: describe
kernel_name: describe
global_size: 1 0 0
arg_in: 1 image uchar4 206 23 244 148 240 10 221 146 139 183 11 199 110 90 163 38 129 127 155 \
   123 47 109 42 40 \
   image_type 2d image_width 3 image_height 2 \
   image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
arg_out: 0 buffer int4[1] 3 2 1 1
!*/

kernel void describe(global int4 *out, read_only image2d_t in)
{
   *out = (int4)(get_image_width(in), get_image_height(in), get_image_channel_order(in) == CLK_RGBA,
                 get_image_channel_data_type(in) == CLK_UNSIGNED_INT8);
}
