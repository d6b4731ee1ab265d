/* SPDX-License-Identifier: MIT */

/* A whole kernel. Each uses only some kinds of statement: a kernel that has a bit of everything
 * seldom has enough of any one thing to reach a pass's corners. Most of those kinds are ones that
 * the pass in focus looks for.
 */

#include "fuzz/gen/arguments.h"

#define VARIABLES                                                                                  \
   "nir_deref_type_|nir_intrinsic_load_deref|nir_intrinsic_store_deref|nir_compare_derefs"
#define ACCESSES                                                                                   \
   "nir_intrinsic_load_ssbo|nir_intrinsic_load_shared|nir_intrinsic_load_ubo|nir_intrinsic_align|" \
   "nir_intrinsic_write_mask|nir_intrinsic_can_reorder|nir_can_move_instr|"                        \
   "nir_instr_can_speculate|nir_zero_initialize_shared_memory|"                                    \
   "ACCESS_|nir_intrinsic_load_global|nir_load_store_vectorize"
#define BRANCHES "nir_if|nir_cf_node_if|nir_phi|nir_instr_type_phi|nir_metadata_dominance"
#define LOOPS "nir_lower_goto_ifs |nir_loop|nir_cf_node_loop|nir_foreach_phi"
#define BARRIERS "nir_intrinsic_barrier|nir_intrinsic_memory_|nir_intrinsic_can_reorder"

/* Statements start at multiples of this in the stream, so a change to one seldom changes the rest.
 */
#define STATEMENT_BYTES 32

enum {
   OBJECTS = BITFIELD_BIT(0), /* it works on the kernel's objects */
   LOCALS = BITFIELD_BIT(1),
   TWO_OBJECTS = BITFIELD_BIT(2),
   MEMORY = BITFIELD_BIT(3), /* it has a lowered form */
   WAITS = BITFIELD_BIT(4),  /* it may have a barrier that the workgroup waits at */
};

static void loop_with_barriers(struct nc_gen *g);

