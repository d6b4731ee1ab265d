/* SPDX-License-Identifier: MIT */

/* Reading one instruction: its result, its sources, and the kinds that need no file of their own.
 */
#include "ir/text/read/reader.h"
#include "ir/text/matrix_calls.h"

#include <ctype.h>

/* Whether a "(0x20)" or "(1.0, 2.0)" follows. It only repeats the source's load_const. */
static bool
at_inline_constant(struct nc_reader *r)
{
   const char *const start = r->at;
   const bool found = nc_accept(r, "(") && (isdigit((unsigned char)nc_peek(r)) || *r->at == '-' ||
                                            nc_looking_at(r, "true") || nc_looking_at(r, "false") ||
                                            nc_looking_at(r, "inf") || nc_looking_at(r, "nan"));
   r->at = start;
   return found;
}

static struct nc_token
read_value_name(struct nc_reader *r)
{
   if (nc_peek(r) != '%' || !(isalnum((unsigned char)r->at[1]) || r->at[1] == '_'))
      nc_fail_expected(r, "a value such as %1");
   const char *const where = r->at++;
   struct nc_token name = nc_scan(r, "");
   if (strchr(name.text, '.'))
      nc_fail_at(r, where, "this name is too long");
   name.where = where;
   return name;
}

nir_def *
nc_read_src(struct nc_reader *r)
{
   const struct nc_token name = read_value_name(r);
   const struct nc_named_value *value = nc_look_up(r->scope->values, name.text);
   if (!value)
      nc_fail_at(r, name.where, "%%%s is not defined before this use", name.text);

   if (value->debug_name)
      nc_accept(r, value->debug_name);
   if (at_inline_constant(r)) {
      r->at += strcspn(r->at, ")\n");
      nc_expect(r, ")");
   }
   return value->def;
}

static void
check_place(struct nc_reader *r, const char *where)
{
   nc_count_object(r);
   if (nir_block_ends_in_jump(nc_current_block(r)))
      nc_fail_at(r, where, "nothing can follow a jump in its block");
}

void
nc_insert(struct nc_reader *r, nir_instr *instr, const char *where)
{
   check_place(r, where);
   nir_instr_insert_after_block(nc_current_block(r), instr);
   instr->index = where - r->text;

   if (instr->type == nir_instr_type_load_const) {
      nir_load_const_instr *constant = nir_instr_as_load_const(instr);
      if (constant->def.num_components == 1)
         _mesa_hash_table_u64_insert(
            r->scope->consts, nir_const_value_as_uint(constant->value[0], constant->def.bit_size),
            constant);
   }
}

/* Mesa goes on to show the same bits in other ways, after a '='. */
static nir_instr *
read_load_const(struct nc_reader *r, struct nc_size size)
{
   nir_const_value values[NIR_MAX_VEC_COMPONENTS];
   unsigned count = 0;

   nc_expect(r, "(");
   const char *const where = r->at;
   if (!size.bit_size)
      size.bit_size = nc_looking_at(r, "true") || nc_looking_at(r, "false") ? 1 : 32;
   do
      values[count++] = nc_read_literal(r, size.bit_size, false);
   while (count < ARRAY_SIZE(values) && nc_accept(r, ","));

   if (!nc_looking_at(r, "="))
      nc_expect(r, ")");
   if (nc_looking_at(r, "="))
      r->at += strcspn(r->at, "\n");

   if (size.num_components ? count != size.num_components : !nir_num_components_valid(count))
      nc_fail_at(r, where, "the result cannot have %u component%s", count, count == 1 ? "" : "s");

   nir_load_const_instr *constant = nir_load_const_instr_create(r->shader, count, size.bit_size);
   memcpy(constant->value, values, count * sizeof(values[0]));
   return &constant->instr;
}

/* Phis stay out of the function until it ends, so that building its control flow, which adds and
 * removes phi sources, leaves them alone.
 */
