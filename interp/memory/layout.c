/* SPDX-License-Identifier: MIT */

/* An address for every buffer and variable. */

#include "interp/memory/layout.h"

#include "ir/interface/amd.h"
#include "ir/interface/names.h"
#include "ir/shader.h"

#include "util/hash_table.h"

#define MAX_VAR_SPACE_SIZE (64u << 20)
#define VARIABLE_SPACING 4096u

unsigned
nc_num_buffer_slots(const struct nc_interface *interface)
{
   unsigned count = NC_BUFFER_FIRST_ARG;
   util_dynarray_foreach(&interface->args, struct nc_arg, arg)
      count += 1 + arg->num_addresses;
   return count;
}

unsigned
nc_buffer_slot_shift(const struct nc_interface *interface)
{
   if (interface->address_bits == 64)
      return 40;
   return 32 - util_logbase2_ceil(MAX2(nc_num_buffer_slots(interface), 32));
}

uint64_t
nc_buffer_slot_base(const struct nc_interface *interface, unsigned buffer_slot)
{
   /* Some drivers count on constant data lying below 4 GiB. */
   if (interface->address_bits == 64 && buffer_slot == NC_BUFFER_CONSTANT)
      return 1u << 30;
   return (4ull * buffer_slot + 1) << (nc_buffer_slot_shift(interface) - 2);
}

/* NC_NUM_VAR_SPACES if it takes no room. */
static enum nc_var_space
var_space_of(const nir_variable *var)
{
   const struct glsl_type *bare = glsl_without_array(var->type);
   if (glsl_type_is_sampler(bare) || glsl_type_is_texture(bare) || glsl_type_is_image(bare)) {
      if (!(var->data.mode & (nir_var_function_temp | nir_var_shader_temp)))
         return NC_NUM_VAR_SPACES;
   }

   switch (var->data.mode) {
   case nir_var_function_temp:
   case nir_var_shader_temp:
      return NC_VARS_PRIVATE;
   case nir_var_mem_shared:
      return NC_VARS_SHARED;
   case nir_var_mem_constant:
      return NC_VARS_CONSTANT;
   case nir_var_mem_global:
      return NC_VARS_GLOBAL;
   case nir_var_uniform:
      return NC_VARS_UNIFORM;
   default:
      return NC_NUM_VAR_SPACES;
   }
}

/* Hardware hands out scratch and shared memory in whole words at least. */
static uint32_t
block_size(const nir_shader *shader, const struct nc_interface *interface,
           enum nc_var_space var_space)
{
   const uint32_t sizes[NC_NUM_VAR_SPACES] = {
      [NC_VARS_PRIVATE] = align(shader->scratch_size, 4),
      [NC_VARS_SHARED] =
         MAX2(align(shader->info.shared_size, 4), nc_amd_setting(interface, NC_AMD_LDS_SIZE)),
      [NC_VARS_CONSTANT] = shader->constant_data_size,
      [NC_VARS_GLOBAL] = shader->global_mem_size,
   };
   return sizes[var_space];
}

/* A variable that has been given an offset keeps that offset's alignment. One that has not gets no
 * more than it asks for, so that a kernel which counts on more is caught at once.
 */
static uint32_t
offset_in_page(const nir_variable *var, uint32_t block, uint32_t shuffle)
{
   const uint32_t alignment = MAX2(nc_type_align(var->type), var->data.alignment);
   if (var->data.mode == nir_var_uniform)
      return 0;
   if (block && !shuffle)
      return var->data.driver_location % VARIABLE_SPACING;
   return alignment * (1 + shuffle % 61) % VARIABLE_SPACING;
}

/* Such blocks all start at the same byte. */
static bool
is_aliased(const nir_shader *shader, const nir_variable *var)
{
   return var->data.mode == nir_var_mem_shared && shader->info.shared_memory_explicit_layout &&
          NC_IF_MESA_HAS(aliased_shared_memory, var->data.aliased_shared_memory, true);
}