static const struct nc_statement statements[] = {
   /* clang-format off */
   {nc_gen_operation,        6,  2, 0, "nir_op_|nir_instr_type_alu|nir_alu_instr"},
   {nc_gen_named_operations, 4, 64, 0, "nir_op_"},
   {nc_gen_rule,             6,  4, 0, "nir_algebraic"},
   {nc_gen_conversion,       3,  8, 0, "convert_alu_types|nir_op_f2f16|nir_op_i2f|nir_type_conversion_op"},
   {nc_gen_shuffle,          3,  4, 0, "nir_op_vec|nir_op_is_vec|components_read|nir_op_mov|nir_instr_type_load_const"},
   {nc_gen_similar,          4,  6, 0, "nir_instr_set|nir_instrs_equal|srcs_equal|nir_opt_vectorize |nir_op_flrp"},
   {nc_gen_undefined_lanes,  2, 12, 0, "nir_instr_type_undef|_is_undef"},
   {nc_gen_division,         3, 12, 0, "nir_op_udiv"},
   {nc_gen_bounded,          5,  8, 0, "nir_unsigned_upper_bound|nir_addition_might_overflow|nir_def_bits_used|nir_mod_analysis"},
   {nc_gen_partly_used,      4, 96, 0, "nir_def_bits_used"},
   {nc_gen_float_ranges,     4, 16, 0, "nir_analyze_fp|nir_analyze_range|nir_opt_fp_math_ctrl"},
   {nc_gen_special_floats,   3, 48, 0, "nir_analyze_fp|nir_opt_fp_math_ctrl|nir_is_denorm|nir_fp_preserve|nir_alu_instr_is_"},
   {nc_gen_interpolations,   6, 96, 0, "nir_lower_flrp "},
   {nc_gen_sums,             4, 12, 0, "nir_opt_reassociate "},
   {nc_gen_bit_fields,       4, 24, 0, "nir_op_bfi |nir_bfi |nir_op_msad_4x8"},
   {nc_gen_difference,       3, 24, 0, "nir_opt_comparison_pre|nir_opt_rematerialize_compares"},
   {nc_gen_access,           6,  4, OBJECTS, VARIABLES "|_atomic"},
   {nc_gen_neighbours,       4,  5, OBJECTS | MEMORY, ACCESSES "|nir_intrinsic_ssbo_atomic|nir_intrinsic_load_scratch"},
   {nc_gen_copy,             3,  6, OBJECTS | TWO_OBJECTS, "copy_deref"},
   {nc_gen_arrays,           2, 32, 0, "copy_deref|nir_deref_type_array_wildcard|nir_split_64bit_vec3"},
   {nc_gen_pointer_comparison, 2, 16, OBJECTS, "nir_build_addr_"},
   {nc_gen_table,            2, 16, 0, "nir_deref_instr_has_indirect|nir_lower_indirect|nir_constant |nir_intrinsic_load_constant|nir_split_64bit_vec3|mediump_vars"},
   {nc_gen_if,               4,  4, LOCALS, BRANCHES},
   {nc_gen_loop,             4,  4, LOCALS, LOOPS},
   {nc_gen_assignment,       2,  3, LOCALS, BRANCHES "|" LOOPS},
   {nc_gen_jump,             3,  2, 0, "nir_jump|nir_block_ends_in|nir_loop"},
   {nc_gen_dead_code,        1, 10, 0, "nir_opt_dead_cf|nir_opt_idiv_const |nir_deref_type_array |out_of_bounds|nir_undef|_is_undef"},
   {nc_gen_call,             2, 16, 0, "nir_call_instr|nir_jump_return|nir_lower_global_vars_to_local |nir_parameter "},
   {nc_gen_gotos,            2, 32, 0, "nir_lower_goto_ifs"},
   {nc_gen_system_value,     2,  8, 0, "nir_intrinsic_load_local_invocation_i|nir_var_system_value|nir_inline_sysval"},
   {nc_gen_subgroup,         6, 12, 0, "nir_intrinsic_reduce|nir_intrinsic_read_|nir_intrinsic_shuffle"},
   {nc_gen_fence,            2, 12, WAITS, BARRIERS},
   {nc_gen_communication,    3, 12, MEMORY | WAITS, BARRIERS "|shared_memory"},
   {loop_with_barriers,      1, 24, 0, "nir_intrinsic_execution_scope"},
   {nc_gen_contended_atomic, 3, 16, MEMORY, "nir_intrinsic_atomic_op|nir_intrinsic_deref_atomic"},
   {nc_gen_image,            3, 24, 0, "nir_intrinsic_image_|nir_var_image"},
   {nc_gen_texture,          3, 24, 0, "nir_tex_instr|nir_instr_type_tex"},
   {nc_gen_lookup,           3, 48, 0, "is_shadow|is_sparse|nir_texop_|nir_tex_src_|GLSL_SAMPLER_DIM_CUBE|nir_type_bool32"},
   {nc_gen_printf,           3, 256, 0, "printf"},
   {nc_gen_dead_lookup,      2, 64, 0, "is_shadow|is_sparse|GLSL_SAMPLER_DIM_|nir_texop_txb|bindless_image|nir_intrinsic_ddx "},
   {nc_gen_driver_access,    2, 96, 0, "nir_intrinsic_load_uniform |_uniform_block_intel|nir_load_store_vectorize|nir_intrinsic_load_buffer_amd"},
   {nc_gen_dead_indirect_call, 2, 256, 0, "indirect_callee"},
   {nc_gen_array_walk,       3, 48, 0, "nir_metadata_loop_analysis|nir_loop_terminator"},
   {nc_gen_shared_pairs,     2, 256, MEMORY, "shared2_amd"},
   {nc_gen_matrices,         12, 256, 0, "nir_intrinsic_cmat_muladd "},
   {nc_gen_counters,         8, 256, 0, "nir_intrinsic_atomic_counter_inc "},
   {nc_gen_adjacent_exits,   2, 96, 0, "nir_block_ends_in_break"},
   {nc_gen_shared_blocks,    6, 256, 0, "nir_assign_shared_var_locations"},
   {nc_gen_default_uniforms, 3, 256, 0, "nir_intrinsic_load_uniform "},
   {nc_gen_address_products, 8, 256, 0, "nir_lower_amul "},
   {nc_gen_invariant,        8, 256, 0, "nir_propagate_invariant "},
   {nc_gen_call_between_accesses, 2, 48, 0, "nir_instr_type_call|nir_var_shader_temp|nir_parameter "},
   {nc_gen_registers,        8, 256, 0, NC_GEN_REGISTERS},
   {nc_gen_aggregate_table,  2, 64, 0, "nir_constant |nir_intrinsic_load_constant|nir_lower_locals_to_regs "},
   {nc_gen_whole_copy,       4, 96, 0, "nir_opt_memcpy |nir_lower_memcpy "},
   /* clang-format on */
};

