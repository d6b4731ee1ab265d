/* SPDX-License-Identifier: MIT */

/* IO through derefs. A pointer holds an offset in the variable's type, as it does for any other
 * variable, and an access turns that into a vertex, a slot and a component.
 */

#include "interp/stages/graphics.h"

struct nc_resolved_address
nc_follow_io(struct nc_invocation *inv, const struct nc_pointer *pointer)
{
   const struct util_dynarray *variables = &inv->machine->program->io->variables;
   const struct nc_value *address = &inv->registers[pointer->address];
   const nir_variable *var = nir_deref_instr_get_variable(pointer->deref);
   const uint64_t number = address->bits / NC_IO_VARIABLE_SPACING - 1;
   if (!var && number < util_dynarray_num_elements(variables, nir_variable *))
      var = *util_dynarray_element(variables, nir_variable *, number);
   if (!var) {
      nc_abandon_run(inv, "a pointer to no input or output");
      return (struct nc_resolved_address){0};
   }

   struct nc_resolved_address resolved = {.offset = address->bits % NC_IO_VARIABLE_SPACING,
                                          .var = var};
   for (unsigned i = 0; i < pointer->num_subscripts; i++) {
      if (inv->registers[pointer->subscripts[i].index].bits >= pointer->subscripts[i].length)
         resolved.provenance = nc_provenance(NC_CAUSE_OUTSIDE, inv->current->op);
   }
   if (address->undefined && !inv->machine->options.pick)
      resolved.provenance = address->provenance;
   return resolved;
}

/* Goes one level into a type, and returns the index of the part that holds `*offset`. */
static unsigned
descend(const glsl_type **type, uint64_t *offset)
{
   unsigned index = 0;
   if (glsl_type_is_struct_or_ifc(*type)) {
      while (index + 1 < glsl_get_length(*type) && nc_field_offset(*type, index + 1) <= *offset)
         index++;
      *offset -= nc_field_offset(*type, index);
      *type = glsl_get_struct_field(*type, index);
   } else {
      const uint64_t stride = MAX2(nc_element_stride(*type), 1);
      index = *offset / stride;
      *offset %= stride;
      *type = glsl_get_array_element(*type);
   }
   return index;
}

static bool
is_composite(const glsl_type *type)
{
   return glsl_type_is_array_or_matrix(type) ||
          (glsl_type_is_struct_or_ifc(type) && glsl_get_length(type));
}

/* The index of a per-view variable counts the views that there are. */
static uint32_t
absolute_view(const nir_shader *shader, uint32_t index)
{
   uint32_t mask = shader->info.view_mask;
   for (uint32_t i = 0; i < index && mask; i++)
      mask &= mask - 1;
   return mask && !shader->options->compact_view_index ? (uint32_t)ffs(mask) - 1 : index;
}

struct element {
   struct nc_io io; /* of its first component */
   const struct nir_variable_data *data;
   unsigned first; /* that component's number in its vector */
};

/* As nir_split_per_member_structs has it, each member of an array of blocks is an array. */
static const glsl_type *
enter_member(const struct nc_io_layout *layout, const nir_variable *var, const glsl_type *type,
             uint64_t *offset, struct element *element)
{
   unsigned block = 0;
   while (glsl_type_is_array(type)) {
      block *= glsl_get_length(type);
      block += descend(&type, offset);
   }
   element->data = &var->members[descend(&type, offset)];
   element->io.place.slot = block * nc_io_slots(layout, type);
   return type;
}

static struct element
find_element(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
             unsigned bit_size)
{
   const nir_shader *shader = inv->machine->program->shader;
   struct hash_table *placed = inv->machine->program->io->placed;
   const nir_variable *var =
      placed ? _mesa_hash_table_search(placed, resolved->var)->data : resolved->var;
   const struct nc_io_layout *layout =
      &inv->machine->graphics->layouts[var->data.mode == nir_var_shader_out];
   struct element element = {
      {.bit_size = bit_size == 1 ? 32 : bit_size, .provenance = resolved->provenance},
      .data = &var->data};
   struct nc_io *io = &element.io;
   const glsl_type *type = nc_addressed_type(var->type, var->data.mode);
   uint64_t offset = resolved->offset;

   if (nir_is_arrayed_io(var, shader->info.stage)) {
      io->vertex = descend(&type, &offset);
      io->per_view = var->data.per_view;
      io->has_vertex = !io->per_view;
      io->vertex = io->per_view ? absolute_view(shader, io->vertex) : io->vertex;
   }
   if (var->num_members)
      type = enter_member(layout, var, type, &offset, &element);

   const struct nir_variable_data *data = element.data;
   if (data->location < 0 || io->bit_size < 16)
      nc_abandon_run(inv, "an input or output of fewer than 16 bits, or without a location");
   io->place.slot +=
      data->index && !nc_io_is_varying(layout) ? NC_RESULT_DUAL_SOURCE : MAX2(data->location, 0);
   io->place.byte = 4 * data->location_frac;
   if (data->compact && glsl_type_is_array(type))
      io->place.byte += 4 * descend(&type, &offset);
   while (is_composite(type)) {
      const glsl_type *parent = type;
      const unsigned index = descend(&type, &offset);
      for (unsigned i = 0; i < index && glsl_type_is_struct_or_ifc(parent); i++)
         io->place.slot += nc_io_slots(layout, glsl_get_struct_field(parent, i));
      if (!glsl_type_is_struct_or_ifc(parent))
         io->place.slot += index * nc_io_slots(layout, type);
   }

   element.first = offset / (io->bit_size / 8);
   io->type = bit_size == 1 || !glsl_type_is_vector_or_scalar(type)
                 ? nir_type_uint
                 : nir_alu_type_get_base_type(nir_get_nir_type_for_glsl_type(type));
   io->per_primitive = data->per_primitive || var->data.per_primitive;
   io->fetches_framebuffer = data->fb_fetch_output;
   io->mediump = data->precision == GLSL_PRECISION_MEDIUM || data->precision == GLSL_PRECISION_LOW;
   return element;
}

