/* SPDX-License-Identifier: MIT */

/* The generator behind libFuzzer's interface, which AFL++ speaks too. An input is first run as any
 * case is, in a child with every check. The engine cannot see into a child, so an input that passes
 * is then run again here, unchecked, for its edge coverage.
 */

#include "fuzz/make_case.h"
#include "reducer/reduce.h"
#include "report/folder.h"

#define TIMEOUT_SECONDS 2
#define REDUCING_SECONDS 20

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static struct nc_suite suite;
static struct nc_fuzz_plan plan = {
   .suite = &suite, .sources = NC_FUZZ_GENERATE | NC_FUZZ_VARY, .stages = UINT32_MAX};
static const struct nc_baseline *baseline;
static const char *output;

/* libFuzzer leaves arguments that start with two dashes to us. */
static const char *
argument(char **argv, const char *prefix, const char *otherwise)
{
   for (; *argv; argv++) {
      if (!strncmp(*argv, prefix, strlen(prefix)))
         return *argv + strlen(prefix);
   }
   return otherwise;
}

int
LLVMFuzzerInitialize(UNUSED int *argc, char ***argv)
{
   nc_steps_init();
   glsl_type_singleton_init_or_ref();

   static void *mem_ctx;
   mem_ctx = ralloc_context(NULL);
   char *error = NULL;
   const struct nc_target *target =
      nc_target_create(mem_ctx, argument(*argv, "--target=", "generic"), &error);
   const char *known = argument(*argv, "--baseline=", NULL);
   if (!target || (known && !(baseline = nc_baseline_read(mem_ctx, known, &error)))) {
      fprintf(stderr, "nircheck: %s\n", error);
      exit(2);
   }

   util_dynarray_init(&suite.targets, mem_ctx);
   nc_append(&suite.targets, const struct nc_target *, target);
   suite.prototype =
      (struct nc_case){.name = "fuzz", .checks = NC_ALL_CHECKS, .timeout = TIMEOUT_SECONDS};
   plan.focus = argument(*argv, "--focus=", NULL);
   output = argument(*argv, "--output=", "nircheck-out");
   return 0;
}

static NORETURN void
report(const struct nc_case *c, const struct nc_finding *finding)
{
   fprintf(stderr, "FAIL %s  %s\n  %s\n  signature: %s\n", nc_checks[finding->check].name,
           finding->step, finding->message, finding->signature);
   const struct nc_reduce_options options = {
      .output = output, .time = REDUCING_SECONDS, .nir_only = true};
   char *error;
   const struct nc_reduction reduction = nc_folder_open(NULL, output, &error)
                                            ? nc_reduce(NULL, c, finding, &options)
                                            : (struct nc_reduction){.note = error};
   if (reduction.reproducer)
      fprintf(stderr, "  nircheck replay %s/%s\n", output, reduction.reproducer);
   else
      fprintf(stderr, "  not reduced: %s\n", reduction.note);
   abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
   void *mem_ctx = ralloc_context(NULL);
   bool in_mesa;
   struct nc_made_case made = nc_make_case(mem_ctx, &plan, bytes, size, &in_mesa);
   const struct nc_result *result = made.discarded ? NULL : nc_case_run(mem_ctx, &made.c);
   if (result) {
      util_dynarray_foreach(&result->findings, struct nc_finding, finding) {
         if (!nc_baseline_accepts_anywhere(baseline, finding->signature))
            report(&made.c, finding);
      }
   }
   if (result && result->status == NC_PASS) {
      made.c.pipeline.mem_ctx = mem_ctx;
      nc_pipeline_run(&made.c.pipeline);
   }
   ralloc_free(mem_ctx);
   return 0;
}
