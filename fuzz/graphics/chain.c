/* SPDX-License-Identifier: MIT */

#include "fuzz/graphics/chain.h"

#include "fuzz/vary.h"

#define IO "modes=shader_in+shader_out"
#define CLEANUP "nir_opt_copy_prop,nir_opt_constant_folding,nir_opt_dce"
#define TO_SSA                                                                                     \
   "nir_lower_global_vars_to_local,nir_split_var_copies,nir_lower_var_copies,"                     \
   "nir_lower_vars_to_ssa," CLEANUP ",nir_remove_dead_variables"

/* A variable that a pass has replaced would still be copied to, over its successor. */
#define DEAD_IO "nir_opt_dce,nir_remove_dead_variables(" IO ")"

#define GRAPHICS_NAMES                                                                             \
   "nir_var_shader_in|nir_var_shader_out|nir_io_semantics|nir_intrinsic_io_semantics|"             \
   "nir_intrinsic_load_input|nir_intrinsic_store_output|nir_intrinsic_demote|"                     \
   "nir_intrinsic_terminate|nir_intrinsic_ddx|nir_tex_instr|nir_var_system_value|"                 \
   "MESA_SHADER_FRAGMENT|MESA_SHADER_VERTEX|VARYING_SLOT_|nir_variable_data|"                      \
   "nir_intrinsic_set_vertex_and_primitive_count"

/* Where on the course the focus pass stands. */
enum point {
   IN_FRONT_END,
   ON_VARIABLES,
   LOWERING,
   ON_INTRINSICS,
};

struct writer {
   struct nc_byte_stream *stream;
   const struct nc_pipeline *pipeline;
   const struct nc_pass *focus_pass;
   unsigned stages;
   bool only_focus, ended;
   bool whole_64bit; /* lowered IO may have 64 bits, which few of its passes are written for */
   char *text;
   size_t focus_at; /* in the text */
};

static void
add_text(struct writer *w, const char *text)
{
   if (!w->ended)
      ralloc_asprintf_append(&w->text, "%s,", text);
}

/* A pass that takes the modes of inputs and outputs is mostly given them. */
static void
add_io_modes(struct writer *w, struct nc_call *call)
{
   for (unsigned i = 0; i < call->pass->num_params; i++) {
      const struct nc_param *param = &call->pass->params[i];
      if (!strcmp(param->name, "modes") && !call->args[i])
         call->args[i] = param->initial;
      if (strcmp(param->name, "modes") != 0 || param->fixed || param->type != NC_PARAM_FLAGS ||
          nc_pass_needs_graphics(call->pass) || nc_one_in(w->stream, 4))
         continue;
      for (unsigned s = 0; s < param->num_symbols; s++)
         call->args[i] |= param->symbols[s].value & (nir_var_shader_in | nir_var_shader_out);
   }
}

/* What every driver has seen to before it runs such a pass. */
static void
add_preparation(struct writer *w, const struct nc_pass *pass)
{
   if (pass->phase == NC_PHASE_IO_VARIABLES || pass->phase == NC_PHASE_IO_LOWERING) {
      add_text(w, "nir_split_var_copies,nir_lower_var_copies," DEAD_IO);
   } else if (pass->phase == NC_PHASE_IO_LOWERED || pass->phase == NC_PHASE_IO_LAST) {
      add_text(w, CLEANUP);
   }
   for (unsigned i = 0; i < pass->num_preconditions; i++) {
      const enum nc_property property = pass->preconditions[i].property;
      if (property != NC_PROPERTY_IO_VARIABLES && nc_property_lowering(property))
         add_text(w, nc_property_lowering(property));
   }
   if (!strcmp(pass->name, "nir_gs_count_vertices_and_primitives") &&
       !strstr(w->text, "nir_lower_gs_intrinsics"))
      add_text(w, "nir_lower_gs_intrinsics(options=all),nir_lower_vars_to_ssa," CLEANUP);
   /* Many passes believe the masks in shader_info, and few keep them up. */
   if (nc_pass_needs_graphics(pass) && pass->phase != NC_PHASE_NONE)
      add_text(w, "nir_shader_gather_info");
}

