/* SPDX-License-Identifier: MIT */

/* A load outside its array, or of a slot that nothing gives, is undefined and no fault. */

#include "interp/alu/alu.h"
#include "interp/stages/hooks.h"
#include "interp/random.h"

#include <math.h>

struct nc_value
nc_change_precision(struct nc_value value, nir_alu_type type, unsigned bit_size)
{
   const unsigned from = bit_size == 16 ? 32 : 16;
   const nir_alu_type base = nir_alu_type_get_base_type(type);
   if (base == nir_type_float)
      value.bits = nc_float_bits(nc_float(value.bits, from), bit_size);
   else if (base == nir_type_int)
      value.bits = nc_signed(value.bits, from);
   value.bits &= nc_mask(bit_size);
   value.undefined = value.undefined ? nc_mask(bit_size) : 0;
   return value;
}

/* A pass may keep a mediump value in 16 bits. */
static void
perturb_mediump(struct nc_invocation *inv, const struct nc_io *io, struct nc_value *value)
{
   if (!io->mediump || io->bit_size != 32 || !inv->machine->options.perturbation)
      return;

   const double size = fabs(nc_float(value->bits, 32));
   const bool fits = io->type == nir_type_float ? size == 0 || (size >= 0x1p-14 && size <= 0x1p15)
                     : io->type == nir_type_int ? nc_signed(value->bits, 32) == (int16_t)value->bits
                                                : value->bits <= UINT16_MAX;
   const struct nc_value unbounded =
      nc_undefined(32, nc_provenance(NC_CAUSE_UNBOUNDED, inv->current->op));
   if (!fits)
      nc_taint(value, 32, &unbounded);
   else if (io->type == nir_type_float && nc_float(nc_float_bits(size, 16), 16) != size)
      nc_add_noise(inv->machine, value, 32, size * 0x1p11);
}

static struct nc_value
undefined_load(const struct nc_invocation *inv, const struct nc_io *io, enum nc_cause cause)
{
   return nc_undefined(io->bit_size,
                       io->provenance ? io->provenance : nc_provenance(cause, inv->current->op));
}

/* `held_bits` is the size of what is there, which a mediump load converts from. */
static struct nc_value
read_scalar(struct nc_invocation *inv, const struct nc_io *io, struct nc_region *region,
            uint32_t offset, unsigned held_bits)
{
   const bool converts = io->mediump && offset % 4 == 0 && held_bits + io->bit_size == 16 + 32;
   const struct nc_resolved_address resolved = nc_address_in(region, offset);
   struct nc_value value;
   nc_read(inv, &resolved, converts ? held_bits : io->bit_size, 1, 0, &value);
   if (converts)
      return nc_change_precision(value, io->type, io->bit_size);
   perturb_mediump(inv, io, &value);
   return value;
}

static struct nc_value
read_row(struct nc_invocation *inv, const struct nc_io *io, const struct nc_outputs *outputs,
         uint32_t row)
{
   const struct nc_output_slot *stored = outputs->slots[io->place.slot];
   const bool mediump = stored && (stored->mediump >> io->place.byte / 2 & 1);
   return read_scalar(
      inv, io, outputs->region, nc_row_offset(row, io->place.slot, 0) + io->place.byte,
      mediump || io->bit_size == 16
         ? nir_alu_type_get_type_size(stored ? stored->types[io->place.byte / 4] : 0)
         : 0);
}

static struct nc_value
load_from_launch(struct nc_invocation *inv, const struct nc_io *io, uint32_t element)
{
   const struct nc_machine *machine = inv->machine;
   const uint16_t *args = machine->graphics->args[io->place.slot];
   const bool dual = machine->graphics->layouts[0].dual_slots;
   const unsigned arg = io->place.byte >= NC_SLOT_SIZE ? args[NC_HIGH_DVEC2]
                        : dual && args[NC_LOW_DVEC2]   ? args[NC_LOW_DVEC2]
                                                       : args[NC_WHOLE_SLOT];
   struct nc_region *region = &machine->run->buffers[NC_BUFFER_FIRST_ARG + arg - 1];
   if (!arg || region->size < NC_SLOT_SIZE)
      return undefined_load(inv, io, NC_CAUSE_UNWRITTEN);

   const uint32_t offset = element % (region->size / NC_SLOT_SIZE) * NC_SLOT_SIZE;
   return read_scalar(inv, io, region, offset + io->place.byte % NC_SLOT_SIZE,
                      nir_alu_type_get_type_size(nc_arg_at(machine, arg - 1)->type) == 16 ? 16
                                                                                          : 32);
}

