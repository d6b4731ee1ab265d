/* SPDX-License-Identifier: MIT */

/* A place for every buffer and variable. */

#include "validate/exec/layout.h"

#include "util/hash_table.h"

#define MAX_AREA_SIZE (64u << 20)
#define WINDOW_ALIGN 4096u

unsigned
nc_num_windows(const struct nc_bindings *bindings)
{
   unsigned count = NC_WINDOW_FIRST_ARG;
   util_dynarray_foreach(&bindings->args, struct nc_arg, arg)
      count += 1 + arg->num_addresses;
   return count;
}

unsigned
nc_window_shift(const struct nc_bindings *bindings)
{
   if (bindings->address_bits == 64)
      return 40;
   return 32 - util_logbase2_ceil(MAX2(nc_num_windows(bindings), 32));
}

uint64_t
nc_window_base(const struct nc_bindings *bindings, unsigned window)
{
   /* Some drivers count on constant data lying below 4 GiB. */
   if (bindings->address_bits == 64 && window == NC_WINDOW_CONSTANT)
      return 1u << 30;
   return (4ull * window + 1) << (nc_window_shift(bindings) - 2);
}

static bool
area_of(const nir_variable *var, enum nc_area *area)
{
   const struct glsl_type *bare = glsl_without_array(var->type);
   if (glsl_type_is_sampler(bare) || glsl_type_is_texture(bare) || glsl_type_is_image(bare)) {
      if (!(var->data.mode & (nir_var_function_temp | nir_var_shader_temp)))
         return false;
   }

   switch (var->data.mode) {
   case nir_var_function_temp:
   case nir_var_shader_temp:
      *area = NC_AREA_PRIVATE;
      return true;
   case nir_var_mem_shared:
      *area = NC_AREA_SHARED;
      return true;
   case nir_var_mem_constant:
      *area = NC_AREA_CONSTANT;
      return true;
   case nir_var_mem_global:
      *area = NC_AREA_GLOBAL;
      return true;
   case nir_var_uniform:
      *area = NC_AREA_UNIFORM;
      return true;
   default:
      return false;
   }
}

/* Hardware hands out scratch and shared memory in whole words at least. */
static uint32_t
block_size(const nir_shader *shader, enum nc_area area)
{
   const uint32_t sizes[NC_NUM_AREAS] = {
      [NC_AREA_PRIVATE] = align(shader->scratch_size, 4),
      [NC_AREA_SHARED] = align(shader->info.shared_size, 4),
      [NC_AREA_CONSTANT] = shader->constant_data_size,
      [NC_AREA_GLOBAL] = shader->global_mem_size,
   };
   return sizes[area];
}

/* A variable that has been given an offset keeps that offset's alignment. One that has not gets no
 * more than it asks for, so that a kernel which counts on more is caught at once.
 */
static uint32_t
offset_in_window(const nir_variable *var, uint32_t block, uint32_t shuffle)
{
   const uint32_t alignment = MAX2(nc_type_align(var->type), var->data.alignment);
   if (var->data.mode == nir_var_uniform)
      return 0;
   if (block && !shuffle)
      return var->data.driver_location % WINDOW_ALIGN;
   return alignment * (1 + shuffle % 61) % WINDOW_ALIGN;
}

static bool
place_area(void *mem_ctx, struct nc_layout *layout, enum nc_area area, const nir_shader *shader,
           const struct nc_bindings *bindings, const struct util_dynarray *vars, uint32_t shuffle)
{
   const unsigned count = util_dynarray_num_elements(vars, nir_variable *);
   const bool in_window = area == NC_AREA_CONSTANT || area == NC_AREA_GLOBAL;
   const uint64_t room = 1ull << (in_window ? MIN2(nc_window_shift(bindings) - 1, 30) : 30);
   const bool aliased = area == NC_AREA_SHARED && shader->info.shared_memory_explicit_layout;
   const uint32_t block = block_size(shader, area);

   layout->gap = MIN2(room / 4 / (count + 1), 1u << 20);
   layout->extents = ralloc_array(mem_ctx, struct nc_extent, count + 1);
   layout->extents[layout->num_extents++] = (struct nc_extent){.area = area, .size = block};

   uint64_t end = area == NC_AREA_SHARED ? NC_FIRST_SHARED_VARIABLE : block;
   uint64_t storage = align64(block, 16), size = storage;
   util_dynarray_foreach(vars, nir_variable *, var) {
      const uint64_t var_size = nc_type_size((*var)->type);
      const uint64_t offset =
         align64(end + layout->gap + shuffle % (layout->gap + 1), WINDOW_ALIGN) +
         offset_in_window(*var, block, shuffle);
      layout->extents[layout->num_extents++] = (struct nc_extent){
         .var = *var, .area = area, .offset = offset, .storage = storage, .size = var_size};
      end = offset + var_size;
      size = MAX2(size, storage + var_size);
      if (size > MAX_AREA_SIZE || end > room)
         return false;
      if (!aliased)
         storage = align64(size, 8);
   }
   layout->size = size;
   return size <= MAX_AREA_SIZE;
}

static void
write_constant(uint8_t *bytes, const nir_constant *constant, const struct glsl_type *type)
{
   if (constant->is_null_constant)
      return;

   if (glsl_type_is_vector_or_scalar(type)) {
      for (unsigned i = 0; i < glsl_get_vector_elements(type); i++) {
         const uint64_t bits =
            glsl_type_is_boolean(type) ? -(uint64_t)constant->values[i].b : constant->values[i].u64;
         memcpy(bytes + i * nc_element_stride(type), &bits, nc_component_size(type));
      }
      return;
   }
   for (unsigned i = 0; i < MIN2(constant->num_elements, glsl_get_length(type)); i++) {
      if (glsl_type_is_struct_or_ifc(type)) {
         write_constant(bytes + nc_field_offset(type, i), constant->elements[i],
                        glsl_get_struct_field(type, i));
      } else {
         write_constant(bytes + i * nc_element_stride(type), constant->elements[i],
                        glsl_get_array_element(type));
      }
   }
}

