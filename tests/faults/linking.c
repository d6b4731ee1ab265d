/* SPDX-License-Identifier: MIT */

/* Stands for a driver that links its stages, in each of the ways that drivers do; and for linking
 * passes with each kind of fault.
 */

#include "ir/shader.h"
#include "passes/table/table.h"
#include "passes/target.h"

#include <unistd.h>

static void
clean_up(nir_shader *shader, UNUSED void *data)
{
   NIR_PASS(_, shader, nir_lower_global_vars_to_local);
   NIR_PASS(_, shader, nir_lower_vars_to_ssa);
   NIR_PASS(_, shader, nir_opt_copy_prop);
   NIR_PASS(_, shader, nir_opt_constant_folding);
   NIR_PASS(_, shader, nir_opt_dce);
}

static void
link_variables(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   nir_shader *producer = stage->shader, *consumer = nc_next_shader(pipeline, stage);
   if (!consumer)
      return;
   NIR_PASS(_, producer, nir_remove_unused_varyings, consumer);
   clean_up(producer, NULL);
   nir_compact_varyings(producer, consumer, true);
}

#if !NC_LACKS_nir_opt_varyings_bulk
static void
link_in_bulk(struct nc_pipeline *pipeline, struct nc_stage *last)
{
   if (nc_next_shader(pipeline, last))
      return;

   nir_shader *shaders[NC_MAX_STAGES];
   nc_foreach_stage(stage, pipeline) {
      shaders[stage - pipeline->stages] = stage->shader;
      nir_lower_io_passes(stage->shader, true);
   }
   nir_opt_varyings_bulk(shaders, nc_num_stages(pipeline), true, 0, 0, clean_up, NULL);
}
#endif

static nir_variable *
varying_at(nir_shader *shader, nir_variable_mode mode, unsigned index)
{
   return nir_find_variable_with_location(shader, mode, VARYING_SLOT_VAR0 + index);
}

static bool
swap_locations(nir_shader *shader, nir_variable_mode mode)
{
   nir_variable *first = varying_at(shader, mode, 0), *second = varying_at(shader, mode, 1);
   if (!first || !second)
      return false;
   first->data.location++;
   second->data.location--;
   return true;
}

static bool
has_opcode(const nir_shader *shader, nir_op op)
{
   nc_foreach_instr(instr, shader) {
      if (instr->type == nir_instr_type_alu && nir_instr_as_alu(instr)->op == op)
         return true;
   }
   return false;
}

/* Swaps two varyings on both sides, which is right for the pair and wrong for either alone.
 * TEST_LINKING names a fault.
 */
static bool
swap_varyings(nir_shader *producer, nir_shader *consumer, UNUSED void *data)
{
   const char *fault = getenv("TEST_LINKING") ? getenv("TEST_LINKING") : "";
   if (consumer->info.stage != MESA_SHADER_FRAGMENT || !swap_locations(consumer, nir_var_shader_in))
      return false;
   if (strcmp(fault, "one-sided") != 0)
      swap_locations(producer, nir_var_shader_out);

   if (!strcmp(fault, "crash"))
      assert(!has_opcode(consumer, nir_op_fsqrt));
   if (!strcmp(fault, "invalid"))
      varying_at(consumer, nir_var_shader_in, 0)->type = glsl_int_type();
   if (!strcmp(fault, "varies"))
      varying_at(consumer, nir_var_shader_in, 0)->data.driver_location = getpid();
   return true;
}

static void
hidden_linking(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   if (nc_next_shader(pipeline, stage))
      nc_run_linking_step("swap_varyings", NULL, stage->shader, stage[1].shader, swap_varyings,
                          NULL);
}

static bool
linked_swap(nir_shader *producer, nir_shader *consumer, UNUSED const uint32_t *args)
{
   return swap_varyings(producer, consumer, NULL);
}

static __attribute__((constructor)) void
register_passes(void)
{
   static const struct nc_pass rows[] = {
      {.name = "link_variables", .stage = link_variables},
#if !NC_LACKS_nir_opt_varyings_bulk
      {.name = "link_in_bulk", .stage = link_in_bulk},
#endif
      {.name = "linked_swap", .link = linked_swap},
      {.name = "hidden_linking", .stage = hidden_linking},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++)
      nc_pass_register(&rows[i]);
}
