/* SPDX-License-Identifier: MIT */

/* A rule is blamed only if its shader goes wrong twice: with that rule alone, which shows whose
 * fault it is, and with the rule's whole pass, which gives the finding. No chain can call a
 * driver's algebraic pass, so there the first run gives it.
 */

#include "runner/rules/rule_case.h"

#include "passes/chain/chain.h"
#include "passes/table/rows.h"
#include "prove/rules/shader.h"

static bool
apply_rule(nir_shader *shader, const uint32_t *args)
{
   return nc_apply_rule(shader, args[0]);
}

static void __attribute__((constructor)) register_pass(void)
{
   static const struct nc_param id = {"id", NC_PARAM_NUMBER, .max = UINT32_MAX, .fixed = true};
   static const struct nc_pass row = {
      .name = "algebraic_rule",
      .adapter = apply_rule,
      .params = &id,
      .num_params = 1,
      .phase = NC_PHASE_NONE,
      .preconditions = &nc_structured_control_flow,
      .num_preconditions = 1,
   };
   nc_pass_register(&row);
}

static const struct nc_target *
target_of(const struct nc_suite *suite)
{
   return *(const struct nc_target **)suite->targets.data;
}

/* NULL if no chain can call the rule's pass, or set its options. */
static const struct nc_chain *
whole_pass(void *mem_ctx, const struct nc_algebraic_rule *rule, unsigned float_mode)
{
   const char *options = nc_rule_options(rule, float_mode);
   char *error;
   if (!options || !nc_pass_find(rule->pass))
      return NULL;
   return nc_chain_parse(mem_ctx,
                         *options ? ralloc_asprintf(mem_ctx, "options(%s),%s", options, rule->pass)
                                  : rule->pass,
                         &error);
}

struct nc_case
nc_rule_case(void *mem_ctx, const struct nc_suite *suite, const struct nc_rule_instance *instance,
             const struct nc_rule_input *input, bool alone)
{
   const struct nc_algebraic_rule *rule = instance->rule;
   const struct nc_chain *whole = whole_pass(mem_ctx, rule, input->float_mode);
   struct nc_case c = {
      .name = nc_rule_location(mem_ctx, rule),
      .pipeline =
         {
            .target = target_of(suite),
            .chain = whole && !alone
                        ? whole
                        : nc_chain_parse_known(
                             mem_ctx, ralloc_asprintf(mem_ctx, "algebraic_rule(id=%u)", rule->id)),
            .stages = {nc_rule_shader(mem_ctx, instance, input, target_of(suite)->options)},
         },
      .checks = BITFIELD_BIT(NC_CHECK_INVALID_IR) | NC_RUNNING_CHECKS,
      .timeout = suite->prototype.timeout,
      .max_bytes = suite->prototype.max_bytes,
      .launches = nc_array(mem_ctx),
   };
   /* What the interpreter allows depends on the first shader's options, as with lower_sincos. */
   const char *options = whole ? nc_rule_options(rule, input->float_mode) : "";
   if (*options)
      nc_chain_run(nc_chain_parse_known(mem_ctx, ralloc_asprintf(mem_ctx, "options(%s)", options)),
                   &(struct nc_pipeline){.mem_ctx = mem_ctx}, &c.pipeline.stages[0]);
   nc_append(&c.launches, const struct nc_launch *, nc_rule_launch(mem_ctx, instance, input));
   return c;
}

char *
nc_rule_location(void *mem_ctx, const struct nc_algebraic_rule *rule)
{
   return ralloc_asprintf(mem_ctx, "%s:%u", rule->file, rule->line);
}

struct trials {
   const struct nc_suite *suite;
   struct nc_rule_instance *instance;
   const struct nc_result *wrong; /* the run that refutes the rule */
};

static enum nc_trial
run_trial(void *data, const struct nc_rule_input *input)
{
   struct trials *t = data;
   struct nc_case c = nc_rule_case(t->instance, t->suite, t->instance, input, true);
   const struct nc_result *result = nc_case_run(t->instance, &c);
   if (!result->findings.size)
      return result->changed ? NC_TRIAL_AGREES : NC_TRIAL_DOES_NOT_FIRE;

   if (whole_pass(t->instance, t->instance->rule, input->float_mode)) {
      c = nc_rule_case(t->instance, t->suite, t->instance, input, false);
      result = nc_case_run(t->instance, &c);
   }
   t->wrong = result;
   return result->findings.size ? NC_TRIAL_WRONG : NC_TRIAL_HIDDEN;
}

struct nc_result *
nc_rule_result(const struct nc_algebraic_rule *rule, unsigned index, enum nc_status status,
               const char *reason)
{
   struct nc_result *result = nc_result_create(NULL, "");
   result->name = nc_rule_instance_name(result, rule, index);
   result->status = status;
   result->reason = ralloc_strdup(result, reason);
   result->target = "generic";
   result->path = rule->file;
   result->entry = rule->pass;
   if (status == NC_SKIP || status == NC_MISSING)
      return result;

   result->steps = result->changed = 1;
   result->compared = status != NC_WARN;
   result->proved = status == NC_PASS;
   const struct nc_pass_count count = {rule->pass, .steps = 1, .changed = 1,
                                       .compared = result->compared, .proved = result->proved};
   nc_append(&result->passes, struct nc_pass_count, count);
   if (status == NC_WARN)
      nc_append(&result->not_compared, struct nc_tally, ((struct nc_tally){result->reason, 1}));
   return result;
}