void
nc_gen_one_of(struct nc_gen *g, const struct nc_statement *table, uint64_t kinds, uint64_t favoured,
              unsigned factor)
{
   unsigned ends[64], total = 0;
   u_foreach_bit64(i, kinds)
      ends[i] = total += table[i].weight * (favoured & BITFIELD64_BIT(i) ? factor : 1);

   const unsigned choice = nc_choose(g->stream, total);
   u_foreach_bit64(i, kinds) {
      if (choice < ends[i]) {
         table[i].build(g);
         return;
      }
   }
}

void
nc_gen_statement(struct nc_gen *g)
{
   if (g->budget-- > 0 && !(g->stage && nc_gen_stage_statement(g)))
      nc_gen_one_of(g, statements, g->statement_kinds, g->favoured_kinds, 2);
}

void
nc_gen_block(struct nc_gen *g, unsigned count)
{
   const unsigned scope = g->num_values;
   while (count--)
      nc_gen_statement(g);
   nc_gen_end_scope(g, scope);
}

static void
loop_with_barriers(struct nc_gen *g)
{
   const uint64_t kinds = g->statement_kinds;
   const unsigned uniform_one_in = g->uniform_one_in;
   g->statement_kinds = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(statements); i++) {
      if ((statements[i].needs & WAITS) || statements[i].build == nc_gen_jump)
         g->statement_kinds |= BITFIELD64_BIT(i);
   }
   g->uniform_one_in = 1;
   g->budget += 2;
   nc_gen_loop(g);
   g->statement_kinds = kinds;
   g->uniform_one_in = uniform_one_in;
}

/* Returns what the kinds chosen need. */
static unsigned
choose_statements(struct nc_gen *g)
{
   for (unsigned i = 0; i < ARRAY_SIZE(statements); i++) {
      if (nc_source_mentions(g->favoured, statements[i].favoured_by))
         g->favoured_kinds |= BITFIELD64_BIT(i);
   }

   /* Of many favoured kinds, a kernel gets about four. */
   const unsigned favoured = util_bitcount64(g->favoured_kinds);
   unsigned needs = 0, weight = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(statements); i++) {
      const bool chosen =
         g->favoured_kinds & BITFIELD64_BIT(i)
            ? nc_choose(g->stream, MAX2(favoured, 4) + 1) < 4
            : nc_one_in(g->stream, statements[i].one_shader_in * (favoured > 2 ? 2 : 1));
      if (chosen) {
         g->statement_kinds |= BITFIELD64_BIT(i);
         needs |= statements[i].needs;
         weight += statements[i].weight;
      }
   }
   if (weight < 6)
      g->statement_kinds |= BITFIELD_BIT(0);
   return needs;
}

/* Returns what the kinds that are left need. */
static unsigned
keep_statements(struct nc_gen *g, void (*const *allowed)(struct nc_gen *), unsigned count)
{
   uint64_t kinds = 0;
   unsigned needs = 0;
   u_foreach_bit64(i, g->statement_kinds) {
      for (unsigned a = 0; a < count; a++) {
         kinds |= statements[i].build == allowed[a] ? BITFIELD64_BIT(i) : 0;
         needs |= statements[i].build == allowed[a] ? statements[i].needs : 0;
      }
   }
   g->statement_kinds = kinds ? kinds : BITFIELD_BIT(0);
   return needs;
}

