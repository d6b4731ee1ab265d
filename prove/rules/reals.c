/* SPDX-License-Identifier: MIT */

/* A rule for real numbers, which is all that nir.h asks of an inexact one. An integer is the real
 * number that its bits are when unsigned, and a Boolean is 0 or 1.
 *
 * The solver knows no exp2 or log2. So each value also has the logarithm of its magnitude, which
 * turns their laws into those of sums and products: two values are equal if they have one sign and
 * one logarithm.
 */

#include "interp/value.h"
#include "prove/opcodes.h"
#include "prove/rules/conditions.h"
#include "prove/rules/queries.h"

#include "util/set.h"

#include <float.h>
#include <math.h>

/* One of Z3's units of resource takes far longer here than in its SAT solver. */
#define NONLINEAR_SHARE 20

#define NUMBER(value) number(s, value)
#define PLUS(a, b) Z3_mk_add(s->z3, 2, (nc_term[]){a, b})
#define MINUS(a, b) Z3_mk_sub(s->z3, 2, (nc_term[]){a, b})
#define TIMES(a, b) Z3_mk_mul(s->z3, 2, (nc_term[]){a, b})
#define NEGATED(a) Z3_mk_unary_minus(s->z3, a)
#define LESS(a, b) Z3_mk_lt(s->z3, a, b)
#define BELOW_ZERO(a) LESS(a, NUMBER(0))
#define ABOVE_ZERO(a) LESS(NUMBER(0), a)
#define IS_ZERO(a) EQ(a, NUMBER(0))
#define MINIMUM(a, b) IF(LESS(a, b), a, b)
#define MAXIMUM(a, b) IF(LESS(a, b), b, a)
#define ABSOLUTE(a) IF(BELOW_ZERO(a), NEGATED(a), a)
#define FLOOR(a) floor_of(e, a)
#define TRUNCATED(a)                                                                               \
   (FLOOR(a) == (a) ? (a) : IF(BELOW_ZERO(a), NEGATED(FLOOR(NEGATED(a))), FLOOR(a)))
#define ONE_IF(condition) IF(condition, NUMBER(1), NUMBER(0))

struct real {
   nc_term value;
   nc_term log;       /* NULL until something needs it; it means nothing for a zero */
   nc_term undefined; /* a condition */
};

struct encoder {
   struct nc_solver *s;
   const struct nc_rule_instance *instance;
   /* As an integer and as a float, which have nothing to do with each other. */
   nc_term variables[2][NIR_SEARCH_MAX_VARIABLES][NIR_MAX_VEC_COMPONENTS];
   nc_term facts;
   struct set *integers; /* terms that are known to be whole */
   bool has_logs, is_unsupported;

   /* The opcode in hand. */
   char name[64];
   struct real src[4][NIR_MAX_VEC_COMPONENTS];
   nc_term undefined;
};

static nc_term
number(struct nc_solver *s, double value)
{
   char text[DBL_MAX_10_EXP - DBL_MIN_EXP + DBL_MANT_DIG + 8];
   snprintf(text, sizeof(text), "%.*f", value == floor(value) ? 0 : DBL_MANT_DIG - ilogb(value),
            fabs(value));
   nc_term magnitude = Z3_mk_numeral(s->z3, text, Z3_mk_real_sort(s->z3));
   return value < 0 ? NEGATED(magnitude) : magnitude;
}

static nc_term
function(struct nc_solver *s, const char *name, nc_term a)
{
   Z3_sort real = Z3_mk_real_sort(s->z3);
   return Z3_mk_app(s->z3, Z3_mk_func_decl(s->z3, Z3_mk_string_symbol(s->z3, name), 1, &real, real),
                    1, &a);
}

static nc_term
whole(struct encoder *e, nc_term a)
{
   _mesa_set_add(e->integers, a);
   return a;
}

/* Z3 may not stop at its limit if it is given integers, so it only gets the bounds. */
static nc_term
floor_of(struct encoder *e, nc_term a)
{
   struct nc_solver *s = e->s;
   if (_mesa_set_search(e->integers, a))
      return a;
   nc_term value = function(s, "floor", a);
   e->facts = AND(e->facts, AND(NOT(LESS(a, value)), LESS(a, PLUS(value, NUMBER(1)))));
   e->facts = AND(e->facts, OR(BELOW_ZERO(a), NOT(BELOW_ZERO(value))));
   return whole(e, value);
}

