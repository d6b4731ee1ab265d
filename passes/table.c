/* SPDX-License-Identifier: MIT */

/* Looking rows up, and describing them. The rows that are not Mesa's common passes are here too. */

#include "passes/table_rows.h"

#include "ir/shader.h"
#include "passes/opencl.h"
#include "passes/targets/r600_shim.h"

#define MAX_PASSES 1024

#if NC_HAVE_R600
static bool
r600_64_to_vec2(nir_shader *shader, const uint32_t *args)
{
   return nc_r600_nir_64_to_vec2(shader, args[0]);
}

static const struct nc_param support_fp64 = {"support_fp64", NC_PARAM_BOOL, .initial = true};

/* These are written for the shaders that r600's pipeline brings them. */
#define R600_PASS(pass) .name = #pass, .phase = NC_PHASE_NONE, .refuses = NC_TRAIT_UNSTRUCTURED
#endif

#define OPENCL_STAGE(part)                                                                         \
   .name = "opencl_" #part, .stage = nc_opencl_##part, .phase = NC_PHASE_NONE,                     \
   .refuses = NC_TRAIT_NOT_KERNEL | NC_TRAIT_LOWERED_IO

static const struct nc_pass own_passes[] = {
   {OPENCL_STAGE(inline)},
   {OPENCL_STAGE(bind) | NC_TRAIT_UNSTRUCTURED | NC_TRAIT_CALLS},
   {OPENCL_STAGE(lay_out) | NC_TRAIT_UNSTRUCTURED | NC_TRAIT_CALLS | NC_TRAIT_SYSTEM_VARIABLES},
   {OPENCL_STAGE(lower_io) | NC_TRAIT_UNSTRUCTURED | NC_TRAIT_CALLS | NC_TRAIT_SYSTEM_VARIABLES |
    NC_TRAIT_NO_LAYOUT | NC_TRAIT_COPIES | NC_TRAIT_MEMCPY},
#if NC_HAVE_R600
   {R600_PASS(r600_nir_split_64bit_io), .plain = nc_r600_nir_split_64bit_io},
   {R600_PASS(r600_split_64bit_uniforms_and_ubo), .plain = nc_r600_split_64bit_uniforms_and_ubo},
   {R600_PASS(r600_merge_vec2_stores), .plain = nc_r600_merge_vec2_stores},
   {R600_PASS(r600_split_64bit_alu_and_phi), .plain = nc_r600_split_64bit_alu_and_phi},
   {R600_PASS(r600_nir_64_to_vec2), .adapter = r600_64_to_vec2, .params = &support_fp64,
    .num_params = 1},
#endif
};

static const struct nc_pass *rows[MAX_PASSES];
static unsigned num_rows;

static void
insert_row(const struct nc_pass *pass)
{
   assert(num_rows < MAX_PASSES && pass->num_params <= NC_MAX_PARAMS);
   unsigned i = num_rows++;
   for (; i && strcmp(rows[i - 1]->name, pass->name) > 0; i--)
      rows[i] = rows[i - 1];
   rows[i] = pass;
}

static void
load_rows(void)
{
   if (num_rows)
      return;
   for (unsigned i = 0; i < nc_num_generated_passes; i++)
      insert_row(&nc_generated_passes[i]);
   for (unsigned i = 0; i < ARRAY_SIZE(own_passes); i++)
      insert_row(&own_passes[i]);
}

void
nc_pass_register(const struct nc_pass *pass)
{
   load_rows();
   insert_row(pass);
}

const struct nc_pass *const *
nc_passes(unsigned *count)
{
   load_rows();
   *count = num_rows;
   return rows;
}

static int
compare_name(const void *name, const void *row)
{
   return strcmp(name, (*(const struct nc_pass *const *)row)->name);
}

const struct nc_pass *
nc_pass_find(const char *name)
{
   load_rows();
   const struct nc_pass **row = bsearch(name, rows, num_rows, sizeof(*rows), compare_name);
   return row ? *row : NULL;
}

/* Levenshtein's distance. */
static unsigned
edit_distance(const char *a, const char *b)
{
   const size_t length = strlen(b);
   unsigned *row = ralloc_array(NULL, unsigned, length + 1);
   for (size_t j = 0; j <= length; j++)
      row[j] = j;
   for (; *a; a++) {
      unsigned diagonal = row[0]++;
      for (size_t j = 1; j <= length; j++) {
         const unsigned replace = diagonal + (*a != b[j - 1]);
         diagonal = row[j];
         row[j] = MIN3(replace, row[j] + 1, row[j - 1] + 1);
      }
   }
   const unsigned distance = row[length];
   ralloc_free(row);
   return distance;
}

