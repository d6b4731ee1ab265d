nir_foreach_instr_safe(instr, nir_start_block(nir_shader_get_entrypoint(shader))) {
   nir_intrinsic_instr *io =
      instr->type == nir_instr_type_intrinsic ? nir_instr_as_intrinsic(instr) : NULL;
   nir_src *offset = io && nir_intrinsic_has_io_semantics(io) ? nir_get_io_offset_src(io) : NULL;
   if (!offset || !nir_src_is_const(*offset) || nir_src_as_uint(*offset) >= 64)
      continue;

   const nir_io_semantics sem = nir_intrinsic_io_semantics(io);
   const unsigned first = (sem.location + sem.high_dvec2 + nir_src_as_uint(*offset)) * 4 +
                          nir_intrinsic_component(io);
   if (nir_intrinsic_has_write_mask(io)) {
      u_foreach_bit(i, nir_intrinsic_write_mask(io)) {
         const nir_scalar value = nir_scalar_resolved(io->src[0].ssa, i);
         const uint64_t bits = nir_scalar_is_const(value) ? nir_scalar_as_uint(value) : UINT64_MAX;
         const unsigned words = DIV_ROUND_UP(value.def->bit_size, 32);
         memcpy(&out[first + i * words], &bits, words * 4);
      }
   } else if (strstr(nir_intrinsic_infos[io->intrinsic].name, "input")) {
      nir_const_value values[NIR_MAX_VEC_COMPONENTS] = {};
      const unsigned bit_size = io->def.bit_size;
      for (unsigned i = 0; i < io->def.num_components; i++)
         memcpy(&values[i], &in[first + i * DIV_ROUND_UP(bit_size, 32)], bit_size / 8);
      nir_builder at = nir_builder_at(nir_before_instr(instr));
      nir_def_replace(&io->def, nir_build_imm(&at, io->def.num_components, bit_size, values));
      progress = true;
   }
}