static struct real
plain(nc_term value)
{
   return (struct real){.value = value};
}

static nc_term
log_of(struct encoder *e, struct real a)
{
   struct nc_solver *s = e->s;
   return a.log ? a.log : function(s, "log2", ABSOLUTE(a.value));
}

static struct real
product(struct encoder *e, struct real a, struct real b)
{
   struct nc_solver *s = e->s;
   return (struct real){TIMES(a.value, b.value), .log = PLUS(log_of(e, a), log_of(e, b))};
}

static struct real
reciprocal(struct encoder *e, struct real a)
{
   struct nc_solver *s = e->s;
   nc_term value = function(s, "rcp", a.value);
   e->facts = AND(e->facts, OR(IS_ZERO(a.value), EQ(TIMES(value, a.value), NUMBER(1))));
   e->undefined = OR(e->undefined, IS_ZERO(a.value));
   return (struct real){value, .log = NEGATED(log_of(e, a))};
}

static struct real
root(struct encoder *e, struct real a)
{
   struct nc_solver *s = e->s;
   nc_term value = function(s, "sqrt", a.value);
   e->facts = AND(e->facts, OR(BELOW_ZERO(a.value),
                               AND(NOT(BELOW_ZERO(value)), EQ(TIMES(value, value), a.value))));
   e->undefined = OR(e->undefined, BELOW_ZERO(a.value));
   return (struct real){value, .log = TIMES(NUMBER(0.5), log_of(e, a))};
}

static struct real
power_of_two(struct encoder *e, nc_term exponent)
{
   struct nc_solver *s = e->s;
   nc_term value = function(s, "exp2", exponent);
   e->facts = AND(e->facts, ABOVE_ZERO(value));
   e->has_logs = true;
   return (struct real){value, .log = exponent};
}

static nc_term
logarithm(struct encoder *e, struct real a)
{
   struct nc_solver *s = e->s;
   e->undefined = OR(e->undefined, NOT(ABOVE_ZERO(a.value)));
   return log_of(e, a);
}

static nc_term
signed_value(struct nc_solver *s, nc_term a, unsigned bit_size)
{
   return IF(LESS(a, NUMBER(ldexp(1, bit_size - 1))), a, MINUS(a, NUMBER(ldexp(1, bit_size))));
}

static nc_term
wrapped(struct encoder *e, nc_term a, unsigned bit_size)
{
   struct nc_solver *s = e->s;
   nc_term end = NUMBER(ldexp(1, bit_size));
   return IF(LESS(a, end), a,
             MINUS(a, TIMES(end, FLOOR(TIMES(a, NUMBER(ldexp(1, -(int)bit_size)))))));
}

static nc_term
to_integer(struct encoder *e, nc_term a, unsigned bit_size)
{
   struct nc_solver *s = e->s;
   const bool is_signed = e->name[2] == 'i';
   const double end = ldexp(1, (int)bit_size - is_signed);
   e->undefined =
      OR(e->undefined, OR(LESS(a, NUMBER(is_signed ? -end : 0)), NOT(LESS(a, NUMBER(end)))));
   a = TRUNCATED(a);
   return IF(BELOW_ZERO(a), PLUS(a, NUMBER(ldexp(1, bit_size))), a);
}

static nc_term
integer_opcode(struct encoder *e, const struct nc_pattern *p)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0].value, b = e->src[1][0].value;
   const unsigned size = p->srcs[0]->bit_size;
   nc_term extended = e->name[0] == 'i' ? signed_value(s, a, size) : a;
   if (nc_starts_with(e->name, "b2f") || nc_starts_with(e->name, "b2i"))
      return ONE_IF(NOT(IS_ZERO(a)));
   if (nc_starts_with(e->name, "i2f") || nc_starts_with(e->name, "u2f"))
      return whole(e, extended);
   if ((nc_starts_with(e->name, "f2i") || nc_starts_with(e->name, "f2u")) && !strchr(e->name, '_'))
      return to_integer(e, a, p->bit_size);
   if (nc_starts_with(e->name, "i2i") || nc_starts_with(e->name, "u2u"))
      return p->bit_size < size
                ? wrapped(e, a, p->bit_size)
                : IF(BELOW_ZERO(extended), PLUS(extended, NUMBER(ldexp(1, p->bit_size))), a);
   OP("ineg", IF(IS_ZERO(a), a, MINUS(NUMBER(ldexp(1, size)), a)));
   OP("iadd", wrapped(e, PLUS(a, b), size));
   if (size != 1)
      return NULL;
   OP("inot", ONE_IF(IS_ZERO(a)));
   OP("iand", IF(IS_ZERO(a), a, b));
   OP("ior", IF(IS_ZERO(a), b, a));
   OP("ixor", ONE_IF(NOT(EQ(a, b))));
   return NULL;
}

