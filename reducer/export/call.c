/* SPDX-License-Identifier: MIT */

/* How a test can call the failing pass.
 *
 * A step of a chain knows its arguments, and a pass without arguments needs none. Where a driver
 * gives arguments, the table's defaults stand in if they show the same finding. Trying the call
 * also tells which compiler options matter, so that the test sets only those.
 */
#include "passes/table/table.h"
#include "passes/target.h"
#include "reducer/calls.h"
#include "reducer/export/options.h"
#include "reducer/export/parts.h"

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
   const struct nc_chain *chain = nc_chain_parse(mem_ctx, text, &error);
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
   nir_shader_compiler_options options = nc_plain_options(export->c->pipeline.target->options);
   const bool shown = chain && nc_chain_shows(export, chain, &options);
   if (shown && finding->check != NC_CHECK_HANG && !export->hurried)
      nc_drop_options(export, chain, &options, 0, nc_num_compiler_options);

   if (!is_drivers && !*finding->chain && pass->num_params) {
      if (!shown) {
         call->obstacle = "the finding depends on arguments that the caller gives the pass";
         return;
      }
      call->caveat = "These arguments stand in for the caller's, and show the same fault.";
   }

   call->source = source;
   call->source.options =
      ralloc_asprintf(mem_ctx, "%s%s", nc_options_source(mem_ctx, &options), source.options);
   call->loops_alone = is_loop && shown;
}

struct nc_test_call
nc_find_test_call(void *mem_ctx, const struct nc_export *export)
{
   struct nc_test_call call = {
      .obstacle = "",
      .caveat = "",
      .source = {.definitions = "",
                 .options = nc_options_source(mem_ctx, export->c->pipeline.target->options),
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
