/* SPDX-License-Identifier: MIT */

/* Propagation-based local search (Niemetz, Preiner and Biere): a wanted value is passed down from
 * an operation to one of its operands, as the value that gives it while the others stay as they
 * were, until it comes to an input. Redqueen's replacement of compared bytes is the case in which
 * nothing lies between.
 */

#include "validate/search/solve.h"

#include "interp/alu/alu.h"
#include "interp/coverage.h"
#include "interp/random.h"
#include "validate/inputs/generate_inputs.h"

#include <math.h>

#define MAX_VISITS 96
#define MAX_GUESSES 12

/* One operand of one node, and what the node is to give. */
struct equation {
   const struct nc_flow_node *node;
   const nir_alu_instr *alu;
   unsigned src;
   nir_alu_type type, result_type;
   unsigned size, result_size;
   uint64_t wanted, current, other; /* `other` is the second operand, or for that the first */
};

nir_alu_type
nc_op_source_type(const struct nc_op *op, unsigned src)
{
   if (op->code == NC_OP_INSTR) {
      const nir_intrinsic_instr *intr = op->decoded->intr;
      return nir_alu_type_get_base_type(nir_intrinsic_src_type(intr)) | intr->src[0].ssa->bit_size;
   }

   const nir_alu_instr *alu =
      nir_instr_as_alu(op->code == NC_OP_ALU_VECTOR ? op->decoded->instr : op->instr);
   if (op->code == NC_OP_ALU_VECTOR) {
      /* Its sources are listed by component. */
      unsigned input = 0;
      for (; src >= nir_ssa_alu_instr_src_components(alu, input); input++)
         src -= nir_ssa_alu_instr_src_components(alu, input);
      src = input;
   }
   return nir_alu_type_get_base_type(nir_op_infos[alu->op].input_types[src]) |
          alu->src[src].src.ssa->bit_size;
}

bool
nc_is_comparison(const struct nc_op *op)
{
   const nir_op_info *info =
      nc_op_is_scalar_alu(op) ? &nir_op_infos[nir_instr_as_alu(op->instr)->op] : NULL;
   return info && info->num_inputs == 2 &&
          nir_alu_type_get_base_type(info->output_type) == nir_type_bool &&
          nir_alu_type_get_base_type(info->input_types[0]) != nir_type_bool;
}

static bool
is_float(nir_alu_type type)
{
   return nir_alu_type_get_base_type(type) == nir_type_float &&
          nir_alu_type_get_type_size(type) >= 16;
}

/* The wanted number in the operand's type: right for conversions, roundings and limits. */
static uint64_t
same_number(const struct equation *e)
{
   const bool is_signed = nir_alu_type_get_base_type(e->result_type) == nir_type_int;
   const int64_t integer = is_signed ? nc_signed(e->wanted, e->result_size) : (int64_t)e->wanted;
   if (!is_float(e->result_type)) {
      return !is_float(e->type)
                ? (uint64_t)integer
                : nc_float_bits(is_signed ? (double)integer : (double)e->wanted, e->size);
   }

   const double number = nc_float(e->wanted, e->result_size);
   if (is_float(e->type))
      return e->size == e->result_size ? e->wanted : nc_float_bits(number, e->size);
   return fabs(number) < 0x1p63 ? (uint64_t)(int64_t)number : nc_mask(e->size - 1);
}

/* An even factor leaves the top bits of the other free, so there are several solutions. */
static uint64_t
divide(const struct equation *e, uint64_t *random)
{
   const unsigned zeros = ffsll((long long)e->other) - 1;
   if (e->wanted & BITFIELD64_MASK(zeros))
      return e->wanted / e->other;
   if (e->wanted % e->other == 0 && nc_random_below(random, 2))
      return e->wanted / e->other;

   const uint64_t odd = e->other >> zeros;
   uint64_t inverse = odd;
   for (unsigned i = 0; i < 5; i++)
      inverse *= 2 - odd * inverse;
   return (e->wanted >> zeros) * inverse + (zeros ? nc_random(random) << (e->size - zeros) : 0);
}

/* The operand, with the wanted value in place of `size` bits from `shift` on. */
static uint64_t
insert_field(const struct equation *e, unsigned shift, unsigned size)
{
   const uint64_t mask = nc_mask(size) << shift % 64;
   return (e->current & ~mask) | (e->wanted << shift % 64 & mask);
}

