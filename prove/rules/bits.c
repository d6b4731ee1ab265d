/* SPDX-License-Identifier: MIT */

/* A rule bit for bit. Its search pattern has every flag with which it still matches, since each
 * leaves less open.
 */

#include "prove/encode.h"
#include "prove/ieee.h"
#include "prove/rules/conditions.h"
#include "prove/rules/queries.h"

struct encoder {
   struct nc_solver *s;
   struct nc_bit_query *query;
   enum nc_reading reading;
};

/* The search pattern may take an undef as any value that it likes. */
static struct nc_symbolic
read_variable(struct encoder *e, unsigned index, unsigned component)
{
   struct nc_solver *s = e->s;
   const struct nc_rule_variable *variable = &e->query->instance->variables[index];
   const enum nc_origin origin = nc_origin_of(variable);
   struct nc_symbolic value = nc_symbolic_of(s, e->query->variables[index][component]);
   if (origin == NC_FROM_UNDEF && e->reading == NC_EARLIER)
      value.bits = IF(NONZERO(nc_term_choice(s, 1)), LIKE(value.bits, 0), value.bits);
   return value;
}

/* i2imp is for both kinds of integer, so its user or else its operand must tell. */
static bool
is_signed(const struct nc_pattern *p)
{
   if (p->parent || !p->srcs[0]->num_srcs)
      return p->use != nir_type_uint;
   return nir_alu_type_get_base_type(nir_op_infos[p->srcs[0]->op].output_type) != nir_type_uint;
}

/* Gives the first `count` components as the pattern's parent reads them. */
static void
encode(struct encoder *e, const struct nc_pattern *p, unsigned count, struct nc_symbolic *dest)
{
   struct nc_solver *s = e->s;
   const struct nc_rule_instance *instance = e->query->instance;
   if (p->node->type != NC_RULE_EXPRESSION) {
      for (unsigned c = 0; c < count; c++)
         dest[c] = p->node->type == NC_RULE_VARIABLE
                      ? read_variable(e, p->node->index, nc_pattern_component(instance, p, c))
                      : nc_symbolic_of(s, BV(p->bits, p->bit_size));
      return;
   }

   const bool is_small = e->reading == NC_EARLIER && nc_assumes_small_values(p);
   struct nc_operation *operation = ralloc(s, struct nc_operation);
   *operation = (struct nc_operation){
      .op = p->op,
      .reading = e->reading,
      .bit_size = p->bit_size,
      .components = p->components,
      .float_mode = e->query->assumed.float_mode,
      .fp_math_ctrl = p->fp_math_ctrl,
      .no_signed_wrap = is_small || !strcmp(p->condition, "no_signed_wrap"),
      .no_unsigned_wrap = is_small || !strcmp(p->condition, "no_unsigned_wrap"),
      .unfused = e->reading == NC_EARLIER && e->query->assumed.unfused,
   };
   for (unsigned i = 0; i < p->num_srcs; i++) {
      const unsigned size = nir_op_infos[p->op].input_sizes[i];
      encode(e, p->srcs[i], size ? size : p->components, operation->src[i]);
   }
   struct nc_symbolic results[NIR_MAX_VEC_COMPONENTS];
   e->query->has_uninterpreted |= !nc_encode(s, operation, results);

   /* A Boolean of several bits has all of them set, or none. */
   for (unsigned c = 0; e->reading == NC_EARLIER && p->srcs[0]->use == nir_type_bool &&
                        p->srcs[0]->bit_size > 1 && c < p->components;
        c++) {
      nc_term a = operation->src[0][c].bits;
      results[c].poison = OR(results[c].poison, AND(NONZERO(a), NONZERO(BVNOT(a))));
   }
   for (unsigned c = 0; is_small && p->op == nir_op_i2imp && c < p->components; c++) {
      nc_term back = nc_term_resize(s, results[c].bits, 32, is_signed(p));
      results[c].poison = OR(results[c].poison, NOT(EQ(back, operation->src[0][c].bits)));
   }
   for (unsigned c = 0; c < count; c++)
      dest[c] = results[nc_pattern_component(instance, p, c)];
   ralloc_free(operation);
}

