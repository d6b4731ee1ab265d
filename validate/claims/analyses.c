/* SPDX-License-Identifier: MIT */

/* The table of analyses, and the choice of the shaders that they are called on.
 *
 * By default those are few. The input of the first loop unrolling is in SSA form and still has its
 * loops and most of its arithmetic. The last shader has what lowering adds. The first for which the
 * pipeline has computed divergence has the answers that its driver relies on.
 */

#include "validate/claims/analyses.h"

#include "ir/shader.h"
#include "ir/trap.h"
#include "support/symbol.h"
#include "validate/claims/family.h"
#include "validate/refinement/runs.h"

/* For one shader, unless it is in focus. */
#define FEW_LAUNCHES 2
#define FEW_STEPS 100000
#define FUZZED_INTERVAL 4
/* After so many wrong answers for one shader, an analysis is not tested further. */
#define MAX_WRONG_ANSWERS 8

enum id {
   UPPER_BOUND,
   OVERFLOW,
   LSB_ZERO,
   MODULO,
   FLOAT_CLASS,
   LOOPS,
   GATHER_INFO,
   GS_COUNTS,
   DIVERGENCE,
   BITS_USED,
   NUM_ANALYSES,
};

#define ALL BITFIELD_MASK(NUM_ANALYSES)
#define BIT(id) BITFIELD_BIT(id)

/* What a shader has that some analysis is not written for. */
enum obstacle {
   UNSTRUCTURED = BITFIELD_BIT(0),
   CONTINUE_CONSTRUCTS = BITFIELD_BIT(1),
   RETURNS = BITFIELD_BIT(2),
   FUNCTIONS = BITFIELD_BIT(3),
   NO_LOOPS = BITFIELD_BIT(4),
   UNKNOWN_VARIABLES = BITFIELD_BIT(5), /* it has no case for their system values, and crashes */
   WIDE_BOOLEANS = BITFIELD_BIT(6),
   PREFETCHES = BITFIELD_BIT(7), /* ir3 makes them last of all */
};

static const struct {
   const struct nc_claim_family *family; /* NULL if this Mesa lacks it */
   unsigned obstacles;
} analyses[NUM_ANALYSES] = {
   [UPPER_BOUND] = {.family = &nc_upper_bound_analysis},
   [OVERFLOW] = {.family = &nc_overflow_analysis},
   [LSB_ZERO] = {.family = NC_IF_MESA_HAS(NUM_LSB_ZERO, &nc_lsb_zero_analysis, NULL)},
   [MODULO] = {.family = &nc_modulo_analysis},
   [FLOAT_CLASS] = {.family = NC_IF_MESA_HAS(FP_CLASSES, &nc_float_class_analysis, NULL)},
   [LOOPS] = {&nc_loop_analysis, CONTINUE_CONSTRUCTS | NO_LOOPS | WIDE_BOOLEANS},
   [GATHER_INFO] = {&nc_gather_info_analysis, FUNCTIONS | PREFETCHES},
   [GS_COUNTS] = {.family = &nc_gs_count_analysis},
   [DIVERGENCE] = {&nc_divergence_analysis, CONTINUE_CONSTRUCTS | RETURNS | UNKNOWN_VARIABLES},
   [BITS_USED] = {.family = &nc_bits_used_analysis},
};

unsigned
nc_analysis_bit(const char *name, size_t length)
{
   for (unsigned id = 0; id < NUM_ANALYSES; id++) {
      const char *own = analyses[id].family ? analyses[id].family->name : NULL;
      if (own && !strncmp(own, name, length) && !own[length])
         return BIT(id);
   }
   return 0;
}

const char *
nc_analysis_name(unsigned index)
{
   return analyses[index].family->name;
}

struct lookup {
   gl_system_value value;
   nir_intrinsic_op intrinsic;
};

static void
look_up(void *data)
{
   struct lookup *lookup = data;
   lookup->intrinsic = nir_intrinsic_from_system_value(lookup->value);
}

/* Where there is none, one release of Mesa asserts and another returns nir_num_intrinsics. */
static bool
has_intrinsic(gl_system_value value)
{
   struct lookup lookup = {value, nir_num_intrinsics};
   struct nc_assertion failure;
   return nc_trap(look_up, &lookup, &failure) && lookup.intrinsic != nir_num_intrinsics;
}

