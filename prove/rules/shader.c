/* SPDX-License-Identifier: MIT */

#include "prove/rules/shader.h"

#include "interp/value.h"
#include "prove/rules/conditions.h"

#include <inttypes.h>

#define INPUT 0
#define OUTPUT 1
/* The input starts with 1.0 and -0.0, which no pass can know, and then has the variables. */
#define ONE_OFFSET(bit_size) ((bit_size) / 8)
#define ZERO_OFFSET(bit_size) (16 + (bit_size) / 8)
#define FIRST_VARIABLE 32

struct builder {
   nir_builder b;
   const struct nc_rule_instance *instance;
   unsigned controls; /* that an instruction may have */
   nir_def *variables[NIR_SEARCH_MAX_VARIABLES];
};

static unsigned
stored_bytes(unsigned bit_size)
{
   return bit_size == 1 ? 4 : bit_size / 8;
}

static bool
is_loaded(const struct nc_rule_variable *variable)
{
   return nc_origin_of(variable) <= NC_FROM_FLOAT_OPCODE;
}

static unsigned
offset_of(const struct nc_rule_instance *instance, unsigned index)
{
   unsigned offset = FIRST_VARIABLE;
   for (const struct nc_rule_variable *v = instance->variables; v < instance->variables + index;
        v++)
      offset += is_loaded(v) ? align(v->components * stored_bytes(v->bit_size), 8) : 0;
   return offset;
}

static nir_def *
load(nir_builder *b, unsigned components, unsigned bit_size, unsigned offset)
{
   const unsigned bytes = stored_bytes(bit_size);
   nir_def *slot = nir_imm_int(b, INPUT);
   nir_def *def =
      nir_load_ssbo(b, components, 8 * bytes, slot, nir_imm_int(b, offset), .align_mul = bytes);
   return bit_size == 1 ? nir_b2b1(b, def) : def;
}

static void
store(nir_builder *b, nir_def *value, unsigned offset)
{
   value = value->bit_size == 1 ? nir_b2b32(b, value) : value;
   nir_def *slot = nir_imm_int(b, OUTPUT);
   nir_store_ssbo(b, value, slot, nir_imm_int(b, offset), .align_mul = value->bit_size / 8);
}

/* An instruction of its own, which nir_mov() would leave out. */
static nir_def *
copy(nir_builder *b, nir_def *def)
{
   return nir_build_alu1(b, nir_op_mov, def);
}

static nir_def *
build_variable(struct builder *r, unsigned index, const uint64_t *values)
{
   nir_builder *b = &r->b;
   const struct nc_rule_variable *variable = &r->instance->variables[index];
   const unsigned size = variable->bit_size, components = variable->components;
   const enum nc_origin origin = nc_origin_of(variable);
   if (origin == NC_FROM_UNDEF)
      return nir_undef(b, components, size);
   if (is_loaded(variable)) {
      nir_def *def = load(b, components, size, offset_of(r->instance, index));
      return origin == NC_FROM_FLOAT_OPCODE && size >= 16
                ? nir_fmul(b, def, load(b, 1, size, ONE_OFFSET(size)))
                : def;
   }

   nir_const_value constants[NIR_MAX_VEC_COMPONENTS];
   for (unsigned c = 0; c < components; c++)
      constants[c] = nir_const_value_for_raw_uint(values[c], size);
   /* Behind a copy, it is no match for the rules about constants. */
   nir_def *def = nir_build_imm(b, components, size, constants);
   return origin == NC_FROM_ANALYSIS ? copy(b, def) : def;
}