/* What the result's users can tell of it. */
static struct nc_symbolic
as_used(struct nc_solver *s, struct nc_symbolic value, enum nc_use use, unsigned float_mode)
{
   const unsigned size = SIZE(value.bits);
   if (use == NC_USE_LOW_8 || use == NC_USE_LOW_16)
      return (struct nc_symbolic){BITS(value.bits, 0, MIN2(size, use == NC_USE_LOW_8 ? 8u : 16u)),
                                  value.poison, s->no};
   if (use == NC_USE_ALL || use == NC_USE_IN_IF || size < 16)
      return value;

   if (nir_is_denorm_flush_to_zero(float_mode, size))
      value.bits = nc_fp_flush(s, value.bits);
   if (use == NC_USE_AS_FLOAT_NSZ)
      value.bits = IF(nc_fp_is_zero(s, value.bits), BV(0, size), value.bits);
   value.any_nan = nc_fp_is_nan(s, value.bits);
   return value;
}

void
nc_bit_query_init(struct nc_solver *s, struct nc_bit_query *query,
                  const struct nc_rule_instance *instance, const struct nc_assumptions *assumed)
{
   const unsigned float_mode = assumed->float_mode;
   *query = (struct nc_bit_query){instance, *assumed, .matches = s->yes, .differs = s->yes};
   for (unsigned i = 0; i < instance->num_variables; i++) {
      const struct nc_rule_variable *variable = &instance->variables[i];
      for (unsigned c = 0; c < variable->components; c++)
         query->variables[i][c] = assumed->input
                                     ? BV(assumed->input->values[i][c], variable->bit_size)
                                     : nc_term_variable(s, variable->bit_size);
      const unsigned known = assumed->known_bits[i], rest = variable->bit_size - known;
      if (known) {
         nc_term low = BV(assumed->values[i], known);
         query->variables[i][0] = rest ? CONCAT(nc_term_variable(s, rest), low) : low;
      }
      query->matches =
         AND(query->matches, nc_variable_condition(s, variable, query->variables[i], float_mode));
   }
   query->differs = query->matches;
   if (instance->is_ill_typed)
      return;

   const unsigned count = instance->search->components;
   struct nc_symbolic earlier[NIR_MAX_VEC_COMPONENTS], later[NIR_MAX_VEC_COMPONENTS];
   encode(&(struct encoder){s, query, NC_EARLIER}, instance->search, count, earlier);
   encode(&(struct encoder){s, query, NC_LATER}, instance->replace, count, later);

   const enum nc_use use = nc_use_of(instance->search);
   nc_term refines = s->yes;
   /* nir.h lets even an exact rule change the bits of a NaN. */
   for (unsigned c = 0;
        c < count && (nc_gives_float(instance->search) || nc_gives_float(instance->replace)); c++)
      earlier[c].any_nan = nc_fp_is_nan(s, earlier[c].bits);
   for (unsigned c = 0; c < count; c++)
      refines = AND(refines, nc_refines(s, as_used(s, earlier[c], use, float_mode),
                                        as_used(s, later[c], use, float_mode)));
   query->differs = AND(query->matches, NOT(refines));
}

enum nc_answer
nc_bit_query_ask(struct nc_solver *s, const struct nc_bit_query *query, nc_term condition,
                 struct nc_rule_input *input)
{
   const enum nc_answer answer = nc_solver_check(s, condition);
   *input = (struct nc_rule_input){.float_mode = query->assumed.float_mode};
   for (unsigned i = 0; answer == NC_SATISFIABLE && i < query->instance->num_variables; i++) {
      for (unsigned c = 0; c < query->instance->variables[i].components; c++)
         input->values[i][c] = nc_solver_value(s, query->variables[i][c]);
   }
   return answer;
}
