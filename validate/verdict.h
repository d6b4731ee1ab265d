/* SPDX-License-Identifier: MIT */

/* What the checks make of one step. */
#pragma once

#include "ir/interface/launch.h"

/* What must be there for a check to run. Checks run in this order. */
enum nc_needs {
   NC_NEEDS_ANY_IR,    /* the live shader, valid or not */
   NC_NEEDS_LIVE,      /* the live shader with its metadata, valid and changed, and its snapshot */
   NC_NEEDS_SNAPSHOTS, /* snapshots from before and after a change */
   NC_NEEDS_RUNS,      /* the same, and time to run them */
   NC_NEEDS_PROCESS,   /* nothing of the shader: the runner sees these */
};

/* The table of checks. A row gives the id, name, needs and function, what a report says of a guilty
 * pass, and a description. A check without a function is made by the runner. Two checks may share a
 * function, which then runs once.
 */
/* clang-format off */
#define NC_CHECKS(ROW, ROW_WITHOUT_FUNCTION)                                                       \
   ROW(INVALID_IR, "invalid-ir", NC_NEEDS_ANY_IR, nc_check_valid, "leaves invalid NIR",            \
       "what nir_validate_shader rejects")                                                         \
   ROW(ALIGNMENT, "alignment", NC_NEEDS_SNAPSHOTS, nc_check_alignment,                             \
       "makes a false alignment claim", "an alignment claim that is malformed or false")           \
   ROW(CONTRACT, "contract", NC_NEEDS_LIVE, nc_check_contract, "breaks the contract of a pass",    \
       "a change without progress, stale metadata, a clone or serialization that differs, "        \
       "output that varies")                                                                       \
   ROW(MISCOMPILE, "miscompile", NC_NEEDS_RUNS, nc_check_refinement,                               \
       "changes what a shader computes", "different defined results after a step")                 \
   ROW(MEMORY, "memory", NC_NEEDS_RUNS, nc_check_refinement, "brings in a bad memory access",      \
       "a new out-of-bounds access or use of an uninitialised value")                              \
   ROW_WITHOUT_FUNCTION(CRASH, "crash", "crashes",                                                 \
       "an assertion, signal or sanitizer report (always on)")                                     \
   ROW_WITHOUT_FUNCTION(HANG, "hang", "does not end",                                              \
       "a step, or a loop of steps, that does not end (always on)")                                \
   ROW(CLAIMS, "claims", NC_NEEDS_RUNS, nc_check_claims, "makes a false claim",                    \
       "a flag, range or answer of an analysis that a run shows to be false")
/* clang-format on */

#define NC_CHECK_ID(id, ...) NC_CHECK_##id,
enum nc_check_id {
   NC_CHECKS(NC_CHECK_ID, NC_CHECK_ID) NC_NUM_CHECKS,
};

#define NC_ALL_CHECKS BITFIELD_MASK(NC_NUM_CHECKS)

/* With one of these on, shaders are run, and `alignment` then checks real addresses too. */
#define NC_RUNNING_CHECKS (BITFIELD_BIT(NC_CHECK_MISCOMPILE) | BITFIELD_BIT(NC_CHECK_MEMORY))

/* Why an outcome is unknown. verdict.c has the words. */
enum nc_reason {
   NC_REASON_NONE,    /* the check has not run */
   NC_REASON_NOT_RUN, /* the outcome's `detail` has the interpreter's words */
   NC_REASON_NO_LAUNCH,
   NC_REASON_NO_RESULTS,
   NC_REASON_NOT_REACHED,
   NC_REASON_INPUT_UB,
   NC_REASON_UB_AFTER_GAP,
   NC_REASON_NEW_UB,
   NC_REASON_BROKEN_EARLIER,
   NC_REASON_SUBGROUP_SIZE,
   NC_REASON_DIFFERS_AFTER_UB,
   NC_REASON_GLOBAL_OFFSET,
   NC_REASON_BOUNDS_CHECKS,
   NC_REASON_BUFFER_SIZE,
   NC_REASON_TOO_MANY_DIFFERENCES,
   NC_REASON_FP_DEPENDENT_CONTROL,
   NC_REASON_FP_RANGE,
   NC_REASON_FP_SCATTERS,
   NC_REASON_ORDER,
   NC_REASON_ADDRESSES,
   NC_REASON_POISON,
   NC_REASON_POISON_DEPENDENT_CONTROL,
   NC_REASON_NO_WITNESS,
   NC_REASON_INVALID_AFTER,
   NC_REASON_INVALID_BEFORE,
   NC_REASON_SERIALIZER_LIMIT,
   NC_REASON_TIME_LIMIT,
   NC_REASON_MEMORY_LIMIT,
   NC_REASON_CLAIM_NOT_RUN,
   NC_REASON_CLAIM_ORIGIN,
   NC_REASON_VOLATILE_COURSE,
   NC_REASON_APPLIES_STATE,
};