static struct nc_value
load_from_producer(struct nc_invocation *inv, const struct nc_io *io, uint32_t row)
{
   const struct nc_graphics *graphics = inv->machine->graphics;
   const struct nc_outputs *outputs = graphics->previous->outputs;
   const struct nc_output_slot *stored = outputs->slots[io->place.slot];
   const unsigned half = io->place.byte / 2;
   /* The tessellator passes its levels on. */
   const bool is_level = io->place.slot == VARYING_SLOT_TESS_LEVEL_OUTER ||
                         io->place.slot == VARYING_SLOT_TESS_LEVEL_INNER;
   if (!stored || !((stored->varying | (is_level ? stored->sysval : 0)) >> half & 1))
      return undefined_load(inv, io, NC_CAUSE_UNWRITTEN);
   return read_row(inv, io, outputs,
                   stored->per_primitive >> half & 1 ? graphics->primitive->own_row : row);
}

bool
nc_load_rasterizer_output(struct nc_invocation *inv, unsigned slot, struct nc_value *value)
{
   const struct nc_graphics *graphics = inv->machine->graphics;
   const struct nc_outputs *outputs = graphics->previous->outputs;
   if (!outputs->slots[slot])
      return false;

   const struct nc_primitive *primitive = graphics->primitive;
   const uint32_t offset = nc_row_offset(
      outputs->slots[slot]->per_primitive ? primitive->own_row : primitive->rows[0], slot, 0);
   const struct nc_resolved_address resolved = nc_address_in(outputs->region, offset);
   nc_read(inv, &resolved, 32, 1, 0, value);
   return true;
}

/* Makes the place canonical. Returns false if it is none. */
static bool
settle(const struct nc_invocation *inv, struct nc_io *io, bool is_output)
{
   io->place = nc_canonical_place(&inv->machine->graphics->layouts[is_output], io->place);
   return !io->provenance && io->place.slot < NC_NUM_IO_SLOTS;
}

static struct nc_value
load_in_halves(struct nc_invocation *inv, struct nc_io io,
               struct nc_value (*load)(struct nc_invocation *, struct nc_io))
{
   io.bit_size = 32;
   const struct nc_value low = load(inv, io);
   io.place.byte += 4;
   const struct nc_value high = load(inv, io);
   return (struct nc_value){low.bits | high.bits << 32, low.undefined | high.undefined << 32,
                            nc_provenance_join(low.provenance, high.provenance), low.event};
}

struct nc_value
nc_load_input(struct nc_invocation *inv, struct nc_io io)
{
   const struct nc_graphics *graphics = inv->machine->graphics;
   const struct nc_primitive *primitive = graphics->primitive;
   const mesa_shader_stage stage = inv->machine->program->shader->info.stage;
   if (io.bit_size == 64 && io.place.byte % 8)
      return load_in_halves(inv, io, nc_load_input);
   const bool is_attribute = stage == MESA_SHADER_VERTEX;
   if (!settle(inv, &io, false) ||
       (io.has_vertex &&
        io.vertex >= (is_attribute ? inv->machine->group_size : primitive->num_vertices)))
      return undefined_load(inv, &io, NC_CAUSE_OUTSIDE);
   if (stage == MESA_SHADER_FRAGMENT && nc_is_rasterizer_input(io.place.slot))
      return nc_load_rasterizer_input(inv, io);

   const uint32_t vertex = io.has_vertex ? io.vertex : is_attribute ? inv->index : 0;
   const uint32_t row = is_attribute ? vertex : primitive->rows[vertex];
   if (is_attribute) {
      const struct nc_stage_hooks *hooks = nc_stage_hooks(inv->machine);
      const struct nc_value value = load_from_launch(inv, &io, row);
      return hooks->fit_attribute ? hooks->fit_attribute(inv, &io, value) : value;
   }
   return graphics->previous ? load_from_producer(inv, &io, row) : load_from_launch(inv, &io, row);
}

/* The row that the invocation means, or -1. */
static int
output_row(const struct nc_invocation *inv, const struct nc_io *io)
{
   const struct nc_graphics *graphics = inv->machine->graphics;
   switch (graphics->outputs->number) {
   case MESA_SHADER_GEOMETRY:
      return graphics->geometry.rows[io->stream % NC_NUM_STREAMS];
   case MESA_SHADER_TESS_CTRL:
   case MESA_SHADER_TASK:
   case MESA_SHADER_MESH:
      if (io->has_vertex && io->vertex >= graphics->outputs->group_rows)
         return -1;
      return graphics->first_row + (io->has_vertex ? io->vertex : 0);
   default:
      return graphics->first_row + inv->index;
   }
}

