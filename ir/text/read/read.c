/* SPDX-License-Identifier: MIT */

/* Text to NIR. docs/nir-text.md describes the text, and reader.h the parts of the reader.
 *
 * A function may be called before it is declared, so the declarations are read first and the
 * bodies after them. Then Mesa validates the shader.
 */
#include "ir/shader.h"
#include "ir/text/defaults.h"
#include "ir/text/read/reader.h"
#include "ir/trap.h"
#include "ir/validate.h"

#include <ctype.h>

#define MAX_PARAMETERS 4096
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct body {
   nir_function *function;
   const char *start;
   bool has_braces;
};

static nir_function *
add_function(struct nc_reader *r, struct nc_text_name name)
{
   /* Mesa's print does not tell two functions of one name apart. The later one is meant. */
   if (nc_look_up(r->functions, name.key) && r->form != NC_PRINTED)
      nc_fail_at(r, name.where, "there is already a function '%s'", name.key);
   nc_count_object(r);

   nir_function *function = nir_function_create(r->shader, name.name);
   _mesa_hash_table_insert(r->functions, name.key, function);
   return function;
}

static nir_parameter
read_parameter(struct nc_reader *r)
{
   const struct nc_size size = nc_read_size(r);
   nir_parameter param = {.num_components = size.num_components, .bit_size = size.bit_size};

   if (nc_looking_at(r, "return,") || nc_looking_at(r, "return)"))
      param.is_return = nc_accept(r, "return");
   else if (!strchr("(,)", nc_peek(r)))
      param.name = ralloc_strdup(r->shader, nc_read_name(r, ",)", "a parameter's name").name);
   nc_read_attributes(r, nc_parameter_fields, &param, "type", &param.type);
   return param;
}

/* Mesa's "(8x8x1)", if it is there. */
static bool
accept_workgroup_size(struct nc_reader *r, nir_function *function)
{
   if (nc_peek(r) != '(' || !isdigit((unsigned char)r->at[1]))
      return false;
   for (unsigned i = 0; i < 3; i++) {
      if (*r->at != "(xx"[i] || !isdigit((unsigned char)r->at[1]))
         nc_fail_expected(r, "a workgroup size such as (8x8x1)");
      function->workgroup_size[i] = strtoul(r->at + 1, (char **)&r->at, 10);
   }
   nc_expect(r, ")");
   return true;
}

static void
read_function(struct nc_reader *r)
{
   nir_function *function = add_function(r, nc_read_name(r, "", "the function's name"));

   struct util_dynarray params = nc_array(r->shader);
   if (nc_accept(r, "(") && !nc_accept(r, ")")) {
      do {
         nc_count(r, &function->num_params, 1, MAX_PARAMETERS, "parameters");
         const nir_parameter param = read_parameter(r);
         nc_append(&params, nir_parameter, param);
      } while (nc_accept(r, ","));
      nc_expect(r, ")");
   }
   function->params = params.data;

   while (accept_workgroup_size(r, function) ||
          nc_read_attributes(r, nc_function_fields, function, NULL, NULL))
      continue;
   nc_end_line(r);
}

static bool
at_function(struct nc_reader *r)
{
   return nc_looking_at(r, "decl_function") || nc_looking_at(r, "impl");
}

/* Notes where the body is, and moves on to the next function. */
static struct body
skip_impl(struct nc_reader *r)
{
   const struct nc_text_name name = nc_read_name(r, "{", "the function's name");
   nir_function *function = nc_look_up(r->functions, name.key);
   nc_expect(r, "{");

   const struct body body = {function ? function : add_function(r, name), r->at, true};
   do
      nc_skip_line(r);
   while (nc_next_statement(r) && !at_function(r));
   return body;
}

static void
read_declarations(struct nc_reader *r, struct util_dynarray *bodies)
{
   while (nc_next_statement(r)) {
      if (nc_accept(r, "decl_var")) {
         /* Without an impl, the first local begins the body. */
         if (nc_looking_at(r, "function_temp") && !r->functions->entries) {
            while (r->at > r->text && r->at[-1] != '\n')
               r->at--;
            break;
         }
         nc_read_variable(r);
      } else if (nc_accept(r, "struct")) {
         nc_read_struct(r, false);
      } else if (nc_accept(r, "interface")) {
         nc_read_struct(r, true);
      } else if (nc_accept(r, "decl_function")) {
         read_function(r);
      } else if (nc_accept(r, "impl")) {
         const struct body body = skip_impl(r);
         nc_append(bodies, struct body, body);
      } else if (!nc_read_property(r)) {
         break;
      }
   }

   if (!*r->at)
      return;
   if (r->functions->entries)
      nc_fail_expected(r, "a declaration");

   /* Bare instructions are the body of main. */
   const struct body body = {add_function(r, (struct nc_text_name){"main", "main", r->at}), r->at,
                             false};
   nc_append(bodies, struct body, body);
}

