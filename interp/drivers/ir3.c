/* SPDX-License-Identifier: MIT */

/* The intrinsics that ir3 brings into a shader. Its constant file and its global offsets
 * count dwords, and its storage buffer offsets count units of the size that is accessed.
 */

#include "interp/drivers/pushed_ranges.h"
#include "interp/stages/graphics.h"

#define DWORD 4
#define VEC4 16

/* The hardware scans within clusters of this many lanes, and then from cluster to cluster. */
#define CLUSTER_SIZE 8

static void
pass_handle(struct nc_invocation *inv)
{
   *nc_dest(inv) = *nc_src(inv, 0);
}

static void
load_global(struct nc_invocation *inv)
{
   const struct nc_address base = nc_address(NC_SPACE_GLOBAL, nc_src(inv, 0), 1, 0);
   nc_load(inv, nc_advance(base, nc_src(inv, 1), DWORD));
}

static void
store_global(struct nc_invocation *inv)
{
   const struct nc_address base = nc_address(NC_SPACE_GLOBAL, nc_src(inv, 1), 1, 0);
   nc_store(inv, nc_advance(base, nc_src(inv, 2), DWORD), 0);
}

/* Adreno 6xx ignores the offset in bytes, and uses the one in the last source. */
static struct nc_address
ssbo_address(struct nc_invocation *inv, unsigned block_src)
{
   const unsigned last = inv->current->num_srcs - 1;
   const unsigned unit = 1u << inv->current->offset_shift;
   return nc_block_address(NC_SPACE_SSBO, nc_src(inv, block_src), nc_src(inv, last), unit,
                           (int64_t)inv->current->base * unit);
}

static void
load_ssbo(struct nc_invocation *inv)
{
   nc_load(inv, ssbo_address(inv, 0));
}

static void
store_ssbo(struct nc_invocation *inv)
{
   nc_store(inv, ssbo_address(inv, 1), 0);
}

static void
ssbo_atomic(struct nc_invocation *inv)
{
   nc_atomic(inv, ssbo_address(inv, 0), 2);
}

static bool
counts_in_units(UNUSED const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   return program->interface->quirks.ssbo_size_shift;
}

static void
get_ssbo_size(struct nc_invocation *inv)
{
   const uint32_t unit = 1u << inv->machine->interface->quirks.ssbo_size_shift;
   nc_get_ssbo_size(inv);
   nc_give(inv, 0, DIV_ROUND_UP((uint32_t)nc_dest(inv)->bits, unit));
}

static void
load_const(struct nc_invocation *inv)
{
   if (inv->current->bit_size != 32) {
      nc_abandon_run(inv, "the executor reads only dwords from ir3's constant file");
      return;
   }

   for (unsigned i = 0; i < inv->current->components; i++) {
      const struct nc_address addr = nc_address(NC_SPACE_DRIVER, nc_src(inv, 0), DWORD,
                                                ((int64_t)inv->current->base + i) * DWORD);
      nc_dest(inv)[i] = nc_load_scalar(inv, nc_constant_source(inv->machine->interface, addr), 32);
   }
}

static struct nc_address
constant_at(unsigned dword)
{
   return (struct nc_address){.space = NC_SPACE_DRIVER, .offset = (uint64_t)dword * DWORD};
}

static void
store_const(struct nc_invocation *inv)
{
   nc_store(inv, constant_at(inv->current->base), 0);
}

static void
copy_ubo_to_const(struct nc_invocation *inv)
{
   const unsigned dwords = nir_intrinsic_range(inv->current->intr) * VEC4 / DWORD;
   for (unsigned i = 0; i < dwords && nc_spend(inv, 1); i++) {
      const struct nc_address from =
         nc_block_address(NC_SPACE_UBO, nc_src(inv, 0), nc_src(inv, 1), VEC4, (int64_t)i * DWORD);
      nc_store_scalar(inv, constant_at(inv->current->base + i), 32, nc_load_scalar(inv, from, 32));
   }
}

/* A preamble stores the same values whoever runs it, so here every invocation does. */
static void
enter_preamble(struct nc_invocation *inv)
{
   nc_give(inv, 0, UINT64_MAX);
}

