/* SPDX-License-Identifier: MIT */

/* A shader as nir_builder calls: its properties, its functions and their control flow. */
#include "reducer/export/builder.h"

#include "ir/shader.h"
#include "ir/text/write/writer.h"

#include "util/u_printf.h"

void
nc_code(struct nc_coder *c, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   _mesa_string_buffer_printf(c->out, "%*s", 3 * c->depth, "");
   _mesa_string_buffer_vprintf(c->out, format, args);
   _mesa_string_buffer_append_char(c->out, '\n');
   va_end(args);
}

const char *
nc_code_name(struct nc_coder *c, const void *object, const char *prefix)
{
   const struct hash_entry *entry = _mesa_hash_table_search(c->names, object);
   if (entry)
      return entry->data;

   entry = _mesa_hash_table_search(c->counts, prefix);
   const uintptr_t number = entry ? (uintptr_t)entry->data : 0;
   _mesa_hash_table_insert(c->counts, prefix, (void *)(number + 1));

   char *name = ralloc_asprintf(c, "%s%u", prefix, (unsigned)number);
   _mesa_hash_table_insert(c->names, object, name);
   return name;
}

const char *
nc_code_string(struct nc_coder *c, const char *string)
{
   return string ? nc_quote(c, string, strlen(string)) : "NULL";
}

static const char *
value_source(struct nc_coder *c, const struct nc_field *field, uint32_t value)
{
   if (field->enum_table)
      return nc_enum_c(c, field->enum_table, value);
   if (nc_field_width(field) == 1)
      return value ? "true" : "false";
   return ralloc_asprintf(c, field->kind == NC_FIELD_HEX ? "0x%x" : "%d", value);
}

void
nc_code_fields(struct nc_coder *c, const char *name, const struct nc_field *fields,
               const void *object, const void *defaults)
{
   nc_foreach_changed_field(field, fields, object, defaults) {
      if (!field->member)
         continue;
      if (field->kind == NC_FIELD_MASK) {
         nc_code(c, "%s%s = 0x%" PRIx64 ";", name, field->member, nc_field_get_mask(field, object));
         continue;
      }
      if (!field->count)
         nc_code(c, "%s%s = %s;", name, field->member,
                 value_source(c, field, nc_field_get(field, object, 0)));

      for (unsigned i = 0; i < field->count; i++) {
         const uint32_t value = nc_field_get(field, object, i);
         if (field->kind == NC_FIELD_BITSET) {
            u_foreach_bit(bit, value)
               nc_code(c, "BITSET_SET(%s%s, %s);", name, field->member,
                       value_source(c, field, i * 32 + bit));
         } else if (value != nc_field_get(field, defaults, i)) {
            nc_code(c, "%s%s[%u] = %s;", name, field->member, i, value_source(c, field, value));
         }
      }
   }
}

static const char *
through(struct nc_coder *c, const char *pointer)
{
   return ralloc_asprintf(c, "%s->", pointer);
}

static void
code_block(struct nc_coder *c, nir_block *block)
{
   if (_mesa_hash_table_search(c->names, block)) {
      const char *name = nc_code_name(c, block, "block");
      nc_code(c, "nir_block *%s = nir_cursor_current_block(b->cursor);", name);

      /* An if or a loop that is put at the start of a block goes before that block. */
      const nir_instr *last = nir_block_last_instr(block);
      if ((!last || last->type == nir_instr_type_phi) && nir_cf_node_next(&block->cf_node))
         nc_code(c, "b->cursor = nir_after_block(%s);", name);
   }
   nir_foreach_instr(instr, block)
      nc_code_instr(c, instr);
}

static void code_list(struct nc_coder *c, struct exec_list *list);

static void
code_nested(struct nc_coder *c, struct exec_list *list)
{
   c->depth++;
   code_list(c, list);
   c->depth--;
}

static void
code_if(struct nc_coder *c, nir_if *nif)
{
   const char *name = nc_code_name(c, nif, "if");
   nc_code(c, "nir_if *%s = nir_push_if(b, %s);", name, nc_code_def(c, nif->condition.ssa));
   nc_code_fields(c, through(c, name), nc_if_fields, nif, &(nir_if){0});
   code_nested(c, &nif->then_list);
   if (!nir_cf_list_is_empty_block(&nif->else_list) ||
       _mesa_hash_table_search(c->names, nir_if_first_else_block(nif))) {
      nc_code(c, "nir_push_else(b, %s);", name);
      code_nested(c, &nif->else_list);
   }
   nc_code(c, "nir_pop_if(b, %s);", name);
}

