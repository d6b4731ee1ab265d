/* SPDX-License-Identifier: MIT */

/* The whole chain is inside try(), so a pass whose precondition is missed is left out. The focus
 * pass gets more: the passes that meet its preconditions, and those that make work for it, go
 * first.
 */

#include "fuzz/vary.h"

#include <fnmatch.h>

#include "fuzz/pass_order.h"
#include "ir/shader.h"

#define MAX_UNROLL_ITERATIONS 255

#define CLEANUP "nir_opt_copy_prop,nir_opt_constant_folding,nir_opt_dce"

#define USUAL_LOOP                                                                                 \
   "loop(" CLEANUP ",nir_opt_remove_phis,nir_opt_dead_cf,nir_opt_cse,nir_opt_if,"                  \
   "nir_opt_peephole_select,nir_opt_algebraic,nir_opt_undef,nir_opt_loop_unroll)"

/* One argument of a pass counts as this many bytes of the names in its source. */
#define NAMES_PER_PARAM 300

struct writer {
   struct nc_byte_stream *stream;
   unsigned subgroup_size;
   uint32_t ballot[2]; /* the bit size and components that a pass was given, or zeros */
   const struct nc_pass_source *source; /* of the focus pass, or NULL */
   const struct nc_launch *launch;      /* that the shader was made for, or NULL */
   char *text;
   bool splits_ballots; /* the lanes of a subgroup may take two words of one */
};

static void
add_text(struct writer *w, const char *text)
{
   ralloc_asprintf_append(&w->text, "%s,", text);
}

static uint32_t
choose_value(struct nc_byte_stream *stream, const struct nc_param *param)
{
   if (param->type == NC_PARAM_BOOL)
      return !param->initial;
   if (param->type == NC_PARAM_NUMBER) {
      const uint32_t number = nc_choose(stream, 1u << nc_choose(stream, 9));
      return nc_one_in(stream, 8) ? param->max : MIN2(number, param->max);
   }
   if (param->type == NC_PARAM_CHOICE || nc_one_in(stream, 3))
      return param->symbols[nc_choose(stream, param->num_symbols)].value;

   uint32_t value = 0;
   for (unsigned i = 0; i < param->num_symbols; i++)
      value |= nc_one_in(stream, 3) ? 0 : param->symbols[i].value;
   return value;
}

static struct nc_call
choose_call(struct writer *w, const struct nc_pass *pass)
{
   struct nc_call call = nc_call_default(pass);
   for (unsigned i = 0; i < pass->num_params; i++) {
      const struct nc_param *param = &pass->params[i];
      if (!param->fixed && nc_one_in(w->stream, 2))
         call.args[i] = choose_value(w->stream, param);
      if (param->fuzzed_on)
         call.args[i] = true;
      /* These must be true of the shader. */
      if (strstr(param->name, "_granularity"))
         call.args[i] = NC_GEN_TILE;
      if (!strcmp(param->name, "subgroup_size") && nc_one_in(w->stream, 2))
         call.args[i] = w->subgroup_size;
      if (!strncmp(param->name, "groups_", 7) && w->launch && nc_one_in(w->stream, 3)) {
         const unsigned axis = param->name[7] - 'x';
         call.args[i] = w->launch->compute.global_size[axis] / w->launch->compute.local_size[axis];
      }
      if (!strcmp(param->name, "ballot_bit_size") && call.args[i] < w->subgroup_size &&
          !w->splits_ballots)
         call.args[i] = 64;
      if (!strcmp(param->name, "ballot_components") &&
          w->ballot[0] * call.args[i] < w->subgroup_size)
         call.args[i] = 2;
      /* A driver has one type of ballot. */
      if (!strncmp(param->name, "ballot_", 7)) {
         uint32_t *chosen = &w->ballot[!strcmp(param->name, "ballot_components")];
         call.args[i] = *chosen = *chosen ? *chosen : call.args[i];
      }
   }
   return call;
}

static void
add_pass(struct writer *w, const struct nc_pass *pass)
{
   const struct nc_call call = choose_call(w, pass);
   add_text(w, nc_call_text(w->text, &call));
}

struct nc_call
nc_vary_call(struct nc_byte_stream *stream, const struct nc_pass *pass, unsigned subgroup_size)
{
   return choose_call(&(struct writer){.stream = stream, .subgroup_size = subgroup_size}, pass);
}

