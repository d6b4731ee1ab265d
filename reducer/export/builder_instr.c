/* SPDX-License-Identifier: MIT */

/* One instruction as C++. Where nir_builder has a function that makes exactly this instruction,
 * that is called. Values are named as the text names them: v3 is %3.
 */
#include "ir/shader.h"
#include "ir/text/defaults.h"
#include "ir/text/write/writer.h"
#include "reducer/export/builder.h"

#define LAST_ALU "nir_instr_as_alu(nir_builder_last_instr(b))"
#define LAST_INTRINSIC "nir_instr_as_intrinsic(nir_builder_last_instr(b))"

static bool has_builder(const nir_alu_instr *alu);

const char *
nc_code_def(struct nc_coder *c, nir_def *def)
{
   const char *name = nc_code_name(c, def, "v");
   const nir_instr_type type = nir_def_instr(def)->type;
   const bool names_instr =
      type == nir_instr_type_deref || type == nir_instr_type_tex || type == nir_instr_type_phi ||
      type == nir_instr_type_undef ||
      (type == nir_instr_type_alu && !has_builder(nir_instr_as_alu(nir_def_instr(def))));
   return names_instr ? ralloc_asprintf(c, "&%s->def", name) : name;
}

/* A statement that keeps the expression's value if anything uses it. */
static void
define(struct nc_coder *c, nir_def *def, const char *expression)
{
   const char *name = def ? nc_code_name(c, def, "v") : NULL;
   if (def && (!nir_def_is_unused(def) || def == c->options.def))
      nc_code(c, "nir_def *%s = %s;", name, expression);
   else
      nc_code(c, "%s;", expression);
}

static void
code_load_const(struct nc_coder *c, nir_load_const_instr *constant)
{
   nir_def *def = &constant->def;
   if (def->num_components == 1) {
      const uint64_t value = nir_const_value_as_uint(constant->value[0], def->bit_size);
      if (def->bit_size == 1)
         define(c, def, value ? "nir_imm_true(b)" : "nir_imm_false(b)");
      else if (def->bit_size >= 32)
         define(c, def,
                ralloc_asprintf(c, "nir_imm_int%s(b, 0x%" PRIx64 ")",
                                def->bit_size == 64 ? "64" : "", value));
      else
         define(c, def,
                ralloc_asprintf(c, "nir_imm_intN_t(b, 0x%" PRIx64 ", %u)", value, def->bit_size));
      return;
   }

   bool is_zero = true;
   char *lanes = ralloc_strdup(c, "");
   for (unsigned i = 0; i < def->num_components; i++) {
      const uint64_t value = nir_const_value_as_uint(constant->value[i], def->bit_size);
      is_zero &= !value;
      ralloc_asprintf_append(&lanes, ", 0x%" PRIx64, value);
   }
   if (is_zero || (def->bit_size == 32 && def->num_components <= 4)) {
      define(c, def,
             is_zero
                ? ralloc_asprintf(c, "nir_imm_zero(b, %u, %u)", def->num_components, def->bit_size)
                : ralloc_asprintf(c, "nir_imm_ivec%u(b%s)", def->num_components, lanes));
      return;
   }

   const char *name = nc_code_name(c, def, "v");
   nc_code(c, "const nir_const_value %s_values[] = {", name);
   for (unsigned i = 0; i < def->num_components; i++) {
      nc_code(c, "   nir_const_value_for_raw_uint(0x%" PRIx64 ", %u),",
              nir_const_value_as_uint(constant->value[i], def->bit_size), def->bit_size);
   }
   nc_code(c, "};");
   define(c, def,
          ralloc_asprintf(c, "nir_build_imm(b, %u, %u, %s_values)", def->num_components,
                          def->bit_size, name));
}

/* Whether nir_OP(b, ...) would make just this instruction. */
static bool
has_plain_builder(const nir_alu_instr *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   bool size_follows = nir_alu_type_get_type_size(info->output_type);
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (nc_needs_swizzle(alu, i))
         return false;
      size_follows |= !nir_alu_type_get_type_size(info->input_types[i]);
   }

   const bool is_elided = info->is_conversion &&
                          alu->src[0].src.ssa->bit_size == alu->def.bit_size &&
                          nir_alu_type_get_base_type(info->output_type) == info->input_types[0];
   return size_follows && !is_elided && !strstr(info->name, "replicated") &&
          (!info->output_size || info->output_size == alu->def.num_components);
}

/* nir_channel() makes no mov of a scalar. */
static bool
is_channel(const nir_alu_instr *alu)
{
   return alu->op == nir_op_mov && alu->def.num_components == 1 &&
          alu->src[0].src.ssa->num_components > 1;
}

