/* SPDX-License-Identifier: MIT */

/* Most wrong rules are wrong for some edge value, which is found here in less time than the solver
 * takes to start. It also reaches the opcodes that the solver knows nothing of.
 */

#include "interp/alu/alu.h"
#include "interp/random.h"
#include "prove/rules/conditions.h"
#include "prove/rules/queries.h"
#include "prove/smt.h"

#include <math.h>

#define POOL_TRIES 48
#define POOL_SIZE 16

struct nc_sampler {
   const struct nc_rule_instance *instance;
   unsigned float_mode;
   uint64_t random;
   struct util_dynarray constants; /* uint64_t: the rule's own */
   /* For a variable with a condition, values that meet it. */
   struct pool {
      bool is_needed;
      unsigned count;
      uint64_t values[POOL_SIZE][NIR_MAX_VEC_COMPONENTS];
   } pools[NIR_SEARCH_MAX_VARIABLES];
};

static uint64_t
pick_float(struct nc_sampler *sampler, unsigned size)
{
   /* An inexact rule gets only the first of these, and an approximate one two more. */
   static const double edges[] = {0,   0,        0,   1,   1,   2,   0.5,   3,      1.5,   0.25,
                                  9.5, INFINITY, NAN, 2.5, 0.1, 255, 65504, 0x1p23, 0x1p31};
   const struct nc_rule_instance *instance = sampler->instance;
   const unsigned count = instance->is_inexact       ? 11
                          : instance->is_approximate ? 13
                                                     : ARRAY_SIZE(edges);
   const uint64_t random = nc_random(&sampler->random), sign = BITFIELD64_BIT(size - 1);
   const uint64_t edge = nc_float_bits(edges[(random >> 8) % count], size);
   const uint64_t choices[] = {
      edge, edge, edge, edge, edge - 1, edge + 1, nc_random(&sampler->random), random >> 60};
   const bool is_loose = instance->is_inexact || instance->is_approximate;
   const uint64_t magnitude = choices[is_loose ? 0 : random % ARRAY_SIZE(choices)] & (sign - 1);
   return (isnan(nc_float(magnitude, size)) ? nc_float_bits(NAN, size) : magnitude) |
          (random & 0x80 ? sign : 0);
}

static uint64_t
pick(struct nc_sampler *sampler, const struct nc_rule_variable *variable)
{
   const unsigned size = variable->bit_size;
   if (variable->is_float)
      return pick_float(sampler, size);

   const unsigned num_constants = util_dynarray_num_elements(&sampler->constants, uint64_t);
   const uint64_t random = nc_random(&sampler->random),
                  power = BITFIELD64_BIT((random >> 8) % size);
   const uint64_t own = num_constants ? *util_dynarray_element(&sampler->constants, uint64_t,
                                                               (random >> 16) % num_constants)
                                      : 0;
   const uint64_t choices[] = {
      random >> 62,
      random >> 58,
      -(random >> 61),
      own + (random >> 32) % 3 - 1,
      u_intN_min(size),
      u_intN_max(size),
      power,
      power - 1,
      -power,
      nc_random(&sampler->random),
      nc_random(&sampler->random),
      nc_random(&sampler->random) & (power - 1),
      0x8000800080008000 | (random & 0x80 ? 0x0080008000800080 : 0),
   };
   /* Nor is an inexact rule given integers that a float rounds. */
   const uint64_t value =
      choices[random % (sampler->instance->is_inexact ? 3 : ARRAY_SIZE(choices))];
   const bool is_bool = (*(const struct nc_pattern **)variable->uses.data)->use == nir_type_bool;
   return (is_bool ? -(random >> 63) : value) & nc_mask(size);
}

static void
collect_constants(struct nc_sampler *sampler, const struct nc_pattern *p)
{
   if (p->node->type == NC_RULE_INTEGER || p->node->type == NC_RULE_FLOAT)
      nc_append(&sampler->constants, uint64_t, p->bits);
   for (unsigned i = 0; i < p->num_srcs; i++)
      collect_constants(sampler, p->srcs[i]);
}

