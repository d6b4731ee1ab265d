/* SPDX-License-Identifier: MIT */

/* The table of NIR deltas. A new one is a function that asks the oracle, and a row here. */

#include "reducer/nir/deltas.h"

#include "ir/trap.h"

static const struct delta {
   const char *name;
   void (*run)(struct nc_edit *);
   unsigned mode;
   bool keeps_operands; /* of what it removes, even if nothing else uses them */
} deltas[] = {
   {"uncalled-functions", nc_delta_uncalled_functions, 0, true},
   {"one-invocation", nc_delta_grid, NC_ONE_INVOCATION, true},
   {"sinks", nc_delta_sinks, 0, false},
   {"loops", nc_delta_loops, 0, false},
   {"ifs-to-then", nc_delta_ifs, NC_KEEP_THEN, false},
   {"ifs-to-else", nc_delta_ifs, NC_KEEP_ELSE, false},
   {"values-to-zero", nc_delta_values, 0, false},
   {"values-alone", nc_delta_values, 0, true},
   {"sinks-alone", nc_delta_sinks, 0, true},
#define NUM_COARSE 9

   {"tidy", nc_delta_cleanup, 0, false},
   {"functions", nc_delta_functions, 0, false},
   {"one-round", nc_delta_unloop, NC_FULL_ROUND, false},
   {"unloop", nc_delta_unloop, NC_ALL_BRANCHES, false},
   {"jumps", nc_delta_jumps, 0, false},
   {"bypass-first", nc_delta_bypass, 0, false},
   {"bypass-second", nc_delta_bypass, 1, false},
   {"bypass-third", nc_delta_bypass, 2, false},
   {"values-as-run", nc_delta_observed, 0, false},
   {"values-to-one", nc_delta_values, 1, false},
   {"reuse-last", nc_delta_reuse, 0, false},
   {"reuse-second-last", nc_delta_reuse, 1, false},
   {"merge-into-first", nc_delta_merge_constants, NC_INTO_FIRST, false},
   {"merge-into-last", nc_delta_merge_constants, NC_INTO_LAST, false},
   {"merge-into-previous", nc_delta_merge_constants, NC_INTO_PREVIOUS, false},

   {"first-lane", nc_delta_vectors, NC_FIRST_LANE, false},
   {"low-lanes", nc_delta_vectors, NC_LOW_HALF, false},
   {"high-lanes", nc_delta_vectors, NC_HIGH_HALF, false},
   {"drop-last-lane", nc_delta_vectors, NC_ALL_BUT_LAST, false},
   {"drop-first-lane", nc_delta_vectors, NC_ALL_BUT_FIRST, false},
   {"bit-sizes", nc_delta_bit_sizes, 0, false},

   {"constants-to-zero", nc_delta_constants, NC_TO_ZERO, true},
   {"constants-to-one", nc_delta_constants, NC_TO_ONE, true},
   {"halve-constants", nc_delta_constants, NC_HALVE, true},
   {"round-constants", nc_delta_constants, NC_CLEAR_LOW_BIT, true},
   {"flags", nc_delta_flags, 0, true},

   {"variables", nc_delta_variables, 0, true},
   {"arguments", nc_delta_arguments, 0, true},
   {"bindings", nc_delta_interface, 0, true},
   {"shader-data", nc_delta_shader_data, 0, true},
   {"shader-info", nc_delta_shader_info, 0, true},

   {"fewer-groups", nc_delta_grid, NC_HALF_THE_GROUPS, true},
   {"smaller-groups", nc_delta_grid, NC_HALF_A_GROUP, true},
   {"no-offset", nc_delta_grid, NC_NO_OFFSET, true},
   {"buffers", nc_delta_buffers, 0, true},
   {"inputs-to-zero", nc_delta_inputs, 0, true},
   {"inputs-to-one", nc_delta_inputs, 1, true},
};

struct application {
   const struct delta *delta;
   struct nc_edit edit;
};

static struct application
application_of(unsigned delta, struct nc_test_case *test_case, struct nc_oracle *oracle)
{
   return (struct application){
      .delta = &deltas[delta],
      .edit = {.test_case = test_case,
               .shader = test_case->shader,
               .oracle = oracle,
               .mode = deltas[delta].mode},
   };
}

static const char *
delta_name(unsigned delta)
{
   return deltas[delta].name;
}

static void
run_dry(void *data)
{
   struct application *application = data;
   application->delta->run(&application->edit);
}

static unsigned
count(struct nc_variant *variant, unsigned delta)
{
   struct nc_oracle oracle = {0};
   struct application application = application_of(delta, nc_as_test_case(variant), &oracle);
   struct nc_assertion failure;
   return nc_trap(run_dry, &application, &failure) ? oracle.next : 0;
}

static void
run_edit(void *data)
{
   struct application *application = data;
   nc_edit_begin(&application->edit);
   application->delta->run(&application->edit);
   nc_edit_end(&application->edit, !application->delta->keeps_operands);
   nc_test_case_measure(application->edit.test_case);
}

/* An edit that Mesa's helpers refuse costs one candidate, and not the search. */
static struct nc_variant *
apply(struct nc_variant *variant, unsigned delta, struct nc_oracle *oracle)
{
   const struct nc_test_case *from = nc_as_test_case(variant);
   struct nc_test_case *copy = nc_test_case_create(from->shader, from->interface, from->launch,
                                                   from->target, from->guilty_pass);
   struct application application = application_of(delta, copy, oracle);
   struct nc_assertion failure;
   if (nc_trap(run_edit, &application, &failure))
      return &copy->variant;
   ralloc_free(copy);
   return NULL;
}

const struct nc_domain nc_nir_domain = {
   .name = "NIR",
   .unit = "instructions",
   .num_deltas = ARRAY_SIZE(deltas),
   .num_coarse = NUM_COARSE,
   .delta_name = delta_name,
   .count = count,
   .apply = apply,
};
