/* SPDX-License-Identifier: MIT */

/* One graphics shader: its statements, and the frame that its stage puts round them. */

#include "fuzz/gen/graphics/graphics.h"

#define ANY_STAGE ~0u
#define INPUTS                                                                                     \
   "nir_var_shader_in|nir_intrinsic_load_input|nir_intrinsic_load_per_vertex_input|"               \
   "nir_intrinsic_io_semantics"
#define OUTPUTS "nir_var_shader_out|nir_intrinsic_store_output|nir_intrinsic_io_semantics"

static void early_return(struct nc_gen *g);
static void subgroup_operation(struct nc_gen *g);

static const struct nc_statement statements[] = {
   /* clang-format off */
   {nc_gen_read_input,        4, 1, ANY_STAGE, INPUTS},
   {nc_gen_shading,           4, 2, ANY_STAGE, "nir_opt_varyings|nir_use_dominance"},
   {nc_gen_write_output,      3, 2, ANY_STAGE, OUTPUTS},
   {nc_gen_read_output,       2, 4, ANY_STAGE, "nir_intrinsic_load_output|nir_intrinsic_load_per_vertex_output|nir_var_shader_out"},
   {nc_gen_read_system_value, 3, 3, ANY_STAGE, "SYSTEM_VALUE_|nir_intrinsic_load_frag_coord|nir_intrinsic_load_tess_|nir_intrinsic_load_front_face|nir_intrinsic_load_sample_"},
   {nc_gen_lookups,           3, 4, ANY_STAGE, "nir_tex_instr|nir_instr_type_tex"},
   {nc_gen_storage,           2, 8, ANY_STAGE, "nir_var_mem_ssbo|nir_intrinsic_store_ssbo|nir_intrinsic_writes_external_memory"},
   {subgroup_operation,       1, 16, ANY_STAGE, "nir_intrinsic_reduce"},
   {early_return,             1, 12, NC_STAGE(VERTEX) | NC_STAGE(TESS_EVAL) | NC_STAGE(GEOMETRY) | NC_STAGE(FRAGMENT), "nir_jump_return"},
   {nc_gen_interpolation,     3, 3, NC_STAGE(FRAGMENT), "nir_intrinsic_interp_deref|nir_intrinsic_load_barycentric"},
   {nc_gen_derivative,        3, 3, NC_STAGE(FRAGMENT), "nir_intrinsic_ddx|helper_invocation"},
   {nc_gen_discard,           2, 3, NC_STAGE(FRAGMENT), "nir_intrinsic_demote|nir_intrinsic_terminate"},
   /* clang-format on */
};

/* The kernel's statements that need no workgroup and no pointer. */
static void (*const shared_statements[])(struct nc_gen *) = {
   nc_gen_operation,    nc_gen_rule, nc_gen_shuffle,    nc_gen_similar,    nc_gen_undefined_lanes,
   nc_gen_division,     nc_gen_sums, nc_gen_bounded,    nc_gen_bit_fields, nc_gen_difference,
   nc_gen_float_ranges, nc_gen_copy, nc_gen_access,     nc_gen_table,      nc_gen_if,
   nc_gen_loop,         nc_gen_jump, nc_gen_assignment, nc_gen_call,
};

static void
early_return(struct nc_gen *g)
{
   const bool emits = nc_gen_which_stage(g) == MESA_SHADER_GEOMETRY;
   if (g->loop_depth || g->in_helper || (g->stage->writes_last && !emits))
      return;
   bool uniform = false;
   nir_push_if(&g->b, nc_gen_condition(g, &uniform));
   nir_jump(&g->b, nir_jump_return);
   nir_pop_if(&g->b, NULL);
   g->exited = true;
}

/* No lane is known to be active, and a fragment shader's helpers may or may not take part. */
static void
subgroup_operation(struct nc_gen *g)
{
   const bool divergent = g->divergent;
   g->divergent = true;
   if (nc_gen_which_stage(g) != MESA_SHADER_FRAGMENT)
      nc_gen_subgroup(g);
   g->divergent = divergent;
}

