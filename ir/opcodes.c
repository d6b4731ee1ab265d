/* SPDX-License-Identifier: MIT */

#include "ir/opcodes.h"

#include <fnmatch.h>

#include "ir/instr.h"
#include "ir/shader.h"

static bool
can_remove(nir_instr *instr)
{
   if (instr->type == nir_instr_type_alu)
      return !nir_op_is_vec_or_mov(nir_instr_as_alu(instr)->op);
   if (instr->type != nir_instr_type_intrinsic)
      return true;

   nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   return intr->intrinsic != nir_intrinsic_decl_reg && !nir_is_load_reg(intr) &&
          !nir_is_store_reg(intr) && intr->intrinsic != nir_intrinsic_load_deref &&
          intr->intrinsic != nir_intrinsic_store_deref;
}

static bool
is_among(const char *kind, const char *const *kinds, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      if (!strcmp(kind, kinds[i]))
         return true;
   }
   return false;
}

static int
compare_kinds(const void *a, const void *b)
{
   return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void
nc_list_opcodes(nir_shader *shader, nir_instr_type type, struct util_dynarray *kinds)
{
   unsigned count = util_dynarray_num_elements(kinds, const char *);
   nc_foreach_instr(instr, shader) {
      if (instr->type != type || !can_remove(instr))
         continue;
      const char *kind = nc_opcode_kind(kinds->mem_ctx, nc_instr_name(instr));
      if (!is_among(kind, kinds->data, count)) {
         nc_append(kinds, const char *, kind);
         count++;
      }
   }
   if (count)
      qsort(kinds->data, count, sizeof(const char *), compare_kinds);
}

static nir_def *
bypass(nir_builder *b, nir_alu_instr *alu)
{
   unsigned src = nir_op_infos[alu->op].num_inputs - 1;
   while (src && nir_src_is_const(alu->src[src].src))
      src--;

   unsigned swizzle[NIR_MAX_VEC_COMPONENTS];
   for (unsigned c = 0; c < alu->def.num_components; c++)
      swizzle[c] = alu->src[src].swizzle[c % nir_ssa_alu_instr_src_components(alu, src)];
   nir_def *value = nir_swizzle(b, alu->src[src].src.ssa, swizzle, alu->def.num_components);

   if (value->bit_size == alu->def.bit_size)
      return value;
   if (alu->def.bit_size == 1)
      return nir_ine_imm(b, value, 0);
   return value->bit_size == 1 ? nir_b2iN(b, value, alu->def.bit_size)
                               : nir_u2uN(b, value, alu->def.bit_size);
}

static void
remove_instr(nir_instr *instr)
{
   nir_builder b = nir_builder_at(nir_before_instr(instr));
   nir_def *def = nir_instr_def(instr);
   if (instr->type == nir_instr_type_alu)
      nir_def_rewrite_uses(def, bypass(&b, nir_instr_as_alu(instr)));
   else if (def)
      nir_def_rewrite_uses(def, nir_undef(&b, def->num_components, def->bit_size));
   nir_instr_remove(instr);
}

static void
make_access_scalar(nir_intrinsic_instr *intr)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intr->intrinsic];
   nir_builder b = nir_builder_at(nir_before_instr(&intr->instr));
   if (info->has_dest && !info->dest_components && !info->dest_bit_sizes) {
      nir_def_rewrite_uses(&intr->def, nir_undef(&b, intr->def.num_components, intr->def.bit_size));
      intr->num_components = intr->def.num_components = 1;
      intr->def.bit_size = 32;
   } else if (nir_intrinsic_has_write_mask(intr) && !info->src_components[0]) {
      nir_src_rewrite(&intr->src[0], nir_undef(&b, 1, 32));
      nir_intrinsic_set_write_mask(intr, 0x1);
      intr->num_components = 1;
   }
}

void
nc_keep_opcodes(nir_shader *shader, nir_instr_type type, const char *const *kept, unsigned count)
{
   void *mem_ctx = ralloc_context(NULL);
   nir_foreach_function_impl(impl, shader) {
      const nir_metadata valid = impl->valid_metadata & ~nir_metadata_not_properly_reset;
      nc_foreach_block(block, impl) {
         nir_foreach_instr_safe(instr, block) {
            if (instr->type != type || !can_remove(instr))
               continue;
            if (!is_among(nc_opcode_kind(mem_ctx, nc_instr_name(instr)), kept, count))
               remove_instr(instr);
            else if (type == nir_instr_type_intrinsic &&
                     nir_intrinsic_has_align_mul(nir_instr_as_intrinsic(instr)))
               make_access_scalar(nir_instr_as_intrinsic(instr));
         }
      }
      nc_restore_metadata(impl, valid);
   }
   ralloc_free(mem_ctx);
}

bool
nc_depends_on_subgroup(const nir_intrinsic_instr *intr)
{
   const char *name = nir_intrinsic_infos[intr->intrinsic].name;
   /* In a Mesa that does not say, any may. */
   return strstr(name, "subgroup") || strstr(name, "ballot") ||
          NC_IF_MESA_HAS(nir_intrinsic_has_semantic,
                         nir_intrinsic_has_semantic(intr, NIR_INTRINSIC_SUBGROUP), true);
}

bool
nc_has_intrinsic_like(const nir_shader *shader, const char *pattern)
{
   nc_foreach_instr(instr, shader) {
      if (instr->type == nir_instr_type_intrinsic && !fnmatch(pattern, nc_instr_name(instr), 0))
         return true;
   }
   return false;
}

bool
nc_has_intrinsic(const nir_shader *shader, nir_intrinsic_op op)
{
   nc_foreach_instr(instr, shader) {
      if (nc_intrinsic_of(instr) == op)
         return true;
   }
   return false;
}
