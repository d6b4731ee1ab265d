/* SPDX-License-Identifier: MIT */

#include "fuzz/gen/counter.h"

#include "nir_constant_expressions.h"

static nir_const_value
evaluate(nir_op op, unsigned bit_size, nir_const_value x, nir_const_value y)
{
   nir_const_value result = {0}, *srcs[] = {&x, &y};
   nir_eval_const_opcode(op, &result, NULL, 1, bit_size, srcs, 0);
   return result;
}

static nir_const_value
integer(uint64_t bits, unsigned bit_size)
{
   return nir_const_value_for_raw_uint(bits & BITFIELD64_MASK(bit_size), bit_size);
}

struct nc_counter
nc_plan_counter(struct nc_gen *g, bool uniform)
{
   static const nir_op ops[] = {nir_op_iadd, nir_op_iadd, nir_op_iadd, nir_op_iadd, nir_op_isub,
                                nir_op_imul, nir_op_ishl, nir_op_ishr, nir_op_ushr};
   struct nc_byte_stream *stream = g->stream;
   struct nc_counter c = {.advance = nir_op_iadd, .bit_size = 32, .step = integer(1, 32)};
   const unsigned form = nc_choose(stream, 8);
   if (form < 3) { /* as an index counts */
      c.bit_size = !nc_one_in(stream, 3) ? nir_get_ptr_bitsize(g->b.shader) : 32;
      c.is_index = c.bit_size == nir_get_ptr_bitsize(g->b.shader);
      return c;
   }
   if (form == 7) { /* Quarters add up without rounding. */
      c.is_float = true;
      c.advance = nir_op_fadd;
      c.start = nir_const_value_for_float(((int)nc_choose(stream, 16) - 4) / 4.0, 32);
      c.step = nir_const_value_for_float(((int)nc_choose(stream, 8) - 3.5) / 2, 32);
      return c;
   }

   c.bit_size = nc_gen_bit_size(g, nir_type_int);
   c.advance = nc_pick(stream, ops);
   const bool at_edge =
      c.advance == nir_op_ishr || c.advance == nir_op_ushr || nc_one_in(stream, 3);
   c.start = integer(at_edge ? nc_edge_integer(nc_choose_bytes(stream, 2), c.bit_size)
                             : nc_choose(stream, 8),
                     c.bit_size);
   c.start_varies = !uniform && nc_one_in(stream, 6);

   uint64_t step = 1 + nc_choose(stream, 3) + (c.advance == nir_op_imul);
   if (nc_is_shift(c.advance))
      c.step = integer(step, 32);
   else if (nc_one_in(stream, 6))
      c.step = integer(nc_edge_integer(nc_choose_bytes(stream, 2), c.bit_size), c.bit_size);
   else
      c.step = integer(nc_one_in(stream, 3) ? -step : step, c.bit_size);
   return c;
}

static nir_const_value
value_after(const struct nc_counter *c, nir_const_value value, unsigned steps)
{
   while (steps--)
      value = evaluate(c->advance, c->bit_size, value, c->step);
   return value;
}

static nir_const_value
limit_for(const struct nc_exit *e, unsigned input)
{
   const unsigned bit_size = e->counter->bit_size;
   if (e->limit_op == nir_op_mov)
      return e->limit;
   return evaluate(e->limit_op == nir_op_bcsel ? nir_op_umin : e->limit_op, bit_size,
                   integer(input, bit_size), e->limit);
}

static bool
leaves(const struct nc_exit *e, nir_const_value value, nir_const_value limit)
{
   const struct nc_counter *c = e->counter;
   value = value_after(c, value, e->tests_next);
   return evaluate(e->compare, c->bit_size, e->limit_first ? limit : value,
                   e->limit_first ? value : limit)
             .b == e->leaves_if;
}

/* Whether the exit is taken within `most` trips, for all inputs. `*largest` is the largest value of
 * the counter with which it is not.
 */
static bool
is_taken(const struct nc_exit *e, unsigned most, uint64_t *largest)
{
   const struct nc_counter *c = e->counter;
   *largest = 0;
   for (unsigned i = 0; i < (c->start_varies ? NC_INPUT_SPREAD : 1); i++) {
      for (unsigned j = 0; j < (e->limit_op != nir_op_mov ? NC_INPUT_SPREAD : 1); j++) {
         nir_const_value value =
            i ? evaluate(nir_op_iadd, c->bit_size, c->start, integer(i, c->bit_size)) : c->start;
         for (unsigned trips = 0; !leaves(e, value, limit_for(e, j)); trips++) {
            if (trips == most)
               return false;
            *largest = MAX2(*largest, nir_const_value_as_uint(value, c->bit_size));
            value = value_after(c, value, 1);
         }
      }
   }
   return true;
}

struct nc_exit
nc_plan_exit(struct nc_gen *g, const struct nc_counter *c, unsigned trips)
{
   static const nir_op of_int[] = {nir_op_ilt, nir_op_ult, nir_op_ige,
                                   nir_op_uge, nir_op_ieq, nir_op_ine};
   static const nir_op of_float[] = {nir_op_flt, nir_op_fge, nir_op_feq, nir_op_fneu};
   static const nir_op of_limit[] = {nir_op_umin, nir_op_imin, nir_op_bcsel,
                                     nir_op_iadd, nir_op_umax, nir_op_imax};
   struct nc_exit e = {.counter = c, .limit_op = nir_op_mov};
   e.compare = c->is_float ? nc_pick(g->stream, of_float) : nc_pick(g->stream, of_int);
   e.limit_first = nc_one_in(g->stream, 3);
   e.tests_next = nc_one_in(g->stream, 4);
   e.limit = value_after(c, c->start, trips + e.tests_next);
   if (nc_one_in(g->stream, 3)) {
      const int miss = nc_one_in(g->stream, 2) ? 1 : -1;
      e.limit = c->is_float
                   ? nir_const_value_for_float(e.limit.f32 + miss / 8.0, 32)
                   : evaluate(nir_op_iadd, c->bit_size, e.limit, integer(miss, c->bit_size));
   }

   /* A limit of which no analysis knows a bound, so that only an array's length can tell. */
   if (c->is_index &&
       nc_one_in(g->stream, nc_source_mentions(g->favoured, "nir_loop_induction") ? 2 : 5))
      return (struct nc_exit){c, nc_one_in(g->stream, 2) ? nir_op_ige : nir_op_uge, true,
                              .limit = integer(trips, c->bit_size), .limit_op = nir_op_bcsel};

   /* Mostly, the first trip is made. */
   e.leaves_if = true;
   e.leaves_if = leaves(&e, c->start, e.limit) == nc_one_in(g->stream, 16);
   if (!c->is_float && nc_one_in(g->stream, 3))
      e.limit_op = nc_pick(g->stream, of_limit);
   return e;
}

struct nc_exit
nc_plan_sure_exit(struct nc_gen *g, struct nc_counter *c, uint64_t *largest)
{
   const bool many = !g->loop && nc_one_in(g->stream, 12);
   const unsigned trips = 1 + nc_choose(g->stream, many ? NC_MAX_TRIPS - 4 : 4);
   for (unsigned tries = 0; tries < 3; tries++) {
      const struct nc_exit e = nc_plan_exit(g, c, trips);
      if (is_taken(&e, many ? NC_MAX_TRIPS : 8, largest))
         return e;
   }
   *c = (struct nc_counter){.advance = nir_op_iadd, .bit_size = 32, .step = integer(1, 32)};
   *largest = trips - 1;
   return (struct nc_exit){c, nir_op_uge, true, .limit = integer(trips, 32),
                           .limit_op = nir_op_mov};
}
