/* SPDX-License-Identifier: MIT */

/* Three-dimensional, layered and one-dimensional images, which a test header cannot describe. */

constant sampler_t nearest =
   CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void brightest(global float4 *out, read_only image3d_t volume)
{
   int x = get_global_id(0);
   float4 most = 0;
   for (int z = 0; z < min(get_image_depth(volume), 4); z++)
      most = fmax(most, read_imagef(volume, nearest, (int4)(x, 0, z, 0)));
   out[x] = most;
}

kernel void tint(global float4 *out, read_only image2d_array_t layers, read_only image1d_t ramp)
{
   int x = get_global_id(0), last = get_image_array_size(layers) - 1;
   out[x] = read_imagef(layers, nearest, (int4)(x, 0, last, 0)) * read_imagef(ramp, nearest, x);
}
