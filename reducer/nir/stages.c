/* SPDX-License-Identifier: MIT */

/* What only a graphics pipeline has to lose: stages, varyings and transform feedback. */

#include "ir/interface/io.h"
#include "reducer/nir/deltas.h"
#include "ir/shader.h"

#include "nir_xfb_info.h"

/* What the stage before wrote must now come from the launch. */
static void
replace_stage_inputs(struct nc_test_case *test_case)
{
   const struct nc_interface *first = test_case->stages[0].interface;
   for (unsigned i = nc_num_args(first); i-- > 0;) {
      if (util_dynarray_element(&first->args, struct nc_arg, i)->kind == NC_ARG_STAGE_INPUT)
         nc_test_case_remove_argument(test_case, i);
   }

   nc_foreach_stage(stage, test_case)
      nc_bind_stage_inputs(stage->interface, test_case->stages[0].shader);
}

struct nc_test_case *
nc_test_case_without_stage(const struct nc_test_case *test_case, bool first)
{
   const unsigned index = first ? 0 : nc_count_stages(test_case->stages) - 1;
   const unsigned dropped = BITFIELD_BIT(test_case->stages[index].shader->info.stage);
   if (test_case->stepped & dropped)
      return NULL;

   struct nc_stage rest[NC_MAX_STAGES];
   nc_select_stages(rest, test_case->stages, ~dropped);
   struct nc_test_case *smaller =
      nc_test_case_create(rest, test_case->stepped, first ? NULL : test_case->launch,
                          test_case->target, test_case->guilty_pass);
   if (first)
      replace_stage_inputs(smaller);
   return smaller;
}

/* The first location of the input or output that the instruction reads or writes; or -1. */
static int
location_of(nir_instr *instr, nir_variable_mode mode)
{
   if (instr->type != nir_instr_type_intrinsic)
      return -1;

   const nir_intrinsic_instr *intrin = nir_instr_as_intrinsic(instr);
   if (nir_intrinsic_has_io_semantics(intrin)) {
      const char *direction = mode == nir_var_shader_in ? "input" : "output";
      return strstr(nc_instr_name(instr), direction) ? nir_intrinsic_io_semantics(intrin).location
                                                     : -1;
   }

   const nir_deref_instr *deref =
      nir_intrinsic_infos[intrin->intrinsic].num_srcs ? nir_src_as_deref(intrin->src[0]) : NULL;
   const nir_variable *var = deref ? nir_deref_instr_get_variable(deref) : NULL;
   return var && var->data.mode == mode ? var->data.location : -1;
}

struct varyings {
   BITSET_DECLARE(locations, NUM_TOTAL_VARYING_SLOTS);
};

static void
add_locations(struct varyings *varyings, nir_shader *shader, nir_variable_mode mode)
{
   nc_foreach_instr(instr, shader) {
      const int location = location_of(instr, mode);
      if (location >= 0 && location < NUM_TOTAL_VARYING_SLOTS)
         BITSET_SET(varyings->locations, location);
   }
}

static void
remove_accesses(struct nc_edit *edit, const struct varyings *varyings, nir_variable_mode mode)
{
   nir_foreach_function_impl(impl, edit->shader) {
      nc_foreach_block(block, impl) {
         nir_foreach_instr_safe(instr, block) {
            const int location = location_of(instr, mode);
            if (location >= 0 && location < NUM_TOTAL_VARYING_SLOTS &&
                BITSET_TEST(varyings->locations, location))
               nc_edit_remove(edit, instr, 0);
         }
      }
   }
}

/* Each location between two stages is an item. Its loads become zeros, and then its stores go with
 * the next stage's turn.
 */
void
nc_delta_varyings(struct nc_edit *edit)
{
   if (edit->from_consumer)
      remove_accesses(edit, edit->from_consumer, nir_var_shader_out);
   if (edit->stage == edit->test_case->stages)
      return;

   struct varyings all = {0}, *picked = rzalloc(edit->test_case, struct varyings);
   add_locations(&all, edit->shader, nir_var_shader_in);
   add_locations(&all, edit->stage[-1].shader, nir_var_shader_out);
   for (unsigned i = 0; i < NUM_TOTAL_VARYING_SLOTS; i++) {
      if (BITSET_TEST(all.locations, i) && nc_picks(edit->oracle))
         BITSET_SET(picked->locations, i);
   }
   remove_accesses(edit, picked, nir_var_shader_in);
   edit->from_consumer = picked;
}

static bool
is_captured(const nir_shader *shader, unsigned location)
{
   nir_foreach_shader_out_variable(var, shader)
   {
      const unsigned slots = glsl_count_attribute_slots(var->type, false);
      if (var->data.explicit_offset && location - var->data.location < slots)
         return true;
   }
   nc_foreach_instr(instr, shader) {
      if (location_of(instr, nir_var_shader_out) == (int)location)
         return true;
   }
   return false;
}

/* Drops from xfb_info the outputs that are gone, and then xfb_info itself. */
void
nc_delta_captures(struct nc_edit *edit)
{
   nir_xfb_info *xfb = edit->shader->xfb_info;
   if (!xfb)
      return;

   const unsigned count = xfb->output_count;
   xfb->output_count = 0;
   for (const nir_xfb_output_info *output = xfb->outputs; output < xfb->outputs + count; output++) {
      if (is_captured(edit->shader, output->location) || !nc_picks(edit->oracle))
         *(xfb->outputs + xfb->output_count++) = *output;
   }
   if (!count && nc_picks(edit->oracle))
      edit->shader->xfb_info = NULL;
}
