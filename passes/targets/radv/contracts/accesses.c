/* SPDX-License-Identifier: MIT */

/* The flags and sizes of accesses to memory. The interpreter runs an access whatever they are. */

#include "passes/targets/radv/contracts/contracts.h"

#include "ir/instr.h"
#include "ir/interface/amd.h"
#include "ir/shader.h"

/* The scalar cache does not see what vector stores have written. */
void
nc_radv_check_scalar_loads(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      const nir_intrinsic_op op = nc_intrinsic_of(instr);
      const bool is_writable = op == nir_intrinsic_load_ssbo || op == nir_intrinsic_load_global;
      if ((!is_writable && op != nir_intrinsic_load_ubo && op != nir_intrinsic_load_constant) ||
          !(nir_intrinsic_access(intr) & ACCESS_SMEM_AMD))
         continue;

      const enum gl_access_qualifier access = nir_intrinsic_access(intr);
      if (is_writable &&
          ((access & ACCESS_VOLATILE) || !(access & (ACCESS_CAN_REORDER | ACCESS_NON_WRITEABLE))))
         nc_break_contract(pipeline, "scalar-load", "a load of memory that may change is scalar");
      if (op == nir_intrinsic_load_ssbo && intr->def.divergent)
         nc_break_contract(pipeline, "divergent-load", "a load that is divergent is scalar");
      if (op == nir_intrinsic_load_ssbo && (access & ACCESS_ATOMIC) && intr->def.bit_size == 64)
         nc_break_contract(pipeline, "atomic-load", "an atomic load of 64 bits is scalar");
   }
}

unsigned
nc_radv_count_guarded_speculation(const nir_shader *shader)
{
   struct set *unguarded = _mesa_pointer_set_create(NULL);
   bool may_have_ended = false;
   unsigned count = 0;
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_op op = nc_intrinsic_of(instr);
      may_have_ended |= op == nir_intrinsic_terminate || op == nir_intrinsic_terminate_if;
      if (!may_have_ended && instr->block->cf_node.parent->type == nir_cf_node_function)
         _mesa_set_add(unguarded, instr);
      if (op != nir_intrinsic_load_ubo && op != nir_intrinsic_load_ssbo)
         continue;

      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      count += (nir_intrinsic_access(intr) & ACCESS_CAN_SPECULATE) &&
               !nir_src_is_const(intr->src[0]) &&
               !_mesa_set_search(unguarded, nir_def_instr(intr->src[0].ssa));
   }
   _mesa_set_destroy(unguarded, NULL);
   return count;
}

/* Whether one of the hardware's instructions has this size, and allows this alignment. */
static bool
has_instruction(const nir_intrinsic_instr *intr, unsigned gfx_level)
{
   const bool is_load = nir_intrinsic_infos[intr->intrinsic].has_dest;
   const unsigned size = (is_load ? intr->def.bit_size : intr->src[0].ssa->bit_size) / 8;
   const unsigned bytes = size * intr->num_components, alignment = nir_intrinsic_align(intr);
   switch (intr->intrinsic) {
   case nir_intrinsic_load_shared:
   case nir_intrinsic_store_shared:
      return bytes <= MIN2(alignment, 16);
   case nir_intrinsic_load_push_constant:
      return bytes % 4 == 0 && bytes <= 64 && alignment >= 4;
   case nir_intrinsic_load_constant:
   case nir_intrinsic_load_global:
   case nir_intrinsic_load_global_constant:
   case nir_intrinsic_load_scratch:
   case nir_intrinsic_load_ssbo:
   case nir_intrinsic_load_ubo:
   case nir_intrinsic_store_global:
   case nir_intrinsic_store_scratch:
   case nir_intrinsic_store_ssbo:
      break;
   default:
      return true;
   }

   if (!nir_intrinsic_has_access(intr) || !(nir_intrinsic_access(intr) & ACCESS_SMEM_AMD)) {
      /* Only from a buffer can the rest of a word be loaded too. */
      const bool loads_words = is_load && intr->intrinsic != nir_intrinsic_load_global &&
                               intr->intrinsic != nir_intrinsic_load_global_constant &&
                               intr->intrinsic != nir_intrinsic_load_scratch;
      return intr->num_components <= 4 && alignment >= MIN2(size, 4) &&
             (!loads_words || size >= 4 || intr->num_components == 1);
   }
   return alignment >= MIN2(bytes, 4) && bytes <= 64 &&
          (gfx_level >= 120 ? util_is_power_of_two_nonzero(bytes) || bytes == 12
                            : util_is_power_of_two_nonzero(bytes) && bytes >= 4);
}

void
nc_radv_check_access_sizes(struct nc_pipeline *pipeline, const struct nc_stage *stage)
{
   const unsigned gfx_level = nc_amd_setting(stage->interface, NC_AMD_GFX_LEVEL);
   nc_foreach_instr(instr, stage->shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (intr && nir_intrinsic_has_align_mul(intr) && nir_intrinsic_align_mul(intr) &&
          intr->num_components && !has_instruction(intr, gfx_level)) {
         nc_break_contract(pipeline, "size", "no instruction has the size and alignment of a %s",
                           nir_intrinsic_infos[intr->intrinsic].name);
      }
   }
}

static bool
is_global(const nir_intrinsic_instr *intr)
{
   const char *name = intr ? nir_intrinsic_infos[intr->intrinsic].name : "";
   return nc_starts_with(name, "load_global") || nc_starts_with(name, "store_global") ||
          nc_starts_with(name, "global_atomic");
}

struct global_access {
   unsigned flags, align_mul, align_offset;
};

struct util_dynarray
nc_radv_list_global_accesses(const nir_shader *shader)
{
   struct util_dynarray accesses = nc_array(NULL);
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (!is_global(intr))
         continue;

      struct global_access access = {
         .flags = nir_intrinsic_has_access(intr) ? nir_intrinsic_access(intr) : 0};
      if (intr->intrinsic == nir_intrinsic_load_global_constant)
         access.flags |=
            ACCESS_NON_WRITEABLE | (access.flags & ACCESS_VOLATILE ? 0 : ACCESS_CAN_REORDER);
      if (nir_intrinsic_has_align_mul(intr)) {
         access.align_mul = nir_intrinsic_align_mul(intr);
         access.align_offset = nir_intrinsic_align_offset(intr);
      }
      nc_append(&accesses, struct global_access, access);
   }
   return accesses;
}

void
nc_radv_check_global_accesses(struct nc_pipeline *pipeline, const nir_shader *shader,
                              const struct util_dynarray *before)
{
   struct util_dynarray after = nc_radv_list_global_accesses(shader);
   if (after.size != before->size ||
       (after.size && memcmp(after.data, before->data, after.size) != 0))
      nc_break_contract(pipeline, "access", "a global access has other flags or another alignment");
   util_dynarray_fini(&after);
}
