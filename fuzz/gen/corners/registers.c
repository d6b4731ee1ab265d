/* SPDX-License-Identifier: MIT */

/* Registers as a back end has them: vectors that are written in part, and arrays. Loads are used
 * after later stores, and one value goes to several registers.
 */

#include "fuzz/gen/gen.h"

#define MAX_REGISTERS 3
#define MAX_KEPT 8

struct registers {
   nir_def *handles[MAX_REGISTERS];
   unsigned lengths[MAX_REGISTERS]; /* 0 unless it is an array */
   unsigned count, width;
   nir_def *values[MAX_KEPT];
   unsigned num_values;
};

static void
keep(struct registers *r, nir_def *value)
{
   r->values[r->num_values++ % MAX_KEPT] = value;
}

static nir_def *
any_value(struct nc_gen *g, const struct registers *r)
{
   const unsigned kept = MIN2(r->num_values, MAX_KEPT);
   return r->values[nc_one_in(g->stream, 2) ? (r->num_values - 1) % MAX_KEPT
                                            : nc_choose(g->stream, kept)];
}

/* The index of an element from `*base` on, which may itself come from a register; or NULL. */
static nir_def *
pick_element(struct nc_gen *g, const struct registers *r, unsigned length, unsigned *base)
{
   *base = nc_choose(g->stream, MAX2(length, 1));
   if (*base + 2 > length || nc_one_in(g->stream, 3))
      return NULL;
   return nir_iand_imm(&g->b, nir_channel(&g->b, any_value(g, r), 0), 1);
}

static void
load(struct nc_gen *g, struct registers *r, unsigned which)
{
   nir_builder *b = &g->b;
   unsigned base;
   nir_def *index = pick_element(g, r, r->lengths[which], &base), *handle = r->handles[which];
   keep(r, index ? nir_load_reg_indirect(b, r->width, 32, handle, index, .base = (int)base)
                 : nir_build_load_reg(b, r->width, 32, handle, .base = (int)base));
}

static void
store(struct nc_gen *g, const struct registers *r, unsigned which)
{
   nir_builder *b = &g->b;
   const unsigned all = nir_component_mask(r->width);
   const unsigned mask = nc_one_in(g->stream, 2) ? all : 1 + nc_choose(g->stream, all);
   unsigned base;
   nir_def *index = pick_element(g, r, r->lengths[which], &base), *value = any_value(g, r);
   if (index)
      nir_store_reg_indirect(b, value, r->handles[which], index, .base = (int)base,
                             .write_mask = mask);
   else
      nir_build_store_reg(b, value, r->handles[which], .base = (int)base, .write_mask = mask);
}

static void
store_in_branch(struct nc_gen *g, const struct registers *r, unsigned which)
{
   nir_builder *b = &g->b;
   nir_push_if(b, nir_test_mask(b, nir_channel(b, any_value(g, r), 0), 1));
   store(g, r, which);
   nir_pop_if(b, NULL);
}

/* A Boolean one, which changes between its load and the branch on that. */
static void
branch_on_register(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   nir_def *flag = nir_decl_reg(b, 1, 1, 0), *odd = nir_test_mask(b, g->invocation, 1);
   nir_store_reg(b, odd, flag);
   nir_def *condition = nc_one_in(g->stream, 3) ? odd : nir_load_reg(b, flag);
   nir_store_reg(b, nir_inot(b, odd), flag);
   nir_push_if(b, condition);
   nc_gen_store_result(g, nir_load_reg(b, flag));
   nc_gen_store_result(g, g->invocation);
   nir_pop_if(b, NULL);
}

void
nc_gen_registers(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   /* nir_inline_functions would leave their declarations outside the first block. */
   if (g->portable || g->in_helper || !nc_source_mentions(g->favoured, NC_GEN_REGISTERS))
      return;

   struct registers r = {.count = 1 + nc_choose(g->stream, MAX_REGISTERS)};
   r.width = 1 + nc_choose(g->stream, 4);
   keep(&r, nc_gen_input(g, nir_type_int, 32, r.width));
   for (unsigned i = 0; i < r.count; i++) {
      r.lengths[i] = nc_one_in(g->stream, 3) ? 1 + nc_choose(g->stream, 3) : 0;
      r.handles[i] = nir_decl_reg(b, r.width, 32, r.lengths[i]);
      for (unsigned element = 0; element < MAX2(r.lengths[i], 1); element++) {
         nir_build_store_reg(b, nir_iadd_imm(b, r.values[0], 4 * i + element + 1), r.handles[i],
                             .base = (int)element);
      }
   }

   for (unsigned count = 2 + nc_choose(g->stream, 10); count; count--) {
      const unsigned which = nc_choose(g->stream, r.count), what = nc_choose(g->stream, 12);
      nir_def *left = any_value(g, &r);
      if (what < 3)
         load(g, &r, which);
      else if (what < 8)
         (what < 7 ? store : store_in_branch)(g, &r, which);
      else if (what < 11)
         keep(&r, nir_isub(b, nir_imul_imm(b, any_value(g, &r), 3), left));
      else
         nc_gen_store_result(g, left);
   }

   if (nc_one_in(g->stream, 4))
      branch_on_register(g);
   nc_gen_store_result(g, any_value(g, &r));
   for (unsigned i = 0; i < r.count; i++) {
      for (unsigned element = 0; element < MAX2(r.lengths[i], 1); element++)
         nc_gen_store_result(
            g, nir_build_load_reg(b, r.width, 32, r.handles[i], .base = (int)element));
   }
}