static void
write_initializers(struct nc_variables *variables, enum nc_area area, const nir_shader *shader,
                   const struct nc_bindings *bindings)
{
   struct nc_layout *layout = &variables->areas[area];
   const uint32_t block = layout->extents[0].size;
   const bool has_data = area == NC_AREA_CONSTANT && shader->constant_data;
   const bool fills_block = (area == NC_AREA_CONSTANT || area == NC_AREA_GLOBAL) && !has_data;

   for (unsigned i = 0; i < layout->num_extents; i++) {
      const struct nc_extent *extent = &layout->extents[i];
      const nir_variable *var = extent->var;
      if (!has_data && !(var && (var->constant_initializer || var->pointer_initializer)))
         continue;
      if (!layout->initial)
         layout->initial = rzalloc_size(variables, layout->size + 8);

      uint8_t *bytes = layout->initial + extent->storage;
      const uint32_t location = var ? MIN2(var->data.driver_location, block) : 0;
      const uint32_t in_block = MIN2(extent->size, block - location);
      if (var && var->constant_initializer) {
         write_constant(bytes, var->constant_initializer, var->type);
      } else if (var && var->pointer_initializer) {
         const struct nc_extent *target = nc_variable_extent(variables, var->pointer_initializer);
         const uint64_t address = target ? nc_extent_address(target, bindings) : 0;
         memcpy(bytes, &address, MIN2(extent->size, sizeof(address)));
      } else {
         memcpy(bytes, (const uint8_t *)shader->constant_data + location, in_block);
      }
      if (fills_block)
         memcpy(layout->initial + location, bytes, in_block);
   }
}

static void
sort_variable(struct util_dynarray *lists, nir_variable *var)
{
   enum nc_area area;
   if (area_of(var, &area))
      nc_append(&lists[area], nir_variable *, var);
}

/* Of another shader's own variables, only those that the function uses. */
static void
sort_borrowed_variables(struct util_dynarray *lists, nir_function_impl *impl,
                        struct hash_table *seen)
{
   nir_foreach_block_unstructured(block, impl) {
      nir_foreach_instr(instr, block) {
         if (instr->type != nir_instr_type_deref ||
             nir_instr_as_deref(instr)->deref_type != nir_deref_type_var)
            continue;

         nir_variable *var = nir_instr_as_deref(instr)->var;
         if (var->data.mode == nir_var_mem_constant && !_mesa_hash_table_search(seen, var)) {
            _mesa_hash_table_insert(seen, var, NULL);
            sort_variable(lists, var);
         }
      }
   }
}

struct nc_variables *
nc_place_variables(void *mem_ctx, const nir_shader *shader, const struct nc_bindings *bindings,
                   const struct util_dynarray *impls, uint32_t shuffle)
{
   struct nc_variables *variables = rzalloc(mem_ctx, struct nc_variables);
   variables->extents = _mesa_pointer_hash_table_create(variables);

   struct util_dynarray lists[NC_NUM_AREAS];
   for (unsigned area = 0; area < NC_NUM_AREAS; area++)
      util_dynarray_init(&lists[area], variables);
   nir_foreach_variable_in_shader(var, shader)
      sort_variable(lists, var);
   util_dynarray_foreach(impls, nir_function_impl *, impl) {
      if ((*impl)->function->shader != shader)
         sort_borrowed_variables(lists, *impl, variables->extents);
      nir_foreach_function_temp_variable(var, *impl)
         sort_variable(lists, var);
   }

   for (unsigned area = 0; area < NC_NUM_AREAS; area++) {
      struct nc_layout *layout = &variables->areas[area];
      if (!place_area(variables, layout, area, shader, bindings, &lists[area], shuffle))
         return NULL;
      for (unsigned i = 1; i < layout->num_extents; i++)
         _mesa_hash_table_insert(variables->extents, layout->extents[i].var, &layout->extents[i]);
   }
   for (unsigned area = 0; area < NC_NUM_AREAS; area++)
      write_initializers(variables, area, shader, bindings);
   return variables;
}

const struct nc_extent *
nc_variable_extent(const struct nc_variables *variables, const nir_variable *var)
{
   const struct hash_entry *entry = _mesa_hash_table_search(variables->extents, var);
   return entry ? entry->data : NULL;
}

uint64_t
nc_extent_address(const struct nc_extent *extent, const struct nc_bindings *bindings)
{
   switch (extent->area) {
   case NC_AREA_CONSTANT:
      return nc_window_base(bindings, NC_WINDOW_CONSTANT) + extent->offset;
   case NC_AREA_GLOBAL:
      return nc_window_base(bindings, NC_WINDOW_GLOBALS) + extent->offset;
   case NC_AREA_PRIVATE:
      return extent->offset | (bindings->generic_pointers ? 2ull << 62 : 0);
   case NC_AREA_SHARED:
      return extent->offset | (bindings->generic_pointers ? 1ull << 62 : 0);
   default:
      return extent->offset;
   }
}

const struct nc_extent *
nc_extent_at(const struct nc_layout *layout, uint64_t offset)
{
   unsigned low = 0, high = layout->num_extents;
   while (high - low > 1) {
      const unsigned middle = (low + high) / 2;
      if (layout->extents[middle].offset <= offset + layout->gap / 2)
         low = middle;
      else
         high = middle;
   }
   return &layout->extents[low];
}