bool
nc_gen_stage_statement(struct nc_gen *g)
{
   const struct nc_gen_stage *stage = g->stage;
   if (nc_choose(g->stream, 8) >= stage->own_in_eight)
      return false;
   nc_gen_one_of(g, statements, stage->statement_kinds, stage->favoured_kinds, 3);
   return true;
}

static void
choose_statements(struct nc_gen *g)
{
   struct nc_gen_stage *stage = g->stage;
   for (unsigned i = 0; i < ARRAY_SIZE(statements); i++) {
      const bool favoured = nc_source_mentions(g->favoured, statements[i].favoured_by);
      stage->favoured_kinds |= favoured << i;
      if ((statements[i].needs & BITFIELD_BIT(nc_gen_which_stage(g))) &&
          (nc_one_in(g->stream, statements[i].one_shader_in) ||
           (favoured && !nc_one_in(g->stream, 3))))
         stage->statement_kinds |= BITFIELD_BIT(i);
   }
   stage->own_in_eight = 3 + nc_choose(g->stream, 5);
}

static void
add_statements(struct nc_gen *g, unsigned budget)
{
   g->budget = budget;
   while (g->budget > 0)
      nc_gen_statement(g);
}

/* Most of what the stage before has written must reach a result, or no fault in it would show. */
static void
read_inputs(struct nc_gen *g)
{
   const struct nc_gen_stage *stage = g->stage;
   const bool linked = util_bitcount(stage->pipeline->stages) > 1;
   for (unsigned count = nc_choose(g->stream, 2) + (linked ? MIN2(stage->inputs.count, 6) : 1);
        count; count--)
      (nc_one_in(g->stream, 3) ? nc_gen_shading : nc_gen_read_input)(g);
}

static void
build_vertex(struct nc_gen *g, unsigned budget)
{
   const unsigned scope = g->num_values;
   if (!g->stage->writes_last)
      nc_gen_write_planned(g);
   const bool reads_first = nc_one_in(g->stream, 2);
   if (reads_first)
      read_inputs(g);
   add_statements(g, budget);
   if (!reads_first)
      read_inputs(g);
   nc_gen_end_locals(g, 0);
   if (g->stage->writes_last)
      nc_gen_write_planned(g);
   nc_gen_end_scope(g, scope);
}

static void
build_control(struct nc_gen *g, unsigned budget)
{
   build_vertex(g, budget);
   if (nc_one_in(g->stream, 3))
      return;
   nc_gen_end_scope(g, 0);
   nir_barrier(&g->b, .execution_scope = SCOPE_WORKGROUP, .memory_scope = SCOPE_WORKGROUP,
               .memory_semantics = NIR_MEMORY_ACQ_REL, .memory_modes = nir_var_shader_out);
   g->stage->num_settled = g->stage->outputs.count;
   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--)
      nc_gen_read_output(g);
   add_statements(g, nc_choose(g->stream, 3));
}

static void
emit_vertex(struct nc_gen *g, unsigned budget)
{
   shader_info *info = &g->b.shader->info;
   unsigned streams = 1;
   for (unsigned i = 0; i < g->stage->outputs.count; i++)
      streams |= BITFIELD_BIT(g->stage->outputs.list[i].data.stream);
   const unsigned stream = streams > 1 && nc_one_in(g->stream, 2);

   const unsigned scope = g->num_values;
   nc_gen_read_input(g);
   add_statements(g, budget);
   nc_gen_write_planned(g);
   nc_gen_end_scope(g, scope);
   nir_emit_vertex(&g->b, .stream_id = stream);
   if (nc_one_in(g->stream, info->gs.output_primitive == MESA_PRIM_TRIANGLE_STRIP ? 6 : 3))
      nir_end_primitive(&g->b, .stream_id = stream);
   nc_gen_start_vertex(g);
}

