/* SPDX-License-Identifier: MIT */

/* A walk that rewrites a term, and visits each part of it once, however often that is shared. */
#pragma once

#include "prove/smt.h"

/* A walk's own state follows this, as the first member of a larger struct. */
struct nc_rewriter {
   struct nc_solver *s;
   /* Is given only terms that have operands. */
   nc_term (*visit)(struct nc_rewriter *rewriter, nc_term term);
   struct hash_table *done; /* also the walk's ralloc context, which the caller frees */
};

struct nc_operands {
   unsigned count;
   nc_term *terms;
   bool changed;
};

static inline struct nc_rewriter
nc_rewriter(struct nc_solver *s, nc_term (*visit)(struct nc_rewriter *, nc_term))
{
   return (struct nc_rewriter){s, visit, _mesa_pointer_hash_table_create(s)};
}

static inline unsigned
nc_term_num_operands(struct nc_solver *s, nc_term term)
{
   return Z3_get_app_num_args(s->z3, Z3_to_app(s->z3, term));
}

static inline nc_term
nc_term_operand(struct nc_solver *s, nc_term term, unsigned i)
{
   return Z3_get_app_arg(s->z3, Z3_to_app(s->z3, term), i);
}

static inline Z3_func_decl
nc_term_operator(struct nc_solver *s, nc_term term)
{
   return Z3_get_app_decl(s->z3, Z3_to_app(s->z3, term));
}

static inline Z3_decl_kind
nc_term_kind(struct nc_solver *s, nc_term term)
{
   return Z3_get_decl_kind(s->z3, nc_term_operator(s, term));
}

nc_term nc_rewrite(struct nc_rewriter *rewriter, nc_term term);
struct nc_operands nc_rewrite_operands(struct nc_rewriter *rewriter, nc_term term);
