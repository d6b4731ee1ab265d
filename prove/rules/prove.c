/* SPDX-License-Identifier: MIT */

/* The order of the questions, the cheapest first: edge values, then the solver in each float mode,
 * and for what is still open, runs on more inputs.
 */

#include "prove/rules/prove.h"

#include "prove/rules/conditions.h"
#include "prove/rules/queries.h"
#include "prove/smt.h"

#define SAMPLES 256
#define SAMPLES_TO_RUN 3
#define MODELS_TO_RUN 4
#define LAST_RUNS 8

struct attempt {
   struct nc_solver *s;
   struct nc_rule_instance *instance;
   const struct nc_rule_prover *prover;
   unsigned modes[NC_MAX_FLOAT_MODES], num_modes;
   struct nc_bit_query queries[NC_MAX_FLOAT_MODES];
   struct nc_sampler *sampler; /* for the first mode */
   struct nc_rule_verdict verdict;
   bool loses_sign_of_zero;
   enum nc_trial worst; /* of the runs on counterexamples */
};

static bool
refutes(struct attempt *a, struct nc_rule_input *input)
{
   input->fast_math = a->instance->is_inexact;
   const enum nc_trial trial = a->prover->run(a->prover->data, input);
   a->worst = MAX2(a->worst, trial);
   if (trial == NC_TRIAL_WRONG)
      a->verdict = (struct nc_rule_verdict){NC_RULE_REFUTED, "", .input = *input};
   return trial == NC_TRIAL_WRONG;
}

/* The interpreter has most opcodes from Mesa's evaluator, which rounds some of them wrongly. So an
 * input that the solver has not found must still be one on which the terms can differ.
 */
static bool
sample_refutes(struct attempt *a, struct nc_rule_input *input)
{
   struct nc_solver *s = a->s;
   struct nc_bit_query query;
   nc_bit_query_init(s, &query, a->instance,
                     &(struct nc_assumptions){input->float_mode, .input = input});
   return nc_solver_check(s, query.differs) != NC_UNSATISFIABLE && refutes(a, input);
}

static bool
samples_refute(struct attempt *a, struct nc_sampler *sampler)
{
   struct nc_rule_input input = {0};
   unsigned zero_runs = 0;
   for (unsigned i = 0, runs = 0;
        i < SAMPLES && runs < SAMPLES_TO_RUN && nc_sampler_next(sampler, &input); i++) {
      const enum nc_difference difference = nc_sample_difference(a->instance, &input);
      if (difference == NC_IN_SIGN_OF_ZERO && a->instance->is_inexact) {
         input.fast_math = false;
         if (!a->loses_sign_of_zero && zero_runs++ < SAMPLES_TO_RUN)
            a->loses_sign_of_zero = a->prover->run(a->prover->data, &input) == NC_TRIAL_WRONG;
      } else if (difference) {
         if (sample_refutes(a, &input))
            return true;
         runs++;
      }
   }
   return false;
}

/* Another rule may take a constant that is special, so the next model has other values for all
 * variables if it can.
 */
static enum nc_answer
next_model(struct attempt *a, const struct nc_bit_query *query, nc_term *condition,
           struct nc_rule_input *input)
{
   struct nc_solver *s = a->s;
   nc_term all = s->yes, any = s->no;
   for (unsigned i = 0; i < a->instance->num_variables; i++) {
      nc_term changes = NOT(IS(query->variables[i][0], input->values[i][0]));
      all = a->instance->variables[i].bit_size > 1 ? AND(all, changes) : all;
      any = OR(any, changes);
   }
   *condition = AND(*condition, any);
   const enum nc_answer answer = nc_bit_query_ask(s, query, AND(*condition, all), input);
   return answer == NC_UNSATISFIABLE ? nc_bit_query_ask(s, query, *condition, input) : answer;
}