static bool
place_variables_in(void *mem_ctx, struct nc_layout *layout, enum nc_var_space var_space,
                   const nir_shader *shader, const struct nc_interface *interface,
                   const struct util_dynarray *vars, uint32_t shuffle)
{
   const unsigned count = util_dynarray_num_elements(vars, nir_variable *);
   const bool is_global = var_space == NC_VARS_CONSTANT || var_space == NC_VARS_GLOBAL;
   const uint64_t room = 1ull << (is_global ? MIN2(nc_buffer_slot_shift(interface) - 1, 30) : 30);
   const uint32_t block = block_size(shader, interface, var_space);

   layout->gap = MIN2(room / 4 / (count + 1), 1u << 20);
   layout->ranges = ralloc_array(mem_ctx, struct nc_var_range, count + 1);
   layout->ranges[layout->num_ranges++] =
      (struct nc_var_range){.var_space = var_space, .size = block};

   uint64_t end = var_space == NC_VARS_SHARED ? NC_FIRST_SHARED_VARIABLE : block;
   const uint64_t aliased_storage = align64(block, 16);
   uint64_t size = aliased_storage;
   util_dynarray_foreach(vars, nir_variable *, var) {
      if (is_aliased(shader, *var))
         size = MAX2(size, aliased_storage + nc_type_size(nc_variable_layout(interface, *var)));
   }

   util_dynarray_foreach(vars, nir_variable *, var) {
      const uint64_t var_size = nc_type_size(nc_variable_layout(interface, *var));
      const uint64_t storage = is_aliased(shader, *var) ? aliased_storage : align64(size, 8);
      const uint64_t offset =
         align64(end + layout->gap + shuffle % (layout->gap + 1), VARIABLE_SPACING) +
         offset_in_page(*var, block, shuffle);
      layout->ranges[layout->num_ranges++] = (struct nc_var_range){.var = *var,
                                                                   .var_space = var_space,
                                                                   .offset = offset,
                                                                   .storage = storage,
                                                                   .size = var_size};
      end = offset + var_size;
      size = MAX2(size, storage + var_size);
      if (size > MAX_VAR_SPACE_SIZE || end > room)
         return false;
   }
   layout->size = size;
   return size <= MAX_VAR_SPACE_SIZE;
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
write_initializers(struct nc_variables *variables, enum nc_var_space var_space,
                   const nir_shader *shader, const struct nc_interface *interface)
{
   struct nc_layout *layout = &variables->spaces[var_space];
   const uint32_t block = layout->ranges[0].size;
   const bool has_data = var_space == NC_VARS_CONSTANT && shader->constant_data;
   const bool fills_block =
      (var_space == NC_VARS_CONSTANT || var_space == NC_VARS_GLOBAL) && !has_data;

   for (unsigned i = 0; i < layout->num_ranges; i++) {
      const struct nc_var_range *range = &layout->ranges[i];
      const nir_variable *var = range->var;
      if (!has_data && !(var && (var->constant_initializer || var->pointer_initializer)))
         continue;
      if (!layout->initial)
         layout->initial = rzalloc_size(variables, layout->size + 8);

      uint8_t *bytes = layout->initial + range->storage;
      const uint32_t location = var ? MIN2(var->data.driver_location, block) : 0;
      const uint32_t in_block = MIN2(range->size, block - location);
      if (var && var->constant_initializer) {
         write_constant(bytes, var->constant_initializer, var->type);
      } else if (var && var->pointer_initializer) {
         const struct nc_var_range *target = nc_variable_range(variables, var->pointer_initializer);
         const uint64_t address = target ? nc_var_range_address(target, interface) : 0;
         memcpy(bytes, &address, MIN2(range->size, sizeof(address)));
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
   const enum nc_var_space var_space = var_space_of(var);
   if (var_space != NC_NUM_VAR_SPACES)
      nc_append(&lists[var_space], nir_variable *, var);
}

/* Of another shader's own variables, only those that the function uses. */
static void
sort_borrowed_variables(struct util_dynarray *lists, nir_function_impl *impl,
                        struct hash_table *seen)
{
   nc_foreach_block(block, impl) {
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
nc_place_variables(void *mem_ctx, const nir_shader *shader, const struct nc_interface *interface,
                   const struct util_dynarray *impls, uint32_t shuffle)
{
   struct nc_variables *variables = rzalloc(mem_ctx, struct nc_variables);
   variables->ranges = _mesa_pointer_hash_table_create(variables);

   struct util_dynarray lists[NC_NUM_VAR_SPACES];
   for (unsigned var_space = 0; var_space < NC_NUM_VAR_SPACES; var_space++)
      util_dynarray_init(&lists[var_space], variables);
   nir_foreach_variable_in_shader(var, shader)
      sort_variable(lists, var);
   util_dynarray_foreach(impls, nir_function_impl *, impl) {
      if ((*impl)->function->shader != shader)
         sort_borrowed_variables(lists, *impl, variables->ranges);
      nir_foreach_function_temp_variable(var, *impl)
         sort_variable(lists, var);
   }

   for (unsigned var_space = 0; var_space < NC_NUM_VAR_SPACES; var_space++) {
      struct nc_layout *layout = &variables->spaces[var_space];
      if (!place_variables_in(variables, layout, var_space, shader, interface, &lists[var_space],
                              shuffle))
         return NULL;
      for (unsigned i = 1; i < layout->num_ranges; i++)
         _mesa_hash_table_insert(variables->ranges, layout->ranges[i].var, &layout->ranges[i]);
   }
   for (unsigned var_space = 0; var_space < NC_NUM_VAR_SPACES; var_space++)
      write_initializers(variables, var_space, shader, interface);
   return variables;
}

const struct nc_var_range *
nc_variable_range(const struct nc_variables *variables, const nir_variable *var)
{
   const struct hash_entry *entry = _mesa_hash_table_search(variables->ranges, var);
   return entry ? entry->data : NULL;
}

uint64_t
nc_var_range_address(const struct nc_var_range *range, const struct nc_interface *interface)
{
   switch (range->var_space) {
   case NC_VARS_CONSTANT:
      return nc_buffer_slot_base(interface, NC_BUFFER_CONSTANT) + range->offset;
   case NC_VARS_GLOBAL:
      return nc_buffer_slot_base(interface, NC_BUFFER_GLOBALS) + range->offset;
   case NC_VARS_PRIVATE:
      return range->offset | (interface->generic_pointers ? 2ull << 62 : 0);
   case NC_VARS_SHARED:
      return range->offset | (interface->generic_pointers ? 1ull << 62 : 0);
   default:
      return range->offset;
   }
}

const struct nc_var_range *
nc_var_range_at(const struct nc_layout *layout, uint64_t offset)
{
   unsigned low = 0, high = layout->num_ranges;
   while (high - low > 1) {
      const unsigned middle = (low + high) / 2;
      if (layout->ranges[middle].offset <= offset + layout->gap / 2)
         low = middle;
      else
         high = middle;
   }
   return &layout->ranges[low];
}
