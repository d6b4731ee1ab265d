/* SPDX-License-Identifier: MIT */

/* An operation's number is a hash of what it does and of its operands' numbers and, unless it is
 * pure, of its guard and of the store before it. A copy has the number of its source.
 *
 * A guard is a number that each branch splits in two parts, and that is added up again where edges
 * meet. So code after an `if` has the guard of the code before it, unless a way has left for good.
 */

#include "validate/search/numbering.h"

#include "ir/shader.h"
#include "validate/alignment/known_bits.h"

#define OPS_AHEAD 8

struct guard {
   uint64_t conditions; /* split by the numbers of the conditions */
   uint64_t nesting;    /* split alike by every branch */
};

static uint64_t
hash_name(const char *name)
{
   return nc_mix(1, _mesa_hash_string(name ? name : ""));
}

static uint64_t
alu_shape(const nir_alu_instr *alu)
{
   return nc_mix(2, alu->op | alu->def.bit_size << 16 | alu->no_signed_wrap << 24 |
                       alu->no_unsigned_wrap << 25 | (uint64_t)nc_alu_float_flags(alu) << 32);
}

static uint64_t
intrinsic_shape(const nir_intrinsic_instr *intr)
{
   uint64_t shape = nc_mix(3, intr->intrinsic);
   for (unsigned i = 0; i < ARRAY_SIZE(intr->const_index); i++)
      shape = shape * 0x100000001b3ull + (uint32_t)intr->const_index[i];
   return shape;
}

static uint64_t
tex_shape(const nir_tex_instr *tex)
{
   uint64_t shape = nc_mix(4, tex->op | tex->sampler_dim << 8 | tex->is_array << 16 |
                                 (uint64_t)tex->dest_type << 32);
   for (unsigned i = 0; i < tex->num_srcs; i++)
      shape = nc_mix(shape, tex->src[i].src_type);
   return nc_mix(shape, tex->texture_index | (uint64_t)tex->sampler_index << 32);
}

/* What an operation does, whatever its operands are. */
static uint64_t
shape_of(const struct nc_op *op)
{
   if (nc_op_is_scalar_alu(op))
      return alu_shape(nir_instr_as_alu(op->instr));
   if (op->code == NC_OP_INDEX)
      return nc_mix(op->mask, op->src[2]);
   if (op->code == NC_OP_BARRIER)
      return intrinsic_shape(nir_instr_as_intrinsic(op->instr));
   if (op->code == NC_OP_CALL)
      return hash_name(nir_instr_as_call(op->instr)->callee->name);
   if (!nc_op_is_decoded(op))
      return nc_mix(5, op->code);

   const struct nc_decoded_instr *decoded = op->decoded;
   const nir_instr *instr = decoded->instr;
   uint64_t shape = decoded->intr                       ? intrinsic_shape(decoded->intr)
                    : instr->type == nir_instr_type_tex ? tex_shape(nir_instr_as_tex(instr))
                    : instr->type == nir_instr_type_alu ? alu_shape(nir_instr_as_alu(instr))
                                                        : 0;
   for (unsigned i = 0; i < ARRAY_SIZE(decoded->pointers); i++) {
      const struct nc_pointer *pointer = decoded->pointers[i];
      if (pointer) {
         shape = nc_mix(nc_mix(shape, pointer->modes | (uint64_t)pointer->stride << 32),
                        pointer->align_mul | (uint64_t)pointer->align_offset << 32);
      }
   }
   return nc_mix(shape, decoded->components | decoded->bit_size << 8);
}

static bool
is_pure(const struct nc_op *op)
{
   if (op->code != NC_OP_INSTR)
      return op->code <= NC_OP_FORGET && op->code != NC_OP_MOVE;
   return op->decoded->intr ? nir_intrinsic_can_reorder(op->decoded->intr)
                            : op->decoded->components != 0;
}

/* A variable is known by its name and type, as its address moves when another goes. */
static void
number_constants(struct nc_numbering *n)
{
   const struct nc_program *program = n->program;
   for (uint32_t reg = 0; reg < program->num_registers; reg++) {
      const struct nc_value *preset = &program->registers[reg];
      n->values[reg] = (struct nc_numbered_value){preset->bits ^ preset->undefined << 1,
                                                  NC_CONSTANT_VALUE, false};
   }
   util_dynarray_foreach(&program->addresses, struct nc_variable_address, address) {
      n->values[address->reg].number = nc_mix(
         hash_name(address->var->name) + address->var->data.mode, (uintptr_t)address->var->type);
   }
}

static unsigned
ways_for(const struct nc_op *op, const struct nc_bits sources[2])
{
   unsigned ways = 0;
   for (unsigned way = NC_FIRST_WAY; way <= NC_SECOND_WAY; way++) {
      const struct nc_bits bits = sources[nc_way_source(op, way)];
      if (!(bits.known & 1) || (bits.value & 1) == nc_way_needs_truth(op, way))
         ways |= way;
   }
   return ways;
}

