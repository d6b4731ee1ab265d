/* SPDX-License-Identifier: MIT */

/* Most transformations hold whatever a product or a rounded sum is, and those are what a SAT solver
 * is slow with. So each becomes a variable, with Ackermann's constraints: equal operands give equal
 * results.
 */

#include "prove/rewrite.h"

struct application {
   Z3_func_decl function;
   unsigned count;
   const nc_term *args;
   nc_term result;
};

struct walk {
   struct nc_rewriter base;
   enum nc_cost limit;
   struct util_dynarray applications;
   nc_term constraints;
   bool exact;
};

static bool
is_literal(struct nc_solver *s, nc_term term)
{
   return term == s->yes || term == s->no || Z3_is_numeral_ast(s->z3, term);
}

static nc_term
same_operands(struct nc_solver *s, const struct application *a, const struct application *b,
              bool swapped)
{
   nc_term same = s->yes;
   for (unsigned i = 0; i < a->count; i++)
      same = AND(same, EQ(a->args[i], b->args[swapped && i < 2 ? 1 - i : i]));
   return same;
}

/* `original` keeps its variable from one walk to the next, so that one model serves them all. */
static nc_term
replace_by_variable(struct walk *w, nc_term original, struct application app, bool commutes)
{
   struct nc_solver *s = w->base.s;
   struct hash_entry *entry = _mesa_hash_table_search(s->results, original);
   if (!entry) {
      nc_term variable = Z3_mk_const(s->z3, Z3_mk_int_symbol(s->z3, (int)s->num_variables++),
                                     Z3_get_sort(s->z3, original));
      entry = _mesa_hash_table_insert(s->results, original, variable);
   }
   app.result = entry->data;

   util_dynarray_foreach(&w->applications, struct application, other) {
      if (other->function != app.function || other->count != app.count)
         continue;
      nc_term same = same_operands(s, &app, other, false);
      if (commutes)
         same = OR(same, same_operands(s, &app, other, true));
      w->constraints = AND(w->constraints, IMPLIES(same, EQ(app.result, other->result)));
   }
   nc_append(&w->applications, struct application, app);
   return app.result;
}

static enum nc_cost
cost_of_operator(Z3_decl_kind kind, unsigned num_variable_operands)
{
   switch (kind) {
   case Z3_OP_BMUL:
      return num_variable_operands > 1 ? NC_COST_HIGH : NC_COST_NONE;
   case Z3_OP_BUDIV:
   case Z3_OP_BUDIV_I:
   case Z3_OP_BUREM:
   case Z3_OP_BUREM_I:
      return num_variable_operands > 1 ? NC_COST_HIGH : NC_COST_LOW;
   default:
      return NC_COST_NONE;
   }
}

/* A product with 0 or 1. */
static nc_term
lemma_of_product(struct nc_solver *s, const struct application *app, nc_term result)
{
   nc_term lemma = s->yes;
   for (unsigned i = 0; i < app->count; i++) {
      lemma = AND(lemma, IMPLIES(IS(app->args[i], 0), IS(result, 0)));
      if (app->count == 2)
         lemma = AND(lemma, IMPLIES(IS(app->args[i], 1), EQ(result, app->args[1 - i])));
   }
   return lemma;
}

static nc_term
visit_function(struct walk *w, nc_term term, struct application app, unsigned num_literals)
{
   struct nc_solver *s = w->base.s;
   const struct hash_entry *entry = _mesa_hash_table_search(s->definitions, app.function);
   if (!entry)
      return replace_by_variable(w, term, app, false);

   const struct nc_definition *definition = entry->data;
   const bool is_constant = num_literals == app.count;
   const bool is_cheap =
      definition->commutes && (is_literal(s, app.args[0]) || is_literal(s, app.args[1]));
   const enum nc_cost cost = is_cheap ? NC_COST_LOW : definition->cost;
   nc_term result;
   if (is_constant || cost <= w->limit) {
      result = definition->define(s, app.args, SIZE(term), definition->variant);
      if (is_constant)
         return Z3_simplify(s->z3, result);
   } else {
      result = replace_by_variable(w, term, app, definition->commutes);
      w->exact = false;
   }
   w->constraints = AND(w->constraints, definition->lemma(s, app.args, result));
   return result;
}

static nc_term
visit(struct nc_rewriter *rewriter, nc_term term)
{
   struct walk *w = container_of(rewriter, struct walk, base);
   struct nc_solver *s = rewriter->s;
   const struct nc_operands operands = nc_rewrite_operands(rewriter, term);
   const unsigned count = operands.count;
   unsigned num_literals = 0;
   for (unsigned i = 0; i < count; i++)
      num_literals += is_literal(s, operands.terms[i]);

   const struct application app = {nc_term_operator(s, term), count, operands.terms, NULL};
   const Z3_decl_kind kind = nc_term_kind(s, term);
   if (kind == Z3_OP_UNINTERPRETED)
      return visit_function(w, term, app, num_literals);

   if (num_literals < count && cost_of_operator(kind, count - num_literals) > w->limit) {
      nc_term result = replace_by_variable(w, term, app, kind == Z3_OP_BMUL);
      if (kind == Z3_OP_BMUL)
         w->constraints = AND(w->constraints, lemma_of_product(s, &app, result));
      w->exact = false;
      return result;
   }
   if (!operands.changed)
      return term;
   nc_term rebuilt = Z3_update_term(s->z3, term, count, operands.terms);
   return num_literals == count ? Z3_simplify(s->z3, rebuilt) : rebuilt;
}

static struct walk
begin_walk(struct nc_solver *s, enum nc_cost limit)
{
   const struct nc_rewriter base = nc_rewriter(s, visit);
   return (struct walk){base, limit, nc_array(base.done), s->yes, true};
}

nc_term
nc_abstract(struct nc_solver *s, nc_term condition, enum nc_cost limit, bool *exact)
{
   struct walk w = begin_walk(s, limit);
   nc_term result = nc_rewrite(&w.base, condition);
   ralloc_free(w.base.done);
   *exact = w.exact;
   return AND(result, w.constraints);
}

nc_term
nc_expand(struct nc_solver *s, nc_term term)
{
   struct walk w = begin_walk(s, NC_COST_HIGH);
   nc_term result = nc_rewrite(&w.base, term);
   ralloc_free(w.base.done);
   return result;
}
