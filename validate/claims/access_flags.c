/* SPDX-License-Identifier: MIT */

/* ACCESS_NON_WRITEABLE says that nothing writes the memory, and ACCESS_NON_READABLE that nothing
 * reads it. A load that can be reordered, by its flag or its intrinsic, says the first as well.
 *
 * Lowering widens accesses over their neighbours, and turns narrow stores into atomics. So a byte
 * that a step is blamed for must have been read, and written, before the step too.
 */

#include "validate/claims/family.h"

#include "ir/shader.h"

enum {
   READ = BITFIELD_BIT(0),
   WRITTEN = BITFIELD_BIT(1),
   CLAIMED_UNREAD = BITFIELD_BIT(2),
   CLAIMED_UNWRITTEN = BITFIELD_BIT(3),
};

struct page {
   uint8_t uses[NC_PAGE_SIZE];
   const nir_instr *unread_by[NC_PAGE_SIZE], *unwritten_by[NC_PAGE_SIZE]; /* who claims so */
};

struct state {
   struct hash_table_u64 *pages;
   uint64_t last_key;
   struct page *last;
};

static unsigned
claims_of(nir_intrinsic_instr *intr, bool is_store)
{
   const unsigned access = nc_access_flags(intr, is_store);
   unsigned claims = access & ACCESS_NON_READABLE ? CLAIMED_UNREAD : 0;
   if (access & ACCESS_VOLATILE)
      return claims;
   if ((access & (ACCESS_NON_WRITEABLE | ACCESS_CAN_REORDER)) ||
       (nir_intrinsic_has_access(intr) && nir_intrinsic_can_reorder(intr)))
      claims |= CLAIMED_UNWRITTEN;
   return claims;
}

/* Uniforms and constants need no watching, as a store to them is a fault in itself. */
static bool
is_read_only(const nir_intrinsic_instr *intr)
{
   if (intr->intrinsic == nir_intrinsic_load_deref)
      return nir_deref_mode_is_in_set(nir_src_as_deref(intr->src[0]), nir_var_read_only_modes);
   return intr->intrinsic == nir_intrinsic_load_ubo ||
          intr->intrinsic == nir_intrinsic_load_ubo_vec4 ||
          intr->intrinsic == nir_intrinsic_load_uniform ||
          intr->intrinsic == nir_intrinsic_load_constant;
}

static uint32_t
fingerprint(UNUSED const nir_shader *shader, nir_instr *instr)
{
   nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   if (!intr || is_read_only(intr))
      return 0;
   const unsigned claims = claims_of(intr, false) | claims_of(intr, true);
   return claims ? nc_fingerprint(intr->intrinsic, claims, 0) : 0;
}

static struct page *
find_page(struct state *state, uint64_t key, bool create)
{
   if (state->last && state->last_key == key)
      return state->last;

   struct page *page = _mesa_hash_table_u64_search(state->pages, key);
   if (!page && create) {
      page = rzalloc(state, struct page);
      _mesa_hash_table_u64_insert(state->pages, key, page);
   }
   state->last_key = key;
   return state->last = page;
}

static const char *
flag_name(const nir_instr *claimant, unsigned uses)
{
   const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(claimant);
   const unsigned access = nc_access_flags(intr, false) | nc_access_flags(intr, true);
   if (!(uses & WRITTEN) || !(uses & CLAIMED_UNWRITTEN))
      return "read, but is claimed to be NON_READABLE";
   return access & ACCESS_NON_WRITEABLE ? "written, but is claimed to be NON_WRITEABLE"
                                        : "written, but a load of it can be reordered";
}

static void
on_access(struct nc_invocation *inv, const struct nc_access *access)
{
   const struct nc_region *region = access->resolved->region;
   const bool is_shared = region && region->kind == NC_REGION_SHARED;
   if (!region || (!region->is_output && !is_shared))
      return;

   struct nc_claim_run *run = nc_claim_run_of(inv);
   struct state *state = run->state;
   if (!state) {
      state = run->state = rzalloc(run, struct state);
      state->pages = _mesa_hash_table_u64_create(state);
   }

   nir_intrinsic_instr *intr = inv->current->intr;
   const unsigned claims = intr ? claims_of(intr, access->is_store) : 0;
   const unsigned use = access->is_store ? WRITTEN : READ;
   /* Shared variables move when they are laid out. */
   struct state *earlier = run->earlier && !is_shared ? run->earlier->state : NULL;
   const uint64_t slot = region == &inv->machine->shared ? 0 : region - inv->machine->run->buffers;

   uint32_t first;
   const unsigned size = nc_accessed_bytes(access, &first);
   for (uint32_t offset = first; offset < first + size; offset++) {
      const uint64_t key = slot << 32 | offset / NC_PAGE_SIZE;
      const unsigned at = offset % NC_PAGE_SIZE;
      const struct page *before = earlier ? find_page(earlier, key, false) : NULL;
      if (earlier && !(before && (before->uses[at] & use)))
         continue;

      struct page *page = find_page(state, key, true);
      const unsigned uses = page->uses[at] |= use | claims;
      if (claims & CLAIMED_UNREAD)
         page->unread_by[at] = &intr->instr;
      if (claims & CLAIMED_UNWRITTEN)
         page->unwritten_by[at] = &intr->instr;

      const nir_instr *claimant = (uses & WRITTEN) && page->unwritten_by[at]
                                     ? page->unwritten_by[at]
                                  : (uses & READ) ? page->unread_by[at]
                                                  : NULL;
      if ((uses & (CLAIMED_UNREAD | CLAIMED_UNWRITTEN)) && !nc_claim_holds(inv, NULL, !claimant)) {
         nc_refute(inv, NULL, claimant, "%s is %s",
                   nc_describe_address(inv, access->resolved, offset - access->resolved->offset),
                   flag_name(claimant, uses));
      }
   }
}

static void
gather(struct nc_claim_set *set)
{
   static const struct nc_monitor monitor = {.on_access = on_access};
   nc_claim_by_monitor(set, &monitor);
}

const struct nc_claim_family nc_access_flag_claims = {"access", gather, .fingerprint = fingerprint};