/* The def of a decision's source. A branch has only one. */
static nir_scalar
decision_source(const struct nc_op *op, unsigned src)
{
   if (op->code == NC_OP_BRANCH)
      return nir_get_scalar(nir_instr_def(op->instr), 0);

   unsigned component = 0;
   while (op[-1 - (int)component].instr == op->instr)
      component++;
   const nir_alu_src *source = &nir_instr_as_alu(op->instr)->src[src];
   return nir_get_scalar(source->src.ssa, source->swizzle[component]);
}

static void
find_ways_by_constants(struct nc_numbering *n)
{
   for (uint32_t at = 0; at < n->program->num_ops; at++) {
      const struct nc_op *op = &n->program->ops[at];
      if (!nc_op_decides(op))
         continue;

      struct nc_bits sources[2] = {0};
      for (unsigned i = 0; i < 2; i++) {
         const nir_scalar source = decision_source(op, i);
         if (nir_scalar_is_const(source))
            sources[i] = nc_bits_exactly(nir_scalar_as_uint(source) != 0);
      }
      n->ways[at] = ways_for(op, sources);
   }
}

/* A flag for each operation. */
static bool *
find_function_starts(void *mem_ctx, const struct nc_program *program)
{
   bool *starts = rzalloc_array(mem_ctx, bool, program->num_ops);
   starts[program->entry] = starts[program->preamble] = true;
   for (uint32_t at = 0; at < program->num_ops; at++) {
      if (program->ops[at].code == NC_OP_CALL)
         starts[program->ops[at].dest] = true;
   }
   return starts;
}

static void
find_ways_by_known_bits(struct nc_numbering *n)
{
   bool *starts_function = find_function_starts(NULL, n->program);
   struct nc_known_bits *facts = NULL;
   for (uint32_t at = 0; at < n->program->num_ops; at++) {
      const struct nc_op *op = &n->program->ops[at];
      if (starts_function[at]) {
         ralloc_free(facts);
         facts = NULL;
      }
      if (!nc_op_decides(op) || n->coverage[at] != NC_REACHED)
         continue;

      if (!facts) {
         facts = nc_known_bits_create(
            starts_function, nir_cf_node_get_function(&op->instr->block->cf_node), NC_AS_PLACED);
      }
      if (!nc_block_can_run(facts, op->instr->block))
         continue;

      struct nc_bits sources[2];
      for (unsigned i = 0; i < 2; i++) {
         const nir_scalar source = decision_source(op, i);
         sources[i] = nc_known_bits(facts, source.def, source.comp);
      }
      n->ways[at] &= ways_for(op, sources);
   }
   ralloc_free(starts_function);
}

static void
add_guard(struct guard *to, struct guard from)
{
   to->conditions += from.conditions;
   to->nesting += from.nesting;
}

/* Passes `guard` on to where a jump or a branch leads. */
static void
pass_guard(const struct nc_numbering *n, uint32_t at, struct guard guard, struct guard *guards)
{
   const struct nc_op *op = &n->program->ops[at];
   if (op->code == NC_OP_JUMP) {
      add_guard(&guards[op->dest], guard);
   } else if (op->code == NC_OP_LOOP) {
      add_guard(&guards[op->src[1]], guard);
   } else if (op->code == NC_OP_BRANCH && n->ways[at] != NC_BOTH_WAYS) {
      add_guard(&guards[n->ways[at] == NC_FIRST_WAY ? op->dest : op->src[1]], guard);
   } else if (op->code == NC_OP_BRANCH) {
      const struct guard part = {nc_mix(guard.conditions, n->values[op->src[0]].number),
                                 nc_mix(guard.nesting, 1)};
      add_guard(&guards[op->dest], part);
      add_guard(&guards[op->src[1]],
                (struct guard){guard.conditions - part.conditions, guard.nesting - part.nesting});
   }
}

/* A phi is the sum of what comes in on the edges from before it, each under its guard. */
static void
number_phi(struct nc_numbering *n, const struct nc_op *op, uint64_t incoming, bool backward)
{
   struct nc_numbered_value *phi = &n->values[op->dest];
   if (!backward || phi->op == NC_CONSTANT_VALUE)
      *phi = (struct nc_numbered_value){phi->number + incoming, 0, true};
}

/* Where the numbering stands in the program. */
struct position {
   struct guard guard;
   const struct nc_numbered_op
      *store; /* the last operation with an effect in this block, or NULL */
   uint64_t store_shape;
};

