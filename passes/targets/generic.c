/* SPDX-License-Identifier: MIT */

/* generic: no driver, but a wide chain of Mesa's common passes.
 *
 * The order is chosen so that each pass gets work, not for good code: vectors are built up and then
 * cut down, and a lowering comes before the optimisation that would have made it needless. A pass
 * whose precondition a shader misses is left out for that shader, and counted.
 */

#include "passes/chain/chain.h"
#include "passes/target.h"

#define CLEANUP "nir_opt_copy_prop,nir_opt_constant_folding,nir_opt_cse,nir_opt_dce,"

#define OPTIMIZE                                                                                   \
   "loop(nir_opt_copy_prop,nir_opt_remove_phis,nir_opt_dce,nir_opt_dead_cf,nir_opt_cse,"           \
   "     nir_opt_if,nir_opt_peephole_select,nir_opt_algebraic,nir_opt_constant_folding,"           \
   "     nir_opt_undef),"

/* Drivers run these on Vulkan's variables. rusticl has lowered a kernel's before they see it. */
static const char on_vulkan_variables_chain[] = "try(nir_opt_access,nir_opt_find_array_copies)";

static const char on_variables_chain[] =
   "try(nir_lower_global_vars_to_local,nir_opt_barrier_modes,"
   "    nir_split_var_copies,nir_split_struct_vars,nir_split_array_vars,"
   "    nir_shrink_vec_array_vars,nir_opt_deref,nir_opt_copy_prop_vars,nir_opt_dead_write_vars,"
   "    nir_opt_combine_stores,nir_lower_var_copies,nir_lower_vars_to_ssa,"
   "    nir_opt_simplify_convert_alu_types,nir_lower_constant_convert_alu_types,"
   "    nir_remove_dead_derefs,nir_opt_dce)";

/* While textures are still derefs. Linking must see that a fragment's primitive is an input. */
static const char on_graphics_variables_chain[] =
   "try(nir_lower_sysvals_to_varyings(frag_coord=false,front_face=false,point_coord=false,"
   "layer_id=false,view_index=false),nir_opt_copy_prop,nir_opt_cse,"
   "nir_lower_non_uniform_access(types=texture_access+image_access))";

#define IO "modes=shader_in+shader_out"

/* Divergence comes first, so that the analyses are tested while IO is variables. */
#define FIRST                                                                                      \
   "nir_divergence_analysis,nir_lower_array_deref_of_vec(" IO "),"                                 \
   "nir_opt_combine_stores(modes=shader_out),"                                                     \
   "nir_lower_indirect_derefs_to_if_else_trees(modes=none,max_array_length=1024),"

#define TO_SSA                                                                                     \
   "nir_lower_global_vars_to_local,nir_split_var_copies,nir_lower_var_copies,"                     \
   "nir_lower_vars_to_ssa," CLEANUP "nir_opt_undef,nir_remove_dead_variables,"

#define AFTER_LOWERING                                                                             \
   "nir_recompute_io_bases,nir_gather_xfb_info_from_intrinsics,nir_shader_gather_info,"

/* A stage alone keeps its 64-bit varyings whole. */
static const char lone_stage_chain[] =
   "try(" FIRST "nir_lower_io_vars_to_temporaries(" IO ")," TO_SSA
   "nir_lower_tess_level_array_vars_to_vec,nir_opt_vectorize_io_vars," TO_SSA
   "nir_assign_io_var_locations)";

static const char attributes_chain[] = "try(nir_lower_io(modes=shader_in,split_64bit=high_dvec2))";

/* Stores say what they capture in words. */
static const char captured_chain[] = "try(nir_lower_io(split_64bit=in_place))";

static const char lone_io_chain[] =
   "try(nir_lower_io," CLEANUP "nir_io_add_intrinsic_xfb_info,"
   "nir_remove_dead_variables(" IO ")," AFTER_LOWERING "nir_lower_io_to_scalar(" IO ")," CLEANUP
   "nir_opt_move_to_top,nir_opt_vectorize_io(allow_holes)," CLEANUP "nir_shader_gather_info)";

