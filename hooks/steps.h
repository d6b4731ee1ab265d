/* SPDX-License-Identifier: MIT */

/* A step is one NIR_PASS call, ours or a driver's. Link-time hooks tell one observer of each. */
#pragma once

#include "ir/compat/compat.h"

#define NC_STEP_NAME_SIZE 96
#define NC_MAX_STEP_DEPTH 32

struct nc_step {
   char name[NC_STEP_NAME_SIZE]; /* PASS#N */
   char pass[NC_STEP_NAME_SIZE];
   unsigned pass_number; /* counts from 0, in the order in which passes first come */
   /* For a pass in our table, the chain that makes this very call, arguments included. */
   const char *chain;
   nir_shader *shader;
   unsigned depth; /* how many steps it runs inside */
   /* Known once it has ended. */
   bool progress;
   bool progress_guessed; /* an older NIR_PASS does not always tell, and `progress` is then true */
   const char *location;  /* "file.c:123" of the call, or NULL */
};

struct nc_observer {
   /* Optional. Returning true leaves the step out. Its shader is not known yet. */
   bool (*skip)(void *data, const struct nc_step *step);
   void (*begin)(void *data, struct nc_step *step);
   /* Validating the shader is left to the observer. */
   void (*end)(void *data, struct nc_step *step);
   /* Optional. Mesa wants `shader` validated, and not for the end of a step. */
   void (*validate)(void *data, nir_shader *shader);
   /* Optional. See nc_step_refuses() and nc_leave_out_pass(). */
   void (*refuses)(void *data, const char *kind, const char *message);
   void (*left_out)(void *data, const char *pass);
   void *data;
};

/* Call before anything of Mesa's. Takes over NIR_SKIP and NIR_DEBUG. */
void nc_steps_init(void);

/* Sets the observer and returns the last one. With none, passes run unwatched and uncounted, as
 * in plain Mesa; so do passes that an observer's own callbacks run.
 */
const struct nc_observer *nc_observe(const struct nc_observer *observer);

/* Call when the pipeline is over. */
void nc_steps_end(void);

/* NIR_PASS for a name that is only known at run time. `chain` may be NULL. */
bool nc_run_step(const char *pass, const char *chain, nir_shader *shader,
                 bool (*run)(nir_shader *, void *), void *data);

/* A step that makes the shader, such as spirv_to_nir: nc_step::shader is NULL as it begins, and
 * stays so if `make` fails. Passes that run inside it are part of it.
 */
nir_shader *nc_run_source_step(const char *name, nir_shader *(*make)(void *), void *data);

/* Call inside a step that turns down a shader which it ought to take: a `crash` finding, which ends
 * the case. `kind` goes into the signature. It returns if no observer judges steps.
 */
void nc_step_refuses(const char *kind, const char *message);

/* Counts a pass that was not run, because the shader misses its precondition. */
void nc_leave_out_pass(const char *pass);

/* For our own NIR_PASS on a Mesa whose macro tells too little. */
#if NC_LACKS_PROGRESS_HOOKS
bool nc_pass_begin(const char *pass, nir_shader *shader);
bool nc_pass_end(nir_shader *shader, bool progress, const char *when);

#define NC_STRING(text) #text
#define NC_LINE(line) NC_STRING(line)
#undef NIR_PASS
#define NIR_PASS(progress, nir, pass, ...)                                                         \
   do {                                                                                            \
      UNUSED bool _;                                                                               \
      if (nc_pass_begin(#pass, nir) &&                                                             \
          nc_pass_end(nir, pass(nir, ##__VA_ARGS__), "in " __FILE__ ":" NC_LINE(__LINE__)))        \
         progress = true;                                                                          \
   } while (0)
#endif

/* What a step's name has after "before:" or "after:", or else all of it. */
static inline const char *
nc_step_proper(const char *name)
{
   const char *colon = strchr(name, ':');
   return colon ? colon + 1 : name;
}

/* Whether the name is of what a pipeline does between two passes. */
static inline bool
nc_is_between_steps(const char *name)
{
   return nc_step_proper(name) != name;
}
