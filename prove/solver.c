/* SPDX-License-Identifier: MIT */

/* A check is two loops of refinement. The inner one starts with the costly operations left
 * uninterpreted, and defines more of them while its models are spurious. The outer one starts with
 * all choices 0, and adds the values of them that defeat a model.
 */

#include "prove/smt.h"

#include "util/set.h"

#include <string.h>

#define MAX_ROUNDS 12
#define ORDER_SHARE 8

#define OUT_OF_RESOURCES "the solver ran out of resources"
#define OUT_OF_MEMORY "the solver ran out of memory"

/* A call that fails returns NULL, which no later one would survive. */
static void
handle_error(Z3_context z3, Z3_error_code code)
{
   if (code == Z3_MEMOUT_FAIL || code == Z3_EXCEPTION)
      return;
   fprintf(stderr, "Z3: %s\n", Z3_get_error_msg(z3, code));
   abort();
}

struct nc_solver *
nc_solver_create(struct nc_solver_limits limits)
{
   char megabytes[16];
   snprintf(megabytes, sizeof(megabytes), "%u", limits.megabytes);
   Z3_global_param_set("memory_max_size", megabytes);

   struct nc_solver *s = rzalloc(NULL, struct nc_solver);
   Z3_config config = Z3_mk_config();
   s->z3 = Z3_mk_context(config);
   Z3_del_config(config);
   Z3_set_error_handler(s->z3, handle_error);

   s->limits = limits;
   s->most_costly = NC_COST_HIGH;
   s->yes = Z3_mk_true(s->z3);
   s->no = Z3_mk_false(s->z3);
   s->choices = nc_array(s);
   s->definitions = _mesa_pointer_hash_table_create(s);
   s->results = _mesa_pointer_hash_table_create(s);
   s->reason = "";
   return s;
}

static void
set_model(struct nc_solver *s, Z3_model model)
{
   if (model)
      Z3_model_inc_ref(s->z3, model);
   if (s->model)
      Z3_model_dec_ref(s->z3, s->model);
   s->model = model;
}

void
nc_solver_destroy(struct nc_solver *s)
{
   set_model(s, NULL);
   Z3_del_context(s->z3);
   ralloc_free(s);
}

static void
count_resources(struct nc_solver *s, Z3_solver solver)
{
   Z3_stats stats = Z3_solver_get_statistics(s->z3, solver);
   if (!stats)
      return;
   Z3_stats_inc_ref(s->z3, stats);
   for (unsigned i = 0; i < Z3_stats_size(s->z3, stats); i++) {
      if (!strcmp(Z3_stats_get_key(s->z3, stats, i), "rlimit count"))
         s->resources_used = Z3_stats_is_uint(s->z3, stats, i)
                                ? Z3_stats_get_uint_value(s->z3, stats, i)
                                : (uint64_t)Z3_stats_get_double_value(s->z3, stats, i);
   }
   Z3_stats_dec_ref(s->z3, stats);
}

enum nc_answer
nc_run_tactics(struct nc_solver *s, const char *const *tactics, nc_term condition)
{
   if (s->resources_used >= s->resources_end) {
      s->reason = OUT_OF_RESOURCES;
      return NC_UNDECIDED;
   }

   Z3_tactic all = Z3_mk_tactic(s->z3, *tactics);
   Z3_tactic_inc_ref(s->z3, all);
   while (*++tactics) {
      Z3_tactic first = all, next = Z3_mk_tactic(s->z3, *tactics);
      Z3_tactic_inc_ref(s->z3, next);
      all = Z3_tactic_and_then(s->z3, first, next);
      Z3_tactic_inc_ref(s->z3, all);
      Z3_tactic_dec_ref(s->z3, first);
      Z3_tactic_dec_ref(s->z3, next);
   }
   Z3_solver solver = Z3_mk_solver_from_tactic(s->z3, all);
   Z3_solver_inc_ref(s->z3, solver);
   Z3_tactic_dec_ref(s->z3, all);

   Z3_params params = Z3_mk_params(s->z3);
   Z3_params_inc_ref(s->z3, params);
   Z3_params_set_uint(s->z3, params, Z3_mk_string_symbol(s->z3, "rlimit"),
                      s->resources_end - s->resources_used);
   Z3_params_set_bool(s->z3, params, Z3_mk_string_symbol(s->z3, "ctrl_c"), false);
   Z3_solver_set_params(s->z3, solver, params);
   Z3_params_dec_ref(s->z3, params);

   Z3_solver_assert(s->z3, solver, condition);
   const Z3_lbool answer = Z3_solver_check(s->z3, solver);
   const bool out_of_memory =
      answer == Z3_L_UNDEF && (Z3_get_error_code(s->z3) == Z3_MEMOUT_FAIL ||
                               strstr(Z3_solver_get_reason_unknown(s->z3, solver), "memory"));
   if (answer == Z3_L_TRUE)
      set_model(s, Z3_solver_get_model(s->z3, solver));
   count_resources(s, solver);
   Z3_solver_dec_ref(s->z3, solver);

   s->reason = out_of_memory ? OUT_OF_MEMORY : OUT_OF_RESOURCES;
   return answer == Z3_L_FALSE              ? NC_UNSATISFIABLE
          : answer == Z3_L_TRUE && s->model ? NC_SATISFIABLE
                                            : NC_UNDECIDED;
}