static nir_instr *
read_phi(struct nc_reader *r, struct nc_size size, const char *where)
{
   nir_block *block = nc_current_block(r);
   check_place(r, where);
   if (!exec_list_is_empty(&block->instr_list))
      nc_fail_at(r, where, "phis come first in their block");

   nir_phi_instr *phi = nir_phi_instr_create(r->shader);
   nir_def_init(&phi->instr, &phi->def, size.num_components, size.bit_size);
   phi->instr.index = where - r->text;
   nc_append(&r->scope->phis, struct nc_phi, ((struct nc_phi){phi, block, r->at}));
   r->at += strcspn(r->at, "\n");
   return &phi->instr;
}

static void
begin_argument(struct nc_reader *r, unsigned index, unsigned count)
{
   if (index && !nc_accept(r, ","))
      nc_fail_expected(r, ralloc_asprintf(r, "%u arguments", count));
   if (r->form == NC_PRINTED)
      r->at += strcspn(r->at, "%\n"); /* the parameter's name */
}

static nir_instr *
read_call(struct nc_reader *r)
{
   nir_function *callee = nc_read_function_name(r);
   nir_call_instr *call = nir_call_instr_create(r->shader, callee);
   if (nc_accept(r, "(indirect")) {
      call->indirect_callee = nir_src_for_ssa(nc_read_src(r));
      nc_expect(r, ")");
   }

   for (unsigned i = 0; i < call->num_params; i++) {
      begin_argument(r, i, call->num_params);
      const nir_parameter *param = &callee->params[i];
      call->params[i] = nir_src_for_ssa(
         nc_read_operand(r, (struct nc_wanted){.size = {param->bit_size, param->num_components}}));
   }
   return &call->instr;
}

#if !NC_LACKS_cmat_call
/* Returns NULL if none stands here. nir_print leaves out which way a reduction goes. */
static nir_instr *
read_matrix_call(struct nc_reader *r)
{
   static const char *const names[] = {NC_MATRIX_CALL_NAMES};
   unsigned op = 0;
   while (op < ARRAY_SIZE(names) && !nc_accept(r, ralloc_asprintf(r, "cmat_call_%s", names[op])))
      op++;
   if (op == ARRAY_SIZE(names))
      return NULL;

   nir_cmat_call_instr *call = nir_cmat_call_instr_create(r->shader, op, nc_read_function_name(r));
   call->const_index[0] = 0;
   if (op == nir_cmat_call_op_reduce || op == nir_cmat_call_op_reduce_finish) {
      nc_expect(r, "(reduce=");
      call->const_index[0] = (int)nc_read_integer(r, 32);
      nc_expect(r, ")");
   }
   for (unsigned i = 0; i < call->num_params; i++) {
      begin_argument(r, i, call->num_params);
      call->params[i] = nir_src_for_ssa(nc_read_src(r));
   }
   return &call->instr;
}
#endif

static nir_instr *
make_loop_jump(struct nc_reader *r, nir_jump_type type, const char *where)
{
   nir_loop *loop = r->scope->loop;
   if (!loop)
      nc_fail_at(r, where, "this jump is in no loop");
   nc_count(r, &r->scope->num_loop_jumps, 1, NC_TEXT_MAX_JUMPS, "jumps in one loop");

   if (type == nir_jump_continue && NC_CONTINUE_NEEDS_CONSTRUCT &&
       !nir_loop_has_continue_construct(loop)) {
      nir_loop_add_continue_construct(loop);
      _mesa_set_add(r->scope->implicit_continues, loop);
   }
   return &nir_jump_instr_create(r->shader, type)->instr;
}

static nir_instr *
make_exit(struct nc_reader *r, nir_jump_type type)
{
   nc_count(r, &r->scope->num_returns, 1, NC_TEXT_MAX_JUMPS, "jumps out of one function");
   return &nir_jump_instr_create(r->shader, type)->instr;
}