static bool
has_builder(const nir_alu_instr *alu)
{
   return is_channel(alu) || has_plain_builder(alu);
}

/* nir_swizzle() would add a mov, which the fault may depend on being absent. */
static void
code_swizzled_alu(struct nc_coder *c, nir_alu_instr *alu)
{
   const char *name = nc_code_name(c, &alu->def, "v");
   nc_code(c, "nir_alu_instr *%s = nir_alu_instr_create(b->shader, nir_op_%s);", name,
           nir_op_infos[alu->op].name);
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      char *swizzle = ralloc_strdup(c, "");
      for (unsigned lane = 0; lane < nir_ssa_alu_instr_src_components(alu, i); lane++)
         ralloc_asprintf_append(&swizzle, "%s%u", lane ? ", " : "", alu->src[i].swizzle[lane]);
      nc_code(c, "%s->src[%u] = {nir_src_for_ssa(%s), {%s}};", name, i,
              nc_code_def(c, alu->src[i].src.ssa), swizzle);
   }
   nc_code(c, "nir_def_init(&%s->instr, &%s->def, %u, %u);", name, name, alu->def.num_components,
           alu->def.bit_size);
   nc_code(c, "nir_builder_instr_insert(b, &%s->instr);", name);
}

static void
code_alu(struct nc_coder *c, nir_alu_instr *alu)
{
   if (is_channel(alu)) {
      define(c, &alu->def,
             ralloc_asprintf(c, "nir_channel(b, %s, %u)", nc_code_def(c, alu->src[0].src.ssa),
                             alu->src[0].swizzle[0]));
   } else if (has_plain_builder(alu)) {
      char *call = ralloc_asprintf(c, "nir_%s(b", nir_op_infos[alu->op].name);
      for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++)
         ralloc_asprintf_append(&call, ", %s", nc_code_def(c, alu->src[i].src.ssa));
      define(c, &alu->def, ralloc_asprintf(c, "%s)", call));
   } else {
      code_swizzled_alu(c, alu);
   }

   if (alu->no_signed_wrap)
      nc_code(c, LAST_ALU "->no_signed_wrap = true;");
   if (alu->no_unsigned_wrap)
      nc_code(c, LAST_ALU "->no_unsigned_wrap = true;");
   if (nc_alu_float_flags(alu))
      nc_code(c, NC_FLOAT_FLAGS_CODE(LAST_ALU, alu,
                                     nc_enum_c(c, &nc_fp_math_names, nc_alu_float_flags(alu))));
}

static const char *
deref_source(struct nc_coder *c, nir_deref_instr *deref)
{
   if (deref->deref_type == nir_deref_type_var)
      return ralloc_asprintf(c, "nir_build_deref_var(b, %s)", nc_code_name(c, deref->var, "var"));
   if (deref->deref_type == nir_deref_type_cast) {
      return ralloc_asprintf(c, "nir_build_deref_cast_with_alignment(b, %s, %s, %s, %u, %u, %u)",
                             nc_code_def(c, deref->parent.ssa),
                             nc_enum_c(c, &nc_mode_names, deref->modes),
                             nc_code_type(c, deref->type), deref->cast.ptr_stride,
                             deref->cast.align_mul, deref->cast.align_offset);
   }

   char *call = ralloc_asprintf(c, "nir_build_%s(b, %s", nc_instr_name(&deref->instr),
                                nc_code_name(c, deref->parent.ssa, "v"));
   if (deref->deref_type == nir_deref_type_struct)
      ralloc_asprintf_append(&call, ", %u", deref->strct.index);
   else if (deref->deref_type != nir_deref_type_array_wildcard)
      ralloc_asprintf_append(&call, ", %s", nc_code_def(c, deref->arr.index.ssa));
   ralloc_strcat(&call, ")");
   return call;
}

static void
code_deref(struct nc_coder *c, nir_deref_instr *deref)
{
   const char *source = deref_source(c, deref), *name = nc_code_name(c, &deref->def, "v");
   nc_code(c, "%snir_deref_instr *%s = %s;", nir_def_is_unused(&deref->def) ? "UNUSED " : "", name,
           source);

   const nir_def *parent = deref->deref_type == nir_deref_type_var ? NULL : deref->parent.ssa;
   nir_shader *shader = nir_cf_node_get_function(&deref->instr.block->cf_node)->function->shader;
   if (deref->def.bit_size != (parent ? parent->bit_size : nir_get_ptr_bitsize(shader)))
      nc_code(c, "%s->def.bit_size = %u;", name, deref->def.bit_size);
   if (deref->def.num_components != (parent ? parent->num_components : 1))
      nc_code(c, "%s->def.num_components = %u;", name, deref->def.num_components);

   const bool is_indexed =
      deref->deref_type == nir_deref_type_array || deref->deref_type == nir_deref_type_ptr_as_array;
   if (is_indexed && deref->arr.in_bounds)
      nc_code(c, "%s->arr.in_bounds = true;", name);
}

