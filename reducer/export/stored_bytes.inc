char *stored = ralloc_strdup(shader, "");
nir_foreach_instr(instr, nir_start_block(nir_shader_get_entrypoint(shader))) {
   if (instr->type != nir_instr_type_intrinsic)
      continue;
   nir_intrinsic_instr *store = nir_instr_as_intrinsic(instr);
   const bool is_deref = store->intrinsic == nir_intrinsic_store_deref &&
                         !(nir_src_as_deref(store->src[0])->modes &
                           ~(nir_var_mem_global | nir_var_mem_ssbo));
   if (!is_deref && store->intrinsic != nir_intrinsic_store_global &&
       store->intrinsic != nir_intrinsic_store_ssbo)
      continue;

   u_foreach_bit(i, nir_intrinsic_write_mask(store)) {
      const nir_scalar value = nir_scalar_resolved(store->src[is_deref].ssa, i);
      for (unsigned bit = 0; bit < value.def->bit_size; bit += 8) {
         if (nir_scalar_is_const(value))
            ralloc_asprintf_append(&stored, "%02x", (uint8_t)(nir_scalar_as_uint(value) >> bit));
         else
            ralloc_strcat(&stored, nir_scalar_is_undef(value) ? "uu" : "??");
      }
   }
}
