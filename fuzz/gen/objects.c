/* SPDX-License-Identifier: MIT */

/* Types, and the objects in each address space that memory statements work on. */

#include "fuzz/gen/arguments.h"

#define MAX_OBJECT_BYTES 128

const struct glsl_type *
nc_gen_vector_type(struct nc_gen *g, unsigned max_bytes)
{
   static const unsigned widths[] = {1, 1, 1, 2, 2, 3, 4, 4, 8, 16};
   unsigned bit_size = nc_one_in(g->stream, 2) ? 8u << nc_choose(g->stream, 4) : g->usual_bit_size;
   if (bit_size & g->lacked_sizes)
      bit_size = 32;
   while (bit_size > max_bytes * 8)
      bit_size /= 2;
   unsigned width = nc_pick(g->stream, widths);
   while (util_next_power_of_two(width) * bit_size > max_bytes * 8 || width > g->max_width)
      width /= 2;

   const bool is_float = nc_gen_has_type(g, nir_type_float, bit_size) && nc_one_in(g->stream, 4);
   const struct glsl_type *lane =
      is_float ? glsl_floatN_t_type(bit_size) : glsl_uintN_t_type(bit_size);
   return glsl_vector_type(glsl_get_base_type(lane), width);
}

/* Only a variable that no cast reaches can have these, since their bytes are not fixed. */
static const struct glsl_type *
logical_type(struct nc_gen *g)
{
   if (nc_one_in(g->stream, 2))
      return glsl_vector_type(GLSL_TYPE_BOOL, 1 + nc_choose(g->stream, 4));
   const unsigned rows = 2 + nc_choose(g->stream, 3);
   return glsl_matrix_type(GLSL_TYPE_FLOAT, rows, 2 + nc_choose(g->stream, 2));
}

static const struct glsl_type *any_type(struct nc_gen *g, unsigned max_bytes, unsigned depth,
                                        bool logical);

static const struct glsl_type *
struct_type(struct nc_gen *g, unsigned max_bytes, unsigned depth, bool logical)
{
   static const char *const names[] = {"a", "b", "c", "d"};
   glsl_struct_field fields[ARRAY_SIZE(names)] = {0};
   const unsigned count = 1 + nc_choose(g->stream, ARRAY_SIZE(fields));
   for (unsigned i = 0; i < count; i++) {
      fields[i].type = any_type(g, max_bytes / util_next_power_of_two(count), depth + 1, logical);
      fields[i].name = names[i];
      fields[i].location = fields[i].offset = -1;
   }
   return glsl_struct_type(fields, count, "S", !g->vulkan && nc_one_in(g->stream, 5));
}

/* `max_bytes` is a power of two. */
static const struct glsl_type *
any_type(struct nc_gen *g, unsigned max_bytes, unsigned depth, bool logical)
{
   const unsigned shape = depth < 3 && max_bytes >= 8 ? nc_choose(g->stream, 4 + 2 * depth) : 0;
   if (logical && max_bytes >= 16 && nc_one_in(g->stream, 6))
      return logical_type(g);
   if (shape == 1 || shape == 3) {
      const unsigned length = 1 + nc_choose(g->stream, shape == 1 ? 8 : 4);
      return glsl_array_type(
         any_type(g, max_bytes / util_next_power_of_two(length), depth + 1, logical), length, 0);
   }
   return shape == 2 ? struct_type(g, max_bytes, depth, logical) : nc_gen_vector_type(g, max_bytes);
}

const struct glsl_type *
nc_gen_type(struct nc_gen *g, unsigned max_bytes)
{
   return any_type(g, max_bytes, 0, false);
}