bool
nc_pass_is_fuzzed(const struct nc_pass *pass)
{
   return pass->phase < NC_PHASE_NONE ||
          (pass->phase >= NC_PHASE_GRAPHICS && pass->phase < NC_PHASE_STATE);
}

/* Any pass of these phases that Mesa exports. */
static const struct nc_pass *
pick_pass(struct nc_byte_stream *stream, unsigned phases)
{
   unsigned count, suitable = 0;
   const struct nc_pass *const *rows = nc_passes(&count);
   const struct nc_pass *found[count];
   for (unsigned i = 0; i < count; i++) {
      if ((phases & BITFIELD_BIT(rows[i]->phase)) && !strncmp(rows[i]->name, "nir_", 4))
         found[suitable++] = rows[i];
   }
   return found[nc_choose(stream, suitable)];
}

/* A pass that names more, or takes more arguments, has more ways to go. */
static size_t
size_of_pass(const struct nc_pass *pass)
{
   const struct nc_pass_source *source = nc_find_pass_source(pass->name);
   /* An algebraic pass has rules in place of names. */
   if (nc_source_mentions(source, " nir_algebraic "))
      return SIZE_MAX;
   return 1 + (source ? strlen(source->names) : 0) + (size_t)NAMES_PER_PARAM * pass->num_params;
}

const struct nc_pass *
nc_pick_focus_pass(struct nc_byte_stream *stream)
{
   /* The largest of a few, so that large passes get more turns. */
   const struct nc_pass *best = NULL;
   for (unsigned count = 1 + nc_choose(stream, nc_one_in(stream, 6) ? 24 : 3); count; count--) {
      const struct nc_pass *pass = pick_pass(stream, BITFIELD_MASK(NC_PHASE_NONE));
      if (!best || size_of_pass(pass) > size_of_pass(best))
         best = pass;
   }
   return best;
}

static bool
is_for_functions(const struct nc_pass *pass)
{
   return strstr(NC_INLINING_CHAIN, pass->name) ||
          nc_source_mentions(nc_find_pass_source(pass->name),
                             "nir_call_instr|nir_instr_type_call|nir_parameter ");
}

static bool
takes_lowered(const struct nc_pass *pass)
{
   return pass->phase != NC_PHASE_VARIABLES && !nc_is_run_first(pass->name) &&
          !nc_pass_refuses(pass, NC_PROPERTY_ACCESS_WITHOUT_VARIABLE) &&
          !strstr(NC_INLINING_CHAIN, pass->name) && !strstr(pass->name, "printf");
}

static bool
looks_at_derefs(const struct nc_pass_source *source)
{
   return nc_source_mentions(source, "_deref|nir_variable |nir_metadata_loop_analysis");
}

bool
nc_choose_lowered(struct nc_byte_stream *stream, const struct nc_pass *focus_pass)
{
   const bool either =
      looks_at_derefs(nc_find_pass_source(focus_pass->name)) || is_for_functions(focus_pass);
   return takes_lowered(focus_pass) && !nc_one_in(stream, either ? 2 : 6);
}

static void
add_others(struct writer *w, enum nc_phase phase, unsigned most)
{
   /* What every driver's optimisation loop has, and so what most passes follow and precede. */
   static const char *const usual[] = {
      "nir_opt_algebraic",
      "nir_opt_constant_folding",
      "nir_opt_copy_prop",
      "nir_opt_cse",
      "nir_opt_dce",
      "nir_opt_if",
      "nir_opt_dead_cf",
      "nir_opt_remove_phis",
      "nir_opt_loop",
      "nir_opt_loop_unroll",
      "nir_opt_peephole_select",
      "nir_lower_alu_to_scalar",
   };
   for (unsigned count = nc_choose(w->stream, most + 1); count; count--) {
      const struct nc_pass *pass =
         nc_one_in(w->stream, 3) ? nc_pass_find(nc_pick(w->stream, usual)) : NULL;
      add_pass(w, pass ? pass : pick_pass(w->stream, BITFIELD_BIT(phase)));
   }
}

