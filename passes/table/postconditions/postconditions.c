/* SPDX-License-Identifier: MIT */

#include "passes/table/postconditions/postconditions.h"

#include "ir/shader.h"
#include "ir/text.h"
#include "passes/chain/items.h"

/* Some passes leave what they have replaced to nir_opt_dce. */
static bool
is_dead(nir_instr *instr)
{
   nir_def *def = nir_instr_def(instr);
   return def && nir_def_is_unused(def) &&
          (instr->type != nir_instr_type_intrinsic ||
           (nir_intrinsic_infos[nir_instr_as_intrinsic(instr)->intrinsic].flags &
            NIR_INTRINSIC_CAN_ELIMINATE));
}

static nir_instr *
find_instr(const struct nc_postcondition *row, const struct nc_postcondition_query *q)
{
   nc_foreach_instr(instr, q->shader) {
      if (row->instr(q, instr) && !is_dead(instr))
         return instr;
   }
   return NULL;
}

static bool
has_variable(const struct nc_postcondition *row, const struct nc_postcondition_query *q)
{
   nir_foreach_variable_in_shader(var, q->shader) {
      if (row->variable(q, var))
         return true;
   }
   nir_foreach_function_impl(impl, q->shader) {
      nir_foreach_function_temp_variable(var, impl) {
         if (row->variable(q, var))
            return true;
      }
   }
   return false;
}

static struct nc_broken_promise
check(void *mem_ctx, const struct nc_postcondition *row, const struct nc_postcondition_query *q)
{
   nir_instr *instr = row->instr ? find_instr(row, q) : NULL;
   if (!instr && !(row->variable && has_variable(row, q)) && !(row->shader && row->shader(q)))
      return (struct nc_broken_promise){0};

   const char *what = instr ? nc_instr_name(instr) : row->what;
   return (struct nc_broken_promise){
      ralloc_asprintf(mem_ctx, NC_POSTCONDITION_KIND "%s",
                      instr ? nc_opcode_kind(mem_ctx, what) : "shader"),
      ralloc_asprintf(mem_ctx, "it leaves %s, against %s", what, row->citation),
      instr ? ralloc_asprintf(mem_ctx, "  %s\n", nc_instr_text(mem_ctx, instr)) : NULL,
   };
}

struct nc_broken_promise
nc_check_postconditions(void *mem_ctx, const struct nc_step *step, nir_shader *before)
{
   struct nc_postcondition_query q = {before, step->shader, .is_first_call = step->id.n == 1};
   struct nc_broken_promise broken = {0};
   for (unsigned i = 0; step->chain && i < nc_num_postconditions && !broken.kind; i++) {
      if (strcmp(nc_postconditions[i].pass, step->id.pass) != 0)
         continue;
      if (!q.args) {
         const struct nc_chain *chain = nc_chain_parse_known(mem_ctx, step->chain);
         q.args = util_dynarray_top_ptr(&chain->items, struct nc_item)->call.args;
      }
      broken = check(mem_ctx, &nc_postconditions[i], &q);
   }
   return broken;
}