/* Each pixel holds small numbers of its own. */
static struct nc_value
framebuffer_value(const struct nc_invocation *inv, const struct nc_io *io)
{
   uint64_t state = (uint64_t)inv->machine->launch->seed << 32 | inv->index << 16 |
                    (io->place.slot * NC_SLOT_SIZE + io->place.byte);
   const unsigned number = nc_random_below(&state, 65);
   return nc_defined(io->type == nir_type_float ? nc_float_bits(number / 64.0, io->bit_size)
                                                : number);
}

struct nc_value
nc_load_output(struct nc_invocation *inv, struct nc_io io)
{
   const struct nc_outputs *outputs = inv->machine->graphics->outputs;
   if (io.bit_size == 64 && io.place.byte % 8)
      return load_in_halves(inv, io, nc_load_output);
   if (!settle(inv, &io, true) || output_row(inv, &io) < 0)
      return undefined_load(inv, &io, NC_CAUSE_OUTSIDE);

   const struct nc_value value = read_row(inv, &io, outputs, output_row(inv, &io));
   const bool unwritten = nc_provenance_cause(value.provenance) == NC_CAUSE_UNWRITTEN;
   return io.fetches_framebuffer && unwritten ? framebuffer_value(inv, &io) : value;
}

static void
note_store(struct nc_invocation *inv, const struct nc_io *io)
{
   struct nc_outputs *outputs = inv->machine->graphics->outputs;
   if (!outputs->slots[io->place.slot])
      outputs->slots[io->place.slot] =
         linear_zalloc(inv->machine->run->pool.arena, struct nc_output_slot);

   struct nc_output_slot *stored = outputs->slots[io->place.slot];
   const unsigned halves = BITFIELD_RANGE(io->place.byte / 2, io->bit_size / 16) & 0xff;
   stored->varying |= io->no_varying ? 0 : halves;
   stored->sysval |= io->no_sysval_output ? 0 : halves;
   stored->per_primitive |= io->per_primitive ? halves : 0;
   stored->mediump |= io->mediump ? halves : 0;
   for (unsigned i = 0; i < DIV_ROUND_UP(io->bit_size, 32); i++) {
      const unsigned byte = io->place.byte + 4 * i;
      stored->types[byte / 4] = io->type | io->bit_size;
      stored->stores[byte / 4] = inv->current;
      if (io->xfb[i])
         stored->xfb[byte / 2] = io->xfb[i];
   }
}

static void
store_in_halves(struct nc_invocation *inv, struct nc_io io, struct nc_value value)
{
   io.bit_size = 32;
   for (unsigned shift = 0; shift < 64; shift += 32) {
      nc_store_output(inv, io,
                      (struct nc_value){(uint32_t)(value.bits >> shift),
                                        (uint32_t)(value.undefined >> shift), value.provenance,
                                        value.event});
      io.place.byte += 4;
      io.xfb[0] = io.xfb[1];
   }
}

void
nc_store_output(struct nc_invocation *inv, struct nc_io io, struct nc_value value)
{
   const struct nc_graphics *graphics = inv->machine->graphics;
   if (io.bit_size == 64 && io.place.byte % 8) {
      store_in_halves(inv, io, value);
      return;
   }
   if (io.provenance && nc_provenance_cause(io.provenance) != NC_CAUSE_OUTSIDE) {
      nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, inv->current->instr, io.provenance);
      return;
   }
   if (!settle(inv, &io, true) || output_row(inv, &io) < 0) {
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
               "a store to an output is out of bounds");
      return;
   }
   if (io.per_view && io.vertex != graphics->draw->view)
      return;

   note_store(inv, &io);
   perturb_mediump(inv, &io, &value);
   const struct nc_resolved_address resolved =
      nc_address_in(graphics->outputs->region,
                    nc_row_offset(output_row(inv, &io), io.place.slot, 0) + io.place.byte);
   nc_write(inv, &resolved, io.bit_size, 1, 0, &value);
}

void
nc_store_count(struct nc_invocation *inv, uint32_t offset, struct nc_value value)
{
   const struct nc_resolved_address resolved =
      nc_address_in(inv->machine->graphics->outputs->region, offset);
   nc_write(inv, &resolved, 32, 1, 0, &value);
}

void
nc_set_count(struct nc_region *region, uint32_t offset, uint32_t count, bool fp_dependent)
{
   const struct nc_value value =
      fp_dependent ? nc_undefined(32, nc_provenance(NC_CAUSE_UNBOUNDED, 0)) : nc_defined(count);
   nc_region_write(region, offset, 4, &value);
}