/* An older Mesa may lack the pass. */
static void
add_pass(struct writer *w, const struct nc_pass *pass)
{
   if (!pass)
      return;
   add_preparation(w, pass);
   if (pass == w->focus_pass && !w->focus_at)
      w->focus_at = strlen(w->text);
   /* Metadata that a pass wrongly keeps shows only if it was valid. */
   if (pass == w->focus_pass && !nc_pass_needs_graphics(pass) &&
       nc_pass_find("nir_metadata_require_most") && nc_one_in(w->stream, 3))
      add_text(w, "nir_metadata_require_most");
   struct nc_call call = nc_vary_call(w->stream, pass, w->pipeline->target->subgroup_size);
   add_io_modes(w, &call);
   for (unsigned i = 0; i < pass->num_params; i++) {
      if (!strcmp(pass->params[i].name, "split_64bit")) {
         if (nc_pass_needs_graphics(w->focus_pass) && w->focus_pass != pass && !call.args[i])
            call.args[i] = nir_lower_io_lower_64bit_to_32;
         w->whole_64bit = !call.args[i];
      }
   }
   add_text(w, nc_call_text(w->text, &call));
   /* As in nir_opt_varyings_bulk(): the bases and xfb_info are stale until then. */
   if (!strcmp(pass->name, "nir_opt_varyings"))
      add_text(w, "nir_opt_dce,nir_recompute_io_bases,nir_gather_xfb_info_from_intrinsics");
}

static void
add_focus_pass(struct writer *w)
{
   add_pass(w, w->focus_pass);
   const enum nc_phase phase = w->focus_pass->phase;
   w->ended = (phase >= NC_PHASE_LATE && phase <= NC_PHASE_INTERFACE) ||
              phase >= NC_PHASE_IO_LAST || !nc_one_in(w->stream, w->only_focus ? 8 : 3);
}

static bool
suits(const struct nc_pass *pass, unsigned stages)
{
   return (!pass->stages || (pass->stages & stages)) && (!pass->link || util_bitcount(stages) > 1);
}

/* One of the passes of these phases that Mesa exports, for one of these stages; or NULL. */
static const struct nc_pass *
pick_pass(struct nc_byte_stream *stream, unsigned phases, unsigned stages)
{
   unsigned count, suitable = 0;
   const struct nc_pass *const *rows = nc_passes(&count);
   const struct nc_pass *found[count];
   for (unsigned i = 0; i < count; i++) {
      if ((phases & BITFIELD_BIT(rows[i]->phase)) && suits(rows[i], stages) &&
          !strncmp(rows[i]->name, "nir_", 4) &&
          (rows[i]->phase != NC_PHASE_NONE || nc_pass_needs_graphics(rows[i])))
         found[suitable++] = rows[i];
   }
   return suitable ? found[nc_choose(stream, suitable)] : NULL;
}

bool
nc_pass_looks_at_graphics(const char *name)
{
   return nc_source_mentions(nc_find_pass_source(name), GRAPHICS_NAMES);
}

const struct nc_pass *
nc_pick_graphics_focus_pass(struct nc_byte_stream *stream)
{
   const unsigned on_io = BITFIELD_RANGE(NC_PHASE_GRAPHICS, NC_PHASE_STATE - NC_PHASE_GRAPHICS);
   const unsigned kind = nc_choose(stream, 16);
   if (kind < 9) {
      const unsigned phases = kind == 8 ? BITFIELD_BIT(NC_PHASE_NONE) : on_io;
      const struct nc_pass *pass = pick_pass(stream, phases, NC_GRAPHICS_STAGES);
      /* A linking pass has most ways to go. */
      for (unsigned tries = kind < 2 ? 8 : 0; tries && pass && !pass->link; tries--)
         pass = pick_pass(stream, phases, NC_GRAPHICS_STAGES);
      if (pass)
         return pass;
   }

   const struct nc_pass *pass = nc_pick_focus_pass(stream);
   for (unsigned tries = kind < 15 ? 8 : 0; tries && !nc_pass_looks_at_graphics(pass->name);
        tries--)
      pass = nc_pick_focus_pass(stream);
   return pass;
}

const struct nc_pass *
nc_pick_pass_without_integers(struct nc_byte_stream *stream)
{
   return pick_pass(stream, BITFIELD_BIT(NC_PHASE_FLOATS), NC_GRAPHICS_STAGES);
}

static void
add_others(struct writer *w, enum nc_phase phase, unsigned most)
{
   for (unsigned count = nc_choose(w->stream, most + 1); count; count--) {
      const unsigned kind = nc_choose(w->stream, 6);
      const struct nc_pass *pass = pick_pass(w->stream,
                                             BITFIELD_BIT(kind < 4    ? phase
                                                          : kind == 4 ? NC_PHASE_GRAPHICS
                                                                      : NC_PHASE_ANY),
                                             w->stages);
      /* Only vary.c has passes agree about ballots, and only add_linking() prepares for linking. */
      if (pass && !strstr(pass->name, "subgroup") && pass != w->focus_pass &&
          !(pass->link && phase == NC_PHASE_IO_LOWERED))
         add_pass(w, pass);
   }
}

