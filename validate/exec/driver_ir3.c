/* SPDX-License-Identifier: MIT */

/* The intrinsics that ir3 brings into a compute shader. Its constant file and its global offsets
 * count dwords, and its storage buffer offsets count units of the size that is accessed.
 */

#include "validate/exec/driver.h"

#if NC_HAVE_IR3

#include "validate/exec/machine.h"

#define DWORD 4
#define VEC4 16

/* The hardware scans within clusters of this many lanes, and then from cluster to cluster. */
#define CLUSTER_SIZE 8

static void
pass_handle(struct nc_invocation *inv, const struct nc_site *site)
{
   *nc_dest(inv, site) = *nc_src(inv, site, 0);
}

static void
load_global(struct nc_invocation *inv, const struct nc_site *site)
{
   const struct nc_place base = nc_place(NC_SPACE_GLOBAL, nc_src(inv, site, 0), 1, 0);
   nc_load(inv, site, nc_advance(base, nc_src(inv, site, 1), DWORD));
}

static void
store_global(struct nc_invocation *inv, const struct nc_site *site)
{
   const struct nc_place base = nc_place(NC_SPACE_GLOBAL, nc_src(inv, site, 1), 1, 0);
   nc_store(inv, site, nc_advance(base, nc_src(inv, site, 2), DWORD), 0);
}

/* Adreno 6xx ignores the offset in bytes, and uses the one in the last source. */
static struct nc_place
ssbo_place(struct nc_invocation *inv, const struct nc_site *site, unsigned block_src)
{
   const unsigned last = nir_intrinsic_infos[site->intr->intrinsic].num_srcs - 1;
   const unsigned unit = 1u << site->offset_shift;
   return nc_block_place(NC_SPACE_SSBO, nc_src(inv, site, block_src), nc_src(inv, site, last), unit,
                         (int64_t)site->base * unit);
}

static void
load_ssbo(struct nc_invocation *inv, const struct nc_site *site)
{
   nc_load(inv, site, ssbo_place(inv, site, 0));
}

static void
store_ssbo(struct nc_invocation *inv, const struct nc_site *site)
{
   nc_store(inv, site, ssbo_place(inv, site, 1), 0);
}

static void
ssbo_atomic(struct nc_invocation *inv, const struct nc_site *site)
{
   nc_atomic(inv, site, ssbo_place(inv, site, 0), nc_src(inv, site, 2), NULL);
}

static void
ssbo_atomic_swap(struct nc_invocation *inv, const struct nc_site *site)
{
   nc_atomic(inv, site, ssbo_place(inv, site, 0), nc_src(inv, site, 2), nc_src(inv, site, 3));
}

/* A place in the constant file, or in the UBO that the driver filled that part of it from. */
static struct nc_place
constant_source(const struct nc_bindings *bindings, struct nc_place place)
{
   util_dynarray_foreach(&bindings->rows, struct nc_binding, row) {
      if (row->thing == NC_THING_UBO_RANGE && place.offset - row->offset < row->size) {
         place.space = NC_SPACE_UBO;
         place.block = row->index;
         place.offset = place.offset - row->offset + row->start;
         break;
      }
   }
   return place;
}

static void
load_const(struct nc_invocation *inv, const struct nc_site *site)
{
   if (site->bit_size != 32) {
      nc_abandon_run(inv, "the executor reads only dwords from ir3's constant file");
      return;
   }

   for (unsigned i = 0; i < site->components; i++) {
      const struct nc_place place =
         nc_place(NC_SPACE_DRIVER, nc_src(inv, site, 0), DWORD, ((int64_t)site->base + i) * DWORD);
      nc_dest(inv, site)[i] =
         nc_load_scalar(inv, site, constant_source(inv->machine->bindings, place), 32);
   }
}

static struct nc_place
constant_at(unsigned dword)
{
   return (struct nc_place){.space = NC_SPACE_DRIVER, .offset = (uint64_t)dword * DWORD};
}

static void
store_const(struct nc_invocation *inv, const struct nc_site *site)
{
   nc_store(inv, site, constant_at(site->base), 0);
}

static void
copy_ubo_to_const(struct nc_invocation *inv, const struct nc_site *site)
{
   const unsigned dwords = nir_intrinsic_range(site->intr) * VEC4 / DWORD;
   for (unsigned i = 0; i < dwords && nc_spend(inv, 1); i++) {
      const struct nc_place from = nc_block_place(NC_SPACE_UBO, nc_src(inv, site, 0),
                                                  nc_src(inv, site, 1), VEC4, (int64_t)i * DWORD);
      nc_store_scalar(inv, site, constant_at(site->base + i), 32,
                      nc_load_scalar(inv, site, from, 32));
   }
}