static unsigned
find_obstacles(const nir_shader *shader)
{
   unsigned found = NO_LOOPS;
   nir_foreach_variable_with_modes(var, shader, nir_var_system_value) {
      if (var->data.location == SYSTEM_VALUE_GLOBAL_GROUP_SIZE ||
          !has_intrinsic(var->data.location))
         found |= UNKNOWN_VARIABLES;
   }
   const nir_function_impl *entry = nc_entry_impl(shader);
   nir_foreach_function(function, shader)
      found |= function->is_preamble || function->impl == entry ? 0 : FUNCTIONS;
   nir_foreach_function_impl(impl, shader) {
      if (!impl->structured)
         return UNSTRUCTURED;
      nc_foreach_block(block, impl) {
         const nir_loop *loop = nir_block_get_following_loop(block);
         if (loop)
            found = (found & ~NO_LOOPS) |
                    (nir_loop_has_continue_construct(loop) ? CONTINUE_CONSTRUCTS : 0);
         const nir_if *branch = nir_block_get_following_if(block);
         if (branch && branch->condition.ssa->bit_size > 1)
            found |= WIDE_BOOLEANS;
         if (nir_block_ends_in_jump(block) &&
             nir_instr_as_jump(nir_block_last_instr(block))->type == nir_jump_return)
            found |= RETURNS;
         nir_foreach_instr(instr, block) {
            if (instr->type == nir_instr_type_tex &&
                nir_instr_as_tex(instr)->op == nir_texop_tex_prefetch)
               found |= PREFETCHES;
         }
      }
   }
   return found;
}

static unsigned
suitable_analyses(const nir_shader *shader, unsigned wanted)
{
   const unsigned obstacles = nc_entry_impl(shader) ? find_obstacles(shader) : UNSTRUCTURED;
   unsigned suitable = 0;
   u_foreach_bit(id, wanted) {
      if (analyses[id].family && !(obstacles & (analyses[id].obstacles | UNSTRUCTURED)))
         suitable |= BIT(id);
   }
   return suitable;
}

struct call {
   struct nc_claim_set *set;
   const struct nc_claim_family *family;
};

static void
call_analysis(void *data)
{
   const struct call *call = data;
   nc_claim_set_gather(call->set, call->family);
}

/* Returns false if the analysis asserts, which is a finding unless it has met an intrinsic that it
 * is not written for. It then has a place in the set, but no claims that count.
 */
static bool
gather(struct nc_check_context *ctx, struct nc_claim_set *set, enum id id,
       struct nc_verdict *verdict)
{
   struct nc_assertion failure;
   const char *name = analyses[id].family->name;
   *ctx->analysis = name;
   *ctx->phase = NC_IN_MESA;
   const bool returned = nc_trap(call_analysis, &(struct call){set, analyses[id].family}, &failure);
   *ctx->phase = NC_IN_OUR_CODE;
   *ctx->analysis = NULL;
   if (returned || (failure.condition && strstr(failure.condition, "Unhandled intrinsic")))
      return returned;

   struct nc_diagnostic crash = {NC_CHECK_CRASH, "SIGABRT", "SIGABRT", .analysis = name};
   if (failure.condition) {
      const char *function = nc_function_name(verdict, failure.function);
      const char *slash = strrchr(failure.file, '/');
      crash.kind = ralloc_asprintf(verdict, "%s %s", failure.condition, function);
      crash.message =
         ralloc_asprintf(verdict, "assertion `%s' fails in %s (%s:%u)", failure.condition, function,
                         slash ? slash + 1 : failure.file, failure.line);
   }
   nc_verdict_report(verdict, crash);
   return false;
}

/* Some analyses on one shader. It is a ralloc context. */
struct tester {
   struct nc_claim_set *set;
   enum id ids[NC_MAX_FAMILIES]; /* by their places in the set */
   unsigned open;                /* a bit for each place with claims, and no finding yet */
   unsigned wrong_answers;
   struct nc_analysis_counts counts;
};

static struct tester *
create_tester(struct nc_check_context *ctx, nir_shader *copy, unsigned ids,
              struct nc_verdict *verdict)
{
   struct tester *tester = rzalloc(copy, struct tester);
   struct nc_claim_set *set = tester->set = nc_claim_set_create(tester, copy);

   /* The analysis believes these, and is not to blame where they are false. They come first. */
   if (ids & BIT(DIVERGENCE))
      nc_claim_set_gather(set, &nc_uniform_premises);

