/* SPDX-License-Identifier: MIT */

/* NIR to text: the header, the functions and their control flow. docs/nir-text.md describes it. */
#include "ir/text.h"
#include "ir/text/defaults.h"
#include "ir/text/write/writer.h"
#include "ir/shader.h"

#include "util/u_printf.h"

#define DATA_BYTES_PER_LINE 32

/* A value or block that is not in the function, as in invalid NIR, gets a number that is unused. */
unsigned
nc_number_of(const struct nc_writer *w, const void *object)
{
   const struct hash_entry *entry = _mesa_hash_table_search(w->numbers, object);
   return entry ? (uintptr_t)entry->data : w->numbers->entries;
}

static void
number_function(struct nc_writer *w, nir_function_impl *impl)
{
   uintptr_t blocks = 0, values = 0;
   _mesa_hash_table_clear(w->numbers, NULL);
   nc_foreach_block(block, impl) {
      _mesa_hash_table_insert(w->numbers, block, (void *)blocks++);
      nir_foreach_instr(instr, block) {
         const nir_def *def = nir_instr_def(instr);
         if (def)
            _mesa_hash_table_insert(w->numbers, def, (void *)values++);
      }
   }
}

static void
indent(struct nc_writer *w, unsigned depth)
{
   nc_put(w, "%*s", 4 * depth, "");
}

static bool
has_phis(nir_block *block)
{
   const nir_instr *first = block ? nir_block_first_instr(block) : NULL;
   return first && first->type == nir_instr_type_phi;
}

/* Only phis and gotos mention blocks. */
static bool
needs_label(nir_block *block)
{
   return has_phis(block->successors[0]) || has_phis(block->successors[1]) ||
          !nir_cf_node_get_function(&block->cf_node)->structured;
}

static void
write_block(struct nc_writer *w, nir_block *block, unsigned depth)
{
   if (needs_label(block)) {
      indent(w, depth);
      nc_put(w, "block b%u:\n", nc_number_of(w, block));
   }
   nir_foreach_instr(instr, block) {
      indent(w, depth);
      nc_write_instr(w, instr);
      nc_put(w, "\n");
   }
}

static void write_list(struct nc_writer *w, struct exec_list *list, unsigned depth);

static void
write_braced(struct nc_writer *w, struct exec_list *list, unsigned depth)
{
   nc_put(w, " {\n");
   write_list(w, list, depth + 1);
   indent(w, depth);
   nc_put(w, "}");
}

static void
write_if(struct nc_writer *w, nir_if *nif, unsigned depth)
{
   nc_put(w, "if ");
   nc_write_src(w, nif->condition.ssa, nir_type_invalid);
   nc_write_attributes(w, nc_if_fields, nif, &(nir_if){0}, NULL);
   write_braced(w, &nif->then_list, depth);

   if (!nir_cf_list_is_empty_block(&nif->else_list) || needs_label(nir_if_first_else_block(nif))) {
      nc_put(w, " else");
      write_braced(w, &nif->else_list, depth);
   }
}

static void
write_loop(struct nc_writer *w, nir_loop *loop, unsigned depth)
{
   nc_put(w, "loop");
   nc_write_attributes(w, nc_loop_fields, loop, &(nir_loop){0}, NULL);
   write_braced(w, &loop->body, depth);

   if (nir_loop_has_continue_construct(loop)) {
      nc_put(w, " continue");
      write_braced(w, &loop->continue_list, depth);
   }
}

static void
write_list(struct nc_writer *w, struct exec_list *list, unsigned depth)
{
   foreach_list_typed(nir_cf_node, node, node, list) {
      if (node->type == nir_cf_node_block) {
         write_block(w, nir_cf_node_as_block(node), depth);
         continue;
      }
      indent(w, depth);
      if (node->type == nir_cf_node_if)
         write_if(w, nir_cf_node_as_if(node), depth);
      else
         write_loop(w, nir_cf_node_as_loop(node), depth);
      nc_put(w, "\n");
   }
}

static const char *
function_name(struct nc_writer *w, const nir_function *function)
{
   return nc_unique_name(w, NC_NAMES_OF_FUNCTIONS, function, function->name);
}

static void
write_parameter(struct nc_writer *w, const nir_parameter *param)
{
   nc_put(w, param->num_components == 1 ? "%u" : "%ux%u", param->bit_size, param->num_components);
   if (param->name) {
      const bool is_keyword = !strcmp(param->name, "return");
      nc_put(w, " %s", is_keyword ? "\"return\"" : nc_name_text(w, param->name));
   }
   nc_write_attributes(w, nc_parameter_fields, param, &(nir_parameter){0},
                       param->type ? ralloc_asprintf(w, "type=%s", nc_type_text(w, param->type))
                                   : NULL);
}

