/* SPDX-License-Identifier: MIT */

#include "reducer/soundness.h"

#include "ir/shader.h"
#include "ir/trap.h"
#include "passes/chain.h"
#include "validate/alignment.h"

#include "util/set.h"

struct nc_soundness {
   const struct nc_case *c;
   const struct nc_chain *call; /* if the real input meets its preconditions */
   struct set *vocabulary;      /* names of instructions */

   /* Of the best specimen so far. */
   struct nc_verdict *verdict;
   unsigned false_claims;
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
consult(struct set *vocabulary, const nir_shader *shader, bool add)
{
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block_unstructured(block, impl) {
         nir_foreach_instr(instr, block) {
            if (add)
               _mesa_set_add(vocabulary, nc_instr_name(instr));
            else if (!is_everywhere(instr) && !_mesa_set_search(vocabulary, nc_instr_name(instr)))
               return false;
         }
      }
   }
   return true;
}

static struct nc_subject *
subject_for(const struct nc_case *c, const struct nc_launch *launch)
{
   struct nc_subject *subject = rzalloc(NULL, struct nc_subject);
   subject->checks = NC_ALL_CHECKS;
   subject->seed = c->seed;
   subject->invent = !launch;
   util_dynarray_init(&subject->launches, subject);
   if (launch)
      nc_append(&subject->launches, const struct nc_launch *, launch);
   return subject;
}

static struct nc_verdict *
examine(struct nc_soundness *soundness, const struct nc_specimen *specimen, unsigned *false_claims)
{
   struct nc_subject *subject = subject_for(soundness->c, specimen->launch);
   struct nc_snapshot *snapshot = nc_snapshot_take(subject, specimen->shader, specimen->bindings);
   struct nc_verdict *verdict = nc_verdict_create(soundness);
   *false_claims = nc_count_false_claims(snapshot);
   /*FAULTS*/
   ralloc_steal(verdict, subject);
   return verdict;
}

struct nc_soundness *
nc_soundness_create(void *mem_ctx, const struct nc_case *c, struct nc_specimen *input,
                    const char *call)
{
   struct nc_soundness *soundness = rzalloc(mem_ctx, struct nc_soundness);
   soundness->c = c;
   soundness->vocabulary = _mesa_pointer_set_create(soundness);
   consult(soundness->vocabulary, input->shader, true);

   char *error;
   soundness->call = call ? nc_chain_parse(soundness, call, &error) : NULL;
   if (soundness->call && nc_chain_refuses(soundness->call, input->shader))
      soundness->call = NULL;

   /*LAUNCH*/
   soundness->verdict = examine(soundness, input, &soundness->false_claims);
   return soundness;
}

bool
nc_soundness_admits(const struct nc_soundness *soundness, struct nc_specimen *specimen)
{
   return !nc_validate(specimen, specimen->shader) &&
          consult(soundness->vocabulary, specimen->shader, false) &&
          !(soundness->call && nc_chain_refuses(soundness->call, specimen->shader));
}

bool
nc_faults_are_among(const struct util_dynarray *faults, const struct util_dynarray *known)
{
   util_dynarray_foreach(faults, struct nc_kernel_fault, fault) {
      bool found = false;
      util_dynarray_foreach(known, struct nc_kernel_fault, other)
         found |= !strcmp(fault->kind, other->kind);
      if (!found)
         return false;
   }
   return true;
}

/* A shader that can no longer be run to its end may hide any fault. */
bool
nc_soundness_advance(struct nc_soundness *soundness, const struct nc_specimen *specimen)
{
   unsigned false_claims;
   struct nc_verdict *verdict = examine(soundness, specimen, &false_claims);
   if (false_claims > soundness->false_claims ||
       (verdict->not_compared && !soundness->verdict->not_compared) ||
       !nc_faults_are_among(&verdict->faults, &soundness->verdict->faults)) {
      ralloc_free(verdict);
      return false;
   }

   ralloc_free(soundness->verdict);
   soundness->verdict = verdict;
   soundness->false_claims = false_claims;
   return true;
}
