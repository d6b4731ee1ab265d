/* SPDX-License-Identifier: MIT */

/* Decodes derefs. A deref's value is an address, just as it will be once IO is lowered, so casts,
 * pointers kept in memory and pointer arithmetic need nothing special.
 */

#include "interp/decode/decoder.h"
#include "interp/stages/io.h"
#include "ir/interface/descriptors.h"
#include "ir/interface/names.h"

#define COUNTER_SIZE 4

static bool
is_glsl(const struct nc_interface *interface)
{
   return interface->quirks.uniform_unit;
}

/* GLSL passes a function the uniform itself, and casts that to a temporary. */
static bool
is_opaque(const struct nc_interface *interface, const nir_deref_instr *deref)
{
   const struct glsl_type *bare = glsl_without_array(deref->type);
   return ((deref->modes & (nir_var_uniform | nir_var_image)) || is_glsl(interface)) &&
          (glsl_type_is_sampler(bare) || glsl_type_is_texture(bare) || glsl_type_is_image(bare));
}

static const struct nc_binding *
descriptor_row(const struct nc_interface *interface, const nir_variable *var)
{
   return nc_find_descriptor(interface, var->data.descriptor_set, var->data.binding, 0,
                             nc_variable_descriptor_type(var));
}

static uint32_t
opaque_handle(const struct nc_interface *interface, const nir_variable *var)
{
   if (glsl_type_is_sampler(var->type) && var->data.sampler.is_inline_sampler) {
      return NC_HANDLE_SAMPLER | nc_inline_sampler_state(var);
   }
   const struct nc_binding *row =
      nc_find_location(interface, NC_LOCATION_VARIABLE, var->data.location);
   if (!row)
      row = descriptor_row(interface, var);
   if (!row)
      row = nc_find_named(interface, NC_NAME_OF_UNIFORM, var->name);
   return row ? nc_handle(row) : var->data.binding;
}

static const struct nc_binding *
buffer_row(const struct nc_interface *interface, const nir_variable *var)
{
   const struct nc_binding *row = descriptor_row(interface, var);
   const enum nc_location location =
      var->data.mode == nir_var_mem_ubo ? NC_LOCATION_UBO : NC_LOCATION_SSBO;
   return row ? row : nc_find_location(interface, location, var->data.binding);
}

/* GLSL's pointers have 32 bits, and so do its interface's addresses. */
static void
decode_glsl_buffer(struct nc_program *program, const nir_variable *var, struct nc_value *value)
{
   const struct nc_interface *interface = program->interface;
   const struct nc_binding *row =
      var->interface_type ? nc_find_named(interface, NC_NAME_OF_BLOCK, nc_block_name(var))
                          : nc_find_location(interface, NC_LOCATION_COUNTERS, var->data.binding);
   if (!row || interface->address_bits != 32) {
      program->error = "a buffer variable that the binding map does not place";
      return;
   }
   value->bits = nc_buffer_slot_base(interface, NC_BUFFER_FIRST_ARG + row->index) +
                 (var->interface_type ? nc_offset_in_block(interface, var) : var->data.offset);
}

static void
note_placed_variable(struct nc_program *program, const nir_variable *var)
{
   if (!program->io->placed)
      program->io->placed = _mesa_pointer_hash_table_create(program);
   if (_mesa_hash_table_search(program->io->placed, var))
      return;

   const nir_variable *placed = nc_placed_variable(program, program->interface, var);
   _mesa_hash_table_insert(program->io->placed, var, (void *)placed);
   bool has_room = placed->data.location != NC_NUM_IO_SLOTS;
   for (unsigned i = 0; i < placed->num_members; i++)
      has_room &= placed->members[i].location != NC_NUM_IO_SLOTS;
   if (!has_room)
      program->error = "more varyings than have room before they are packed";
}