static const char *
why_unconfirmed(const struct attempt *a, const struct nc_bit_query *query)
{
   const char *condition = nc_unmodelled_condition(a->instance->search);
   const unsigned flushes = FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP16 |
                            FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP32 |
                            FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP64;
   if (condition)
      return ralloc_asprintf(a->instance, "the condition %s is not modelled", condition);
   if (a->worst == NC_TRIAL_HIDDEN)
      return "it is wrong by itself, but not in its pass, where another rule comes first";
   if (query->has_uninterpreted)
      return "it depends on an opcode that has no exact meaning";
   if (a->worst == NC_TRIAL_DOES_NOT_FIRE)
      return "it does not fire on the solver's counterexample";
   return query != a->queries && query->assumed.float_mode & flushes
             ? "it differs only where denormals are flushed, which the interpreter leaves open"
             : "the interpreter allows what it does with the solver's counterexample";
}

/* A driver without a fused multiply-add splits even an exact one. */
static bool
holds_unfused(struct attempt *a, unsigned float_mode)
{
   if (!a->instance->has_ffma || nc_has_opcode(a->instance->replace, "ffma") ||
       !nc_has_opcode(a->instance->replace, "fadd") || !nc_has_opcode(a->instance->replace, "fmul"))
      return false;
   struct nc_bit_query query;
   struct nc_rule_input input;
   nc_bit_query_init(a->s, &query, a->instance,
                     &(struct nc_assumptions){float_mode, .unfused = true});
   return nc_bit_query_solve(a->s, &query, &input) == NC_UNSATISFIABLE;
}

static enum nc_rule_outcome
prove_bits_in_mode(struct attempt *a, const struct nc_bit_query *query, unsigned max_models)
{
   struct nc_rule_input input;
   nc_term condition = query->differs;
   enum nc_answer answer = holds_unfused(a, query->assumed.float_mode)
                              ? NC_UNSATISFIABLE
                              : nc_bit_query_solve(a->s, query, &input);
   if (answer != NC_SATISFIABLE) {
      a->verdict.reason = nc_solver_reason(a->s);
      return answer == NC_UNSATISFIABLE ? NC_RULE_PROVED : NC_RULE_UNKNOWN;
   }
   for (unsigned i = 1; answer == NC_SATISFIABLE; i++) {
      if (refutes(a, &input))
         return NC_RULE_REFUTED;
      answer = i < max_models ? next_model(a, query, &condition, &input) : NC_UNDECIDED;
   }
   a->verdict.reason = why_unconfirmed(a, query);
   return NC_RULE_UNKNOWN;
}

static enum nc_rule_outcome
prove_bits(struct attempt *a, unsigned max_models)
{
   enum nc_rule_outcome outcome = NC_RULE_PROVED;
   for (unsigned i = 0; i < a->num_modes && outcome == NC_RULE_PROVED; i++)
      outcome =
         prove_bits_in_mode(a, &a->queries[i], a->queries[i].has_uninterpreted ? 1 : max_models);
   if (outcome == NC_RULE_PROVED)
      a->verdict.reason = "";
   return outcome;
}

static enum nc_rule_outcome
prove_reals(struct attempt *a)
{
   struct nc_rule_input input = a->verdict.input;
   const enum nc_answer answer = nc_real_query_ask(a->s, a->instance, &input);
   if (answer == NC_SATISFIABLE && refutes(a, &input))
      return NC_RULE_REFUTED;
   a->verdict.reason = answer == NC_UNSATISFIABLE ? "it holds for real numbers"
                       : answer == NC_SATISFIABLE
                          ? "it does not follow from the laws of real numbers that the solver has"
                          : nc_solver_reason(a->s);
   return answer == NC_UNSATISFIABLE ? NC_RULE_PROVED : NC_RULE_UNKNOWN;
}

/* An inexact rule need only hold for real numbers, though one that holds bit for bit will do. A
 * rule about an opcode of open precision gets its chance with real numbers second.
 */