/* Compiler options that any driver could set, in any combination. */
static bool
is_free_option(const char *name)
{
   static const char *const tied[] = {
      "lower_bitops",  "lower_scmp",         "lower_?neg",          "lower_cs_*",
      "has_cs_*",      "lower_*_to_ubo",     "lower_to_scalar",     "has_amul",
      "has_*_relaxed", "has_*e4m3*",         "lower_bfloat*",       "lower_pack_split",
      "lower_sincos",  "lower_*_range_base", "has_texture_scaling",
   };
   for (unsigned i = 0; i < ARRAY_SIZE(tied); i++) {
      if (!fnmatch(tied[i], name, 0))
         return false;
   }
   return !strncmp(name, "lower_", 6) || !strncmp(name, "has_", 4) || !strncmp(name, "fuse_", 5) ||
          !strncmp(name, "support_", 8) || !strncmp(name, "avoid_", 6) ||
          !strncmp(name, "optimize_", 9) || strstr(name, "unroll") ||
          !strcmp(name, "fdot_replicates") || !strcmp(name, "driver_functions") ||
          !strcmp(name, "vertex_id_zero_based");
}

/* Pairs that undo each other, so that no driver sets both. */
static bool
contradicts(const char *name, const char *chosen)
{
   static const char *const pairs[][2] = {
      {"lower_ffma", "fuse_ffma"},
      {"lower_pack_", "lower_pack_"},
      {"lower_unpack_", "lower_pack_"},
      {"lower_?find_msb", "lower_?find_msb"},
   };
   for (unsigned i = 0; i < 2 * ARRAY_SIZE(pairs); i++) {
      char own[32], other[32];
      snprintf(own, sizeof(own), "%s*", pairs[i / 2][i % 2]);
      snprintf(other, sizeof(other), "*%s*", pairs[i / 2][1 - i % 2]);
      if (!fnmatch(own, name, 0) && !fnmatch(other, chosen, 0))
         return true;
   }
   return false;
}

static void
add_option(struct writer *w, const struct nc_param *option)
{
   if (is_free_option(option->name) && !contradicts(option->name, w->text)) {
      uint32_t value = choose_value(w->stream, option);
      /* These limit unrolling, and loop analysis rightly evaluates a loop that many times. */
      if (option->type == NC_PARAM_NUMBER)
         value = MIN2(value, MAX_UNROLL_ITERATIONS);
      ralloc_asprintf_append(&w->text, "options(%s=%s),", option->name,
                             nc_value_text(w->text, option, value));
   }
}

/* Those that are named after an opcode of the shader, such as `lower_fdph`. */
static void
add_options_of_opcodes(struct writer *w, nir_shader *shader)
{
   BITSET_DECLARE(used, nir_num_opcodes) = {0};
   nc_foreach_instr(instr, shader) {
      if (instr->type == nir_instr_type_alu)
         BITSET_SET(used, nir_instr_as_alu(instr)->op);
   }
   unsigned op;
   BITSET_FOREACH_SET(op, used, nir_num_opcodes) {
      char word[80];
      snprintf(word, sizeof(word), " lower_%s ", nir_op_infos[op].name);
      if (!nc_source_mentions(w->source, word))
         continue;
      word[strlen(word) - 1] = '\0';
      for (unsigned i = 0; i < nc_num_compiler_options; i++) {
         if (!strcmp(nc_compiler_options[i].name, word + 1) && nc_one_in(w->stream, 2))
            add_option(w, &nc_compiler_options[i]);
      }
   }
}

static void
add_options(struct writer *w, const char *wished)
{
   for (unsigned i = 0; wished && i < nc_num_compiler_options; i++) {
      const char *name = nc_compiler_options[i].name, *at = strstr(wished, name);
      if (at && strchr(",", at[strlen(name)]) && !nc_one_in(w->stream, 8))
         add_option(w, &nc_compiler_options[i]);
   }
   const unsigned one_in = 1 + nc_choose(w->stream, 4);
   for (unsigned i = 0; w->source && i < nc_num_compiler_options; i++) {
      char word[80];
      snprintf(word, sizeof(word), " %s ", nc_compiler_options[i].name);
      if (nc_source_mentions(w->source, word) && nc_one_in(w->stream, one_in))
         add_option(w, &nc_compiler_options[i]);
   }
   for (unsigned count = nc_one_in(w->stream, 2) ? nc_choose(w->stream, 8) : 0; count; count--)
      add_option(w, &nc_compiler_options[nc_choose(w->stream, nc_num_compiler_options)]);
}