static bool
invert_integer(const struct equation *e, uint64_t *random, uint64_t *value)
{
   const uint64_t w = e->wanted, x = e->current, y = e->other;
   const unsigned count = y & (e->size - 1);
   switch (e->alu->op) {
   case nir_op_iadd:
   case nir_op_iadd3:
      *value = x + w - e->node->bits;
      return true;
   case nir_op_isub:
      *value = e->src ? y - w : w + y;
      return true;
   case nir_op_ineg:
      *value = -w;
      return true;
   case nir_op_inot:
      *value = ~w;
      return true;
   case nir_op_ixor:
      *value = w ^ y;
      return true;
   case nir_op_iand:
      *value = (x & ~y) | w;
      return true;
   case nir_op_ior:
      *value = (x & y & w) | (w & ~y);
      return true;
   case nir_op_imul:
   case nir_op_amul:
      *value = y ? divide(e, random) : w;
      return true;
   case nir_op_ishl:
      *value = w >> count | (count ? nc_random(random) << (e->size - count) : 0);
      if (nc_random_below(random, 2))
         *value = w >> count;
      return !e->src;
   case nir_op_ishr:
   case nir_op_ushr:
      *value = w << count | (x & BITFIELD64_MASK(count));
      return !e->src;
   case nir_op_udiv:
   case nir_op_idiv:
      *value = w * y + (nc_random_below(random, 2) ? y - 1 : 0);
      return !e->src;
   case nir_op_umod:
   case nir_op_imod:
   case nir_op_irem:
      *value = x + w - e->node->bits;
      return !e->src;
   default:
      return false;
   }
}

static bool
invert_packing(const struct equation *e, uint64_t *value)
{
   switch (e->alu->op) {
   case nir_op_pack_64_2x32_split:
   case nir_op_pack_32_2x16_split:
   case nir_op_pack_32_4x8_split:
   case nir_op_pack_64_2x32:
   case nir_op_pack_64_4x16:
   case nir_op_pack_32_2x16:
   case nir_op_pack_32_4x8:
      *value = e->wanted >> e->src * e->size;
      return true;
   case nir_op_unpack_64_2x32_split_y:
   case nir_op_unpack_32_2x16_split_y:
      *value = insert_field(e, e->result_size, e->result_size);
      return true;
   case nir_op_unpack_64_2x32_split_x:
   case nir_op_unpack_32_2x16_split_x:
   case nir_op_unpack_64_2x32:
   case nir_op_unpack_64_4x16:
   case nir_op_unpack_32_2x16:
   case nir_op_unpack_32_4x8:
      *value = insert_field(e, e->node->component * e->result_size, e->result_size);
      return true;
   case nir_op_extract_u8:
   case nir_op_extract_i8:
      *value = insert_field(e, 8 * e->other, 8);
      return !e->src;
   case nir_op_extract_u16:
   case nir_op_extract_i16:
      *value = insert_field(e, 16 * e->other, 16);
      return !e->src;
   default:
      return false;
   }
}

static bool
invert_float(const struct equation *e, uint64_t *value)
{
   if (!is_float(e->type) || e->type != e->result_type)
      return false;

   const double w = nc_float(e->wanted, e->size), y = nc_float(e->other, e->size);
   const double addend = nc_float(e->node->src_bits[2], e->size);
   double x;
   switch (e->alu->op) {
   case nir_op_fadd:
      x = w - y;
      break;
   case nir_op_fsub:
      x = e->src ? y - w : w + y;
      break;
   case nir_op_fmul:
      x = w / y;
      break;
   case nir_op_fdiv:
      x = e->src ? y / w : w * y;
      break;
   case nir_op_ffma:
      x = e->src < 2 ? (w - addend) / y : w - y * nc_float(e->node->src_bits[1], e->size);
      break;
   case nir_op_fneg:
      x = -w;
      break;
   case nir_op_frcp:
      x = 1 / w;
      break;
   case nir_op_fsqrt:
      x = w * w;
      break;
   default:
      return false;
   }
   *value = nc_float_bits(x, e->size);
   return true;
}

static bool
holds_for(const struct equation *e, uint64_t value)
{
   struct nc_alu alu;
   alu.op = e->alu->op;
   alu.bit_size = e->result_size;
   alu.components = 1;
   alu.num_inputs = nir_op_infos[alu.op].num_inputs;
   for (unsigned i = 0; i < alu.num_inputs; i++) {
      alu.src_bit_size[i] = e->alu->src[i].src.ssa->bit_size;
      alu.src_components[i] = 1;
      alu.src[i][0] = nc_defined(i == e->src ? value & nc_mask(e->size) : e->node->src_bits[i]);
   }

   uint64_t result;
   if (!nc_integer_result(&alu, &result) && nc_evaluate(&alu, 0, 0, &result))
      return false;
   return (result & nc_mask(e->result_size)) == e->wanted;
}

/* For a comparison: the other operand, its neighbours, and then numbers further off. */
static uint64_t
guess_near(const struct equation *e, unsigned guess, uint64_t *random)
{
   const int sign = guess % 2 ? 1 : -1;
   if (guess < 3)
      return guess ? e->other + sign : e->other;
   if (!is_float(e->type))
      return e->other + sign * (1ll + nc_random_below(random, 16));
   const double other = nc_float(e->other, e->size);
   return nc_float_bits(other + sign * (0.25 + fabs(other) / 2), e->size);
}

