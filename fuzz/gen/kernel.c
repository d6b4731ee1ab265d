/* SPDX-License-Identifier: MIT */

/* A whole kernel. Each uses only some kinds of statement: a kernel that has a bit of everything
 * seldom has enough of any one thing to reach a pass's corners.
 */

#include "fuzz/gen/arguments.h"

static const struct {
   void (*build)(struct nc_gen *);
   unsigned weight;
   unsigned one_kernel_in;
   bool needs_objects;
} statements[] = {
   {nc_gen_operation, 6, 2, false},    {nc_gen_rule, 6, 3, false},
   {nc_gen_conversion, 3, 6, false},   {nc_gen_shuffle, 2, 3, false},
   {nc_gen_access, 6, 3, true},        {nc_gen_neighbours, 3, 5, true},
   {nc_gen_copy, 3, 4, true},          {nc_gen_if, 3, 4, false},
   {nc_gen_loop, 3, 4, false},         {nc_gen_jump, 2, 2, false},
   {nc_gen_dead_code, 1, 8, false},    {nc_gen_call, 1, 16, false},
   {nc_gen_system_value, 1, 6, false}, {nc_gen_subgroup, 4, 12, false},
   {nc_gen_barrier, 1, 16, false},
};

void
nc_gen_statement(struct nc_gen *g)
{
   if (g->budget-- <= 0)
      return;
   unsigned total = 0;
   u_foreach_bit(i, g->statement_kinds)
      total += statements[i].weight;

   unsigned choice = nc_choose(g->stream, total);
   u_foreach_bit(i, g->statement_kinds) {
      if (choice < statements[i].weight) {
         statements[i].build(g);
         return;
      }
      choice -= statements[i].weight;
   }
}

void
nc_gen_block(struct nc_gen *g, unsigned count)
{
   const unsigned scope = g->num_values;
   while (count--)
      nc_gen_statement(g);
   nc_gen_end_scope(g, scope);
}

/* Returns whether the kinds chosen work on objects. */
static bool
choose_statements(struct nc_gen *g)
{
   bool needs_objects = false;
   unsigned weight = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(statements); i++) {
      if (nc_one_in(g->stream, statements[i].one_kernel_in)) {
         g->statement_kinds |= BITFIELD_BIT(i);
         needs_objects |= statements[i].needs_objects;
         weight += statements[i].weight;
      }
   }
   if (weight < 6)
      g->statement_kinds |= BITFIELD_BIT(0);
   return needs_objects;
}

static void
start_shader(void *mem_ctx, struct nc_gen *g)
{
   static const unsigned float_rules[] = {nir_fp_fast_math, nir_fp_no_fast_math,
                                          nir_fp_preserve_sz_inf_nan, nir_fp_no_fast_math};
   g->b = nir_builder_init_simple_shader(MESA_SHADER_KERNEL, g->target->options, "generated");
   nc_set_float_controls(&g->b, nc_pick(g->stream, float_rules));
   ralloc_steal(mem_ctx, g->b.shader);

   shader_info *info = &g->b.shader->info;
   info->internal = false;
   info->cs.ptr_size = g->target->caps.address_bits;
   g->invocations = 4;
   info->workgroup_size_variable = nc_one_in(g->stream, 4);
   for (unsigned i = 0; i < 3; i++)
      info->workgroup_size[i] = info->workgroup_size_variable ? 0 : i ? 1 : g->invocations;
}

struct nc_sample
nc_generate(void *mem_ctx, struct nc_byte_stream *stream, const struct nc_target *target,
            bool portable, const char *focus)
{
   struct nc_gen g;
   nc_gen_init(&g, stream, target);
   g.portable = portable;
   g.focus = focus;
   const uint64_t data_seed = nc_choose_bytes(stream, 4);
   const bool needs_objects = choose_statements(&g);
   g.budget = 2 + nc_choose(stream, nc_one_in(stream, 6) ? 20 : 7);

   start_shader(mem_ctx, &g);
   nc_gen_load_arguments(&g);
   for (unsigned count = needs_objects ? 1 + nc_choose(stream, 3) : 0; count; count--)
      nc_gen_object(&g);
   while (g.budget > 0)
      nc_gen_statement(&g);
   nc_gen_end_scope(&g, 0);
   /* As spirv_to_nir does: no other pass, nor nir_shader_clone, takes them. */
   nir_lower_continue_constructs(g.b.shader);

   return (struct nc_sample){g.b.shader, nc_gen_interface(mem_ctx, &g),
                             nc_gen_launch(mem_ctx, &g, data_seed), g.wishes};
}
