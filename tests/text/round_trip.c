/* SPDX-License-Identifier: MIT */

/* The proof that NIR text loses nothing: after every step that changes a shader, the shader is
 * written and read back, and must serialize to the same bytes, both stripped and with its names.
 *
 *    round_trip [-t TARGET]... [-f N] [-s SEED] [-j JOBS] [-p] PATH...
 *
 * -f takes one file in N, chosen by the seed; seeds 0 to N - 1 together take each file once.
 * -p also reads Mesa's own print, which must give the same instructions unless the reader asks
 * for a struct's declaration.
 */
#include "ir/shader.h"
#include "ir/text.h"
#include "runner/suite.h"
#include "support/process.h"

#include "nir_serialize.h"
#include "nir_xfb_info.h"
#include "util/hash_table.h"
#include "util/u_atomic.h"

#include <unistd.h>

#define MAX_REPORTS 20

/* Shared with the children. */
struct tally {
   int output;
   bool reads_prints;
   unsigned cases, unfinished, shaders, failures, prints, undeclared;
};

static void
report(struct tally *tally, const char *step, const char *what, const char *detail)
{
   if (p_atomic_inc_return(&tally->failures) <= MAX_REPORTS)
      dprintf(tally->output, "FAIL after %s: %s\n%.2000s\n", step, what, detail);
}

static bool
serialize_alike(const nir_shader *a, const nir_shader *b, bool strip)
{
   struct blob first, second;
   blob_init(&first);
   blob_init(&second);
   nir_serialize(&first, a, strip);
   nir_serialize(&second, b, strip);

   const bool alike = first.size == second.size && !memcmp(first.data, second.data, first.size);
   blob_finish(&first);
   blob_finish(&second);
   return alike;
}

static void
clear_padding(nir_xfb_output_info *output)
{
   const size_t gap = sizeof(output->buffer),
                end = offsetof(nir_xfb_output_info, component_offset) + 1;
   memset((char *)output + gap, 0, offsetof(nir_xfb_output_info, offset) - gap);
   memset((char *)output + end, 0, sizeof(*output) - end);
}

/* The serializer keeps the padding in xfb_info and, if it is older, the lanes of a swizzle that
 * nothing reads.
 */
static nir_shader *
without_unused_bytes(void *mem_ctx, const nir_shader *shader)
{
   nir_shader *copy = nir_shader_clone(mem_ctx, shader);
   for (unsigned i = 0; copy->xfb_info && i < copy->xfb_info->output_count; i++)
      clear_padding(&copy->xfb_info->outputs[i]);
   nir_foreach_function_impl(impl, copy) {
      nir_foreach_block_unstructured(block, impl) {
         nir_foreach_instr(instr, block) {
            nir_alu_instr *alu = instr->type == nir_instr_type_alu ? nir_instr_as_alu(instr) : NULL;
            for (unsigned i = 0; alu && i < nir_op_infos[alu->op].num_inputs; i++) {
               const unsigned used = nir_ssa_alu_instr_src_components(alu, i);
               memset(alu->src[i].swizzle + used, 0, NIR_MAX_VEC_COMPONENTS - used);
            }
         }
      }
   }
   return copy;
}

static bool
is_same(void *mem_ctx, const nir_shader *a, const nir_shader *b)
{
   if (serialize_alike(a, b, true) && serialize_alike(a, b, false))
      return true;
   a = without_unused_bytes(mem_ctx, a);
   b = without_unused_bytes(mem_ctx, b);
   return serialize_alike(a, b, true) && serialize_alike(a, b, false);
}

static void
check_text(void *mem_ctx, struct tally *tally, const char *step, const nir_shader *shader)
{
   char *error;
   const char *text = nc_nir_write(mem_ctx, shader);
   const nir_shader *read = nc_nir_read(mem_ctx, text, shader->options, &error);

   p_atomic_inc(&tally->shaders);
   if (!read)
      report(tally, step, error, "");
   else if (!is_same(mem_ctx, shader, read))
      report(tally, step, "it serializes differently", nc_nir_diff(mem_ctx, shader, read, 0));
}

/* The reader may have to add a load_const for an array index. */
static char *
list_operations(void *mem_ctx, const nir_shader *shader)
{
   char *list = ralloc_strdup(mem_ctx, "");
   size_t length = 0;
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            if (instr->type != nir_instr_type_load_const)
               ralloc_asprintf_rewrite_tail(&list, &length, "%s\n", nc_instr_name(instr));
         }
      }
   }
   return list;
}

