/* SPDX-License-Identifier: MIT */

/* Much about minimum, maximum and comparisons follows from the laws of order alone, which a SAT
 * solver must work out anew for each bit. Here a comparison looks only at the operands' top bits,
 * and at a small rank for the rest of each. Any values can be given ranks in their own order, so
 * the result is satisfiable if the condition is.
 */

#include "prove/smt.h"

#define RANK_BITS 5
#define LEAST_BITS 15

struct ranked {
   nc_term term, rank;
};

struct walk {
   struct nc_solver *s;
   struct hash_table *done, *ranks;
   struct util_dynarray leaves; /* struct ranked */
};

static nc_term visit(struct walk *w, nc_term term);

static Z3_decl_kind
kind_of(struct nc_solver *s, nc_term term)
{
   return Z3_get_decl_kind(s->z3, Z3_get_app_decl(s->z3, Z3_to_app(s->z3, term)));
}

static nc_term
argument(struct nc_solver *s, nc_term term, unsigned i)
{
   return Z3_get_app_arg(s->z3, Z3_to_app(s->z3, term), i);
}

/* Some bits of a select are a select of those bits. */
static nc_term
open_select(struct nc_solver *s, nc_term term)
{
   if (kind_of(s, term) != Z3_OP_EXTRACT || kind_of(s, argument(s, term, 0)) != Z3_OP_ITE)
      return term;
   nc_term select = argument(s, term, 0);
   const unsigned first =
      Z3_get_decl_int_parameter(s->z3, Z3_get_app_decl(s->z3, Z3_to_app(s->z3, term)), 1);
   return IF(argument(s, select, 0), BITS(argument(s, select, 1), first, SIZE(term)),
             BITS(argument(s, select, 2), first, SIZE(term)));
}

static nc_term
rank_of(struct walk *w, nc_term term)
{
   struct nc_solver *s = w->s;
   const struct hash_entry *entry = _mesa_hash_table_search(w->ranks, term);
   if (entry)
      return entry->data;

   nc_term opened = open_select(s, term), rank;
   if (kind_of(s, opened) == Z3_OP_ITE) {
      rank = IF(visit(w, argument(s, opened, 0)), rank_of(w, argument(s, opened, 1)),
                rank_of(w, argument(s, opened, 2)));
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
   struct nc_solver *s = w->s;
   const unsigned size = SIZE(term);
   return size % 2 ? rank_of(w, term)
                   : CONCAT(visit(w, BITS(term, size - 1, 1)), rank_of(w, BITS(term, 0, size - 1)));
}

static nc_term
visit_application(struct walk *w, nc_term term)
{
   struct nc_solver *s = w->s;
   const unsigned count = Z3_get_app_num_args(s->z3, Z3_to_app(s->z3, term));
   if (!count)
      return term;
   nc_term opened = open_select(s, term), a = argument(s, term, 0);
   if (opened != term)
      return visit(w, opened);

   const Z3_decl_kind kind = kind_of(s, term);
   const bool compares =
      kind == Z3_OP_EQ || kind == Z3_OP_ULT || kind == Z3_OP_ULEQ || kind == Z3_OP_SLT;
   if (compares && Z3_get_sort_kind(s->z3, Z3_get_sort(s->z3, a)) == Z3_BV_SORT &&
       SIZE(a) >= LEAST_BITS && SIZE(a) <= 64 && (kind != Z3_OP_SLT || SIZE(a) % 2 == 0)) {
      nc_term x = narrowed(w, a), y = narrowed(w, argument(s, term, 1));
      return kind == Z3_OP_EQ     ? EQ(x, y)
             : kind == Z3_OP_ULT  ? ULT(x, y)
             : kind == Z3_OP_ULEQ ? ULE(x, y)
                                  : SLT(x, y);
   }

   nc_term *args = ralloc_array(w->done, nc_term, count);
   for (unsigned i = 0; i < count; i++)
      args[i] = visit(w, argument(s, term, i));
   return Z3_update_term(s->z3, term, count, args);
}

static nc_term
visit(struct walk *w, nc_term term)
{
   const struct hash_entry *entry = _mesa_hash_table_search(w->done, term);
   if (entry)
      return entry->data;
   nc_term result = visit_application(w, term);
   _mesa_hash_table_insert(w->done, term, result);
   return result;
}

static nc_term
constants_are_in_order(struct walk *w)
{
   struct nc_solver *s = w->s;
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
   struct hash_table *done = _mesa_pointer_hash_table_create(s);
   struct walk w = {s, done, _mesa_pointer_hash_table_create(done), nc_array(done)};
   nc_term result = visit(&w, condition);

   /* The lowest and the highest rank are taken. */
   const unsigned count = util_dynarray_num_elements(&w.leaves, struct ranked);
   result = count > 1 && count <= BITFIELD_BIT(RANK_BITS) - 2
               ? AND(result, constants_are_in_order(&w))
               : NULL;
   ralloc_free(done);
   return result;
}
