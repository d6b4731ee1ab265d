/* SPDX-License-Identifier: MIT */

/* The intrinsics that Intel's compiler and iris bring into a shader. */

#include "interp/drivers/pushed_ranges.h"
#include "interp/intrinsics/texture.h"
#include "interp/stages/graphics.h"
#include "ir/compat/opcodes.h"

/* Scratch memory holds a dword of each lane of a subgroup in turn. */
#define SCRATCH_STRIDE 4
/* The first of enum intel_shader_reloc_id, whose name and header differ between releases. */
#define RELOC_CONST_DATA_ADDR_LOW 0
/* BRW_SVGS_VE_INDEX: this attribute and the next hold system values. */
#define DRAW_PARAMETERS (VERT_ATTRIB_GENERIC0 + 32)

/* This may be less than the subgroup size that the API has promised. */
static unsigned
simd_width(struct nc_invocation *inv)
{
   inv->machine->run->used_subgroups = true;
   return inv->machine->run->subgroup_size;
}

static void
load_simd_width(struct nc_invocation *inv)
{
   nc_give(inv, 0, simd_width(inv));
}

/* Each subgroup is pushed data of its own, so it cannot be kept as bytes. */
static void
load_push_data(struct nc_invocation *inv)
{
   const struct nc_address addr =
      nc_address(NC_SPACE_DRIVER, nc_src(inv, 0), 1, inv->current->base);
   util_dynarray_foreach(&inv->machine->interface->rows, struct nc_binding, row) {
      if (row->location == NC_LOCATION_DRIVER_BYTES && row->resource == NC_RESOURCE_SYSTEM_VALUE &&
          row->offset == addr.offset && row->components == inv->current->components) {
         for (unsigned i = 0; i < inv->current->components; i++)
            nc_give(inv, i, nc_system_value(inv, row->index, i));
         return;
      }
   }
   nc_load(inv, nc_constant_source(inv->machine->interface, addr));
}

static void
load_relocation(struct nc_invocation *inv)
{
   const uint64_t address = inv->machine->run->buffers[NC_BUFFER_CONSTANT].address;
   if (nir_intrinsic_param_idx(inv->current->intr) != RELOC_CONST_DATA_ADDR_LOW)
      nc_abandon_run(inv, "the executor knows no relocation but that of constant data");
   else if (address > UINT32_MAX)
      nc_abandon_run(inv, "constant data has no 32-bit address");
   else
      nc_give(inv, 0, address + inv->current->base);
}

/* Undoes swizzle_scratch() of brw_nir.c. Another lane's dword is out of bounds. */
static struct nc_address
scratch_address(struct nc_invocation *inv, const struct nc_value *offset)
{
   struct nc_address addr = nc_address(NC_SPACE_SCRATCH, offset, 1, 0);
   const unsigned width = simd_width(inv);
   const uint64_t dword = addr.offset / SCRATCH_STRIDE;
   if (dword % width == nc_system_value(inv, SYSTEM_VALUE_SUBGROUP_INVOCATION, 0))
      addr.offset = dword / width * SCRATCH_STRIDE + addr.offset % SCRATCH_STRIDE;
   else
      addr.offset = ROUND_DOWN_TO(INT32_MAX, SCRATCH_STRIDE);
   return addr;
}

static void
load_scratch(struct nc_invocation *inv)
{
   nc_load(inv, scratch_address(inv, nc_src(inv, 0)));
}

static void
store_scratch(struct nc_invocation *inv)
{
   nc_store(inv, scratch_address(inv, nc_src(inv, 1)), 0);
}

/* isl rounds a buffer's size up to a dword, and then adds the padding once more. */
static uint32_t
surface_size(uint32_t buffer_size)
{
   return 2 * align(buffer_size, 4) - buffer_size;
}

