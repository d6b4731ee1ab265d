/* SPDX-License-Identifier: MIT */

#include "reducer/nir/plausible.h"

#include "ir/shader.h"
#include "ir/validate.h"
#include "passes/chain/chain.h"

#include "util/set.h"

struct nc_reference_input {
   const struct nc_chain *call; /* if the real input meets its preconditions */
   struct set *enum_table;      /* names of instructions */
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

/* Adds the shader's instructions to the vocabulary, or returns whether they all are in it. */
static bool
consult(struct set *enum_table, const nir_shader *shader, bool add)
{
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block_unstructured(block, impl) {
         nir_foreach_instr(instr, block) {
            if (add)
               _mesa_set_add(enum_table, nc_instr_name(instr));
            else if (!is_everywhere(instr) && !_mesa_set_search(enum_table, nc_instr_name(instr)))
               return false;
         }
      }
   }
   return true;
}

struct nc_reference_input *
nc_reference_input_create(void *mem_ctx, nir_shader *input, const char *call)
{
   struct nc_reference_input *reference = rzalloc(mem_ctx, struct nc_reference_input);
   reference->enum_table = _mesa_pointer_set_create(reference);
   consult(reference->enum_table, input, true);

   char *error;
   reference->call = nc_chain_parse(reference, call, &error);
   if (reference->call && nc_chain_refuses(reference->call, input))
      reference->call = NULL;
   return reference;
}

bool
nc_is_plausible(const struct nc_reference_input *reference, nir_shader *shader)
{
   return !nc_validate(shader, shader) && consult(reference->enum_table, shader, false) &&
          !(reference->call && nc_chain_refuses(reference->call, shader));
}
