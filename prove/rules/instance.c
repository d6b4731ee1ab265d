/* SPDX-License-Identifier: MIT */

#include "prove/rules/instance.h"

#include "interp/value.h"
#include "prove/opcodes.h"

struct reader {
   struct nc_rule_instance *instance;
   const struct nc_rule_node *next;
   const uint8_t *sizes;
   bool in_search;
};

/* Returns nir_num_opcodes for a conversion to a size that there is none to. */
static nir_op
opcode_at_size(unsigned search_op, unsigned bit_size)
{
   nir_op op = search_op <= nir_last_opcode ? search_op : 0;
   while (search_op > nir_last_opcode && op < nir_num_opcodes &&
          (nir_search_op_for_nir_op(op) != search_op ||
           nir_alu_type_get_type_size(nir_op_infos[op].output_type) != bit_size))
      op++;
   return op;
}

static bool
is_listed(const char *name, const char *const *prefixes)
{
   while (*prefixes && !nc_starts_with(name, *prefixes))
      prefixes++;
   return *prefixes;
}

static void
note_opcode(struct reader *r, const struct nc_pattern *p)
{
   static const char *const approximate[] = {
      "fdiv", "frcp", "frsq", "fsqrt", "fexp2", "flog2", "fpow",         "fsin",         "fcos",
      "flrp", "fdot", "fdph", "fsum",  "fmod",  "frem",  "unpack_unorm", "unpack_snorm", NULL};
   static const char *const rounding[] = {"fadd", "fsub",  "fmul",  "ffma",  "ffract",
                                          "f2f",  "i2f16", "u2f16", "ldexp", NULL};
   struct nc_rule_instance *instance = r->instance;
   const nir_op_info *info = &nir_op_infos[p->op];
   instance->rounds |= is_listed(info->name, rounding);
   if (nir_alu_type_get_base_type(info->output_type) == nir_type_float)
      instance->float_sizes |= p->bit_size;
   if (strstr(info->name, "pack_half"))
      instance->float_sizes |= 16;
   if (r->in_search) {
      instance->is_inexact |= p->node->flags & NC_RULE_INEXACT || strstr(info->name, "2fmp");
      instance->is_approximate |= is_listed(info->name, approximate);
      instance->has_ffma |= nc_starts_with(info->name, "ffma");
   }
}

static unsigned
strictest_controls(unsigned flags)
{
   return nir_fp_no_fast_math & ~((flags & NC_RULE_INEXACT ? nir_fp_exact : 0) |
                                  (flags & NC_RULE_NSZ ? nir_fp_preserve_signed_zero : 0) |
                                  (flags & NC_RULE_NNAN ? nir_fp_preserve_nan : 0) |
                                  (flags & NC_RULE_NINF ? nir_fp_preserve_inf : 0));
}

static void
note_variable(struct reader *r, const struct nc_pattern *p)
{
   struct nc_rule_instance *instance = r->instance;
   struct nc_rule_variable *variable = &instance->variables[p->node->index];
   variable->is_float |= p->use == nir_type_float && p->bit_size >= 16;
   if (!r->in_search)
      return;
   if (!variable->bit_size)
      variable->uses = nc_array(instance);
   nc_append(&variable->uses, const struct nc_pattern *, p);
   variable->bit_size = p->bit_size;
   variable->components = MAX2(variable->components, p->components);
   variable->is_constant |= p->node->flags & NC_RULE_CONSTANT;
   instance->num_variables = MAX2(instance->num_variables, p->node->index + 1u);
}

static const struct nc_pattern *
read_pattern(struct reader *r, const struct nc_pattern *parent, nir_alu_type use)
{
   struct nc_rule_instance *instance = r->instance;
   const struct nc_rule_node *node = r->next++;
   struct nc_pattern *p = rzalloc(instance, struct nc_pattern);
   *p = (struct nc_pattern){
      .node = node,
      .bit_size = node->bit_size > 0 ? node->bit_size : r->sizes[-1 - node->bit_size],
      .components = node->components,
      .condition = node->condition < 0 ? ""
                   : node->type == NC_RULE_EXPRESSION
                      ? nc_expression_condition_names[node->condition]
                      : nc_variable_condition_names[node->condition],
      .parent = parent,
      .use = use,
      .bits = node->data,
      .op = nir_num_opcodes,
   };
   if (use == nir_type_float)
      instance->float_sizes |= p->bit_size;
   instance->is_ill_typed |=
      (use == nir_type_float || node->type == NC_RULE_FLOAT) && p->bit_size < 16;

   if (node->type == NC_RULE_VARIABLE)
      note_variable(r, p);
   if (node->type == NC_RULE_FLOAT && p->bit_size >= 16)
      p->bits = nc_float_bits(nc_float(node->data, 64), p->bit_size);
   p->bits &= nc_mask(p->bit_size);
   if (node->type != NC_RULE_EXPRESSION)
      return p;

   p->op = opcode_at_size(node->index, p->bit_size);
   if (p->op == nir_num_opcodes) {
      instance->is_ill_typed = true;
      p->op = nir_op_mov;
   }
   p->fp_math_ctrl = strictest_controls(node->flags);
   p->num_srcs = nir_op_infos[p->op].num_inputs;
   note_opcode(r, p);
   for (unsigned i = 0; i < p->num_srcs; i++)
      p->srcs[i] =
         read_pattern(r, p, nir_alu_type_get_base_type(nir_op_infos[p->op].input_types[i]));
   return p;
}

