/* SPDX-License-Identifier: MIT */

/* interpret CHAIN FOLDER...: runs each folder's pipeline through the front end and the chain, and
 * then on the interpreter. Its launch.txt has as inputs the attributes, the push constants and then
 * the textures. For each fragment it prints a line with the colours, and "nan" for what is
 * undefined.
 */

#include <math.h>

#include "interp/stages/outputs.h"
#include "passes/chain/chain.h"
#include "runner/suite.h"
#include "support/file.h"

#define ATTRIBUTES 4
#define COLOURS 4

static void
fail_if(const char *error)
{
   if (error) {
      fprintf(stderr, "%s\n", error);
      exit(1);
   }
}

static void
put_inputs_in_order(struct nc_launch *launch, const struct nc_interface *interface)
{
   const struct nc_input *given = launch->inputs;
   launch->num_inputs = nc_num_args(interface);
   launch->inputs = rzalloc_array(launch, struct nc_input, launch->num_inputs);
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->location == NC_LOCATION_ATTRIBUTE)
         launch->inputs[row->index] = given[row->slot - VERT_ATTRIB_GENERIC0];
      else if (row->location == NC_LOCATION_INPUT)
         launch->inputs[row->index] = given[ATTRIBUTES];
      else if (row->location == NC_LOCATION_DESCRIPTOR)
         launch->inputs[row->index] = given[ATTRIBUTES + 1 + row->slot];
   }
}

static void
print_colours(struct nc_region *region)
{
   for (uint32_t row = 0; row < region->outputs->num_rows; row++) {
      for (unsigned i = 0; i < 4 * COLOURS; i++) {
         const struct nc_value value =
            nc_region_read(region, row * NC_ROW_SIZE + FRAG_RESULT_DATA0 * NC_SLOT_SIZE + 4 * i, 4);
         printf("%.9g ", value.undefined ? NAN : uif(value.bits));
      }
      putchar('\n');
   }
}

static void
interpret(const struct nc_target *target, const struct nc_chain *chain, const char *folder)
{
   void *mem_ctx = ralloc_context(NULL);
   struct nc_suite suite = {0};
   const char *path = ralloc_asprintf(mem_ctx, "%s/shader/pipeline", folder);
   nc_find_sources(mem_ctx, &path, 1, NULL, &suite.sources);
   const struct nc_module *module = nc_suite_load(mem_ctx, &suite, suite.sources.data, target);
   fail_if(module->error ? module->error : module->skip);

   struct nc_pipeline pipeline = {target, module, module->entries.data, chain, .mem_ctx = mem_ctx};
   nc_pipeline_run(&pipeline);
   fail_if(pipeline.error ? pipeline.error : pipeline.skip);
   nc_pipeline_relink(&pipeline, NULL);

   char *error = NULL;
   const char *text = nc_read_file(mem_ctx, ralloc_asprintf(mem_ctx, "%s/launch.txt", folder),
                                   &(size_t){0}, &error);
   fail_if(error);
   struct nc_launch *launch = nc_launch_read(mem_ctx, text, 1, &error);
   fail_if(error);

   const struct nc_stage *stage = &pipeline.stages[1];
   put_inputs_in_order(launch, stage->interface);
   struct nc_run *run =
      nc_run(mem_ctx, nc_decode(mem_ctx, stage->shader, stage->interface, NULL, 0), launch,
             &(struct nc_run_options){.max_steps = 1u << 24});
   fail_if(run->ending == NC_FINISHED ? NULL : run->reason);
   for (unsigned i = 0; i < run->num_buffers; i++) {
      if (run->buffers[i].outputs && run->buffers[i].outputs->number == MESA_SHADER_FRAGMENT)
         print_colours(&run->buffers[i]);
   }
   ralloc_free(mem_ctx);
}

int
main(int argc, char **argv)
{
   fail_if(argc < 3 ? "usage: interpret CHAIN FOLDER..." : NULL);
   glsl_type_singleton_init_or_ref();
   void *mem_ctx = ralloc_context(NULL);
   char *error = NULL;
   const struct nc_target *target = nc_target_create(mem_ctx, "generic", &error);
   const struct nc_chain *chain = nc_chain_parse(mem_ctx, argv[1], &error);
   fail_if(error);
   for (int i = 2; i < argc; i++)
      interpret(target, chain, argv[i]);
   ralloc_free(mem_ctx);
   return 0;
}