static void
fill_pool(struct nc_sampler *sampler, struct nc_solver *s, const struct nc_bit_query *query,
          unsigned index)
{
   const struct nc_rule_variable *variable = &query->instance->variables[index];
   struct pool *pool = &sampler->pools[index];
   nc_term condition =
      nc_variable_condition(s, variable, query->variables[index], query->assumed.float_mode);
   pool->is_needed = condition != s->yes;
   for (unsigned i = 0; pool->is_needed && i < POOL_TRIES && pool->count < POOL_SIZE; i++) {
      nc_term values[NIR_MAX_VEC_COMPONENTS];
      for (unsigned c = 0; c < variable->components; c++) {
         pool->values[pool->count][c] = pick(sampler, variable);
         values[c] = BV(pool->values[pool->count][c], variable->bit_size);
      }
      pool->count += Z3_simplify(s->z3, Z3_substitute(s->z3, condition, variable->components,
                                                      query->variables[index], values)) == s->yes;
   }

   struct nc_rule_input input;
   if (pool->is_needed && !pool->count &&
       nc_bit_query_ask(s, query, condition, &input) == NC_SATISFIABLE)
      memcpy(pool->values[pool->count++], input.values[index], sizeof(input.values[index]));
}

struct nc_sampler *
nc_sampler_create(void *mem_ctx, struct nc_solver *s, const struct nc_bit_query *query)
{
   struct nc_sampler *sampler = rzalloc(mem_ctx, struct nc_sampler);
   sampler->instance = query->instance;
   sampler->float_mode = query->assumed.float_mode;
   sampler->constants = nc_array(sampler);
   collect_constants(sampler, query->instance->search);
   for (unsigned i = 0; i < query->instance->num_variables; i++)
      fill_pool(sampler, s, query, i);
   return sampler;
}

bool
nc_sampler_next(struct nc_sampler *sampler, struct nc_rule_input *input)
{
   const struct nc_rule_variable *variables = sampler->instance->variables;
   input->float_mode = sampler->float_mode;
   for (unsigned i = 0; i < sampler->instance->num_variables; i++) {
      const struct pool *pool = &sampler->pools[i];
      if (pool->is_needed && !pool->count)
         return false;
      const unsigned other = nc_random_below(&sampler->random, 6 * (i + 1));
      const bool repeats = other < i && variables[other].bit_size == variables[i].bit_size &&
                           variables[other].is_float == variables[i].is_float;
      const uint64_t *pooled =
         pool->is_needed ? pool->values[nc_random_below(&sampler->random, pool->count)] : NULL;
      for (unsigned c = 0; c < variables[i].components; c++)
         input->values[i][c] = pooled    ? pooled[c]
                               : repeats ? input->values[other][0]
                                         : pick(sampler, &variables[i]);
   }
   return true;
}

struct evaluation {
   const struct nc_rule_instance *instance;
   const struct nc_rule_input *input;
   bool is_open; /* some value is poison or undefined, or a zero of either sign */
};

static void
note_float(struct evaluation *e, const struct nc_pattern *user, uint64_t bits, unsigned bit_size,
           bool is_result)
{
   const unsigned controls = user->fp_math_ctrl | nc_unused_float_controls(user->op);
   const double x = nc_float(bits, bit_size);
   e->is_open |= (!isfinite(x) && e->instance->is_inexact) ||
                 (isnan(x) && !(controls & nir_fp_preserve_nan)) ||
                 (isinf(x) && !(controls & nir_fp_preserve_inf)) ||
                 (is_result && x == 0 && !(controls & nir_fp_preserve_signed_zero));
}