/* Linked as variables, as brw's and v3dv's pipelines are, and then again as intrinsics. */
static const char linked_chain[] =
   "try(" FIRST "nir_lower_io_vars_to_temporaries," TO_SSA
   "nir_link_xfb_varyings,nir_link_varying_precision,nir_remove_unused_varyings," TO_SSA
   "nir_lower_io_array_vars_to_elements,nir_lower_io_vars_to_scalar," TO_SSA
   "nir_link_opt_varyings," CLEANUP "nir_remove_dead_variables(modes=shader_in),"
   "nir_remove_unused_varyings," TO_SSA "nir_shader_gather_info,nir_compact_varyings,"
   "nir_opt_vectorize_io_vars," TO_SSA "nir_shader_gather_info,"
   "nir_lower_io_passes,nir_remove_dead_variables(" IO "),nir_shader_gather_info,"
   "nir_opt_move_to_top,nir_lower_io_to_scalar(" IO "),nir_lower_alu_to_scalar,"
   "nir_lower_phis_to_scalar," OPTIMIZE
   "options(max_varying_expression_cost=8),nir_opt_varyings," OPTIMIZE
   "nir_opt_vectorize_io," AFTER_LOWERING "nir_lower_io_to_scalar(" IO ")," CLEANUP
   "nir_shader_gather_info)";

/* What belongs to one stage or another. */
static const char stage_chain[] =
   "try(nir_opt_peephole_select(limit=0),nir_opt_move_discards_to_top,"
   "nir_opt_fragdepth,nir_opt_barycentric,nir_opt_frag_coord_to_pixel_coord,"
   "nir_lower_is_helper_invocation,nir_lower_discard_if,nir_lower_helper_writes,"
   "nir_lower_gs_intrinsics(options=all),nir_lower_tess_coord_z,nir_move_output_stores_to_end,"
   "nir_lower_task_shader,nir_normalize_cubemap_coords,"
   "nir_lower_tex(gathers,txd=false,index_to_offset=false),nir_lower_tex(index_to_offset=false),"
   "nir_lower_vars_to_ssa," CLEANUP "nir_shader_gather_info)";

static const char compile_chain[] =
   "try(options(lower_fisnormal),"
   /* Control flow, and arithmetic at its full width. */
   "nir_opt_shrink_stores,nir_opt_shrink_vectors,nir_opt_combine_barriers,"
   "nir_opt_acquire_release_barriers,nir_opt_loop," CLEANUP "nir_opt_loop_unroll," OPTIMIZE
   "nir_opt_licm,nir_opt_phi_to_bool,nir_opt_phi_precision,nir_opt_idiv_const,nir_opt_uub,"
   "nir_opt_fp_math_ctrl,nir_opt_intrinsics,nir_opt_uniform_atomics,nir_opt_uniform_subgroup,"
   "nir_lower_subgroups,nir_opt_non_uniform_access,"
   /* Memory: merged, then split. */
   "nir_opt_load_store_update_alignments,nir_opt_load_store_vectorize(callback=any)," CLEANUP
   "nir_opt_shrink_stores,nir_opt_shrink_vectors,nir_opt_offsets,"
   "nir_lower_mem_access_bit_sizes(modes=constant+ubo+push_const+uniform,dword_loads),"
   "nir_lower_mem_access_bit_sizes,nir_lower_wrmasks,nir_lower_ubo_vec4," CLEANUP
   /* Scratch memory goes back to being a variable, for the passes that take one apart. */
   "nir_lower_scratch_to_var,nir_opt_large_constants,"
   "nir_lower_indirect_derefs_to_if_else_trees(modes=function_temp,max_array_length=8),"
   "nir_lower_vars_to_ssa,nir_lower_vars_to_scratch(threshold=0),nir_remove_dead_derefs,"
   /* Arithmetic, down to scalars of 32 bits. */
   "nir_lower_alu_width(width=4),nir_lower_alu_vec8_16_srcs," CLEANUP
   "nir_split_64bit_vec3_and_vec4,"
   "nir_lower_flrp,nir_lower_frexp,nir_lower_alu_to_scalar,nir_lower_phis_to_scalar,"
   "nir_lower_load_const_to_scalar,nir_lower_pack," CLEANUP
   "nir_opt_reassociate,nir_opt_comparison_pre,nir_opt_generate_bfi,nir_opt_reassociate_bfi,"
   "nir_split_conversions,nir_lower_doubles,nir_lower_int64,nir_lower_64bit_phis,"
   "nir_lower_bit_size,nir_lower_idiv,nir_lower_alu," OPTIMIZE
   /* What a back end does last. */
   "nir_opt_gcm,nir_opt_vectorize,nir_opt_algebraic_before_ffma,nir_opt_algebraic_late,"
   "nir_opt_algebraic_distribute_src_mods," CLEANUP "nir_lower_io_to_scalar,nir_opt_group_loads,"
   "nir_opt_rematerialize_compares,nir_opt_sink,nir_opt_move,nir_lower_undef_to_zero,"
   "nir_convert_to_lcssa,nir_lower_bool_to_int32,nir_move_vec_src_uses_to_dest,"
   "nir_convert_from_ssa,nir_lower_vec_to_regs,nir_trivialize_registers)";

