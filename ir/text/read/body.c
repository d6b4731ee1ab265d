/* SPDX-License-Identifier: MIT */

/* Reading a function's body: control flow, block labels, and at the end the sources of phis. */
#include "ir/text/read/reader.h"

#include "nir_control_flow.h"

nir_block *
nc_current_block(struct nc_reader *r)
{
   return nir_cf_node_as_block(
      exec_node_data(nir_cf_node, exec_list_get_tail(r->scope->list), node));
}

nir_function *
nc_read_function_name(struct nc_reader *r)
{
   const struct nc_text_name name = nc_read_name(r, "", "a function's name");
   nir_function *function = nc_look_up(r->functions, name.key);
   if (!function)
      nc_fail_at(r, name.where, "there is no function '%s'", name.key);
   return function;
}

/* A label names the current block. Mesa also prints one for the end block, just before the '}'. */
static void
read_label(struct nc_reader *r, bool block_has_begun)
{
   const struct nc_token name = nc_scan(r, "");
   if (!name.text[0])
      nc_fail_expected(r, "the block's name");
   nc_expect(r, ":");
   nc_end_line(r);

   if (block_has_begun) {
      if (r->scope->depth || (nc_next_statement(r) && *r->at != '}'))
         nc_fail_at(r, name.where, "a block begins only where an if or a loop begins or ends");
      return;
   }
   if (nc_look_up(r->scope->labels, name.text))
      nc_fail_at(r, name.where, "there is already a block '%s'", name.text);
   _mesa_hash_table_insert(r->scope->labels, ralloc_strdup(r->scope, name.text),
                           nc_current_block(r));
}

static void read_statements(struct nc_reader *r);

/* From after a '{' to after its '}'. */
static void
read_nested(struct nc_reader *r, struct exec_list *list)
{
   struct exec_list *const outer = r->scope->list;
   nc_count(r, &r->scope->depth, 1, NC_TEXT_MAX_NESTING, "levels of nested ifs and loops");
   r->scope->list = list;
   read_statements(r);
   nc_expect(r, "}");
   r->scope->list = outer;
   r->scope->depth--;
}

struct hint {
   const char *text;
   unsigned control;
};

/* Reads up to and including the '{'. Mesa puts a hint before it, as a comment. */
static void
read_opening(struct nc_reader *r, const struct nc_field *fields, void *node,
             const struct hint *hints)
{
   nc_count_object(r);
   nc_read_attributes(r, fields, node, NULL, NULL);
   if (nc_accept(r, "//")) {
      while (hints->text && !nc_accept(r, hints->text))
         hints++;
      nc_field_set(nc_field_find(fields, "control"), node, 0, hints->control);
   }
   nc_expect(r, "{");
}

static void
read_if(struct nc_reader *r)
{
   static const struct hint hints[] = {
      {"flatten", nir_selection_control_flatten},
      {"don't flatten", nir_selection_control_dont_flatten},
      {"divergent always taken", nir_selection_control_divergent_always_taken},
      {0},
   };

   nc_peek(r);
   const char *const where = r->at;
   nir_if *nif = nir_if_create(r->shader);
   nif->condition = nir_src_for_ssa(nc_read_operand(r, (struct nc_wanted){.size = {1, 1}}));
   if (nif->condition.ssa->num_components != 1 || nir_src_as_deref(nif->condition))
      nc_fail_at(r, where, "a condition is a scalar, and no deref");

   read_opening(r, nc_if_fields, nif, hints);
   nir_cf_node_insert_end(r->scope->list, &nif->cf_node);
   read_nested(r, &nif->then_list);
   if (nc_accept(r, "else")) {
      nc_expect(r, "{");
      read_nested(r, &nif->else_list);
   }
   nc_end_line(r);
}

static void
read_loop(struct nc_reader *r)
{
   static const struct hint hints[] = {
      {"unroll", nir_loop_control_unroll},
      {"don't unroll", nir_loop_control_dont_unroll},
      {0},
   };

   nir_loop *const outer = r->scope->loop, *loop = nir_loop_create(r->shader);
   read_opening(r, nc_loop_fields, loop, hints);
   nir_cf_node_insert_end(r->scope->list, &loop->cf_node);
   const unsigned outer_jumps = r->scope->num_loop_jumps;
   r->scope->loop = loop;
   r->scope->num_loop_jumps = 0;
   read_nested(r, &loop->body);

   if (nc_accept(r, "continue")) {
      nc_expect(r, "{");
      if (!nir_loop_has_continue_construct(loop))
         nir_loop_add_continue_construct(loop);
      _mesa_set_remove_key(r->scope->implicit_continues, loop);
      read_nested(r, &loop->continue_list);
   }
   r->scope->loop = outer;
   r->scope->num_loop_jumps = outer_jumps;
   nc_end_line(r);
}

