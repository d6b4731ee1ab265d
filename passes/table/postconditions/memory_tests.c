/* SPDX-License-Identifier: MIT */

#include "passes/table/postconditions/tests.h"

#include "ir/instr.h"
#include "ir/shader.h"

bool
nc_accesses(const nir_intrinsic_instr *intr, nir_variable_mode modes)
{
   const nir_deref_instr *deref = nir_src_as_deref(intr->src[0]);
   return deref && !(deref->modes & ~modes);
}

bool
nc_accesses_component(const nir_intrinsic_instr *intr, bool direct)
{
   const nir_deref_instr *deref = nir_src_as_deref(intr->src[0]);
   return deref->deref_type == nir_deref_type_array &&
          glsl_type_is_vector(nir_deref_instr_parent(deref)->type) &&
          nir_src_is_const(deref->arr.index) == direct;
}

bool
nc_is_indirect(const nir_intrinsic_instr *intr, unsigned max_elements)
{
   uint64_t elements = 1;
   const nir_deref_instr *deref = nir_src_as_deref(intr->src[0]);
   for (; deref->deref_type != nir_deref_type_var; deref = nir_deref_instr_parent(deref)) {
      if (deref->deref_type == nir_deref_type_cast)
         return false;
      if (deref->deref_type == nir_deref_type_array && !nir_src_is_const(deref->arr.index))
         elements *= glsl_get_length(nir_deref_instr_parent(deref)->type);
   }
   return elements > 1 && elements <= max_elements && !deref->var->data.compact;
}

static bool
is_deref_of(const nir_instr *instr, const nir_variable *var)
{
   return instr->type == nir_instr_type_deref &&
          nir_instr_as_deref(instr)->deref_type == nir_deref_type_var &&
          nir_instr_as_deref(instr)->var == var;
}

static bool
is_only_accessed(nir_def *pointer)
{
   nir_foreach_use_including_if(use, pointer) {
      if (nir_src_is_if(use) || nir_src_parent_instr(use)->type != nir_instr_type_intrinsic)
         return false;
      const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(nir_src_parent_instr(use));
      if ((intr->intrinsic != nir_intrinsic_load_deref &&
           intr->intrinsic != nir_intrinsic_store_deref) ||
          use != &intr->src[0] || (nir_intrinsic_access(intr) & ACCESS_VOLATILE))
         return false;
   }
   return true;
}

bool
nc_accesses_plain_local(const nir_intrinsic_instr *intr)
{
   const nir_deref_instr *deref = nir_src_as_deref(intr->src[0]);
   if (deref->deref_type != nir_deref_type_var || deref->modes != nir_var_function_temp)
      return false;

   nc_foreach_block(block, nir_cf_node_get_function(&intr->instr.block->cf_node)) {
      nir_foreach_instr(instr, block) {
         if (is_deref_of(instr, deref->var) && !is_only_accessed(nir_instr_def(instr)))
            return false;
      }
   }
   return true;
}

static bool
is_only_loaded_and_stored(nir_def *pointer)
{
   nir_foreach_use_including_if(use, pointer) {
      nir_instr *user = nir_src_is_if(use) ? NULL : nir_src_parent_instr(use);
      if (!user || (user->type == nir_instr_type_deref
                       ? !is_only_loaded_and_stored(nir_instr_def(user))
                       : nc_intrinsic_of(user) != nir_intrinsic_load_deref &&
                            nc_intrinsic_of(user) != nir_intrinsic_store_deref))
         return false;
   }
   return true;
}

unsigned
nc_size_for_scratch(const nir_shader *shader, const nir_intrinsic_instr *intr)
{
   const nir_variable *var = nir_intrinsic_get_var(intr, 0);
   if (!var || var->data.mode != nir_var_function_temp || !nc_is_indirect(intr, UINT_MAX))
      return 0;
   nc_foreach_instr(instr, shader) {
      if (is_deref_of(instr, var) && !is_only_loaded_and_stored(nir_instr_def(instr)))
         return 0;
   }

   unsigned size, alignment;
   (shader->info.stage == MESA_SHADER_KERNEL
       ? glsl_get_cl_type_size_align
       : glsl_get_natural_size_align_bytes)(var->type, &size, &alignment);
   return size;
}

enum gl_access_qualifier
nc_image_access(const nir_intrinsic_instr *intr, bool of_variable)
{
   const nir_variable *var = nir_intrinsic_get_var(intr, 0);
   return !of_variable ? nir_intrinsic_access(intr) : var ? var->data.access : 0;
}

unsigned
nc_count_users(nir_shader *shader, const nir_variable *var)
{
   unsigned count = 0;
   nir_foreach_function_impl(impl, shader) {
      bool uses = false;
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block)
            uses |= is_deref_of(instr, var);
      }
      count += uses;
   }
   return count;
}

bool
nc_fits_access(const nir_intrinsic_instr *intr, unsigned max_bit_size, unsigned max_components,
               bool dword_loads, bool dword_stores)
{
   const bool loads = nir_intrinsic_infos[intr->intrinsic].has_dest;
   const nir_def *value = loads ? &intr->def : intr->src[0].ssa;
   /* A narrow store to scratch is made of a load and a store of a dword. */
   const bool is_dword = value->bit_size == 32 && (dword_stores || (loads && dword_loads));
   if (!is_dword && (value->bit_size > max_bit_size || (loads && dword_loads) ||
                     (!loads && dword_stores && value->bit_size < 32)))
      return false;

   return value->num_components <= max_components &&
          nir_intrinsic_align(intr) >= value->bit_size / 8u &&
          (loads || nir_intrinsic_write_mask(intr) == BITFIELD_MASK(value->num_components));
}

