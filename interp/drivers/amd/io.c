/* SPDX-License-Identifier: MIT */

/* Inputs and outputs that go through LDS, a ring or an export. */

#include "interp/drivers/amd/amd.h"

/* How many vertices the rows of this space have. */
static uint32_t
count_vertices(const struct nc_invocation *inv, bool is_output)
{
   return is_output ? inv->machine->group_size : inv->machine->graphics->primitive->num_vertices;
}

struct nc_io
nc_amd_io_at(const struct nc_amd_io *row, uint32_t byte)
{
   const bool is_sysval =
      row->space == NC_AMD_FACTOR_RING ||
      (row->space == NC_AMD_EXPORT && row->offset < NC_AMD_EXP_PARAM * NC_SLOT_SIZE);
   const bool is_for_copy_shader = row->space == NC_AMD_GSVS_RING || row->space == NC_AMD_CONSTANT;
   return (struct nc_io){
      .place = {row->slot, 4 * row->component + byte},
      .type = row->is_float ? nir_type_float : nir_type_uint,
      .per_primitive = row->per_primitive,
      .no_varying = is_sysval,
      .no_sysval_output = !is_sysval && !is_for_copy_shader,
      .stream = row->stream,
   };
}

/* A control shader's threads are numbered from its patch's first. So what has a place for each
 * thread in the off-chip ring may also be stored where the first patch has it.
 */
static uint32_t
start_of_row(const struct nc_invocation *inv, const struct nc_amd_io *row, uint32_t patch,
             uint32_t address)
{
   const uint32_t start = row->offset + (patch ? patch * nc_amd_patch_stride(inv, row) : 0);
   const bool by_thread = nc_amd_stage(inv) == MESA_SHADER_TESS_CTRL &&
                          row->space == NC_AMD_OFFCHIP_RING &&
                          (row->stride || inv->machine->group_size == 1);
   return by_thread && address < start ? row->offset : start;
}

/* The input or output that a byte belongs to. Returns its row, or NULL. */
static const struct nc_amd_io *
find_io(const struct nc_invocation *inv, enum nc_amd_space space, uint32_t address, bool is_output,
        struct nc_io *io)
{
   const uint32_t patch = space == NC_AMD_EXPORT ? 0 : nc_amd_rel_patch_id(inv);
   nc_foreach_amd_row(row, inv->machine->interface, NC_AMD_ROW_IO) {
      if (row->io.space != space)
         continue;

      const uint32_t start = start_of_row(inv, &row->io, patch, address);
      const uint32_t offset = address - start, stride = row->io.stride;
      const uint32_t byte = stride ? offset % stride : offset;
      uint32_t vertex = stride ? offset / stride : 0;
      if (stride && nc_amd_stage(inv) == MESA_SHADER_GEOMETRY)
         vertex = nc_amd_input_thread(vertex);
      if (address < start || byte >= 4 * row->io.count ||
          (stride && vertex >= count_vertices(inv, is_output)))
         continue;

      *io = nc_amd_io_at(&row->io, byte);
      io->has_vertex = stride;
      io->vertex = vertex;
      return &row->io;
   }
   return NULL;
}

/* The part of a scalar that one access of an input or output takes. */
static unsigned
piece_bits(const struct nc_amd_io *row, unsigned bit_size)
{
   return MIN2(bit_size, row && row->halves ? 16 : 32);
}

static bool
has_inputs_in_lds(const struct nc_invocation *inv)
{
   return nc_amd_stage(inv) == MESA_SHADER_TESS_CTRL || nc_amd_stage(inv) == MESA_SHADER_GEOMETRY;
}

static struct nc_value
load_scalar(struct nc_invocation *inv, enum nc_amd_space space, uint32_t address, unsigned bit_size)
{
   struct nc_value value = {0};
   for (unsigned shift = 0, bits; shift < bit_size; shift += bits) {
      struct nc_io io;
      const struct nc_address addr = {NC_SPACE_SHARED, .offset = address + shift / 8};
      const struct nc_amd_io *row = space != NC_AMD_LDS || has_inputs_in_lds(inv)
                                       ? find_io(inv, space, addr.offset, false, &io)
                                       : NULL;
      io.bit_size = bits = piece_bits(row, bit_size - shift);

      const struct nc_value piece =
         row ? nc_load_input(inv, io)
         : space == NC_AMD_LDS
            ? nc_load_scalar(inv, addr, bits)
            : nc_undefined(bits, nc_provenance(NC_CAUSE_OUTSIDE, inv->current->op));
      value = (struct nc_value){
         value.bits | piece.bits << shift, value.undefined | piece.undefined << shift,
         nc_provenance_join(value.provenance, piece.provenance), shift ? 0 : piece.event};
   }
   return value;
}

static struct nc_value
piece_of(struct nc_value value, unsigned bit_size, unsigned shift, unsigned bits)
{
   return (struct nc_value){value.bits >> shift & nc_mask(bits),
                            value.undefined >> shift & nc_mask(bits), value.provenance,
                            bits == bit_size ? value.event : 0};
}

static void
store_piece(struct nc_invocation *inv, const struct nc_amd_io *row, struct nc_io io,
            struct nc_value piece)
{
   if (row->space == NC_AMD_OFFCHIP_RING)
      nc_amd_check_passed_level(inv, &io, piece);
   if (row->space != NC_AMD_CONSTANT && nc_amd_stage(inv) == MESA_SHADER_GEOMETRY)
      nc_amd_keep_export(inv, NC_AMD_EXPORT_VERTEX, io, piece);
   else
      nc_store_output(inv, io, piece);
}