enum nc_outcome_kind {
   NC_UNKNOWN, /* zero is not a pass */
   NC_EQUAL,
   NC_DIFFERS,
};

enum nc_evidence {
   NC_EXACT,
   NC_WITHIN_TOLERANCE,
};

struct nc_outcome {
   enum nc_outcome_kind kind;
   enum nc_evidence evidence; /* if it is equal */
   enum nc_reason reason;     /* if it is unknown */
   const char *detail;
   bool conflict; /* it is unknown although the two sides were seen to do different things */
   bool partial;  /* it is equal, but some of the step's changes were not put to the test */
   bool proved;   /* it is equal on all inputs, by the solver */
};

static inline struct nc_outcome
nc_unknown(enum nc_reason reason)
{
   return (struct nc_outcome){.reason = reason};
}

/* The outcome of two launches together. */
struct nc_outcome nc_outcome_join(struct nc_outcome earlier, struct nc_outcome later);

/* A short phrase that many steps share, or NULL if it has no reason. */
const char *nc_outcome_reason(const struct nc_outcome *outcome);

/* Something that a step broke. */
struct nc_diagnostic {
   enum nc_check_id check;
   /* The kind of fault, for the signature: an opcode, an intrinsic or an assertion. It holds no
    * SSA name, address or line number.
    */
   const char *kind;
   const char *message;            /* one line */
   const char *detail;             /* more lines, "- " and "+ " marking instructions; or NULL */
   const struct nc_launch *launch; /* the one that shows it, or NULL */
   const char *analysis;           /* the function that is to blame in place of the step, or NULL */
};

/* Undefined behaviour of the kernel's own, which reports call a kernel fault. */
struct nc_input_ub {
   const char *kind; /* "race", "out-of-bounds", "misaligned" and so on */
   const char *message;
   bool invented_inputs;
};

/* A verdict is a ralloc context. */
struct nc_verdict {
   struct nc_outcome checks[NC_NUM_CHECKS];
   struct util_dynarray diagnostics; /* struct nc_diagnostic */
   struct util_dynarray input_ub;    /* struct nc_input_ub */
};

struct nc_verdict *nc_verdict_create(void *mem_ctx);

/* Adds a diagnostic, which makes its check's outcome NC_DIFFERS. */
void nc_verdict_report(struct nc_verdict *verdict, struct nc_diagnostic diagnostic);

/* Makes the check's outcome NC_EQUAL, unless it has reported something. */
void nc_verdict_accept(struct nc_verdict *verdict, enum nc_check_id check);

/* Whether the check has a diagnostic of this kind or, if that is NULL, any. */
bool nc_verdict_has(const struct nc_verdict *verdict, enum nc_check_id check, const char *kind);

/* The reason of the first check that could not decide, or NULL. */
const char *nc_verdict_reason(const struct nc_verdict *verdict);

/* Whether both sides were run, and every check came to a decision. */
bool nc_verdict_compared(const struct nc_verdict *verdict);

/* Whether it was compared, but only in part. */
bool nc_verdict_partial(const struct nc_verdict *verdict);

/* Whether it was compared, and the solver has proved it for all inputs. */
bool nc_verdict_proved(const struct nc_verdict *verdict);
