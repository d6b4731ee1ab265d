/* SPDX-License-Identifier: MIT */

/* Builds an expression that one of Mesa's algebraic rules looks for. Sizes that the pattern leaves
 * open are passed down from its root. Where they cannot agree a conversion goes in, which spoils
 * the match but keeps the kernel valid.
 */

#include "fuzz/gen/gen.h"
#include "fuzz/gen/tables/rules.h"

struct instance {
   struct nc_gen *g;
   const struct nc_node *node; /* the next one */
   unsigned bit_size;          /* wherever the pattern leaves it open */
   struct nc_operand variables[NC_MAX_RULE_VARIABLES];
};

static const struct nc_node *
skip_tree(const struct nc_node *node)
{
   for (unsigned left = 1; left; left--, node++)
      left += node->type == NC_NODE_OPERATION ? nir_op_infos[node->index].num_inputs : 0;
   return node;
}

/* The size that the tree at `node` must have, or 0 if it is free. */
static unsigned forced_size(const struct instance *in, const struct nc_node *node);

/* The same for an operation's unsized sources. */
static unsigned
forced_source_size(const struct instance *in, const struct nc_node *node)
{
   const nir_op_info *info = &nir_op_infos[node->index];
   node++;
   for (unsigned i = 0; i < info->num_inputs; i++, node = skip_tree(node)) {
      const unsigned size =
         nir_alu_type_get_type_size(info->input_types[i]) ? 0 : forced_size(in, node);
      if (size)
         return size;
   }
   return 0;
}

static unsigned
forced_size(const struct instance *in, const struct nc_node *node)
{
   if (node->bit_size || node->type == NC_NODE_NUMBER)
      return node->bit_size;
   if (node->type != NC_NODE_OPERATION)
      return in->variables[node->index].def ? in->variables[node->index].def->bit_size : 0;
   const unsigned size = nir_alu_type_get_type_size(nir_op_infos[node->index].output_type);
   return size ? size : forced_source_size(in, node);
}

static struct nc_operand
fit(struct nc_gen *g, struct nc_operand value, unsigned bit_size, unsigned width)
{
   if (value.def->num_components != width)
      value.def = nir_replicate(&g->b, nir_channel(&g->b, value.def, 0), width);
   if (value.def->bit_size == bit_size)
      return value;

   if (bit_size == 1)
      value.def = nir_i2b(&g->b, value.def);
   else if (value.def->bit_size == 1)
      value.def = nir_b2iN(&g->b, value.def, bit_size);
   else
      value.def = nir_u2uN(&g->b, value.def, bit_size);
   value.kind = bit_size == 1 ? nir_type_bool : nir_type_int;
   return value;
}

/* Rules ask that a variable be in some range, which range analysis must be able to see. */
static struct nc_operand
constrain(struct nc_gen *g, struct nc_operand value)
{
   static const nir_op of_float[] = {nir_op_fabs, nir_op_fsat, nir_op_ffloor, nir_op_fneg};
   static const nir_op of_int[] = {nir_op_iand, nir_op_umin, nir_op_ior, nir_op_imax};
   if (value.kind == nir_type_float) {
      value.def = nir_build_alu1(&g->b, nc_pick(g->stream, of_float), value.def);
   } else if (value.kind == nir_type_int) {
      nir_def *bound = nc_gen_constant(g, nir_type_int, value.def->bit_size, 1);
      value.def = nir_build_alu2(&g->b, nc_pick(g->stream, of_int), value.def, bound);
   }
   return value;
}

static struct nc_operand
build_leaf(struct instance *in, const struct nc_node *node, nir_alu_type kind, unsigned bit_size,
           unsigned width)
{
   struct nc_gen *g = in->g;
   if (node->type == NC_NODE_NUMBER) {
      nir_def *number =
         node->is_float && bit_size >= 16
            ? nir_imm_floatN_t(&g->b, node->real, bit_size)
            : nir_imm_intN_t(&g->b, node->integer & BITFIELD64_MASK(bit_size), bit_size);
      return (struct nc_operand){number, kind, false};
   }

   struct nc_operand *variable = &in->variables[node->index];
   if (variable->def)
      return *variable;
   if (node->type == NC_NODE_CONSTANT_VARIABLE) {
      *variable = (struct nc_operand){nc_gen_constant(g, kind, bit_size, width), kind, false};
   } else {
      *variable = nc_gen_value(g, kind, bit_size, width);
      if (nc_one_in(g->stream, 4))
         *variable = constrain(g, *variable);
   }
   return *variable;
}