struct chains {
   const struct nc_chain *on_vulkan_variables, *on_variables, *on_graphics_variables;
   const struct nc_chain *lone_stage, *attributes, *captured, *lone_io, *linked, *stage, *compile;
};

static void
init(struct nc_target *target)
{
   static const nir_shader_compiler_options defaults, graphics = {.compact_arrays = true};
   target->is_generic = true;
   target->options = &defaults;
   for (unsigned i = 0; i < ARRAY_SIZE(target->stage_options); i++)
      target->stage_options[i] = i == MESA_SHADER_COMPUTE ? NULL : &graphics;
   target->stages = UINT32_MAX;
   target->caps = (struct nc_caps){
      .address_bits = 64,
      .fp16 = true,
      .fp64 = true,
      .int64_atomics = true,
      .images = true,
      .subgroups = true,
      .generic_pointers = true,
      .ordered_atomics = true,
   };
   target->subgroup_size = 32;

   struct chains *chains = ralloc(target, struct chains);
   chains->on_vulkan_variables = nc_chain_parse_known(target, on_vulkan_variables_chain);
   chains->on_variables = nc_chain_parse_known(target, on_variables_chain);
   chains->on_graphics_variables = nc_chain_parse_known(target, on_graphics_variables_chain);
   chains->lone_stage = nc_chain_parse_known(target, lone_stage_chain);
   chains->attributes = nc_chain_parse_known(target, attributes_chain);
   chains->captured = nc_chain_parse_known(target, captured_chain);
   chains->lone_io = nc_chain_parse_known(target, lone_io_chain);
   chains->linked = nc_chain_parse_known(target, linked_chain);
   chains->stage = nc_chain_parse_known(target, stage_chain);
   chains->compile = nc_chain_parse_known(target, compile_chain);
   target->driver = chains;
}

static void
on_variables(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   const struct chains *chains = pipeline->target->driver;
   if (stage->shader->info.stage != MESA_SHADER_KERNEL)
      nc_chain_run(chains->on_vulkan_variables, pipeline, stage);
   nc_chain_run(chains->on_variables, pipeline, stage);
   if (nc_is_graphics(stage->shader))
      nc_chain_run(chains->on_graphics_variables, pipeline, stage);
}

static void
lower_io(struct nc_pipeline *pipeline, const struct chains *chains)
{
   if (pipeline->stages[1].shader) {
      nc_chain_run(chains->linked, pipeline, NULL);
      return;
   }

   nc_chain_run(chains->lone_stage, pipeline, NULL);
   if (pipeline->stages[0].shader->info.stage == MESA_SHADER_VERTEX)
      nc_chain_run(chains->attributes, pipeline, NULL);
   if (pipeline->stages[0].shader->xfb_info)
      nc_chain_run(chains->captured, pipeline, NULL);
   nc_chain_run(chains->lone_io, pipeline, NULL);
}

static void
compile(struct nc_pipeline *pipeline)
{
   const struct chains *chains = pipeline->target->driver;
   if (nc_is_graphics(pipeline->stages[0].shader)) {
      lower_io(pipeline, chains);
      nc_chain_run(chains->stage, pipeline, NULL);
   }
   nc_chain_run(chains->compile, pipeline, NULL);
}

const struct nc_target_type nc_target_generic = {
   .name = "generic",
   .description = "no driver: 64-bit addresses, default options and a wide chain of common passes",
   .init = init,
   .on_variables = on_variables,
   .compile = compile,
};
