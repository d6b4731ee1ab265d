/* SPDX-License-Identifier: MIT */

/* What panfrost brings into a shader on Valhall. For buffers it keeps to NIR's common
 * intrinsics, with handles for slots. Image atomics and texel buffers go through the address of a
 * texel, and a conversion descriptor, which here is the texel's pipe_format.
 */

#include "interp/intrinsics/image.h"
#include "interp/stages/graphics.h"

/* From enum bi_varying_name, which is generated. */
enum {
   SPECIAL_POINT = 0,
   SPECIAL_FRAG_W = 2,
   SPECIAL_FRAG_Z = 3
};

/* A handle names its table, so only one of the two locations can have it. */
static bool
find_image(struct nc_invocation *inv, struct nc_image *image)
{
   const struct nc_value *handle = nc_src(inv, 0);
   if (!handle->undefined && (nc_find_image(inv, handle->bits, NC_LOCATION_IMAGE, image) ||
                              nc_find_image(inv, handle->bits, NC_LOCATION_TEXTURE, image)))
      return true;

   nc_give_undefined(inv, handle->undefined ? handle->provenance : 0);
   return false;
}

/* The address of the texel that the second source names. */
static uint64_t
texel_address(struct nc_invocation *inv, const struct nc_image *image)
{
   const uint32_t size[3] = {image->input->image.width, MAX2(image->input->image.height, 1),
                             MAX2(image->input->image.depth, 1)};
   struct nc_value at[3];
   nc_image_coords(image, nc_src(inv, 1), nc_src_def(inv, 1)->num_components, at);

   uint64_t index = 0;
   for (unsigned i = 3; i-- > 0;) {
      /* The hardware gives an address at which stores are dropped, and the interpreter has none. */
      if (at[i].undefined || at[i].bits >= size[i])
         nc_abandon_run(inv, "the address of a texel outside its image");
      index = index * size[i] + at[i].bits;
   }
   return image->region->address + index * image->texel_size;
}

static void
image_texel_address(struct nc_invocation *inv)
{
   struct nc_image image;
   if (find_image(inv, &image))
      nc_give(inv, 0, texel_address(inv, &image));
}

static void
load_texel_buffer_address(struct nc_invocation *inv)
{
   struct nc_image image;
   if (!find_image(inv, &image))
      return;

   const uint64_t address = texel_address(inv, &image);
   nc_give(inv, 0, address);
   nc_give(inv, 1, address >> 32);
   nc_dest(inv)[2] = nc_undefined(32, nc_provenance(NC_CAUSE_UNDEF, inv->current->op));
}

static void
load_conversion(struct nc_invocation *inv)
{
   struct nc_image image;
   if (find_image(inv, &image))
      nc_give(inv, 0, image.format);
}

/* Finds the texel buffer and the texel that an address and a conversion lead back to. */
static bool
find_texel(struct nc_invocation *inv, unsigned first_src, struct nc_image *image, int64_t at[3])
{
   const struct nc_value *conversion = nc_src(inv, first_src + 1);
   const struct nc_resolved_address resolved =
      nc_locate(inv, nc_address(NC_SPACE_GLOBAL, nc_src(inv, first_src), 1, 0), NULL);
   if (resolved.provenance || !resolved.region || resolved.region->arg < 0 ||
       conversion->undefined ||
       !nc_find_image(inv, NC_HANDLE_ARG | resolved.region->arg, NC_LOCATION_IMAGE, image) ||
       conversion->bits != image->format || resolved.offset % image->texel_size) {
      nc_abandon_run(inv, "a converting access that is not to a texel in its own format");
      return false;
   }

   at[0] = resolved.offset / image->texel_size;
   at[1] = at[2] = 0;
   return true;
}

static void
load_converted(struct nc_invocation *inv)
{
   struct nc_image image;
   struct nc_value texel[4];
   int64_t at[3];
   if (find_texel(inv, 0, &image, at) && nc_read_texel(inv, &image, at, texel))
      nc_give_texel(inv, nir_intrinsic_dest_type(inv->current->intr), texel);
   else
      nc_give_undefined(inv, 0);
}

static void
store_converted(struct nc_invocation *inv)
{
   struct nc_image image;
   int64_t at[3];
   struct nc_resolved_address resolved;
   if (find_texel(inv, 1, &image, at) && nc_locate_texel(&image, at, &resolved))
      nc_write_texel(inv, &image, &resolved, 0);
}

static void
load_viewport_scale(struct nc_invocation *inv)
{
   for (unsigned c = 0; c < 3; c++)
      nc_give(inv, c, fui(NC_VIEWPORT_SCALE(c)));
}

static void
load_viewport_offset(struct nc_invocation *inv)
{
   for (unsigned c = 0; c < 3; c++)
      nc_give(inv, c, fui(NC_VIEWPORT_OFFSET(c)));
}

/* It says which varyings a fragment shader interpolates without perspective. Any mask will do
 * until the driver has put the true one in.
 */
static void
load_noperspective_mask(struct nc_invocation *inv)
{
   nc_give(inv, 0, 0);
}

