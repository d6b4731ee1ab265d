/* SPDX-License-Identifier: MIT */

/* Reading an ALU instruction, as nir_op_infos describes it:
 *
 *    32x2 %3 = fadd %1.xz, %2 (1.0, 2.0) // exact, preserve:sz,inf,nan
 */
#include "ir/text/read/reader.h"

unsigned
nc_read_components(struct nc_reader *r, uint8_t components[NIR_MAX_VEC_COMPONENTS])
{
   const struct nc_token letters = nc_scan(r, "");
   const size_t count = strlen(letters.text);
   if (!count || count > NIR_MAX_VEC_COMPONENTS ||
       letters.text[strspn(letters.text, "xyzwabcdefghijklmnop")]) {
      r->at = letters.where;
      nc_fail_expected(r, "components, from xyzw or a to p");
   }

   for (unsigned i = 0; i < count; i++) {
      const char letter = letters.text[i];
      components[i] = letter == 'w' ? 3 : letter - (letter >= 'x' ? 'x' : 'a');
   }
   return count;
}

bool
nc_accept_fp_math(struct nc_reader *r, uint32_t *flags)
{
   const char *const start = r->at;
   const bool preserves = nc_accept(r, "preserve:");

   uint32_t flag;
   if (!nc_accept_enum(r, &nc_fp_math_names, &flag)) {
      r->at = start;
      return false;
   }
   *flags |= flag;

   while (preserves && r->at[0] == ',' && r->at[1] != ' ') {
      r->at++;
      if (!nc_accept_enum(r, &nc_fp_math_names, &flag))
         nc_fail_expected(r, "sz, inf or nan");
      *flags |= flag;
   }
   return true;
}

/* Mesa prints the flags as a comment. One that holds anything else is only a comment. */
static uint32_t
read_fp_math(struct nc_reader *r)
{
   const char *const start = r->at;
   uint32_t flags = 0;
   if (nc_accept(r, "//")) {
      while (nc_accept_fp_math(r, &flags) && nc_accept(r, ","))
         continue;
      if (nc_at_line_end(r))
         return flags;
   }
   r->at = start;
   return 0;
}

struct operand {
   const char *where;
   struct nc_size size; /* that it gives; for a constant, zeros where its text does not say */
   bool is_constant;
};

/* A constant is only passed over, as its size may follow from a later source. */
static struct operand
read_operand(struct nc_reader *r, nir_alu_src *src)
{
   nc_peek(r);
   struct operand operand = {.where = r->at};
   operand.is_constant = nc_skip_constant(r, &operand.size);
   if (operand.is_constant)
      return operand;

   src->src = nir_src_for_ssa(nc_read_src(r));
   operand.size.bit_size = src->src.ssa->bit_size;
   operand.size.num_components =
      nc_accept(r, ".") ? nc_read_components(r, src->swizzle) : src->src.ssa->num_components;
   return operand;
}

/* That of the sources whose type has no size, or 0. */
static unsigned
unsized_bit_size(const nir_op_info *info, const struct operand *operands)
{
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (operands[i].size.bit_size && !nir_alu_type_get_type_size(info->input_types[i]))
         return operands[i].size.bit_size;
   }
   return 0;
}

static void
read_constant_operand(struct nc_reader *r, nir_alu_instr *alu, struct operand *operands, unsigned i)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   unsigned bit_size = nir_alu_type_get_type_size(info->input_types[i]);
   if (!bit_size)
      bit_size = unsized_bit_size(info, operands);
   if (!bit_size && !nir_alu_type_get_type_size(info->output_type))
      bit_size = alu->def.bit_size;

   const char *const end = r->at;
   r->at = operands[i].where;
   nir_def *def = nc_read_operand(
      r, (struct nc_wanted){{bit_size, nir_ssa_alu_instr_src_components(alu, i)},
                            nir_alu_type_get_base_type(info->input_types[i]) == nir_type_float});
   r->at = end;
   alu->src[i].src = nir_src_for_ssa(def);
   operands[i].size = (struct nc_size){def->bit_size, def->num_components};
}

static struct nc_size
infer_size(const nir_alu_instr *alu, const struct operand *operands)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   struct nc_size size = {nir_alu_type_get_type_size(info->output_type), info->output_size};
   if (!size.bit_size)
      size.bit_size = unsized_bit_size(info, operands);
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (!size.num_components && !info->input_sizes[i])
         size.num_components = operands[i].size.num_components;
   }
   return (struct nc_size){size.bit_size ? size.bit_size : 32, MAX2(size.num_components, 1)};
}

nir_instr *
nc_read_alu(struct nc_reader *r, nir_op op, struct nc_size size)
{
   const nir_op_info *info = &nir_op_infos[op];
   nir_alu_instr *alu = nir_alu_instr_create(r->shader, op);

   /* Mesa 25.0's mark for exact. */
   uint32_t fp_math = nc_accept(r, "!") ? NC_FP_OLD_EXACT : 0;
   alu->no_signed_wrap = nc_accept(r, ".nsw");
   alu->no_unsigned_wrap = nc_accept(r, ".nuw");

   struct operand operands[NIR_ALU_MAX_INPUTS];
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (i && !nc_accept(r, ","))
         nc_fail_expected(r, ralloc_asprintf(r, "%u sources for %s", info->num_inputs, info->name));
      operands[i] = read_operand(r, &alu->src[i]);
   }
   nc_alu_set_float_flags(alu, fp_math | read_fp_math(r));

   if (!size.bit_size)
      size = infer_size(alu, operands);
   nir_def_init(&alu->instr, &alu->def, size.num_components, size.bit_size);

   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (operands[i].is_constant)
         read_constant_operand(r, alu, operands, i);
      const unsigned needed = nir_ssa_alu_instr_src_components(alu, i);
      const unsigned given = operands[i].size.num_components;
      if (given != needed)
         nc_fail_at(r, operands[i].where, "%s needs %u component%s here, and this gives %u",
                    info->name, needed, needed == 1 ? "" : "s", given);

      /* Unused lanes stay inside the source, as nir_builder leaves them. Some passes read them. */
      for (unsigned lane = given; lane < NIR_MAX_VEC_COMPONENTS; lane++)
         alu->src[i].swizzle[lane] = MIN2(lane, alu->src[i].src.ssa->num_components - 1u);
   }
   return &alu->instr;
}