static nc_term
evaluate(struct nc_solver *s, nc_term term)
{
   nc_term value = NULL;
   return Z3_model_eval(s->z3, s->model, term, true, &value) ? value : NULL;
}

nc_term
nc_simplify(struct nc_solver *s, nc_term term)
{
   Z3_params params = Z3_mk_params(s->z3);
   Z3_params_inc_ref(s->z3, params);
   Z3_params_set_bool(s->z3, params, Z3_mk_string_symbol(s->z3, "som"), true);
   Z3_params_set_bool(s->z3, params, Z3_mk_string_symbol(s->z3, "bv_sort_ac"), true);
   nc_term result = Z3_simplify_ex(s->z3, term, params);
   Z3_params_dec_ref(s->z3, params);
   return result ? result : term;
}

static bool
follows_from_order(struct nc_solver *s, nc_term condition)
{
   static const char *const tactics[] = {"simplify", "bit-blast", "sat", NULL};
   bool exact;
   nc_term smaller = nc_keep_only_order(s, nc_abstract(s, condition, NC_COST_NONE, &exact));
   const uint64_t end = s->resources_end;
   s->resources_end = MIN2(end, s->resources_used + s->limits.resources / ORDER_SHARE);
   const bool follows = smaller && nc_run_tactics(s, tactics, smaller) == NC_UNSATISFIABLE;
   s->resources_end = end;
   return follows;
}

/* For a condition without choices. */
static enum nc_answer
find_model(struct nc_solver *s, nc_term condition)
{
   static const char *const tactics[] = {
      "simplify", "propagate-values", "solve-eqs", "simplify", "bit-blast", "sat", NULL};
   nc_term as_built = condition;
   condition = nc_simplify(s, condition);
   if (condition == s->no)
      return NC_UNSATISFIABLE;
   if (follows_from_order(s, as_built))
      return NC_UNSATISFIABLE;

   nc_term tried = NULL;
   for (enum nc_cost limit = NC_COST_NONE; limit <= s->most_costly; limit++) {
      bool exact;
      nc_term abstract = nc_abstract(s, condition, limit, &exact);
      if (abstract == tried)
         continue;
      tried = abstract;

      const enum nc_answer answer = nc_run_tactics(s, tactics, abstract);
      if (answer != NC_SATISFIABLE || exact ||
          evaluate(s, nc_abstract(s, condition, NC_COST_HIGH, &exact)) == s->yes)
         return answer;
   }
   s->reason = OUT_OF_RESOURCES;
   return NC_UNDECIDED;
}

static void
collect_variables(struct nc_solver *s, nc_term term, struct set *seen, struct util_dynarray *found)
{
   bool was_seen;
   _mesa_set_search_or_add(seen, term, &was_seen);
   if (was_seen)
      return;
   Z3_app app = Z3_to_app(s->z3, term);
   const unsigned count = Z3_get_app_num_args(s->z3, app);
   if (!count && Z3_get_decl_kind(s->z3, Z3_get_app_decl(s->z3, app)) == Z3_OP_UNINTERPRETED)
      nc_append(found, nc_term, term);
   for (unsigned i = 0; i < count; i++)
      collect_variables(s, Z3_get_app_arg(s->z3, app, i), seen, found);
}

