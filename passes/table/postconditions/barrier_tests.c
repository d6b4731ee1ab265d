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

/* The memory that an intrinsic may touch. A plain load or store is one that a pass might drop. */
struct touch {
   nir_variable_mode modes;
   bool reads, writes, is_plain;
};

static struct touch
touch_of(nir_instr *instr)
{
   nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   if (!intr || nir_intrinsic_can_reorder(intr))
      return (struct touch){0};

   const char *name = nc_instr_name(instr);
   struct touch touch = {
      .modes = strstr(name, "ssbo")     ? nir_var_mem_ssbo
               : strstr(name, "shared") ? nir_var_mem_shared
               : strstr(name, "global") ? nir_var_mem_global
                                        : 0,
      .reads = !nc_starts_with(name, "store_"),
      .writes = !nc_starts_with(name, "load_"),
   };
   const bool is_plain = touch.reads != touch.writes;
   for (unsigned i = 0;
        i < (is_plain ? 1u : 2u) && i < nir_intrinsic_infos[intr->intrinsic].num_srcs; i++) {
      if (strstr(name, "deref") && nir_src_as_deref(intr->src[i]))
         touch.modes |= nir_src_as_deref(intr->src[i])->modes;
   }
   touch.is_plain = is_plain && util_bitcount(touch.modes) == 1;
   return touch;
}

/* Takes the modes whose fence has not met an access yet past one instruction. */
static nir_variable_mode
step_past(nir_instr *instr, nir_variable_mode open, nir_memory_semantics side, unsigned *count)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   if (instr->type == nir_instr_type_call)
      return BUFFERS_AND_IMAGES & ~nir_var_image;
   if (is_barrier(instr) && (nir_intrinsic_memory_semantics(intr) & side) &&
       nir_intrinsic_memory_scope(intr) > SCOPE_INVOCATION)
      return open | (nir_intrinsic_memory_modes(intr) & BUFFERS_AND_IMAGES & ~nir_var_image);

   const struct touch touch = touch_of(instr);
   if (side == NIR_MEMORY_RELEASE && !touch.writes)
      return open;
   *count += touch.is_plain && (open & touch.modes) && touch.reads == (side == NIR_MEMORY_ACQUIRE);
   return open & ~touch.modes;
}

/* Forward from each acquire, through all control flow. */
static unsigned
count_acquired_loads(nir_function_impl *impl)
{
   nir_metadata_require(impl, nir_metadata_block_index);
   nir_variable_mode *open = rzalloc_array(NULL, nir_variable_mode, impl->num_blocks + 1);
   unsigned count = 0;
   for (bool changed = true; changed;) {
      changed = false;
      count = 0;
      nc_foreach_block(block, impl) {
         nir_variable_mode modes = open[block->index];
         nir_foreach_instr(instr, block)
            modes = step_past(instr, modes, NIR_MEMORY_ACQUIRE, &count);
         for (unsigned i = 0; i < 2 && block->successors[i]; i++) {
            changed |= modes & ~open[block->successors[i]->index];
            open[block->successors[i]->index] |= modes;
         }
      }
   }
   ralloc_free(open);
   return count;
}

/* Backward from each release, within its block. */
static unsigned
count_released_stores(nir_function_impl *impl)
{
   unsigned count = 0;
   nc_foreach_block(block, impl) {
      nir_variable_mode modes = 0;
      nir_foreach_instr_reverse(instr, block)
         modes = step_past(instr, modes, NIR_MEMORY_RELEASE, &count);
   }
   return count;
}

static bool
has_fewer(nir_shader *before, nir_shader *after, unsigned (*count)(nir_function_impl *))
{
   unsigned earlier = 0, later = 0;
   nir_foreach_function_impl(impl, before)
      earlier += count(impl);
   if (!earlier)
      return false;

   nir_shader *copy = nc_shader_clone(NULL, after);
   nir_foreach_function_impl(impl, copy)
      later += count(impl);
   ralloc_free(copy);
   return later < earlier;
}

bool
nc_loses_an_acquired_load(nir_shader *before, nir_shader *after)
{
   return has_fewer(before, after, count_acquired_loads);
}

bool
nc_loses_a_released_store(nir_shader *before, nir_shader *after)
{
   return has_fewer(before, after, count_released_stores);
}

static bool
may_diverge(nir_src resource)
{
   const nir_deref_instr *deref = nir_src_as_deref(resource);
   if (deref && deref->deref_type != nir_deref_type_array)
      return false;
   const nir_src index = deref ? deref->arr.index : resource;
   const nir_instr *source = nir_def_instr(index.ssa);
   return (source->type == nir_instr_type_phi ||
           nc_intrinsic_of(source) == nir_intrinsic_load_ssbo ||
           nc_intrinsic_of(source) == nir_intrinsic_load_global ||
           (source->type == nir_instr_type_alu &&
            !nir_op_is_vec_or_mov(nir_instr_as_alu(source)->op))) &&
          !nir_src_is_always_uniform(index);
}

static bool
needs_uniform_resource(nir_instr *instr)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   if (intr) {
      return (intr->intrinsic == nir_intrinsic_load_ubo ||
              intr->intrinsic == nir_intrinsic_load_ssbo || nir_intrinsic_has_image_dim(intr)) &&
             !(nir_intrinsic_access(intr) & ACCESS_NON_UNIFORM) && may_diverge(intr->src[0]);
   }
   const nir_tex_instr *tex = instr->type == nir_instr_type_tex ? nir_instr_as_tex(instr) : NULL;
   for (unsigned i = 0; tex && i < tex->num_srcs; i++) {
      const nir_tex_src_type type = tex->src[i].src_type;
      if (((nc_names_texture(type) && !tex->texture_non_uniform) ||
           (nc_names_sampler(type) && !tex->sampler_non_uniform)) &&
          may_diverge(tex->src[i].src))
         return true;
   }
   return false;
}

/* Each with the number of its block. */
static struct util_dynarray
list_pinned(void *mem_ctx, nir_shader *shader, bool resources)
{
   struct util_dynarray pinned = nc_array(mem_ctx);
   uint64_t number = 0;
   nir_foreach_function_impl(impl, shader) {
      nc_foreach_block(block, impl) {
         number++;
         nir_foreach_instr(instr, block) {
            nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
            if (instr->type == nir_instr_type_call || (intr && !nir_intrinsic_can_reorder(intr)) ||
                (resources && needs_uniform_resource(instr)))
               nc_append(&pinned, uint64_t, nc_instr_shape(instr) + number);
         }
      }
   }
   return pinned;
}

/* Some may have gone, as dead or as copies of others. */
bool
nc_moves_what_is_pinned(nir_shader *before, nir_shader *after, bool resources)
{
   void *mem_ctx = ralloc_context(NULL);
   const struct util_dynarray earlier = list_pinned(mem_ctx, before, resources);
   const struct util_dynarray later = list_pinned(mem_ctx, after, resources);
   const uint64_t *next = later.data;
   util_dynarray_foreach(&earlier, uint64_t, was) {
      if (next != util_dynarray_end(&later) && *next == *was)
         next++;
   }
   const bool moved = next != util_dynarray_end(&later);
   ralloc_free(mem_ctx);
   return moved;
}
