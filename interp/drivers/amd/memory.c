/* SPDX-License-Identifier: MIT */

/* Accesses through descriptors and addresses. Scalar loads differ only in an access flag. */

#include "interp/drivers/amd/amd.h"

#include "interp/alu/alu.h"
#include "interp/intrinsics/descriptors.h"

void
nc_amd_check_claim(struct nc_invocation *inv, const char *name, uint32_t address)
{
   struct nc_region region = nc_new_region(inv->machine, name, NC_REGION_INPUT, UINT32_MAX);
   const struct nc_resolved_address resolved = nc_address_in(&region, address);
   nc_check_claim(inv, &resolved, inv->current->instr, address, inv->current->align_mul,
                  inv->current->align_offset);
}

/* The address is source `src`. AMD's own forms have an offset as their last. */
static struct nc_address
global_address(const struct nc_invocation *inv, unsigned src)
{
   const struct nc_address addr =
      nc_address(NC_SPACE_GLOBAL, nc_src(inv, src), 1, (uint32_t)inv->current->base);
   const unsigned last = inv->current->num_srcs - 1;
   return last > src ? nc_advance(addr, nc_src(inv, last), 1) : addr;
}

static void
load_from_table(struct nc_invocation *inv, uint32_t address)
{
   const unsigned size = inv->current->bit_size / 8;
   nc_amd_check_claim(inv, "the driver's tables", address);
   for (unsigned c = 0; c < inv->current->components; c++, address += size) {
      struct nc_value value = nc_amd_read_table(inv, address & ~3u);
      if (size == 8) {
         const struct nc_value high = nc_amd_read_table(inv, (address & ~3u) + 4);
         value.bits |= high.bits << 32;
         value.undefined |= high.undefined << 32;
         value.provenance = nc_provenance_join(value.provenance, high.provenance);
      }
      value.bits = value.bits >> address % 4 * 8 & nc_mask(size * 8);
      value.undefined = value.undefined >> address % 4 * 8 & nc_mask(size * 8);
      value.provenance = value.undefined ? value.provenance : 0;
      nc_dest(inv)[c] = value;
   }
}

/* A load from the driver's tables cannot fault. It takes the place of a load of a descriptor or of
 * push constants that could not, whatever its index.
 */
void
nc_amd_load_global(struct nc_invocation *inv)
{
   struct nc_address addr = global_address(inv, 0);
   const uint32_t high = nc_amd_get(inv, NC_AMD_ADDRESS32_HI);
   const bool is_scalar = nir_intrinsic_access(inv->current->intr) & ACCESS_SMEM_AMD;
   if (addr.provenance && is_scalar && !inv->machine->options.pick) {
      nc_give_undefined(inv, addr.provenance);
   } else if (addr.offset >> NC_AMD_TABLE_SHIFT == 0 || (addr.offset >> 32) - high > 1) {
      nc_load(inv, addr);
   } else if (addr.offset >> 32 != high) {
      nc_give_undefined(inv, 0);
   } else if ((uint32_t)addr.offset >> NC_AMD_TABLE_SHIFT == NC_AMD_TABLE_PUSH_CONSTANTS) {
      addr.space = NC_SPACE_INPUT;
      addr.offset &= BITFIELD_MASK(NC_AMD_TABLE_SHIFT);
      nc_load(inv, addr);
   } else {
      load_from_table(inv, addr.offset);
   }
}

void
nc_amd_store_global(struct nc_invocation *inv)
{
   nc_store(inv, global_address(inv, 1), 0);
}

void
nc_amd_global_atomic(struct nc_invocation *inv)
{
   nc_atomic(inv, global_address(inv, 0), 1);
}