void
nc_amd_store_word(struct nc_invocation *inv, const struct nc_amd_io *row, struct nc_io io,
                  struct nc_value word)
{
   io.bit_size = piece_bits(row, 32);
   for (unsigned shift = 0; shift < 32; shift += io.bit_size, io.place.byte += 2)
      store_piece(inv, row, io, piece_of(word, 32, shift, io.bit_size));
}

void
nc_amd_store_io(struct nc_invocation *inv, enum nc_amd_space space, uint32_t address,
                uint32_t vertex, struct nc_value word)
{
   struct nc_io io;
   const struct nc_amd_io *row = find_io(inv, space, address, true, &io);
   if (row && !nc_amd_export_packed_colour(inv, io, word)) {
      io.has_vertex = nc_amd_stage(inv) == MESA_SHADER_MESH;
      io.vertex = vertex;
      nc_amd_store_word(inv, row, io, word);
   }
}

static void
store_scalar(struct nc_invocation *inv, enum nc_amd_space space, uint32_t address,
             unsigned bit_size, struct nc_value value)
{
   const bool is_control = nc_amd_stage(inv) == MESA_SHADER_TESS_CTRL;
   for (unsigned shift = 0, bits; shift < bit_size; shift += bits) {
      struct nc_io io;
      const struct nc_address addr = {NC_SPACE_SHARED, .offset = address + shift / 8};
      const struct nc_amd_io *row = space != NC_AMD_LDS || !has_inputs_in_lds(inv)
                                       ? find_io(inv, space, addr.offset, true, &io)
                                       : NULL;
      io.bit_size = bits = piece_bits(row, bit_size - shift);

      const struct nc_value piece = piece_of(value, bit_size, shift, bits);
      if (row && space == NC_AMD_EXPORT && nc_amd_stage(inv) == MESA_SHADER_MESH) {
         io.has_vertex = true;
         io.vertex = nc_src(inv, 4)->bits;
         nc_store_output(inv, io, piece);
      } else if (row && io.has_vertex && !is_control && io.vertex != inv->index) {
         nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
                  "a store goes to the outputs of vertex %u", io.vertex);
      } else if (row) {
         store_piece(inv, row, io, piece);
      } else if (space == NC_AMD_LDS) {
         if (is_control)
            nc_amd_check_patch_store(inv, addr.offset);
         nc_store_scalar(inv, addr, bits, piece);
      }
   }
}

/* NGG keeps bytes of its own in LDS, where there is no input or output. */
static bool
holds_io(const struct nc_invocation *inv, enum nc_amd_space space)
{
   if (space == NC_AMD_LDS && nc_amd_get(inv, NC_AMD_EXPORTS))
      return false;

   bool found = space != NC_AMD_LDS;
   nc_foreach_amd_row(row, inv->machine->interface, NC_AMD_ROW_IO)
      found |= row->io.space == space;
   return found;
}

static bool
is_runnable(struct nc_invocation *inv, enum nc_amd_space space, unsigned bit_size, uint32_t address)
{
   nc_amd_check_claim(inv, space == NC_AMD_LDS ? "LDS" : "a ring", address);
   if ((bit_size < 16 || address % (MIN2(bit_size, 32) / 8)) && holds_io(inv, space))
      nc_abandon_run(inv, "an access to a part of an input or output");
   return !nc_stopped(inv->machine);
}

/* The two components of a shared2 access have an offset each. */
static uint32_t
component_offset(const struct nc_invocation *inv, unsigned component, unsigned bit_size)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   if (!nir_intrinsic_has_offset0(intr))
      return component * bit_size / 8;
   return (nir_intrinsic_st64(intr) ? 64 : 1) * bit_size / 8 *
          (component ? nir_intrinsic_offset1(intr) : nir_intrinsic_offset0(intr));
}

void
nc_amd_load_ring(struct nc_invocation *inv, enum nc_amd_space space, struct nc_address addr)
{
   const unsigned bit_size = inv->current->bit_size;
   nc_amd_choose_primitive(inv);
   if (addr.provenance && !inv->machine->options.pick) {
      nc_give_undefined(inv, addr.provenance);
   } else if (is_runnable(inv, space, bit_size, addr.offset)) {
      for (unsigned c = 0; c < inv->current->components; c++)
         nc_dest(inv)[c] =
            load_scalar(inv, space, addr.offset + component_offset(inv, c, bit_size), bit_size);
   }
}

void
nc_amd_store_ring(struct nc_invocation *inv, enum nc_amd_space space, struct nc_address addr)
{
   const nir_def *data = nc_src_def(inv, 0);
   if (addr.provenance && !inv->machine->options.pick) {
      nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, inv->current->instr, addr.provenance);
   } else if (data->bit_size >= 16 && addr.offset % 2 && holds_io(inv, space)) {
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
               "a store starts in the middle of an output");
   } else if (is_runnable(inv, space, data->bit_size, addr.offset)) {
      u_foreach_bit(c, inv->current->write_mask & BITFIELD_MASK(data->num_components)) {
         store_scalar(inv, space, addr.offset + component_offset(inv, c, data->bit_size),
                      data->bit_size, nc_src(inv, 0)[c]);
      }
   }
}

void
nc_amd_load_lds(struct nc_invocation *inv)
{
   nc_amd_load_ring(inv, NC_AMD_LDS,
                    nc_address(NC_SPACE_SHARED, nc_src(inv, 0), 1, inv->current->base));
}

void
nc_amd_store_lds(struct nc_invocation *inv)
{
   nc_amd_store_ring(inv, NC_AMD_LDS,
                     nc_address(NC_SPACE_SHARED, nc_src(inv, 1), 1, inv->current->base));
}
