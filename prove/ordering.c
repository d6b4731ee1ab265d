/* SPDX-License-Identifier: MIT */

/* Much about minimum, maximum and comparisons follows from the laws of order alone, which a SAT
 * solver must work out anew for each bit. Here a comparison looks only at the operands' top bits,
 * and at a small rank for the rest of each. Any values can be given ranks in their own order, so
 * the result is satisfiable if the condition is.
 */

#include "prove/rewrite.h"

#define RANK_BITS 5
#define LEAST_BITS 15

struct ranked {
   nc_term term, rank;
};

struct walk {
   struct nc_rewriter base;
   struct hash_table *ranks;
   struct util_dynarray leaves; /* struct ranked */
};

/* Some bits of a select are a select of those bits. */
static nc_term
open_select(struct nc_solver *s, nc_term term)
{
   if (nc_term_kind(s, term) != Z3_OP_EXTRACT ||
       nc_term_kind(s, nc_term_operand(s, term, 0)) != Z3_OP_ITE)
      return term;
   nc_term select = nc_term_operand(s, term, 0);
   const unsigned first = Z3_get_decl_int_parameter(s->z3, nc_term_operator(s, term), 1);
   return IF(nc_term_operand(s, select, 0), BITS(nc_term_operand(s, select, 1), first, SIZE(term)),
             BITS(nc_term_operand(s, select, 2), first, SIZE(term)));
}

static nc_term
rank_of(struct walk *w, nc_term term)
{
   struct nc_solver *s = w->base.s;
   const struct hash_entry *entry = _mesa_hash_table_search(w->ranks, term);
   if (entry)
      return entry->data;

   nc_term opened = open_select(s, term), rank;
   if (nc_term_kind(s, opened) == Z3_OP_ITE) {
      rank =
         IF(nc_rewrite(&w->base, nc_term_operand(s, opened, 0)),
            rank_of(w, nc_term_operand(s, opened, 1)), rank_of(w, nc_term_operand(s, opened, 2)));
   } else if (opened != term) {
      rank = rank_of(w, opened);
   } else {
      rank = term == LIKE(term, 0)            ? BV(0, RANK_BITS)
             : term == LIKE(term, UINT64_MAX) ? BV(UINT64_MAX, RANK_BITS)
                                              : nc_term_variable(s, RANK_BITS);
      nc_append(&w->leaves, struct ranked, ((struct ranked){term, rank}));
   }
   _mesa_hash_table_insert(w->ranks, term, rank);
   return rank;
}

/* A term that orders as `term` does. One of an odd size is a float's magnitude. */
static nc_term
narrowed(struct walk *w, nc_term term)
{
   struct nc_solver *s = w->base.s;
   const unsigned size = SIZE(term);
   return size % 2 ? rank_of(w, term)
                   : CONCAT(nc_rewrite(&w->base, BITS(term, size - 1, 1)),
                            rank_of(w, BITS(term, 0, size - 1)));
}

static nc_term
visit(struct nc_rewriter *rewriter, nc_term term)
{
   struct walk *w = container_of(rewriter, struct walk, base);
   struct nc_solver *s = rewriter->s;
   nc_term opened = open_select(s, term), a = nc_term_operand(s, term, 0);
   if (opened != term)
      return nc_rewrite(&w->base, opened);

   const Z3_decl_kind kind = nc_term_kind(s, term);
   const bool compares =
      kind == Z3_OP_EQ || kind == Z3_OP_ULT || kind == Z3_OP_ULEQ || kind == Z3_OP_SLT;
   if (compares && Z3_get_sort_kind(s->z3, Z3_get_sort(s->z3, a)) == Z3_BV_SORT &&
       SIZE(a) >= LEAST_BITS && SIZE(a) <= 64 && (kind != Z3_OP_SLT || SIZE(a) % 2 == 0)) {
      nc_term x = narrowed(w, a), y = narrowed(w, nc_term_operand(s, term, 1));
      return kind == Z3_OP_EQ     ? EQ(x, y)
             : kind == Z3_OP_ULT  ? ULT(x, y)
             : kind == Z3_OP_ULEQ ? ULE(x, y)
                                  : SLT(x, y);
   }

   const struct nc_operands operands = nc_rewrite_operands(rewriter, term);
   return Z3_update_term(s->z3, term, operands.count, operands.terms);
}

static nc_term
constants_are_in_order(struct walk *w)
{
   struct nc_solver *s = w->base.s;
   nc_term all = s->yes;
   util_dynarray_foreach(&w->leaves, struct ranked, a) {
      util_dynarray_foreach(&w->leaves, struct ranked, b) {
         uint64_t x, y;
         if (SIZE(a->term) == SIZE(b->term) && Z3_is_numeral_ast(s->z3, a->term) &&
             Z3_is_numeral_ast(s->z3, b->term) && Z3_get_numeral_uint64(s->z3, a->term, &x) &&
             Z3_get_numeral_uint64(s->z3, b->term, &y) && x < y)
            all = AND(all, ULT(a->rank, b->rank));
      }
   }
   return all;
}

nc_term
nc_keep_only_order(struct nc_solver *s, nc_term condition)
{
   const struct nc_rewriter base = nc_rewriter(s, visit);
   struct walk w = {base, _mesa_pointer_hash_table_create(base.done), nc_array(base.done)};
   nc_term result = nc_rewrite(&w.base, condition);

   /* The lowest and the highest rank are taken. */
   const unsigned count = util_dynarray_num_elements(&w.leaves, struct ranked);
   result = count > 1 && count <= BITFIELD_BIT(RANK_BITS) - 2
               ? AND(result, constants_are_in_order(&w))
               : NULL;
   ralloc_free(base.done);
   return result;
}
