/* SPDX-License-Identifier: MIT */

/* Applying the deltas of deltas.inc to a test case. */

#include "reducer/nir/deltas.h"

#include "ir/trap.h"

static const struct nc_delta {
   const char *name;
   void (*run)(struct nc_edit *); /* or else: */
   nc_instr_test *applies;
   nc_instr_change *change;
   unsigned mode;
   bool keeps_operands; /* of what it removes, even if nothing else uses them */
   bool whole;          /* it is for what the stages share, and is run only once */
} deltas[] = {
#define DELTA(name, run, ...) {name, run, NULL, NULL, __VA_ARGS__, false},
#define CASE_DELTA(name, run, mode) {name, run, NULL, NULL, mode, true, true},
#define INSTR_DELTA(name, ...) {name, NULL, __VA_ARGS__, false},
#include "reducer/nir/deltas.inc"
};

static const char *
delta_name(unsigned delta)
{
   return deltas[delta].name;
}

/* The last stage goes first, so that what it no longer reads can go from the one before. */
static void
run_edit(void *data)
{
   struct nc_edit *edit = data;
   struct nc_stage *stages = edit->test_case->stages;
   for (unsigned i = edit->delta->whole ? 1 : nc_count_stages(stages); i-- > 0;) {
      edit->stage = &stages[i];
      edit->shader = stages[i].shader;
      edit->notes = NULL;
      nc_edit_begin(edit);
      if (edit->delta->run)
         edit->delta->run(edit);
      else
         nc_edit_instrs(edit, edit->delta->applies, edit->delta->change);
      nc_edit_end(edit, !edit->delta->keeps_operands);
   }
   nc_test_case_measure(edit->test_case);
}

/* An edit that Mesa's helpers refuse costs one candidate, and not the search. */
static struct nc_variant *
apply(struct nc_variant *variant, unsigned delta, struct nc_oracle *oracle)
{
   const struct nc_test_case *from = nc_as_test_case(variant);
   struct nc_test_case *copy = nc_test_case_create(from->stages, from->stepped, from->launch,
                                                   from->target, from->guilty_pass);
   struct nc_edit edit = {&deltas[delta], copy, .oracle = oracle, .mode = deltas[delta].mode};
   struct nc_assertion failure;
   if (nc_trap(run_edit, &edit, &failure))
      return &copy->variant;
   ralloc_free(copy);
   return NULL;
}

const struct nc_domain nc_nir_domain = {
   .name = "NIR",
   .unit = "instructions",
   .num_deltas = ARRAY_SIZE(deltas),
   .last_coarse = "sinks-alone",
   .delta_name = delta_name,
   .apply = apply,
};