/* Asks the size of any kind of surface. */
static void
query_surface(struct nc_invocation *inv)
{
   const uint32_t slot = nc_texture_handle(inv);
   const struct nc_value *lod = nc_tex_src(inv, nir_tex_src_lod);
   struct nc_image image;
   nc_give_undefined(inv, 0);
   if (nc_find_location(inv->machine->interface, NC_LOCATION_SSBO, slot)) {
      nc_give(inv, 0, surface_size(nc_block_size(inv, NC_SPACE_SSBO, slot)));
   } else if (nc_find_image(inv, slot, NC_LOCATION_TEXTURE, &image) ||
              nc_find_image(inv, slot, NC_LOCATION_IMAGE, &image)) {
      /* The size of the level, and then the number of levels. */
      image.level = lod ? lod->bits : 0;
      nc_give_image_size(inv, &image, nir_instr_as_tex(inv->current->instr)->sampler_dim);
      if (inv->current->components > 3)
         nc_give(inv, 3, nc_image_levels(image.input));
   }
}

/* See pack_header_offset(). The first axis has the highest four bits. */
static void
unpack_header_offset(const struct nc_invocation *lane, struct nc_tex_operands *operands)
{
   const struct nc_value *packed = nc_tex_src(lane, nir_tex_src_backend2);
   nc_taint(&operands->taint, 32, packed);
   for (unsigned i = 0; i < 3; i++)
      operands->offset[i] = (double)nc_signed(packed->bits >> (8 - 4 * i) & 0xf, 4);
}

static void
run_with_header_offset(struct nc_invocation *inv)
{
   nc_run_tex(inv, unpack_header_offset);
}

static nc_handler
decode_tex(const nir_tex_instr *tex)
{
   if (tex->op == nir_texop_resinfo_intel)
      return query_surface;
   const bool has_header_offset = nir_tex_instr_src_index(tex, nir_tex_src_backend2) >= 0 &&
                                  nir_tex_instr_src_index(tex, nir_tex_src_backend1) < 0;
   return has_header_offset ? run_with_header_offset : NULL;
}

static bool
is_draw_parameter(const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   return program->shader->info.stage == MESA_SHADER_VERTEX && intr->def.bit_size == 32 &&
          nir_intrinsic_io_semantics(intr).location >= DRAW_PARAMETERS;
}

/* See brw_nir_lower_vs_inputs(). */
static void
load_draw_parameter(struct nc_invocation *inv)
{
   static const gl_system_value values[] = {
      SYSTEM_VALUE_FIRST_VERTEX, SYSTEM_VALUE_BASE_INSTANCE, SYSTEM_VALUE_VERTEX_ID_ZERO_BASE,
      SYSTEM_VALUE_INSTANCE_ID,  SYSTEM_VALUE_DRAW_ID,       SYSTEM_VALUE_IS_INDEXED_DRAW,
   };
   const nir_intrinsic_instr *intr = inv->current->intr;
   const unsigned first = (nir_intrinsic_io_semantics(intr).location - DRAW_PARAMETERS) * 4 +
                          nir_intrinsic_component(intr);
   nc_give_undefined(inv, 0);
   for (unsigned c = 0; c < inv->current->components && first + c < ARRAY_SIZE(values); c++)
      nc_give(inv, c, nc_system_value(inv, values[first + c], 0));
}

static const struct nc_intrinsic intrinsics[] = {
   {nir_intrinsic_load_input, .run = load_draw_parameter, .applies = is_draw_parameter},
   {.name = "load_simd_width_intel", .run = load_simd_width},
   {.name = "load_push_data_intel", .run = load_push_data},
   {.name = "load_reloc_const_intel", .run = load_relocation},
   {.name = "load_global_constant_uniform_block_intel", .same_as = nir_intrinsic_load_global},
   {.name = "load_shared_uniform_block_intel", .same_as = nir_intrinsic_load_shared},
   {.name = "load_ubo_uniform_block_intel", .same_as = nir_intrinsic_load_ubo},
   {.name = "load_ssbo_uniform_block_intel", .same_as = nir_intrinsic_load_ssbo},
   {.name = "load_ssbo_intel", .same_as = nir_intrinsic_load_ssbo},
   {.name = "store_ssbo_intel", .same_as = nir_intrinsic_store_ssbo},
   {.name = "load_scratch_intel", .run = load_scratch},
   {.name = "store_scratch_intel", .run = store_scratch},
   {0},
};

const struct nc_dialect nc_brw_dialect = {.intrinsics = intrinsics, .decode_tex = decode_tex};
