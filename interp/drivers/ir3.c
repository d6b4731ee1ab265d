/* SPDX-License-Identifier: MIT */

/* The intrinsics that ir3 brings into a compute shader. Its constant file and its global offsets
 * count dwords, and its storage buffer offsets count units of the size that is accessed.
 */

#include "interp/intrinsics/intrinsics.h"

#define DWORD 4
#define VEC4 16

/* The hardware scans within clusters of this many lanes, and then from cluster to cluster. */
#define CLUSTER_SIZE 8

static void
pass_handle(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   *nc_dest(inv, decoded) = *nc_src(inv, decoded, 0);
}

static void
load_global(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   const struct nc_address base = nc_address(NC_SPACE_GLOBAL, nc_src(inv, decoded, 0), 1, 0);
   nc_load(inv, decoded, nc_advance(base, nc_src(inv, decoded, 1), DWORD));
}

static void
store_global(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   const struct nc_address base = nc_address(NC_SPACE_GLOBAL, nc_src(inv, decoded, 1), 1, 0);
   nc_store(inv, decoded, nc_advance(base, nc_src(inv, decoded, 2), DWORD), 0);
}

/* Adreno 6xx ignores the offset in bytes, and uses the one in the last source. */
static struct nc_address
ssbo_address(struct nc_invocation *inv, const struct nc_decoded_instr *decoded, unsigned block_src)
{
   const unsigned last = nir_intrinsic_infos[decoded->intr->intrinsic].num_srcs - 1;
   const unsigned unit = 1u << decoded->offset_shift;
   return nc_block_address(NC_SPACE_SSBO, nc_src(inv, decoded, block_src),
                           nc_src(inv, decoded, last), unit, (int64_t)decoded->base * unit);
}

static void
load_ssbo(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   nc_load(inv, decoded, ssbo_address(inv, decoded, 0));
}

static void
store_ssbo(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   nc_store(inv, decoded, ssbo_address(inv, decoded, 1), 0);
}

static void
ssbo_atomic(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   nc_atomic(inv, decoded, ssbo_address(inv, decoded, 0), nc_src(inv, decoded, 2), NULL);
}

static void
ssbo_atomic_swap(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   nc_atomic(inv, decoded, ssbo_address(inv, decoded, 0), nc_src(inv, decoded, 2),
             nc_src(inv, decoded, 3));
}

static bool
counts_in_units(UNUSED const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   return program->interface->quirks.ssbo_size_shift;
}

static void
get_ssbo_size(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   const uint32_t unit = 1u << inv->machine->interface->quirks.ssbo_size_shift;
   nc_get_ssbo_size(inv, decoded);
   nc_give(inv, decoded, 0, DIV_ROUND_UP((uint32_t)nc_dest(inv, decoded)->bits, unit));
}

/* An address in the constant file, or in the UBO that the driver filled that part of it from. */
static struct nc_address
constant_source(const struct nc_interface *interface, struct nc_address addr)
{
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->resource == NC_RESOURCE_UBO_RANGE && addr.offset - row->offset < row->size) {
         addr.space = NC_SPACE_UBO;
         addr.block = row->index;
         addr.offset = addr.offset - row->offset + row->start;
         break;
      }
   }
   return addr;
}

static void
load_const(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   if (decoded->bit_size != 32) {
      nc_abandon_run(inv, "the executor reads only dwords from ir3's constant file");
      return;
   }

   for (unsigned i = 0; i < decoded->components; i++) {
      const struct nc_address addr = nc_address(NC_SPACE_DRIVER, nc_src(inv, decoded, 0), DWORD,
                                                ((int64_t)decoded->base + i) * DWORD);
      nc_dest(inv, decoded)[i] =
         nc_load_scalar(inv, decoded, constant_source(inv->machine->interface, addr), 32);
   }
}

static struct nc_address
constant_at(unsigned dword)
{
   return (struct nc_address){.space = NC_SPACE_DRIVER, .offset = (uint64_t)dword * DWORD};
}

static void
store_const(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   nc_store(inv, decoded, constant_at(decoded->base), 0);
}

static void
copy_ubo_to_const(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   const unsigned dwords = nir_intrinsic_range(decoded->intr) * VEC4 / DWORD;
   for (unsigned i = 0; i < dwords && nc_spend(inv, 1); i++) {
      const struct nc_address from = nc_block_address(
         NC_SPACE_UBO, nc_src(inv, decoded, 0), nc_src(inv, decoded, 1), VEC4, (int64_t)i * DWORD);
      nc_store_scalar(inv, decoded, constant_at(decoded->base + i), 32,
                      nc_load_scalar(inv, decoded, from, 32));
   }
}

/* A preamble stores the same values whoever runs it, so here every invocation does. */
static void
enter_preamble(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   nc_give(inv, decoded, 0, UINT64_MAX);
}

static unsigned
subgroup_size(struct nc_invocation *inv)
{
   return nc_system_value(inv, SYSTEM_VALUE_SUBGROUP_SIZE, 0);
}

static unsigned
own_lane(struct nc_invocation *inv)
{
   return nc_system_value(inv, SYSTEM_VALUE_SUBGROUP_INVOCATION, 0);
}

static void
load_subgroup_id_shift(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   nc_give(inv, decoded, 0, util_logbase2(subgroup_size(inv)));
}

/* The last active invocation of `count` lanes from `first` on, or NULL. */
static const struct nc_invocation *
last_active(const struct nc_invocation *inv, unsigned first, unsigned count)
{
   const struct nc_invocation *found = NULL;
   while (count && !found)
      found = nc_lane(inv, first + --count);
   return found;
}

