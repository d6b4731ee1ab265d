/* SPDX-License-Identifier: MIT */

/* The linker sends nir_validate's dump of its errors here, and the making of its memory context. */

#include "ir/validate.h"

#include "ir/hash/survey.h"
#include "ir/shader.h"
#include "ir/trap.h"
#include "support/wrap.h"

#include "util/hash_table.h"

struct validation {
   void *mem_ctx;
   nir_shader *shader;
   struct nc_validation_error *invalid;
   void *memory; /* owns the validator's, which it does not free if it aborts */
};

static struct validation *validating;

DECLARE_WRAPPED(nir_print_shader_annotated);
DECLARE_WRAPPED(ralloc_context);

void *
__wrap_ralloc_context(const void *parent)
{
   if (validating && !validating->memory)
      parent = validating->memory = __real_ralloc_context(parent);
   return __real_ralloc_context(parent);
}

static const nir_instr *
first_instr_in(nir_shader *shader, struct hash_table *errors)
{
   nc_foreach_instr(instr, shader) {
      if (_mesa_hash_table_search(errors, instr))
         return instr;
   }
   return NULL;
}

/* The table's order depends on addresses, so choose by text. */
static const char *
least_message(struct hash_table *errors)
{
   const char *least = NULL;
   hash_table_foreach(errors, entry) {
      if (!least || strcmp(entry->data, least) < 0)
         least = entry->data;
   }
   return least;
}

/* `message` reads "error: CONDITION (FILE:LINE)". */
static void
split_message(struct nc_validation_error *invalid, const char *message)
{
   const char *condition = strchr(message, ' ') + 1;
   const char *open = strrchr(message, '(');
   const char *slash = strrchr(open, '/');
   const char *where = (slash ? slash : open) + 1;
   invalid->condition = ralloc_strndup(invalid, condition, open - 1 - condition);
   invalid->where = ralloc_strndup(invalid, where, strlen(where) - 1);
}

void
__wrap_nir_print_shader_annotated(nir_shader *shader, FILE *stream, struct hash_table *errors)
{
   if (!validating || !errors) {
      __real_nir_print_shader_annotated(shader, stream, errors);
      return;
   }

   struct nc_validation_error *invalid = rzalloc(validating->mem_ctx, struct nc_validation_error);
   invalid->count = _mesa_hash_table_num_entries(errors);
   invalid->instr = first_instr_in(shader, errors);
   split_message(invalid, invalid->instr ? _mesa_hash_table_search(errors, invalid->instr)->data
                                         : least_message(errors));
   validating->invalid = invalid;
}

static void
run_validator(void *data)
{
   nir_validate_shader(((struct validation *)data)->shader, NULL);
}

static struct nc_validation_error *
validate_quietly(void *mem_ctx, nir_shader *shader)
{
   static FILE *sink;
   if (!sink)
      sink = fopencookie(NULL, "w", (cookie_io_functions_t){0});

   struct validation validation = {.mem_ctx = mem_ctx, .shader = shader};
   struct nc_assertion failure;
   FILE *const real_stderr = stderr;
   stderr = sink;
   validating = &validation;
   const bool valid = nc_trap(run_validator, &validation, &failure);
   validating = NULL;
   stderr = real_stderr;

   ralloc_free(validation.memory);
   if (valid || validation.invalid)
      return validation.invalid;

   /* Some of the validator's demands are plain assertions. */
   struct nc_validation_error *invalid = rzalloc(mem_ctx, struct nc_validation_error);
   invalid->count = 1;
   invalid->condition = failure.condition ? failure.condition : "abort()";
   invalid->where = failure.file
                       ? ralloc_asprintf(invalid, "%s:%u", basename(failure.file), failure.line)
                       : "nir_validate.c";
   return invalid;
}

static struct nc_validation_error *
check_own_rules(void *mem_ctx, nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      const char *rule = nc_broken_rule(instr);
      if (!rule)
         continue;
      const struct nc_validation_error invalid = {rule, "nircheck's own rule", instr, .count = 1};
      return ralloc_memdup(mem_ctx, &invalid, sizeof(invalid));
   }
   return NULL;
}

struct nc_validation_error *
nc_validate_surveyed(void *mem_ctx, nir_shader *shader, const struct nc_survey *survey)
{
   struct nc_validation_error *invalid = validate_quietly(mem_ctx, shader);
   if (!invalid)
      return survey && !survey->breaks_own_rule ? NULL : check_own_rules(mem_ctx, shader);

   bool had_metadata = false;
   nir_foreach_function_impl(impl, shader) {
      had_metadata |= impl->valid_metadata != nir_metadata_none;
      impl->valid_metadata = nir_metadata_none;
   }
   if (!had_metadata)
      return invalid;

   struct nc_validation_error *without_metadata = validate_quietly(mem_ctx, shader);
   if (without_metadata) {
      ralloc_free(invalid);
      return without_metadata;
   }
   invalid->stale_metadata = true;
   return invalid;
}

struct nc_validation_error *
nc_validate(void *mem_ctx, nir_shader *shader)
{
   return nc_validate_surveyed(mem_ctx, shader, NULL);
}