/* Gives each of `variables` the value `uniform` or, if that is negative, its value in the model. */
static nc_term
substitute(struct nc_solver *s, nc_term term, const struct util_dynarray *variables, int uniform)
{
   const unsigned count = util_dynarray_num_elements(variables, nc_term);
   const nc_term *from = variables->data;
   if (!count)
      return term;
   nc_term *to = ralloc_array(s, nc_term, count);
   for (unsigned i = 0; i < count; i++)
      to[i] = uniform < 0 ? evaluate(s, from[i]) : LIKE(from[i], uniform);
   term = Z3_substitute(s->z3, term, count, from, to);
   ralloc_free(to);
   return term;
}

/* Looks for choices that make `condition` false in the model, and sets `instance` to the condition
 * with those. The same value for all of them tends to defeat many models at once.
 */
static enum nc_answer
find_choices(struct nc_solver *s, nc_term condition, const struct util_dynarray *inputs,
             const struct util_dynarray *choices, nc_term *instance)
{
   nc_term fixed = substitute(s, condition, inputs, -1);
   Z3_model model = s->model;
   Z3_model_inc_ref(s->z3, model);

   enum nc_answer answer = NC_UNSATISFIABLE;
   for (int uniform = 2; uniform >= 0 && answer == NC_UNSATISFIABLE; uniform--) {
      answer = find_model(s, NOT(uniform ? substitute(s, fixed, choices, uniform) : fixed));
      if (answer == NC_SATISFIABLE)
         *instance = substitute(s, condition, choices, uniform ? uniform : -1);
   }
   set_model(s, model);
   Z3_model_dec_ref(s->z3, model);
   return answer;
}

static enum nc_answer
check(struct nc_solver *s, nc_term condition, void *scratch)
{
   nc_term instances = substitute(s, condition, &s->choices, 0);
   enum nc_answer answer = find_model(s, instances);
   if (instances == condition || answer != NC_SATISFIABLE)
      return answer;

   /* The choices that matter are those that the condition has. */
   struct util_dynarray inputs = nc_array(scratch), choices = nc_array(scratch);
   struct set *seen = _mesa_pointer_set_create(scratch), *added = _mesa_pointer_set_create(scratch);
   collect_variables(s, instances, seen, &inputs);
   collect_variables(s, condition, seen, &choices);
   _mesa_set_add(added, instances);

   for (unsigned round = 0; round < MAX_ROUNDS; round++) {
      nc_term instance = NULL;
      answer = find_choices(s, condition, &inputs, &choices, &instance);
      if (answer == NC_UNDECIDED)
         return answer;
      /* An instance comes again if only an uninterpreted function defeats the model. */
      if (answer == NC_UNSATISFIABLE || _mesa_set_search(added, instance))
         return NC_SATISFIABLE;
      _mesa_set_add(added, instance);

      instances = AND(instances, instance);
      answer = find_model(s, instances);
      if (answer != NC_SATISFIABLE)
         return answer;
   }
   s->reason = "NIR leaves too much open";
   return NC_UNDECIDED;
}

void
nc_solver_begin_check(struct nc_solver *s)
{
   set_model(s, NULL);
   s->resources_end = s->resources_used + s->limits.resources;
}

enum nc_answer
nc_solver_check(struct nc_solver *s, nc_term condition)
{
   void *scratch = ralloc_context(s);
   nc_solver_begin_check(s);
   const enum nc_answer answer = check(s, condition, scratch);
   ralloc_free(scratch);
   return answer;
}

const char *
nc_solver_reason(const struct nc_solver *s)
{
   return s->reason;
}

uint64_t
nc_solver_value(struct nc_solver *s, nc_term term)
{
   nc_term value = evaluate(s, nc_expand(s, substitute(s, term, &s->choices, 0)));
   uint64_t number = value == s->yes;
   if (value && Z3_is_numeral_ast(s->z3, value))
      Z3_get_numeral_uint64(s->z3, value, &number);
   return number;
}

uint64_t
nc_solver_resources_used(const struct nc_solver *s)
{
   return s->resources_used;
}