char *
nc_vary_options(void *mem_ctx, struct nc_byte_stream *stream, const struct nc_pass *focus_pass)
{
   struct writer w = {.stream = stream,
                      .source = nc_find_pass_source(focus_pass->name),
                      .text = ralloc_strdup(mem_ctx, "")};
   add_options(&w, NULL);
   return w.text;
}

/* The same work as NC_LOWERING_CHAIN, with other passes in between. */
static void
add_lowering(struct writer *w)
{
   add_text(w, "nir_lower_variable_initializers,nir_split_var_copies,nir_lower_var_copies");
   if (!nc_one_in(w->stream, 4))
      add_text(w, "nir_lower_vars_to_ssa,nir_remove_dead_derefs,nir_remove_dead_variables");
   add_text(w, "nir_lower_vars_to_explicit_types,nir_lower_memcpy");
   add_others(w, NC_PHASE_ANY, 2);
   add_text(w, "nir_lower_vars_to_ssa,"
               "nir_lower_explicit_io(modes=function_temp+shader_temp+shared+global+ssbo+ubo)");
}

static void
add_preparation(struct writer *w, const struct nc_pass *focus_pass)
{
   for (unsigned i = 0; i < focus_pass->num_preconditions; i++) {
      const char *lowering = nc_property_lowering(focus_pass->preconditions[i].property);
      if (lowering)
         add_text(w, lowering);
   }
   if (nc_feeder_of(focus_pass->name) && !nc_one_in(w->stream, 3))
      add_text(w, nc_feeder_of(focus_pass->name));
}

static void
add_focus_pass(struct writer *w, const struct nc_pass *focus_pass)
{
   /* Drivers run most passes on cleaned-up code, and some passes see nothing through a mov. */
   static const char *const cleanups[] = {
      NULL,
      "nir_opt_copy_prop",
      "nir_opt_copy_prop,nir_opt_dce",
      CLEANUP ",nir_opt_cse",
      "nir_opt_copy_prop,nir_opt_remove_phis," CLEANUP ",nir_opt_cse",
   };
   const char *cleanup = nc_pick(w->stream, cleanups);
   if (cleanup)
      add_text(w, cleanup);
   add_preparation(w, focus_pass);
   /* Metadata that a pass wrongly keeps shows only if it was valid. */
   if (nc_one_in(w->stream, 2)) {
      if (nc_one_in(w->stream, 3))
         add_text(w, "nir_divergence_analysis");
      if (nc_pass_find("nir_metadata_require_most"))
         add_text(w, "nir_metadata_require_most");
   }
   add_pass(w, focus_pass);

   /* And many in a loop, where they meet their own output. False progress keeps that from ending.
    */
   if (nc_is_run_in_loops(focus_pass->name) && nc_one_in(w->stream, 12)) {
      ralloc_strcat(&w->text, "loop(");
      add_pass(w, focus_pass);
      add_text(w, CLEANUP ",nir_opt_remove_phis,nir_opt_dead_cf)");
   } else if (focus_pass->phase <= NC_PHASE_VARIABLES && nc_one_in(w->stream, 5)) {
      add_text(w, "nir_opt_copy_prop,nir_opt_dce");
      add_pass(w, focus_pass);
   }
}

/* Takes the shader to one function. Returns whether the focus pass was
 * among those that did so.
 */
static bool
add_inlining(struct writer *w, const struct nc_pass *focus_pass, nir_shader *shader)
{
   if (!nc_shader_has(shader, NC_PROPERTY_FUNCTIONS, NC_WHOLE_SHADER) &&
       !nc_shader_has(shader, NC_PROPERTY_RETURNS, NC_WHOLE_SHADER))
      return false;

   /* Nothing is inlined after a late pass, so one that knows of parameters meets them only here. */
   if (focus_pass->phase == NC_PHASE_LATE && is_for_functions(focus_pass) &&
       nc_one_in(w->stream, 2)) {
      add_text(w, "nir_lower_variable_initializers,nir_split_var_copies,nir_lower_vars_to_ssa");
      add_focus_pass(w, focus_pass);
      return true;
   }

   const bool first = focus_pass->phase <= NC_PHASE_VARIABLES &&
                      nc_one_in(w->stream, is_for_functions(focus_pass) ? 2 : 3);
   if (first && nc_one_in(w->stream, 2))
      add_text(w, "nir_lower_vars_to_ssa");
   if (first)
      add_focus_pass(w, focus_pass);
   add_text(w, "nir_lower_variable_initializers(modes=function_temp)," NC_INLINING_CHAIN);
   return first;
}

