/* SPDX-License-Identifier: MIT */

/* NIR as the search engine sees it: a shader together with what it takes to run it. */
#pragma once

#include "passes/target.h"
#include "reducer/search.h"

/* A test case is a ralloc context. */
struct nc_test_case {
   struct nc_variant variant;
   nir_shader *shader;
   struct nc_interface *interface;
   struct nc_launch *launch; /* or NULL */

   const struct nc_target *target;
   const char *guilty_pass; /* never used to clean up the shader */
};

/* Copies the shader, interface and launch. */
struct nc_test_case *nc_test_case_create(const nir_shader *shader,
                                         const struct nc_interface *interface,
                                         const struct nc_launch *launch,
                                         const struct nc_target *target, const char *guilty_pass);

/* Works out `variant` anew. */
void nc_test_case_measure(struct nc_test_case *test_case);

/* What the cost of a test case makes of one constant. */
unsigned nc_constant_cost(uint64_t value);

bool nc_has_source_hash(const shader_info *info);

extern const struct nc_domain nc_nir_domain;

static inline struct nc_test_case *
nc_as_test_case(struct nc_variant *variant)
{
   return (struct nc_test_case *)variant;
}