static const uint8_t *
open_sizes(const struct nc_algebraic_rule *rule, unsigned index)
{
   return &nc_algebraic_sizes[rule->first_size + index * rule->num_open_sizes];
}

struct nc_rule_instance *
nc_rule_instance_create(void *mem_ctx, const struct nc_algebraic_rule *rule, unsigned index)
{
   struct nc_rule_instance *instance = rzalloc(mem_ctx, struct nc_rule_instance);
   struct reader r = {instance, &nc_algebraic_nodes[rule->first_node], open_sizes(rule, index),
                      true};
   instance->rule = rule;
   instance->search = read_pattern(&r, NULL, nir_type_invalid);
   r.in_search = false;
   instance->replace = read_pattern(&r, NULL, nir_type_invalid);
   if (strstr(instance->search->condition, "used_as_float"))
      instance->float_sizes |= instance->search->bit_size;
   instance->is_inexact &= instance->float_sizes != 0;
   return instance;
}

char *
nc_rule_instance_name(void *mem_ctx, const struct nc_algebraic_rule *rule, unsigned index)
{
   char *name =
      ralloc_asprintf(mem_ctx, "%s/%s", rule->pass, rule->variants ? rule->text : rule->file);
   for (unsigned i = 0; rule->num_instances && i < rule->num_open_sizes; i++)
      ralloc_asprintf_append(&name, "%s%u%s", i ? " " : " [", open_sizes(rule, index)[i],
                             i + 1 == rule->num_open_sizes ? "]" : "");
   return name;
}

unsigned
nc_pattern_component(const struct nc_rule_instance *instance, const struct nc_pattern *pattern,
                     unsigned component)
{
   const struct nc_rule_node *node = pattern->node;
   if (node->type == NC_RULE_EXPRESSION)
      return MIN2(node->data ? node->data - 1 : component, pattern->components - 1);
   if (node->type != NC_RULE_VARIABLE)
      return 0;
   component = node->data >> 4 * component & 0xf;
   return component < instance->variables[node->index].components ? component : 0;
}

const char *
nc_rule_options(const struct nc_algebraic_rule *rule, unsigned float_mode)
{
   const struct nc_rule_variant *variant = rule->variants;
   while (variant->options && (float_mode & variant->tested_modes) != variant->set_modes)
      variant++;
   return variant->options;
}

/* `control` is for 16 bits, and Mesa has the other sizes in the next two bits. */
static unsigned
for_sizes(unsigned control, unsigned sizes)
{
   return control * (sizes / 16);
}

static unsigned
mode_with(unsigned flushed, unsigned truncated)
{
   const unsigned all = 16 + 32 + 64;
   return for_sizes(FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP16, flushed) |
          for_sizes(FLOAT_CONTROLS_DENORM_PRESERVE_FP16, all - flushed) |
          for_sizes(FLOAT_CONTROLS_ROUNDING_MODE_RTZ_FP16, truncated) |
          for_sizes(FLOAT_CONTROLS_ROUNDING_MODE_RTE_FP16, all - truncated);
}

unsigned
nc_rule_float_modes(const struct nc_rule_instance *instance, unsigned *modes)
{
   /* First the plainest mode that the rule allows, and then that with more sizes flushed or
    * truncated.
    */
   unsigned count = 0, flushed = 0, truncated = 0;
   for (unsigned i = 0; i < 64 && !count; i++) {
      flushed = i % 8 * 16;
      truncated = i / 8 * 16;
      if (nc_rule_options(instance->rule, mode_with(flushed, truncated)))
         modes[count++] = mode_with(flushed, truncated);
   }
   if (!count) {
      modes[0] = instance->rule->variants->set_modes;
      return 1;
   }

   for (unsigned i = 0; i < 16; i++) {
      const unsigned sizes = i % 8 * 16;
      const bool truncates = i >= 8;
      if (!sizes || sizes & ~instance->float_sizes || sizes & (truncates ? truncated : flushed) ||
          (truncates && !instance->rounds))
         continue;
      const unsigned mode =
         truncates ? mode_with(flushed, truncated | sizes) : mode_with(flushed | sizes, truncated);
      if (nc_rule_options(instance->rule, mode))
         modes[count++] = mode;
   }
   return count;
}

bool
nc_passes_through(nir_op op, unsigned src)
{
   return nir_op_is_vec_or_mov(op) ||
          (src && nir_op_is_selection(op) && nir_op_infos[op].output_type == nir_type_uint);
}

bool
nc_gives_float(const struct nc_pattern *p)
{
   bool any = p->node->type == NC_RULE_FLOAT ||
              (p->node->type == NC_RULE_EXPRESSION &&
               nir_alu_type_get_base_type(nir_op_infos[p->op].output_type) == nir_type_float);
   for (unsigned i = 0; i < p->num_srcs; i++)
      any |= nc_passes_through(p->op, i) && nc_gives_float(p->srcs[i]);
   return any;
}

bool
nc_has_opcode(const struct nc_pattern *p, const char *prefix)
{
   bool any = p->num_srcs && nc_starts_with(nir_op_infos[p->op].name, prefix);
   for (unsigned i = 0; i < p->num_srcs; i++)
      any |= nc_has_opcode(p->srcs[i], prefix);
   return any;
}
