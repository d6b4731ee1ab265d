/* SPDX-License-Identifier: MIT */

/* The case that runs a rule's shader on one input, and what becomes of one instance of a rule. */
#pragma once

#include "prove/rules/prove.h"
#include "runner/suite.h"

#define NC_NEVER_FIRES "it never fires"

struct nc_rule_settings {
   struct nc_solver_limits limits;
   bool strict_drivers; /* a driver's rule may count on no more than a common one */
};

/* With the rule's own pass if a chain can call that and `alone` is not set, and otherwise with
 * Mesa's matcher and no other rule. The suite gives the target and the limits.
 */
struct nc_case nc_rule_case(void *mem_ctx, const struct nc_suite *suite,
                            const struct nc_rule_instance *instance,
                            const struct nc_rule_input *input, bool alone);

/* FILE:LINE. */
char *nc_rule_location(void *mem_ctx, const struct nc_algebraic_rule *rule);

/* A result with a status and its one step. */
struct nc_result *nc_rule_result(const struct nc_algebraic_rule *rule, unsigned index,
                                 enum nc_status status, const char *reason);

/* Call this only in a child process. If `has_witness` is set, `witness` is tried first. A result
 * with a finding sets it.
 */
struct nc_result *nc_rule_check(const struct nc_suite *suite,
                                const struct nc_rule_settings *settings,
                                const struct nc_algebraic_rule *rule, unsigned index,
                                bool has_witness, struct nc_rule_input *witness);
