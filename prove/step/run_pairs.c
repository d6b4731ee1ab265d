/* SPDX-License-Identifier: MIT */

/* A run's data flow has been through its loops and its memory, so unlike a proof this needs no
 * likeness between the two shaders. Whatever it loses track of stays as it was in the run.
 */

#include "prove/step/run_pairs.h"

#include "interp/coverage.h"

/* A buffer can be made this large for an address that the solver has moved. */
#define GROWN_BUFFER_SIZE 32768

enum event_key {
   KEY_STORED_BYTE = 1,
   KEY_ADDRESS,
   KEY_BRANCH,
   KEY_OBSTACLE,
};

static struct nc_expr *
input_expr(struct nc_symbolic_runs *r, const struct nc_flow_node *node)
{
   struct nc_expr *whole = NULL;
   for (unsigned i = 0; i < node->input.size; i++) {
      const struct nc_input_byte byte = {node->input.arg, node->input.offset + i,
                                         node->bits >> 8 * i};
      const uint64_t name = (uint64_t)byte.input << 32 | byte.offset;
      if (!_mesa_hash_table_u64_search(r->bytes, name)) {
         struct nc_input_byte *kept = linear_alloc(r->all->arena, struct nc_input_byte);
         *kept = byte;
         _mesa_hash_table_u64_insert(r->bytes, name, kept);
      }

      struct nc_expr *expr = nc_expr_variable(r->all, name, 8);
      whole = whole ? nc_expr_concat(r->all, whole, expr) : expr;
   }
   return whole;
}

static struct nc_expr *
value_of(struct nc_symbolic_runs *r, unsigned side, uint32_t node, uint64_t bits, unsigned bit_size)
{
   return node && r->nodes[side][node]
             ? nc_expr_resize(r->all, r->nodes[side][node], bit_size, false)
             : nc_expr_constant(r->all, bits, bit_size);
}

static struct nc_expr *
operand_of(struct nc_symbolic_runs *r, unsigned side, const struct nc_flow_node *node, unsigned src,
           unsigned bit_size)
{
   return value_of(r, side, node->srcs[src], node->src_bits[src], bit_size);
}

static struct nc_expr *
index_expr(struct nc_symbolic_runs *r, unsigned side, const struct nc_flow_node *node,
           const struct nc_op *op)
{
   const unsigned size = util_bitcount64(op->mask);
   struct nc_expr *index =
      nc_expr_resize(r->all, operand_of(r, side, node, 1, op->bit_size), size, true);
   return nc_expr_op(
      r->all, nir_op_iadd, operand_of(r, side, node, 0, size),
      nc_expr_op(r->all, nir_op_imul, index, nc_expr_constant(r->all, op->src[2], size)));
}

/* NULL for what is to stay as it was. */
static struct nc_expr *
node_expr(struct nc_symbolic_runs *r, unsigned side, const struct nc_flow_node *node)
{
   const struct nc_program *program = r->runs->programs[side];
   const struct nc_op *op = &program->ops[node->op];
   if (!node->op)
      return input_expr(r, node);
   if (op->code == NC_OP_INDEX)
      return index_expr(r, side, node, op);
   if (op->code > NC_OP_ALU_VECTOR)
      return NULL;

   const nir_alu_instr *alu = nir_instr_as_alu(nc_op_instr(program, node->op));
   const nir_op_info *info = &nir_op_infos[alu->op];
   struct nc_expr *operands[NC_FLOW_SRCS];
   unsigned count = 0;
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (op->code == NC_OP_ALU_VECTOR && !info->input_sizes[i] && alu->def.num_components > 1)
         return NULL;
      for (unsigned c = 0; c < MAX2(info->input_sizes[i], 1); c++, count++) {
         if (count == NC_FLOW_SRCS)
            return NULL;
         operands[count] = operand_of(r, side, node, count, alu->src[i].src.ssa->bit_size);
      }
   }
   return nc_expr_instr(r->all, program->shader, alu, node->component, count, operands);
}

static void
take_side(struct nc_symbolic_runs *r, unsigned side)
{
   r->all->side = side ? NC_BUILT_LATER : NC_BUILT_EARLIER;
}

static void
build_nodes(struct nc_symbolic_runs *r, unsigned side)
{
   const struct nc_dataflow *flow = r->runs->flows[side];
   const unsigned count = util_dynarray_num_elements(&flow->nodes, struct nc_flow_node);
   r->nodes[side] = rzalloc_array(r, struct nc_expr *, count);
   take_side(r, side);
   for (unsigned i = 1; i < count; i++)
      r->nodes[side][i] = node_expr(r, side, nc_flow_node(flow, i));
}

static uint64_t
key_of(enum event_key kind, const struct nc_flow_event *event, uint64_t detail)
{
   return nc_name_join((uint64_t)event->invocation << 32 | (uint32_t)(event->region << 3) | kind,
                       detail);
}

