/* SPDX-License-Identifier: MIT */

/* How a test can call the failing pass.
 *
 * A step of a chain knows its arguments, and a pass without arguments needs none. Where a driver
 * gives arguments, the table's defaults stand in if they show the same finding. Trying the call
 * also tells which compiler options and arguments matter, so that the test sets only those.
 */
#include "ir/shader.h"
#include "passes/chain/items.h"
#include "passes/target.h"
#include "reducer/calls.h"
#include "reducer/export/parts.h"
#include "runner/case/probe.h"

static uint32_t
option_value(const nir_shader_compiler_options *options, const struct nc_param *option)
{
   uint32_t value = 0;
   memcpy(&value, (const char *)options + option->offset,
          option->type == NC_PARAM_BOOL ? sizeof(bool) : sizeof(value));
   return value;
}

/* The options without those that a test cannot state, such as callbacks. */
static nir_shader_compiler_options
plain_options(const nir_shader_compiler_options *real)
{
   nir_shader_compiler_options plain = {0};
   for (unsigned i = 0; i < nc_num_compiler_options; i++)
      nc_compiler_option_set(&plain, &nc_compiler_options[i],
                             option_value(real, &nc_compiler_options[i]));
   return plain;
}

/* Statements that set them. */
static char *
options_source(void *mem_ctx, const nir_shader_compiler_options *options)
{
   char *text = ralloc_strdup(mem_ctx, "");
   for (unsigned i = 0; i < nc_num_compiler_options; i++) {
      const struct nc_param *option = &nc_compiler_options[i];
      const uint32_t value = option_value(options, option);
      if (value)
         ralloc_asprintf_append(&text, "options.%s = %s;\n", option->name,
                                nc_value_source(mem_ctx, option, value, " |\n   "));
   }
   return text;
}

static int
shows_with_metadata(struct nc_probe *probe, void *data, UNUSED struct blob *answer)
{
   const struct nc_export *export = data;
   struct nc_candidate candidate = nc_probe_input(probe);
   candidate.metadata = export->reproducer->metadata;
   const struct nc_result *result = nc_probe_try(NULL, probe, &candidate, export->c->timeout, NULL);
   return nc_result_find(result, export->finding->signature) != NULL;
}

/* Whether the chain alone, on the reproducer's shader and under these options, shows the finding.
 */
static bool
chain_shows(const struct nc_export *export, const struct nc_chain *chain,
            const nir_shader_compiler_options *options, bool lean)
{
   const struct nc_reproducer *reproducer = export->reproducer;
   const unsigned stepped = BITFIELD_BIT(export->before->info.stage) |
                            (export->consumer ? BITFIELD_BIT(export->consumer->info.stage) : 0);
   void *mem_ctx = ralloc_context(NULL);
   struct nc_target target = *export->c->pipeline.target;
   target.options = options;

   struct nc_case c = {
      .name = export->c->name,
      .pipeline = {.target = &target, .chain = chain, .stand_ins = export->stages},
      .checks = BITFIELD_BIT(export->finding->check) | BITFIELD_BIT(NC_CHECK_INVALID_IR),
      .timeout = reproducer->timeout > 0 ? reproducer->timeout : export->c->timeout,
      .max_bytes = export->c->max_bytes,
      .seed = reproducer->seed,
      .until = nc_goal_parse(export->finding->signature),
   };
   nc_select_stages(c.pipeline.stages, export->stages, stepped);
   nc_clone_stages(mem_ctx, c.pipeline.stages, c.pipeline.stages);
   nc_foreach_stage(stage, &c.pipeline) {
      stage->shader->options = options;
      if (lean)
         nc_drop_bookkeeping(stage->shader);
   }
   util_dynarray_init(&c.launches, mem_ctx);
   if (reproducer->launch)
      nc_append(&c.launches, const struct nc_launch *, reproducer->launch);

   /* A pipeline starts without metadata, and a pass can only keep stale what was there. */
   bool shown;
   if (export->finding->check == NC_CHECK_CONTRACT && reproducer->metadata) {
      const char *step = ralloc_asprintf(mem_ctx, "%s#1", export->finding->pass);
      struct blob_reader answer;
      shown = nc_probe_at(&c, nc_step_id_parse(step), shows_with_metadata, (void *)export, mem_ctx,
                          &answer) == 1;
   } else {
      shown = nc_result_find(nc_case_run(mem_ctx, &c), c.until.signature);
   }
   ralloc_free(mem_ctx);
   return shown;
}

/* Clears the options in [first, first + count) that the finding can do without. */
static void
drop_options(const struct nc_export *export, const struct nc_chain *chain,
             nir_shader_compiler_options *options, unsigned first, unsigned count)
{
   nir_shader_compiler_options fewer = *options;
   bool any_set = false;
   for (unsigned i = first; i < first + count; i++) {
      any_set |= option_value(options, &nc_compiler_options[i]) != 0;
      nc_compiler_option_set(&fewer, &nc_compiler_options[i], 0);
   }

   if (!any_set || chain_shows(export, chain, &fewer, false)) {
      *options = fewer;
   } else if (count > 1) {
      drop_options(export, chain, options, first, count / 2);
      drop_options(export, chain, options, first + count / 2, count - count / 2);
   }
}

/* The modes of the shader's variables and pointers. */
static uint32_t
modes_in_use(const nir_shader *shader)
{
   uint32_t modes = nir_var_function_temp;
   nir_foreach_variable_in_shader(var, shader)
      modes |= var->data.mode;
   nc_foreach_instr(instr, shader)
      modes |= instr->type == nir_instr_type_deref ? nir_instr_as_deref(instr)->modes : 0;
   return modes;
}