/* A preamble stores the same values whoever runs it, so here every invocation does. */
static void
enter_preamble(struct nc_invocation *inv, const struct nc_site *site)
{
   nc_give(inv, site, 0, UINT64_MAX);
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
load_subgroup_id_shift(struct nc_invocation *inv, const struct nc_site *site)
{
   nc_give(inv, site, 0, util_logbase2(subgroup_size(inv)));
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
take_from(struct nc_invocation *inv, const struct nc_site *site, const struct nc_invocation *other,
          unsigned src)
{
   for (unsigned i = 0; i < site->components; i++) {
      nc_dest(inv, site)[i] = other
                                 ? nc_src(other, site, src)[i]
                                 : nc_undefined(site->bit_size, nc_marks(NC_CAUSE_UNDEF, site->op));
   }
}

static void
read_invocation_cond(struct nc_invocation *inv, const struct nc_site *site)
{
   const struct nc_invocation *chosen = NULL;
   for (unsigned lane = 0; lane < subgroup_size(inv) && !chosen; lane++) {
      const struct nc_invocation *other = nc_lane(inv, lane);
      if (other && !nc_src(other, site, 1)->undefined && nc_src(other, site, 1)->bits)
         chosen = other;
   }
   take_from(inv, site, chosen, 0);
}

static void
read_getlast(struct nc_invocation *inv, const struct nc_site *site)
{
   const struct nc_invocation *last = NULL;
   for (unsigned first = 0; !last; first += CLUSTER_SIZE)
      last = last_active(inv, first, CLUSTER_SIZE);
   take_from(inv, site, last, 0);
}

/* The upper half of a cluster takes the value of the last active lane in its lower half. */
static void
broadcast_active(struct nc_invocation *inv, const struct nc_site *site)
{
   const unsigned size = nir_intrinsic_cluster_size(site->intr);
   const unsigned lane = own_lane(inv);
   const struct nc_invocation *sender =
      lane % size >= size / 2 ? last_active(inv, lane - lane % size, size / 2) : NULL;
   take_from(inv, site, sender ? sender : inv, sender ? 1 : 0);
}

/* Combines the clusters below lane `end`. Each one's total is in its last active lane. */
static struct nc_value
combine_clusters(struct nc_invocation *inv, const struct nc_site *site, unsigned end)
{
   const nir_op op = nir_intrinsic_reduction_op(site->intr);
   struct nc_value total = nc_defined(
      nir_const_value_as_uint(nir_alu_binop_identity(op, site->bit_size), site->bit_size));
   for (unsigned first = 0; first + CLUSTER_SIZE <= end; first += CLUSTER_SIZE) {
      const struct nc_invocation *last = last_active(inv, first, CLUSTER_SIZE);
      if (last)
         total = nc_compute(inv, op, site->bit_size, *nc_src(last, site, 0), total);
   }
   return total;
}

static void
reduce_clusters(struct nc_invocation *inv, const struct nc_site *site)
{
   *nc_dest(inv, site) = combine_clusters(inv, site, subgroup_size(inv));
}

/* The last source holds the scan within the invocation's own cluster. */
static void
scan_clusters(struct nc_invocation *inv, const struct nc_site *site)
{
   const unsigned last = nir_intrinsic_infos[site->intr->intrinsic].num_srcs - 1;
   *nc_dest(inv, site) =
      nc_compute(inv, nir_intrinsic_reduction_op(site->intr), site->bit_size,
                 *nc_src(inv, site, last), combine_clusters(inv, site, own_lane(inv)));
}

/* Up and down rotate around the subgroup. */
static void
shuffle(struct nc_invocation *inv, const struct nc_site *site)
{
   const struct nc_value *operand = nc_src(inv, site, 1);
   uint64_t lane = own_lane(inv);
   if (site->intr->intrinsic == nir_intrinsic_shuffle_xor_uniform_ir3)
      lane ^= operand->bits;
   else if (site->intr->intrinsic == nir_intrinsic_shuffle_up_uniform_ir3)
      lane -= operand->bits;
   else
      lane += operand->bits;
   take_from(inv, site, operand->undefined ? NULL : nc_lane(inv, lane % subgroup_size(inv)), 0);
}

#endif

const struct nc_intrinsic nc_ir3_intrinsics[] = {
#if NC_HAVE_IR3
   {.op = nir_intrinsic_bindless_resource_ir3, .run = pass_handle},
   {.op = nir_intrinsic_load_global_ir3, .run = load_global},
   {.op = nir_intrinsic_store_global_ir3, .run = store_global},
   {.op = nir_intrinsic_load_ssbo_ir3, .run = load_ssbo},
   {.op = nir_intrinsic_store_ssbo_ir3, .run = store_ssbo},
   {.op = nir_intrinsic_ssbo_atomic_ir3, .run = ssbo_atomic},
   {.op = nir_intrinsic_ssbo_atomic_swap_ir3, .run = ssbo_atomic_swap},
   {.op = nir_intrinsic_load_const_ir3, .run = load_const},
   {.op = nir_intrinsic_store_const_ir3, .run = store_const},
   {.op = nir_intrinsic_copy_ubo_to_uniform_ir3, .run = copy_ubo_to_const},
   {.op = nir_intrinsic_preamble_start_ir3, .run = enter_preamble},
   {.op = nir_intrinsic_elect_any_ir3, .run = enter_preamble},
   {.op = nir_intrinsic_preamble_end_ir3, .run = nc_do_nothing},
   {.op = nir_intrinsic_load_subgroup_id_shift_ir3, .run = load_subgroup_id_shift},
   {.op = nir_intrinsic_read_invocation_cond_ir3, .run = read_invocation_cond, .convergent = true},
   {.op = nir_intrinsic_read_getlast_ir3, .run = read_getlast, .convergent = true},
   {.op = nir_intrinsic_brcst_active_ir3, .run = broadcast_active, .convergent = true},
   {.op = nir_intrinsic_reduce_clusters_ir3, .run = reduce_clusters, .convergent = true},
   {.op = nir_intrinsic_inclusive_scan_clusters_ir3, .run = scan_clusters, .convergent = true},
   {.op = nir_intrinsic_exclusive_scan_clusters_ir3, .run = scan_clusters, .convergent = true},
   {.op = nir_intrinsic_shuffle_xor_uniform_ir3, .run = shuffle, .convergent = true},
   {.op = nir_intrinsic_shuffle_up_uniform_ir3, .run = shuffle, .convergent = true},
   {.op = nir_intrinsic_shuffle_down_uniform_ir3, .run = shuffle, .convergent = true},
#endif
   {0},
};
