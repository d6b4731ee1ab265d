/* SPDX-License-Identifier: MIT */

/* Linear filtering through a sampler that the host passes. */

/*!
[config]
name: images sampler arg

[test]
name: resample
kernel_name: resample
global_size: 3 0 0
arg_in: 1 image float4 -7.75 7.75 3.5 -7.5 -8 4.75 -3.5 4.75 -5 -4.25 -2.75 -7.5 2 4.25 -0.25 \
   -0.25 \
   image_type 2d image_width 2 image_height 2 \
   image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 2 sampler normalized_coords 1 addressing_mode CLAMP_TO_EDGE filter_mode LINEAR
arg_out: 0 buffer float4[3] -6.375 1.75 0.375 -7.5 -4.6875 3.125 -0.75 -2.625 -3 4.5 -1.875 2.25 \
   tolerance 0.05
!*/

kernel void resample(global float4 *out, read_only image2d_t in, sampler_t sampler)
{
   size_t i = get_global_id(0);
   out[i] = read_imagef(in, sampler, (float2)(0.25f + 0.25f * (i % 3), 0.5f));
}