static void
decode_variable(struct nc_decoder *decoder, const nir_deref_instr *deref)
{
   struct nc_program *program = decoder->program;
   const nir_variable *var = deref->var;
   const struct nc_var_range *range = nc_variable_range(program->variables, var);
   struct nc_value *value = nc_preset(decoder, nc_register(decoder, &deref->def));

   if (is_glsl(program->interface) && ((var->data.mode & (nir_var_mem_ubo | nir_var_mem_ssbo)) ||
                                       glsl_contains_atomic(var->type))) {
      decode_glsl_buffer(program, var, value);
   } else if (range) {
      value->bits = nc_var_range_address(range, program->interface) & nc_mask(deref->def.bit_size);
      nc_append(&program->addresses, struct nc_variable_address,
                ((struct nc_variable_address){nc_register(decoder, &deref->def), var}));
   } else if (program->io && (var->data.mode & NC_IO_MODES)) {
      value->bits = nc_decode_io_variable(decoder, var);
      if (program->interface->quirks.implicit_layout)
         note_placed_variable(program, var);
   } else if (is_opaque(program->interface, deref)) {
      value->bits = opaque_handle(program->interface, var);
   } else if (var->data.mode == nir_var_system_value) {
      value->bits = var->data.location * NC_SYSTEM_VALUE_SIZE;
      program->reads_global_offset |= var->data.location == SYSTEM_VALUE_GLOBAL_INVOCATION_ID ||
                                      var->data.location == SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID;
   } else if (var->data.mode & (nir_var_mem_ubo | nir_var_mem_ssbo)) {
      const struct nc_binding *row = buffer_row(program->interface, var);
      if (row && row->resource == NC_RESOURCE_ARG && !glsl_type_is_array(var->type))
         nc_buffer_pointer(value, &deref->def, program->interface, row->index, UINT32_MAX);
      else
         program->error = "a buffer variable that the binding map does not place";
   } else if (var->data.mode != nir_var_mem_push_const) {
      program->error = "a variable of a mode that the executor does not know";
   }
}

/* The type by whose layout a pointer moves. */
static const glsl_type *
layout_of(const struct nc_interface *interface, const nir_deref_instr *deref)
{
   if (!is_glsl(interface) ||
       !(deref->modes & (nir_var_uniform | nir_var_mem_ubo | nir_var_mem_ssbo)))
      return nc_addressed_type(deref->type, deref->modes);

   switch (deref->deref_type) {
   case nir_deref_type_var:
      return nc_variable_layout(interface, deref->var);
   case nir_deref_type_struct:
      return glsl_get_struct_field(layout_of(interface, nir_deref_instr_parent(deref)),
                                   deref->strct.index);
   case nir_deref_type_array:
   case nir_deref_type_array_wildcard:
      return glsl_get_array_element(layout_of(interface, nir_deref_instr_parent(deref)));
   default:
      return deref->type;
   }
}

static uint32_t
array_stride(const struct nc_interface *interface, nir_deref_instr *deref)
{
   const uint32_t elements = MAX2(glsl_get_aoa_size(deref->type), 1);
   if (is_opaque(interface, deref))
      return elements;
   if (glsl_contains_atomic(deref->type))
      return elements * COUNTER_SIZE;
   if (is_glsl(interface) && (deref->modes & (nir_var_mem_ubo | nir_var_mem_ssbo)) &&
       glsl_type_is_interface(glsl_without_array(deref->type)))
      return elements << nc_buffer_slot_shift(interface);

   switch (deref->deref_type) {
   case nir_deref_type_array:
   case nir_deref_type_array_wildcard:
      return nc_element_stride(layout_of(interface, nir_deref_instr_parent(deref)));
   case nir_deref_type_cast:
      return deref->cast.ptr_stride ? deref->cast.ptr_stride : nc_type_size(deref->type);
   default:
      return nc_type_size(deref->type);
   }
}

/* In the address formats with several components, the offset is the last. */
static uint32_t
offset_register(const struct nc_decoder *decoder, const nir_def *pointer)
{
   return nc_register(decoder, pointer) + pointer->num_components - 1;
}