static nir_instr *
read_without_result(struct nc_reader *r)
{
   const char *const where = r->at;
   if (nc_accept(r, "@"))
      return nc_read_intrinsic(r, false, (struct nc_size){0});
   if (nc_accept(r, "call"))
      return read_call(r);
   if (nc_accept(r, "break"))
      return make_loop_jump(r, nir_jump_break, where);
   if (nc_accept(r, "continue"))
      return make_loop_jump(r, nir_jump_continue, where);
   if (nc_accept(r, "return"))
      return make_exit(r, nir_jump_return);
   if (nc_accept(r, "halt"))
      return make_exit(r, nir_jump_halt);
   if (nc_accept(r, "goto"))
      nc_fail_at(r, where, "unstructured control flow cannot be read");
#if !NC_LACKS_cmat_call
   nir_instr *matrix_call = r->at[0] == 'c' ? read_matrix_call(r) : NULL;
   if (matrix_call)
      return matrix_call;
#endif
   nc_fail_expected(r, "an instruction");
}

static bool
find_alu_op(const char *name, nir_op *op)
{
   static struct hash_table *by_name;
   if (!by_name) {
      by_name = _mesa_string_hash_table_create(NULL);
      for (unsigned i = 0; i < nir_num_opcodes; i++)
         _mesa_hash_table_insert(by_name, nir_op_infos[i].name, (void *)&nir_op_infos[i]);
   }

   const nir_op_info *info = nc_look_up(by_name, name);
   if (info)
      *op = info - nir_op_infos;
   return info;
}

static nir_instr *
read_with_result(struct nc_reader *r, struct nc_size size, const char *where)
{
   if (nc_accept(r, "@"))
      return nc_read_intrinsic(r, true, size);
   if (nc_accept(r, "("))
      return nc_read_tex(r, size);

   nir_op op;
   const struct nc_token word = nc_scan(r, "");
   if (find_alu_op(word.text, &op))
      return nc_read_alu(r, op, size);
   if (nc_starts_with(word.text, "deref_"))
      return nc_read_deref(r, word, size);
   if (!strcmp(word.text, "load_const"))
      return read_load_const(r, size);

   if (!size.bit_size)
      size = (struct nc_size){32, 1};
   if (!strcmp(word.text, "phi"))
      return read_phi(r, size, where);
   if (!strcmp(word.text, "undefined"))
      return &nir_undef_instr_create(r->shader, size.num_components, size.bit_size)->instr;

   if (!word.text[0])
      nc_fail_expected(r, "an operation");
   nc_fail_at(r, word.where, "Mesa %s has no opcode '%s'", NC_MESA_VERSION, word.text);
}

static nir_instr *
read_definition(struct nc_reader *r, const char *where)
{
   const struct nc_size size = *r->at == '%' ? (struct nc_size){0} : nc_read_size(r);
   const struct nc_token name = read_value_name(r);
   if (nc_look_up(r->scope->values, name.text))
      nc_fail_at(r, name.where, "%%%s is already defined", name.text);

   struct nc_named_value *value = rzalloc(r->scope, struct nc_named_value);
   if (*r->at == '.' && r->form == NC_PRINTED)
      value->debug_name = nc_read_name(r, "", "a name").key;
   nc_expect(r, "=");

   nir_instr *instr = read_with_result(r, size, where);
   value->def = nir_instr_def(instr);
   _mesa_hash_table_insert(r->scope->values, ralloc_strdup(value, name.text), value);
   return instr;
}

void
nc_read_instr(struct nc_reader *r)
{
   const bool has_result = nc_peek(r) == '%' || isdigit((unsigned char)*r->at);
   const char *const where = r->at;
   nir_instr *instr = has_result ? read_definition(r, where) : read_without_result(r);
   if (instr->type != nir_instr_type_phi)
      nc_insert(r, instr, where);
   nc_end_line(r);
}
