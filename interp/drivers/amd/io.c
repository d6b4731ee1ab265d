/* SPDX-License-Identifier: MIT */

/* Exports, and inputs and outputs that go through LDS or a ring. */

#include "interp/drivers/amd/amd.h"

#include "ir/compat/amd.h"

#define EXPORT_COMPRESSED 1u
#define SENDMSG_GS_ALLOC_REQ 9
#define SENDMSG_HS_TESSFACTOR 2

/* How many vertices the rows of this space have. */
static uint32_t
count_vertices(const struct nc_invocation *inv, bool is_output)
{
   return is_output ? inv->machine->group_size : inv->machine->graphics->primitive->num_vertices;
}

/* The input or output that a byte belongs to. Returns its row, or NULL. */
static const struct nc_amd_io *
find_io(const struct nc_invocation *inv, enum nc_amd_space space, uint32_t address, bool is_output,
        struct nc_io *io)
{
   nc_foreach_amd_row(row, inv->machine->interface, NC_AMD_ROW_IO) {
      const uint32_t offset = address - row->io.offset, stride = row->io.stride;
      const uint32_t vertex = stride ? offset / stride : 0,
                     byte = stride ? offset % stride : offset;
      if (row->io.space != space || address < row->io.offset || byte >= 4 * row->io.count ||
          (stride && vertex >= count_vertices(inv, is_output)))
         continue;

      const bool is_position = space == NC_AMD_EXPORT && address < NC_AMD_EXP_PARAM * NC_SLOT_SIZE;
      *io = (struct nc_io){
         .place = {row->io.slot, 4 * row->io.component + byte},
         .type = row->io.is_float ? nir_type_float : nir_type_uint,
         .has_vertex = stride,
         .vertex = vertex,
         .no_varying = is_position || space == NC_AMD_FACTOR_RING,
         .no_sysval_output = !is_position && space != NC_AMD_FACTOR_RING,
      };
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

static struct nc_value
load_scalar(struct nc_invocation *inv, enum nc_amd_space space, uint32_t address, unsigned bit_size)
{
   struct nc_value value = {0};
   for (unsigned shift = 0, bits; shift < bit_size; shift += bits) {
      struct nc_io io;
      const struct nc_address addr = {NC_SPACE_SHARED, .offset = address + shift / 8};
      /* Only a control shader finds its inputs in LDS. */
      const bool may_be_input = space != NC_AMD_LDS || nc_amd_stage(inv) == MESA_SHADER_TESS_CTRL;
      const struct nc_amd_io *row =
         may_be_input ? find_io(inv, space, addr.offset, false, &io) : NULL;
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

static void
store_scalar(struct nc_invocation *inv, enum nc_amd_space space, uint32_t address,
             unsigned bit_size, struct nc_value value)
{
   const bool is_control = nc_amd_stage(inv) == MESA_SHADER_TESS_CTRL;
   for (unsigned shift = 0, bits; shift < bit_size; shift += bits) {
      struct nc_io io;
      const struct nc_address addr = {NC_SPACE_SHARED, .offset = address + shift / 8};
      const struct nc_amd_io *row =
         space != NC_AMD_LDS || !is_control ? find_io(inv, space, addr.offset, true, &io) : NULL;
      io.bit_size = bits = piece_bits(row, bit_size - shift);

      const struct nc_value piece = {value.bits >> shift & nc_mask(bits),
                                     value.undefined >> shift & nc_mask(bits), value.provenance,
                                     bits == bit_size ? value.event : 0};
      if (row && io.has_vertex && !is_control && io.vertex != inv->index) {
         nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
                  "a store goes to the outputs of vertex %u", io.vertex);
      } else if (row) {
         nc_store_output(inv, io, piece);
      } else if (space == NC_AMD_LDS) {
         nc_store_scalar(inv, addr, bits, piece);
      }
   }
}

/* NGG culling keeps bytes of its own in LDS, in a stage that has no input or output there. */
static bool
holds_io(const struct nc_invocation *inv, enum nc_amd_space space)
{
   bool found = space != NC_AMD_LDS;
   nc_foreach_amd_row(row, inv->machine->interface, NC_AMD_ROW_IO)
      found |= row->io.space == space;
   return found;
}

static bool
is_runnable(struct nc_invocation *inv, enum nc_amd_space space, unsigned bit_size, uint32_t address)
{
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

static const char *
space_name(enum nc_amd_space space)
{
   return space == NC_AMD_LDS ? "LDS" : "a ring";
}

void
nc_amd_load_ring(struct nc_invocation *inv, enum nc_amd_space space, struct nc_address addr)
{
   const unsigned bit_size = inv->current->bit_size;
   if (addr.provenance && !inv->machine->options.pick) {
      nc_give_undefined(inv, addr.provenance);
   } else if (is_runnable(inv, space, bit_size, addr.offset)) {
      nc_amd_check_claim(inv, space_name(space), addr.offset);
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
   } else if (is_runnable(inv, space, data->bit_size, addr.offset)) {
      nc_amd_check_claim(inv, space_name(space), addr.offset);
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

/* What only the hardware reads is compared too, once both sides of a step have it. */
static void
record(struct nc_invocation *inv, unsigned slot, unsigned component, struct nc_value value)
{
   nc_store_count(
      inv, nc_row_offset(inv->machine->graphics->first_row + inv->index, slot, component), value);
}

static bool
may_export(struct nc_invocation *inv)
{
   if (nc_amd_stage(inv) == MESA_SHADER_GEOMETRY || nc_amd_stage(inv) > MESA_SHADER_FRAGMENT ||
       !nc_is_amd(inv->machine->interface) ||
       (inv->current->num_srcs && nc_src_def(inv, 0)->bit_size != 32))
      nc_abandon_run(inv, "an export or a message that the executor does not know");
   return !nc_stopped(inv->machine);
}

static void
export_source(struct nc_invocation *inv, unsigned src, unsigned target, unsigned channels)
{
   u_foreach_bit(c, channels & BITFIELD_MASK(MIN2(nc_src_def(inv, src)->num_components, 4)))
      store_scalar(inv, NC_AMD_EXPORT, target * NC_SLOT_SIZE + 4 * c, 32, nc_src(inv, src)[c]);
}

void
nc_amd_export(struct nc_invocation *inv)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   unsigned channels = nc_export_channels(intr);
   if (!may_export(inv))
      return;

   /* Before GFX11, such a mask has a bit for each half. */
   if (nir_intrinsic_flags(intr) & EXPORT_COMPRESSED)
      channels = (channels & 0x3 ? 0x1 : 0) | (channels & 0xc ? 0x2 : 0);
   if (nc_export_target(intr) == NC_AMD_EXP_PRIM)
      record(inv, NC_SLOT_EMITTED, 2, *nc_src(inv, 0));
   else
      export_source(inv, 0, nc_export_target(intr), channels);
}

void
nc_amd_export_dual_source(struct nc_invocation *inv)
{
   for (unsigned src = 0; src < 2 && may_export(inv); src++)
      export_source(inv, src, src, nc_export_channels(inv->current->intr));
}

void
nc_amd_send_message(struct nc_invocation *inv)
{
   const bool is_control = nc_amd_stage(inv) == MESA_SHADER_TESS_CTRL;
   if (inv->current->base != (is_control ? SENDMSG_HS_TESSFACTOR : SENDMSG_GS_ALLOC_REQ))
      nc_abandon_run(inv, "an export or a message that the executor does not know");
   if (may_export(inv))
      record(inv, NC_SLOT_EMITTED, 3, *nc_src(inv, 0));
}
