/* SPDX-License-Identifier: MIT */

/* From a suite's files to its cases. */

#include "runner/suite.h"

#include "corpus/spirv/specialization.h"

struct nc_module *
nc_suite_load(void *mem_ctx, const struct nc_suite *suite, const struct nc_source *source,
              const struct nc_target *target)
{
   struct nc_caps caps = target->caps;
   caps.generic_pointers &= caps.address_bits == 64;
   struct nc_module *module = nc_module_load(mem_ctx, source, &caps, &suite->flags);

   struct util_dynarray specs = nc_array(module);
   util_dynarray_append_dynarray(&specs, &source->specs);
   if (suite->prototype.specs)
      util_dynarray_append_dynarray(&specs, suite->prototype.specs);
   nc_module_specialize(module, &specs);
   return module;
}

struct nc_case
nc_suite_case(void *mem_ctx, const struct nc_suite *suite, const struct nc_module *module,
              const struct nc_entry *entry, const struct nc_target *target)
{
   struct nc_case c = suite->prototype;
   c.name = ralloc_asprintf(mem_ctx, "%s/%s/%s", target->name, module->source->name, entry->name);
   c.pipeline.target = target;
   c.pipeline.module = module;
   c.pipeline.entry = entry;
   if (!suite->ignore_headers)
      c.launches = entry->launches;
   return c;
}
