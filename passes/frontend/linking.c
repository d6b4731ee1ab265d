/* SPDX-License-Identifier: MIT */

/* Stages match as in "Interface Matching" of the Vulkan specification, but component by component:
 * like Mesa, this does not mind how the components of a location are grouped into variables.
 */

#include "passes/frontend/linking.h"

#include "ir/shader.h"
#include "ir/stage_names.h"

#define NUM_SLOTS VARYING_SLOT_TESS_MAX

/* What is in one 32-bit component of a slot. */
struct component {
   const nir_variable *var; /* NULL if nothing is */
   const glsl_type *type;   /* of the vector that it is part of */
   bool per_primitive;
};

struct layout {
   struct component slots[NUM_SLOTS][4];
};

static void
place(struct layout *layout, struct component what, const glsl_type *type, unsigned *slot,
      unsigned first)
{
   if (glsl_type_is_struct_or_ifc(type)) {
      for (unsigned i = 0; i < glsl_get_length(type); i++)
         place(layout, what, glsl_get_struct_field(type, i), slot, 0);
   } else if (glsl_type_is_array_or_matrix(type)) {
      for (unsigned i = 0; i < glsl_get_length(type) && *slot < NUM_SLOTS; i++)
         place(layout, what, glsl_get_array_element(type), slot, first);
   } else {
      const unsigned end =
         first + glsl_get_vector_elements(type) * (glsl_type_is_64bit(type) ? 2 : 1);
      what.type = type;
      for (unsigned i = first; i < end && *slot + i / 4 < NUM_SLOTS; i++)
         layout->slots[*slot + i / 4][i % 4] = what;
      *slot += DIV_ROUND_UP(end, 4);
   }
}

/* Built-ins need no match. */
static void
place_member(struct layout *layout, const nir_variable *var, const struct nir_variable_data *data,
             const glsl_type *type)
{
   unsigned slot = data->location;
   if (data->location >= VARYING_SLOT_VAR0) {
      place(layout, (struct component){var, .per_primitive = data->per_primitive}, type, &slot,
            data->location_frac);
   }
}

static void
place_variable(struct layout *layout, const nir_shader *shader, const nir_variable *var)
{
   const glsl_type *type =
      nir_is_arrayed_io(var, shader->info.stage) ? glsl_get_array_element(var->type) : var->type;
   if (!var->num_members)
      place_member(layout, var, &var->data, type);
   for (unsigned i = 0; i < var->num_members; i++) {
      const glsl_type *member = glsl_get_struct_field(glsl_without_array(type), i);
      place_member(layout, var, &var->members[i], glsl_type_wrap_in_arrays(member, type));
   }
}

static bool
are_alike(const glsl_type *a, const glsl_type *b)
{
   return glsl_get_bit_size(a) == glsl_get_bit_size(b) &&
          glsl_base_type_is_integer(glsl_get_base_type(a)) ==
             glsl_base_type_is_integer(glsl_get_base_type(b));
}

static const char *
component_mismatch(void *mem_ctx, const struct component *in, const struct component *out,
                   const char *producer)
{
   if (!out->var)
      return ralloc_asprintf(mem_ctx, "the %s shader has no output there", producer);
   if (!are_alike(in->type, out->type))
      return ralloc_asprintf(mem_ctx, "the %s shader has a %s there", producer,
                             glsl_get_type_name(out->type));
   if (in->per_primitive != out->per_primitive)
      return "only one side has it for each primitive";
   return NULL;
}

