/* SPDX-License-Identifier: MIT */

/* Types, and the objects in each address space that memory statements work on. */

#include "fuzz/gen/arguments.h"

#define MAX_OBJECT_BYTES 128

const struct glsl_type *
nc_gen_vector_type(struct nc_gen *g, unsigned max_bytes)
{
   static const unsigned widths[] = {1, 1, 1, 2, 2, 3, 4, 4, 8, 16};
   unsigned bit_size = nc_one_in(g->stream, 2) ? 8u << nc_choose(g->stream, 4) : g->usual_bit_size;
   while (bit_size > max_bytes * 8)
      bit_size /= 2;
   unsigned width = nc_pick(g->stream, widths);
   while (util_next_power_of_two(width) * bit_size > max_bytes * 8)
      width /= 2;

   const bool is_float = nc_gen_has_type(g, nir_type_float, bit_size) && nc_one_in(g->stream, 4);
   const struct glsl_type *lane =
      is_float ? glsl_floatN_t_type(bit_size) : glsl_uintN_t_type(bit_size);
   return glsl_vector_type(glsl_get_base_type(lane), width);
}

static const struct glsl_type *any_type(struct nc_gen *g, unsigned max_bytes, unsigned depth);

static const struct glsl_type *
struct_type(struct nc_gen *g, unsigned max_bytes, unsigned depth)
{
   static const char *const names[] = {"a", "b", "c", "d"};
   glsl_struct_field fields[ARRAY_SIZE(names)] = {0};
   const unsigned count = 1 + nc_choose(g->stream, ARRAY_SIZE(fields));
   for (unsigned i = 0; i < count; i++) {
      fields[i].type = any_type(g, max_bytes / util_next_power_of_two(count), depth + 1);
      fields[i].name = names[i];
      fields[i].location = fields[i].offset = -1;
   }
   return glsl_struct_type(fields, count, "S", nc_one_in(g->stream, 5));
}

/* `max_bytes` is a power of two. */
static const struct glsl_type *
any_type(struct nc_gen *g, unsigned max_bytes, unsigned depth)
{
   const unsigned shape = depth < 2 && max_bytes >= 8 ? nc_choose(g->stream, 3 + 2 * depth) : 0;
   if (shape == 1) {
      const unsigned length = 1 + nc_choose(g->stream, 8);
      return glsl_array_type(any_type(g, max_bytes / util_next_power_of_two(length), depth + 1),
                             length, 0);
   }
   return shape == 2 ? struct_type(g, max_bytes, depth) : nc_gen_vector_type(g, max_bytes);
}

nir_deref_instr *
nc_gen_root(struct nc_gen *g, const struct nc_object *object)
{
   nir_builder *b = &g->b;
   if (!object->var) {
      return nir_build_deref_cast_with_alignment(b, object->pointer, object->mode, object->type,
                                                 glsl_get_cl_size(object->type), object->align, 0);
   }
   nir_deref_instr *root = nir_build_deref_var(b, object->var);
   if (object->mode == nir_var_mem_shared)
      root = nir_build_deref_array(b, root, nir_u2uN(b, g->invocation, root->def.bit_size));
   return root;
}

static void
fill_by_stores(struct nc_gen *g, nir_deref_instr *deref, bool constant)
{
   nir_builder *b = &g->b;
   const struct glsl_type *type = deref->type;
   if (glsl_type_is_vector_or_scalar(type)) {
      const unsigned bit_size = glsl_get_bit_size(type), width = glsl_get_vector_elements(type);
      nir_store_deref(b, deref,
                      constant ? nc_gen_constant(g, nir_type_int, bit_size, width)
                               : nc_gen_exact(g, bit_size, width),
                      ~0u);
      return;
   }
   for (unsigned i = 0; i < glsl_get_length(type); i++) {
      fill_by_stores(g,
                     glsl_type_is_array(type) ? nir_build_deref_array_imm(b, deref, i)
                                              : nir_build_deref_struct(b, deref, i),
                     constant);
   }
}

