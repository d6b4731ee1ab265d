/* SPDX-License-Identifier: MIT */

/* A SAT solver is slow to see that a variable has only a few values that matter: a Boolean, a power
 * of two or the count of a shift. With each put in as a constant, the two sides are often one term.
 */

#include "prove/rules/queries.h"
#include "prove/smt.h"

#define MAX_BOOLEANS 3
/* Of the resources, the share for a question that can still be split, and for each of its cases. */
#define SHARE 6

/* The variable's low `size` bits are `first`, and then each value that follows from it. */
struct split {
   unsigned variable, size, count;
   enum {
      COUNTING,
      POWERS,
      NEGATED_POWERS,
      MASKS
   } series;
};

static bool
is_shift_count(const struct nc_pattern *use)
{
   const nir_op op = use->parent->op;
   return use == use->parent->srcs[1] &&
          (op == nir_op_ishl || op == nir_op_ishr || op == nir_op_ushr || op == nir_op_urol ||
           op == nir_op_uror);
}

/* The higher, the sooner. Above 1, it is not even tried without. */
static unsigned
split_for(const struct nc_rule_instance *instance, const struct nc_pattern *use,
          struct split *split)
{
   const unsigned size = use->bit_size;
   *split = (struct split){use->node->index, size, size, POWERS};
   if (!strcmp(use->condition, "is_pos_power_of_two"))
      return 3;
   split->series = NEGATED_POWERS;
   if (!strcmp(use->condition, "is_neg_power_of_two"))
      return 3;
   split->series = MASKS;
   if (!strcmp(use->condition, "is_const_bitmask"))
      return 1;
   *split = (struct split){use->node->index, 1, 2, COUNTING};
   if (size == 1)
      return instance->float_sizes && (instance->rounds || instance->is_approximate) ? 2 : 0;
   split->count = use->parent->bit_size;
   split->size = util_logbase2(split->count);
   return is_shift_count(use) && split->size;
}

static unsigned
choose_split(const struct nc_rule_instance *instance, const struct nc_assumptions *assumed,
             struct split *best)
{
   unsigned urgency = 0, booleans = 0, others = 0;
   for (unsigned i = 0; i < instance->num_variables; i++) {
      *(instance->variables[i].bit_size == 1 ? &booleans : &others) += assumed->known_bits[i] != 0;
   }
   for (unsigned i = 0; i < instance->num_variables; i++) {
      const struct nc_rule_variable *variable = &instance->variables[i];
      if (assumed->known_bits[i] || variable->components > 1 ||
          (variable->bit_size == 1 ? booleans == MAX_BOOLEANS : others))
         continue;
      util_dynarray_foreach(&variable->uses, const struct nc_pattern *, use) {
         struct split split;
         const unsigned its_urgency = split_for(instance, *use, &split);
         *best = its_urgency > urgency ? split : *best;
         urgency = MAX2(urgency, its_urgency);
      }
   }
   return urgency;
}

static uint64_t
value_in(const struct split *split, unsigned i)
{
   const uint64_t power = BITFIELD64_BIT(i);
   return split->series == COUNTING ? i
          : split->series == POWERS ? power
          : split->series == MASKS  ? power - 1
                                    : -power;
}

enum nc_answer
nc_bit_query_solve(struct nc_solver *s, const struct nc_bit_query *query,
                   struct nc_rule_input *input)
{
   const unsigned resources = s->limits.resources;
   struct nc_assumptions assumed = query->assumed;
   struct split split = {0};
   const unsigned urgency = choose_split(query->instance, &assumed, &split);
   if (!urgency || query->differs == s->no)
      return nc_bit_query_ask(s, query, query->differs, input);

   if (split.size > 1)
      s->limits.resources = DIV_ROUND_UP(resources, SHARE);
   enum nc_answer answer =
      urgency > 1 ? NC_UNDECIDED : nc_bit_query_ask(s, query, query->differs, input);
   for (unsigned i = 0; i < split.count && answer == (i ? NC_UNSATISFIABLE : NC_UNDECIDED); i++) {
      struct nc_bit_query part;
      assumed.known_bits[split.variable] = split.size;
      assumed.values[split.variable] = value_in(&split, i);
      nc_bit_query_init(s, &part, query->instance, &assumed);
      answer = nc_bit_query_solve(s, &part, input);
   }
   s->limits.resources = resources;
   return answer;
}