static void
suspect(struct nc_symbolic_runs *r, enum event_key kind, uint32_t op,
        const struct nc_flow_event *event, struct nc_expr *earlier, struct nc_expr *later)
{
   if (earlier != later) {
      nc_append(
         &r->suspects, struct nc_suspect,
         ((struct nc_suspect){{earlier, later}, event, (uint64_t)op << 8 | !event << 4 | kind}));
   }
}

static struct nc_expr *
stored_value(struct nc_symbolic_runs *r, unsigned side, const struct nc_flow_event *event)
{
   take_side(r, side);
   return value_of(r, side, event->node, event->bits, 8 * event->size);
}

static struct nc_expr *
stored_byte(struct nc_symbolic_runs *r, unsigned side, const struct nc_flow_event *event,
            uint32_t offset)
{
   struct nc_expr *value = stored_value(r, side, event);
   struct nc_expr *shift = nc_expr_constant(r->all, 8ull * (offset - event->offset), 32);
   return nc_expr_resize(r->all, nc_expr_op(r->all, nir_op_ushr, value, shift), 8, false);
}

/* By invocation and byte, the last store. */
static struct hash_table_u64 *
find_last_stores(struct nc_symbolic_runs *r, unsigned side)
{
   struct hash_table_u64 *last = _mesa_hash_table_u64_create(r);
   util_dynarray_foreach(&r->runs->flows[side]->events, struct nc_flow_event, event) {
      for (unsigned i = 0; event->is_output && i < event->size; i++)
         _mesa_hash_table_u64_insert(last, key_of(KEY_STORED_BYTE, event, event->offset + i),
                                     event);
   }
   return last;
}

static void
pair_stores(struct nc_symbolic_runs *r)
{
   struct hash_table_u64 *last[] = {find_last_stores(r, 0), find_last_stores(r, 1)};
   util_dynarray_foreach(&r->runs->flows[0]->events, struct nc_flow_event, event) {
      for (uint32_t at = event->offset; event->is_output && at < event->offset + event->size;
           at++) {
         const uint64_t key = key_of(KEY_STORED_BYTE, event, at);
         const struct nc_flow_event *other = _mesa_hash_table_u64_search(last[1], key);
         if (!other || _mesa_hash_table_u64_search(last[0], key) != event ||
             !(event->node | other->node))
            continue;

         const bool whole = other->offset == event->offset && other->size == event->size;
         struct nc_expr *earlier = whole ? stored_value(r, 0, event) : stored_byte(r, 0, event, at);
         struct nc_expr *later = whole ? stored_value(r, 1, other) : stored_byte(r, 1, other, at);
         suspect(r, KEY_STORED_BYTE, event->op ^ (whole ? 0 : at - event->offset) << 24, event,
                 earlier, later);
         if (whole)
            break;
      }
   }
}

/* The offset in its region to which other inputs would take an access, in 64 bits. */
static struct nc_expr *
offset_of(struct nc_symbolic_runs *r, unsigned side, const struct nc_flow_event *event)
{
   struct nc_expressions *all = r->all;
   const uint32_t node = event->origin.event;
   const uint64_t bits = nc_flow_node(r->runs->flows[side], node)->bits;

   take_side(r, side);
   struct nc_expr *scaled = nc_expr_op(all, nir_op_imul, value_of(r, side, node, bits, 64),
                                       nc_expr_constant(all, event->origin.unit, 64));
   struct nc_expr *offset =
      nc_expr_op(all, nir_op_iadd, scaled,
                 nc_expr_constant(all, event->offset - bits * event->origin.unit, 64));
   return event->is_global
             ? offset
             : nc_expr_op(all, nir_op_iand, offset, nc_expr_constant(all, UINT32_MAX, 64));
}

static struct nc_expr *
stays_below(struct nc_symbolic_runs *r, const struct nc_flow_event *event, uint32_t high)
{
   struct nc_expressions *all = r->all;
   struct nc_expr *offset = offset_of(r, 0, event);
   return nc_expr_op(all, nir_op_uge, nc_expr_constant(all, high - event->low - event->size, 64),
                     nc_expr_op(all, nir_op_isub, offset, nc_expr_constant(all, event->low, 64)));
}

static bool
is_in_buffer(const struct nc_flow_event *event)
{
   return event->region % 8 == NC_REGION_BUFFER;
}

/* Lists under one key all accesses of an invocation to one place. */
static uint64_t
address_key(const struct nc_flow_event *event)
{
   return key_of(KEY_ADDRESS, event, (uint64_t)event->offset << 1 | event->is_store);
}