/* The descriptor is source `src`, and the offset follows it. */
static struct nc_address
block_address(struct nc_invocation *inv, enum nc_space space, unsigned src)
{
   const struct nc_value *descriptor = nc_src(inv, src);
   struct nc_address addr = nc_block_address(space, descriptor, nc_src(inv, src + 1),
                                             1u << inv->current->offset_shift, 0);
   for (unsigned word = 1; word < 4; word++)
      addr = nc_advance(addr, &descriptor[word], 0);
   /* The shader makes the descriptor of an inline block itself, and gives it no bound. */
   if (descriptor[2].bits == UINT32_MAX && space == NC_SPACE_UBO)
      nc_amd_inline_block(inv, descriptor->bits, &addr);
   return addr;
}

void
nc_amd_load_block(struct nc_invocation *inv)
{
   const bool uniform = inv->current->intr->intrinsic == nir_intrinsic_load_ubo;
   nc_load(inv, block_address(inv, uniform ? NC_SPACE_UBO : NC_SPACE_SSBO, 0));
}

void
nc_amd_store_ssbo(struct nc_invocation *inv)
{
   nc_store(inv, block_address(inv, NC_SPACE_SSBO, 1), 0);
}

void
nc_amd_ssbo_atomic(struct nc_invocation *inv)
{
   nc_atomic(inv, block_address(inv, NC_SPACE_SSBO, 0), 2);
}

/* The two offsets that follow the descriptor in source `src`, and the base. */
static struct nc_address
buffer_offset(const struct nc_invocation *inv, unsigned src)
{
   const struct nc_address addr =
      nc_address(NC_SPACE_DRIVER, nc_src(inv, src + 1), 1, inv->current->base);
   return nc_advance(nc_advance(addr, nc_src(inv, src + 2), 1), nc_src(inv, src), 0);
}

/* From where the workgroup's part of the ring starts. */
static struct nc_address
within_ring(const struct nc_invocation *inv, enum nc_amd_ring ring, struct nc_address addr)
{
   addr.offset -= nc_amd_ring_start(inv, ring);
   return addr;
}

static void
give_up(struct nc_invocation *inv)
{
   nc_abandon_run(inv, "one of AMD's rings that the executor does not know");
}

/* Before GFX9, the ring has a word of each of a wave's vertices, and then the next word. The rows
 * give the layout that later chips have in LDS.
 */
static void
load_geometry_input(struct nc_invocation *inv, struct nc_address addr)
{
   const uint32_t stride = 4 * nc_amd_get(inv, NC_AMD_ESGS_VERTEX_STRIDE);
   addr.offset = addr.offset % 256 / 4 * stride + addr.offset / 256 * 4 + addr.offset % 4;
   nc_amd_load_ring(inv, NC_AMD_LDS, addr);
}

/* The ring interleaves 16 bytes of each of 32 vertices, which the scalar offset has to count. */
static void
store_attribute(struct nc_invocation *inv, struct nc_address addr)
{
   const uint32_t scalar = nc_src(inv, 3)->bits, start = nc_amd_get(inv, NC_AMD_ATTRIBUTE_START),
                  stride = nc_amd_get(inv, NC_AMD_ATTRIBUTE_STRIDE);
   addr.offset += (uint64_t)NC_AMD_EXP_PARAM * NC_SLOT_SIZE + (scalar - start) / 32 - scalar;
   if (stride && nc_src(inv, 1)[1].bits != stride << 16)
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
               "the attribute ring's descriptor does not have the stride %u", stride);
   else if (nc_src(inv, 4)->bits != inv->index && nc_amd_stage(inv) != MESA_SHADER_MESH)
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
               "a store goes to the outputs of vertex %u", (unsigned)nc_src(inv, 4)->bits);
   else
      nc_amd_store_ring(inv, NC_AMD_EXPORT, addr);
}

