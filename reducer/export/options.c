/* SPDX-License-Identifier: MIT */

#include "reducer/export/options.h"

#include "passes/table/table.h"
#include "passes/target.h"

static uint32_t
option_value(const nir_shader_compiler_options *options, const struct nc_param *option)
{
   uint32_t value = 0;
   memcpy(&value, (const char *)options + option->offset,
          option->type == NC_PARAM_BOOL ? sizeof(bool) : sizeof(value));
   return value;
}

nir_shader_compiler_options
nc_plain_options(const nir_shader_compiler_options *real)
{
   nir_shader_compiler_options plain = {0};
   for (unsigned i = 0; i < nc_num_compiler_options; i++)
      nc_compiler_option_set(&plain, &nc_compiler_options[i],
                             option_value(real, &nc_compiler_options[i]));
   return plain;
}

char *
nc_options_source(void *mem_ctx, const nir_shader_compiler_options *options)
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

bool
nc_chain_shows(const struct nc_export *export, const struct nc_chain *chain,
               const nir_shader_compiler_options *options)
{
   const struct nc_reproducer *reproducer = export->reproducer;
   void *mem_ctx = ralloc_context(NULL);
   struct nc_target target = *export->c->pipeline.target;
   target.options = options;

   struct nc_case c = {
      .name = export->c->name,
      .pipeline = {.target = &target,
                   .chain = chain,
                   .stages = {{nir_shader_clone(mem_ctx, export->before), reproducer->interface}}},
      .checks = BITFIELD_BIT(export->finding->check) | BITFIELD_BIT(NC_CHECK_INVALID_IR),
      .timeout = reproducer->timeout > 0 ? reproducer->timeout : export->c->timeout,
      .max_bytes = export->c->max_bytes,
      .seed = reproducer->seed,
      .until = nc_goal_parse(export->finding->signature),
   };
   c.pipeline.stages[0].shader->options = options;
   util_dynarray_init(&c.launches, mem_ctx);
   if (reproducer->launch)
      nc_append(&c.launches, const struct nc_launch *, reproducer->launch);

   const bool shown = nc_result_find(nc_case_run(mem_ctx, &c), c.until.signature);
   ralloc_free(mem_ctx);
   return shown;
}

void
nc_drop_options(const struct nc_export *export, const struct nc_chain *chain,
                nir_shader_compiler_options *options, unsigned first, unsigned count)
{
   nir_shader_compiler_options fewer = *options;
   bool any_set = false;
   for (unsigned i = first; i < first + count; i++) {
      any_set |= option_value(options, &nc_compiler_options[i]) != 0;
      nc_compiler_option_set(&fewer, &nc_compiler_options[i], 0);
   }

   if (!any_set || nc_chain_shows(export, chain, &fewer)) {
      *options = fewer;
   } else if (count > 1) {
      nc_drop_options(export, chain, options, first, count / 2);
      nc_drop_options(export, chain, options, first + count / 2, count - count / 2);
   }
}