/* nir_builder.h gives a few intrinsics' own names to functions that take other arguments. */
static const char *
builder_prefix(const char *intrinsic)
{
   static const char *const prefixed[] = {
      "load_deref",  "store_deref", "copy_deref",    "memcpy_deref", "load_param",
      "load_reg",    "store_reg",   "deref_mode_is", "load_global",  "load_global_constant",
      "store_global"};
   for (unsigned i = 0; i < ARRAY_SIZE(prefixed); i++) {
      if (!strcmp(intrinsic, prefixed[i]))
         return "nir_build_";
   }
   const bool has_no_macro = !strcmp(intrinsic, "decl_reg") || nc_starts_with(intrinsic, "ddx") ||
                             nc_starts_with(intrinsic, "ddy");
   return has_no_macro ? "_nir_build_" : "nir_";
}

static const char *
index_source(struct nc_coder *c, unsigned flag, uint32_t value)
{
   const struct nc_index *index = nc_index_info(flag);
   if (index->is_cmat_type) {
      struct glsl_cmat_description matrix;
      memcpy(&matrix, &value, sizeof(matrix));
      return ralloc_asprintf(c, "%s->cmat_desc", nc_code_type(c, glsl_cmat_type(&matrix)));
   }
   if (index->enum_table)
      return nc_enum_c(c, index->enum_table, value);
   if (flag == NIR_INTRINSIC_BASE)
      return ralloc_asprintf(c, "%d", (int32_t)value);
   return ralloc_asprintf(c, flag == NIR_INTRINSIC_WRITE_MASK || value > INT32_MAX ? "0x%x" : "%u",
                          value);
}

static char *
intrinsic_operands(struct nc_coder *c, nir_intrinsic_instr *intrin)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   char *text = ralloc_strdup(c, "b");

   bool width_follows = info->dest_components;
   for (unsigned i = 0; i < info->num_srcs; i++)
      width_follows |= !info->src_components[i];
   if (info->has_dest && !width_follows)
      ralloc_asprintf_append(&text, ", %u", intrin->def.num_components);
   if (info->has_dest && util_bitcount(info->dest_bit_sizes) != 1 && info->bit_size_src < 0)
      ralloc_asprintf_append(&text, ", %u", intrin->def.bit_size);

   for (unsigned i = 0; i < info->num_srcs; i++)
      ralloc_asprintf_append(&text, ", %s", nc_code_def(c, intrin->src[i].ssa));
   return text;
}

static void
code_intrinsic(struct nc_coder *c, nir_intrinsic_instr *intrin)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   const char *prefix = builder_prefix(info->name);
   const bool has_macro = *prefix != '_';

   char *indices = ralloc_strdup(c, "");
   for (unsigned i = 0; i < info->num_indices; i++) {
      const unsigned flag = info->indices[i];
      const uint32_t value = intrin->const_index[nc_index_slot(intrin, flag)];
      if (nc_index_info(flag)->is_struct)
         continue;
      if (value || (nc_index_matters(intrin, flag) && nc_index_info(flag)->enum_table))
         ralloc_asprintf_append(&indices, ", .%s = %s", nc_index_info(flag)->name,
                                index_source(c, flag, value));
   }
   if (!has_macro && info->num_indices)
      indices = ralloc_asprintf(c, ", {._ = 0%s}", indices);
   define(
      c, info->has_dest ? &intrin->def : NULL,
      ralloc_asprintf(c, "%s%s(%s%s)", prefix, info->name, intrinsic_operands(c, intrin), indices));

   nc_code_io_indices(c, intrin, LAST_INTRINSIC);

   /* The builder takes a zero in these for "not given". */
   if (nir_intrinsic_has_write_mask(intrin) && !nir_intrinsic_write_mask(intrin))
      nc_code(c, "nir_intrinsic_set_write_mask(" LAST_INTRINSIC ", 0);");
   if (nir_intrinsic_has_align_mul(intrin) && !nir_intrinsic_align_mul(intrin))
      nc_code(c, "nir_intrinsic_set_align_mul(" LAST_INTRINSIC ", 0);");
}