static void
load_subgroup_id_shift(struct nc_invocation *inv)
{
   inv->machine->run->used_subgroups = true;
   nc_give(inv, 0, util_logbase2(inv->machine->run->subgroup_size));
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
take_from(struct nc_invocation *inv, const struct nc_invocation *other, unsigned src)
{
   for (unsigned i = 0; i < inv->current->components; i++) {
      nc_dest(inv)[i] = other ? nc_src(other, src)[i]
                              : nc_undefined(inv->current->bit_size,
                                             nc_provenance(NC_CAUSE_UNDEF, inv->current->op));
   }
}

static void
read_invocation_cond(struct nc_invocation *inv)
{
   const struct nc_invocation *chosen = NULL;
   for (unsigned lane = 0; lane < nc_subgroup_size(inv) && !chosen; lane++) {
      const struct nc_invocation *other = nc_lane(inv, lane);
      if (other && !nc_src(other, 1)->undefined && nc_src(other, 1)->bits)
         chosen = other;
   }
   take_from(inv, chosen, 0);
}

static void
read_getlast(struct nc_invocation *inv)
{
   const struct nc_invocation *last = NULL;
   for (unsigned first = 0; !last; first += CLUSTER_SIZE)
      last = last_active(inv, first, CLUSTER_SIZE);
   take_from(inv, last, 0);
}

/* The upper half of a cluster takes the value of the last active lane in its lower half. */
static void
broadcast_active(struct nc_invocation *inv)
{
   const unsigned size = nir_intrinsic_cluster_size(inv->current->intr);
   const unsigned lane = nc_own_lane(inv);
   const struct nc_invocation *sender =
      lane % size >= size / 2 ? last_active(inv, lane - lane % size, size / 2) : NULL;
   take_from(inv, sender ? sender : inv, sender ? 1 : 0);
}

/* Combines the clusters below lane `end`. Each one's total is in its last active lane. */
static struct nc_value
combine_clusters(struct nc_invocation *inv, unsigned end)
{
   const nir_op op = nir_intrinsic_reduction_op(inv->current->intr);
   struct nc_value total = nc_defined(nir_const_value_as_uint(
      nir_alu_binop_identity(op, inv->current->bit_size), inv->current->bit_size));
   for (unsigned first = 0; first + CLUSTER_SIZE <= end; first += CLUSTER_SIZE) {
      const struct nc_invocation *last = last_active(inv, first, CLUSTER_SIZE);
      if (last)
         total = nc_compute(inv, op, inv->current->bit_size, *nc_src(last, 0), total);
   }
   return total;
}

static void
reduce_clusters(struct nc_invocation *inv)
{
   *nc_dest(inv) = combine_clusters(inv, nc_subgroup_size(inv));
}

/* The last source holds the scan within the invocation's own cluster. */
static void
scan_clusters(struct nc_invocation *inv)
{
   const unsigned last = inv->current->num_srcs - 1;
   *nc_dest(inv) =
      nc_compute(inv, nir_intrinsic_reduction_op(inv->current->intr), inv->current->bit_size,
                 *nc_src(inv, last), combine_clusters(inv, nc_own_lane(inv)));
}

/* Up and down rotate around the subgroup. */
static void
shuffle(struct nc_invocation *inv)
{
   const struct nc_value *operand = nc_src(inv, 1);
   uint64_t lane = nc_own_lane(inv);
   if (inv->current->intr->intrinsic == nir_intrinsic_shuffle_xor_uniform_ir3)
      lane ^= operand->bits;
   else if (inv->current->intr->intrinsic == nir_intrinsic_shuffle_up_uniform_ir3)
      lane -= operand->bits;
   else
      lane += operand->bits;
   take_from(inv, operand->undefined ? NULL : nc_lane(inv, lane % nc_subgroup_size(inv)), 0);
}

/* Despite its name, ir3_nir_lower_load_barycentric_at_offset() needs this to be w. */
static void
load_centre_w(struct nc_invocation *inv)
{
   nc_give(inv, 0, fui(1 / nc_frag_coord(inv, 3)));
}

static const struct nc_intrinsic intrinsics[] = {
   {nir_intrinsic_get_ssbo_size, .run = get_ssbo_size, .applies = counts_in_units},
   {.name = "bindless_resource_ir3", .run = pass_handle},
   {.name = "load_global_ir3", .run = load_global},
   {.name = "store_global_ir3", .run = store_global},
   {.name = "load_ssbo_ir3", .run = load_ssbo},
   {.name = "store_ssbo_ir3", .run = store_ssbo},
   {.name = "ssbo_atomic_ir3", .run = ssbo_atomic},
   {.name = "ssbo_atomic_swap_ir3", .run = ssbo_atomic},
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
   {.name = "load_persp_center_rhw_ir3", .run = load_centre_w},
   {0},
};

const struct nc_dialect nc_ir3_dialect = {.intrinsics = intrinsics};
