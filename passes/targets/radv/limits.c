/* SPDX-License-Identifier: MIT */

/* The limits of the device that an application must keep to, and the driver does not check. The
 * front end has seen to capabilities.
 */

#include "passes/targets/radv/description.h"

#include "ir/shader.h"

struct need {
   uint64_t used;
   unsigned limit;
   const char *what;
};

/* As the Vulkan specification bounds shared memory: a 3-vector is aligned like a 4-vector, and a
 * Boolean has 32 bits.
 */
static void
vector_layout(const glsl_type *type, unsigned *size, unsigned *align)
{
   const unsigned scalar = glsl_type_is_boolean(type) ? 4 : glsl_get_bit_size(type) / 8;
   *size = scalar * glsl_get_vector_elements(type);
   *align = util_next_power_of_two(*size);
}

/* Blocks all start at offset 0. */
static uint64_t
memory_size(const nir_shader *shader, nir_variable_mode mode)
{
   uint64_t total = 0;
   nir_foreach_variable_with_modes(var, shader, mode) {
      unsigned size, alignment;
      if (glsl_type_is_interface(var->type)) {
         total = MAX2(total, glsl_get_explicit_size(var->type, false));
      } else {
         glsl_get_explicit_type_for_size_align(var->type, vector_layout, &size, &alignment);
         total = align64(total, MAX2(alignment, 1)) + size;
      }
   }
   return total;
}

/* One more than the highest location, counted from `first`. */
static unsigned
count_locations(const nir_shader *shader, nir_variable_mode mode, int first)
{
   unsigned count = 0;
   nir_foreach_variable_with_modes(var, shader, mode) {
      if (var->data.location >= first)
         count =
            MAX2(count, var->data.location - first + glsl_count_attribute_slots(var->type, false));
   }
   return count;
}

static unsigned
count_output_components(const nir_shader *shader)
{
   unsigned count = 0;
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_out) {
      if (var->data.location >= VARYING_SLOT_VAR0)
         count += glsl_get_component_slots(var->type);
   }
   return count;
}

static unsigned
count_distances_in(const glsl_type *type, int location)
{
   if (location != VARYING_SLOT_CLIP_DIST0 && location != VARYING_SLOT_CULL_DIST0)
      return 0;
   /* Any outer array is of vertices. */
   while (glsl_type_is_array_of_arrays(type))
      type = glsl_get_array_element(type);
   return glsl_get_length(type);
}

/* Clip and cull distances together. */
static unsigned
count_distances(const nir_shader *shader, nir_variable_mode mode)
{
   unsigned count = 0;
   if (shader->info.stage ==
       (mode == nir_var_shader_in ? MESA_SHADER_VERTEX : MESA_SHADER_FRAGMENT))
      return 0;
   nir_foreach_variable_with_modes(var, shader, mode) {
      count += count_distances_in(var->type, var->data.location);
      for (unsigned i = 0; i < var->num_members; i++) {
         count += count_distances_in(glsl_get_struct_field(glsl_without_array(var->type), i),
                                     var->members[i].location);
      }
   }
   return count;
}

static bool
reads_outputs(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      if (instr->type != nir_instr_type_intrinsic)
         continue;
      const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
      const bool copies = intr->intrinsic == nir_intrinsic_copy_deref;
      if ((copies || intr->intrinsic == nir_intrinsic_load_deref) &&
          nir_deref_mode_is(nir_src_as_deref(intr->src[copies]), nir_var_shader_out))
         return true;
   }
   return false;
}

static unsigned
list_needs(const struct vk_properties *max, const nir_shader *shader, struct need *needs)
{
   const shader_info *info = &shader->info;
   const uint64_t invocations =
      (uint64_t)info->workgroup_size[0] * info->workgroup_size[1] * info->workgroup_size[2];
   const uint64_t shared = memory_size(shader, nir_var_mem_shared);
   const uint64_t payload = memory_size(shader, nir_var_mem_task_payload);
   unsigned count = 0;
#define NEED(...) needs[count++] = (struct need){__VA_ARGS__}
   NEED(
      MAX2(count_distances(shader, nir_var_shader_in), count_distances(shader, nir_var_shader_out)),
      max->maxCombinedClipAndCullDistances, "clip and cull distances");
   switch (info->stage) {
   case MESA_SHADER_VERTEX:
      NEED(count_locations(shader, nir_var_shader_in, VERT_ATTRIB_GENERIC0),
           max->maxVertexInputAttributes, "vertex attributes");
      break;
   case MESA_SHADER_TESS_CTRL:
      NEED(info->tess.tcs_vertices_out, max->maxTessellationPatchSize, "vertices in a patch");
      break;
   case MESA_SHADER_GEOMETRY:
      NEED(info->gs.invocations, max->maxGeometryShaderInvocations, "geometry invocations");
      NEED(info->gs.vertices_out, max->maxGeometryOutputVertices, "vertices of a geometry shader");
      NEED((uint64_t)info->gs.vertices_out * count_output_components(shader),
           max->maxGeometryTotalOutputComponents, "output components of a geometry shader");
      break;
   case MESA_SHADER_FRAGMENT:
      NEED(count_locations(shader, nir_var_shader_out, FRAG_RESULT_DATA0),
           max->maxFragmentOutputAttachments, "colour attachments");
      break;
   case MESA_SHADER_TASK:
      NEED(invocations, max->maxTaskWorkGroupInvocations, "invocations in a task workgroup");
      NEED(payload, max->maxTaskPayloadSize, "bytes of payload");
      NEED(shared + payload, max->maxTaskPayloadAndSharedMemorySize,
           "bytes of shared memory and payload");
      break;
   case MESA_SHADER_MESH:
      NEED(invocations, max->maxMeshWorkGroupInvocations, "invocations in a mesh workgroup");
      NEED(info->mesh.max_vertices_out, max->maxMeshOutputVertices, "vertices in a mesh");
      NEED(info->mesh.max_primitives_out, max->maxMeshOutputPrimitives, "primitives in a mesh");
      NEED(shared, max->maxMeshSharedMemorySize, "bytes of shared memory in a mesh shader");
      NEED(shared + payload, max->maxMeshPayloadAndSharedMemorySize,
           "bytes of shared memory and payload");
      break;
   default:
      NEED(shared, max->maxComputeSharedMemorySize, "bytes of shared memory");
      break;
   }
#undef NEED
   return count;
}

const char *
nc_radv_limits_refusal(const struct nc_pipeline *pipeline, const nir_shader *shader)
{
   const struct nc_radv_chip *chip = pipeline->target->driver;
   /* VUID-StandaloneSpirv-MeshEXT-07107, which an older SPIRV-Tools does not check. */
   if (shader->info.stage == MESA_SHADER_MESH && reads_outputs(shader))
      return "Vulkan does not let a mesh shader read its outputs";

   struct need needs[8];
   const unsigned count = list_needs(&chip->properties, shader, needs);
   for (const struct need *need = needs; need < needs + count; need++) {
      if (need->used > need->limit) {
         return ralloc_asprintf(pipeline->mem_ctx, "%s allows at most %u %s",
                                pipeline->target->name, need->limit, need->what);
      }
   }
   return NULL;
}