static void
emit_in_loop(struct nc_gen *g, unsigned budget, unsigned most)
{
   nir_builder *b = &g->b;
   nir_def *trips = nc_one_in(g->stream, 3) ? nc_gen_index(g, most + 1, 32) : nir_imm_int(b, most);
   nir_variable *counter = nc_gen_variable(g, nir_imm_int(b, 0), "emitted");
   nir_push_loop(b);
   nir_def *count = nir_load_var(b, counter);
   nir_break_if(b, nir_uge(b, count, trips));
   nir_store_var(b, counter, nir_iadd_imm(b, count, 1), 1);
   const unsigned scope = g->num_values;
   nc_gen_keep_exact(g, count);
   g->loop_depth++;
   g->divergent_loops++;
   emit_vertex(g, budget);
   g->divergent_loops--;
   g->loop_depth--;
   g->num_values = scope;
   nir_pop_loop(b, NULL);
}

static void
build_geometry(struct nc_gen *g, unsigned budget)
{
   shader_info *info = &g->b.shader->info;
   const unsigned corners = mesa_vertices_per_prim(info->gs.output_primitive);
   const unsigned emits = 1 + nc_choose(g->stream, NC_GEN_MAX_EMITS - 1);
   read_inputs(g);
   nc_gen_end_scope(g, 0);
   for (unsigned i = 0; i < emits; i++) {
      const unsigned how = nc_choose(g->stream, 4), share = DIV_ROUND_UP(budget, emits);
      /* Without a whole primitive, nothing would be seen. */
      if (how == 3 || (i == emits - 1 && info->gs.vertices_out + 1u < corners)) {
         const unsigned most = corners + nc_choose(g->stream, 2);
         emit_in_loop(g, share, most);
         info->gs.vertices_out += most;
         continue;
      }
      bool uniform = false;
      nir_if *nif = how == 2 ? nir_push_if(&g->b, nc_gen_condition(g, &uniform)) : NULL;
      emit_vertex(g, share);
      if (nif)
         nir_pop_if(&g->b, nif);
      info->gs.vertices_out++;
   }
   info->gs.vertices_out += nc_one_in(g->stream, 4);
   g->num_values = g->num_locals = 0;
}

static void
build_task(struct nc_gen *g, unsigned budget)
{
   nir_builder *b = &g->b;
   nir_store_deref(b, nc_gen_payload(g, g->invocation, false), nc_gen_exact(g, 32, 4), ~0u);
   build_vertex(g, budget);
   nc_gen_end_scope(g, 0);
   nir_def *count = nir_iadd_imm(b, nir_iand_imm(b, nc_gen_uniform(g, nir_type_int, 32, 1), 1), 1);
   nir_launch_mesh_workgroups_with_payload_deref(b, nir_pad_vector_imm_int(b, count, 1, 3),
                                                 &nir_build_deref_var(b, g->stage->payload)->def);
   nir_jump(b, nir_jump_halt);
}

static void
describe_stage(struct nc_gen *g)
{
   static const enum mesa_prim given[] = {MESA_PRIM_TRIANGLES, MESA_PRIM_POINTS, MESA_PRIM_LINES,
                                          MESA_PRIM_LINES_ADJACENCY, MESA_PRIM_TRIANGLES_ADJACENCY};
   static const enum mesa_prim emitted[] = {MESA_PRIM_TRIANGLE_STRIP, MESA_PRIM_POINTS,
                                            MESA_PRIM_LINE_STRIP};
   const struct nc_gen_pipeline *pipeline = g->stage->pipeline;
   shader_info *info = &g->b.shader->info;
   switch (info->stage) {
   case MESA_SHADER_TESS_CTRL:
      info->tess.tcs_vertices_out = pipeline->patch_vertices;
      break;
   case MESA_SHADER_TESS_EVAL:
      info->tess._primitive_mode = pipeline->domain;
      info->tess.spacing = TESS_SPACING_EQUAL;
      break;
   case MESA_SHADER_GEOMETRY:
      info->gs.input_primitive =
         !(pipeline->stages & NC_STAGE(TESS_EVAL))     ? nc_pick(g->stream, given)
         : pipeline->domain == TESS_PRIMITIVE_ISOLINES ? MESA_PRIM_LINES
                                                       : MESA_PRIM_TRIANGLES;
      info->gs.vertices_in = mesa_vertices_per_prim(info->gs.input_primitive);
      info->gs.output_primitive = nc_pick(g->stream, emitted);
      info->gs.invocations = 1 + nc_one_in(g->stream, 4);
      break;
   case MESA_SHADER_FRAGMENT:
      info->fs.origin_upper_left = true;
      break;
   case MESA_SHADER_MESH:
      info->mesh.primitive_type = given[nc_choose(g->stream, 3)];
      info->mesh.max_vertices_out = NC_GEN_MESH_VERTICES;
      info->mesh.max_primitives_out = NC_GEN_MESH_PRIMITIVES;
      FALLTHROUGH;
   case MESA_SHADER_TASK:
      info->workgroup_size[0] = NC_GEN_MESH_VERTICES;
      info->workgroup_size[1] = info->workgroup_size[2] = 1;
      break;
   default:
      break;
   }
}