const struct glsl_type *
nc_gen_laid_out(const struct glsl_type *type)
{
   unsigned size, alignment;
   return glsl_get_explicit_type_for_size_align(type, glsl_get_cl_type_size_align, &size,
                                                &alignment);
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
                     glsl_type_is_struct(type) ? nir_build_deref_struct(b, deref, i)
                                               : nir_build_deref_array_imm(b, deref, i),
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

nir_constant *
nc_gen_initializer(struct nc_gen *g, const struct glsl_type *type, bool null)
{
   void *mem_ctx = g->b.shader;
   nir_constant *constant = rzalloc(mem_ctx, nir_constant);
   constant->is_null_constant = null;
   if (glsl_type_is_vector_or_scalar(type)) {
      const unsigned bit_size = glsl_get_bit_size(type);
      uint64_t state = nc_choose_byte(g->stream);
      for (unsigned i = 0; !null && i < glsl_get_vector_elements(type); i++) {
         const uint64_t bits = nc_edge_integer(nc_splitmix64(&state), bit_size);
         constant->values[i] =
            nir_const_value_for_raw_uint(bits & BITFIELD64_MASK(bit_size), bit_size);
      }
      return constant;
   }

   constant->num_elements = glsl_get_length(type);
   constant->elements = ralloc_array(mem_ctx, nir_constant *, constant->num_elements);
   for (unsigned i = 0; i < constant->num_elements; i++) {
      constant->elements[i] = nc_gen_initializer(
         g,
         glsl_type_is_struct(type) ? glsl_get_struct_field(type, i) : glsl_get_array_element(type),
         null);
   }
   return constant;
}

static void
fill_variable(struct nc_gen *g, struct nc_object *object)
{
   nir_builder *b = &g->b;
   const bool large = count_leaves(object->type) > 12;
   const bool often = (g->vulkan && large) || nc_source_mentions(g->favoured, "nir_constant ");
   const bool initialized =
      object->mode == nir_var_mem_constant ||
      (object->mode != nir_var_mem_shared && nc_one_in(g->stream, often ? 2 : 10));
   if (initialized) {
      object->var->constant_initializer =
         nc_gen_initializer(g, object->type, nc_one_in(g->stream, 3));
      object->writable = object->mode != nir_var_mem_constant;
      return;
   }

   /* The passes that take variables apart leave alone any that is cast. */
   const bool simple = nc_source_mentions(g->favoured, "has_complex_use|nir_split_64bit_vec3") &&
                       !nc_one_in(g->stream, 4);
   object->solid = !g->vulkan && !simple && (large || nc_one_in(g->stream, 2));
   if (object->solid) {
      nir_deref_instr *input = nir_build_deref_cast_with_alignment(b, g->input, nir_var_mem_global,
                                                                   glsl_uint8_t_type(), 1, 8, 0);
      nir_def *size = nir_imm_intN_t(b, glsl_get_cl_size(object->type), g->input->bit_size);
      nir_memcpy_deref(b, nc_gen_root(g, object), input, size);
   } else {
      const bool constant = large || nc_one_in(g->stream, 2);
      fill_by_stores(g, nc_gen_root(g, object), constant);
      object->writable = !constant || !nc_one_in(g->stream, 3);
   }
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
   if (!g->vulkan && nc_one_in(g->stream, 3)) {
      object->align = MAX2(object->align, 4u << nc_choose(g->stream, 4));
      object->var->data.alignment = object->align;
   }
   if (object->mode == nir_var_mem_shared)
      object->align = nir_combined_align(object->align, size % object->align);
   object->var->data.invariant = g->vulkan && nc_one_in(g->stream, 4);
   fill_variable(g, object);
}

/* Objects in one buffer may overlap, which is what alias analysis has to see. */
static void
place_in_buffer(struct nc_gen *g, struct nc_object *object)
{
   nir_builder *b = &g->b;
   const unsigned align = glsl_get_cl_alignment(object->type);
   const unsigned most = MIN2((NC_GEN_MEMORY_BYTES - MAX_OBJECT_BYTES) / align, 8);
   const unsigned offset = nc_one_in(g->stream, 2) ? nc_choose(g->stream, most + 1) * align : 0;
   object->align = nc_one_in(g->stream, 2) ? nir_combined_align(128, offset % 128) : align;
   object->solid = true;
   object->writable = object->mode != nir_var_mem_ubo;
   nir_def *position =
      object->writable ? nir_iadd_imm(b, nc_gen_own_offset(g), offset) : nir_imm_int(b, offset);
   if (object->mode == nir_var_mem_global) {
      nir_def *address = nc_gen_memory_address(g, nc_one_in(g->stream, 2));
      object->pointer = nir_iadd(b, address, nir_u2uN(b, position, address->bit_size));
      return;
   }

   enum nc_gen_ssbo_slot slot = nc_choose(g->stream, NC_GEN_NUM_SLOTS);
   if (slot == NC_GEN_SLOT_RESTRICTED && (g->ssbo_slots & BITFIELD_BIT(slot)))
      slot = NC_GEN_SLOT_SSBO;
   if (slot == NC_GEN_SLOT_RESTRICTED && object->writable) {
      object->access = nc_gen_slot_access(g, slot);
      object->writable = !g->other_is_read_only;
   }
   /* No pass lays out the types in a buffer. */
   object->type = nc_gen_laid_out(object->type);
   object->pointer = nc_gen_buffer_pointer(g, object->mode, slot, position);
   if (g->vulkan && object->mode == nir_var_mem_ssbo && nc_one_in(g->stream, 6)) {
      nir_deref_instr *bytes = nir_deref_instr_parent(nir_def_as_deref(object->pointer));
      nc_gen_keep_exact(g, nir_deref_buffer_array_length(b, 32, &bytes->def));
   }
}

static nir_variable_mode
pick_mode(struct nc_gen *g)
{
   static const nir_variable_mode modes[] = {
      nir_var_function_temp, nir_var_function_temp, nir_var_function_temp, nir_var_function_temp,
      nir_var_mem_global,    nir_var_mem_global,    nir_var_mem_shared,    nir_var_mem_shared,
      nir_var_mem_ssbo,      nir_var_mem_ssbo,      nir_var_mem_ubo,       nir_var_shader_temp,
      nir_var_mem_constant,
   };
   const bool only_private = nc_source_mentions(g->favoured, "nir_var_function_temp") &&
                             !nc_source_mentions(g->favoured, "nir_var_mem_");
   if (g->lowered || (only_private && nc_one_in(g->stream, 2)))
      return nir_var_function_temp;

   const nir_variable_mode mode = g->num_objects && nc_one_in(g->stream, 3)
                                     ? g->objects[g->num_objects - 1].mode
                                     : nc_pick(g->stream, modes);
   if (g->portable && !g->vulkan &&
       (mode & (nir_var_mem_ssbo | nir_var_mem_ubo | nir_var_shader_temp)))
      return nir_var_mem_global;
   /* A compute shader's passes would lay these out anew. */
   return g->vulkan && (mode & (nir_var_mem_global | nir_var_mem_constant)) ? nir_var_mem_ssbo
                                                                            : mode;
}

void
nc_gen_object(struct nc_gen *g)
{
   struct nc_object object = {.mode = pick_mode(g), .writable = true};
   const bool in_buffer = object.mode & (nir_var_mem_global | nir_var_mem_ssbo | nir_var_mem_ubo);

   /* Copies need two objects of one type. */
   const struct nc_object *last = g->num_objects ? &g->objects[g->num_objects - 1] : NULL;
   if (last && !(g->vulkan && last->var && in_buffer) &&
       !nc_one_in(g->stream, nc_source_mentions(g->favoured, "copy_deref") ? 4 : 2)) {
      object.type = last->bare_type;
   } else {
      const unsigned max_bytes = MAX_OBJECT_BYTES >> nc_choose(g->stream, 4);
      object.type = any_type(g, max_bytes, 0, g->vulkan && !in_buffer);
   }
   object.bare_type = object.type;

   (in_buffer ? place_in_buffer : add_variable)(g, &object);
   g->objects[g->num_objects++] = object;
}

static nir_address_format
format_of(const struct nc_gen *g, const struct nc_object *object)
{
   static const nir_address_format of_buffers[] = {
      [NC_GEN_INDEX_AND_OFFSET] = nir_address_format_32bit_index_offset,
      [NC_GEN_TWO_INDICES] = nir_address_format_vec2_index_32bit_offset,
      [NC_GEN_ADDRESS] = nir_address_format_64bit_global,
      [NC_GEN_BOUNDED_ADDRESS] = nir_address_format_64bit_bounded_global,
   };
   if (object->mode != nir_var_mem_global)
      return of_buffers[g->buffer_format];
   return object->pointer->bit_size == 64 ? nir_address_format_64bit_global
                                          : nir_address_format_32bit_global;
}

/* OpPtrEqual and OpPtrDiff on two bytes of an object in a buffer, as spirv_to_nir builds them. */
void
nc_gen_pointer_comparison(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const struct nc_object *object = &g->objects[nc_choose(g->stream, g->num_objects)];
   if (!g->num_objects || object->var)
      return;
   nir_deref_instr *bytes =
      nir_build_deref_cast(b, &nc_gen_root(g, object)->def, object->mode, glsl_uint8_t_type(), 1);
   nir_def *pointers[2];
   for (unsigned i = 0; i < 2; i++) {
      nir_def *index =
         nc_gen_index(g, MIN2(glsl_get_cl_size(object->type), 4), bytes->def.bit_size);
      pointers[i] = &nir_build_deref_ptr_as_array(b, bytes, index)->def;
   }
   nc_gen_keep_exact(g, (nc_one_in(g->stream, 2) ? nir_build_addr_isub : nir_build_addr_ieq)(
                           b, pointers[0], pointers[1], format_of(g, object)));
}

static nir_def *
table_entry(struct nc_gen *g, const struct glsl_type *type, unsigned bits, int64_t least,
            uint64_t *state)
{
   const unsigned bit_size = glsl_get_bit_size(type), width = glsl_get_vector_elements(type);
   const bool is_float = glsl_type_is_float_16_32_64(type);
   nir_const_value lanes[NIR_MAX_VEC_COMPONENTS];
   for (unsigned i = 0; i < width; i++) {
      const uint64_t number = nc_splitmix64(state) & BITFIELD64_MASK(MIN2(bits, bit_size));
      const double fraction = (double)(number % 1024) / (bits % 3 + 1);
      lanes[i] = is_float ? nir_const_value_for_float((double)least + fraction, bit_size)
                          : nir_const_value_for_raw_uint(number + least, bit_size);
   }
   return nir_build_imm(&g->b, width, bit_size, lanes);
}

/* Arrays of constants, mostly small ones, that are read at a run-time index. */
void
nc_gen_table(struct nc_gen *g)
{
   static const unsigned entry_bits[] = {1, 2, 3, 4, 8, 15, 64};
   nir_builder *b = &g->b;
   const struct glsl_type *entry = nc_gen_vector_type(g, 32);
   if (!nc_one_in(g->stream, 3))
      entry = glsl_scalar_type(g->vulkan && nc_one_in(g->stream, 3) ? GLSL_TYPE_BOOL
                                                                    : glsl_get_base_type(entry));
   else if (g->usual_bit_size == 64 && g->max_width >= 4 && nc_one_in(g->stream, 2))
      entry = glsl_vector_type(GLSL_TYPE_UINT64, 3 + nc_choose(g->stream, 2));
   const unsigned length = 2 + nc_choose(g->stream, nc_one_in(g->stream, 4) ? 32 : 7);
   const bool mediump = !g->portable && nc_source_mentions(g->favoured, "mediump_vars");
   const unsigned bits = mediump ? 3 + nc_choose(g->stream, 2) : nc_pick(g->stream, entry_bits);
   const uint64_t seed = nc_choose_byte(g->stream);
   const int64_t least = !mediump && nc_one_in(g->stream, 3)
                            ? (int64_t)nc_edge_integer(nc_choose_bytes(g->stream, 2),
                                                       glsl_get_bit_size(entry) <= 16 ? 8 : 64)
                            : 0;

   for (unsigned count = 1 + nc_one_in(g->stream, 3); count; count--) {
      nir_variable *var =
         nir_local_variable_create(b->impl, glsl_array_type(entry, length, 0), "table");
      /* Every entry is then exact in 16 bits. */
      if (mediump && !nc_one_in(g->stream, 4))
         var->data.precision = GLSL_PRECISION_MEDIUM;
      nir_deref_instr *table = nir_build_deref_var(b, var);
      uint64_t state = seed + nc_one_in(g->stream, 2);
      for (unsigned i = 0; i < length; i++) {
         nir_def *value = table_entry(g, entry, bits, least, &state);
         nir_store_deref(b, nir_build_deref_array_imm(b, table, i), value, ~0u);
      }
      for (unsigned reads = 1 + nc_choose(g->stream, 2); reads; reads--) {
         nir_def *index = nc_one_in(g->stream, 5)
                             ? nir_imm_intN_t(b, nc_choose(g->stream, length), table->def.bit_size)
                             : nc_gen_index(g, length, table->def.bit_size);
         nc_gen_keep_exact(g, nir_load_deref(b, nir_build_deref_array(b, table, index)));
      }
   }
}