static nc_term
comparison(struct encoder *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0].value, b = e->src[1][0].value;
   if (IS_OP("flt") || IS_OP("fltu") || IS_OP("slt"))
      return LESS(a, b);
   if (IS_OP("fge") || IS_OP("fgeu") || IS_OP("sge"))
      return NOT(LESS(a, b));
   if (IS_OP("feq") || IS_OP("fequ") || IS_OP("seq"))
      return EQ(a, b);
   return IS_OP("fneu") || IS_OP("fneo") || IS_OP("sne") ? NOT(EQ(a, b)) : NULL;
}

static nc_term
polynomial(struct encoder *e, const struct nc_pattern *p)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0].value, b = e->src[1][0].value, c = e->src[2][0].value;
   OP("fadd", PLUS(a, b));
   OP("fsub", MINUS(a, b));
   if (IS_OP("ffma") || IS_OP("ffmaz"))
      return PLUS(TIMES(a, b), c);
   OP("flrp", PLUS(TIMES(a, MINUS(NUMBER(1), c)), TIMES(b, c)));
   OP("fmin", MINIMUM(a, b));
   OP("fmax", MAXIMUM(a, b));
   OP("fsat", MINIMUM(MAXIMUM(a, NUMBER(0)), NUMBER(1)));
   OP("fsat_signed", MINIMUM(MAXIMUM(a, NUMBER(-1)), NUMBER(1)));
   OP("fclamp_pos", MAXIMUM(a, NUMBER(0)));
   OP("fsign", IF(BELOW_ZERO(a), NUMBER(-1), ONE_IF(ABOVE_ZERO(a))));
   OP("ffloor", FLOOR(a));
   OP("fceil", NEGATED(FLOOR(NEGATED(a))));
   OP("ftrunc", TRUNCATED(a));
   OP("ffract", MINUS(a, FLOOR(a)));
   if (IS_OP("fmod") || IS_OP("frem")) {
      nc_term quotient = TIMES(a, reciprocal(e, e->src[1][0]).value);
      return MINUS(a, TIMES(b, IS_OP("fmod") ? FLOOR(quotient) : TRUNCATED(quotient)));
   }
   if (IS_OP("fround_even") || nc_starts_with(e->name, "fsin") || nc_starts_with(e->name, "fcos"))
      return function(s, e->name, a);

   if (!IS_OP("fsum") && !nc_starts_with(e->name, "fdot") && !nc_starts_with(e->name, "fdph"))
      return NULL;
   nc_term sum = nc_starts_with(e->name, "fdph") ? e->src[1][3].value : NUMBER(0);
   for (unsigned i = 0; i < nir_op_infos[p->op].input_sizes[0]; i++)
      sum = PLUS(sum, IS_OP("fsum") ? e->src[0][i].value
                                    : TIMES(e->src[0][i].value, e->src[1][i].value));
   return sum;
}

/* Without a value if the opcode means nothing for real numbers. */
static struct real
apply(struct encoder *e, const struct nc_pattern *p)
{
   struct nc_solver *s = e->s;
   const struct real a = e->src[0][0], b = e->src[1][0];
   if (IS_OP("fcanonicalize") || nc_starts_with(e->name, "f2f"))
      return a;
   OP("fneg", ((struct real){NEGATED(a.value), .log = log_of(e, a)}));
   OP("fabs", ((struct real){ABSOLUTE(a.value), .log = log_of(e, a)}));
   if (IS_OP("fmul") || IS_OP("fmulz") || IS_OP("fmul_rtz"))
      return product(e, a, b);
   OP("fdiv", product(e, a, reciprocal(e, b)));
   OP("frcp", reciprocal(e, a));
   OP("fsqrt", root(e, a));
   OP("frsq", reciprocal(e, root(e, a)));
   OP("fexp2", power_of_two(e, a.value));
   OP("flog2", plain(logarithm(e, a)));
   OP("fpow", power_of_two(e, TIMES(b.value, logarithm(e, a))));
   OP("ldexp", product(e, a, power_of_two(e, signed_value(s, b.value, 32))));

   nc_term holds = comparison(e);
   if (holds)
      return plain(p->bit_size == 1 || e->name[0] == 's' ? ONE_IF(holds) : NULL);
   nc_term value = polynomial(e, p);
   return plain(value ? value : integer_opcode(e, p));
}

