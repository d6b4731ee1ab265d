/* The value that an instruction stores to a buffer, or NULL. */
static nir_def *
stored_value(nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic)
      return NULL;
   nir_intrinsic_instr *store = nir_instr_as_intrinsic(instr);
   if (store->intrinsic == nir_intrinsic_store_global || store->intrinsic == nir_intrinsic_store_ssbo)
      return store->src[0].ssa;

   const nir_variable_mode buffers = (nir_variable_mode)(nir_var_mem_global | nir_var_mem_ssbo);
   if (store->intrinsic == nir_intrinsic_store_deref &&
       nir_deref_mode_is_one_of(nir_src_as_deref(store->src[0]), buffers))
      return store->src[1].ssa;
   return NULL;
}

static void
append_bytes(char **text, nir_scalar value)
{
   for (unsigned bit = 0; bit < value.def->bit_size; bit += 8) {
      if (nir_scalar_is_const(value))
         ralloc_asprintf_append(text, "%02x", (uint8_t)(nir_scalar_as_uint(value) >> bit));
      else
         ralloc_strcat(text, nir_scalar_is_undef(value) ? "uu" : "..");
   }
}

/* The bytes that the shader stores to buffers, in order and in hexadecimal, once its constants are
 * folded. A byte is "uu" if it is undefined, and ".." if it is not known.
 */
static char *
stored_bytes(void *mem_ctx, const nir_shader *shader)
{
   nir_shader *folded = nir_shader_clone(NULL, shader);
   fold(folded);

   char *text = ralloc_strdup(mem_ctx, "");
   nir_foreach_function_impl(impl, folded) {
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            nir_def *value = stored_value(instr);
            if (!value)
               continue;
            if (block != nir_start_block(impl))
               ralloc_strcat(&text, "..");
            u_foreach_bit(i, nir_intrinsic_write_mask(nir_instr_as_intrinsic(instr)))
               append_bytes(&text, nir_scalar_resolved(value, i));
         }
      }
   }
   ralloc_free(folded);
   return text;
}
