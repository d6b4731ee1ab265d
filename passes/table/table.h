/* SPDX-License-Identifier: MIT */

/* The pass table: every pass that a chain can name, with its arguments and preconditions.
 * gen/ writes most rows at build time, from Mesa's headers and from adapters/.
 */
#pragma once

#include "passes/pipeline.h"
#include "passes/table/properties.h"
#include "support/enum_name.h"

#define NC_MAX_PARAMS 24

enum nc_param_type {
   NC_PARAM_BOOL,
   NC_PARAM_NUMBER, /* from 0 to `max` */
   NC_PARAM_CHOICE, /* one symbol; for a callback, a preset */
   NC_PARAM_FLAGS,  /* any set of symbols */
};

struct nc_param {
   const char *name;
   enum nc_param_type type;
   uint32_t initial, max;
   const struct nc_enum_name *symbols;
   unsigned num_symbols;
   const char *const *definitions; /* for each preset, the C functions that it needs, or NULL */
   const char *c_type;             /* of flags */
   bool fixed;      /* another value changes what the shader means, or suits few shaders */
   bool fuzzed_on;  /* a switch without which the pass changes results */
   unsigned offset; /* of a compiler option, in nir_shader_compiler_options */
};

/* Where a pass belongs in a pipeline, for whoever makes up chains. */
enum nc_phase {
   NC_PHASE_ANY,
   NC_PHASE_VARIABLES, /* has work only while memory is reached through derefs */
   NC_PHASE_LATE,      /* drivers run it last, and so mostly does the fuzzer */
   NC_PHASE_LAST,      /* other passes are not written for what it leaves */
   NC_PHASE_INTERFACE, /* likewise, and it changes what the shader must be given to run */
   NC_PHASE_NONE,      /* for none that is made up */
   NC_PHASE_FLOATS,    /* for hardware without integers: it changes what any other shader means */
   /* The rest are for graphics. */
   NC_PHASE_GRAPHICS,
   NC_PHASE_IO_VARIABLES, /* while inputs and outputs are variables */
   NC_PHASE_IO_LOWERING,
   NC_PHASE_IO_LOWERED,
   NC_PHASE_IO_LAST, /* other passes on IO are not written for what it leaves */
   NC_PHASE_STATE,   /* see nc_pass::applies_state */
};

/* A property that the shader must not have. */
struct nc_precondition {
   enum nc_property property;
   /* The line of Mesa that states it, and the words there. NULL only for a stage, which is our own
    * code and needs what the stages before it leave.
    */
   const char *source, *quote;
   nir_variable_mode modes; /* the memory that counts; if 0, the call's `modes` or else all */
   const char *argument;    /* if set, it holds only for calls in which this has all of `bits` */
   uint32_t bits;           /* or, if there are none, is 0 */
   uint32_t stages;         /* for NC_PROPERTY_OTHER_STAGE, a bit for each that will do */
};

struct nc_call;

/* What specifications/ has made of a shader. */
enum nc_specified {
   NC_SPECIFIED_SAME, /* the call must keep its results */
   NC_SPECIFIED_REWRITTEN,
   NC_SPECIFIED_OPEN, /* the call changes them in a way that nothing defines */
};

struct nc_pass {
   const char *name;
   /* Exactly one of these four. A stage is a part of a front end, and runs steps of its own. */
   bool (*plain)(nir_shader *shader);
   bool (*adapter)(nir_shader *shader, const uint32_t *args);
   bool (*link)(nir_shader *producer, nir_shader *consumer, const uint32_t *args);
   nc_stage_func *stage;

   const struct nc_param *params;
   unsigned num_params;
   enum nc_phase phase;
   uint32_t stages;    /* a bit for each that drivers call it on; 0 for all */
   bool applies_state; /* it changes results on purpose, so its steps are not compared */
   /* Optional: see specifications/specifications.h, and follow.h. */
   enum nc_specified (*specify)(nir_shader *shader, const uint32_t *args);
   void (*observe)(nir_shader *shader);
   bool specifies_state; /* where `specify` changes a shader, so does the pass, on purpose */
   bool (*follow)(const struct nc_call *call, nir_shader *shader, struct nc_interface *interface);
   const struct nc_precondition *preconditions;
   unsigned num_preconditions;

   /* For exported tests: the function to call, or NULL if Mesa does not export the pass, and the
    * C that defines it, or NULL if that is Mesa.
    */
   const char *callee, *definitions;
};

/* A pass and a value for each of its parameters. */
struct nc_call {
   const struct nc_pass *pass;
   uint32_t args[NC_MAX_PARAMS];
};

/* Every row, sorted by name. */
const struct nc_pass *const *nc_passes(unsigned *count);

const struct nc_pass *nc_pass_find(const char *name);

/* The row whose name is closest to a misspelt one, or NULL if none is close. */
const struct nc_pass *nc_pass_nearest(const char *name);

/* Adds a row, which must outlive the process. A constructor may call this:
 *
 *    static const struct nc_pass row = {.name = "drop_stores", .plain = drop_stores};
 *    nc_pass_register(&row);
 */
void nc_pass_register(const struct nc_pass *pass);

/* The fields of nir_shader_compiler_options that a chain's options(...) can set. */
extern const struct nc_param nc_compiler_options[];
extern const unsigned nc_num_compiler_options;
void nc_compiler_option_set(nir_shader_compiler_options *options, const struct nc_param *option,
                            uint32_t value);

/* A call with every default. */
struct nc_call nc_call_default(const struct nc_pass *pass);

/* The call as a chain, without the arguments that have their default. */
char *nc_call_text(void *mem_ctx, const struct nc_call *call);

/* The first of the call's preconditions that the shader misses, or NULL. */
const struct nc_precondition *nc_missed_precondition(const struct nc_call *call,
                                                     nir_shader *shader);

/* The same for a linking pass, which looks at the varyings between its two shaders. */
const struct nc_precondition *
nc_missed_link_precondition(const struct nc_call *call, nir_shader *producer, nir_shader *consumer);

/* Whether the call would change what this shader computes on purpose. */
bool nc_call_applies_state(const struct nc_call *call, nir_shader *shader);

static inline bool
nc_pass_is_for(const struct nc_pass *pass, const nir_shader *shader)
{
   return !pass->stages || (pass->stages & BITFIELD_BIT(shader->info.stage));
}

/* The precondition and its citation, in words that follow "needs". */
char *nc_precondition_text(void *mem_ctx, const struct nc_precondition *precondition);

/* Whether some call of the pass needs a shader without this property. */
bool nc_pass_refuses(const struct nc_pass *pass, enum nc_property property);

/* A value as a chain spells it. */
char *nc_value_text(void *mem_ctx, const struct nc_param *param, uint32_t value);

/* A value as a C expression, with `separator` between flags. */
const char *nc_value_source(void *mem_ctx, const struct nc_param *param, uint32_t value,
                            const char *separator);

/* For `nircheck list passes`. */
void nc_list_passes(FILE *out);