static struct nc_io
component_of(const struct element *element, unsigned component)
{
   struct nc_io io = element->io;
   const unsigned stream = element->data->stream, index = element->first + component;
   io.place.byte += index * MAX2(io.bit_size / 8, 4);
   io.stream = stream & NIR_STREAM_PACKED ? stream >> 2 * MIN2(index, 3) & 3 : stream;
   return io;
}

static bool
is_interpolated(const struct nc_invocation *inv, const struct element *element)
{
   return inv->machine->program->shader->info.stage == MESA_SHADER_FRAGMENT &&
          !element->io.has_vertex && !element->io.per_primitive &&
          element->data->interpolation != INTERP_MODE_FLAT &&
          element->data->interpolation != INTERP_MODE_EXPLICIT;
}

static void
read_input(struct nc_invocation *inv, const struct element *element, enum nc_sample_point point,
           unsigned components, struct nc_value *values)
{
   const bool interpolated = is_interpolated(inv, element), has_operand = point >= NC_AT_SAMPLE;
   struct nc_value weights[2];
   if (interpolated) {
      nc_barycentrics(inv, element->data->interpolation, point, has_operand ? nc_src(inv, 1) : NULL,
                      has_operand ? nc_src_def(inv, 1)->bit_size : 0, weights);
   }
   for (unsigned c = 0; c < components && !nc_stopped(inv->machine); c++) {
      values[c] = interpolated ? nc_interpolate(inv, component_of(element, c), weights)
                               : nc_load_input(inv, component_of(element, c));
   }
}

struct nc_resolved_address
nc_locate_payload_variable(struct nc_invocation *inv, const struct nc_resolved_address *resolved)
{
   const bool is_laid_out = inv->machine->program->shader->info.task_payload_size;
   return nc_locate_payload(
      inv, resolved->offset + (is_laid_out ? resolved->var->data.driver_location : 0),
      resolved->provenance);
}

void
nc_read_io(struct nc_invocation *inv, const struct nc_resolved_address *resolved, unsigned bit_size,
           unsigned components, struct nc_value *values)
{
   if (resolved->var->data.mode == nir_var_mem_task_payload) {
      const struct nc_resolved_address place = nc_locate_payload_variable(inv, resolved);
      nc_read(inv, &place, bit_size, components, bit_size == 1 ? 4 : bit_size / 8, values);
      return;
   }

   const struct element element = find_element(inv, resolved, bit_size);
   memset(values, 0, components * sizeof(*values));
   if (resolved->var->data.mode == nir_var_shader_in)
      read_input(inv, &element, nc_declared_point(element.data), components, values);
   for (unsigned c = 0; c < components && !nc_stopped(inv->machine); c++) {
      if (resolved->var->data.mode == nir_var_shader_out)
         values[c] = nc_load_output(inv, component_of(&element, c));
      if (bit_size == 1) {
         values[c].bits = values[c].bits != 0;
         values[c].undefined = values[c].undefined != 0;
      }
   }
}

void
nc_write_io(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
            unsigned bit_size, unsigned mask, const struct nc_value *values)
{
   if (resolved->var->data.mode == nir_var_mem_task_payload) {
      const struct nc_resolved_address place = nc_locate_payload_variable(inv, resolved);
      nc_write(inv, &place, bit_size, mask, bit_size == 1 ? 4 : bit_size / 8, values);
      return;
   }
   if (resolved->var->data.mode == nir_var_shader_in) {
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0, "a store is to an input");
      return;
   }

   const struct element element = find_element(inv, resolved, bit_size);
   u_foreach_bit(c, nc_stopped(inv->machine) ? 0 : mask) {
      struct nc_value value = values[c];
      if (bit_size == 1) {
         value.bits = -value.bits & UINT32_MAX;
         value.undefined = -value.undefined & UINT32_MAX;
      }
      nc_store_output(inv, component_of(&element, c), value);
   }
}

static void
interp_deref(struct nc_invocation *inv)
{
   const nir_intrinsic_op op = inv->current->intr->intrinsic;
   const struct nc_pointer *pointer = inv->current->pointers[0];
   /* A barycentric system value, or an input that linking has made a temporary. */
   if (pointer->deref->modes != nir_var_shader_in) {
      nc_load_deref(inv);
      return;
   }

   const struct nc_resolved_address resolved = nc_follow_io(inv, pointer);
   if (!resolved.var)
      return;
   struct element element = find_element(inv, &resolved, inv->current->bit_size);
   if (op == nir_intrinsic_interp_deref_at_vertex) {
      element.io.has_vertex = true;
      element.io.vertex = nc_src(inv, 1)->bits;
   }
   read_input(inv, &element, nc_point_of_intrinsic(op), inv->current->components, nc_dest(inv));
}

const struct nc_intrinsic nc_io_deref_intrinsics[] = {
   {nir_intrinsic_interp_deref_at_centroid, .run = interp_deref},
   {nir_intrinsic_interp_deref_at_sample, .run = interp_deref},
   {nir_intrinsic_interp_deref_at_offset, .run = interp_deref},
   {nir_intrinsic_interp_deref_at_vertex, .run = interp_deref},
   {0},
};
