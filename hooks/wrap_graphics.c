/* SPDX-License-Identifier: MIT */

/* Passes that link two stages, and others that drivers call on graphics shaders without NIR_PASS.
 * Each is wrapped by name, and so is a step wherever it is called. Most do not say whether they
 * have changed anything, and nir_opt_varyings does not count every change.
 */

#include "hooks/stack.h"
#include "support/wrap.h"

#include "nir_xfb_info.h"

bool
nc_is_linking_pass(const char *pass)
{
   static const char *const passes[] = {
      "nir_compact_varyings",
      "nir_link_opt_varyings",
      "nir_link_varying_precision",
      "nir_link_xfb_varyings",
      "nir_lower_io_array_vars_to_elements",
      "nir_lower_io_arrays_to_elements",
      "nir_opt_varyings",
      "nir_remove_unused_varyings",
   };
   /* Every pass asks, so the lengths of these are to be worked out by the compiler. */
   const size_t length = strlen(pass);
#pragma GCC unroll 16
   for (unsigned i = 0; i < ARRAY_SIZE(passes); i++) {
      if (strlen(passes[i]) == length && !strcmp(pass, passes[i]))
         return true;
   }
   return false;
}

/* For a pass that takes only the two shaders, and returns its progress or nothing. */
#define WRAP_REPORTING(name)                                                                       \
   DECLARE_WRAPPED(name);                                                                          \
   static bool call_##name(nir_shader *producer, nir_shader *consumer, UNUSED void *data)          \
   {                                                                                               \
      return __real_##name(producer, consumer);                                                    \
   }                                                                                               \
   bool __wrap_##name(nir_shader *producer, nir_shader *consumer)                                  \
   {                                                                                               \
      return nc_run_linking_step(#name, NULL, producer, consumer, call_##name, NULL);              \
   }

#define WRAP_SILENT(name)                                                                          \
   DECLARE_WRAPPED(name);                                                                          \
   static bool call_##name(nir_shader *producer, nir_shader *consumer, UNUSED void *data)          \
   {                                                                                               \
      __real_##name(producer, consumer);                                                           \
      return true;                                                                                 \
   }                                                                                               \
   void __wrap_##name(nir_shader *producer, nir_shader *consumer)                                  \
   {                                                                                               \
      nc_run_linking_step(#name, NULL, producer, consumer, call_##name, NULL);                     \
   }

WRAP_REPORTING(nir_link_opt_varyings)
WRAP_REPORTING(nir_remove_unused_varyings)
WRAP_SILENT(nir_link_varying_precision)
WRAP_SILENT(nir_link_xfb_varyings)
#if NC_LACKS_nir_lower_io_array_vars_to_elements
WRAP_SILENT(nir_lower_io_arrays_to_elements)
#else
WRAP_SILENT(nir_lower_io_array_vars_to_elements)
#endif

DECLARE_WRAPPED(nir_compact_varyings);

static bool
compact_varyings(nir_shader *producer, nir_shader *consumer, void *default_to_smooth)
{
   __real_nir_compact_varyings(producer, consumer, *(bool *)default_to_smooth);
   return true;
}

void
__wrap_nir_compact_varyings(nir_shader *producer, nir_shader *consumer, bool default_to_smooth)
{
   nc_run_linking_step("nir_compact_varyings", NULL, producer, consumer, compact_varyings,
                       &default_to_smooth);
}

DECLARE_WRAPPED(nir_opt_varyings);

#if NC_LACKS_DEBUG_NO_ALGEBRAIC
#define AND_DEBUG(...)
#else
#define AND_DEBUG(...) , __VA_ARGS__
#endif

struct opt_varyings {
   nir_opt_varyings_progress progress;
   bool spirv;
   unsigned max_uniform_components, max_ubos;
   bool no_algebraic;
};

static bool
opt_varyings(nir_shader *producer, nir_shader *consumer, void *data)
{
   struct opt_varyings *call = data;
   call->progress =
      __real_nir_opt_varyings(producer, consumer, call->spirv, call->max_uniform_components,
                              call->max_ubos AND_DEBUG(call->no_algebraic));
   return call->progress;
}

nir_opt_varyings_progress
__wrap_nir_opt_varyings(nir_shader *producer, nir_shader *consumer, bool spirv,
                        unsigned max_uniform_components,
                        unsigned max_ubos AND_DEBUG(bool no_algebraic))
{
   struct opt_varyings call = {
      .spirv = spirv, max_uniform_components, max_ubos AND_DEBUG(no_algebraic)};
   nc_run_linking_step("nir_opt_varyings", NULL, producer, consumer, opt_varyings, &call);
   return call.progress;
}

/* nir_opt_varyings_bulk is in one file with nir_opt_varyings, so the linker cannot redirect those
 * calls. But once each shader has been optimized, they are all that it does between its calls of
 * `optimize`, until it vectorizes IO again. Each such stretch is a step on all the shaders.
 */
static _Thread_local struct bulk {
   nir_shader *shaders[NC_MAX_STEP_SHADERS + 1];
   unsigned unoptimized;
   void (*optimize)(nir_shader *, void *);
   bool in_step;
} bulk;

static void
end_bulk_step(void)
{
   if (bulk.in_step) {
      bulk.in_step = false;
      nc_pass_end(bulk.shaders[0], true, NULL);
   }
}

void
nc_end_bulk_linking_at(const char *name)
{
   if (bulk.in_step && !strcmp(name, "nir_opt_vectorize_io"))
      end_bulk_step();
}

#if !NC_LACKS_nir_opt_varyings_bulk
DECLARE_WRAPPED(nir_opt_varyings_bulk);

static void
optimize_between_steps(nir_shader *shader, void *data)
{
   end_bulk_step();
   bulk.optimize(shader, data);
   bulk.unoptimized -= bulk.unoptimized > 0;
   if (!bulk.unoptimized)
      bulk.in_step = nc_begin_unreported_step("nir_opt_varyings", NULL, bulk.shaders, true);
}

void
__wrap_nir_opt_varyings_bulk(nir_shader **shaders, uint32_t count, bool spirv,
                             unsigned max_uniform_components, unsigned max_ubos,
                             void (*optimize)(nir_shader *, void *), void *data)
{
   const bool observed = nc_steps_observed() && count <= NC_MAX_STEP_SHADERS;
   if (observed) {
      bulk = (struct bulk){.unoptimized = count, .optimize = optimize};
      memcpy(bulk.shaders, shaders, count * sizeof(nir_shader *));
   }
   __real_nir_opt_varyings_bulk(shaders, count, spirv, max_uniform_components, max_ubos,
                                observed ? optimize_between_steps : optimize, data);
   if (observed)
      end_bulk_step();
}
#endif

/* Inside another step on its shader, a pass of those below is part of that. */
#define RUN_BARE(name, shader, call)                                                               \
   do {                                                                                            \
      const bool is_step = nc_steps_observed() && !nc_in_step_on(shader);                          \
      if (is_step && !nc_begin_unreported_step(name, NULL, (nir_shader *[]){shader, NULL}, false)) \
         break;                                                                                    \
      call;                                                                                        \
      if (is_step)                                                                                 \
         nc_pass_end(shader, true, NULL);                                                          \
   } while (0)

#define WRAP_BARE(name)                                                                            \
   DECLARE_WRAPPED(name);                                                                          \
   void __wrap_##name(nir_shader *shader)                                                          \
   {                                                                                               \
      RUN_BARE(#name, shader, __real_##name(shader));                                              \
   }

WRAP_BARE(nir_gather_xfb_info_from_intrinsics)
WRAP_BARE(nir_shader_gather_xfb_info)
#if !NC_LACKS_nir_merge_clip_cull_distance_vars
WRAP_BARE(nir_gather_clip_cull_distance_sizes_from_vars)
#endif

DECLARE_WRAPPED(nir_gather_xfb_info_with_varyings);
DECLARE_WRAPPED(nir_io_add_intrinsic_xfb_info);
DECLARE_WRAPPED(nir_recompute_io_bases);

void
__wrap_nir_gather_xfb_info_with_varyings(nir_shader *shader, void *mem_ctx,
                                         nir_xfb_varyings_info **varyings)
{
   RUN_BARE("nir_gather_xfb_info_with_varyings", shader,
            __real_nir_gather_xfb_info_with_varyings(shader, mem_ctx, varyings));
}

bool
__wrap_nir_io_add_intrinsic_xfb_info(nir_shader *shader)
{
   bool progress = false;
   RUN_BARE("nir_io_add_intrinsic_xfb_info", shader,
            progress = __real_nir_io_add_intrinsic_xfb_info(shader));
   return progress;
}

bool
__wrap_nir_recompute_io_bases(nir_shader *shader, nir_variable_mode modes)
{
   bool progress = false;
   RUN_BARE("nir_recompute_io_bases", shader,
            progress = __real_nir_recompute_io_bases(shader, modes));
   return progress;
}