static void
code_loop(struct nc_coder *c, nir_loop *loop)
{
   const char *name = nc_code_name(c, loop, "loop");
   nc_code(c, "nir_loop *%s = nir_push_loop(b);", name);
   nc_code_fields(c, through(c, name), nc_loop_fields, loop, &(nir_loop){0});
   if (nir_loop_has_continue_construct(loop))
      nc_code(c, "nir_loop_add_continue_construct(%s);", name);
   code_nested(c, &loop->body);
   if (nir_loop_has_continue_construct(loop)) {
      nc_code(c, "b->cursor = nir_before_cf_list(&%s->continue_list);", name);
      code_nested(c, &loop->continue_list);
   }
   nc_code(c, "nir_pop_loop(b, %s);", name);
}

static void
code_list(struct nc_coder *c, struct exec_list *list)
{
   foreach_list_typed(nir_cf_node, node, node, list) {
      if (node->type == nir_cf_node_block)
         code_block(c, nir_cf_node_as_block(node));
      else if (node->type == nir_cf_node_if)
         code_if(c, nir_cf_node_as_if(node));
      else
         code_loop(c, nir_cf_node_as_loop(node));
   }
}

/* Phis go in last, when their sources and blocks all exist. */
static void
code_phi_sources(struct nc_coder *c, nir_block *block)
{
   nir_foreach_phi(phi, block) {
      const char *name = nc_code_name(c, &phi->def, "v");
      nir_foreach_phi_src(src, phi)
         nc_code(c, "nir_phi_instr_add_src(%s, %s, %s);", name, nc_code_name(c, src->pred, "block"),
                 nc_code_def(c, src->src.ssa));
      nc_code(c, "nir_instr_insert(nir_after_phis(%s), &%s->instr);",
              nc_code_name(c, block, "block"), name);
   }
}

static void
code_impl(struct nc_coder *c, nir_function_impl *impl)
{
   nir_foreach_function_temp_variable(var, impl)
      nc_code_variable(c, var);
   if (impl->preamble)
      nc_code(c, "b->impl->preamble = %s;", nc_code_name(c, impl->preamble, "function"));

   /* Only the blocks that are named here get a variable. */
   nir_foreach_block(block, impl) {
      nir_foreach_phi(phi, block) {
         nir_foreach_phi_src(src, phi)
            nc_code_name(c, src->pred, "block");
         nc_code_name(c, block, "block");
      }
   }
   code_list(c, &impl->body);
   nir_foreach_block(block, impl)
      code_phi_sources(c, block);
}

/* The fixture has made the entry point. */
static void
code_declaration(struct nc_coder *c, const nir_function *function, bool is_entry)
{
   if (is_entry) {
      _mesa_hash_table_insert(c->names, function, "b->impl->function");
   } else {
      nc_code(c, "UNUSED nir_function *%s = nir_function_create(b->shader, %s);",
              nc_code_name(c, function, "function"), nc_code_string(c, function->name));
   }

   const char *name = nc_code_name(c, function, "function");
   nc_code_fields(c, through(c, name), nc_function_fields, function,
                  &(nir_function){.is_entrypoint = is_entry});
   if (function->num_params) {
      nc_code(c, "%s->num_params = %u;", name, function->num_params);
      nc_code(c, "%s->params = rzalloc_array(b->shader, nir_parameter, %u);", name,
              function->num_params);
   }

   for (unsigned i = 0; i < function->num_params; i++) {
      const nir_parameter *param = &function->params[i];
      const char *member = ralloc_asprintf(c, "%s->params[%u].", name, i);
      nc_code(c, "%snum_components = %u;", member, param->num_components);
      nc_code(c, "%sbit_size = %u;", member, param->bit_size);
      if (param->type)
         nc_code(c, "%stype = %s;", member, nc_code_type(c, param->type));
      nc_code_fields(c, member, nc_parameter_fields, param, &(nir_parameter){0});
   }
}

static const char *
bytes_source(struct nc_coder *c, const char *bytes, unsigned size)
{
   char *text = ralloc_strdup(c, "ralloc_memdup(b->shader,");
   for (unsigned i = 0; i < size; i += 20)
      ralloc_asprintf_append(&text, "\n      %s", nc_quote(c, bytes + i, MIN2(size - i, 20)));
   ralloc_asprintf_append(&text, "%s, %u)", size ? "" : " \"\"", size);
   return text;
}