/* Each rule is a finding of its own, at whatever sizes it fails. */
static struct nc_result *
refuted(const struct trials *t, unsigned index, const struct nc_rule_input *input)
{
   const struct nc_algebraic_rule *rule = t->instance->rule;
   struct nc_result *result = nc_rule_result(rule, index, NC_FAIL, "");
   struct nc_finding finding = *(struct nc_finding *)t->wrong->findings.data;
   finding.signature = ralloc_asprintf(result, "%s-%s-rule_%08x", nc_checks[finding.check].name,
                                       rule->pass, rule->id);
   finding.pass = rule->pass;
   finding.step = ralloc_asprintf(result, "%s#1", rule->pass);
   finding.location = nc_rule_location(result, rule);
   finding.message = ralloc_asprintf(
      result, "for %s: %s", nc_rule_input_text(result, t->instance, input), finding.message);
   nc_append(&result->findings, struct nc_finding, finding);
   ralloc_steal(result, t->instance);
   return result;
}

static bool
fires(void *data, const struct nc_rule_input *input)
{
   const struct trials *t = data;
   nir_shader *shader =
      nc_rule_shader(t->instance, t->instance, input, target_of(t->suite)->options).shader;
   return nc_apply_rule(shader, t->instance->rule->id);
}

static bool
is_a_drivers(const struct nc_algebraic_rule *rule)
{
   return nc_starts_with(rule->file, "src/") && !nc_starts_with(rule->file, "src/compiler/nir/");
}

static bool
has_usual_sizes(const struct nc_algebraic_rule *rule, unsigned index)
{
   const uint8_t *sizes = &nc_algebraic_sizes[rule->first_size + index * rule->num_open_sizes];
   bool all = true;
   for (unsigned i = 0; i < rule->num_open_sizes; i++)
      all &= sizes[i] == 1 || sizes[i] == 32;
   return all;
}

/* A driver's rule may count on what its hardware does, and on what its earlier passes have lowered.
 * For one that is wrong by NIR's definitions, returns what it may be counting on, or NULL.
 */
static const char *
drivers_excuse(const struct nc_rule_prover *prover, unsigned index, struct nc_rule_input *witness)
{
   struct nc_rule_instance *instance = ((struct trials *)prover->data)->instance;
   const struct nc_pattern *root = instance->search;
   if (!has_usual_sizes(instance->rule, index))
      return "a driver's rule, wrong at a bit size that the driver may never see";
   if (instance->is_approximate && root->num_srcs == 1 &&
       nc_has_opcode(instance->replace, nir_op_infos[root->op].name))
      return "a driver's rule that fits an opcode to what its hardware computes";
   if (root->bit_size > 1 &&
       nir_alu_type_get_base_type(nir_op_infos[root->op].output_type) == nir_type_bool &&
       (nc_has_opcode(instance->replace, "b2i") || root->srcs[0]->bit_size > root->bit_size))
      return "a driver's rule that counts on the form of its back end's Booleans";
   if (!instance->float_sizes || witness->fast_math)
      return NULL;

   instance->is_inexact = true;
   const struct nc_rule_verdict verdict = nc_prove_rule(instance, prover);
   *witness = verdict.input;
   return verdict.outcome == NC_RULE_REFUTED
             ? NULL
             : "a driver's rule, wrong under float controls that the driver may not offer";
}

struct nc_result *
nc_rule_check(const struct nc_suite *suite, const struct nc_rule_settings *settings,
              const struct nc_algebraic_rule *rule, unsigned index, bool has_witness,
              struct nc_rule_input *witness)
{
   struct trials t = {suite, nc_rule_instance_create(NULL, rule, index), NULL};
   if (has_witness && run_trial(&t, witness) == NC_TRIAL_WRONG)
      return refuted(&t, index, witness);

   const struct nc_rule_prover prover = {settings->limits, run_trial, fires, &t};
   const struct nc_rule_verdict verdict = nc_prove_rule(t.instance, &prover);
   const char *reason = verdict.reason;
   *witness = verdict.input;
   if (verdict.outcome == NC_RULE_REFUTED) {
      reason = is_a_drivers(rule) && !settings->strict_drivers
                  ? drivers_excuse(&prover, index, witness)
                  : NULL;
      if (!reason)
         return refuted(&t, index, witness);
   } else if (verdict.outcome == NC_RULE_NEVER_MATCHES) {
      reason = ralloc_asprintf(t.instance, NC_NEVER_FIRES ": %s", reason);
   } else if (verdict.never_fires) {
      reason = ralloc_asprintf(t.instance, "%s%s" NC_NEVER_FIRES " on the shader made for it",
                               reason, *reason ? "; " : "");
   }

   const enum nc_status status = verdict.outcome == NC_RULE_PROVED          ? NC_PASS
                                 : verdict.outcome == NC_RULE_NEVER_MATCHES ? NC_SKIP
                                                                            : NC_WARN;
   struct nc_result *result = nc_rule_result(rule, index, status, reason);
   ralloc_free(t.instance);
   return result;
}