static void
evaluate(struct evaluation *e, const struct nc_pattern *p, unsigned count, struct nc_value *dest)
{
   if (p->node->type != NC_RULE_EXPRESSION) {
      for (unsigned c = 0; c < count; c++)
         dest[c].bits =
            p->node->type == NC_RULE_VARIABLE
               ? e->input->values[p->node->index][nc_pattern_component(e->instance, p, c)]
               : p->bits;
      return;
   }

   const nir_op_info *info = &nir_op_infos[p->op];
   const bool is_small = nc_assumes_small_values(p);
   const nir_alu_instr instr = {
      .no_signed_wrap = is_small || !strcmp(p->condition, "no_signed_wrap"),
      .no_unsigned_wrap = is_small || !strcmp(p->condition, "no_unsigned_wrap")};
   struct nc_alu alu;
   alu.src[0][0].bits = alu.src_bit_size[0] = 0;
   alu.op = p->op;
   alu.instr = &instr;
   alu.bit_size = p->bit_size;
   alu.components = p->components;
   alu.num_inputs = p->num_srcs;
   for (unsigned i = 0; i < p->num_srcs; i++) {
      alu.src_bit_size[i] = p->srcs[i]->bit_size;
      alu.src_components[i] = info->input_sizes[i] ? info->input_sizes[i] : p->components;
      evaluate(e, p->srcs[i], alu.src_components[i], alu.src[i]);
      for (unsigned c = 0; p->srcs[i]->use == nir_type_float && c < alu.src_components[i]; c++)
         note_float(e, p, alu.src[i][c].bits, alu.src_bit_size[i], false);
   }

   const uint64_t first = alu.src[0][0].bits;
   e->is_open |= p->srcs[0]->use == nir_type_bool && first && first != nc_mask(alu.src_bit_size[0]);

   static struct nc_run run;
   static struct nc_machine machine = {.run = &run, .options.strict_poison = true};
   uint64_t results[NIR_MAX_VEC_COMPONENTS];
   if (p->components > 1 || !nc_integer_result(&alu, results))
      e->is_open |= nc_evaluate(&alu, 0, e->input->float_mode, results) != 0;
   e->is_open |=
      nc_integer_fault(&machine, &alu) || (is_small && p->op == nir_op_i2imp && first >> 15);
   for (unsigned c = 0; c < count; c++) {
      dest[c].bits = results[nc_pattern_component(e->instance, p, c)] & nc_mask(p->bit_size);
      if (nir_alu_type_get_base_type(info->output_type) == nir_type_float)
         note_float(e, p, dest[c].bits, p->bit_size, true);
   }
}

static enum nc_difference
compare(const struct nc_rule_instance *instance, uint64_t a, uint64_t b)
{
   const unsigned size = instance->search->bit_size;
   const enum nc_use use = nc_use_of(instance->search);
   if (!((a ^ b) & (use == NC_USE_LOW_8 ? 0xff : use == NC_USE_LOW_16 ? 0xffff : UINT64_MAX)))
      return NC_NO_DIFFERENCE;
   if (!nc_gives_float(instance->search) && !nc_gives_float(instance->replace))
      return NC_IN_VALUE;

   const double x = nc_float(a, size), y = nc_float(b, size);
   if (x == y)
      return use == NC_USE_AS_FLOAT_NSZ ? NC_NO_DIFFERENCE : NC_IN_SIGN_OF_ZERO;
   const bool is_loose = instance->is_inexact || instance->is_approximate || instance->has_ffma;
   const bool is_near = isfinite(x) && fabs(x - y) <= (1 + fabs(x)) * (size == 16 ? 0.03 : 1e-4);
   return (isnan(x) && isnan(y)) || (is_loose && is_near) ? NC_NO_DIFFERENCE : NC_IN_VALUE;
}

enum nc_difference
nc_sample_difference(const struct nc_rule_instance *instance, const struct nc_rule_input *input)
{
   const unsigned count = instance->search->components;
   struct evaluation e = {instance, input, false};
   struct nc_value earlier[NIR_MAX_VEC_COMPONENTS], later[NIR_MAX_VEC_COMPONENTS];
   if (instance->is_ill_typed)
      return NC_IN_VALUE;
   evaluate(&e, instance->search, count, earlier);
   if (e.is_open)
      return NC_NO_DIFFERENCE;
   evaluate(&e, instance->replace, count, later);
   enum nc_difference most = NC_NO_DIFFERENCE;
   for (unsigned c = 0; c < count; c++) {
      const enum nc_difference difference = compare(instance, earlier[c].bits, later[c].bits);
      most = MAX2(most, difference);
   }
   return most;
}