void
nc_amd_load_buffer(struct nc_invocation *inv)
{
   const struct nc_value *handle = nc_src(inv, 0);
   const bool in_draw = inv->machine->graphics;
   if (nir_intrinsic_access(inv->current->intr) & ACCESS_USES_FORMAT_AMD)
      nc_amd_load_texel_buffer(inv);
   else if (handle->undefined)
      nc_give_undefined(inv, handle->provenance);
   else if (in_draw && (handle->bits & NC_HANDLE_MASK) == NC_AMD_HANDLE_VERTEX_BUFFER &&
            nc_amd_stage(inv) == MESA_SHADER_VERTEX)
      nc_amd_fetch_vertex(inv, handle->bits & ~NC_HANDLE_MASK, buffer_offset(inv, 0));
   else if (in_draw && handle->bits == (NC_AMD_HANDLE_RING | NC_AMD_RING_OFFCHIP))
      nc_amd_load_ring(inv, NC_AMD_OFFCHIP_RING,
                       within_ring(inv, NC_AMD_RING_OFFCHIP, buffer_offset(inv, 0)));
   else if (in_draw && handle->bits == (NC_AMD_HANDLE_RING | NC_AMD_RING_GS_INPUTS))
      load_geometry_input(inv, buffer_offset(inv, 0));
   else if (in_draw && handle->bits == (NC_AMD_HANDLE_RING | NC_AMD_RING_PAYLOADS))
      nc_amd_load_payload(inv, buffer_offset(inv, 0));
   else
      give_up(inv);
}

void
nc_amd_store_buffer(struct nc_invocation *inv)
{
   struct nc_address addr = buffer_offset(inv, 1);
   const uint32_t handle = inv->machine->graphics ? nc_src(inv, 1)->bits : 0;
   const uint32_t ring = handle ^ NC_AMD_HANDLE_RING;
   if (ring == NC_AMD_RING_OFFCHIP) {
      nc_amd_store_ring(inv, NC_AMD_OFFCHIP_RING, within_ring(inv, ring, addr));
   } else if (ring == NC_AMD_RING_FACTORS) {
      nc_amd_store_ring(inv, NC_AMD_FACTOR_RING, within_ring(inv, ring, addr));
   } else if (ring == NC_AMD_RING_ATTRIBUTES) {
      store_attribute(inv, addr);
   } else if (ring == NC_AMD_RING_ES_OUTPUTS) {
      addr.offset += 4ull * inv->index * nc_amd_get(inv, NC_AMD_ESGS_VERTEX_STRIDE);
      nc_amd_store_ring(inv, NC_AMD_LDS, within_ring(inv, ring, addr));
   } else if ((ring & (NC_HANDLE_MASK | 0xff)) == NC_AMD_RING_GSVS) {
      nc_amd_store_gsvs(inv, within_ring(inv, NC_AMD_RING_GSVS, addr));
   } else if (ring == NC_AMD_RING_PAYLOADS) {
      nc_amd_store_payload(inv, addr);
   } else if (ring == NC_AMD_RING_DRAWS) {
      nc_amd_store_draw(inv, addr);
   } else if ((handle & NC_HANDLE_MASK) == NC_AMD_HANDLE_STREAMOUT) {
      nc_amd_store_streamout(inv, handle & ~NC_HANDLE_MASK, addr);
   } else {
      give_up(inv);
   }
}

/* The first active lane adds or subtracts one for each, and all get what was there. */
void
nc_amd_shared_append(struct nc_invocation *inv)
{
   const struct nc_invocation *first = NULL;
   uint32_t count = 0;
   for (unsigned lane = 0; lane < nc_subgroup_size(inv); lane++) {
      first = first ? first : nc_lane(inv, lane);
      count += nc_lane(inv, lane) != NULL;
   }
   if (first && first != inv) {
      *nc_dest(inv) = first->registers[inv->current->dest];
      return;
   }

   const struct nc_address addr = {NC_SPACE_SHARED, .offset = inv->current->base};
   const bool appends = inv->current->intr->intrinsic == nir_intrinsic_shared_append_amd;
   *nc_dest(inv) = nc_load_scalar(inv, addr, 32);
   nc_store_scalar(
      inv, addr, 32,
      nc_compute(inv, appends ? nir_op_iadd : nir_op_isub, 32, *nc_dest(inv), nc_defined(count)));
}
