/* SPDX-License-Identifier: MIT */

/* Finding the step at which a failure starts, and the earlier steps that it needs. */
#pragma once

#include "reducer/bisect/needs.h"

/* A bisection is a ralloc context. */
struct nc_bisection {
   const char *error; /* why there is no result, or NULL */
   bool no_failure;   /* that is the reason */

   const char *step; /* the first after which the failure shows */
   unsigned earlier; /* steps before it */
   /* const char *: earlier steps without which all goes well, and without which nothing can be said
    */
   struct util_dynarray needed, required;
   enum nc_stop stop;
};

/* For a finding of our own checks. `seconds` bounds the search, unless it is 0. */
struct nc_bisection *nc_bisect_finding(void *mem_ctx, const struct nc_case *c,
                                       const struct nc_finding *finding, double seconds);

/* For a failure that a program judges, as for `git bisect run`. `command` ends in NULL, and gets
 * the path of a shader as one more argument.
 */
struct nc_bisection *nc_bisect_command(void *mem_ctx, const struct nc_case *c,
                                       const char *const *command, double seconds);

/* What those two share. Runs the search and fills in all but `error`. With no goal, the last step
 * that the failure needs is the one to blame.
 */
void nc_bisection_fill(struct nc_bisection *bisection, struct nc_needs_search *search);
