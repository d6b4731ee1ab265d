/* SPDX-License-Identifier: MIT */

/* nircheck compare: a case whose one step replaces the source shader by the target shader, so that
 * the two go through the very checks of `run`.
 */

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/finding.h"
#include "ir/shader.h"
#include "ir/text.h"
#include "passes/target.h"
#include "report/terminal.h"
#include "support/file.h"

struct operand {
   const char *path, *text;
   const struct nc_reproducer *header;
   struct nc_stage stage;
};

static struct operand src, tgt;
static unsigned seed;
static bool no_invent;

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
   return (struct operand){path, text, header, {.interface = header->interface}};
}

static void
read_shader(void *mem_ctx, struct operand *operand, const struct nc_target *target)
{
   char *error;
   operand->stage.shader = nc_nir_read(mem_ctx, operand->text, target->options, &error);
   if (!operand->stage.shader)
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
   struct nc_interface *interface = from->stage.interface;
   const struct nc_interface *used =
      nc_interface_infer(interface, to->stage.shader, interface->address_bits);
   util_dynarray_foreach(&used->rows, struct nc_binding, row) {
      if (!binds_slot_of(interface, row)) {
         nc_usage_error("the interfaces do not fit: %s uses a resource that %s lacks; "
                        "`opt -o` writes a shader with its bindings",
                        to->path, from->path);
      }
   }
   to->stage.interface = interface;
}

static void
match_interfaces(void *mem_ctx, const struct nc_target *target)
{
   if (!src.stage.interface && !tgt.stage.interface) {
      src.stage.interface =
         nc_interface_infer(mem_ctx, src.stage.shader, target->caps.address_bits);
      src.stage.interface->subgroup_size = target->subgroup_size;
   }
   if (!src.stage.interface)
      borrow_interface(&src, &tgt);
   if (!tgt.stage.interface)
      borrow_interface(&tgt, &src);

   const struct nc_interface *a = src.stage.interface, *b = tgt.stage.interface;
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
   const char *mismatch = nc_launch_mismatch(mem_ctx, launch, operand->stage.interface);
   if (mismatch)
      nc_usage_error("%s: the launch does not fit: %s", operand->path, mismatch);
   nc_append(&c->launches, const struct nc_launch *, launch);
}

static bool
replace_shader(nir_shader *shader, void *data)
{
   struct nc_stage *stage = data;
   nir_shader *replacement = nir_shader_clone(NULL, tgt.stage.shader);
   /* A step that keeps the hash is not checked, yet twins are equal only if they can be run, and
    * the hash leaves out shader_info and the interface. This variable takes no memory.
    */
   if (nc_shader_hash(replacement) == nc_shader_hash(shader))
      nir_variable_create(replacement, nir_var_system_value, glsl_uint_type(), "unused");
   nir_shader_replace(shader, replacement);
   stage->interface = tgt.stage.interface;
   return true;
}

static void
run_one_step(struct nc_pipeline *pipeline)
{
   nc_run_step("compare", NULL, pipeline->stages[0].shader, replace_shader, &pipeline->stages[0]);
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
   match_interfaces(options, &target);

   struct nc_case c = options->suite.prototype;
   c.name = ralloc_asprintf(options, "%s => %s", src.path, tgt.path);
   c.pipeline = (struct nc_pipeline){.target = &target, .stages = {src.stage}};
   /* That check is of how a pass behaves, and here is none. */
   c.checks &= ~BITFIELD_BIT(NC_CHECK_CONTRACT);
   /* Nor is a mistake of Mesa's a difference between the two. */
   c.skip_analyses = true;
   c.invent = !no_invent;
   c.seed = seed;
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
      {0},
   },
   /* clang-format on */
   .run = compare,
};