const struct nc_pass *
nc_pass_nearest(const char *name)
{
   load_rows();
   const struct nc_pass *best = NULL;
   unsigned least = strlen(name) / 4 + 2;
   for (unsigned i = 0; i < num_rows; i++) {
      /* Leaving off a prefix, as in "opt_dce" or "dce", counts as one slip. */
      const char *tail = strstr(rows[i]->name, name);
      const bool is_tail = tail && tail > rows[i]->name && tail[-1] == '_' && !strcmp(tail, name);
      const unsigned distance = is_tail ? 1 : edit_distance(name, rows[i]->name);
      if (distance < least) {
         least = distance;
         best = rows[i];
      }
   }
   return best;
}

bool
nc_run_void_pass(nir_shader *shader, void (*pass)(nir_shader *))
{
   const uint64_t before = nc_shader_fingerprint(shader);
   pass(shader);
   const bool progress = nc_shader_fingerprint(shader) != before;
   nir_foreach_function_impl(impl, shader)
      nir_progress(progress, impl, nir_metadata_none);
   return progress;
}

void
nc_compiler_option_set(nir_shader_compiler_options *options, const struct nc_param *option,
                       uint32_t value)
{
   char *field = (char *)options + option->offset;
   if (option->type == NC_PARAM_BOOL)
      *(bool *)field = value;
   else
      memcpy(field, &value, sizeof(value));
}

struct nc_call
nc_call_default(const struct nc_pass *pass)
{
   struct nc_call call = {.pass = pass};
   for (unsigned i = 0; i < pass->num_params; i++)
      call.args[i] = pass->params[i].initial;
   return call;
}

static char *
symbols_text(void *mem_ctx, const struct nc_param *param, uint32_t value)
{
   char *text = ralloc_strdup(mem_ctx, "");
   unsigned count = 0;
   for (unsigned i = 0; i < param->num_symbols; i++) {
      const struct nc_symbol *symbol = &param->symbols[i];
      if (param->type == NC_PARAM_FLAGS ? value & symbol->value : value == symbol->value)
         ralloc_asprintf_append(&text, "%s%s", count++ ? "+" : "", symbol->name);
   }
   if (count && (count == 1 || count < param->num_symbols))
      return text;
   ralloc_free(text);
   return ralloc_strdup(mem_ctx, count ? "all" : "none");
}

char *
nc_value_text(void *mem_ctx, const struct nc_param *param, uint32_t value)
{
   if (param->type == NC_PARAM_BOOL)
      return ralloc_strdup(mem_ctx, value ? "true" : "false");
   if (param->type == NC_PARAM_NUMBER)
      return ralloc_asprintf(mem_ctx, "%u", value);
   return symbols_text(mem_ctx, param, value);
}

char *
nc_call_text(void *mem_ctx, const struct nc_call *call)
{
   char *text = ralloc_strdup(mem_ctx, call->pass->name);
   unsigned count = 0;
   for (unsigned i = 0; i < call->pass->num_params; i++) {
      const struct nc_param *param = &call->pass->params[i];
      if (call->args[i] != param->initial) {
         ralloc_asprintf_append(&text, "%c%s=%s", count++ ? ',' : '(', param->name,
                                nc_value_text(text, param, call->args[i]));
      }
   }
   ralloc_strcat(&text, count ? ")" : "");
   return text;
}

const char *
nc_call_refusal(const struct nc_call *call, nir_shader *shader)
{
   const struct nc_pass *pass = call->pass;
   struct nc_trait_scope scope = {.modes = nir_var_all, .format = nir_address_format_logical};
   for (unsigned i = 0; i < pass->num_params; i++) {
      if (!strcmp(pass->params[i].name, "modes"))
         scope.modes = call->args[i];
      else if (!strcmp(pass->params[i].name, "format"))
         scope.format = call->args[i];
   }
   const nc_traits missed = nc_shader_traits(shader, pass->refuses, scope);
   return missed ? nc_trait_remedy(missed & -missed) : NULL;
}

static void
list_param(FILE *out, const struct nc_param *param)
{
   char *initial = nc_value_text(NULL, param, param->initial);
   fprintf(out, "    %s=%s", param->name, initial);
   ralloc_free(initial);
   if (param->type == NC_PARAM_NUMBER)
      fprintf(out, "  (up to %u)", param->max);
   for (unsigned i = 0; i < param->num_symbols; i++) {
      const char *opening = param->type == NC_PARAM_FLAGS ? "  (any of: " : "  (one of: ";
      fprintf(out, "%s%s", i ? " " : opening, param->symbols[i].name);
   }
   fputs(param->num_symbols ? ")\n" : "\n", out);
}

void
nc_list_passes(FILE *out)
{
   load_rows();
   for (unsigned i = 0; i < num_rows; i++) {
      fprintf(out, "%s\n", rows[i]->name);
      for (unsigned j = 0; j < rows[i]->num_params; j++)
         list_param(out, &rows[i]->params[j]);
      /* Nearly every pass needs plain control flow, which docs/chains.md says once. */
      u_foreach_bit64(bit, rows[i]->refuses & ~NC_CONTROL_FLOW_TRAITS)
         fprintf(out, "    needs %s\n", nc_trait_remedy(BITFIELD64_BIT(bit)));
   }
}
