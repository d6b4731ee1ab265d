/* SPDX-License-Identifier: MIT */

/* Applying the deltas of deltas.inc to a test case. */

#include "reducer/nir/deltas.h"

#include "ir/trap.h"

static const struct delta {
   const char *name;
   void (*run)(struct nc_edit *);
   unsigned mode;
   bool keeps_operands; /* of what it removes, even if nothing else uses them */
} deltas[] = {
#define DELTA(...) {__VA_ARGS__},
#include "reducer/nir/deltas.inc"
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
   .last_coarse = "sinks-alone",
   .delta_name = delta_name,
   .count = count,
   .apply = apply,
};
