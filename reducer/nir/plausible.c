/* SPDX-License-Identifier: MIT */

#include "reducer/nir/plausible.h"

#include "ir/instr.h"
#include "ir/shader.h"
#include "ir/validate.h"
#include "passes/chain/chain.h"

#include "util/set.h"

struct nc_reference_input {
   const struct nc_chain *call; /* if the real input meets its preconditions */
   struct set *vocabulary;      /* names of instructions */
};

/* Every stage of every pipeline has these. */
static bool
is_everywhere(const nir_instr *instr)
{
   if (instr->type != nir_instr_type_alu)
      return instr->type == nir_instr_type_load_const || instr->type == nir_instr_type_phi;
   const nir_alu_instr *alu = nir_instr_as_alu(instr);
   return nir_op_is_vec_or_mov(alu->op) ||
          (nir_op_infos[alu->op].is_conversion && alu->def.bit_size == 32);
}

/* A wildcard means something only to a copy, though nir_validate lets any intrinsic have one. */
static bool
misuses_wildcard(const nir_instr *instr)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   if (!intr || intr->intrinsic == nir_intrinsic_copy_deref)
      return false;
   for (unsigned i = 0; i < nir_intrinsic_infos[intr->intrinsic].num_srcs; i++) {
      for (nir_deref_instr *deref = nir_src_as_deref(intr->src[i]); deref;
           deref = nir_deref_instr_parent(deref)) {
         if (deref->deref_type == nir_deref_type_array_wildcard)
            return true;
      }
   }
   return false;
}

struct nc_reference_input *
nc_reference_input_create(void *mem_ctx, nir_shader *input, const char *call)
{
   struct nc_reference_input *reference = rzalloc(mem_ctx, struct nc_reference_input);
   reference->vocabulary = _mesa_pointer_set_create(reference);
   nc_foreach_instr(instr, input)
      _mesa_set_add(reference->vocabulary, nc_instr_name(instr));

   char *error;
   reference->call = call ? nc_chain_parse(reference, call, &error) : NULL;
   if (reference->call && nc_chain_refuses(reference->call, input))
      reference->call = NULL;
   return reference;
}

bool
nc_is_plausible(const struct nc_reference_input *reference, nir_shader *shader)
{
   if (nc_validate(shader, shader))
      return false;
   nc_foreach_instr(instr, shader) {
      if (!is_everywhere(instr) && !_mesa_set_search(reference->vocabulary, nc_instr_name(instr)))
         return false;
      if (misuses_wildcard(instr))
         return false;
   }
   return !reference->call || !nc_chain_refuses(reference->call, shader);
}