static nc_term
selects_first(struct encoder *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0].value;
   OP("fcsel_gt", ABOVE_ZERO(a));
   OP("fcsel_ge", NOT(BELOW_ZERO(a)));
   return IS_OP("bcsel") || IS_OP("fcsel") ? NOT(IS_ZERO(a)) : NULL;
}

static nc_term
is_in_classes(struct encoder *e, nc_term a, unsigned mask)
{
   struct nc_solver *s = e->s;
   nc_term one = NUMBER(1), any = s->no;
   const nc_term tests[] = {s->no,
                            BELOW_ZERO(a),
                            IS_ZERO(a),
                            AND(ABOVE_ZERO(a), LESS(a, one)),
                            EQ(a, one),
                            LESS(one, a),
                            s->no,
                            s->no,
                            mask & NC_CLASS_FRACTION ? NOT(EQ(a, FLOOR(a))) : s->no};
   u_foreach_bit(i, mask)
      any = OR(any, tests[i]);
   return any;
}

static nc_term
read_variable(struct encoder *e, unsigned index, unsigned component, bool is_float)
{
   struct nc_solver *s = e->s;
   const struct nc_rule_variable *variable = &e->instance->variables[index];
   nc_term *a = &e->variables[is_float][index][component];
   if (*a)
      return *a;

   if (variable->bit_size == 1)
      return *a = ONE_IF(Z3_mk_fresh_const(s->z3, "b", Z3_mk_bool_sort(s->z3)));
   if (!is_float) {
      *a = Z3_mk_fresh_const(s->z3, "n", Z3_mk_real_sort(s->z3));
      e->facts =
         AND(e->facts, AND(NOT(BELOW_ZERO(*a)), LESS(*a, NUMBER(ldexp(1, variable->bit_size)))));
      return *a;
   }
   *a = Z3_mk_fresh_const(s->z3, "x", Z3_mk_real_sort(s->z3));
   util_dynarray_foreach(&variable->uses, const struct nc_pattern *, use) {
      const bool is_zero = nc_zero_components(*use) & BITFIELD_BIT(component);
      nc_term holds = is_zero ? IS_ZERO(*a) : NOT(is_in_classes(e, *a, nc_excluded_classes(*use)));
      e->facts = AND(e->facts, holds);
      /* A rule about NaNs is none about real numbers. */
      e->is_unsupported |= strstr((*use)->condition, "_nan") != NULL;
   }
   return *a;
}

static struct real
read_leaf(struct encoder *e, const struct nc_pattern *p, unsigned component, bool is_float)
{
   struct nc_solver *s = e->s;
   if (p->node->type == NC_RULE_VARIABLE)
      return plain(read_variable(e, p->node->index, component, is_float));
   if (!is_float)
      return plain(PLUS(NUMBER(ldexp(p->bits >> 32, 32)), NUMBER((uint32_t)p->bits)));

   const double x = nc_float(p->bits, p->bit_size);
   e->is_unsupported |= !isfinite(x);
   if (!isfinite(x) || x == 0)
      return plain(NUMBER(0));
   return (struct real){NUMBER(x), .log = fabs(x) == ldexp(1, ilogb(x)) ? NUMBER(ilogb(x)) : NULL};
}