static const char *
varyings_mismatch(void *mem_ctx, const nir_shader *producer, const nir_shader *consumer)
{
   struct layout *outputs = rzalloc(mem_ctx, struct layout);
   struct layout *inputs = rzalloc(mem_ctx, struct layout);
   nir_foreach_shader_out_variable(var, producer) place_variable(outputs, producer, var);
   nc_foreach_instr(instr, consumer) {
      const nir_deref_instr *deref =
         instr->type == nir_instr_type_deref ? nir_instr_as_deref(instr) : NULL;
      if (deref && deref->deref_type == nir_deref_type_var && deref->modes == nir_var_shader_in)
         place_variable(inputs, consumer, deref->var);
   }

   for (unsigned i = VARYING_SLOT_VAR0 * 4; i < NUM_SLOTS * 4; i++) {
      const unsigned slot = i / 4;
      const struct component *in = &inputs->slots[slot][i % 4];
      const char *why = in->var ? component_mismatch(mem_ctx, in, &outputs->slots[slot][i % 4],
                                                     nc_stage_name(producer->info.stage))
                                : NULL;
      if (!why)
         continue;
      const bool patch = slot >= VARYING_SLOT_PATCH0;
      const char *name = in->var->name && in->var->name[0] ? in->var->name : NULL;
      return ralloc_asprintf(
         mem_ctx, "the %s shader reads a %s%s%s%s at %slocation %u, component %u, and %s",
         nc_stage_name(consumer->info.stage), glsl_get_type_name(in->type), name ? " of '" : "",
         name ? name : "", name ? "'" : "", patch ? "patch " : "",
         slot - (patch ? VARYING_SLOT_PATCH0 : VARYING_SLOT_VAR0), i % 4, why);
   }
   return NULL;
}

/* As vk_pipeline_tess_info_merge(): a mode may be stated by either stage, and then holds for both.
 */
static const char *
merge_tessellation(shader_info *control, shader_info *evaluation)
{
#define MERGE(field, what)                                                                         \
   if (control->tess.field && evaluation->tess.field &&                                            \
       control->tess.field != evaluation->tess.field)                                              \
      return "the tessellation shaders disagree on " what;                                         \
   control->tess.field = evaluation->tess.field = control->tess.field | evaluation->tess.field

   MERGE(tcs_vertices_out, "the size of a patch");
   MERGE(_primitive_mode, "the primitive");
   MERGE(spacing, "the spacing");
   MERGE(ccw, "the winding");
   MERGE(point_mode, "points");
#undef MERGE

   if (!control->tess.tcs_vertices_out || !control->tess._primitive_mode)
      return "the tessellation shaders do not state both the primitive and the size of a patch";
   return NULL;
}

/* How many vertices make up what a geometry shader gets from tessellation. */
static unsigned
tessellated_vertices(const shader_info *info)
{
   return info->tess.point_mode ? 1 : info->tess._primitive_mode == TESS_PRIMITIVE_ISOLINES ? 2 : 3;
}

static const nir_variable *
payload_of(const nir_shader *shader)
{
   nir_foreach_variable_with_modes(var, shader, nir_var_mem_task_payload)
      return var;
   return NULL;
}

static const char *
payload_mismatch(const nir_shader *task, const nir_shader *mesh)
{
   const nir_variable *written = payload_of(task), *read = payload_of(mesh);
   if (read &&
       (!written || glsl_get_component_slots(read->type) > glsl_get_component_slots(written->type)))
      return "the mesh shader has a larger payload than the task shader";
   return NULL;
}

static const char *
link_pair(void *mem_ctx, nir_shader *producer, nir_shader *consumer)
{
   const char *why = NULL;
   if (producer->info.stage == MESA_SHADER_TESS_CTRL)
      why = merge_tessellation(&producer->info, &consumer->info);
   else if (producer->info.stage == MESA_SHADER_TASK)
      why = payload_mismatch(producer, consumer);
   else if (producer->info.stage == MESA_SHADER_TESS_EVAL &&
            consumer->info.stage == MESA_SHADER_GEOMETRY &&
            consumer->info.gs.vertices_in != tessellated_vertices(&producer->info))
      why = "the geometry shader takes another primitive than tessellation makes";

   producer->info.next_stage = consumer->info.stage;
   NC_IF_MESA_HAS(prev_stage, consumer->info.prev_stage = producer->info.stage, (void)0);
   return why ? why : varyings_mismatch(mem_ctx, producer, consumer);
}

bool
nc_link_stages(struct nc_pipeline *pipeline)
{
   const char *why = NULL;
   for (unsigned i = 1; i < nc_num_stages(pipeline) && !why; i++)
      why =
         link_pair(pipeline->mem_ctx, pipeline->stages[i - 1].shader, pipeline->stages[i].shader);
   if (!why)
      return true;

   const struct nc_source *source = pipeline->module ? pipeline->module->source : NULL;
   why = ralloc_asprintf(pipeline->mem_ctx, "its stages do not match: %s", why);
   if (source && !source->implied)
      pipeline->error = ralloc_asprintf(pipeline->mem_ctx, "%s: %s", source->path, why);
   else
      pipeline->skip = why;
   return false;
}