static nir_def *
build_pattern(struct builder *r, const struct nc_pattern *p)
{
   nir_builder *b = &r->b;
   if (p->node->type == NC_RULE_VARIABLE)
      return r->variables[p->node->index];
   if (p->node->type != NC_RULE_EXPRESSION)
      return nir_imm_intN_t(b, p->bits, p->bit_size);

   nir_alu_instr *alu = nir_alu_instr_create(b->shader, p->op);
   bool needs_second_use = false;
   for (unsigned i = 0; i < p->num_srcs; i++) {
      alu->src[i].src = nir_src_for_ssa(build_pattern(r, p->srcs[i]));
      for (unsigned c = 0; c < NIR_MAX_VEC_COMPONENTS; c++)
         alu->src[i].swizzle[c] = nc_pattern_component(r->instance, p->srcs[i], c);
      needs_second_use |= !strcmp(p->srcs[i]->condition, "has_multiple_uses");
   }
   nir_def_init(&alu->instr, &alu->def, p->components, p->bit_size);
   nc_set_float_controls(b, p->fp_math_ctrl & r->controls);
   nc_alu_set_float_flags(alu, nc_alu_float_flags(b));
   alu->no_signed_wrap = !strcmp(p->condition, "no_signed_wrap");
   alu->no_unsigned_wrap = !strcmp(p->condition, "no_unsigned_wrap");
   nir_builder_instr_insert(b, &alu->instr);
   if (needs_second_use)
      store(b, &alu->def, 0);
   return &alu->def;
}

static void
use_result(struct builder *r, nir_def *def, enum nc_use use)
{
   nir_builder *b = &r->b;
   /* The interpreter would take an 8-bit float for an integer, and mind the bits of a NaN. */
   for (nir_op op = 0; op < nir_num_opcodes &&
                       nc_starts_with(nir_op_infos[r->instance->search->op].name, "f2e4m3fn");
        op++) {
      if (!strcmp(nir_op_infos[op].name, "e4m3fn2f"))
         def = nir_build_alu1(b, op, def);
   }
   if (use == NC_USE_IN_IF && def->bit_size == 1 && def->num_components == 1) {
      nir_push_if(b, def);
      store(b, nir_imm_int(b, 1), 0);
      nir_pop_if(b, NULL);
      return;
   }
   nc_set_float_controls(b, r->controls &
                               ~(use == NC_USE_AS_FLOAT_NSZ ? nir_fp_preserve_signed_zero : 0));
   if (use == NC_USE_LOW_8 || use == NC_USE_LOW_16)
      def = nir_u2uN(b, def, use == NC_USE_LOW_8 ? 8 : 16);
   else if (use != NC_USE_ALL && use != NC_USE_IN_IF && def->bit_size >= 16)
      def = nir_fadd(b, def, load(b, 1, def->bit_size, ZERO_OFFSET(def->bit_size)));
   store(b, def, 0);
}

struct nc_stage
nc_rule_shader(void *mem_ctx, const struct nc_rule_instance *instance,
               const struct nc_rule_input *input, const nir_shader_compiler_options *options)
{
   struct builder r = {nir_builder_init_simple_shader(MESA_SHADER_COMPUTE, options, "rule"),
                       instance,
                       input->fast_math ? 0 : nir_fp_no_fast_math,
                       {0}};
   nir_shader *shader = r.b.shader;
   ralloc_steal(mem_ctx, shader);
   shader->info.internal = false;
   shader->info.workgroup_size[0] = shader->info.workgroup_size[1] =
      shader->info.workgroup_size[2] = 1;
   shader->info.num_ssbos = 2;
   shader->info.float_controls_execution_mode = instance->float_sizes ? input->float_mode : 0;
   nc_set_float_controls(&r.b, nir_fp_no_fast_math);
   for (unsigned i = 0; i < instance->num_variables; i++)
      r.variables[i] = build_variable(&r, i, input->values[i]);
   use_result(&r, build_pattern(&r, instance->search), nc_use_of(instance->search));

   struct nc_interface *interface = nc_interface_create(mem_ctx, 64);
   interface->subgroup_size = 32;
   nc_add_arg(interface, (struct nc_arg){NC_ARG_GLOBAL, "input", .align = 8},
              (struct nc_binding){.location = NC_LOCATION_SSBO, .slot = INPUT});
   nc_add_arg(interface, (struct nc_arg){NC_ARG_GLOBAL, "output", .align = 8},
              (struct nc_binding){.location = NC_LOCATION_SSBO, .slot = OUTPUT});
   return (struct nc_stage){.shader = shader, .interface = interface};
}

