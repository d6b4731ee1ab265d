/* SPDX-License-Identifier: MIT */

/* A barrier that has lost something shows in a run only if the shader needed it on that launch.
 * These hold the barriers that a pass leaves against those that it got.
 */

#include "passes/table/postconditions/tests.h"

#include "ir/instr.h"
#include "ir/shortcuts.h"

#include "util/hash_table.h"

#define BUFFERS_AND_IMAGES                                                                         \
   (nir_var_image | nir_var_mem_ssbo | nir_var_mem_shared | nir_var_mem_global)

/* What barriers that follow each other order together. */
struct fence {
   mesa_scope execution, memory;
   nir_memory_semantics semantics;
   nir_variable_mode modes;
   nir_variable_mode used_before; /* by the instructions above it in its function */
};

static void
add_barrier(struct fence *fence, const nir_intrinsic_instr *barrier)
{
   fence->execution = MAX2(fence->execution, nir_intrinsic_execution_scope(barrier));
   fence->memory = MAX2(fence->memory, nir_intrinsic_memory_scope(barrier));
   fence->semantics |= nir_intrinsic_memory_semantics(barrier);
   fence->modes |= nir_intrinsic_memory_modes(barrier);
}

static bool
is_barrier(const nir_instr *instr)
{
   return instr && nc_intrinsic_of(instr) == nir_intrinsic_barrier;
}

static struct util_dynarray
list_fences(void *mem_ctx, nir_shader *shader, bool join)
{
   struct util_dynarray fences = nc_array(mem_ctx);
   nir_foreach_function_impl(impl, shader) {
      nir_metadata_require(impl, nir_metadata_dominance);
      nir_variable_mode used = 0;
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            if (instr->type == nir_instr_type_deref && nir_block_is_reachable(block))
               used |= nir_instr_as_deref(instr)->modes;
            if (!is_barrier(instr))
               continue;
            if (!join || !is_barrier(nir_instr_prev(instr)))
               nc_append(&fences, struct fence, (struct fence){.used_before = used});
            add_barrier(util_dynarray_top_ptr(&fences, struct fence), nc_as_intrinsic(instr));
         }
      }
   }
   return fences;
}

bool
nc_weakens_a_barrier(nir_shader *before, nir_shader *after, bool may_drop_unused)
{
   void *mem_ctx = ralloc_context(NULL);
   const struct util_dynarray earlier = list_fences(mem_ctx, before, !may_drop_unused);
   const struct util_dynarray later =
      list_fences(mem_ctx, nc_shader_clone(mem_ctx, after), !may_drop_unused);
   bool weaker = earlier.size != later.size;
   const struct fence *now = later.data;
   for (const struct fence *was = earlier.data; !weaker && was != util_dynarray_end(&earlier);
        was++, now++) {
      const nir_variable_mode needed =
         was->modes & (may_drop_unused ? was->used_before | ~BUFFERS_AND_IMAGES : ~0u);
      const mesa_scope widest = needed & ~nir_var_mem_shared ? SCOPE_DEVICE : SCOPE_WORKGROUP;
      weaker = now->execution < was->execution || (needed & ~now->modes) ||
               (was->semantics & ~now->semantics) || now->memory < MIN2(was->memory, widest);
   }
   ralloc_free(mem_ctx);
   return weaker;
}

/* For each access whose value matters, and each block's end: the kinds of fence that lie between it
 * and the one before. Fences may go only from between atomics that return nothing.
 */
static uint64_t
hash_fences_between_accesses(nir_shader *shader, nir_variable_mode mode)
{
   uint64_t hash = 0;
   nir_foreach_function_impl(impl, shader) {
      nc_foreach_block(block, impl) {
         struct fence fence = {0};
         nir_foreach_instr(instr, block) {
            nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
            if (is_barrier(instr) && (nir_intrinsic_memory_modes(intr) & mode))
               add_barrier(&fence, intr);
            if (!intr || !nir_intrinsic_infos[intr->intrinsic].num_srcs ||
                !nc_accesses(intr, mode) ||
                (nir_intrinsic_has_atomic_op(intr) && nir_def_is_unused(&intr->def)))
               continue;
            hash = hash * 1000003 + _mesa_hash_data(&fence, sizeof(fence));
            fence = (struct fence){0};
         }
         hash = hash * 1000003 + _mesa_hash_data(&fence, sizeof(fence));
      }
   }
   return hash;
}

bool
nc_unfences_an_access(nir_shader *before, nir_shader *after)
{
   u_foreach_bit(bit, nir_var_mem_ssbo | nir_var_mem_shared | nir_var_mem_global) {
      if (hash_fences_between_accesses(before, BITFIELD_BIT(bit)) !=
          hash_fences_between_accesses(after, BITFIELD_BIT(bit)))
         return true;
   }
   return false;
}