void
nc_gen_use_statements(struct nc_gen *g, void (*const *allowed)(struct nc_gen *), unsigned count)
{
   choose_statements(g);
   const unsigned needs = keep_statements(g, allowed, count);
   for (unsigned objects = !!(needs & OBJECTS) + !!(needs & TWO_OBJECTS); objects; objects--)
      nc_gen_object(g);
   for (unsigned locals = needs & LOCALS ? nc_choose(g->stream, 3) : 0; locals; locals--)
      nc_gen_add_local(g);
}

static void
favour_bit_size(struct nc_gen *g)
{
   static const char *const names[] = {" bit_size_8 ", " bit_size_16 ", " bit_size_64 "};
   static const unsigned sizes[] = {8, 16, 64};
   const unsigned first = nc_choose(g->stream, 6);
   for (unsigned i = first; first < 3 && i < first + 3; i++) {
      if (nc_source_mentions(g->favoured, names[i % 3]))
         g->usual_bit_size = sizes[i % 3];
   }
}

static void
choose_style(struct nc_gen *g, unsigned needs)
{
   static const unsigned volatile_rates[] = {64, 64, 16, 3};
   static const enum gl_access_qualifier of_input[] = {
      0,
      0,
      ACCESS_NON_WRITEABLE | ACCESS_CAN_REORDER,
      ACCESS_NON_WRITEABLE | ACCESS_CAN_REORDER | ACCESS_CAN_SPECULATE,
   };
   static const enum nc_gen_buffer_format formats[] = {
      NC_GEN_INDEX_AND_OFFSET, NC_GEN_INDEX_AND_OFFSET, NC_GEN_INDEX_AND_OFFSET, NC_GEN_TWO_INDICES,
      NC_GEN_ADDRESS,          NC_GEN_BOUNDED_ADDRESS,  NC_GEN_BOUNDED_ADDRESS};
   g->volatile_one_in = nc_pick(g->stream, volatile_rates);
   if (nc_source_mentions(g->favoured, "ACCESS_VOLATILE|ACCESS_COHERENT") &&
       nc_one_in(g->stream, 4))
      g->volatile_one_in = 3;
   g->uniform_one_in = nc_one_in(g->stream, needs & MEMORY ? 2 : 6) ? 2 : 5;
   favour_bit_size(g);
   g->may_use_generic_pointers = g->target->caps.generic_pointers &&
                                 g->target->caps.address_bits == 64 && nc_one_in(g->stream, 5);
   g->io_by_deref = (needs & (OBJECTS | MEMORY)) && nc_one_in(g->stream, 2);
   if (g->portable && g->target->type->front_end) {
      g->vulkan = true;
      g->max_width = 4;
      g->usual_width = MIN2(g->usual_width, 4);
   }
   if (g->portable)
      return;

   const char *const only_in_compute = "nir_lower_cooperative_matrix|nir_lower_atomics_to_ssbo ";
   const bool often = nc_source_mentions(g->favoured, "nir_shader_supports_implicit_lod");
   g->vulkan = nc_one_in(g->stream, often ? 2 : 4) ||
               nc_source_mentions(g->favoured, only_in_compute) || g->explicit_shared_layout ||
               g->quads;
   g->input_access = nc_pick(g->stream, of_input);
   const bool wants_derefs = nc_source_mentions(g->favoured, VARIABLES "|nir_deref_instr");
   const bool wants_offsets = nc_source_mentions(g->favoured, ACCESSES);
   g->lowered = (needs & MEMORY) && nc_choose(g->stream, 8) >= (!wants_derefs   ? 3
                                                                : wants_offsets ? 5
                                                                                : 7);
   g->io_by_deref &= !g->lowered;
   g->other_is_read_only = nc_one_in(g->stream, 2);
   if (!g->vulkan && g->target->caps.address_bits == 64)
      g->buffer_format = nc_pick(g->stream, formats);
}