struct nc_launch *
nc_rule_launch(void *mem_ctx, const struct nc_rule_instance *instance,
               const struct nc_rule_input *input)
{
   struct nc_launch *launch = rzalloc(mem_ctx, struct nc_launch);
   launch->name = "counterexample";
   launch->entry = "main";
   launch->compute = (struct nc_grid){1, .global_size = {1, 1, 1}, .local_size = {1, 1, 1}};
   launch->num_inputs = 2;
   launch->inputs = rzalloc_array(launch, struct nc_input, 2);
   launch->inputs[INPUT].size = offset_of(instance, instance->num_variables);
   launch->inputs[OUTPUT].size = instance->search->components * 8;
   for (unsigned i = 0; i < 2; i++) {
      launch->inputs[i].bytes = rzalloc_size(launch, launch->inputs[i].size);
      launch->inputs[i].type = nir_type_uint32;
   }

   uint8_t *bytes = launch->inputs[INPUT].bytes;
   for (unsigned size = 16; size <= 64; size *= 2) {
      const uint64_t one = nc_float_bits(1, size), zero = nc_float_bits(-0.0, size);
      memcpy(bytes + ONE_OFFSET(size), &one, size / 8);
      memcpy(bytes + ZERO_OFFSET(size), &zero, size / 8);
   }
   for (unsigned i = 0; i < instance->num_variables; i++) {
      const struct nc_rule_variable *variable = &instance->variables[i];
      const size_t size = stored_bytes(variable->bit_size);
      for (unsigned c = 0; is_loaded(variable) && c < variable->components; c++) {
         const uint64_t value =
            variable->bit_size == 1 ? -input->values[i][c] : input->values[i][c];
         memcpy(bytes + offset_of(instance, i) + c * size, &value, size);
      }
   }
   return launch;
}

char *
nc_rule_input_text(void *mem_ctx, const struct nc_rule_instance *instance,
                   const struct nc_rule_input *input)
{
   char *text = ralloc_strdup(mem_ctx, "");
   const char *name = instance->rule->variables;
   for (unsigned i = 0; i < instance->num_variables; i++) {
      const struct nc_rule_variable *variable = &instance->variables[i];
      const int length = strcspn(name, " ");
      ralloc_asprintf_append(&text, "%s%.*s =", i ? ", " : "", length, name);
      name += length + (name[length] != '\0');
      for (unsigned c = 0; c < variable->components; c++) {
         ralloc_asprintf_append(&text, " 0x%" PRIx64, input->values[i][c]);
         if (variable->is_float)
            ralloc_asprintf_append(&text, " (%.9g)",
                                   nc_float(input->values[i][c], variable->bit_size));
      }
   }
   return text;
}

static bool
has_all_conditions(unsigned index)
{
   const nir_search_value_union *value = &nc_search_values[index];
   if (value->value.type == nir_search_value_variable)
      return value->variable.cond_index < 0 || nc_variable_conditions[value->variable.cond_index];
   if (value->value.type != nir_search_value_expression)
      return true;

   const nir_search_expression *expression = &value->expression;
   bool all = expression->cond_index < 0 || nc_expression_conditions[expression->cond_index];
   const unsigned count =
      expression->opcode <= nir_last_opcode ? nir_op_infos[expression->opcode].num_inputs : 1;
   for (unsigned i = 0; i < count; i++)
      all &= has_all_conditions(expression->srcs[i]);
   return all;
}

bool
nc_apply_rule(nir_shader *shader, uint32_t id)
{
   const struct nc_algebraic_rule *rule = nc_algebraic_rules, *end = rule + nc_num_algebraic_rules;
   while (rule < end && (rule->id != id || !rule->variants))
      rule++;
   if (rule == end || !has_all_conditions(rule->search))
      return false;

   /* Without an automaton every instruction is in state 0, and is tried. */
   static const struct per_op_table no_automaton[nir_num_search_ops];
   const nir_algebraic_table table = {
      .transforms =
         (const struct transform[]){{rule->search, rule->replace, 0}, {.condition_offset = ~0u}},
      .transform_offsets = (const uint16_t[]){0},
      .pass_op_table = no_automaton,
      .values = nc_search_values,
      .expression_cond = nc_expression_conditions,
      .variable_cond = nc_variable_conditions,
   };
   bool progress = false;
   nir_foreach_function_impl(impl, shader)
      progress |= nir_algebraic_impl(impl, (const bool[]){true}, &table);
   return progress;
}
