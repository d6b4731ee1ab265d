/* SPDX-License-Identifier: MIT */

#include "validate/verdict.h"

static const char *const reasons[] = {
   [NC_REASON_NO_LAUNCH] = "it has no launch",
   [NC_REASON_NO_RESULTS] = "it stores nothing defined",
   [NC_REASON_NOT_REACHED] = "what the step changed never ran, or never reached a result",
   [NC_REASON_INPUT_UB] = "the kernel has undefined behaviour",
   [NC_REASON_UB_AFTER_GAP] = "undefined behaviour first shows after a step that could not be run",
   [NC_REASON_NEW_UB] = "the shader has undefined behaviour that it did not start with",
   [NC_REASON_BROKEN_EARLIER] = "an earlier step broke the shader",
   [NC_REASON_SUBGROUP_SIZE] = "the shader cannot be run at its new subgroup size",
   [NC_REASON_DIFFERS_AFTER_UB] = "the runs differ, but the shader already had undefined behaviour",
   [NC_REASON_GLOBAL_OFFSET] = "the step takes the global offset to be zero",
   [NC_REASON_BOUNDS_CHECKS] =
      "the step adds bounds checks, and an access was out of bounds already",
   [NC_REASON_BUFFER_SIZE] = "the step changes the size of a buffer",
   [NC_REASON_TOO_MANY_DIFFERENCES] = "too many results differ",
   [NC_REASON_FP_DEPENDENT_CONTROL] = "its course depends on floats that NIR leaves open",
   [NC_REASON_FP_RANGE] = "a float that differs is too large, small or ill-conditioned to bound",
   [NC_REASON_FP_SCATTERS] = "a result that differs moves too far with rounding errors to bound",
   [NC_REASON_ORDER] = "a result that differs depends on the order of invocations",
   [NC_REASON_ADDRESSES] = "a result that differs depends on where variables lie",
   [NC_REASON_POISON] = "a result that differs is computed from poison",
   [NC_REASON_POISON_DEPENDENT_CONTROL] = "its course depends on poison",
   [NC_REASON_NO_WITNESS] =
      "the step uses an undefined value, but none that was tried changes a result",
   [NC_REASON_INVALID_AFTER] = "the step left invalid IR",
   [NC_REASON_INVALID_BEFORE] = "the step began on invalid IR inside another",
   [NC_REASON_SERIALIZER_LIMIT] = "the shader is too large for Mesa's serializer",
   [NC_REASON_TIME_LIMIT] = "the case's checks ran out of time",
   [NC_REASON_MEMORY_LIMIT] = "the checks need more memory than --memory allows",
   [NC_REASON_CLAIM_NOT_RUN] = "no run could test the step's claims",
   [NC_REASON_CLAIM_ORIGIN] = "a claim is false, and may have been so before the step",
   [NC_REASON_VOLATILE_COURSE] =
      "volatile accesses differ, but depend on floats or the order of invocations",
   [NC_REASON_APPLIES_STATE] = "the step changes results on purpose",
};

/* A launch that says nothing gives way to one that agrees, but that hides none that differed. */
static unsigned
weight(const struct nc_outcome *outcome)
{
   return outcome->kind == NC_DIFFERS ? 3 : outcome->conflict ? 2 : outcome->kind == NC_EQUAL;
}

struct nc_outcome
nc_outcome_join(struct nc_outcome earlier, struct nc_outcome later)
{
   struct nc_outcome joined = weight(&later) >= weight(&earlier) ? later : earlier;
   joined.evidence = MAX2(earlier.evidence, later.evidence);
   return joined;
}

const char *
nc_outcome_reason(const struct nc_outcome *outcome)
{
   return outcome->reason == NC_REASON_NOT_RUN ? outcome->detail : reasons[outcome->reason];
}

struct nc_verdict *
nc_verdict_create(void *mem_ctx)
{
   struct nc_verdict *verdict = rzalloc(mem_ctx, struct nc_verdict);
   util_dynarray_init(&verdict->diagnostics, verdict);
   util_dynarray_init(&verdict->input_ub, verdict);
   return verdict;
}

void
nc_verdict_report(struct nc_verdict *verdict, struct nc_diagnostic diagnostic)
{
   nc_append(&verdict->diagnostics, struct nc_diagnostic, diagnostic);
   verdict->checks[diagnostic.check].kind = NC_DIFFERS;
}

void
nc_verdict_accept(struct nc_verdict *verdict, enum nc_check_id check)
{
   verdict->checks[check].kind = MAX2(verdict->checks[check].kind, NC_EQUAL);
}

bool
nc_verdict_has(const struct nc_verdict *verdict, enum nc_check_id check, const char *kind)
{
   util_dynarray_foreach(&verdict->diagnostics, struct nc_diagnostic, diagnostic) {
      if (diagnostic->check == check && (!kind || !strcmp(diagnostic->kind, kind)))
         return true;
   }
   return false;
}

const char *
nc_verdict_reason(const struct nc_verdict *verdict)
{
   for (unsigned check = 0; check < NC_NUM_CHECKS; check++) {
      if (verdict->checks[check].reason)
         return nc_outcome_reason(&verdict->checks[check]);
   }
   return NULL;
}

bool
nc_verdict_compared(const struct nc_verdict *verdict)
{
   return verdict->checks[NC_CHECK_MISCOMPILE].kind != NC_UNKNOWN && !nc_verdict_reason(verdict);
}

bool
nc_verdict_partial(const struct nc_verdict *verdict)
{
   return nc_verdict_compared(verdict) && verdict->checks[NC_CHECK_MISCOMPILE].partial;
}

bool
nc_verdict_proved(const struct nc_verdict *verdict)
{
   return nc_verdict_compared(verdict) && verdict->checks[NC_CHECK_MISCOMPILE].proved;
}
