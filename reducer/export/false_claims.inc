/* What an access's offset or address is modulo `mul`, if Mesa can tell. */
static bool
access_modulo(nir_intrinsic_instr *access, unsigned mul, unsigned *modulo)
{
   const nir_src *offset = nir_get_io_offset_src(access);
   if (!offset || offset->ssa->num_components != 1 ||
       !nir_mod_analysis(nir_get_scalar(offset->ssa, 0), nir_type_uint, mul, modulo))
      return false;

   if (nir_intrinsic_has_base(access))
      *modulo += nir_intrinsic_base(access);
   if (nir_intrinsic_has_offset_shift(access))
      *modulo <<= nir_intrinsic_offset_shift(access);
   *modulo %= mul;
   return true;
}

static bool
is_false_claim(nir_instr *instr)
{
   uint32_t mul, offset, real_mul, real_offset;
   if (instr->type == nir_instr_type_intrinsic) {
      nir_intrinsic_instr *access = nir_instr_as_intrinsic(instr);
      if (!nir_intrinsic_has_align_mul(access) || !nir_intrinsic_align_mul(access))
         return false;
      mul = nir_intrinsic_align_mul(access);
      offset = nir_intrinsic_align_offset(access);
      return !util_is_power_of_two_nonzero(mul) || offset >= mul ||
             (access_modulo(access, mul, &real_offset) && real_offset != offset);
   }

   if (instr->type != nir_instr_type_deref)
      return false;
   nir_deref_instr *cast = nir_instr_as_deref(instr);
   if (cast->deref_type != nir_deref_type_cast || !cast->cast.align_mul ||
       !nir_deref_instr_parent(cast) ||
       !nir_get_explicit_deref_align(nir_deref_instr_parent(cast), false, &real_mul, &real_offset))
      return false;
   mul = MIN2(cast->cast.align_mul, real_mul);
   return cast->cast.align_offset % mul != real_offset % mul;
}

/* How many alignment claims are malformed, or contradict their own address. */
static unsigned
count_false_claims(const nir_shader *shader)
{
   nir_shader *folded = nir_shader_clone(NULL, shader);
   nir_opt_constant_folding(folded);
   nir_opt_copy_prop(folded);

   unsigned count = 0;
   nir_foreach_function_impl(impl, folded) {
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block)
            count += is_false_claim(instr);
      }
   }
   ralloc_free(folded);
   return count;
}