static void
code_tex(struct nc_coder *c, nir_tex_instr *tex)
{
   const char *name = nc_code_name(c, &tex->def, "v");
   nc_code(c, "nir_tex_instr *%s = nir_tex_instr_create(b->shader, %u);", name, tex->num_srcs);
   nc_code(c, "%s->op = %s;", name, nc_enum_c(c, &nc_tex_op_names, tex->op));
   nc_code(c, "%s->sampler_dim = %s;", name, nc_enum_c(c, &nc_dim_names, tex->sampler_dim));
   nc_code(c, "%s->dest_type = %s;", name, nc_enum_c(c, &nc_alu_type_names, tex->dest_type));
   nc_code_fields(c, ralloc_asprintf(c, "%s->", name), nc_tex_fields, tex, &(nir_tex_instr){0});

   for (unsigned i = 0; nir_tex_instr_has_explicit_tg4_offsets(tex) && i < 8; i++)
      nc_code(c, "%s->tg4_offsets[%u][%u] = %d;", name, i / 2, i % 2,
              tex->tg4_offsets[i / 2][i % 2]);
   for (unsigned i = 0; i < tex->num_srcs; i++) {
      nc_code(c, "%s->src[%u] = nir_tex_src_for_ssa(%s, %s);", name, i,
              nc_enum_c(c, &nc_tex_src_names, tex->src[i].src_type),
              nc_code_def(c, tex->src[i].src.ssa));
   }
   nc_code(c, "nir_def_init(&%s->instr, &%s->def, %u, %u);", name, name, tex->def.num_components,
           tex->def.bit_size);
   nc_code(c, "nir_builder_instr_insert(b, &%s->instr);", name);
}

static void
code_phi(struct nc_coder *c, nir_phi_instr *phi)
{
   const char *name = nc_code_name(c, &phi->def, "v");
   nc_code(c, "nir_phi_instr *%s = nir_phi_instr_create(b->shader);", name);
   nc_code(c, "nir_def_init(&%s->instr, &%s->def, %u, %u);", name, name, phi->def.num_components,
           phi->def.bit_size);
}

/* nir_undef() would put it at the top of the function. */
static void
code_undef(struct nc_coder *c, nir_undef_instr *undef)
{
   const char *name = nc_code_name(c, &undef->def, "v");
   nc_code(c, "nir_undef_instr *%s = nir_undef_instr_create(b->shader, %u, %u);", name,
           undef->def.num_components, undef->def.bit_size);
   nc_code(c, "nir_builder_instr_insert(b, &%s->instr);", name);
}

static void
code_call(struct nc_coder *c, nir_call_instr *call)
{
   const char *name = nc_code_name(c, call, "call");
   nc_code(c, "nir_call_instr *%s = nir_call_instr_create(b->shader, %s);", name,
           nc_code_name(c, call->callee, "function"));
   if (call->indirect_callee.ssa)
      nc_code(c, "%s->indirect_callee = nir_src_for_ssa(%s);", name,
              nc_code_def(c, call->indirect_callee.ssa));
   for (unsigned i = 0; i < call->num_params; i++)
      nc_code(c, "%s->params[%u] = nir_src_for_ssa(%s);", name, i,
              nc_code_def(c, call->params[i].ssa));
   nc_code(c, "nir_builder_instr_insert(b, &%s->instr);", name);
}

static void
code_jump(struct nc_coder *c, const nir_jump_instr *jump)
{
   nc_code(c, "nir_jump(b, nir_jump_%s);",
           jump->type == nir_jump_break      ? "break"
           : jump->type == nir_jump_continue ? "continue"
           : jump->type == nir_jump_halt     ? "halt"
                                             : "return");
}

void
nc_code_instr(struct nc_coder *c, nir_instr *instr)
{
   switch (instr->type) {
   case nir_instr_type_alu:
      code_alu(c, nir_instr_as_alu(instr));
      break;
   case nir_instr_type_deref:
      code_deref(c, nir_instr_as_deref(instr));
      break;
   case nir_instr_type_intrinsic:
      code_intrinsic(c, nir_instr_as_intrinsic(instr));
      break;
   case nir_instr_type_load_const:
      code_load_const(c, nir_instr_as_load_const(instr));
      break;
   case nir_instr_type_tex:
      code_tex(c, nir_instr_as_tex(instr));
      break;
   case nir_instr_type_phi:
      code_phi(c, nir_instr_as_phi(instr));
      break;
   case nir_instr_type_call:
      code_call(c, nir_instr_as_call(instr));
      break;
   case nir_instr_type_jump:
      code_jump(c, nir_instr_as_jump(instr));
      break;
   case nir_instr_type_undef:
      code_undef(c, nir_instr_as_undef(instr));
      break;
   default:
      nc_code(c, "#error nircheck cannot build a %s", nc_instr_name(instr));
   }
}
