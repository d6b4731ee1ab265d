/* SPDX-License-Identifier: MIT */

/* The baseline of bench_overhead.py: `plain TARGET PATH...` runs every entry point through the same
 * pipeline as nircheck does, with Mesa's own validation and no observer. Mesa aborts on some, so
 * each gets a process.
 */

#include <unistd.h>

#include "runner/suite.h"
#include "support/process.h"

static void
run_entry(const struct nc_target *target, const struct nc_module *module,
          const struct nc_entry *entry)
{
   nc_pipeline_prepare(target, module);
   const pid_t pid = nc_fork();
   if (pid == 0) {
      nc_pipeline_run(&(struct nc_pipeline){.target = target, .module = module, .entry = entry});
      _exit(0);
   }
   nc_wait(pid);
}

int
main(int argc, char **argv)
{
   char *error = "usage: plain TARGET PATH...";
   glsl_type_singleton_init_or_ref();
   const struct nc_target *target = argc > 2 ? nc_target_create(NULL, argv[1], &error) : NULL;
   if (!target) {
      fprintf(stderr, "%s\n", error);
      return 2;
   }

   struct nc_suite suite = {0};
   nc_find_sources(NULL, (const char *const *)argv + 2, argc - 2, NULL, &suite.sources);
   util_dynarray_foreach(&suite.sources, struct nc_source, source) {
      void *mem_ctx = ralloc_context(NULL);
      const struct nc_module *module = nc_suite_load(mem_ctx, &suite, source, target);
      util_dynarray_foreach(&module->entries, struct nc_entry, entry) {
         if (!module->error && !module->skip && !entry->skip)
            run_entry(target, module, entry);
      }
      ralloc_free(mem_ctx);
   }
   return 0;
}