   u_foreach_bit(id, ids) {
      const unsigned place = set->num_families;
      tester->ids[place] = id;
      const bool returned = gather(ctx, set, id, verdict);
      if (returned && !(set->claiming & BIT(place)))
         continue;
      tester->counts.answered |= BIT(id);
      tester->open |= returned ? BIT(place) : 0;
   }
   return tester;
}

static const struct nc_witness *
witness_at(const struct tester *tester, const struct nc_claim_run *run, unsigned place)
{
   const bool misled = tester->ids[place] == DIVERGENCE && run->witnesses[0].kind;
   return run->witnesses[place].kind && !misled ? &run->witnesses[place] : NULL;
}

/* Returns whether it has withdrawn a wrong answer, behind which others may hide. */
static bool
test_on(struct tester *tester, struct nc_run *plain, struct nc_verdict *verdict)
{
   struct nc_claim_run *run = nc_claim_set_run(tester->set, plain, NULL);
   const unsigned judged = run->conclusive ? tester->open & run->tested : 0;
   bool withdrew = false;
   u_foreach_bit(place, judged) {
      const struct nc_witness *witness = witness_at(tester, run, place);
      if (witness || !run->witnesses[place].kind)
         tester->counts.tested |= BIT(tester->ids[place]);
      if (!witness)
         continue;

      struct nc_diagnostic diagnostic = nc_witness_diagnostic(verdict, plain, witness, ' ');
      diagnostic.analysis = tester->set->families[place]->name;
      nc_verdict_report(verdict, diagnostic);
      if (tester->set->families[place]->follows_operands &&
          ++tester->wrong_answers < MAX_WRONG_ANSWERS) {
         nc_claim_set_withdraw(tester->set, place, witness->subject);
         withdrew = true;
      } else {
         tester->open &= ~BIT(place);
      }
   }
   ralloc_free(run);
   return withdrew;
}

/* Launches get more extreme as they go on, so a few are taken from both ends. */
static void
test_on_launches(struct nc_check_context *ctx, struct tester *tester, struct nc_snapshot *snapshot,
                 bool all_launches, struct nc_verdict *verdict)
{
   const unsigned count = tester->open ? nc_count_launches(ctx, snapshot, verdict) : 0;
   unsigned used = 0;
   for (unsigned i = 0; i < count && tester->open && (all_launches || used < FEW_LAUNCHES); i++) {
      const unsigned launch = i % 2 ? i / 2 : count - 1 - i / 2;
      if (nc_case_launch(ctx, launch)->on_demand && !all_launches)
         continue;
      struct nc_run *plain = nc_snapshot_run(ctx, snapshot, launch);
      const bool is_last_resort = !used && i == count - 1;
      if (plain && !nc_is_excused(ctx, launch, plain) &&
          (all_launches || plain->steps < FEW_STEPS || is_last_resort)) {
         while (test_on(tester, plain, verdict))
            continue;
         used++;
      }
   }
}

static struct nc_analysis_counts
test_analyses(struct nc_check_context *ctx, struct nc_snapshot *snapshot, unsigned ids,
              bool all_launches, struct nc_verdict *verdict)
{
   *ctx->phase = NC_IN_COPY;
   nir_shader *copy = nc_snapshot_take(verdict, snapshot->shader, snapshot->interface)->shader;
   *ctx->phase = NC_IN_OUR_CODE;

   struct nc_analysis_counts counts = {0};
   const unsigned groups[] = {ids & ~BIT(BITS_USED), ids & BIT(BITS_USED)};
   for (unsigned i = 0; i < ARRAY_SIZE(groups); i++) {
      if (!groups[i])
         continue;
      struct tester *tester = create_tester(ctx, copy, groups[i], verdict);
      test_on_launches(ctx, tester, snapshot, all_launches, verdict);
      counts.answered |= tester->counts.answered;
      counts.tested |= tester->counts.tested;
      ralloc_free(tester);
   }
   return counts;
}

static bool
has_divergence(const nir_shader *live)
{
   const nir_function_impl *entry = live ? nc_entry_impl(live) : NULL;
   return entry &&
          NC_IF_MESA_HAS(nir_metadata_divergence, entry->valid_metadata & nir_metadata_divergence,
                         live->info.divergence_analysis_run);
}

