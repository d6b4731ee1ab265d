/* SPDX-License-Identifier: MIT */

/* nircheck compare: a case whose one step replaces the source shader by the target shader, so that
 * the two go through the very checks of `run`.
 */

#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/finding.h"
#include "ir/shader.h"
#include "ir/stage_names.h"
#include "passes/target.h"
#include "report/terminal.h"
#include "support/file.h"

struct operand {
   const char *path, *text;
   const struct nc_reproducer *header;
   struct nc_stage stages[NC_MAX_STAGES];
};

static struct operand src, tgt;
static unsigned seed;
static bool no_invent, no_prove;

static struct operand
read_file(void *mem_ctx, const char *path)
{
   char *error;
   const char *text = nc_read_text(mem_ctx, path, &error);
   if (!text)
      nc_usage_error("%s", error);

   const struct nc_reproducer *header = rzalloc(mem_ctx, struct nc_reproducer);
   if (nc_is_reproducer(text))
      header = nc_reproducer_read(mem_ctx, text, &error);
   else if (nc_is_bound_shader(text))
      header = nc_bound_shader_read(mem_ctx, text, &error);
   if (!header)
      nc_usage_error("%s:%s", path, error);
   if (header->step && !header->nir)
      nc_usage_error("%s: this reproducer holds no NIR, only a carrier", path);
   return (struct operand){path, text, header, {{0}}};
}

static void
read_shader(void *mem_ctx, struct operand *operand, const struct nc_target *target)
{
   const char *error =
      nc_read_stages(mem_ctx, target, operand->text, operand->header->interfaces, operand->stages);
   if (error)
      nc_usage_error("%s:%s", operand->path, error);
}

static struct nc_target
choose_target(struct nc_options *options)
{
   if (util_dynarray_num_elements(&options->suite.targets, const struct nc_target *) > 1)
      nc_usage_error("compare takes one --target");
   const struct operand *named = src.header->target ? &src : &tgt;
   if (options->target_given || !named->header->target)
      return **(const struct nc_target **)options->suite.targets.data;

   char *error;
   struct nc_target *target = nc_target_create(options, named->header->target, &error);
   if (!target)
      nc_usage_error("%s: %s", named->path, error);
   if (options->address_bits)
      target->caps.address_bits = options->address_bits;
   return *target;
}

/* A buffer or a block of arguments may be cut into rows in any way. */
static bool
binds_slot_of(const struct nc_interface *interface, const struct nc_binding *wanted)
{
   const unsigned ubos = BITFIELD_BIT(NC_LOCATION_UBO) | BITFIELD_BIT(NC_LOCATION_UBO_BYTES);
   const unsigned own = BITFIELD_BIT(wanted->location), locations = own & ubos ? ubos : own;
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if ((locations & BITFIELD_BIT(row->location)) && row->set == wanted->set &&
          row->slot == wanted->slot)
         return true;
   }
   return false;
}

/* A shader without bindings takes the other's: inferred apart, two could number their arguments
 * differently.
 */
static void
borrow_interface(struct operand *to, const struct operand *from)
{
   struct nc_interface *interface = from->stages[0].interface;
   const nir_shader *shaders[NC_MAX_STAGES];
   nc_foreach_stage(stage, to)
      shaders[stage - to->stages] = stage->shader;
   const struct nc_interface *used = nc_interface_infer_linked(
      interface, shaders, nc_count_stages(to->stages), interface->address_bits, NULL);
   util_dynarray_foreach(&used->rows, struct nc_binding, row) {
      if (!binds_slot_of(interface, row)) {
         nc_usage_error("the interfaces do not fit: %s uses a resource that %s lacks; "
                        "`opt -o` writes a shader with its bindings",
                        to->path, from->path);
      }
   }
   nc_foreach_stage(stage, to)
      stage->interface = from->stages[stage - to->stages].interface;
}

static void
match_interfaces(void *mem_ctx)
{
   const unsigned src_stages = nc_stage_mask(src.stages), tgt_stages = nc_stage_mask(tgt.stages);
   if (src_stages != tgt_stages &&
       (nc_is_graphics(src.stages[0].shader) || nc_is_graphics(tgt.stages[0].shader))) {
      nc_usage_error("the stages do not fit: %s has the %s, and %s the %s", src.path,
                     nc_stages_text(mem_ctx, src_stages), tgt.path,
                     nc_stages_text(mem_ctx, tgt_stages));
   }
   if (!tgt.header->interface)
      borrow_interface(&tgt, &src);
   else if (!src.header->interface)
      borrow_interface(&src, &tgt);

   const struct nc_interface *a = src.stages[0].interface, *b = tgt.stages[0].interface;
   if (nc_num_args(a) != nc_num_args(b) || a->address_bits != b->address_bits) {
      nc_usage_error("the interfaces do not fit: %s has %u argument%s and %u-bit addresses, and %s "
                     "has %u and %u-bit ones",
                     src.path, nc_num_args(a), nc_plural(nc_num_args(a)), a->address_bits, tgt.path,
                     nc_num_args(b), b->address_bits);
   }
   const struct nc_arg *a_args = a->args.data, *b_args = b->args.data;
   for (unsigned i = 0; i < nc_num_args(a); i++) {
      if (a_args[i].kind != b_args[i].kind ||
          (a_args[i].kind == NC_ARG_VALUE && a_args[i].size != b_args[i].size)) {
         nc_usage_error("the interfaces do not fit: argument %u is of another kind or size in %s",
                        i, tgt.path);
      }
   }
}

