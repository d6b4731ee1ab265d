/*! \brief Doxygen's comments start the same way. */

/*!
[config]
name: every kind of argument   # a comment
build_options: -D SCALE=2 -I "some folder"
clc_version_min: 11
require_device_extensions: cl_khr_fp64
kernel_name: first
dimensions: 2
global_size: 4 2 0
local_size: 2 1 0

[test]
name: twice
arg_out: 0 buffer float3[2] 1 2 3 \   # continued
                            4 inf nan tolerance 2 ulp
arg_in: 1 buffer short[5] repeat -1 0x10
arg_in: 2 buffer int[8] NULL
arg_in: 3 half2 1.5 0x1p-14

[test]
name: twice
kernel_name: second
expect_test_fail: true
dimensions: 1
global_size: 3 0 0
local_size: NULL
global_offset: 7 0 0
arg_in: 0 image uchar4 1 2 3 4 5 6 7 8 image_type 2d image_width 2 image_height 1 \
   image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
arg_in: 1 sampler normalized_coords 1 addressing_mode CLAMP filter_mode LINEAR
arg_in: 2 buffer uchar[4] random
arg_out: 2 buffer int[1] 9 tolerance 1
!*/
