/* SPDX-License-Identifier: MIT */

#include "prove/rewrite.h"

nc_term
nc_rewrite(struct nc_rewriter *rewriter, nc_term term)
{
   if (!nc_term_num_operands(rewriter->s, term))
      return term;

   const struct hash_entry *entry = _mesa_hash_table_search(rewriter->done, term);
   if (entry)
      return entry->data;
   nc_term result = rewriter->visit(rewriter, term);
   _mesa_hash_table_insert(rewriter->done, term, result);
   return result;
}

struct nc_operands
nc_rewrite_operands(struct nc_rewriter *rewriter, nc_term term)
{
   struct nc_operands operands = {.count = nc_term_num_operands(rewriter->s, term)};
   operands.terms = ralloc_array(rewriter->done, nc_term, operands.count);
   for (unsigned i = 0; i < operands.count; i++) {
      nc_term old = nc_term_operand(rewriter->s, term, i);
      operands.terms[i] = nc_rewrite(rewriter, old);
      operands.changed |= operands.terms[i] != old;
   }
   return operands;
}
