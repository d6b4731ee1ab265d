/* SPDX-License-Identifier: MIT */

/* What must be true of nir_shader_gather_info whatever each member of shader_info means. That the
 * members cover what runs is for `claims` to test.
 */

#include "passes/table/postconditions/tests.h"

#include "ir/shortcuts.h"

/* The shader is cut short in so many places. */
#define NUM_CUTS 4

static shader_info
blank_info(const nir_shader *shader)
{
   shader_info info;
   memset(&info, 0, sizeof(info));
   info.stage = shader->info.stage;
   memcpy(info.workgroup_size, shader->info.workgroup_size, sizeof(info.workgroup_size));
   return info;
}

/* Gathers anew, and leaves out the members in which a later instruction overrules an earlier. */
static void
gather(nir_shader *shader)
{
   shader_info *info = &shader->info;
   const shader_info blank = blank_info(shader);
   memcpy(info, &blank, sizeof(blank));
   nir_shader_gather_info(shader, nc_entry_impl(shader));
   NC_IF_MESA_HAS(known_interpolation_qualifiers, info->known_interpolation_qualifiers = false, );
   if (info->stage == MESA_SHADER_FRAGMENT)
      info->fs.fbfetch_coherent = false;
}

static bool
has_bits_beyond(const shader_info *info, const shader_info *limit)
{
   for (size_t i = 0; i < sizeof(*info); i++) {
      if (((const uint8_t *)info)[i] & ~((const uint8_t *)limit)[i])
         return true;
   }
   return false;
}

/* What is left is not valid, but its sources still lead somewhere. */
static void
cut_after(nir_function_impl *impl, unsigned count)
{
   nc_foreach_block(block, impl) {
      nir_foreach_instr_safe(instr, block) {
         if (count)
            count--;
         else
            exec_node_remove(&instr->node);
      }
   }
}

bool
nc_gathers_from_nothing(const nir_shader *shader)
{
   nir_shader *copy = nc_shader_clone(NULL, shader);
   cut_after(nc_entry_impl(copy), 0);
   exec_list_make_empty(&copy->variables);
   nir_foreach_function_impl(impl, copy)
      exec_list_make_empty(&impl->locals);
   gather(copy);

   const shader_info blank = blank_info(shader);
   const bool gathers = has_bits_beyond(&copy->info, &blank);
   ralloc_free(copy);
   return gathers;
}

bool
nc_gathers_less_from_more(const nir_shader *shader)
{
   if (shader->info.stage == MESA_SHADER_TASK)
      return false; /* It keeps the numbers of the last launch of meshes. */

   nir_shader *copy = nc_shader_clone(NULL, shader);
   nir_function_impl *impl = nc_entry_impl(copy);
   unsigned count = 0;
   nc_foreach_block(block, impl)
      count += exec_list_length(&block->instr_list);

   bool less = false;
   gather(copy);
   for (unsigned part = NUM_CUTS; part && !less; part--) {
      shader_info longer;
      memcpy(&longer, &copy->info, sizeof(longer));
      cut_after(impl, count * part / (NUM_CUTS + 1));
      gather(copy);
      less = has_bits_beyond(&copy->info, &longer);
   }
   ralloc_free(copy);
   return less;
}

static unsigned
count_elements(const nir_variable *var)
{
   return glsl_type_is_array(var->type) ? glsl_get_aoa_size(var->type) : 1;
}

bool
nc_miscounts_variables(nir_shader *shader)
{
   unsigned textures = 0, images = 0;
   bool has_ray_queries = false;
   nir_foreach_variable_in_shader(var, shader) {
      const struct glsl_type *type = glsl_without_array(var->type);
      has_ray_queries |= var->data.ray_query;
      if (!(var->data.mode & (nir_var_uniform | nir_var_image)))
         continue;
      if (var->data.bindless || var->interface_type || glsl_type_is_struct(type))
         return false;
      textures +=
         glsl_type_is_sampler(type) || glsl_type_is_texture(type) ? count_elements(var) : 0;
      images += glsl_type_is_image(type) ? count_elements(var) : 0;
   }
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_function_temp_variable(var, impl)
         has_ray_queries |= var->data.ray_query;
   }
   return shader->info.num_textures != (uint8_t)textures ||
          shader->info.num_images != (uint8_t)images ||
          (shader->info.ray_queries && !has_ray_queries);
}
