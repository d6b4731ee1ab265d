/* SPDX-License-Identifier: MIT */

/* A step is one NIR_PASS call, ours or a driver's. Link-time hooks tell observers of each.
 *
 * This library needs nothing but Mesa. It installs no signal handler, sets no limit and never
 * exits, so a driver under any application can be linked with it.
 */
#pragma once

#include "hooks/step_id.h"
#include "ir/compat/compat.h"

#define NC_MAX_STEP_DEPTH 32
#define NC_MAX_STEP_SHADERS 5

struct nc_step {
   struct nc_step_id id;
   unsigned pass_number; /* counts from 0, in the order in which passes first come */
   /* For a pass in our table, the chain that makes this very call, arguments included. */
   const char *chain;
   union {
      nir_shader *shader;
      /* A linking step has several, producer first, and so may the step that makes a pipeline's
       * shaders. NULL ends them.
       */
      nir_shader *shaders[NC_MAX_STEP_SHADERS + 1];
   };
   unsigned depth;         /* how many steps it runs inside */
   unsigned num_observers; /* that saw it begin; only those see it end */
   /* Known once it has ended. */
   bool progress;
   bool
      progress_guessed; /* the pass, or an older NIR_PASS, does not tell; `progress` is then true */
   const char *call_site; /* a string literal that ends in " PATH:LINE", or NULL */
};

#define nc_foreach_step_shader(shader, step)                                                       \
   for (nir_shader *const *nc_next = (step)->shaders, *(shader); ((shader) = *nc_next); nc_next++)

/* Every callback is optional. Passes that one of them runs are not observed. */
struct nc_observer {
   /* Returning true leaves the step out. Its shader is not known yet. */
   bool (*skip)(void *data, const struct nc_step *step);
   void (*begin)(void *data, struct nc_step *step);
   /* Validating the shader is left to the observers. */
   void (*end)(void *data, struct nc_step *step);
   /* Mesa wants `shader` validated, and not for the end of a step. */
   void (*validate)(void *data, nir_shader *shader);
   /* See nc_step_refuses() and nc_leave_out_pass(). */
   void (*refuses)(void *data, const char *kind, const char *message);
   void (*left_out)(void *data, const char *pass);
   void *data;
};

/* Call before anything of Mesa's. Takes over NIR_SKIP and NIR_DEBUG. */
void nc_steps_init(void);

/* Observers belong to a thread, and are told in the order in which they were added. One that is
 * added while a step begins is told of that too. With none, passes run as in plain Mesa.
 */
void nc_add_observer(const struct nc_observer *observer);

/* While paused, passes run as in plain Mesa and are not counted. Returns the earlier setting. */
bool nc_pause_observers(bool paused);

/* Call when the pipeline is over. */
void nc_steps_end(void);

/* NIR_PASS for a name that is only known at run time. `chain` may be NULL. */
bool nc_run_step(const char *pass, const char *chain, nir_shader *shader,
                 bool (*run)(nir_shader *, void *), void *data);

/* A step on two adjacent stages, which are judged together. Mesa's own linking passes are such
 * steps wherever they are called; this gives one its `chain`, or makes another function one.
 */
bool nc_run_linking_step(const char *pass, const char *chain, nir_shader *producer,
                         nir_shader *consumer, bool (*run)(nir_shader *, nir_shader *, void *),
                         void *data);

/* The same for any number of stages. NULL ends `shaders`. */
bool nc_run_joint_step(const char *pass, const char *chain, nir_shader *const *shaders,
                       bool (*run)(void *), void *data);

/* Whether the hooks make a linking step of this pass. */
bool nc_is_linking_pass(const char *pass);

/* A step that makes the shader, or all of a pipeline's, such as spirv_to_nir. nc_step::shaders is
 * empty as it begins, and `make` fills it in unless it fails. Passes that run inside are part of
 * it.
 */
void nc_run_source_step(const char *name, void (*make)(void *data, nir_shader **shaders),
                        void *data);

/* Call inside a step that turns down a shader which it ought to take: a `crash` finding, which ends
 * the case. `kind` goes into the signature. It returns if no observer judges steps.
 */
void nc_step_refuses(const char *kind, const char *message);

/* Counts a pass that was not run, because the shader misses its precondition. */
void nc_leave_out_pass(const char *pass);

/* The two halves of a step of our own. The first returns whether it is to run, and the second
 * `progress`. `when` becomes its `call_site`.
 */
bool nc_pass_begin(const char *pass, const char *chain, nir_shader *shader);
bool nc_pass_end(nir_shader *shader, bool progress, const char *when);

#include "ir/compat/older_nir_pass.h"