/* One component, as the pattern's parent reads it. */
static struct real
encode(struct encoder *e, const struct nc_pattern *p, unsigned component, bool is_float)
{
   struct nc_solver *s = e->s;
   component = nc_pattern_component(e->instance, p, component);
   if (p->node->type != NC_RULE_EXPRESSION) {
      struct real leaf = read_leaf(e, p, component, is_float);
      leaf.undefined = s->no;
      return leaf;
   }
   if (nir_op_is_vec(p->op))
      return encode(e, p->srcs[component], 0, is_float);

   struct real src[4][NIR_MAX_VEC_COMPONENTS] = {0};
   nc_term undefined = s->no;
   for (unsigned i = 0; i < p->num_srcs; i++) {
      const unsigned size = nir_op_infos[p->op].input_sizes[i];
      for (unsigned c = 0; c < MAX2(size, 1); c++) {
         src[i][c] =
            encode(e, p->srcs[i], size ? c : component,
                   nc_passes_through(p->op, i) ? is_float : p->srcs[i]->use == nir_type_float);
         undefined = OR(undefined, src[i][c].undefined);
      }
   }
   memcpy(e->src, src, sizeof(src));
   e->undefined = undefined;
   nc_opcode_family(p->op, e->name, sizeof(e->name));
   e->is_unsupported |= !nc_passes_through(p->op, 1) && nc_gives_float(p) != is_float;

   nc_term first = selects_first(e);
   if (first)
      return (struct real){
         IF(first, src[1][0].value, src[2][0].value),
         IF(first, log_of(e, src[1][0]), log_of(e, src[2][0])),
         OR(src[0][0].undefined, IF(first, src[1][0].undefined, src[2][0].undefined))};
   const struct real result = apply(e, p);
   e->is_unsupported |= !result.value;
   return (struct real){result.value ? result.value : NUMBER(0), result.log, e->undefined};
}

static nc_term
refines(struct encoder *e, struct real a, struct real b)
{
   struct nc_solver *s = e->s;
   nc_term same = EQ(a.value, b.value);
   if (e->has_logs) {
      nc_term same_sign = OR(AND(ABOVE_ZERO(a.value), ABOVE_ZERO(b.value)),
                             AND(BELOW_ZERO(a.value), BELOW_ZERO(b.value)));
      same = OR(same, AND(same_sign, EQ(log_of(e, a), log_of(e, b))));
   }
   return OR(a.undefined, AND(NOT(b.undefined), same));
}

static void
read_model(struct encoder *e, struct nc_rule_input *input)
{
   struct nc_solver *s = e->s;
   for (unsigned i = 0; i < e->instance->num_variables; i++) {
      const struct nc_rule_variable *variable = &e->instance->variables[i];
      for (unsigned c = 0; c < variable->components; c++) {
         nc_term as_float = e->variables[true][i][c],
                 value = as_float ? as_float : e->variables[false][i][c];
         input->values[i][c] = 0;
         if (!value || !Z3_model_eval(s->z3, s->model, value, true, &value))
            continue;
         const double x = strtod(Z3_get_numeral_decimal_string(s->z3, value, 40), NULL);
         input->values[i][c] = as_float ? nc_float_bits(x, variable->bit_size)
                                        : (uint64_t)MIN2(x, 0x1.fffffffffffffp63);
      }
   }
}

enum nc_answer
nc_real_query_ask(struct nc_solver *s, const struct nc_rule_instance *instance,
                  struct nc_rule_input *input)
{
   struct encoder *e = rzalloc(s, struct encoder);
   *e = (struct encoder){s, instance, .facts = s->yes, .integers = _mesa_pointer_set_create(e)};
   const bool is_float = nc_gives_float(instance->search) || nc_gives_float(instance->replace);
   nc_term all = s->yes;
   for (unsigned c = 0; c < instance->search->components; c++) {
      const struct real earlier = encode(e, instance->search, c, is_float);
      all = AND(all, refines(e, earlier, encode(e, instance->replace, c, is_float)));
   }
   if (e->is_unsupported) {
      s->reason = "it has more to it than real numbers";
      return NC_UNDECIDED;
   }

   static const char *const nonlinear[] = {"qfnra-nlsat", NULL};
   nc_term condition = nc_simplify(s, AND(e->facts, NOT(all)));
   if (condition == s->no)
      return NC_UNSATISFIABLE;
   bool exact;
   nc_solver_begin_check(s);
   s->resources_end = s->resources_used + DIV_ROUND_UP(s->limits.resources, NONLINEAR_SHARE);
   const enum nc_answer answer =
      nc_run_tactics(s, nonlinear, nc_abstract(s, condition, NC_COST_HIGH, &exact));
   if (answer == NC_SATISFIABLE)
      read_model(e, input);
   return answer;
}
