/* SPDX-License-Identifier: MIT */

/* Transform feedback. Its layout is taken from the latest form in which the shader has it: its
 * stores, else nir_shader::xfb_info, else its variables.
 */

#include "interp/stages/graphics.h"
#include "ir/interface/names.h"

#include "nir_xfb_info.h"

struct capture {
   struct nc_invocation *inv;
   uint32_t row;
};

static bool
has_room(struct nc_invocation *inv, unsigned buffer, unsigned offset)
{
   if (offset > NC_XFB_STRIDE - 8 || buffer > 3)
      nc_abandon_run(inv, "transform feedback past the first 1,024 bytes of a vertex");
   return !nc_stopped(inv->machine);
}

void
nc_capture_word(struct nc_invocation *inv, uint32_t row, unsigned buffer, unsigned offset,
                unsigned stride, struct nc_value value)
{
   const uint32_t start = row * NC_XFB_ROW_SIZE + nc_xfb_place(buffer, 0);
   const struct nc_resolved_address dest =
      nc_address_in(inv->machine->graphics->xfb->region, start + offset);
   if (!has_room(inv, buffer, offset))
      return;
   nc_write(inv, &dest, 32, 1, 0, &value);
   if (!value.undefined)
      nc_set_count(dest.region, start + NC_XFB_STRIDE - 4, stride, false);
}

/* Copies a component, or its half at `from`, on behalf of the instruction that stored it. */
static void
capture(const struct capture *at, struct nc_io_place from, unsigned buffer, unsigned offset,
        unsigned stride)
{
   struct nc_invocation *inv = at->inv;
   struct nc_graphics *graphics = inv->machine->graphics;
   const struct nc_outputs *outputs = graphics->outputs;
   const struct nc_output_slot *stored =
      from.slot < NC_NUM_IO_SLOTS ? outputs->slots[from.slot] : NULL;
   if (!has_room(inv, buffer, offset) || !stored || !stored->stores[from.byte / 4])
      return;

   const nir_alu_type type = stored->types[from.byte / 4];
   unsigned bit_size = nir_alu_type_get_type_size(type);
   /* A double stays one number, and its second half is then there already. */
   if (bit_size == 64 && (from.byte % 8 || offset % 8))
      bit_size = 32;
   const uint32_t start = at->row * NC_XFB_ROW_SIZE + nc_xfb_place(buffer, 0);
   const struct nc_resolved_address source =
      nc_address_in(outputs->region, nc_row_offset(at->row, from.slot, 0) + from.byte);
   const struct nc_resolved_address dest = nc_address_in(graphics->xfb->region, start + offset);
   const struct nc_page *page = nc_region_page(dest.region, dest.offset);
   if (from.byte % 8 && page->element[dest.offset % NC_PAGE_SIZE] == 0x48)
      return;

   const struct nc_decoded_instr *current = inv->current;
   struct nc_value value;
   inv->current = stored->stores[from.byte / 4];
   nc_read(inv, &source, bit_size, 1, 0, &value);
   if (bit_size == 16 && (stored->mediump >> from.byte / 2 & 1))
      value = nc_change_precision(value, type, bit_size = 32);
   nc_write(inv, &dest, bit_size, 1, 0, &value);
   inv->current = current;
   if (stride && !value.undefined)
      nc_set_count(dest.region, start + NC_XFB_STRIDE - 4, stride, false);
}

static void
capture_component(const struct capture *at, struct nc_io_place from, unsigned buffer,
                  unsigned offset, unsigned stride)
{
   capture(at, nc_canonical_place(&at->inv->machine->graphics->layouts[1], from), buffer, offset,
           stride);
}

static void
capture_by_stores(const struct capture *at)
{
   const nir_shader *shader = at->inv->machine->program->shader;
   const struct nc_outputs *outputs = at->inv->machine->graphics->outputs;
   for (unsigned slot = 0; slot < NC_NUM_IO_SLOTS; slot++) {
      for (unsigned half = 0; outputs->slots[slot] && half < 8; half++) {
         const unsigned place = outputs->slots[slot]->xfb[half] - 1, buffer = place / NC_XFB_STRIDE;
         if (outputs->slots[slot]->xfb[half]) {
            capture(at, (struct nc_io_place){slot, 2 * half}, buffer, place % NC_XFB_STRIDE,
                    4 * shader->info.xfb_stride[buffer]);
         }
      }
   }
}

static void
capture_by_info(const struct capture *at, const nir_xfb_info *info, unsigned stream)
{
   for (unsigned i = 0; i < info->output_count; i++) {
      const nir_xfb_output_info *output = &info->outputs[i];
      const unsigned buffer = output->buffer % NIR_MAX_XFB_BUFFERS;
      u_foreach_bit(c, info->buffer_to_stream[buffer] == stream ? output->component_mask : 0) {
         capture_component(
            at, (struct nc_io_place){output->location, 4 * c + 2 * output->high_16bits}, buffer,
            output->offset + 4 * (c - output->component_offset), info->buffers[buffer].stride);
      }
   }
}

struct walk {
   const struct capture *at;
   const struct nir_variable_data *data;
   unsigned slot, buffer, offset;
   const char *name; /* if set, rows of this name say where each component goes */
};