/* Workgroups and grids of any shape, for the arithmetic on their IDs. */
static unsigned
choose_odd_grid(struct nc_gen *g)
{
   static void (*const allowed[])(struct nc_gen *) = {nc_gen_system_value, nc_gen_operation};
   for (unsigned i = 0; i < 3; i++) {
      g->local_size[i] = nc_one_in(g->stream, 3) ? 1 : 1 + nc_choose(g->stream, 3);
      g->num_groups[i] = 1 + nc_choose(g->stream, i ? 2 : 3);
   }
   g->quads = nc_source_mentions(g->favoured, "shuffle_local_ids_for_quad_derivatives") &&
              nc_one_in(g->stream, 3);
   for (unsigned i = 0; g->quads && i < 2; i++)
      g->local_size[i] *= 2;
   g->statement_kinds = BITFIELD64_MASK(ARRAY_SIZE(statements));
   return keep_statements(g, allowed, ARRAY_SIZE(allowed));
}

/* Enough invocations to fill the widest subgroup. */
static unsigned
choose_wide_workgroup(struct nc_gen *g)
{
   static void (*const allowed[])(struct nc_gen *) = {nc_gen_subgroup, nc_gen_system_value,
                                                      nc_gen_contended_atomic, nc_gen_if};
   g->local_size[0] = nc_one_in(g->stream, 3) ? 8 : 64;
   g->local_size[1] = 64 / g->local_size[0];
   g->local_size[2] = g->num_groups[0] = 1;
   g->subgroup_size = nc_one_in(g->stream, 3) ? 32 : 64;
   g->budget = 1 + nc_choose(g->stream, 2);
   return keep_statements(g, allowed, ARRAY_SIZE(allowed));
}

/* Then every shared variable must be a block. */
static unsigned
choose_shared_blocks(struct nc_gen *g)
{
   static void (*const allowed[])(struct nc_gen *) = {nc_gen_shared_blocks, nc_gen_operation};
   g->explicit_shared_layout = true;
   g->statement_kinds = BITFIELD64_MASK(ARRAY_SIZE(statements));
   return keep_statements(g, allowed, ARRAY_SIZE(allowed));
}

/* Most statements are written for up to eight invocations. Returns what those that suit need. */
static unsigned
choose_grid(struct nc_gen *g, unsigned needs)
{
   static const unsigned shapes[][3] = {{4, 1, 1}, {4, 1, 1}, {4, 1, 1}, {4, 1, 1},
                                        {4, 1, 1}, {8, 1, 1}, {2, 2, 1}, {1, 4, 1},
                                        {2, 1, 2}, {2, 2, 2}, {1, 1, 4}};
   static const unsigned subgroup_sizes[] = {32, 32, 4, 4, 8, 64};
   memcpy(g->local_size, nc_pick(g->stream, shapes), sizeof(g->local_size));
   g->num_groups[0] = nc_one_in(g->stream, 8) ? 2 : 1;
   g->num_groups[1] = g->num_groups[2] = 1;
   g->subgroup_size = g->portable ? g->target->subgroup_size : nc_pick(g->stream, subgroup_sizes);

   const struct nc_pass_source *source = g->portable ? NULL : g->favoured;
   if (nc_source_mentions(source, "nir_load_workgroup_id|nir_intrinsic_load_num_workgroups") &&
       nc_one_in(g->stream, nc_source_mentions(source, "nir_intrinsic_reduce|nir_op_") ? 12 : 3))
      needs = choose_odd_grid(g);
   else if (nc_source_mentions(source, "nir_intrinsic_reduce|nir_ballot|nir_reduce") &&
            nc_one_in(g->stream, nc_source_mentions(source, "ballot_bit_size") ? 6 : 24))
      needs = choose_wide_workgroup(g);
   else if (nc_source_mentions(source, "nir_assign_shared_var_locations") &&
            nc_one_in(g->stream, 12))
      needs = choose_shared_blocks(g);
   g->invocations = g->local_size[0] * g->local_size[1] * g->local_size[2];
   g->groups = g->num_groups[0] * g->num_groups[1] * g->num_groups[2];
   return needs;
}

