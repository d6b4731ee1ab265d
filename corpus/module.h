/* SPDX-License-Identifier: MIT */

/* A source file made ready to run: valid SPIR-V, or NIR text, and its entry points. */
#pragma once

#include "corpus/source.h"
#include "ir/interface/launch.h"

/* What a target has. Source is compiled for it, and so takes the right path at each #ifdef. */
struct nc_caps {
   unsigned address_bits;
   bool fp16, fp64, int64_atomics, images, subgroups, generic_pointers;
   bool ordered_atomics; /* OpenCL C 3.0's orders and scopes, beyond relaxed in a workgroup */
   bool glsl;            /* it compiles GLSL itself, and takes no SPIR-V */
};

enum nc_environment {
   NC_ENV_OPENCL,
   NC_ENV_VULKAN,
   NC_ENV_NIR,
   NC_ENV_GLSL,
};

struct nc_entry {
   const char *name;  /* unique in its module; for NIR text "main" */
   const char *skip;  /* why it cannot be a case, such as a ray tracing stage, or NULL */
   const char *error; /* bad input in this entry point alone; then `skip` says the same */
   mesa_shader_stage stage;
   const char *spirv_name; /* which several stages may share */
   uint32_t function;      /* its <id> */
   /* For OpenCL, the arguments and no rows. For NIR text, the interface in its header, or NULL. */
   struct nc_interface *interface;
   struct util_dynarray launches;           /* const struct nc_launch *, from the file's header */
   const struct nc_printed_shader *printed; /* its part of a log, or NULL */
};

struct nc_entry_point {
   const struct nc_module *module;
   const struct nc_entry *entry;
};

struct nc_module {
   const struct nc_source *source;
   const char *error; /* bad input: the file and the cause */
   const char *skip;  /* good input that cannot be built for this target, and why */
   enum nc_environment environment;
   unsigned address_bits; /* of OpenCL's pointers */
   const uint32_t *words; /* SPIR-V in host byte order */
   size_t num_words;
   const char *unvalidated;      /* what in them is newer than the validator, or NULL */
   const char *text;             /* NIR; or for GLSL, a shader test */
   const char *recorded;         /* the state of its pipeline, or NULL: see fossilize/fossilize.h */
   struct util_dynarray entries; /* struct nc_entry */
   /* A linked pipeline has these in place of words, in the order in which they run, and one
    * entry point, NC_PIPELINE_ENTRY.
    */
   unsigned num_stages;
   struct nc_entry_point stages[NC_MAX_STAGES];
};

/* Compiles or reads `source`, and validates it. `flags` holds const char *, from -I, -D and
 * --cl-options. Never NULL: see `error` and `skip`.
 */
struct nc_module *nc_module_load(void *mem_ctx, const struct nc_source *source,
                                 const struct nc_caps *caps, const struct util_dynarray *flags);

/* The same for SPIR-V in memory, which the module goes on pointing to. */
struct nc_module *nc_module_from_spirv(void *mem_ctx, const struct nc_source *source,
                                       const uint32_t *words, size_t num_words);

/* The module of a pipeline, from those of its sources' stages. They become its children. */
struct nc_module *nc_module_link(void *mem_ctx, const struct nc_source *source,
                                 struct nc_module *const *modules);

/* The NIR of an entry point, on the lines that it has in its file. */
const char *nc_entry_text(void *mem_ctx, struct nc_entry_point point);

/* Whether the module declares this SpvCapability. */
bool nc_module_declares(const struct nc_module *module, unsigned capability);
