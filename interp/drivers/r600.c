/* SPDX-License-Identifier: MIT */

/* r600's own intrinsics, with the meaning that its back end (sfn_shader.cpp) gives them. */

#include "interp/intrinsics/texture.h"
#include "interp/stages/io.h"

/* Of the words in the ring from which a geometry shader reads its vertices. */
#define VERTEX_SPACING (1u << 16)

/* Each component has an address of its own. */
static void
load_local_shared(struct nc_invocation *inv)
{
   for (unsigned c = 0; c < inv->current->components; c++) {
      const struct nc_address addr = nc_address(NC_SPACE_SHARED, &nc_src(inv, 0)[c], 1, 0);
      nc_dest(inv)[c] = nc_load_scalar(inv, addr, inv->current->bit_size);
   }
}

/* The address is that of the first component written, and the next goes one dword further. */
static void
store_local_shared(struct nc_invocation *inv)
{
   const unsigned first = ffs(inv->current->write_mask) - 1,
                  bit_size = nc_src_def(inv, 0)->bit_size;
   for (unsigned i = 0; i < 2 && (inv->current->write_mask >> (first + i) & 1); i++) {
      const struct nc_address addr = nc_address(NC_SPACE_SHARED, nc_src(inv, 1), 1, 4 * i);
      nc_store_scalar(inv, addr, bit_size, nc_src(inv, 0)[first + i]);
   }
}

static bool
has_slot_base(UNUSED const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   return program->interface->quirks.ubo_base_is_slot;
}

/* The base is added to a buffer's number that is not a constant, and is otherwise ignored. */
static void
load_ubo_vec4(struct nc_invocation *inv)
{
   struct nc_address addr =
      nc_block_address(NC_SPACE_UBO, nc_src(inv, 0), nc_src(inv, 1), 16,
                       nir_intrinsic_component(inv->current->intr) * inv->current->bit_size / 8);
   addr.block += nir_src_is_const(inv->current->intr->src[0]) ? 0 : inv->current->base;
   nc_load(inv, addr);
}

/* The variables that r600 itself moves to scratch are addressed in vec4 slots. They are known by
 * their claim of one byte's alignment, in a shader that has no pointers. A reproducer's text does
 * not name the driver here, but of the targets only r600 has these compiler options.
 */
static bool
counts_in_slots(const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   const nir_shader_compiler_options *options = program->shader->options;
   const bool is_r600 =
      options->lower_image_offset_to_range_base || options->lower_atomic_offset_to_range_base;
   const nir_def *data =
      intr->intrinsic == nir_intrinsic_load_scratch ? &intr->def : intr->src[0].ssa;
   return is_r600 && program->shader->info.stage != MESA_SHADER_KERNEL &&
          nir_intrinsic_align_mul(intr) == 1 && data->bit_size >= 32;
}

static void
scratch_in_slots(struct nc_invocation *inv)
{
   nc_abandon_run(inv, "r600's scratch memory, which counts in vec4 slots");
}

static void
vertex_address(struct nc_invocation *inv)
{
   *nc_dest(inv) = nc_defined((uint32_t)(nc_src(inv, 0)->bits * VERTEX_SPACING));
}

/* See LowerGSArrayInput. The address is a vertex's, and four words more for each slot. */
static void
load_vertex_input(struct nc_invocation *inv)
{
   struct nc_value slot = *nc_src(inv, 0);
   slot.bits = slot.bits % VERTEX_SPACING / 4;
   for (unsigned c = 0; c < inv->current->components; c++) {
      struct nc_io io = nc_intrinsic_io(inv, false, &slot, c);
      io.has_vertex = true;
      io.vertex = nc_src(inv, 0)->bits / VERTEX_SPACING;
      nc_dest(inv)[c] = nc_load_input(inv, io);
   }
}

static bool
is_geometry_input(const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   return program->shader->info.stage == MESA_SHADER_GEOMETRY && intr->def.bit_size >= 32;
}

/* See LowerTexToBackend. backend1 holds the coordinates, with any layer third, and one or two more
 * operands. backend2 says which of the four are in use, and whether FMASK is read.
 */
static void
unpack_tex(const struct nc_invocation *lane, struct nc_tex_operands *operands)
{
   const nir_tex_instr *tex = nir_instr_as_tex(lane->current->instr);
   const int packed = nir_tex_instr_src_index(tex, nir_tex_src_backend1);
   const struct nc_value *params = nc_tex_src(lane, nir_tex_src_backend2);
   const bool fetches = tex->op == nir_texop_txf || tex->op == nir_texop_txf_ms;
   const bool has_level = tex->op == nir_texop_txl || tex->op == nir_texop_txb;

   double given[4] = {0};
   u_foreach_bit(i, params[0].bits & BITFIELD_MASK(tex->src[packed].src.ssa->num_components)) {
      given[i] =
         nc_tex_number(&nc_src(lane, packed)[i], fetches ? nir_type_int32 : nir_type_float32,
                       i < 3 ? &operands->position_taint : &operands->taint);
   }
   memcpy(operands->coord, given,
          glsl_get_sampler_dim_coordinate_components(tex->sampler_dim) * sizeof(*given));
   operands->layer = tex->is_array ? given[2] : 0;
   operands->comparator = given[has_level ? 2 : 3];

   if (tex->op == nir_texop_txf_ms) {
      operands->op =
         params[2].bits ? nir_texop_fragment_mask_fetch_amd : nir_texop_fragment_fetch_amd;
      operands->sample = given[3];
      memset(operands->offset, 0, sizeof(operands->offset));
   } else if (tex->op == nir_texop_txb) {
      operands->bias = given[3];
   } else if (has_level || fetches) {
      operands->lod = given[3];
   }
}

static void
run_packed_tex(struct nc_invocation *inv)
{
   nc_run_tex(inv, unpack_tex);
}

static nc_handler
decode_tex(const nir_tex_instr *tex)
{
   const int flags = nir_tex_instr_src_index(tex, nir_tex_src_backend2);
   const bool packed = nir_tex_instr_src_index(tex, nir_tex_src_backend1) >= 0 && flags >= 0 &&
                       tex->src[flags].src.ssa->num_components == 4;
   return packed ? run_packed_tex : NULL;
}

static const struct nc_intrinsic intrinsics[] = {
   {nir_intrinsic_load_local_shared_r600, .run = load_local_shared},
   {nir_intrinsic_store_local_shared_r600, .run = store_local_shared},
   {nir_intrinsic_load_ubo_vec4, .run = load_ubo_vec4, .applies = has_slot_base},
   {nir_intrinsic_load_scratch, .run = scratch_in_slots, .applies = counts_in_slots},
   {nir_intrinsic_store_scratch, .run = scratch_in_slots, .applies = counts_in_slots},
   {.name = "r600_indirect_vertex_at_index", .run = vertex_address},
   {.name = "load_r600_per_vertex_input", .run = load_vertex_input, .applies = is_geometry_input},
   {0},
};

const struct nc_dialect nc_r600_dialect = {.intrinsics = intrinsics, .decode_tex = decode_tex};