static unsigned
wanted_by_default(struct nc_analysis_plan *plan, const struct nc_analysis_point *point)
{
   const unsigned of_values = BIT(UPPER_BOUND) | BIT(FLOAT_CLASS) | BIT(LOOPS);
   if (!point->pass)
      return ALL & ~BIT(OVERFLOW) & ~(plan->has_seen_divergence ? BIT(DIVERGENCE) : 0);

   if (!plan->has_seen_divergence && has_divergence(point->live)) {
      plan->has_seen_divergence = true;
      return BIT(DIVERGENCE);
   }
   /* The last shader has none of what these passes lower. */
   if (nc_starts_with(point->pass, "nir_lower_io") && !point->snapshot->shader->info.io_lowered &&
       point->snapshot->shader->info.stage != MESA_SHADER_COMPUTE &&
       point->snapshot->shader->info.stage != MESA_SHADER_KERNEL)
      return BIT(GATHER_INFO);
   if (!strcmp(point->pass, "nir_lower_subgroups") && !plan->has_lowered_subgroups) {
      plan->has_lowered_subgroups = true;
      return BIT(DIVERGENCE);
   }
   if (strcmp(point->pass, "nir_opt_loop_unroll") != 0)
      return 0;

   /* It may take some rounds of optimisation before a loop has a trip count. */
   const bool is_first = !plan->has_unrolled;
   plan->has_unrolled = true;
   return is_first ? of_values : BIT(LOOPS) & ~plan->tested_before_unrolling;
}

struct nc_analysis_counts
nc_check_analyses(struct nc_check_context *ctx, struct nc_analysis_plan *plan,
                  const struct nc_analysis_point *point, struct nc_verdict **verdict)
{
   struct nc_snapshot *snapshot = point->snapshot;
   const bool is_new = !snapshot->seen_by_analyses;
   snapshot->seen_by_analyses = true;

   const unsigned named = point->pass ? nc_analysis_bit(point->pass, strlen(point->pass)) : 0;
   const bool around_focus = (ctx->focused && !plan->focus) || plan->follows_focused_step;
   plan->follows_focused_step = ctx->focused && !plan->focus;

   unsigned thorough = plan->focus | named, wanted = 0;
   if (plan->only_focus) {
      thorough = plan->focus;
   } else {
      const bool is_turn = plan->often && is_new && plan->shaders_seen++ % FUZZED_INTERVAL == 0;
      wanted = wanted_by_default(plan, point) | (is_turn || around_focus ? ALL : 0);
   }

   /* A shader that many steps leave alone is not tested again for each. */
   thorough &= ~snapshot->thoroughly_analysed;
   wanted = (wanted & ~snapshot->analysed) | thorough;
   snapshot->analysed |= wanted;
   snapshot->thoroughly_analysed |= thorough;
   wanted = wanted ? suitable_analyses(snapshot->shader, wanted) : 0;
   if (!wanted)
      return (struct nc_analysis_counts){0};

   *verdict = nc_verdict_create(ctx);
   const struct nc_analysis_counts counts = test_analyses(
      ctx, snapshot, wanted, (thorough & wanted) || around_focus || plan->often, *verdict);
   plan->tested_before_unrolling |= counts.answered;
   return counts;
}

struct nc_right_answer
nc_find_right_answer(void *mem_ctx, const char *analysis, const nir_shader *shader,
                     const struct nc_interface *interface, const struct nc_launch *launch)
{
   struct nc_right_answer answer = {NULL, -1};
   struct nc_verdict *verdict = nc_verdict_create(mem_ctx);
   struct nc_snapshot *snapshot = nc_snapshot_take(verdict, shader, interface);
   const struct nc_program *program =
      nc_decode(verdict, snapshot->shader, snapshot->interface, NULL, 0);
   struct nc_run *plain =
      nc_run(verdict, program, launch, &(struct nc_run_options){.max_steps = 1u << 26});

   enum nc_case_phase phase;
   const char *volatile running;
   struct nc_check_context ctx = {.phase = &phase, .analysis = &running};
   const struct tester *tester =
      create_tester(&ctx, snapshot->shader, nc_analysis_bit(analysis, strlen(analysis)), verdict);
   if (plain->ending != NC_FINISHED || !tester->open)
      return answer;

   const struct nc_claim_run *run = nc_claim_set_run(tester->set, plain, NULL);
   const struct nc_witness *witness = witness_at(tester, run, ffs(tester->open) - 1);
   if (!witness)
      return answer;

   int index = 0;
   answer.expression = witness->expectation;
   nc_foreach_instr(instr, snapshot->shader) {
      if (witness->subject && nir_instr_def(instr) == witness->subject)
         answer.instr = index;
      index++;
   }
   return answer;
}