/* Keeps the new value of an argument or an option if the finding still shows. */
static bool
try_value(const struct nc_export *export, const struct nc_chain *chain,
          const nir_shader_compiler_options *options, uint32_t *place, uint32_t value)
{
   const uint32_t old = *place;
   *place = value;
   if (value != old && !chain_shows(export, chain, options, false))
      *place = old;
   return *place == value;
}

/* Turns switches off, and puts a value of Mesa's in the place of "auto", which takes code of ours.
 */
static void
simplify_arguments(const struct nc_export *export, const struct nc_chain *chain,
                   const nir_shader_compiler_options *options, struct nc_call *call)
{
   for (unsigned i = 0; i < call->pass->num_params; i++) {
      const struct nc_param *param = &call->pass->params[i];
      const struct nc_enum_name *symbol =
         param->type == NC_PARAM_CHOICE ? nc_find_value(param->symbols, call->args[i]) : NULL;
      uint32_t *argument = &call->args[i];
      const bool is_switch =
         param->type == NC_PARAM_BOOL || (symbol && !strcmp(param->symbols->name, "none"));
      if (is_switch && !param->fixed) {
         try_value(export, chain, options, argument, symbol ? param->symbols->value : false);
      } else if (!strcmp(param->name, "modes") && (*argument & modes_in_use(export->before))) {
         try_value(export, chain, options, argument, *argument & modes_in_use(export->before));
      } else if (symbol && !strcmp(symbol->name, "auto")) {
         for (unsigned j = 0; j < param->num_symbols && *argument == symbol->value; j++)
            try_value(export, chain, options, argument, param->symbols[j].value);
      }
   }
}

/* The chain is a call, perhaps after options. Those move to `options`, where they can be dropped.
 */
static void
simplify_chain(const struct nc_export *export, struct nc_chain *chain,
               nir_shader_compiler_options *options)
{
   struct nc_item *call = util_dynarray_top_ptr(&chain->items, struct nc_item);
   nir_shader_compiler_options joint = *options;
   for (const struct nc_item *item = chain->items.data; item < call; item++)
      nc_compiler_option_set(&joint, item->option, item->value);

   struct nc_chain alone = {nc_array(chain)};
   nc_append(&alone.items, struct nc_item, *call);
   if (call == chain->items.data || chain_shows(export, &alone, &joint, false)) {
      *chain = alone;
      *options = joint;
   }
   drop_options(export, chain, options, 0, nc_num_compiler_options);
   simplify_arguments(export, chain, options,
                      &util_dynarray_top_ptr(&chain->items, struct nc_item)->call);
}

static bool
find_driver_pass(void *mem_ctx, const struct nc_export *export, struct nc_call_source *source)
{
   return nc_driver_pass_source(mem_ctx, export->finding->pass, export->c->pipeline.target->chip,
                                source);
}

static void
call_table_pass(void *mem_ctx, const struct nc_export *export, const struct nc_pass *pass,
                struct nc_test_call *call)
{
   const struct nc_finding *finding = export->finding;
   const char *text = *finding->chain ? finding->chain : pass->name;
   char *error;
   struct nc_chain *chain = nc_chain_parse(mem_ctx, text, &error);
   struct nc_call_source source = {.options = ""};
   const bool is_drivers = find_driver_pass(mem_ctx, export, &source);
   if (!chain || (!is_drivers && !nc_chain_source(mem_ctx, chain, &source))) {
      call->obstacle = "Mesa does not export the pass";
      return;
   }

   const bool is_loop = finding->kind == NC_KIND_LIVELOCK;
   if (is_loop)
      chain = nc_chain_parse(mem_ctx, ralloc_asprintf(mem_ctx, "loop(%s)", text), &error);

   /* Each try at a hang would take its whole timeout. */
   nir_shader_compiler_options options = plain_options(export->before->options);
   const bool shown = chain && chain_shows(export, chain, &options, false);
   if (shown && finding->check != NC_CHECK_HANG && !export->hurried) {
      if (is_drivers) {
         drop_options(export, chain, &options, 0, nc_num_compiler_options);
      } else {
         simplify_chain(export, chain, &options);
         nc_chain_source(mem_ctx, chain, &source);
      }
      /* A claim, or a change without progress, may be about the bookkeeping itself. */
      call->is_lean = !strstr(finding->pass, "gather_info") &&
                      finding->check != NC_CHECK_CONTRACT &&
                      chain_shows(export, chain, &options, true);
   }

   if (!is_drivers && !*finding->chain && pass->num_params) {
      if (!shown) {
         call->obstacle = "the finding depends on arguments that the caller gives the pass";
         return;
      }
      call->caveat = "These arguments stand in for the caller's, and show the same fault.";
   }

   call->source = source;
   call->source.options =
      ralloc_asprintf(mem_ctx, "%s%s", options_source(mem_ctx, &options), source.options);
   call->loops_alone = is_loop && shown && !export->consumer;
}

struct nc_test_call
nc_find_test_call(void *mem_ctx, const struct nc_export *export)
{
   struct nc_test_call call = {
      .obstacle = "",
      .caveat = "",
      .source = {.definitions = "",
                 .options = options_source(mem_ctx, export->before->options),
                 .callee = export->finding->pass,
                 .arguments = ""},
   };

   const struct nc_pass *pass = nc_pass_find(export->finding->pass);
   if (export->finding->position != NC_AT_STEP)
      call.obstacle = "the shader is changed between two passes";
   else if (pass)
      call_table_pass(mem_ctx, export, pass, &call);
   else if (!find_driver_pass(mem_ctx, export, &call.source))
      call.obstacle = "the pass is static, or takes arguments that only its driver can make";
   return call;
}
