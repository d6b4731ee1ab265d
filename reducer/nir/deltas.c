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
} deltas[] = {
#define DELTA(name, run, ...) {name, run, NULL, NULL, __VA_ARGS__},
#define INSTR_DELTA(name, ...) {name, NULL, __VA_ARGS__},
#include "reducer/nir/deltas.inc"
};

static const char *
delta_name(unsigned delta)
{
   return deltas[delta].name;
}

static void
run_edit(void *data)
{
   struct nc_edit *edit = data;
   nc_edit_begin(edit);
   if (edit->delta->run)
      edit->delta->run(edit);
   else
      nc_edit_instrs(edit, edit->delta->applies, edit->delta->change);
   nc_edit_end(edit, !edit->delta->keeps_operands);
   nc_test_case_measure(edit->test_case);
}

/* An edit that Mesa's helpers refuse costs one candidate, and not the search. */
static struct nc_variant *
apply(struct nc_variant *variant, unsigned delta, struct nc_oracle *oracle)
{
   const struct nc_test_case *from = nc_as_test_case(variant);
   struct nc_test_case *copy = nc_test_case_create(from->shader, from->interface, from->launch,
                                                   from->target, from->guilty_pass);
   struct nc_edit edit = {&deltas[delta], copy, copy->shader, oracle, .mode = deltas[delta].mode};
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