static struct nc_operand build(struct instance *in, nir_alu_type kind, unsigned bit_size,
                               unsigned width);

/* `bit_size` is what the parent wants, or 0. */
static struct nc_operand
build_operation(struct instance *in, nir_alu_type kind, unsigned bit_size, unsigned width)
{
   struct nc_gen *g = in->g;
   const struct nc_node *node = in->node++;
   const nir_op op = node->index;
   const nir_op_info *info = &nir_op_infos[op];
   unsigned size = nir_alu_type_get_type_size(info->output_type) ? 0 : bit_size;
   size = size ? size : forced_source_size(in, node);
   size = size ? size : in->bit_size;
   size = nc_gen_fitting_size(g, op, size);

   nir_def *defs[NIR_ALU_MAX_INPUTS];
   bool rounded = nc_op_rounds(op);
   for (unsigned i = 0; i < info->num_inputs; i++) {
      const unsigned own_size = nir_alu_type_get_type_size(info->input_types[i]);
      const unsigned its_size = own_size ? own_size : size;
      nir_alu_type its_kind = op == nir_op_bcsel && i ? kind : nc_gen_kind_of(info->input_types[i]);
      if (!nc_gen_has_type(g, its_kind, its_size))
         its_kind = its_size == 1 ? nir_type_bool : nir_type_int;

      const unsigned its_width = info->input_sizes[i] ? info->input_sizes[i] : width;
      const unsigned fields = i == 1 ? nc_op_fields(op, size) : 0;
      if (fields && in->node->type != NC_NODE_OPERATION && in->node->type != NC_NODE_NUMBER &&
          !in->variables[in->node->index].def) {
         in->variables[in->node->index] = (struct nc_operand){
            nir_imm_intN_t(&g->b, nc_choose(g->stream, fields), size), nir_type_int, false};
      }
      const struct nc_operand src =
         fit(g, build(in, its_kind, its_size, its_width), its_size, its_width);
      defs[i] = src.def;
      rounded |= src.rounded;
   }

   nir_def *def = nir_build_alu_src_arr(&g->b, op, defs);
   return (struct nc_operand){
      def, def->bit_size == 1 ? nir_type_bool : nc_gen_kind_of(info->output_type), rounded};
}

static struct nc_operand
build(struct instance *in, nir_alu_type kind, unsigned bit_size, unsigned width)
{
   if (in->node->type == NC_NODE_OPERATION)
      return build_operation(in, kind, bit_size, width);
   return build_leaf(in, in->node++, kind, bit_size, width);
}

static bool
is_allowed(const struct nc_gen *g, const struct nc_rule *rule)
{
   const struct nc_node *node = &nc_rule_nodes[rule->first_node];
   for (const struct nc_node *end = skip_tree(node); node < end; node++) {
      if (node->type == NC_NODE_OPERATION && !nir_op_is_vec(node->index) &&
          !nc_gen_allows(g, node->index))
         return false;
   }
   return true;
}

/* A rule of the pass that the kernel already wishes for, or that is in focus, if there is one. */
static const struct nc_rule *
pick_rule(struct nc_gen *g)
{
   const char *pass = g->wishes.pass ? g->wishes.pass : g->focus;
   unsigned first = 0, count = 0;
   for (unsigned i = 0; pass && i < nc_num_rules; i++) {
      if (!strcmp(nc_rules[i].pass, pass) && !count++)
         first = i;
   }
   for (unsigned tries = 0; tries < 16; tries++) {
      const struct nc_rule *rule =
         &nc_rules[first + nc_choose(g->stream, count ? count : nc_num_rules)];
      if (is_allowed(g, rule))
         return rule;
   }
   return NULL;
}

void
nc_gen_rule(struct nc_gen *g)
{
   const struct nc_rule *rule = pick_rule(g);
   if (!rule)
      return;
   g->wishes.pass = rule->pass;
   if (rule->options)
      g->wishes.options = rule->options;

   struct instance in = {.g = g, .node = &nc_rule_nodes[rule->first_node]};
   in.bit_size = nc_gen_bit_size(g, nir_type_int);
   const unsigned width = nc_one_in(g->stream, 6) ? MIN2(g->usual_width, 4) : 1;
   nc_gen_keep(g, build_operation(&in, nir_type_int, in.node->bit_size, width));
}
