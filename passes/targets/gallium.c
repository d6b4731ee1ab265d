/* SPDX-License-Identifier: MIT */

#include "passes/targets/gallium.h"

#include "ir/opcodes.h"
#include "ir/shader.h"

bool
nc_gallium_uses_subgroups(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      if (instr->type == nir_instr_type_intrinsic &&
          nc_depends_on_subgroup(nir_instr_as_intrinsic(instr)))
         return true;
   }
   return false;
}

/* From compile_nir_variant() in rusticl's core/kernel.rs. GL does nothing here. */
void
nc_gallium_after_finalize(nir_shader *shader)
{
   if (shader->info.stage == MESA_SHADER_KERNEL) {
      NIR_PASS(_, shader, nir_opt_dce);
      nir_sweep(shader);
   }
}

struct back_end_call {
   struct nc_pipeline *pipeline;
   struct nc_interface *interface;
   nc_back_end *back_end;
   nir_shader *last;
};

static bool
call_back_end(nir_shader *shader, void *data)
{
   struct back_end_call *call = data;
   call->last = call->back_end(call->pipeline, nir_shader_clone(call->pipeline->mem_ctx, shader),
                               call->interface);
   return false;
}

void
nc_gallium_run_back_end(struct nc_pipeline *pipeline, struct nc_stage *stage, const char *name,
                        nc_back_end *back_end)
{
   struct back_end_call call = {pipeline, stage->interface, .back_end = back_end};
   nc_run_step(name, NULL, stage->shader, call_back_end, &call);
   if (call.last)
      stage->shader = call.last;
}

void
nc_gallium_alias_slots(struct nc_interface *interface, enum nc_location location, uint32_t distance)
{
   const unsigned count = util_dynarray_num_elements(&interface->rows, struct nc_binding);
   for (unsigned i = 0; i < count; i++) {
      struct nc_binding row = *util_dynarray_element(&interface->rows, struct nc_binding, i);
      if (row.location == location && row.slot < distance) {
         row.slot += distance;
         nc_bind(interface, row);
      }
   }
}

void
nc_gallium_bind_in_ubo(struct nc_interface *interface, enum nc_resource resource, unsigned index,
                       unsigned components, unsigned ubo, unsigned offset)
{
   nc_bind(interface, (struct nc_binding){
                         .resource = resource,
                         .index = index,
                         .location = NC_LOCATION_UBO_BYTES,
                         .slot = ubo,
                         .offset = offset,
                         .bit_size = 32,
                         .components = components,
                      });
}