/* A member of all the structs in a uniform's arrays is one array of textures. */
static void
decode_opaque_member(struct nc_decoder *decoder, nir_deref_instr *deref)
{
   uint32_t handle = nc_new_registers(decoder, 1);
   const uint32_t first = handle;
   uint32_t stride = MAX2(glsl_get_aoa_size(deref->type), 1);
   char *members = ralloc_strdup(decoder->program, "");
   const nir_deref_instr *d = deref;
   for (; d->deref_type == nir_deref_type_struct || d->deref_type == nir_deref_type_array;
        d = nir_deref_instr_parent(d)) {
      const glsl_type *outer = nir_deref_instr_parent(d)->type;
      if (d->deref_type == nir_deref_type_struct) {
         members = ralloc_asprintf(members, ".%s%s",
                                   glsl_get_struct_elem_name(outer, d->strct.index), members);
         continue;
      }
      const uint32_t next = nc_new_registers(decoder, 1);
      nc_emit(decoder, (struct nc_op){NC_OP_INDEX,
                                      d->arr.index.ssa->bit_size,
                                      next,
                                      {handle, nc_register(decoder, d->arr.index.ssa), stride},
                                      UINT32_MAX,
                                      .instr = &deref->instr});
      handle = next;
      stride *= glsl_get_length(outer);
   }

   const struct nc_binding *row =
      d->deref_type == nir_deref_type_var && d->var->name
         ? nc_find_named(decoder->program->interface, NC_NAME_OF_UNIFORM,
                         ralloc_asprintf(members, "%s%s", d->var->name, members))
         : NULL;
   if (!row)
      decoder->program->error = "a texture in a struct that the binding map does not place";
   nc_preset(decoder, first)->bits = row ? nc_handle(row) : 0;
   nc_emit_moves(decoder, &deref->instr, nc_register(decoder, &deref->def), handle, 1);
}

/* From its parent's, so that a long chain is not walked for each access. */
static const struct nc_deref_chain *
extend_chain(struct nc_function *function, nir_deref_instr *deref)
{
   if (!function->chains)
      function->chains = ralloc_array(function, struct nc_deref_chain, function->impl->ssa_alloc);

   const nir_deref_instr *parent = nir_deref_instr_parent(deref);
   struct nc_deref_chain *chain = &function->chains[deref->def.index];
   *chain = parent ? function->chains[parent->def.index] : (struct nc_deref_chain){.top = deref};
   if (deref->deref_type == nir_deref_type_cast && deref->cast.align_mul)
      chain->claimant = deref;
   if (deref->deref_type != nir_deref_type_ptr_as_array)
      chain->strider = deref;
   chain->has_member |= deref->deref_type == nir_deref_type_struct;
   return chain;
}

void
nc_decode_deref(struct nc_decoder *decoder, nir_deref_instr *deref)
{
   const struct nc_interface *interface = decoder->program->interface;
   const struct nc_deref_chain *chain = extend_chain(decoder->function, deref);
   if (deref->deref_type == nir_deref_type_var) {
      decode_variable(decoder, deref);
      return;
   }
   if (deref->deref_type == nir_deref_type_struct && is_glsl(interface) &&
       is_opaque(interface, deref)) {
      decode_opaque_member(decoder, deref);
      return;
   }
   if (deref->deref_type == nir_deref_type_cast && is_glsl(interface) &&
       glsl_type_is_struct(glsl_without_array(deref->type)) && glsl_contains_opaque(deref->type))
      decoder->program->error = "a function takes a struct with a texture in it";

   const nir_def *parent = deref->parent.ssa;
   if (deref->deref_type == nir_deref_type_cast ||
       deref->deref_type == nir_deref_type_array_wildcard) {
      if (parent->num_components == deref->def.num_components)
         decoder->function->registers[deref->def.index] = nc_register(decoder, parent);
      else
         decoder->program->error = "a cast that changes a pointer's format";
      return;
   }

   struct nc_op op = {NC_OP_INDEX,
                      32,
                      .dest = offset_register(decoder, &deref->def),
                      .src = {offset_register(decoder, parent)},
                      .mask = nc_mask(deref->def.bit_size),
                      .instr = &deref->instr};
   if (deref->deref_type == nir_deref_type_struct) {
      op.src[1] = nc_new_registers(decoder, 1);
      op.src[2] = 1;
      nc_preset(decoder, op.src[1])->bits =
         nc_field_offset(layout_of(interface, nir_deref_instr_parent(deref)), deref->strct.index);
   } else {
      op.bit_size = deref->arr.index.ssa->bit_size;
      op.src[1] = nc_register(decoder, deref->arr.index.ssa);
      op.src[2] = array_stride(interface, chain->strider);
      op.src[3] = is_opaque(interface, deref) && !glsl_type_is_array(deref->type) &&
                  nir_deref_instr_parent(deref)->deref_type != nir_deref_type_array;
   }
   nc_emit_moves(decoder, &deref->instr, nc_register(decoder, &deref->def),
                 nc_register(decoder, parent), deref->def.num_components - 1);
   nc_emit(decoder, op);
}

