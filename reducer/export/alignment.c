/* SPDX-License-Identifier: MIT */

/* What an exported test asserts for a false alignment claim: that it agrees with Mesa's own
 * analysis of the address.
 */
#include "ir/shader.h"
#include "ir/trap.h"
#include "reducer/export/parts.h"

struct oracle {
   void *mem_ctx;
   const nir_shader *before, *after;
   const char *assertion;
};

/* Each returns the statements that fail for this instruction, or NULL if its claim may be true. */

static const char *
refute_access(void *mem_ctx, nir_intrinsic_instr *access)
{
   if (!nir_intrinsic_has_align_mul(access) || !nir_intrinsic_align_mul(access))
      return NULL;

   const unsigned mul = nir_intrinsic_align_mul(access),
                  claimed = nir_intrinsic_align_offset(access);
   const char *start =
      ralloc_asprintf(mem_ctx,
                      "if (instr->type != nir_instr_type_intrinsic ||\n"
                      "    nir_instr_as_intrinsic(instr)->intrinsic != nir_intrinsic_%s)\n"
                      "   continue;\n"
                      "nir_intrinsic_instr *access = nir_instr_as_intrinsic(instr);\n"
                      "const unsigned mul = nir_intrinsic_align_mul(access);\n",
                      nir_intrinsic_infos[access->intrinsic].name);
   if (!util_is_power_of_two_nonzero(mul) || claimed >= mul) {
      return ralloc_asprintf(mem_ctx,
                             "%sEXPECT_TRUE(util_is_power_of_two_nonzero(mul));\n"
                             "EXPECT_LT(nir_intrinsic_align_offset(access), mul);\n",
                             start);
   }

   unsigned offset;
   const int src = nir_get_io_offset_src_number(access);
   if (src < 0 || access->src[src].ssa->num_components != 1 ||
       !nir_mod_analysis(nir_get_scalar(access->src[src].ssa, 0), nir_type_uint, mul, &offset))
      return NULL;

   const char *bytes = "offset";
   if (nir_intrinsic_has_base(access)) {
      offset += nir_intrinsic_base(access);
      bytes = "(offset + nir_intrinsic_base(access))";
   }
   if (nir_intrinsic_has_offset_shift(access)) {
      offset <<= nir_intrinsic_offset_shift(access);
      bytes = ralloc_asprintf(mem_ctx, "(%s << nir_intrinsic_offset_shift(access))", bytes);
   }
   if (offset % mul == claimed)
      return NULL;
   return ralloc_asprintf(mem_ctx,
                          "%sunsigned offset;\n"
                          "if (nir_mod_analysis(nir_get_scalar(access->src[%d].ssa, 0), "
                          "nir_type_uint, mul, &offset)) {\n"
                          "   EXPECT_EQ(nir_intrinsic_align_offset(access), %s %% mul);\n}\n",
                          start, src, bytes);
}

static const char *
refute_cast(nir_deref_instr *cast)
{
   uint32_t mul, offset;
   if (cast->deref_type != nir_deref_type_cast || !cast->cast.align_mul ||
       !nir_deref_instr_parent(cast) ||
       !nir_get_explicit_deref_align(nir_deref_instr_parent(cast), false, &mul, &offset))
      return NULL;
   mul = MIN2(cast->cast.align_mul, mul);
   if (cast->cast.align_offset % mul == offset % mul)
      return NULL;
   return "nir_deref_instr *cast = instr->type == nir_instr_type_deref ? nir_instr_as_deref(instr) "
          ": NULL;\n"
          "uint32_t mul, offset;\n"
          "if (cast && cast->deref_type == nir_deref_type_cast && cast->cast.align_mul &&\n"
          "    nir_deref_instr_parent(cast) &&\n"
          "    nir_get_explicit_deref_align(nir_deref_instr_parent(cast), false, &mul, &offset)) "
          "{\n"
          "   mul = MIN2(mul, cast->cast.align_mul);\n"
          "   EXPECT_EQ(cast->cast.align_offset % mul, offset % mul);\n}\n";
}

static const char *
refute_any(void *mem_ctx, const nir_shader *shader)
{
   nir_shader *folded = nir_shader_clone(mem_ctx, shader);
   nir_opt_constant_folding(folded);
   nir_opt_copy_prop(folded);

   const char *statements = NULL;
   nir_foreach_block(block, nir_shader_get_entrypoint(folded)) {
      nir_foreach_instr(instr, block) {
         if (!statements && instr->type == nir_instr_type_intrinsic)
            statements = refute_access(mem_ctx, nir_instr_as_intrinsic(instr));
         else if (!statements && instr->type == nir_instr_type_deref)
            statements = refute_cast(nir_instr_as_deref(instr));
      }
   }
   return statements;
}

static void
try_refuting(void *data)
{
   struct oracle *o = data;
   if (!refute_any(o->mem_ctx, o->before))
      o->assertion = refute_any(o->mem_ctx, o->after);
}

struct nc_test_assertion
nc_alignment_assertion(void *mem_ctx, const struct nc_export *export)
{
   const bool links = export->consumer;
   struct oracle o = {mem_ctx, links ? export->consumer : export->before,
                      nc_export_after(mem_ctx, export, links), NULL};
   struct nc_assertion failure;
   if (o.after)
      nc_trap(try_refuting, &o, &failure);
   if (!o.assertion)
      return nc_cannot_state("Mesa's own analysis cannot tell that the claim is false");
   return nc_asserting(ralloc_asprintf(
      mem_ctx, "\nnir_opt_constant_folding(b->shader);\nnir_opt_copy_prop(b->shader);\n%s",
      nc_for_each_instr(mem_ctx, o.assertion)));
}