/* Where no inverse is written down, likely values are tried on the opcode itself. */
static bool
guess(const struct equation *e, bool compares, uint64_t *random, uint64_t *value)
{
   /* A float next to zero is a denormal, and one next to any other is lost in rounding. */
   const unsigned first = nc_random_below(random, is_float(e->type) ? 2 : 4) ? 0 : 3;
   for (unsigned i = 0; i < MAX_GUESSES; i++) {
      *value = compares && i < 5 ? guess_near(e, (first + i) % 5, random)
               : i == 0          ? same_number(e)
               : i == 1          ? e->current + e->wanted - e->node->bits
               : i == 2          ? BITFIELD64_BIT(e->wanted % e->size)
               : i == 3          ? e->wanted << (e->other & (e->size - 1))
                                 : nc_edge_value(e->type, UINT_MAX, e->other, random);
      if (holds_for(e, *value))
         return true;
   }
   *value = same_number(e);
   return !compares;
}

static bool
set_input(struct nc_solver *solver, uint32_t number, uint64_t wanted)
{
   util_dynarray_foreach(&solver->fixed, uint32_t, fixed) {
      if (*fixed == number)
         return false;
   }

   const struct nc_flow_node *node = nc_flow_node(solver->flow, number);
   struct nc_input *input = &solver->launch->inputs[node->input.arg];
   for (unsigned i = 0; i < node->input.size && input->bytes; i++) {
      if ((uint32_t)node->input.offset + i < input->size)
         input->bytes[(uint32_t)node->input.offset + i] = wanted >> 8 * i;
   }
   nc_append(&solver->fixed, uint32_t, number);
   return input->bytes;
}

static bool solve(struct nc_solver *solver, uint32_t number, uint64_t wanted);

/* Either the value that was chosen changes, or the choice does. */
static bool
solve_select(struct nc_solver *solver, const struct nc_flow_node *node, uint64_t truth,
             uint64_t wanted)
{
   const unsigned chosen = node->src_bits[0] ? 1 : 2, other = 3 - chosen;
   if (node->src_bits[other] != wanted && solve(solver, node->srcs[chosen], wanted))
      return true;
   return node->srcs[0] &&
          (node->src_bits[other] == wanted || solve(solver, node->srcs[other], wanted)) &&
          solve(solver, node->srcs[0], node->src_bits[0] ? 0 : truth);
}

/* Whether the other operands have to change as well as this one. */
static bool
needs_others(const struct equation *e)
{
   return e->alu->op == nir_op_iand  ? (e->wanted & ~e->other) != 0
          : e->alu->op == nir_op_ior ? (~e->wanted & e->other) != 0
                                     : nc_starts_with(nir_op_infos[e->alu->op].name, "pack_");
}

static bool
solve_operands(struct nc_solver *solver, const struct nc_flow_node *node, uint64_t wanted)
{
   const struct nc_op *op = &solver->program->ops[node->op];
   const nir_instr *instr = nc_op_instr(solver->program, node->op);
   struct equation e = {node,
                        .alu = instr->type == nir_instr_type_alu ? nir_instr_as_alu(instr) : NULL};
   e.result_size = e.alu ? e.alu->def.bit_size : op->decoded->bit_size;
   e.result_type = nir_alu_type_get_base_type(e.alu ? nir_op_infos[e.alu->op].output_type
                                                    : nir_intrinsic_dest_type(op->decoded->intr)) |
                   e.result_size;
   e.wanted = wanted & nc_mask(e.result_size);
   if (op->code == NC_OP_BCSEL)
      return solve_select(solver, node, nc_mask(op->bit_size), e.wanted);

   bool solved = false;
   const unsigned first = nc_random_below(solver->random, 2);
   for (unsigned i = 0; i < NC_FLOW_SRCS; i++) {
      e.src = i ^ first;
      if (!node->srcs[e.src])
         continue;
      e.type = nc_op_source_type(op, e.src);
      e.size = nir_alu_type_get_type_size(e.type);
      e.current = node->src_bits[e.src];
      e.other = node->src_bits[!e.src];

      uint64_t value = same_number(&e);
      if (e.alu && !invert_integer(&e, solver->random, &value) && !invert_packing(&e, &value) &&
          !invert_float(&e, &value) && nc_op_is_scalar_alu(op) &&
          !guess(&e, nc_is_comparison(op), solver->random, &value))
         continue;

      value &= nc_mask(e.size);
      solved |= value != e.current && solve(solver, node->srcs[e.src], value);
      if (solved && !(e.alu && needs_others(&e)))
         break;
   }
   return solved;
}

static bool
solve(struct nc_solver *solver, uint32_t number, uint64_t wanted)
{
   if (!number || !solver->visits_left)
      return false;
   solver->visits_left--;
   const struct nc_flow_node *node = nc_flow_node(solver->flow, number);
   return node->op ? solve_operands(solver, node, wanted) : set_input(solver, number, wanted);
}

bool
nc_solve(struct nc_solver *solver, uint32_t node, uint64_t wanted)
{
   solver->visits_left = MAX_VISITS;
   return solve(solver, node, wanted);
}