static unsigned
indexable_length(const struct glsl_type *type)
{
   return glsl_type_is_vector_or_scalar(type) ? glsl_get_vector_elements(type)
                                              : glsl_get_length(type);
}

static bool
ends_typed_path(const nir_deref_instr *deref)
{
   return deref->deref_type == nir_deref_type_var || deref->deref_type == nir_deref_type_cast ||
          deref->deref_type == nir_deref_type_ptr_as_array;
}

/* Above a cast or pointer arithmetic an index may rightly be one past the end, so the list stops
 * there.
 */
static void
list_subscripts(struct nc_decoder *decoder, struct nc_pointer *pointer, nir_deref_instr *deref)
{
   unsigned depth = 0;
   for (nir_deref_instr *d = deref; !ends_typed_path(d); d = nir_deref_instr_parent(d))
      depth++;
   if (!depth)
      return;

   pointer->subscripts = linear_alloc_array(decoder->arena, struct nc_subscript, depth);
   pointer->wildcards = pointer->subscripts + depth;
   for (nir_deref_instr *d = deref; !ends_typed_path(d); d = nir_deref_instr_parent(d)) {
      if (d->deref_type == nir_deref_type_struct)
         continue;

      const unsigned length = indexable_length(nir_deref_instr_parent(d)->type);
      if (d->deref_type == nir_deref_type_array_wildcard) {
         *--pointer->wildcards = (struct nc_subscript){
            .length = length, .stride = array_stride(decoder->program->interface, d)};
         pointer->num_wildcards++;
      } else if (length) {
         pointer->subscripts[pointer->num_subscripts++] = (struct nc_subscript){
            nc_register(decoder, d->arr.index.ssa), d->arr.index.ssa->bit_size, .length = length};
      }
   }
}

const struct nc_pointer *
nc_decode_pointer(struct nc_decoder *decoder, nir_deref_instr *deref)
{
   struct nc_pointer *pointer = linear_alloc(decoder->arena, struct nc_pointer);
   *pointer = (struct nc_pointer){deref,
                                  layout_of(decoder->program->interface, deref),
                                  .address = nc_register(decoder, &deref->def),
                                  .modes = deref->modes,
                                  .components = deref->def.num_components,
                                  .bit_size = deref->def.bit_size};
   if (glsl_type_is_vector_or_scalar(deref->type))
      pointer->stride = nc_element_stride(pointer->type);
   else if (glsl_type_is_subroutine(deref->type))
      pointer->stride = sizeof(uint32_t);
   list_subscripts(decoder, pointer, deref);

   const struct nc_deref_chain *chain = &decoder->function->chains[deref->def.index];
   if (chain->claimant) {
      pointer->claimant = chain->claimant;
      pointer->align_mul = chain->claimant->cast.align_mul;
      pointer->align_offset = chain->claimant->cast.align_offset;
   }

   /* A member's struct may be packed. */
   if (chain->top->deref_type == nir_deref_type_var) {
      pointer->root = nc_variable_range(decoder->program->variables, chain->top->var);
   } else if (!pointer->claimant && !chain->has_member && pointer->stride) {
      /* With nothing else to go by, nir_lower_explicit_io will claim the size of a component. */
      pointer->claimant = deref;
      pointer->align_mul = DIV_ROUND_UP(glsl_get_bit_size(deref->type), 8);
   }
   if (pointer->claimant)
      pointer->claimed = offset_register(decoder, &pointer->claimant->def);
   return pointer;
}
