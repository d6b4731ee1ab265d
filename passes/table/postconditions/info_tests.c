/* SPDX-License-Identifier: MIT */

/* What must be true of nir_shader_gather_info whatever each member of shader_info means. That the
 * members cover what runs is for `claims` and gathered_info.py to test.
 */

#include "passes/table/postconditions/tests.h"

#include "ir/instr.h"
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

/* The stages' members share their bytes, so one of another stage would spoil the shader's own. */
bool
nc_gathers_for_another_stage(const nir_shader *shader)
{
   const mesa_shader_stage stage = shader->info.stage;
   if (stage == MESA_SHADER_FRAGMENT || stage == MESA_SHADER_TESS_CTRL)
      return false; /* Most of what they have is gathered. */

   nir_shader *copy = nc_shader_clone(NULL, shader);
   shader_info *info = &copy->info;
   gather(copy);
   if (stage == MESA_SHADER_VERTEX)
      info->vs.double_inputs = 0;
   if (stage == MESA_SHADER_GEOMETRY) {
      info->gs.uses_end_primitive = false;
      info->gs.active_stream_mask = 0;
   }
   if (stage == MESA_SHADER_MESH)
      info->mesh.ms_cross_invocation_output_access = 0;
   if (stage == MESA_SHADER_TASK)
      memset(info->mesh.ts_mesh_dispatch_dimensions, 0,
             sizeof(info->mesh.ts_mesh_dispatch_dimensions));

   bool gathers = false;
   for (size_t i = offsetof(shader_info, vs); i < sizeof(*info); i++)
      gathers |= ((const uint8_t *)info)[i];
   ralloc_free(copy);
   return gathers;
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
   unsigned ray_queries = 0;
   nir_foreach_variable_in_shader(var, shader) {
      const struct glsl_type *type = glsl_without_array(var->type);
      ray_queries += var->data.ray_query ? MAX2(count_elements(var), 1) : 0;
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
         ray_queries += var->data.ray_query ? MAX2(count_elements(var), 1) : 0;
   }
   return shader->info.num_textures != (uint8_t)textures ||
          shader->info.num_images != (uint8_t)images || shader->info.ray_queries != ray_queries;
}

bool
nc_lacks_slot(nir_intrinsic_instr *intr, uint64_t mask, unsigned first)
{
   const nir_variable *var =
      nir_intrinsic_has_io_semantics(intr) ? NULL : nir_intrinsic_get_var(intr, 0);
   const unsigned start =
      (var ? (unsigned)var->data.location : nir_intrinsic_io_semantics(intr).location) - first;
   const unsigned count = var ? glsl_count_attribute_slots(var->type, false)
                              : nir_intrinsic_io_semantics(intr).num_slots;
   return start < (first ? 32 : 64) && !(mask >> start & BITFIELD64_MASK(MIN2(count, 64)));
}

static nir_src *
vertex_of(nir_intrinsic_instr *intr)
{
   if (nir_intrinsic_has_io_semantics(intr))
      return nir_get_io_arrayed_index_src(intr);
   nir_src *index = NULL;
   for (nir_deref_instr *deref = nir_src_as_deref(intr->src[0]);
        deref->deref_type != nir_deref_type_var; deref = nir_deref_instr_parent(deref))
      index = deref->deref_type == nir_deref_type_array ? &deref->arr.index : NULL;
   return index;
}

bool
nc_is_own_vertex(nir_intrinsic_instr *intr)
{
   const nir_src *vertex = vertex_of(intr);
   return vertex && nc_intrinsic_of(nir_def_instr(vertex->ssa)) == nir_intrinsic_load_invocation_id;
}

bool
nc_is_constant_vertex(nir_intrinsic_instr *intr)
{
   return vertex_of(intr) && nir_src_is_const(*vertex_of(intr));
}

enum glsl_interp_mode
nc_interpolation_of(const nir_intrinsic_instr *load)
{
   const nir_intrinsic_instr *barycentrics = nir_src_as_intrinsic(load->src[0]);
   return barycentrics && nir_intrinsic_has_interp_mode(barycentrics)
             ? nir_intrinsic_interp_mode(barycentrics)
             : INTERP_MODE_COUNT;
}

bool
nc_knows_unknown_interpolation(nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      if (nc_intrinsic_of(instr) == nir_intrinsic_load_interpolated_input &&
          nc_is_in_entry_point(instr) &&
          nc_interpolation_of(nc_as_intrinsic(instr)) == INTERP_MODE_COUNT)
         return true;
   }
   return false;
}

bool
nc_lacks_operand_size(const nir_shader *shader, const nir_alu_instr *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   for (unsigned i = 0; i < info->num_inputs; i++) {
      const bool is_float = nir_alu_type_get_base_type(info->input_types[i]) == nir_type_float;
      if (!((is_float ? shader->info.bit_sizes_float : shader->info.bit_sizes_int) &
            alu->src[i].src.ssa->bit_size))
         return true;
   }
   return false;
}

/* Zero says that the size is not known. */
bool
nc_misses_mesh_grid(nir_shader *shader)
{
   const nir_intrinsic_instr *launch = NULL;
   nc_foreach_instr(instr, shader) {
      if (nc_starts_with(nc_instr_name(instr), "launch_mesh_workgroups")) {
         if (launch || !nc_is_in_entry_point(instr))
            return false;
         launch = nc_as_intrinsic(instr);
      }
   }
   for (unsigned i = 0; launch && i < 3; i++) {
      const uint32_t known = shader->info.mesh.ts_mesh_dispatch_dimensions[i];
      const nir_scalar size = nir_scalar_resolved(launch->src[0].ssa, i);
      if (known && (!nir_scalar_is_const(size) || nir_scalar_as_uint(size) != known))
         return true;
   }
   return false;
}

bool
nc_forgets_distances(const nir_shader *before, const nir_shader *after)
{
   const shader_info *was = &before->info, *now = &after->info;
   const uint64_t slots =
      now->stage == MESA_SHADER_FRAGMENT ? now->inputs_read : now->outputs_written;
   return (slots & (VARYING_BIT_CLIP_DIST0 | VARYING_BIT_CLIP_DIST1 | VARYING_BIT_CULL_DIST0 |
                    VARYING_BIT_CULL_DIST1)) &&
          (now->clip_distance_array_size != was->clip_distance_array_size ||
           now->cull_distance_array_size != was->cull_distance_array_size);
}