static void
pair_addresses(struct nc_symbolic_runs *r)
{
   struct hash_table_u64 *later = _mesa_hash_table_u64_create(r);
   util_dynarray_foreach(&r->runs->flows[1]->events, struct nc_flow_event, event) {
      if (!event->origin.event)
         continue;
      _mesa_hash_table_u64_insert(later, address_key(event), event);
      _mesa_hash_table_u64_insert(
         later, nc_name_join(address_key(event), offset_of(r, 1, event)->hash), event);
   }

   util_dynarray_foreach(&r->runs->flows[0]->events, struct nc_flow_event, event) {
      if (!event->origin.event)
         continue;
      struct nc_expr *offset = offset_of(r, 0, event);
      const struct nc_flow_event *other = _mesa_hash_table_u64_search(later, address_key(event));
      /* Other memory is often done away with. */
      if (_mesa_hash_table_u64_search(later, nc_name_join(address_key(event), offset->hash)) ||
          (!other && !is_in_buffer(event)))
         continue;

      struct nc_expr *valid = stays_below(
         r, event, is_in_buffer(event) ? MAX2(event->high, GROWN_BUFFER_SIZE) : event->high);
      struct nc_expr *earlier = nc_expr_guarded(r->all, valid, offset);
      take_side(r, 1);
      struct nc_expr *moved =
         other ? offset_of(r, 1, other) : nc_expr_constant(r->all, event->offset, 64);
      suspect(r, KEY_ADDRESS, event->op, event, earlier, nc_expr_guarded(r->all, valid, moved));
   }
}

static struct nc_expr *
goes_same_way(struct nc_symbolic_runs *r, unsigned side, const struct nc_flow_event *branch)
{
   take_side(r, side);
   struct nc_expr *condition = value_of(r, side, branch->node, branch->bits != 0, 1);
   return branch->bits ? condition : nc_expr_not(r->all, condition);
}

/* A condition that both sides compute, whether they branch on it or not, is left out. */
static bool
is_changed_branch(const struct nc_symbolic_runs *r, unsigned side,
                  const struct nc_flow_event *event)
{
   const struct nc_expr *condition = event->size ? NULL : r->nodes[side][event->node];
   return condition && condition->sides != NC_BUILT_BY_BOTH;
}

/* The key of an invocation's first changed branch, then of its second, and so on. */
static uint64_t
next_branch_key(struct hash_table_u64 *counts, const struct nc_flow_event *event)
{
   const uintptr_t count = (uintptr_t)_mesa_hash_table_u64_search(counts, event->invocation);
   _mesa_hash_table_u64_insert(counts, event->invocation, (void *)(count + 1));
   return key_of(KEY_BRANCH, event, count);
}

/* A branch that has no counterpart is held against "always". */
static void
pair_branches(struct nc_symbolic_runs *r)
{
   struct hash_table_u64 *later = _mesa_hash_table_u64_create(r);
   struct hash_table_u64 *counts[] = {_mesa_hash_table_u64_create(r),
                                      _mesa_hash_table_u64_create(r)};
   struct nc_expr *always = nc_expr_constant(r->all, 1, 1);
   util_dynarray_foreach(&r->runs->flows[1]->events, struct nc_flow_event, event) {
      if (is_changed_branch(r, 1, event))
         _mesa_hash_table_u64_insert(later, next_branch_key(counts[1], event), event);
   }

   util_dynarray_foreach(&r->runs->flows[0]->events, struct nc_flow_event, event) {
      if (!is_changed_branch(r, 0, event))
         continue;
      const uint64_t key = next_branch_key(counts[0], event);
      const struct nc_flow_event *other = _mesa_hash_table_u64_search(later, key);
      _mesa_hash_table_u64_remove(later, key);
      struct nc_expr *earlier = goes_same_way(r, 0, event);
      suspect(r, KEY_BRANCH, event->op, event, earlier,
              other ? goes_same_way(r, 1, other) : always);
   }

   _mesa_hash_table_u64_clear(counts[1]);
   util_dynarray_foreach(&r->runs->flows[1]->events, struct nc_flow_event, event) {
      if (is_changed_branch(r, 1, event) &&
          _mesa_hash_table_u64_search(later, next_branch_key(counts[1], event)))
         suspect(r, KEY_BRANCH, event->op, NULL, always, goes_same_way(r, 1, event));
   }
}

static void
add_obstacles(struct nc_symbolic_runs *r, unsigned side)
{
   util_dynarray_foreach(&r->runs->flows[side]->events, struct nc_flow_event, event) {
      if (!event->size && r->runs->obstacles[side][event->op]) {
         suspect(r, KEY_OBSTACLE, event->op, side ? NULL : event, nc_expr_constant(r->all, 1, 1),
                 goes_same_way(r, side, event));
      }
   }
}

struct nc_symbolic_runs *
nc_pair_runs(struct nc_expressions *all, const struct nc_run_pair *runs)
{
   struct nc_symbolic_runs *r = ralloc(all, struct nc_symbolic_runs);
   *r = (struct nc_symbolic_runs){all, runs, .bytes = _mesa_hash_table_u64_create(r),
                                  .suspects = nc_array(r)};
   build_nodes(r, 0);
   build_nodes(r, 1);
   pair_branches(r);
   pair_stores(r);
   pair_addresses(r);
   add_obstacles(r, 0);
   add_obstacles(r, 1);
   return r;
}

struct nc_expr *
nc_event_recurs(struct nc_symbolic_runs *r, const struct nc_flow_event *event)
{
   return !event->size          ? goes_same_way(r, 0, event)
          : event->origin.event ? stays_below(r, event, event->high)
                                : nc_expr_constant(r->all, 1, 1);
}
