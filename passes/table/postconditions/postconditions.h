/* SPDX-License-Identifier: MIT */

/* What a lowering promises that the shader no longer has, and what its arguments forbid it.
 * promises.py and the tables beside it have the rows.
 */
#pragma once

#include "hooks/steps.h"

/* Is told while a test calls the pass again, and then NULL, so that a crash is blamed on that. */
struct nc_blamer {
   void (*blame)(void *data, const char *pass);
   void *data;
};

struct nc_postcondition_query {
   nir_shader *before, *shader;
   const nir_shader_compiler_options *options; /* at the call; `before` may have older ones */
   const uint32_t *args;                       /* of the call */
   bool is_first_call;                         /* of its pass */
   bool has_idle_progress; /* it reports progress, and has not touched the shader */
   const char *pass;
   struct nc_blamer blamer;
};

enum nc_postcondition_rule {
   NC_RULE_GONE,
   NC_RULE_KEPT,      /* there are no fewer than before */
   NC_RULE_NOT_ADDED, /* if there were none, there are none */
   NC_RULE_NO_MORE,   /* there are no more than before */
};

/* Exactly one of the three tests is set. It says whether the rule is about that. */
struct nc_postcondition {
   const char *pass, *citation;
   const char *what; /* names a variable or a shader, or comes before an opcode */
   enum nc_postcondition_rule rule;
   bool (*instr)(const struct nc_postcondition_query *q, nir_instr *instr);
   bool (*variable)(const struct nc_postcondition_query *q, nir_variable *var);
   bool (*shader)(const struct nc_postcondition_query *q);
};

/* Sorted by pass. */
extern const struct nc_postcondition nc_postconditions[];
extern const unsigned nc_num_postconditions;

/* How the kind of such a finding begins. */
#define NC_POSTCONDITION_KIND "postcondition-"

struct nc_broken_promise {
   const char *kind; /* NULL if there is none */
   const char *message, *detail;
};

/* For a step that has ended and left valid IR. Only for a call in a chain are the arguments known,
 * so no other step is held to anything.
 */
struct nc_broken_promise nc_check_postconditions(void *mem_ctx, const struct nc_step *step,
                                                 nir_shader *before, bool touched,
                                                 struct nc_blamer blamer);