static void
start_shader(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const mesa_shader_stage which = nc_gen_which_stage(g);
   describe_stage(g);
   choose_statements(g);
   nc_gen_declare_inputs(g);
   nc_gen_declare_outputs(g);
   g->stage->writes_last = which == MESA_SHADER_GEOMETRY || nc_one_in(g->stream, 2);

   g->invocations = NC_GEN_MESH_VERTICES;
   g->invocation = nc_gen_invocation_number(g);
   /* No square leaves 2 or 3 when divided by four. */
   nir_def *any = nc_gen_uniform(g, nir_type_int, 32, 1);
   g->zero = nir_iand_imm(b, nir_imul(b, any, any), 2);
   /* Functions pass these on, and nothing reads them. */
   g->input = g->uniform_input = g->output = nir_imm_int(b, 0);

   if (which == MESA_SHADER_MESH) {
      nir_set_vertex_and_primitive_count(b, nir_imm_int(b, NC_GEN_MESH_VERTICES),
                                         nir_imm_int(b, NC_GEN_MESH_PRIMITIVES),
                                         nir_undef(b, 1, 32));
   } else if (which == MESA_SHADER_TASK) {
      nir_store_deref(b, nc_gen_payload(g, g->invocation, true), nir_imm_zero(b, 4, 32), ~0u);
   }
   nc_gen_start_vertex(g);
   nc_gen_use_statements(g, shared_statements, ARRAY_SIZE(shared_statements));
}

nir_shader *
nc_gen_shader(void *mem_ctx, struct nc_gen *g, mesa_shader_stage stage)
{
   static const unsigned float_rules[] = {nir_fp_fast_math, nir_fp_fast_math, nir_fp_no_fast_math};
   g->b = nir_builder_init_simple_shader(stage, nc_target_options(g->target, stage), "generated");
   nc_set_float_controls(&g->b, nc_pick(g->stream, float_rules));
   nir_shader *shader = g->b.shader;
   ralloc_steal(mem_ctx, shader);
   shader->info.internal = false;
   start_shader(g);

   const unsigned budget = 1 + nc_choose(g->stream, nc_one_in(g->stream, 5) ? 14 : 6);
   (stage == MESA_SHADER_TESS_CTRL  ? build_control
    : stage == MESA_SHADER_GEOMETRY ? build_geometry
    : stage == MESA_SHADER_TASK     ? build_task
                                    : build_vertex)(g, budget);
   nc_gen_end_scope(g, 0);
   g->stage->pipeline->passed = g->stage->outputs;
   nc_gen_capture(g);

   for (unsigned i = 0; i < g->stage->num_starts; i++)
      nir_instr_remove(g->stage->starts[i]);
   /* spirv_to_nir ends with these. */
   nir_lower_continue_constructs(shader);
   nir_foreach_function_impl(impl, shader)
      nir_rematerialize_derefs_in_use_blocks_impl(impl);
   nir_opt_dce(shader);
   return shader;
}