static void
start_shader(void *mem_ctx, struct nc_gen *g)
{
   static const unsigned float_rules[] = {nir_fp_fast_math, nir_fp_no_fast_math,
                                          nir_fp_preserve_sz_inf_nan, nir_fp_no_fast_math};
   g->b = nir_builder_init_simple_shader(g->vulkan ? MESA_SHADER_COMPUTE : MESA_SHADER_KERNEL,
                                         g->target->options, "generated");
   nc_set_float_controls(&g->b, nc_pick(g->stream, float_rules));
   ralloc_steal(mem_ctx, g->b.shader);

   shader_info *info = &g->b.shader->info;
   info->internal = false;
   info->shared_memory_explicit_layout = g->explicit_shared_layout;
   info->derivative_group = g->quads ? DERIVATIVE_GROUP_QUADS : DERIVATIVE_GROUP_NONE;
   info->cs.ptr_size = g->vulkan ? 0 : g->target->caps.address_bits;
   info->workgroup_size_variable =
      nc_one_in(g->stream, 4) && !(g->portable && g->vulkan) && !g->quads;
   for (unsigned i = 0; i < 3; i++)
      info->workgroup_size[i] = info->workgroup_size_variable ? 0 : g->local_size[i];
   if (!g->portable && nc_source_mentions(g->favoured, "nir_intrinsic_reduce") &&
       nc_one_in(g->stream, 3))
      nc_set_old_subgroup_size(info, g->subgroup_size, false);
}

struct nc_sample
nc_generate(void *mem_ctx, struct nc_byte_stream *stream, const struct nc_target *target,
            bool portable, const char *focus, bool wide_subgroups)
{
   struct nc_gen g;
   nc_gen_init(&g, stream, target);
   g.portable = portable;
   g.focus = focus;
   /* A pass may go wrong on just what it does not name. */
   g.favoured = nc_one_in(stream, 6) ? NULL : nc_find_pass_source(focus);
   const uint64_t data_seed = nc_choose_bytes(stream, 4);
   unsigned needs = choose_statements(&g);
   g.budget = 2 + nc_choose(stream, nc_one_in(stream, 5) ? 20 : 8);
   needs = choose_grid(&g, needs);
   choose_style(&g, needs);
   if (!wide_subgroups)
      g.subgroup_size = MIN2(g.subgroup_size, target->subgroup_size);

   start_shader(mem_ctx, &g);
   nc_gen_load_arguments(&g);
   nc_gen_choose_float_modes(&g);
   nir_variable *frame = nc_one_in(stream, 8) ? nc_gen_begin_frame(&g) : NULL;
   if (g.lowered && nc_one_in(stream, 2))
      nc_gen_fill_own_shared(&g);
   const unsigned least = needs & TWO_OBJECTS ? 2 : !g.lowered;
   for (unsigned count = needs & OBJECTS ? least + nc_choose(stream, 4 - MAX2(least, 1)) : 0; count;
        count--)
      nc_gen_object(&g);
   for (unsigned count = needs & LOCALS ? nc_choose(stream, 3) : 0; count; count--)
      nc_gen_add_local(&g);
   while (g.budget > 0) {
      nc_skip_to_multiple(stream, STATEMENT_BYTES);
      nc_gen_statement(&g);
   }
   nc_gen_end_locals(&g, 0);
   nc_gen_end_scope(&g, 0);
   if (!g.output_used)
      nc_gen_store_result(&g, g.invocation);
   if (frame)
      nc_gen_end_frame(&g, frame);
   nc_gen_decorate(&g);
   /* As spirv_to_nir does: no other pass, nor nir_shader_clone, takes them. */
   nir_lower_continue_constructs(g.b.shader);
   if (!portable && nc_one_in(stream, 3))
      nc_gen_rewrite(&g);

   struct nc_interface *interface = nc_gen_interface(mem_ctx, &g);
   return (struct nc_sample){g.b.shader, interface,
                             nc_gen_launch(mem_ctx, &g, interface, data_seed), g.wishes};
}