bool
nc_loads_default_uniforms(const nir_intrinsic_instr *load, unsigned first, unsigned dwords)
{
   if (load->def.bit_size != 32 || !nir_src_is_const(load->src[0]) ||
       load->src[0].ssa->num_components > 1 || nir_src_as_uint(load->src[0]) ||
       !nir_src_is_const(load->src[1]))
      return false;
   const uint64_t start = nir_src_as_uint(load->src[1]) / 4;
   return dwords && start < first + dwords && first < start + load->def.num_components;
}

/* A load, store or atomic on memory that can be coherent, and that has the flags for it. */
struct access {
   nir_intrinsic_instr *intr;
   nir_variable_mode modes;
};

static struct access
as_access(nir_instr *instr)
{
   nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   if (!intr || !nir_intrinsic_has_access(intr))
      return (struct access){0};

   switch (intr->intrinsic) {
   case nir_intrinsic_load_ssbo:
   case nir_intrinsic_store_ssbo:
   case nir_intrinsic_ssbo_atomic:
   case nir_intrinsic_ssbo_atomic_swap:
      return (struct access){intr, nir_var_mem_ssbo};
   case nir_intrinsic_load_global:
   case nir_intrinsic_store_global:
      return (struct access){intr, nir_var_mem_global};
   case nir_intrinsic_load_deref:
   case nir_intrinsic_store_deref:
   case nir_intrinsic_deref_atomic:
   case nir_intrinsic_deref_atomic_swap:
   case nir_intrinsic_image_deref_load:
   case nir_intrinsic_image_deref_store:
   case nir_intrinsic_image_deref_atomic:
   case nir_intrinsic_image_deref_atomic_swap:
      return (struct access){intr, nir_src_as_deref(intr->src[0])->modes};
   default:
      return (struct access){0};
   }
}

static nir_variable_mode
modes_made(nir_instr *instr, nir_memory_semantics semantics)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   return intr && intr->intrinsic == nir_intrinsic_barrier &&
                (nir_intrinsic_memory_semantics(intr) & semantics)
             ? nir_intrinsic_memory_modes(intr)
             : 0;
}

/* By block: what some path to its start makes visible, and some path from its end available. */
struct made {
   nir_variable_mode visible, available;
};

static struct made *
follow_barriers(void *mem_ctx, nir_function_impl *impl)
{
   nir_metadata_require(impl, nir_metadata_block_index);
   struct made *made = rzalloc_array(mem_ctx, struct made, impl->num_blocks + 1);
   for (bool changed = true; changed;) {
      changed = false;
      nc_foreach_block(block, impl) {
         for (unsigned i = 0; i < 2 && block->successors[i]; i++) {
            struct made *from = &made[block->index], *to = &made[block->successors[i]->index];
            struct made edge = {from->visible, to->available};
            nir_foreach_instr(instr, block)
               edge.visible |= modes_made(instr, NIR_MEMORY_MAKE_VISIBLE);
            nir_foreach_instr(instr, block->successors[i])
               edge.available |= modes_made(instr, NIR_MEMORY_MAKE_AVAILABLE);
            changed |= (edge.visible & ~to->visible) || (edge.available & ~from->available);
            to->visible |= edge.visible;
            from->available |= edge.available;
         }
      }
   }
   return made;
}

static bool
needs_coherence(struct access access, struct made made)
{
   for (nir_instr *instr = &access.intr->instr; instr; instr = nir_instr_prev(instr))
      made.visible |= modes_made(instr, NIR_MEMORY_MAKE_VISIBLE);
   for (nir_instr *instr = &access.intr->instr; instr; instr = nir_instr_next(instr))
      made.available |= modes_made(instr, NIR_MEMORY_MAKE_AVAILABLE);

   const bool reads = nir_intrinsic_infos[access.intr->intrinsic].has_dest;
   const bool writes = !reads || nir_intrinsic_has_atomic_op(access.intr);
   return (access.modes & ((reads ? made.visible : 0) | (writes ? made.available : 0))) &&
          !(nir_intrinsic_access(access.intr) &
            (ACCESS_NON_READABLE | ACCESS_NON_WRITEABLE | ACCESS_CAN_REORDER));
}

/* The pass keeps all accesses, in their order. */
bool
nc_lacks_coherence(nir_shader *before, nir_shader *after)
{
   void *mem_ctx = ralloc_context(NULL);
   struct util_dynarray needed;
   util_dynarray_init(&needed, mem_ctx);
   nir_foreach_function_impl(impl, before) {
      const struct made *made = follow_barriers(mem_ctx, impl);
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            const struct access access = as_access(instr);
            if (access.intr)
               nc_append(&needed, bool, needs_coherence(access, made[block->index]));
         }
      }
   }

   bool lacks = false;
   const bool *next = needed.data, *end = util_dynarray_end(&needed);
   nc_foreach_instr(instr, after) {
      const struct access access = as_access(instr);
      if (access.intr && next != end && *next++)
         lacks |= !(nir_intrinsic_access(access.intr) & ACCESS_COHERENT);
   }
   ralloc_free(mem_ctx);
   return lacks;
}

bool
nc_may_ask_for_other_level(const nir_tex_instr *tex)
{
   const int lod = nir_tex_instr_src_index(tex, nir_tex_src_lod);
   return lod >= 0 && !(nir_src_is_const(tex->src[lod].src) && !nir_src_as_uint(tex->src[lod].src));
}