static unsigned
count_leaves(const struct glsl_type *type)
{
   if (glsl_type_is_array(type))
      return glsl_get_length(type) * count_leaves(glsl_get_array_element(type));
   unsigned count = !glsl_type_is_struct(type);
   for (unsigned i = 0; glsl_type_is_struct(type) && i < glsl_get_length(type); i++)
      count += count_leaves(glsl_get_struct_field(type, i));
   return count;
}

static void
add_variable(struct nc_gen *g, struct nc_object *object)
{
   nir_builder *b = &g->b;
   const unsigned size = glsl_get_cl_size(object->type);
   const struct glsl_type *type = object->type;
   if (object->mode == nir_var_mem_shared)
      type = glsl_array_type(type, g->invocations, 0);
   object->var = object->mode == nir_var_function_temp
                    ? nir_local_variable_create(b->impl, type, "private")
                    : nir_variable_create(b->shader, object->mode, type, "outer");

   object->align = glsl_get_cl_alignment(type);
   if (nc_one_in(g->stream, 3)) {
      object->align = MAX2(object->align, 4u << nc_choose(g->stream, 4));
      object->var->data.alignment = object->align;
   }
   if (object->mode == nir_var_mem_shared)
      object->align = nir_combined_align(object->align, size % object->align);

   object->solid = count_leaves(object->type) > 10 || nc_one_in(g->stream, 2);
   if (object->solid) {
      nir_deref_instr *input = nir_build_deref_cast_with_alignment(b, g->input, nir_var_mem_global,
                                                                   glsl_uint8_t_type(), 1, 8, 0);
      nir_memcpy_deref(b, nc_gen_root(g, object), input,
                       nir_imm_intN_t(b, size, g->input->bit_size));
   } else {
      const bool constant = nc_one_in(g->stream, 2);
      fill_by_stores(g, nc_gen_root(g, object), constant);
      object->writable = !constant || nc_one_in(g->stream, 2);
   }
}

/* Objects in one buffer may overlap, which is what alias analysis has to see. */
static void
place_in_buffer(struct nc_gen *g, struct nc_object *object)
{
   nir_builder *b = &g->b;
   const unsigned align = glsl_get_cl_alignment(object->type);
   const unsigned offset =
      nc_choose(g->stream, MIN2((NC_GEN_MEMORY_BYTES - MAX_OBJECT_BYTES) / align, 8) + 1) * align;
   object->align = nc_one_in(g->stream, 2) ? nir_combined_align(128, offset % 128) : align;
   object->solid = true;
   if (object->mode == nir_var_mem_global) {
      object->pointer = nir_iadd_imm(b, g->memory, offset);
      return;
   }

   /* No pass lays out the types in a buffer. */
   unsigned size, alignment;
   object->type = glsl_get_explicit_type_for_size_align(object->type, glsl_get_cl_type_size_align,
                                                        &size, &alignment);
   object->writable = object->mode == nir_var_mem_ssbo;
   object->pointer = nc_gen_buffer_pointer(g, object->mode, offset);
}

void
nc_gen_object(struct nc_gen *g)
{
   static const nir_variable_mode modes[] = {
      nir_var_function_temp, nir_var_function_temp, nir_var_function_temp, nir_var_mem_global,
      nir_var_mem_global,    nir_var_mem_shared,    nir_var_mem_shared,    nir_var_mem_ssbo,
      nir_var_mem_ssbo,      nir_var_mem_ubo,       nir_var_shader_temp,
   };
   struct nc_object object = {.mode = nc_pick(g->stream, modes), .writable = true};
   if (g->portable && (object.mode & (nir_var_mem_ssbo | nir_var_mem_ubo | nir_var_shader_temp)))
      object.mode = nir_var_mem_global;

   /* Copies need two objects of one type. */
   if (g->num_objects && nc_one_in(g->stream, 2))
      object.type = g->objects[g->num_objects - 1].bare_type;
   else
      object.type = any_type(g, MAX_OBJECT_BYTES >> nc_choose(g->stream, 4), 0);
   object.bare_type = object.type;

   if (object.mode & (nir_var_function_temp | nir_var_shader_temp | nir_var_mem_shared))
      add_variable(g, &object);
   else
      place_in_buffer(g, &object);
   g->objects[g->num_objects++] = object;
}