/* The passes on variables. Returns whether the focus pass was among them. */
static bool
add_variable_passes(struct writer *w, const struct nc_pass *focus_pass, unsigned most_others)
{
   const bool early = !nc_pass_refuses(focus_pass, NC_PROPERTY_DEREFS) &&
                      (!takes_lowered(focus_pass) ||
                       nc_choose(w->stream, 4) < (looks_at_derefs(w->source) ? 3 : 1));
   if (nc_one_in(w->stream, 3))
      add_text(w, "nir_lower_vars_to_explicit_types");
   add_others(w, NC_PHASE_VARIABLES, most_others);
   if (!early) {
      add_lowering(w);
      return false;
   }

   /* Without this, there are no phis, and no loop has a counter. */
   if (nc_choose(w->stream, 4) < (takes_lowered(focus_pass) ? 3 : 1))
      add_text(w, "nir_lower_variable_initializers,nir_split_var_copies,nir_lower_vars_to_ssa");
   add_focus_pass(w, focus_pass);
   return true;
}

char *
nc_vary_chain(void *mem_ctx, struct nc_byte_stream *stream, const struct nc_pass *focus_pass,
              bool only_focus, const struct nc_sample *sample, const struct nc_target *target)
{
   const unsigned subgroup_size = sample->interface->subgroup_size;
   struct writer w = {
      .stream = stream,
      .subgroup_size = subgroup_size ? subgroup_size : target->subgroup_size,
      .source = nc_find_pass_source(focus_pass->name),
      .launch = sample->launch,
      .text = ralloc_strdup(mem_ctx, "try("),
      .splits_ballots = !strcmp(focus_pass->name, "nir_lower_subgroups"),
   };
   const struct nc_property_scope scope = {nir_var_mem_generic | nir_var_mem_ssbo | nir_var_mem_ubo,
                                           .format = nir_address_format_logical};
   const unsigned most_others = only_focus ? 1 + nc_one_in(stream, 4) : 3;
   bool goes_on = focus_pass->phase < NC_PHASE_LAST && (!only_focus || nc_one_in(stream, 8));
   if (target->is_generic) {
      add_options_of_opcodes(&w, sample->shader);
      add_options(&w, sample->wishes.options);
   }

   bool done = nc_is_run_first(focus_pass->name) || add_inlining(&w, focus_pass, sample->shader);
   goes_on &= !(done && focus_pass->phase == NC_PHASE_LATE);
   if (nc_is_run_first(focus_pass->name)) {
      add_focus_pass(&w, focus_pass);
   } else if (!done && nc_shader_has(sample->shader, NC_PROPERTY_DEREFS, scope)) {
      done = add_variable_passes(&w, focus_pass, most_others);
      if (done && goes_on) {
         add_others(&w, NC_PHASE_VARIABLES, 3);
         if (nc_one_in(stream, 3))
            add_lowering(&w);
      }
   }
   if (done && !goes_on)
      return ralloc_asprintf(mem_ctx, "%s)", w.text);

   const struct nc_pass *wished = sample->wishes.pass ? nc_pass_find(sample->wishes.pass) : NULL;
   if (wished && wished != focus_pass && !(only_focus && nc_one_in(stream, 2)))
      add_pass(&w, wished);
   /* Options chosen at random may have two rules undo each other for ever. */
   if (!strstr(w.text, "options(") && nc_one_in(stream, 12))
      add_text(&w, USUAL_LOOP);
   add_others(&w, NC_PHASE_ANY, most_others);
   if (!done)
      add_focus_pass(&w, focus_pass);
   if (goes_on)
      add_others(&w, NC_PHASE_ANY, focus_pass->phase == NC_PHASE_LATE ? 1 : 6);
   if (goes_on && nc_one_in(stream, 8))
      add_pass(&w, pick_pass(stream, BITFIELD_BIT(NC_PHASE_LATE)));
   return ralloc_asprintf(mem_ctx, "%s)", w.text);
}