/* Up to a '}' or the end of the text. */
static void
read_statements(struct nc_reader *r)
{
   const nir_block *begun = NULL;
   while (nc_next_statement(r) && *r->at != '}') {
      const nir_block *const block = nc_current_block(r);
      if (!nc_accept(r, "con"))
         nc_accept(r, "div");

      if (nc_accept(r, "decl_var")) {
         nc_read_variable(r);
         continue;
      }
      if (nc_accept(r, "preamble")) {
         r->scope->impl->preamble = nc_read_function_name(r);
         r->scope->impl->preamble->is_preamble = true; /* which Mesa does not print */
         nc_end_line(r);
         continue;
      }

      if (nc_accept(r, "block"))
         read_label(r, block == begun);
      else if (nc_accept(r, "if"))
         read_if(r);
      else if (nc_accept(r, "loop"))
         read_loop(r);
      else
         nc_read_instr(r);
      begun = block;
   }
}

/* The loop that `block` begins, if the text gave it no continue construct but it needs one. */
static nir_loop *
implicit_continue_of(struct nc_reader *r, nir_block *block)
{
   nir_cf_node *parent = block->cf_node.parent;
   if (parent->type != nir_cf_node_loop ||
       nir_loop_first_block(nir_cf_node_as_loop(parent)) != block)
      return NULL;
   nir_loop *loop = nir_cf_node_as_loop(parent);
   return _mesa_set_search(r->scope->implicit_continues, loop) ? loop : NULL;
}

/* Mesa 25.0 lets `continue` go straight to the header. Now those edges meet in a continue
 * construct, so their sources go to a phi there.
 */
static void
finish_phi(struct nc_reader *r, const struct nc_phi *pending)
{
   nir_phi_instr *phi = pending->phi, *back = phi;
   nir_loop *loop = implicit_continue_of(r, pending->block);
   if (loop) {
      back = nir_phi_instr_create(r->shader);
      nir_def_init(&back->instr, &back->def, phi->def.num_components, phi->def.bit_size);
      back->instr.index = phi->instr.index;
      nir_phi_instr_add_src(phi, nir_loop_first_continue_block(loop), &back->def);
   }

   r->at = pending->sources;
   for (bool first = true; !nc_at_line_end(r); first = false) {
      if (!first)
         nc_expect(r, ",");
      const struct nc_token label = nc_scan(r, "");
      nir_block *pred = nc_look_up(r->scope->labels, label.text);
      if (!pred)
         nc_fail_at(r, label.where, "there is no block '%s'", label.text);
      nc_expect(r, ":");

      const bool is_entry = loop && &pred->cf_node == nir_cf_node_prev(&loop->cf_node);
      nir_phi_instr_add_src(is_entry ? phi : back, pred, nc_read_phi_operand(r, &phi->def));
   }

   nir_instr_insert(nir_before_block(pending->block), &phi->instr);
   if (loop)
      nir_instr_insert(nir_before_block(nir_loop_first_continue_block(loop)), &back->instr);
}

void
nc_read_body(struct nc_reader *r, nir_function *function, bool has_braces)
{
   struct nc_scope *scope = r->scope = rzalloc(r, struct nc_scope);
   scope->impl = nir_function_impl_create(function);
   scope->list = &scope->impl->body;
   scope->values = _mesa_string_hash_table_create(scope);
   scope->labels = _mesa_string_hash_table_create(scope);
   scope->variables = _mesa_string_hash_table_create(scope);
   scope->consts = _mesa_hash_table_u64_create(scope);
   scope->implicit_continues = _mesa_pointer_set_create(scope);
   util_dynarray_init(&scope->phis, scope);

   read_statements(r);
   if (has_braces) {
      nc_expect(r, "}");
      nc_end_line(r);
   }

   const char *const end = r->at;
   util_dynarray_foreach_reverse(&scope->phis, struct nc_phi, phi)
      finish_phi(r, phi);
   r->at = end;

   r->has_implicit_continue |= scope->implicit_continues->entries;
   nir_index_ssa_defs(scope->impl);
   r->scope = NULL;
   ralloc_free(scope);
}