static void
add_launch(void *mem_ctx, struct nc_case *c, const struct operand *operand)
{
   if (!operand->header->launch)
      return;

   struct nc_launch *launch = nc_launch_clone(mem_ctx, operand->header->launch);
   launch->entry = "the shader";
   const char *mismatch = nc_launch_mismatch(mem_ctx, launch, operand->stages[0].interface);
   if (mismatch)
      nc_usage_error("%s: the launch does not fit: %s", operand->path, mismatch);
   nc_append(&c->launches, const struct nc_launch *, launch);
}

static bool
replace_shaders(void *data)
{
   struct nc_pipeline *pipeline = data;
   bool differs = false;
   nc_foreach_stage(stage, pipeline)
      differs |= nc_shader_hash(stage->shader) !=
                 nc_shader_hash(tgt.stages[stage - pipeline->stages].shader);

   nc_foreach_stage(stage, pipeline) {
      const struct nc_stage *target = &tgt.stages[stage - pipeline->stages];
      nir_shader *replacement = nir_shader_clone(NULL, target->shader);
      /* A step that keeps the hash is not checked, yet twins are equal only if they can be run, and
       * the hash leaves out shader_info and the interface. This variable takes no memory.
       */
      if (!differs)
         nir_variable_create(replacement, nir_var_system_value, glsl_uint_type(), "unused");
      nir_shader_replace(stage->shader, replacement);
      stage->interface = nc_interface_clone(pipeline->mem_ctx, target->interface);
   }
   return true;
}

static void
run_one_step(struct nc_pipeline *pipeline)
{
   nir_shader *shaders[NC_MAX_STAGES + 1] = {0};
   nc_foreach_stage(stage, pipeline)
      shaders[stage - pipeline->stages] = stage->shader;
   nc_run_joint_step("compare", NULL, shaders, replace_shaders, pipeline);
}

static int
report(const struct nc_case *c, const struct nc_result *result)
{
   util_dynarray_foreach(&result->findings, struct nc_finding, finding)
      nc_print_finding(finding, result->name);
   if (result->status == NC_FAIL)
      return NC_EXIT_FINDING;
   if (result->status != NC_PASS)
      return nc_error("%s: %s", result->name, *result->reason ? result->reason : "no verdict");

   /* Without that check, results that differ count as compared and make no finding. */
   const bool sees_results = c->checks & BITFIELD_BIT(NC_CHECK_MISCOMPILE);
   const bool equal = sees_results && result->compared;
   nc_print_lines(stdout, equal ? "EQUAL " : "UNKNOWN ", result->name);
   if (!sees_results)
      puts("  not compared: the check miscompile is off");
   if (equal && result->proved)
      puts("  proved for all inputs");
   if (equal && result->partial)
      puts("  only in part: some of the differences between the two were not put to the test");
   util_dynarray_foreach(&result->not_compared, struct nc_tally, tally)
      nc_print_lines(stdout, "  not compared: ", tally->reason);
   util_dynarray_foreach(&result->faults, struct nc_input_ub, fault)
      nc_print_lines(stdout, "  the source's own fault: ", fault->message);
   return equal ? NC_EXIT_OK : NC_EXIT_ERROR;
}

static int
compare(struct nc_options *options)
{
   const char *const *paths = options->paths.data;
   if (util_dynarray_num_elements(&options->paths, const char *) != 2)
      return nc_error("give two files of NIR text, A.nir and B.nir");

   src = read_file(options, paths[0]);
   tgt = read_file(options, paths[1]);
   struct nc_target target = choose_target(options);
   struct nc_target_type type = *target.type;
   type.compile = run_one_step;
   type.follow = NULL;
   target.type = &type;
   read_shader(options, &src, &target);
   read_shader(options, &tgt, &target);
   match_interfaces(options);

   struct nc_case c = options->suite.prototype;
   c.name = ralloc_asprintf(options, "%s => %s", src.path, tgt.path);
   c.pipeline = (struct nc_pipeline){.target = &target};
   memcpy(c.pipeline.stages, src.stages, sizeof(src.stages));
   /* That check is of how a pass behaves, and here is none. */
   c.checks &= ~BITFIELD_BIT(NC_CHECK_CONTRACT);
   /* Nor is a mistake of Mesa's a difference between the two. */
   c.skip_analyses = true;
   c.invent = !no_invent;
   c.seed = seed;
   c.prove = !no_prove;
   c.no_solver = no_prove;
   c.focus = no_invent ? NULL : "compare";
   util_dynarray_init(&c.launches, options);
   add_launch(options, &c, &src);
   add_launch(options, &c, &tgt);
   return report(&c, nc_case_run(options, &c));
}

const struct nc_command nc_command_compare = {
   .name = "compare",
   .arguments = "A.nir B.nir",
   .summary = "Run two shaders: exit 0 if B refines A, 1 if it differs, 2 if unknown",
   .example = "nircheck compare before.nir after.nir",
   .runs_cases = true,
   .only = " target checks address-bits timeout memory ",
   /* clang-format off */
   .options = (const struct nc_option[]){
      {"seed", 0, NC_OPTION_COUNT, &seed, "N", "of the invented inputs (default 0)"},
      {"no-invent", 0, NC_OPTION_FLAG, &no_invent, NULL, "run only the launches that the files give"},
      {"no-prove", 0, NC_OPTION_FLAG, &no_prove, NULL, "do not ask the solver"},
      {0},
   },
   /* clang-format on */
   .run = compare,
};