static void
code_data(struct nc_coder *c, const nir_shader *shader)
{
   if (shader->constant_data_size) {
      nc_code(c, "b->shader->constant_data_size = %u;", shader->constant_data_size);
      nc_code(c, "b->shader->constant_data = %s;",
              bytes_source(c, shader->constant_data, shader->constant_data_size));
   }
   if (!shader->printf_info_count)
      return;

   nc_code(c, "b->shader->printf_info_count = %u;", shader->printf_info_count);
   nc_code(c,
           "u_printf_info *printfs = b->shader->printf_info = rzalloc_array(b->shader, "
           "u_printf_info, %u);",
           shader->printf_info_count);
   for (unsigned i = 0; i < shader->printf_info_count; i++) {
      const u_printf_info *info = &shader->printf_info[i];
      nc_code(c, "printfs[%u].string_size = %u;", i, info->string_size);
      nc_code(c, "printfs[%u].strings = (char *)%s;", i,
              bytes_source(c, info->strings, info->string_size));
      nc_code(c, "printfs[%u].num_args = %u;", i, info->num_args);
      nc_code(c, "printfs[%u].arg_sizes = ralloc_array(b->shader, unsigned, %u);", i,
              info->num_args);
      for (unsigned arg = 0; arg < info->num_args; arg++)
         nc_code(c, "printfs[%u].arg_sizes[%u] = %u;", i, arg, info->arg_sizes[arg]);
   }
}

void
nc_drop_bookkeeping(nir_shader *shader)
{
   shader_info *info = &shader->info;
   info->bit_sizes_float = info->bit_sizes_int = 0;
   info->first_ubo_is_default_ubo = info->flrp_lowered = info->var_copies_lowered = false;
   info->writes_memory = info->separate_shader = false;
   shader->num_inputs = shader->num_outputs = shader->num_uniforms = 0;

   bool asks_for_size = false;
   nc_foreach_instr(instr, shader) {
      const char *name = nc_instr_name(instr);
      asks_for_size |= strstr(name, "group") || strstr(name, "invocation") || strstr(name, "_size");
   }
   nir_foreach_variable_with_modes(var, shader, nir_var_system_value | nir_var_mem_shared)
      asks_for_size = true;
   if (!asks_for_size && !info->shared_size) {
      info->workgroup_size_variable = false;
      for (unsigned i = 0; i < 3; i++)
         info->workgroup_size[i] = 1;
   }
}

static void
code_shader(struct nc_coder *c, const nir_shader *shader)
{
   c->stage = shader->info.stage;

   /* What nir_test's constructor leaves. */
   nir_shader *fixture =
      nir_builder_init_simple_shader(shader->info.stage, shader->options, NULL).shader;
   ralloc_steal(c, fixture);
   fixture->info.internal = false;
   fixture->info.next_stage = MESA_SHADER_NONE;

   nir_shader *described = c->options.is_lean ? nir_shader_clone(c, shader) : NULL;
   if (described)
      nc_drop_bookkeeping(described);
   nc_code_fields(c, "b->shader->", nc_shader_fields, described ? described : shader, fixture);
   code_data(c, shader);
   nc_code_xfb_info(c, shader);
   nir_foreach_variable_in_shader(var, shader)
      nc_code_variable(c, var);

   nir_function_impl *entry = nc_entry_impl(shader);
   nir_foreach_function(function, shader)
      code_declaration(c, function, entry && function == entry->function);

   if (c->out->length)
      _mesa_string_buffer_append_char(c->out, '\n');
   if (entry)
      code_impl(c, entry);
   nir_foreach_function_with_impl(function, impl, shader) {
      if (impl == entry)
         continue;
      _mesa_string_buffer_append_char(c->out, '\n');
      nc_code(c, "*b = nir_builder_at(nir_after_impl(nir_function_impl_create(%s)));",
              nc_code_name(c, function, "function"));
      code_impl(c, impl);
   }
}

static void
code_consumer(struct nc_coder *c, const nir_shader *consumer)
{
   _mesa_string_buffer_append_char(c->out, '\n');
   nc_code(c, "nir_shader *producer = b->shader;");
   nc_code(c, "nir_validate_shader(producer, \"before the pass\");");
   nc_code(c, "*b = nir_builder_init_simple_shader(%s, &options, \"consumer\");",
           nc_enum_c(c, &nc_stage_names, consumer->info.stage));
   nc_code(c, "ralloc_steal(b->shader, producer);");
   nc_code(c, "b->shader->info.internal = false;");
   nc_code(c, "b->shader->info.next_stage = MESA_SHADER_NONE;");
   code_shader(c, consumer);
}

char *
nc_builder_code(void *mem_ctx, const nir_shader *shader, const nir_shader *consumer,
                struct nc_builder_options options)
{
   struct nc_coder *c = rzalloc(mem_ctx, struct nc_coder);
   c->out = _mesa_string_buffer_create(c, 4096);
   c->names = _mesa_pointer_hash_table_create(c);
   c->counts = _mesa_string_hash_table_create(c);
   c->depth = 1;
   c->options = options;
   if (options.block)
      _mesa_hash_table_insert(c->names, options.block, "block");
   code_shader(c, shader);
   if (consumer)
      code_consumer(c, consumer);
   if (options.def)
      nc_code(c, "nir_def *def = %s;", nc_code_def(c, (nir_def *)options.def));
   return c->out->buf;
}