/* What vk_spirv_to_nir() does, and the lowering of system values. */
static void
add_front_end(struct writer *w)
{
   static const char *const steps[] = {
      (NC_INLINING_CHAIN ",nir_opt_copy_prop,nir_opt_deref,nir_lower_variable_initializers"),
      "nir_split_var_copies",
      "nir_split_per_member_structs",
      "nir_gather_clip_cull_distance_sizes_from_vars",
      "nir_merge_clip_cull_distance_vars",
      "nir_shader_gather_xfb_info",
      NULL,
      "nir_lower_system_values",
      "nir_lower_compute_system_values",
   };
   bool listed = false;
   for (unsigned i = 0; i < ARRAY_SIZE(steps); i++)
      listed |= steps[i] && !strcmp(steps[i], w->focus_pass->name);

   for (unsigned i = 0; i < ARRAY_SIZE(steps); i++) {
      if (steps[i] ? !strcmp(steps[i], w->focus_pass->name) : !listed) {
         if (!steps[i] && !nc_one_in(w->stream, 4))
            add_text(w, TO_SSA ",nir_opt_cse");
         add_focus_pass(w);
      } else if (steps[i]) {
         add_text(w, steps[i]);
      }
   }
}

static void
add_variable_passes(struct writer *w)
{
   static const char *const usual[] = {
      DEAD_IO ",nir_lower_io_vars_to_temporaries," TO_SSA,
      DEAD_IO ",nir_lower_io_vars_to_temporaries(" IO ")," TO_SSA,
      "nir_lower_indirect_derefs_to_if_else_trees(" IO ",max_array_length=1024)," CLEANUP,
      "nir_lower_io_vars_to_scalar," TO_SSA,
      "nir_remove_dead_variables(" IO ")",
   };
   add_text(w, "nir_lower_var_copies,nir_lower_array_deref_of_vec(" IO ")");
   for (unsigned count = nc_choose(w->stream, 3); count; count--)
      add_text(w, nc_pick(w->stream, usual));
   add_others(w, NC_PHASE_IO_VARIABLES, w->only_focus ? 1 : 3);
}

static void
add_lowering(struct writer *w, bool in_focus)
{
   const struct nc_pass *pass =
      in_focus ? w->focus_pass
               : nc_pass_find(nc_one_in(w->stream, 2) ? "nir_lower_io" : "nir_lower_io_passes");
   /* Other passes expect no loads of outputs, but where invocations share them. */
   if (pass == nc_pass_find("nir_lower_io"))
      add_text(w,
               DEAD_IO ",nir_lower_io_vars_to_temporaries," TO_SSA ",nir_assign_io_var_locations");
   if (in_focus)
      add_focus_pass(w);
   else
      add_pass(w, pass);
   add_text(w, CLEANUP ",nir_remove_dead_variables(" IO ")");
   if (!w->whole_64bit)
      add_text(w, "nir_io_add_intrinsic_xfb_info");
}

/* As nir_opt_varyings_bulk() has it. */
static void
add_linking(struct writer *w, bool in_focus)
{
   add_text(w, "nir_lower_io_to_scalar(" IO
               "),nir_lower_alu_to_scalar,nir_lower_phis_to_scalar," CLEANUP
               ",nir_opt_cse,nir_opt_undef");
   if (w->pipeline->target->is_generic && nc_one_in(w->stream, 2))
      add_text(w, "options(max_varying_expression_cost=8)");
   if (in_focus)
      return;
   add_pass(w, nc_pass_find("nir_opt_varyings"));
   add_text(w, CLEANUP);
   if (!nc_one_in(w->stream, 4))
      add_pass(w, nc_pass_find("nir_opt_vectorize_io"));
}