static void
read_bodies(struct nc_reader *r, struct util_dynarray *bodies)
{
   if (!bodies->size)
      nc_fail_at(r, r->at, "there is no function with a body");

   util_dynarray_foreach(bodies, struct body, body) {
      r->at = body->start;
      if (body->function->impl)
         nc_fail_at(r, r->at, "this function already has a body");
      nc_read_body(r, body->function, body->has_braces);
      if (nc_next_statement(r) && (!body->has_braces || !at_function(r)))
         nc_fail_expected(r, body->has_braces ? "decl_function, impl or the end of the text"
                                              : "an instruction");
   }
}

/* Whether a line that is not a comment, such as a test's CHECK line, has these words. */
static bool
has_words(const char *text, const char *words)
{
   for (const char *found = text; (found = strstr(found, words)); found += strcspn(found, "\n")) {
      const char *line = found;
      while (line > text && line[-1] != '\n')
         line--;
      line += strspn(line, " \t");
      if (line == found || (*line != '#' && !nc_starts_with(line, "//")))
         return true;
   }
   return false;
}

/* Mesa's debug output has a line or more of its own before the shader. */
static void
find_start(struct nc_reader *r)
{
   if (nc_starts_with(r->at, BYTE_ORDER_MARK))
      r->text = r->at += 3;
   const char *carriage_return = strchr(r->text, '\r');
   if (carriage_return && carriage_return[1] && !strchr(r->text, '\n'))
      nc_fail_at(r, carriage_return, "lines end in a carriage return alone; use LF or CRLF");
   if (!has_words(r->text, "// preds:") || has_words(r->text, "text_format:"))
      return;

   r->form = NC_PRINTED;
   while (nc_next_statement(r) && !nc_looking_at(r, "shader:"))
      nc_skip_line(r);
   if (!*r->at)
      r->at = r->text;
}

static void
choose_entry_point(nir_shader *shader)
{
   nir_function *chosen = NULL;
   nir_foreach_function_with_impl(function, impl, shader) {
      if (!chosen || (function->name && !strcmp(function->name, "main")))
         chosen = function;
   }
   chosen->is_entrypoint = true;
}

/* Until now an instruction's index has been its place in the text. */
static void
validate(struct nc_reader *r)
{
   const struct nc_validation_error *invalid = nc_validate(r, r->shader);
   if (invalid) {
      nc_fail_at(r, r->text + (invalid->instr ? invalid->instr->index : 0), NC_TEXT_INVALID "%s",
                 invalid->condition);
   }
}

static void
read_shader(void *data)
{
   struct nc_reader *r = data;
   if (setjmp(r->exit))
      return;

   if (strnlen(r->text, NC_TEXT_MAX_BYTES + 1) > NC_TEXT_MAX_BYTES)
      nc_fail_at(r, r->text, "more than %u MiB of text, which is the limit",
                 NC_TEXT_MAX_BYTES >> 20);

   struct util_dynarray *bodies = ralloc(r, struct util_dynarray);
   util_dynarray_init(bodies, r);
   find_start(r);
   read_declarations(r, bodies);

   shader_info *info = &r->shader->info;
   if (r->form != NC_EXACT && info->stage == MESA_SHADER_KERNEL && !info->cs.ptr_size)
      info->cs.ptr_size = 64;

   read_bodies(r, bodies);
   if (r->form != NC_EXACT && !nc_entry_impl(r->shader))
      choose_entry_point(r->shader);
   validate(r);

   if (r->has_implicit_continue) {
      nir_lower_continue_constructs(r->shader);
      nir_foreach_function_impl(impl, r->shader)
         nir_index_ssa_defs(impl);
   }
}

static void
report_assertion(struct nc_reader *r, const struct nc_assertion *failure)
{
   if (!setjmp(r->exit))
      nc_fail_at(r, r->at, "Mesa refuses this: %s",
                 failure->condition ? failure->condition : "abort()");
}

nir_shader *
nc_nir_read(void *mem_ctx, const char *text, const nir_shader_compiler_options *options,
            char **error)
{
   struct nc_reader *r = rzalloc(NULL, struct nc_reader);
   r->text = r->at = text;
   r->shader = nc_default_shader(
      r, nc_text_stage(text + (nc_starts_with(text, BYTE_ORDER_MARK) ? 3 : 0)), options);
   r->structs = _mesa_string_hash_table_create(r);
   r->members = _mesa_pointer_hash_table_create(r);
   r->variables = _mesa_string_hash_table_create(r);
   r->functions = _mesa_string_hash_table_create(r);

   struct nc_assertion failure;
   if (!nc_trap(read_shader, r, &failure))
      report_assertion(r, &failure);

   nir_shader *shader = r->error ? NULL : r->shader;
   if (shader)
      ralloc_steal(mem_ctx, shader);
   else
      *error = ralloc_strdup(mem_ctx, r->error);
   ralloc_free(r);
   return shader;
}