static enum nc_rule_outcome
ask_solver(struct attempt *a)
{
   const struct nc_rule_instance *instance = a->instance;
   if (instance->is_ill_typed || !(instance->is_inexact || instance->is_approximate))
      return prove_bits(a, MODELS_TO_RUN);

   /* Either seldom holds bit for bit for a reason that it takes a circuit to see. */
   a->s->most_costly = NC_COST_NONE;
   if (!instance->is_inexact) {
      const enum nc_rule_outcome outcome = prove_bits(a, 1);
      return outcome == NC_RULE_UNKNOWN ? prove_reals(a) : outcome;
   }

   const enum nc_rule_outcome outcome = prove_reals(a);
   const char *reason = a->verdict.reason;
   if (outcome != NC_RULE_UNKNOWN)
      return outcome;
   struct nc_rule_input input;
   const bool holds = nc_bit_query_solve(a->s, a->queries, &input) == NC_UNSATISFIABLE;
   a->verdict.reason = holds ? "" : reason;
   return holds ? NC_RULE_PROVED : NC_RULE_UNKNOWN;
}

/* On one input of the solver's, and on edge values. */
static void
run_anyway(struct attempt *a)
{
   struct nc_rule_input input;
   if (!a->instance->is_inexact &&
       nc_bit_query_ask(a->s, a->queries, a->queries[0].matches, &input) == NC_SATISFIABLE &&
       refutes(a, &input))
      return;
   for (unsigned i = 0; i < LAST_RUNS && nc_sampler_next(a->sampler, &input); i++) {
      if (refutes(a, &input))
         return;
   }
}

static bool
ever_fires(struct attempt *a)
{
   struct nc_rule_input input = a->verdict.input;
   for (unsigned i = 0; i < LAST_RUNS; i++) {
      if (a->prover->fires(a->prover->data, &input))
         return true;
      nc_sampler_next(a->sampler, &input);
   }
   return false;
}

static void
decide(struct attempt *a)
{
   a->num_modes = nc_rule_float_modes(a->instance, a->modes);
   if (a->instance->is_inexact)
      a->num_modes = 1;
   for (unsigned i = 0; i < a->num_modes; i++) {
      nc_bit_query_init(a->s, &a->queries[i], a->instance,
                        &(struct nc_assumptions){.float_mode = a->modes[i]});
      struct nc_sampler *sampler = nc_sampler_create(a, a->s, &a->queries[i]);
      if (!i && !nc_sampler_next(sampler, &a->verdict.input)) {
         a->verdict = (struct nc_rule_verdict){NC_RULE_NEVER_MATCHES,
                                               .reason = "no value meets its conditions"};
         return;
      }
      a->sampler = i ? a->sampler : sampler;
      if (samples_refute(a, sampler))
         return;
   }

   a->worst = a->worst == NC_TRIAL_HIDDEN ? NC_TRIAL_HIDDEN : NC_TRIAL_AGREES;
   a->verdict.outcome = ask_solver(a);
   if (a->verdict.outcome == NC_RULE_UNKNOWN)
      run_anyway(a);
   if (a->verdict.outcome == NC_RULE_PROVED && a->loses_sign_of_zero)
      a->verdict.reason =
         "it holds for real numbers, but changes the sign of a zero that is to be preserved";
   if (a->verdict.outcome != NC_RULE_REFUTED && !a->instance->is_ill_typed &&
       !nc_unmodelled_condition(a->instance->search))
      a->verdict.never_fires = !ever_fires(a);
}

struct nc_rule_verdict
nc_prove_rule(struct nc_rule_instance *instance, const struct nc_rule_prover *prover)
{
   struct attempt *a = rzalloc(NULL, struct attempt);
   a->s = nc_solver_create(prover->limits);
   a->instance = instance;
   a->prover = prover;
   decide(a);

   const struct nc_rule_verdict verdict = a->verdict;
   nc_solver_destroy(a->s);
   ralloc_free(a);
   return verdict;
}

const char *
nc_solver_version(void)
{
   return Z3_get_full_version();
}