static enum point
choose_point(struct writer *w)
{
   const struct nc_pass *pass = w->focus_pass;
   switch (pass->phase) {
   case NC_PHASE_NONE:
      return IN_FRONT_END;
   case NC_PHASE_IO_VARIABLES:
      return ON_VARIABLES;
   case NC_PHASE_IO_LOWERING:
      return LOWERING;
   case NC_PHASE_IO_LOWERED:
   case NC_PHASE_IO_LAST:
      return ON_INTRINSICS;
   default:
      break;
   }
   if (nc_pass_refuses(pass, NC_PROPERTY_IO_VARIABLES))
      return ON_INTRINSICS;

   const struct nc_pass_source *source = nc_find_pass_source(pass->name);
   const bool on_derefs = nc_source_mentions(source, "_deref|nir_variable ");
   if (!nc_pass_needs_graphics(pass) &&
       (nc_source_mentions(source, "nir_split_per_member_structs|nir_lower_system_values") ||
        (on_derefs && nc_one_in(w->stream, 3))))
      return IN_FRONT_END;
   return nc_choose(w->stream, 4) < (pass->phase == NC_PHASE_VARIABLES ? 4
                                     : on_derefs                       ? 2
                                                                       : 1)
             ? ON_VARIABLES
             : ON_INTRINSICS;
}

static void
add_course(struct writer *w, enum point point, enum nc_front_end_part front_end)
{
   if (front_end == NC_FRONT_END_NONE)
      add_front_end(w);
   else if (front_end == NC_FRONT_END_INLINING)
      add_text(w, TO_SSA ",nir_lower_system_values,nir_lower_compute_system_values," CLEANUP);
   if (nc_one_in(w->stream, 2))
      add_text(w, "nir_opt_cse,nir_opt_peephole_select(limit=0)");

   if (point != IN_FRONT_END && !(point <= LOWERING && nc_one_in(w->stream, 3)))
      add_variable_passes(w);
   if (point == ON_VARIABLES) {
      add_focus_pass(w);
      add_others(w, NC_PHASE_IO_VARIABLES, 2);
   }
   if (point < LOWERING && nc_one_in(w->stream, 2))
      return;

   add_lowering(w, point == LOWERING);
   const bool links = point == ON_INTRINSICS && w->focus_pass->link;
   if (links || (util_bitcount(w->stages) > 1 && !w->whole_64bit && front_end == NC_FRONT_END_ALL &&
                 nc_one_in(w->stream, 2)))
      add_linking(w, links);
   const enum nc_phase others = w->whole_64bit ? NC_PHASE_GRAPHICS : NC_PHASE_IO_LOWERED;
   add_others(w, others, w->only_focus || links ? 1 : 2);
   if (point == ON_INTRINSICS) {
      add_focus_pass(w);
      add_others(w, others, 2);
   }
}

/* Any other pass might bring in an operation that such hardware lacks. */
static struct nc_graphics_chain
without_integers(struct writer *w)
{
   add_text(w, "nir_lower_vars_to_ssa,nir_opt_copy_prop,nir_opt_dce,nir_remove_dead_variables");
   if (strcmp(w->focus_pass->name, "nir_lower_int_to_float") != 0)
      add_text(w, "nir_lower_int_to_float");
   const size_t split = strlen(w->text);
   if (nc_pass_find("nir_metadata_require_most") && nc_one_in(w->stream, 2))
      add_text(w, "nir_metadata_require_most");
   add_pass(w, w->focus_pass);
   return (struct nc_graphics_chain){NC_FRONT_END_NONE,
                                     nc_split_chain(w->pipeline->mem_ctx, w->text, split)};
}

struct nc_graphics_chain
nc_vary_graphics_chain(struct nc_byte_stream *stream, const struct nc_pass *focus_pass,
                       bool only_focus, const struct nc_pipeline *pipeline)
{
   void *mem_ctx = pipeline->mem_ctx;
   struct writer w = {stream, pipeline, focus_pass, .only_focus = only_focus};
   w.stages = nc_stage_mask(pipeline->stages);
   w.text = pipeline->target->is_generic ? nc_vary_options(mem_ctx, stream, focus_pass)
                                         : ralloc_strdup(mem_ctx, "");

   if (focus_pass->phase == NC_PHASE_FLOATS)
      return without_integers(&w);

   const enum point point = choose_point(&w);
   /* nir_opt_varyings follows GL's uniform variables, and no descriptor. */
   const bool may_keep_derefs = !(focus_pass->link && point == ON_INTRINSICS);
   struct nc_graphics_chain chain = {.front_end = point == IN_FRONT_END ? NC_FRONT_END_NONE
                                                  : may_keep_derefs && nc_one_in(stream, 3)
                                                     ? NC_FRONT_END_INLINING
                                                     : NC_FRONT_END_ALL};
   add_course(&w, point, chain.front_end);

   const size_t split = only_focus || !nc_one_in(stream, 12) ? w.focus_at : 0;
   chain.text = nc_split_chain(mem_ctx, w.text, split);
   return chain;
}