/* The result is source `src` of `other`, or undefined if there is no such invocation. */
static void
take_from(struct nc_invocation *inv, const struct nc_decoded_instr *decoded,
          const struct nc_invocation *other, unsigned src)
{
   for (unsigned i = 0; i < decoded->components; i++) {
      nc_dest(inv, decoded)[i] =
         other ? nc_src(other, decoded, src)[i]
               : nc_undefined(decoded->bit_size, nc_provenance(NC_CAUSE_UNDEF, decoded->op));
   }
}

static void
read_invocation_cond(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   const struct nc_invocation *chosen = NULL;
   for (unsigned lane = 0; lane < subgroup_size(inv) && !chosen; lane++) {
      const struct nc_invocation *other = nc_lane(inv, lane);
      if (other && !nc_src(other, decoded, 1)->undefined && nc_src(other, decoded, 1)->bits)
         chosen = other;
   }
   take_from(inv, decoded, chosen, 0);
}

static void
read_getlast(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   const struct nc_invocation *last = NULL;
   for (unsigned first = 0; !last; first += CLUSTER_SIZE)
      last = last_active(inv, first, CLUSTER_SIZE);
   take_from(inv, decoded, last, 0);
}

/* The upper half of a cluster takes the value of the last active lane in its lower half. */
static void
broadcast_active(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   const unsigned size = nir_intrinsic_cluster_size(decoded->intr);
   const unsigned lane = own_lane(inv);
   const struct nc_invocation *sender =
      lane % size >= size / 2 ? last_active(inv, lane - lane % size, size / 2) : NULL;
   take_from(inv, decoded, sender ? sender : inv, sender ? 1 : 0);
}

/* Combines the clusters below lane `end`. Each one's total is in its last active lane. */
static struct nc_value
combine_clusters(struct nc_invocation *inv, const struct nc_decoded_instr *decoded, unsigned end)
{
   const nir_op op = nir_intrinsic_reduction_op(decoded->intr);
   struct nc_value total = nc_defined(
      nir_const_value_as_uint(nir_alu_binop_identity(op, decoded->bit_size), decoded->bit_size));
   for (unsigned first = 0; first + CLUSTER_SIZE <= end; first += CLUSTER_SIZE) {
      const struct nc_invocation *last = last_active(inv, first, CLUSTER_SIZE);
      if (last)
         total = nc_compute(inv, op, decoded->bit_size, *nc_src(last, decoded, 0), total);
   }
   return total;
}

static void
reduce_clusters(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   *nc_dest(inv, decoded) = combine_clusters(inv, decoded, subgroup_size(inv));
}

/* The last source holds the scan within the invocation's own cluster. */
static void
scan_clusters(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   const unsigned last = nir_intrinsic_infos[decoded->intr->intrinsic].num_srcs - 1;
   *nc_dest(inv, decoded) =
      nc_compute(inv, nir_intrinsic_reduction_op(decoded->intr), decoded->bit_size,
                 *nc_src(inv, decoded, last), combine_clusters(inv, decoded, own_lane(inv)));
}

/* Up and down rotate around the subgroup. */
static void
shuffle(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   const struct nc_value *operand = nc_src(inv, decoded, 1);
   uint64_t lane = own_lane(inv);
   if (decoded->intr->intrinsic == nir_intrinsic_shuffle_xor_uniform_ir3)
      lane ^= operand->bits;
   else if (decoded->intr->intrinsic == nir_intrinsic_shuffle_up_uniform_ir3)
      lane -= operand->bits;
   else
      lane += operand->bits;
   take_from(inv, decoded, operand->undefined ? NULL : nc_lane(inv, lane % subgroup_size(inv)), 0);
}

static const struct nc_intrinsic intrinsics[] = {
   {nir_intrinsic_get_ssbo_size, .run = get_ssbo_size, .applies = counts_in_units},
   {.name = "bindless_resource_ir3", .run = pass_handle},
   {.name = "load_global_ir3", .run = load_global},
   {.name = "store_global_ir3", .run = store_global},
   {.name = "load_ssbo_ir3", .run = load_ssbo},
   {.name = "store_ssbo_ir3", .run = store_ssbo},
   {.name = "ssbo_atomic_ir3", .run = ssbo_atomic},
   {.name = "ssbo_atomic_swap_ir3", .run = ssbo_atomic_swap},
   {.name = "load_const_ir3", .run = load_const},
   {.name = "store_const_ir3", .run = store_const},
   {.name = "copy_ubo_to_uniform_ir3", .run = copy_ubo_to_const},
   {.name = "preamble_start_ir3", .run = enter_preamble},
   {.name = "elect_any_ir3", .run = enter_preamble},
   {.name = "preamble_end_ir3", .run = nc_do_nothing},
   {.name = "load_subgroup_id_shift_ir3", .run = load_subgroup_id_shift},
   {.name = "read_invocation_cond_ir3", .run = read_invocation_cond, .convergent = true},
   {.name = "read_getlast_ir3", .run = read_getlast, .convergent = true},
   {.name = "brcst_active_ir3", .run = broadcast_active, .convergent = true},
   {.name = "reduce_clusters_ir3", .run = reduce_clusters, .convergent = true},
   {.name = "inclusive_scan_clusters_ir3", .run = scan_clusters, .convergent = true},
   {.name = "exclusive_scan_clusters_ir3", .run = scan_clusters, .convergent = true},
   {.name = "shuffle_xor_uniform_ir3", .run = shuffle, .convergent = true},
   {.name = "shuffle_up_uniform_ir3", .run = shuffle, .convergent = true},
   {.name = "shuffle_down_uniform_ir3", .run = shuffle, .convergent = true},
   {0},
};

const struct nc_dialect nc_ir3_dialect = {.intrinsics = intrinsics};