static void
check_print(void *mem_ctx, struct tally *tally, const char *step, const nir_shader *shader)
{
   char *error;
   /* An older printer writes nothing for an empty name, which cannot be read. */
   nir_shader *copy = nir_shader_clone(mem_ctx, shader);
   nir_foreach_variable_in_shader(var, copy)
      var->name = var->name && *var->name ? var->name : NULL;
   const char *print = nir_shader_as_str(copy, mem_ctx);
   const nir_shader *read = nc_nir_read(mem_ctx, print, shader->options, &error);

   p_atomic_inc(&tally->prints);
   if (!read && strstr(error, "Mesa's print leaves out"))
      p_atomic_inc(&tally->undeclared);
   else if (!read)
      report(tally, step, "Mesa's print cannot be read", error);
   else if (strcmp(list_operations(mem_ctx, shader), list_operations(mem_ctx, read)) != 0)
      report(tally, step, "Mesa's print reads differently", nc_nir_diff(mem_ctx, shader, read, 0));
}

static void
on_step(void *data, const char *step, const struct nc_snapshot *before,
        const struct nc_snapshot *after)
{
   struct tally *tally = data;
   if (before == after)
      return;

   /* A crash between these two lines is the reader's or the writer's. */
   p_atomic_inc(&tally->unfinished);
   void *mem_ctx = ralloc_context(NULL);
   check_text(mem_ctx, tally, step, after->shader);
   if (tally->reads_prints)
      check_print(mem_ctx, tally, step, after->shader);
   ralloc_free(mem_ctx);
   p_atomic_dec(&tally->unfinished);
}

static void
on_result(void *data, struct nc_result *result, UNUSED unsigned files_done,
          UNUSED unsigned num_files)
{
   static unsigned reported;
   struct tally *tally = data;
   tally->cases += result->steps > 0;
   if (result->own_failure)
      report(tally, result->name, result->reason, "");
   if (reported < MIN2(tally->failures, MAX_REPORTS))
      dprintf(tally->output, "  in or near %s\n", result->name);
   reported = tally->failures;
}

static void
add_target(struct nc_suite *suite, const char *name)
{
   char *error;
   const struct nc_target *target = nc_target_create(suite, name, &error);
   if (!target) {
      fprintf(stderr, "%s\n", error);
      exit(2);
   }
   nc_append(&suite->targets, const struct nc_target *, target);
}

static void
add_sample(struct nc_suite *suite, char **paths, unsigned num_paths, unsigned fraction,
           unsigned seed)
{
   struct util_dynarray all;
   util_dynarray_init(&all, suite);
   nc_find_sources(suite, (const char *const *)paths, num_paths, NULL, &all);
   util_dynarray_foreach(&all, struct nc_source, source) {
      if (_mesa_hash_string(source->name) % fraction == seed % fraction)
         nc_append(&suite->sources, struct nc_source, *source);
   }
}

static struct nc_suite *
parse_arguments(int argc, char **argv, struct tally *tally)
{
   struct nc_suite *suite = rzalloc(NULL, struct nc_suite);
   util_dynarray_init(&suite->sources, suite);
   util_dynarray_init(&suite->targets, suite);
   suite->jobs = 1;

   unsigned fraction = 1, seed = 0;
   for (int option; (option = getopt(argc, argv, "t:f:s:j:p")) != -1;) {
      if (option == 't')
         add_target(suite, optarg);
      else if (option == 'f')
         fraction = MAX2(strtoul(optarg, NULL, 10), 1);
      else if (option == 's')
         seed = strtoul(optarg, NULL, 10);
      else if (option == 'j')
         suite->jobs = MAX2(strtoul(optarg, NULL, 10), 1);
      else if (option == 'p')
         tally->reads_prints = true;
      else
         exit(2);
   }

   if (!suite->targets.size)
      add_target(suite, "generic");
   add_sample(suite, argv + optind, argc - optind, fraction, seed);
   return suite;
}

int
main(int argc, char **argv)
{
   nc_steps_init();
   nc_catch_interrupts();
   glsl_type_singleton_init_or_ref();

   struct tally *tally = nc_shared_alloc(sizeof(*tally));
   tally->output = dup(STDOUT_FILENO);

   struct nc_suite *suite = parse_arguments(argc, argv, tally);
   suite->prototype = (struct nc_case){
      .checks = BITFIELD_BIT(NC_CHECK_INVALID_IR),
      .timeout = 600,
      .max_bytes = (size_t)4 << 30,
      .on_step = on_step,
      .data = tally,
   };
   suite->done = on_result;
   suite->data = tally;
   const unsigned undone = nc_suite_run(suite);

   printf("%u shaders from %u cases: %u failures, %u crashes\n", tally->shaders, tally->cases,
          tally->failures, tally->unfinished);
   if (undone)
      printf(
         "interrupted, with %u files left undone; a step that was cut short counts as a crash\n",
         undone);
   if (tally->reads_prints)
      printf("%u of Mesa's prints, of which %u leave something out\n", tally->prints,
             tally->undeclared);

   ralloc_free(suite);
   return undone || !tally->shaders || tally->failures || tally->unfinished;
}