static void
number_op(struct nc_numbering *n, uint32_t at, struct position *position)
{
   const struct nc_op *op = &n->program->ops[at];
   struct nc_numbered_op *item = &n->items[at];
   const uint64_t shape = shape_of(op);
   uint32_t sources[NC_MAX_OP_SOURCES], dest;
   const unsigned count = nc_op_sources(op, sources);

   *item = (struct nc_numbered_op){shape, nc_mix(shape, position->guard.nesting), is_pure(op),
                                   .loaded = op->code == NC_OP_INSTR && count};
   for (unsigned i = 0; i < count; i++) {
      item->number = nc_mix(item->number, n->values[sources[i]].number);
      item->loaded |= n->values[sources[i]].loaded;
   }
   if (!item->pure)
      item->number = nc_mix(item->number, position->guard.conditions);
   if (!item->pure && op->code >= NC_OP_INSTR &&
       (op->code < NC_OP_JUMP || op->code == NC_OP_CALL)) {
      if (position->store) {
         item->number = nc_mix(item->number, position->store->number);
         item->local = nc_mix(item->local, position->store_shape);
      }
      if (nc_op_has_effect(op)) {
         position->store = item;
         position->store_shape = shape;
      }
   }
   item->number |= 1ull << 63;
   nc_multiset_insert(&n->numbers, item->number);

   for (unsigned c = nc_op_results(op, &dest); op->code != NC_OP_MOVE && c--;)
      n->values[dest + c] = (struct nc_numbered_value){item->number + c, at, item->loaded};
}

/* A large program's instructions are no longer in the processor's cache. */
static void
prefetch_beyond(const struct nc_program *program, uint32_t at)
{
   if (at + 2 * OPS_AHEAD >= program->num_ops)
      return;

   const struct nc_op *near = &program->ops[at + OPS_AHEAD], *far = near + OPS_AHEAD;
   const char *instr = (const char *)(nc_op_is_decoded(near) ? near->decoded->instr : near->instr);
   if (nc_op_is_decoded(far)) {
      __builtin_prefetch(far->decoded);
      __builtin_prefetch(far->decoded + 1);
   }
   if (instr) {
      __builtin_prefetch(instr);
      __builtin_prefetch(instr + 64);
      __builtin_prefetch(instr + 128);
   }
}

static void
number_ops(struct nc_numbering *n)
{
   const struct nc_program *program = n->program;
   struct guard *guards = rzalloc_array(n, struct guard, program->num_ops + 1);
   guards[program->entry] = guards[program->preamble] = (struct guard){1, 1};
   for (uint32_t at = 0; at < program->num_ops; at++) {
      const struct nc_op *op = &program->ops[at];
      if (op->code == NC_OP_CALL)
         guards[op->dest] = (struct guard){shape_of(op), shape_of(op)};
   }

   struct position position = {0};
   for (uint32_t at = 1, edge_end = 0; at < program->num_ops; at++) {
      const struct nc_op *op = &program->ops[at];
      prefetch_beyond(program, at);
      if (guards[at].nesting) {
         add_guard(&position.guard, guards[at]);
         position.store = NULL;
      }
      if (n->coverage[at] != NC_REACHED || op->code == NC_OP_ENTER ||
          (op->code == NC_OP_JUMP && op->dest == at + 1))
         continue;

      if (op->code == NC_OP_MOVE && op->instr->type == nir_instr_type_intrinsic) {
         const unsigned param = nir_intrinsic_param_idx(nir_instr_as_intrinsic(op->instr));
         n->values[op->dest] = (struct nc_numbered_value){nc_mix(6, param), 0, true};
      } else if (op->code == NC_OP_MOVE && op->instr->type != nir_instr_type_phi &&
                 op->instr->type != nir_instr_type_call) {
         n->values[op->dest] = n->values[op->src[0]];
      } else if (op->code != NC_OP_JUMP) {
         number_op(n, at, &position);
      }

      if (op->code == NC_OP_MOVE && op->instr->type == nir_instr_type_phi) {
         edge_end = MAX2(edge_end, at);
         while (program->ops[edge_end].code == NC_OP_MOVE &&
                program->ops[edge_end].instr->type == nir_instr_type_phi)
            edge_end++;
         number_phi(n, op, n->items[at].number, program->ops[edge_end].code == NC_OP_LOOP);
      } else if (op->code >= NC_OP_JUMP && op->code != NC_OP_CALL) {
         pass_guard(n, at, position.guard, guards);
         position = (struct position){0};
      }
   }
   ralloc_free(guards);
}

struct nc_numbering *
nc_number_values(void *mem_ctx, const struct nc_program *program)
{
   struct nc_numbering *n = rzalloc(mem_ctx, struct nc_numbering);
   n->program = program;
   n->ways = rzalloc_size(n, program->num_ops);
   n->values = ralloc_array(n, struct nc_numbered_value, program->num_registers);
   n->items = rzalloc_array(n, struct nc_numbered_op, program->num_ops);
   n->numbers = nc_multiset_create(n, program->num_ops);

   find_ways_by_constants(n);
   n->coverage = nc_find_coverage(n, program, n->ways);
   number_constants(n);
   number_ops(n);
   return n;
}

void
nc_drop_dead_ops(struct nc_numbering *numbering, struct util_dynarray *ops)
{
   if (ops->size && !numbering->has_known_bits) {
      numbering->has_known_bits = true;
      find_ways_by_known_bits(numbering);
      numbering->coverage = nc_find_coverage(numbering, numbering->program, numbering->ways);
   }

   uint32_t *kept = ops->data;
   util_dynarray_foreach(ops, uint32_t, at) {
      if (numbering->coverage[*at] == NC_REACHED)
         *kept++ = *at;
   }
   ops->size = (char *)kept - (char *)ops->data;
}
