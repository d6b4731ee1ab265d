/* SPDX-License-Identifier: MIT */

/* NIR as the search engine sees it: a step's shaders together with what it takes to run them. */
#pragma once

#include "passes/target.h"
#include "reducer/search.h"

/* A test case is a ralloc context. */
struct nc_test_case {
   struct nc_variant variant;
   struct nc_stage stages[NC_MAX_STAGES]; /* their interfaces have no neighbours */
   unsigned stepped;                      /* a bit for each stage that the step works on */
   struct nc_launch *launch;              /* or NULL */

   const struct nc_target *target;
   const char *guilty_pass; /* never used to clean up the shader */
};

/* Copies the list of stages and the launch. */
struct nc_test_case *nc_test_case_create(const struct nc_stage *stages, unsigned stepped,
                                         const struct nc_launch *launch,
                                         const struct nc_target *target, const char *guilty_pass);

/* A copy without the first stage, and then without a launch; or without the last. NULL if the step
 * works on that one.
 */
struct nc_test_case *nc_test_case_without_stage(const struct nc_test_case *test_case, bool first);

/* Takes an argument out of each stage's interface, and out of the launch. */
void nc_test_case_remove_argument(struct nc_test_case *test_case, unsigned index);

/* Works out `variant` anew. */
void nc_test_case_measure(struct nc_test_case *test_case);

/* What the cost of a test case makes of one constant. */
unsigned nc_constant_cost(uint64_t value);

bool nc_has_source_hash(const shader_info *info);

/* That the shader is said to read and to write. */
unsigned nc_count_io_slots(const shader_info *info);

extern const struct nc_domain nc_nir_domain;

static inline struct nc_test_case *
nc_as_test_case(struct nc_variant *variant)
{
   return (struct nc_test_case *)variant;
}
