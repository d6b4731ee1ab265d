/* SPDX-License-Identifier: MIT */

/* A pass that must change nothing is called again on a copy. A step's `before` may be out of date
 * in what says nothing of results, and few shaders have the optional fields at all.
 */

#include "passes/table/postconditions/tests.h"

#include "ir/shortcuts.h"
#include "ir/text.h"

#include "nir_serialize.h"

static void
for_each_variable(nir_shader *shader, void (*edit)(nir_variable *))
{
   nir_foreach_variable_in_shader(var, shader)
      edit(var);
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_function_temp_variable(var, impl)
         edit(var);
   }
}

/* One that is all zeros has two spellings. */
static void
drop_initializer(nir_variable *var)
{
   var->constant_initializer = NULL;
}

static bool
next_bit(uint64_t *bits)
{
   *bits = *bits << 63 | *bits >> 1;
   return *bits & 1;
}

/* Those that the serializer keeps, and that nothing else here depends on. */
static void
fill_in_functions(nir_shader *shader, uint64_t bits)
{
   nir_foreach_function(function, shader) {
      function->should_inline = next_bit(&bits);
      function->dont_inline = next_bit(&bits);
      function->is_subroutine = next_bit(&bits);
      function->is_tmp_globals_wrapper = next_bit(&bits);
      function->subroutine_index = next_bit(&bits);
      for (unsigned i = 0; i < 3; i++)
         function->workgroup_size[i] = next_bit(&bits) ? 2 + i : 0;
      for (unsigned i = 0; i < function->num_params; i++) {
         function->params[i].is_return = next_bit(&bits);
         function->params[i].is_uniform = next_bit(&bits);
         function->params[i].name = next_bit(&bits) ? ralloc_strdup(shader, "named") : NULL;
      }
   }
}

/* Instructions had no debug info of their own before they had fp_math_ctrl. */
#if !NC_LACKS_FP_MATH_CTRL

static nir_shader *
with_debug_info(void *mem_ctx, nir_shader *shader, uint64_t bits)
{
   shader->has_debug_info = true;
   nir_shader *copy = nir_shader_clone(mem_ctx, shader);
   unsigned number = 0;
   nc_foreach_instr(instr, copy) {
      nir_instr_debug_info *info = nir_instr_get_debug_info(instr);
      info->line = ++number;
      info->column = ++number;
      info->spirv_offset = ++number;
      info->nir_line = ++number;
      info->filename = next_bit(&bits) ? ralloc_asprintf(copy, "file%u", number % 3) : NULL;
      info->variable_name = next_bit(&bits) ? ralloc_asprintf(copy, "name%u", number % 5) : NULL;
   }
   return copy;
}

/* The deserializer gives none to arithmetic or to a phi, in any shader: see docs/findings.md. */
static void
describe_debug_info(char **text, nir_instr *instr)
{
   const nir_instr_debug_info *info =
      instr->has_debug_info ? nir_instr_get_debug_info(instr) : NULL;
   if (info && instr->type != nir_instr_type_alu && instr->type != nir_instr_type_phi) {
      ralloc_asprintf_append(text, "%s:%u:%u %u %u %s\n", info->filename ? info->filename : "",
                             info->line, info->column, info->spirv_offset, info->nir_line,
                             info->variable_name ? info->variable_name : "");
   }
}

#else
#define with_debug_info(mem_ctx, shader, bits) (shader)
#define describe_debug_info(text, instr) (void)(instr)
#endif

/* The text of the shader, and what that leaves out. */
static char *
describe(void *mem_ctx, nir_shader *shader)
{
   char *text = nc_nir_write(mem_ctx, shader);
   nir_foreach_function(function, shader)
      ralloc_asprintf_append(&text, "%d\n", function->is_subroutine);
   nc_foreach_instr(instr, shader)
      describe_debug_info(&text, instr);
   return text;
}

static nir_shader *
plain_copy(void *mem_ctx, const nir_shader *shader)
{
   nir_shader *copy = nc_shader_clone(mem_ctx, shader);
   for_each_variable(copy, drop_initializer);
   return copy;
}

static bool
changes(const struct nc_postcondition_query *q, nir_shader *shader, void (*pass)(nir_shader *))
{
   void *scratch = ralloc_context(NULL);
   const char *before = describe(scratch, shader);
   nc_blame(q, q->pass);
   pass(shader);
   const bool differs = strcmp(before, describe(scratch, shader)) != 0;
   nc_blame(q, NULL);
   ralloc_free(scratch);
   return differs;
}

bool
nc_changes_a_field(const struct nc_postcondition_query *q, void (*pass)(nir_shader *),
                   bool has_debug_info)
{
   void *scratch = ralloc_context(NULL);
   const uint64_t bits = nc_shader_hash(q->before);
   nir_shader *copy = plain_copy(scratch, q->before);
   fill_in_functions(copy, bits);
   const bool differs =
      changes(q, has_debug_info ? with_debug_info(scratch, copy, bits) : copy, pass);
   ralloc_free(scratch);
   return differs;
}

static void
strip_variable(nir_variable *var)
{
   var->name = NULL;
   if (!(var->data.mode & (nir_var_system_value | nir_var_shader_in | nir_var_shader_out)))
      var->data.location = 0;
}

/* Takes out all that the serializer may. */
static void
strip(nir_shader *shader)
{
   shader->info.name = shader->info.label = NULL;
   for_each_variable(shader, strip_variable);
   nir_foreach_function(function, shader) {
      function->name = NULL;
      for (unsigned i = 0; i < function->num_params; i++)
         function->params[i].name = NULL;
   }
}

bool
nc_strips_too_much(const struct nc_postcondition_query *q)
{
   void *scratch = ralloc_context(NULL);
   nir_shader *original = plain_copy(scratch, q->before);
   struct blob blob;
   struct blob_reader reader;
   blob_init(&blob);
   nc_blame(q, q->pass);
   nir_serialize(&blob, original, true);
   blob_reader_init(&reader, blob.data, blob.size);
   nir_shader *copy = nir_deserialize(scratch, original->options, &reader);
   nc_blame(q, NULL);
   blob_finish(&blob);

   strip(original);
   strip(copy);
   const bool differs = strcmp(describe(scratch, original), describe(scratch, copy)) != 0;
   ralloc_free(scratch);
   return differs;
}
