/* SPDX-License-Identifier: MIT */

/* Proving or refuting one instance of a rule. Call this only in a child process. */
#pragma once

#include "prove/rules/instance.h"
#include "prove/solver.h"

enum nc_rule_outcome {
   NC_RULE_UNKNOWN,
   NC_RULE_PROVED,
   NC_RULE_REFUTED,
   NC_RULE_NEVER_MATCHES,
};

struct nc_rule_verdict {
   enum nc_rule_outcome outcome;
   const char *reason;         /* for a proof, a note or "" */
   bool never_fires;           /* on the shader made for it */
   struct nc_rule_input input; /* the witness, if it is refuted */
};

/* What a run of the shader for one input shows. */
enum nc_trial {
   NC_TRIAL_AGREES,
   NC_TRIAL_DOES_NOT_FIRE,
   NC_TRIAL_HIDDEN, /* the rule alone gives a wrong result, and its whole pass does not */
   NC_TRIAL_WRONG,
};

struct nc_rule_prover {
   struct nc_solver_limits limits;
   /* The rule is refuted only by what this returns. */
   enum nc_trial (*run)(void *data, const struct nc_rule_input *input);
   bool (*fires)(void *data, const struct nc_rule_input *input);
   void *data;
};

/* The reason belongs to the instance. */
struct nc_rule_verdict nc_prove_rule(struct nc_rule_instance *instance,
                                     const struct nc_rule_prover *prover);

/* The solver's, as text. */
const char *nc_solver_version(void);