static void
write_function(struct nc_writer *w, nir_function *function)
{
   nc_put(w, "\ndecl_function %s (", function_name(w, function));
   for (unsigned i = 0; i < function->num_params; i++) {
      nc_put(w, "%s", i ? ", " : "");
      write_parameter(w, &function->params[i]);
   }
   nc_put(w, ")");
   nc_write_attributes(w, nc_function_fields, function, &(nir_function){0}, NULL);
   nc_put(w, "\n");

   nir_function_impl *impl = function->impl;
   if (!impl)
      return;

   nc_put(w, "impl %s {\n", function_name(w, function));
   if (impl->preamble)
      nc_put(w, "    preamble %s\n", function_name(w, impl->preamble));
   nir_foreach_function_temp_variable(var, impl) {
      indent(w, 1);
      nc_write_variable(w, var);
   }
   number_function(w, impl);
   write_list(w, &impl->body, 1);
   nc_put(w, "}\n");
}

/* Lines of zeros are left out. */
static void
write_constant_data(struct nc_writer *w, const uint8_t *data, unsigned size)
{
   static const uint8_t zeros[DATA_BYTES_PER_LINE];

   if (size)
      nc_put(w, "constants: %u\n", size);
   for (unsigned offset = 0; offset < size && data; offset += DATA_BYTES_PER_LINE) {
      const unsigned length = MIN2(size - offset, DATA_BYTES_PER_LINE);
      if (!memcmp(data + offset, zeros, length))
         continue;
      nc_put(w, "constant_data[%u]:", offset);
      for (unsigned i = 0; i < length; i++)
         nc_put(w, "%s%02x", i % 4 ? "" : " ", data[offset + i]);
      nc_put(w, "\n");
   }
}

static void
write_printfs(struct nc_writer *w, const u_printf_info *infos, unsigned count)
{
   if (count)
      nc_put(w, "printfs: %u\n", count);
   for (unsigned i = 0; i < count; i++) {
      nc_put(w, "printf[%u]: %s", i, nc_quote(w, infos[i].strings, infos[i].string_size));
      for (unsigned arg = 0; arg < infos[i].num_args; arg++)
         nc_put(w, ", %u", infos[i].arg_sizes[arg]);
      nc_put(w, "\n");
   }
}

static void
write_header(struct nc_writer *w, const nir_shader *shader)
{
   nc_put(w, "shader: %s\n", nc_enum_text(w, &nc_stage_names, shader->info.stage));
   nc_put(w, "text_format: %u\n", NC_TEXT_FORMAT);
   if (shader->info.name)
      nc_put(w, "name: %s\n", nc_name_text(w, shader->info.name));
   if (shader->info.label)
      nc_put(w, "label: %s\n", nc_name_text(w, shader->info.label));

   const nir_shader *defaults = nc_default_shader(w, shader->info.stage, shader->options);
   nc_foreach_changed_field(field, nc_shader_fields, shader, defaults)
      nc_put(w, "%s: %s\n", field->name, nc_field_text(w, field, shader));

   nc_write_xfb_info(w, shader);
   write_constant_data(w, shader->constant_data, shader->constant_data_size);
   write_printfs(w, shader->printf_info, shader->printf_info_count);
}

char *
nc_nir_write(void *mem_ctx, const nir_shader *shader)
{
   struct nc_writer *w = rzalloc(NULL, struct nc_writer);
   w->stage = shader->info.stage;
   w->names = _mesa_pointer_hash_table_create(w);
   w->numbers = _mesa_pointer_hash_table_create(w);
   for (unsigned i = 0; i < ARRAY_SIZE(w->taken); i++)
      w->taken[i] = _mesa_set_create(w, _mesa_hash_string, _mesa_key_string_equal);

   /* Structs are declared straight after the header. */
   w->out = w->structs = _mesa_string_buffer_create(w, 1024);
   write_header(w, shader);

   w->out = _mesa_string_buffer_create(w, 4096);
   nir_foreach_variable_in_shader(var, shader)
      nc_write_variable(w, var);
   nir_foreach_function(function, shader)
      write_function(w, function);

   char *text = ralloc_asprintf(mem_ctx, "%s%s", w->structs->buf, w->out->buf);
   ralloc_free(w);
   return text;
}
