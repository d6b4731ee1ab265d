/* SPDX-License-Identifier: MIT */

/* A check looks at the shader before and after one step, and says what that step broke. */
#pragma once

#include "ir/interface/launch.h"

enum nc_check_id {
   NC_CHECK_INVALID_IR,
   NC_CHECK_ALIGNMENT,
   NC_CHECK_CONTRACT,
   NC_CHECK_MISCOMPILE,
   NC_CHECK_MEMORY,
   NC_CHECK_CRASH,
   NC_CHECK_HANG,
   NC_NUM_CHECKS,
};

#define NC_ALL_CHECKS BITFIELD_MASK(NC_NUM_CHECKS)

/* With one of these on, shaders are run, and `alignment` then checks real addresses too. */
#define NC_RUNNING_CHECKS (BITFIELD_BIT(NC_CHECK_MISCOMPILE) | BITFIELD_BIT(NC_CHECK_MEMORY))

/* A valid shader at one moment. It is a private copy: checks may index it and ask for metadata,
 * but not change what it says. One step's `after` is the next one's `before`, so what a check
 * has worked out is kept here. A snapshot is a ralloc context.
 */
struct nc_snapshot {
   nir_shader *shader;
   const struct nc_interface *interface;
   struct nc_alignment_facts *alignment;
   struct nc_runs *runs;
   bool round_trip_broken;
   bool too_large; /* for Mesa's serializer */
};

struct nc_snapshot *nc_snapshot_take(void *mem_ctx, const nir_shader *shader,
                                     const struct nc_interface *interface);

/* What holds for all of a case's steps. A subject is a ralloc context. */
struct nc_check_context {
   unsigned checks;               /* a bit for each nc_check_id */
   struct util_dynarray launches; /* const struct nc_launch *: those given */
   bool invent;                   /* also make up launches */
   uint32_t seed;
   const nir_shader *library;  /* for functions that are not linked in yet; or NULL */
   struct nc_exec_state *exec; /* the executor's own; starts NULL */
};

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
};

/* Undefined behaviour of the kernel's own. */
struct nc_input_ub {
   const char *kind; /* "race", "out-of-bounds", "misaligned" and so on */
   const char *message;
   bool invented_inputs;
};

/* What the checks make of one step. A verdict is a ralloc context. */
struct nc_verdict {
   struct util_dynarray diagnostics; /* struct nc_diagnostic */
   struct util_dynarray faults;      /* struct nc_input_ub */
   bool compared;                    /* both sides were run and compared */
   const char *not_compared;         /* otherwise why not: a short phrase that many steps share */
};

struct nc_verdict *nc_verdict_create(void *mem_ctx);

/* Runs the subject's checks that compare two valid shaders. */
void nc_judge_step(struct nc_check_context *ctx, struct nc_snapshot *before,
                   struct nc_snapshot *after, struct nc_verdict *verdict);

/* Those checks. */
void nc_check_alignment(struct nc_snapshot *before, struct nc_snapshot *after,
                        struct nc_verdict *verdict);
/* `miscompile`, `memory` and the running half of `alignment`, which share their runs. */
void nc_check_by_running(struct nc_check_context *ctx, struct nc_snapshot *before,
                         struct nc_snapshot *after, struct nc_verdict *verdict);

/* Runs one snapshot on the subject's launches and lists its faults. Sets `not_compared` if a run
 * could not be made or did not end.
 */
void nc_find_kernel_faults(struct nc_check_context *ctx, struct nc_snapshot *snapshot,
                           struct nc_verdict *verdict);

/* The first launch that was given or invented, or else one that was tried in vain; or NULL. */
const struct nc_launch *nc_first_launch(struct nc_check_context *ctx, struct nc_snapshot *snapshot);

/* Runs one test against its expected values. Returns NULL if they hold, else the cause. */
char *nc_run_test(void *mem_ctx, struct nc_snapshot *snapshot, const struct nc_launch *test);

struct nc_check {
   const char *name;
   const char *description;
};
extern const struct nc_check nc_checks[NC_NUM_CHECKS];
