/* SPDX-License-Identifier: MIT */

#include "passes/table/postconditions/postconditions.h"

#include "ir/instr.h"
#include "ir/shader.h"
#include "ir/text.h"
#include "passes/chain/items.h"
#include "passes/table/postconditions/tests.h"

/* Some passes leave what they have replaced to nir_opt_dce. */
bool
nc_is_dead(nir_instr *instr)
{
   nir_def *def = nir_instr_def(instr);
   return def && nir_def_is_unused(def) &&
          (instr->type != nir_instr_type_intrinsic ||
           (nir_intrinsic_infos[nir_instr_as_intrinsic(instr)->intrinsic].flags &
            NIR_INTRINSIC_CAN_ELIMINATE));
}

/* A pass may report that it has replaced the uses of such a value. The nir_opt_dce in the same
 * loop then ends that.
 */
static bool
has_dead_value(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      if (instr->type != nir_instr_type_load_const && nc_is_dead(instr))
         return true;
   }
   return false;
}

void
nc_blame(const struct nc_postcondition_query *q, const char *pass)
{
   if (q->blamer.blame)
      q->blamer.blame(q->blamer.data, pass);
}

/* Whether it stays whatever becomes of the arithmetic around it. */
static bool
is_needed(nir_instr *instr)
{
   nir_def *def = nir_instr_def(instr);
   if (!def)
      return true;
   nir_foreach_use(use, def) {
      nir_instr *user = nir_src_parent_instr(use);
      const nir_intrinsic_instr *intr = nc_as_intrinsic(user);
      if (intr ? nir_intrinsic_has_write_mask(intr)
               : user->type == nir_instr_type_alu && nir_instr_as_alu(user)->op == nir_op_b2i32 &&
                    is_needed(user))
         return true;
   }
   return false;
}

struct matches {
   unsigned count;
   nir_instr *last; /* NULL if they are no instructions */
};

static unsigned
count_variables(const struct nc_postcondition *row, const struct nc_postcondition_query *q)
{
   unsigned count = 0;
   nir_foreach_variable_in_shader(var, q->shader)
      count += row->variable(q, var);
   nir_foreach_function_impl(impl, q->shader) {
      nir_foreach_function_temp_variable(var, impl)
         count += row->variable(q, var);
   }
   return count;
}

static bool
is_live(nir_instr *instr)
{
   return !nc_is_dead(instr);
}

/* `counts` picks among instructions, or is NULL for all. */
static struct matches
find(const struct nc_postcondition *row, const struct nc_postcondition_query *q,
     bool (*counts)(nir_instr *))
{
   if (!row->instr)
      return (struct matches){.count = row->variable ? count_variables(row, q) : row->shader(q)};

   struct matches found = {0};
   nc_foreach_instr(instr, q->shader) {
      if (row->instr(q, instr) && (!counts || counts(instr)))
         found = (struct matches){found.count + 1, instr};
   }
   return found;
}

/* What shows that the rule is broken, if anything does. */
static struct matches
find_evidence(const struct nc_postcondition *row, const struct nc_postcondition_query *q)
{
   struct nc_postcondition_query earlier = *q;
   earlier.shader = q->before;
   const struct matches left = find(row, q, is_live), none = {0};
   if (row->rule == NC_RULE_KEPT) {
      const struct matches needed = find(row, &earlier, is_needed);
      return left.count < needed.count ? needed : none;
   }
   if (row->rule == NC_RULE_NO_MORE)
      return left.count && left.count > find(row, &earlier, NULL).count ? left : none;
   return row->rule == NC_RULE_NOT_ADDED && left.count && find(row, &earlier, NULL).count ? none
                                                                                          : left;
}

static struct nc_broken_promise
check(void *mem_ctx, const struct nc_postcondition *row, const struct nc_postcondition_query *q)
{
   static const char *const verbs[] = {[NC_RULE_GONE] = "leaves",
                                       [NC_RULE_KEPT] = "removes",
                                       [NC_RULE_NOT_ADDED] = "adds",
                                       [NC_RULE_NO_MORE] = "adds"};
   const struct matches evidence = find_evidence(row, q);
   if (!evidence.count)
      return (struct nc_broken_promise){0};

   const nir_instr *instr = evidence.last;
   const char *what = instr ? nc_instr_name(instr) : row->what;
   const char *kind = instr ? nc_opcode_kind(mem_ctx, what) : "shader";
   if (instr && *row->what)
      what = ralloc_asprintf(mem_ctx, "%s %s", row->what, what);
   if (row->rule != NC_RULE_GONE)
      kind = ralloc_asprintf(mem_ctx, "%s-%s", verbs[row->rule], kind);
   return (struct nc_broken_promise){
      ralloc_asprintf(mem_ctx, NC_POSTCONDITION_KIND "%s", kind),
      ralloc_asprintf(mem_ctx, "it %s %s, against %s", verbs[row->rule], what, row->citation),
      instr ? ralloc_asprintf(mem_ctx, "  %s\n", nc_instr_text(mem_ctx, instr)) : NULL,
   };
}

struct nc_broken_promise
nc_check_postconditions(void *mem_ctx, const struct nc_step *step, nir_shader *before, bool touched,
                        struct nc_blamer blamer)
{
   struct nc_postcondition_query q = {before,
                                      step->shader,
                                      step->shader->options,
                                      .is_first_call = step->id.n == 1,
                                      .has_idle_progress = step->progress && !touched &&
                                                           !has_dead_value(step->shader),
                                      .blamer = blamer};
   struct nc_broken_promise broken = {0};
   for (unsigned i = 0; step->chain && i < nc_num_postconditions && !broken.kind; i++) {
      if (strcmp(nc_postconditions[i].pass, step->id.pass) != 0)
         continue;
      if (!q.args) {
         const struct nc_chain *chain = nc_chain_parse_known(mem_ctx, step->chain);
         q.args = util_dynarray_top_ptr(&chain->items, struct nc_item)->call.args;
      }
      q.pass = nc_postconditions[i].pass;
      broken = check(mem_ctx, &nc_postconditions[i], &q);
   }
   return broken;
}