static void
capture_next(const struct walk *walk, struct nc_io_place from)
{
   if (!walk->name) {
      capture_component(walk->at, from, walk->buffer, walk->offset, walk->data->xfb.stride);
      return;
   }
   const struct nc_binding *row =
      nc_find_binding(walk->at->inv->machine->program->interface, NC_LOCATION_NAME,
                      NC_NAME_OF_CAPTURE, nc_name_hash(walk->name), walk->offset);
   if (row)
      capture_component(walk->at, from, row->index >> 16, row->index & 0xffff, 0);
}

/* Components are packed tightly, but what holds a double is aligned to 8 bytes. */
static void
capture_type(struct walk *walk, const glsl_type *type)
{
   if (glsl_type_contains_64bit(type) && !walk->name)
      walk->offset = align(walk->offset, 8);
   if (glsl_type_is_vector_or_scalar(type) || walk->data->compact) {
      const unsigned count = glsl_get_component_slots(type);
      for (unsigned c = 0; c < count; c++, walk->offset += 4)
         capture_next(walk, (struct nc_io_place){walk->slot, 4 * (walk->data->location_frac + c)});
      walk->slot += DIV_ROUND_UP(count, 4);
      return;
   }
   for (unsigned i = 0; i < glsl_get_length(type); i++) {
      capture_type(walk, glsl_type_is_struct_or_ifc(type) ? glsl_get_struct_field(type, i)
                                                          : glsl_get_array_element(type));
   }
}

/* Each element of an array of blocks goes to a buffer of its own. */
static void
capture_blocks(struct walk *walk, const nir_variable *var)
{
   const glsl_type *block = var->interface_type;
   for (unsigned i = 0; i < glsl_get_aoa_size(var->type); i++, walk->buffer++) {
      for (unsigned field = 0; field < glsl_get_length(block); field++) {
         walk->offset = glsl_get_struct_field_offset(block, field);
         if (glsl_get_struct_field_offset(block, field) >= 0)
            capture_type(walk, glsl_get_struct_field(block, field));
         else
            walk->slot += glsl_count_attribute_slots(glsl_get_struct_field(block, field), false);
      }
   }
}

/* What the application has asked for by name. */
static void
capture_named(const struct capture *at, const nir_variable *var)
{
   char *name = nc_varying_name(NULL, var, 0);
   if (nc_find_named(at->inv->machine->program->interface, NC_NAME_OF_CAPTURE, name))
      capture_type(&(struct walk){at, &var->data, var->data.location, .name = name}, var->type);
   ralloc_free(name);
}

/* Before it is linked, a variable of GLSL's has only a location of ours. A block is left until its
 * members are variables, and an array of blocks until it has nir_shader::xfb_info.
 */
static void
capture_unlinked(const struct capture *at, unsigned stream)
{
   const struct nc_program *program = at->inv->machine->program;
   nir_foreach_variable_with_modes(declared, program->shader, nir_var_shader_out) {
      const struct hash_entry *placed =
         program->io->placed ? _mesa_hash_table_search(program->io->placed, declared) : NULL;
      const nir_variable *var = placed ? placed->data : NULL;
      if (!var || var->num_members || var->data.location < 0 ||
          (var->data.stream & ~NIR_STREAM_PACKED) != stream)
         continue;
      capture_named(at, var);
      if (!var->data.explicit_offset ||
          (var->interface_type && glsl_type_is_array(var->interface_type)))
         continue;

      /* Without the qualifier, only the linker knows the stride. */
      struct nir_variable_data data = var->data;
      data.xfb.stride *= data.explicit_xfb_stride;
      struct walk walk = {at, &data, data.location, data.xfb.buffer, .offset = data.offset};
      capture_type(&walk, var->type);
   }
}

static void
capture_by_variables(const struct capture *at, unsigned stream)
{
   nir_foreach_variable_with_modes(var, at->inv->machine->program->shader, nir_var_shader_out) {
      const bool of_blocks =
         glsl_type_is_array(var->type) && glsl_without_array(var->type) == var->interface_type;
      const unsigned members = glsl_type_is_array(var->type) ? 0 : var->num_members;
      for (unsigned i = 0; i < MAX2(members, 1); i++) {
         const struct nir_variable_data *data = members ? &var->members[i] : &var->data;
         struct walk walk = {at, data, data->location, data->xfb.buffer, .offset = data->offset};
         if (!data->explicit_xfb_buffer || data->stream != stream || data->location < 0)
            continue;
         if (of_blocks)
            capture_blocks(&walk, var);
         else if (data->explicit_offset)
            capture_type(&walk, members ? glsl_get_struct_field(var->type, i) : var->type);
      }
   }
}

void
nc_capture_vertex(struct nc_invocation *inv, uint32_t row, unsigned stream)
{
   const struct nc_program *program = inv->machine->program;
   const struct capture at = {inv, row};
   if (!inv->machine->graphics->xfb)
      return;

   if (program->io->stores_give_xfb)
      capture_by_stores(&at);
   else if (program->shader->xfb_info)
      capture_by_info(&at, program->shader->xfb_info, stream);
   else if (program->interface->quirks.implicit_layout)
      capture_unlinked(&at, stream);
   else
      capture_by_variables(&at, stream);
}
