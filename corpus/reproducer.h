/* SPDX-License-Identifier: MIT */

/* A reproducer is one text file: the NIR just before the failing step, among comments that say how
 * to run that step again. docs/reducing.md describes the format.
 */
#pragma once

#include "ir/interface/launch.h"

/* Version 2 is for several stages. Whatever has only one is still written as version 1. */
#define NC_REPRODUCER_VERSION 2

/* Any pointer but `signature`, `target` and `step` may be NULL. Arrays have an element for each
 * stage, in the order in which they run.
 */
struct nc_reproducer {
   /* What was found, and where. */
   const char *signature, *check, *message;
   const char *mesa;   /* its version */
   const char *origin; /* the case's name */

   const char *target; /* as --target takes it */
   unsigned address_bits;
   bool natural_arg_align;
   uint32_t seed;
   double timeout;     /* CPU seconds after which a hang is one, or 0 */
   uint32_t megabytes; /* the limit on memory that the step runs into, or 0 */

   const char *step;     /* PASS#N */
   const char *location; /* "file.c:123" of the call */
   const char *follows;  /* the pass before it, to know the call by if its number moves */
   const char *chain;    /* for a pass in our table, the chain that makes this call */

   /* The step's input. Without `nir`, the carrier alone shows the finding. */
   const char *nir; /* of each stage, as nc_split_stages() takes it */
   unsigned stages; /* a bit for each of those that the step works on; 0 for all */
   nir_metadata metadata;
   union {
      struct nc_interface *interface, *interfaces[NC_MAX_STAGES];
   };
   const struct nc_launch *launch;

   /* Without `chain`, an input that takes the pipeline to the step: `spirv`, `nir` or
    * `shader_test`.
    */
   struct nc_carrier {
      const char *spirv[NC_MAX_STAGES]; /* assembly */
      const char *entry[NC_MAX_STAGES];
      const char *nir;
      const char *shader_test;
      struct nc_interface *interfaces[NC_MAX_STAGES];
      const char *passes; /* in place of the target's pipeline; with `chain`, only for the record */
      bool no_front_end;
      const struct nc_launch *launch; /* that showed the finding, until the reduction is finished */
   } carrier;
};

/* Sets `nir` and `interfaces`, which are not copied. */
void nc_reproducer_set_stages(void *mem_ctx, struct nc_reproducer *reproducer,
                              const struct nc_stage *list);

/* Whether `text` is spelled as a signature is, which makes it safe as a folder's name. */
bool nc_is_signature(const char *text);

/* Whether `text` claims to be a reproducer, of any version. */
bool nc_is_reproducer(const char *text);

char *nc_reproducer_write(void *mem_ctx, const struct nc_reproducer *reproducer);

/* On failure returns NULL and sets `error` to "LINE: cause". The result's `nir` is all of `text`,
 * so that the NIR reader's errors have the file's line numbers.
 */
struct nc_reproducer *nc_reproducer_read(void *mem_ctx, const char *text, char **error);

/* A bound shader has the same form, and a heading of its own. It is no finding's, and needs no
 * field: it is NIR that has kept its interface, and so can be run. Its neighbours go with it.
 */
bool nc_is_bound_shader(const char *text);
char *nc_bound_shader_write(void *mem_ctx, const nir_shader *shader,
                            const struct nc_interface *interface);
struct nc_reproducer *nc_bound_shader_read(void *mem_ctx, const char *text, char **error);