static struct nc_io
io_at(unsigned slot, unsigned component, nir_alu_type type, unsigned bit_size)
{
   return (struct nc_io){{slot, 4 * component}, bit_size, .type = nir_alu_type_get_base_type(type)};
}

/* A second source is the barycentrics. */
static void
load_varying(struct nc_invocation *inv)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   const nir_io_semantics semantics = nir_intrinsic_io_semantics(intr);
   for (unsigned c = 0; c < inv->current->components; c++) {
      struct nc_io io =
         io_at(semantics.location, c, nir_intrinsic_dest_type(intr), inv->current->bit_size);
      io.place.byte += 2 * semantics.high_16bits;
      io.mediump = semantics.medium_precision;
      nc_dest(inv)[c] = inv->current->num_srcs > 1 ? nc_interpolate(inv, io, nc_src(inv, 1))
                                                   : nc_load_input(inv, io);
   }
}

static void
load_special_varying(struct nc_invocation *inv)
{
   const unsigned name = nir_intrinsic_flags(inv->current->intr);
   const unsigned slot = name == SPECIAL_POINT ? VARYING_SLOT_PNTC : VARYING_SLOT_POS;
   const unsigned first = name == SPECIAL_FRAG_Z ? 2 : name == SPECIAL_FRAG_W ? 3 : 0;
   for (unsigned c = 0; c < inv->current->components; c++) {
      nc_dest(inv)[c] =
         nc_load_input(inv, io_at(slot, first + c, nir_type_float, inv->current->bit_size));
   }
}

static void
load_coverage(struct nc_invocation *inv)
{
   nc_give(inv, 0, nc_system_value(inv, SYSTEM_VALUE_SAMPLE_MASK_IN, 0));
}

static void
load_blend_descriptor(struct nc_invocation *inv)
{
   nc_give(inv, 0, inv->current->base);
}

static void
store_result(struct nc_invocation *inv, unsigned slot, unsigned src, nir_alu_type type)
{
   const nir_def *data = nc_src_def(inv, src);
   for (unsigned c = 0; c < data->num_components; c++)
      nc_store_output(inv, io_at(slot, c, type, data->bit_size), nc_src(inv, src)[c]);
}

/* There is no alpha to coverage, so the coverage that it is given is the result. */
static void
test_alpha(struct nc_invocation *inv)
{
   store_result(inv, FRAG_RESULT_SAMPLE_MASK, 0, nir_type_uint);
   *nc_dest(inv) = *nc_src(inv, 0);
}

static void
emit_depth_and_stencil(struct nc_invocation *inv)
{
   const unsigned written = nir_intrinsic_flags(inv->current->intr);
   if (written & BITFIELD_BIT(FRAG_RESULT_DEPTH))
      store_result(inv, FRAG_RESULT_DEPTH, 1, nir_type_float);
   if (written & BITFIELD_BIT(FRAG_RESULT_STENCIL))
      store_result(inv, FRAG_RESULT_STENCIL, 2, nir_type_uint);
   *nc_dest(inv) = *nc_src(inv, 0);
}

/* The sources are the coverage, a descriptor, and one colour or two. */
static void
blend(struct nc_invocation *inv)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   store_result(inv, nir_intrinsic_io_semantics(intr).location, 2, nir_intrinsic_src_type(intr));
   if (inv->current->num_srcs > 3)
      store_result(inv, NC_RESULT_DUAL_SOURCE, 3, nir_intrinsic_dest_type(intr));
}

static const struct nc_intrinsic intrinsics[] = {
   {.name = "image_texel_address", .run = image_texel_address},
   {.name = "image_deref_texel_address", .run = image_texel_address},
   {.name = "bindless_image_texel_address", .run = image_texel_address},
   {.name = "load_texel_buf_index_address_pan", .run = load_texel_buffer_address},
   {.name = "load_texel_buf_conv_pan", .run = load_conversion},
   {.name = "load_global_cvt_pan", .run = load_converted},
   {.name = "store_global_cvt_pan", .run = store_converted},
   {.name = "load_viewport_scale", .run = load_viewport_scale},
   {.name = "load_viewport_offset", .run = load_viewport_offset},
   {.name = "load_noperspective_varyings_pan", .run = load_noperspective_mask},
   {.name = "load_var_pan", .run = load_varying},
   {.name = "load_var_flat_pan", .run = load_varying},
   {.name = "load_var_special_pan", .run = load_special_varying},
   {.name = "load_sample_mask", .run = load_coverage},
   {.name = "load_cumulative_coverage_pan", .run = load_coverage},
   {.name = "load_blend_descriptor_pan", .run = load_blend_descriptor},
   {.name = "atest_pan", .run = test_alpha},
   {.name = "zs_emit_pan", .run = emit_depth_and_stencil},
   {.name = "blend_pan", .run = blend},
   {.name = "blend2_pan", .run = blend},
   {0},
};

const struct nc_dialect nc_panfrost_dialect = {.intrinsics = intrinsics};
