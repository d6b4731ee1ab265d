/* SPDX-License-Identifier: MIT */

/* From a suite's files to its cases. */

#include "runner/suite.h"

#include "corpus/spirv/specialization.h"

struct nc_module *
nc_suite_load(void *mem_ctx, const struct nc_suite *suite, const struct nc_source *source,
              const struct nc_target *target)
{
   if (source->format == NC_FORMAT_PIPELINE) {
      struct util_dynarray modules = nc_array(mem_ctx);
      util_dynarray_foreach(&source->stages, struct nc_source, stage)
         nc_append(&modules, struct nc_module *, nc_suite_load(mem_ctx, suite, stage, target));
      struct nc_module *linked = nc_module_link(mem_ctx, source, modules.data);
      util_dynarray_fini(&modules);
      return linked;
   }

   struct nc_caps caps = target->caps;
   caps.generic_pointers &= caps.address_bits == 64;
   struct nc_module *module = nc_module_load(mem_ctx, source, &caps, &suite->flags);

   struct util_dynarray specs = nc_array(module);
   util_dynarray_append_dynarray(&specs, &source->specs);
   if (suite->prototype.specs)
      util_dynarray_append_dynarray(&specs, suite->prototype.specs);
   nc_module_specialize(module, &specs);
   for (unsigned i = 0; source->in_archive && i < module->num_stages && !module->error; i++) {
      struct nc_module *stage = (struct nc_module *)module->stages[i].module;
      nc_module_specialize(stage, &specs);
      module->error = stage->error;
   }
   return module;
}

struct nc_case
nc_suite_case(void *mem_ctx, const struct nc_suite *suite, const struct nc_module *module,
              const struct nc_entry *entry, const struct nc_target *target)
{
   struct nc_case c = suite->prototype;
   const struct nc_source *source = module->source;
   c.name = source->format == NC_FORMAT_PIPELINE
               ? ralloc_asprintf(mem_ctx, "%s/%s", target->name, source->name)
               : ralloc_asprintf(mem_ctx, "%s/%s/%s", target->name, source->name, entry->name);
   c.pipeline.target = target;
   c.pipeline.module = module;
   c.pipeline.entry = entry;
   c.pipeline.wants_frame = !suite->ignore_headers;
   if (!suite->ignore_headers)
      c.launches = entry->launches;
   return c;
}
