/* SPDX-License-Identifier: MIT */

/* Every access to memory comes through here: whether it may, and what it moves.
 *
 * A load outside its bounds gives undefined bytes and is no fault in itself, because passes widen
 * and hoist loads on purpose. Only global memory can trap, so there a load must touch its buffer.
 */

#include "interp/memory/page_access.h"
#include "interp/monitors/monitor.h"

static inline bool
is_inside(const struct nc_resolved_address *resolved, int64_t skip, unsigned size)
{
   return resolved->offset + skip >= resolved->low &&
          resolved->offset + skip + size <= resolved->high;
}

/* Whether an access that is not wholly in bounds gets to this byte of a scalar. */
static bool
is_reached(const struct nc_resolved_address *resolved, int64_t skip, unsigned size, unsigned byte)
{
   return resolved->robustness == NC_ROBUST_SCALARS ? is_inside(resolved, skip, size)
                                                    : is_inside(resolved, skip + byte, 1);
}

/* Whether a vector at this address may end in the region, also by its offset wrapping. A pass that
 * splits it then makes an access that starts there.
 */
static bool
starts_just_before(const struct nc_resolved_address *resolved)
{
   return resolved->region &&
          (uint32_t)(resolved->low - resolved->offset) < NIR_MAX_VEC_COMPONENTS * sizeof(uint64_t);
}

static inline bool
meets_claim(uint64_t address, uint32_t align_mul, uint32_t align_offset)
{
   return !align_mul || (address & (align_mul - 1)) == align_offset;
}

void
nc_check_claim(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
               const nir_instr *claimant, uint64_t address, uint32_t align_mul,
               uint32_t align_offset)
{
   /* A load that lands nowhere was hoisted above whatever made its claim true. But where
    * such an access is defined, passes reason about it from its claim.
    */
   if (likely(meets_claim(address, align_mul, align_offset)) || resolved->provenance ||
       !(is_inside(resolved, 0, 1) || starts_just_before(resolved) || resolved->robustness) ||
       inv->fp_dependent_control)
      return;

   struct nc_run *run = inv->machine->run;
   const enum nc_region_kind kind = resolved->region->kind;
   if (run->misaligned_kinds & BITFIELD_BIT(kind))
      return;

   run->faults &= ~BITFIELD_BIT(NC_FAULT_MISALIGNED);
   nc_fault(inv, NC_FAULT_MISALIGNED, claimant, 0, "%s is %u modulo %u, but is claimed to be %u",
            nc_describe_address(inv, resolved, address - resolved->address),
            (unsigned)(address % align_mul), align_mul, align_offset);
   run->misaligned_kinds |= BITFIELD_BIT(kind);
   run->first_misaligned[kind] = run->first[NC_FAULT_MISALIGNED];
}

static inline void
note_use(const struct nc_resolved_address *resolved, int64_t skip, unsigned size)
{
   resolved->region->used = MAX2(resolved->region->used, resolved->offset + skip + size);
}

static inline void
note_unwritten(const struct nc_invocation *inv, struct nc_value *value)
{
   if (unlikely(value->undefined) && !nc_provenance_cause(value->provenance))
      value->provenance |= nc_provenance(NC_CAUSE_UNWRITTEN, inv->current->op);
}

static inline struct nc_value
read_inside(const struct nc_invocation *inv, const struct nc_resolved_address *resolved,
            int64_t skip, unsigned size)
{
   struct nc_value value = nc_region_read(resolved->region, resolved->offset + skip, size);
   note_use(resolved, skip, size);
   note_unwritten(inv, &value);
   return value;
}

static struct nc_value
read_outside(struct nc_invocation *inv, const struct nc_resolved_address *resolved, int64_t skip,
             unsigned size)
{
   struct nc_value value =
      nc_undefined(size * 8, nc_provenance(NC_CAUSE_OUTSIDE, inv->current->op));
   /* What a robust atomic gives is undefined all the same. */
   const bool zeros = resolved->robustness && !inv->current->atomic;
   if (zeros)
      value = nc_defined(0);
   inv->machine->run->oob_load = true;
   for (unsigned i = 0; i < size; i++) {
      if (is_reached(resolved, skip, size, i)) {
         const struct nc_value byte = read_inside(inv, resolved, skip + i, 1);
         value.bits |= byte.bits << 8 * i;
         value.undefined = (value.undefined & ~(0xffull << 8 * i)) | byte.undefined << 8 * i;
         value.provenance |= zeros && !value.provenance ? byte.provenance : 0;
      }
   }
   return value;
}

static void
check_load_bounds(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
                  unsigned span)
{
   if (!resolved->is_global || inv->current->speculative)
      return;

   if (resolved->provenance) {
      nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, inv->current->instr, resolved->provenance);
   } else if (resolved->offset < resolved->high && resolved->offset + span > resolved->low) {
      inv->machine->run->partial_oob_load = true;
   } else if (!nc_has_fault(inv, NC_FAULT_BAD_LOAD)) {
      nc_fault(inv, NC_FAULT_BAD_LOAD, inv->current->instr, 0,
               "a load of %u bytes at %s is out of bounds", span,
               nc_describe_address(inv, resolved, 0));
   }
}

/* A boolean takes four bytes. */
static inline unsigned
size_in_memory(unsigned bit_size)
{
   return bit_size == 1 ? 4 : bit_size / 8;
}

/* Whether the access is to whole bytes, in bounds and within one page. */
static inline bool
is_simple(const struct nc_resolved_address *resolved, unsigned bit_size)
{
   return bit_size > 1 && !resolved->provenance && is_inside(resolved, 0, bit_size / 8) &&
          nc_is_in_one_page(resolved->offset, bit_size / 8);
}

static ATTRIBUTE_NOINLINE void
read_any(struct nc_invocation *inv, const struct nc_resolved_address *resolved, unsigned bit_size,
         unsigned components, unsigned stride, struct nc_value *values)
{
   const unsigned size = size_in_memory(bit_size), span = (components - 1) * stride + size;
   const bool plain = !resolved->provenance && is_inside(resolved, 0, span);
   if (unlikely(!plain))
      check_load_bounds(inv, resolved, span);

   for (unsigned c = 0; c < components; c++) {
      const int64_t skip = (int64_t)c * stride;
      struct nc_value value;
      if (likely(plain))
         value = read_inside(inv, resolved, skip, size);
      else if (resolved->provenance)
         value = nc_undefined(size * 8, resolved->provenance);
      else
         value = read_outside(inv, resolved, skip, size);

      if (unlikely(bit_size == 1)) {
         value.bits = value.bits != 0;
         value.undefined = value.undefined != 0;
      }
      values[c] = value;
      if (inv->machine->access_monitors[0])
         nc_notify_access(inv, (struct nc_access){resolved, skip, size, false, &values[c]});
   }
}

static ALWAYS_INLINE void
read_values(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
            unsigned bit_size, unsigned components, unsigned stride, struct nc_value *values)
{
   if (components > 1 || unlikely(!is_simple(resolved, bit_size))) {
      read_any(inv, resolved, bit_size, components, stride, values);
      return;
   }

   const unsigned size = bit_size / 8;
   *values = nc_read_in_page(resolved->region, resolved->offset, size);
   note_use(resolved, 0, size);
   note_unwritten(inv, values);
   if (inv->machine->access_monitors[0])
      nc_notify_access(inv, (struct nc_access){resolved, 0, size, false, values});
}

void
nc_read(struct nc_invocation *inv, const struct nc_resolved_address *resolved, unsigned bit_size,
        unsigned components, unsigned stride, struct nc_value *values)
{
   read_values(inv, resolved, bit_size, components, stride, values);
}

static void
note_undefined_store(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
                     int64_t skip, const struct nc_value *value)
{
   /* Padding travels in copies and in the spare lanes of vectors, and harms nobody. */
   const enum nc_cause cause = nc_provenance_cause(value->provenance);
   const bool is_copy = inv->current->pointers[0] && inv->current->pointers[1];
   if (resolved->region->is_output && !resolved->region->outputs && !is_copy &&
       cause != NC_CAUSE_UNDEF && cause != NC_CAUSE_POISON &&
       !nc_has_fault(inv, NC_FAULT_UNDEFINED_STORE)) {
      nc_fault(inv, NC_FAULT_UNDEFINED_STORE, inv->current->instr, value->provenance,
               "what is stored at %s comes from", nc_describe_address(inv, resolved, skip));
   }
}

static void
write_byte(const struct nc_resolved_address *resolved, int64_t skip, unsigned byte,
           const struct nc_value *value)
{
   const struct nc_value part = {value->bits >> 8 * byte, value->undefined >> 8 * byte,
                                 value->provenance, 0};
   nc_region_write(resolved->region, resolved->offset + skip + byte, 1, &part);
}

static void
write_robustly(struct nc_invocation *inv, const struct nc_resolved_address *resolved, int64_t skip,
               unsigned size, struct nc_value value)
{
   nc_notify_access(inv, (struct nc_access){resolved, skip, size, true, &value});
   for (unsigned i = 0; i < size; i++) {
      if (is_reached(resolved, skip, size, i))
         write_byte(resolved, skip, i, &value);
   }
}

/* A narrow store may be made by reading a whole word and writing it back. Where that word straddles
 * the end of a buffer, the bytes outside are still as undefined as they were read.
 */
static bool
write_back(const struct nc_resolved_address *resolved, int64_t skip, unsigned size,
           const struct nc_value *value)
{
   unsigned inside = 0;
   for (unsigned i = 0; i < size; i++) {
      if (is_inside(resolved, skip + i, 1))
         inside |= BITFIELD_BIT(i);
      else if ((uint8_t)(value->undefined >> 8 * i) != 0xff)
         return false;
   }
   if (!inside || resolved->provenance || resolved->region->read_only)
      return false;

   u_foreach_bit(i, inside)
      write_byte(resolved, skip, i, value);
   return true;
}

static void
refuse_store(struct nc_invocation *inv, const struct nc_resolved_address *resolved, int64_t skip,
             unsigned size)
{
   if (resolved->provenance) {
      nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, inv->current->instr, resolved->provenance);
   } else if (!nc_has_fault(inv, NC_FAULT_BAD_STORE)) {
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0, "a store of %u bytes at %s is %s",
               size, nc_describe_address(inv, resolved, skip),
               is_inside(resolved, skip, size) ? "to read-only memory" : "out of bounds");
   }
}

/* A helper invocation writes only to its own variables and outputs. */
static inline bool
is_dropped(const struct nc_invocation *inv, const struct nc_resolved_address *resolved)
{
   return unlikely(inv->is_helper) &&
          (!resolved->region || resolved->region->kind == NC_REGION_BUFFER);
}

static ATTRIBUTE_NOINLINE void
write_any(struct nc_invocation *inv, const struct nc_resolved_address *resolved, unsigned bit_size,
          unsigned mask, unsigned stride, const struct nc_value *values)
{
   const unsigned size = size_in_memory(bit_size);
   u_foreach_bit(c, is_dropped(inv, resolved) ? 0 : mask) {
      const int64_t skip = (int64_t)c * stride;
      if (unlikely(resolved->provenance || !is_inside(resolved, skip, size) ||
                   resolved->region->read_only)) {
         if (resolved->robustness && !resolved->region->read_only)
            write_robustly(inv, resolved, skip, size, values[c]);
         else if (!write_back(resolved, skip, size, &values[c]))
            refuse_store(inv, resolved, skip, size);
         continue;
      }

      struct nc_value value = values[c];
      if (unlikely(bit_size == 1)) {
         /* As nir_lower_explicit_io has it: 1 where the application can see it, else all ones. */
         value.bits = resolved->region->is_output ? value.bits : -value.bits & UINT32_MAX;
         value.undefined = -value.undefined & UINT32_MAX;
      }
      if (unlikely(inv->fp_dependent_control))
         value = nc_undefined(size * 8, nc_provenance(NC_CAUSE_UNBOUNDED, inv->current->op));
      if (unlikely(value.undefined))
         note_undefined_store(inv, resolved, skip, &value);
      if (inv->machine->access_monitors[0])
         nc_notify_access(inv, (struct nc_access){resolved, skip, size, true, &value});
      nc_region_write(resolved->region, resolved->offset + skip, size, &value);
      note_use(resolved, skip, size);
   }
}

static ALWAYS_INLINE void
write_values(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
             unsigned bit_size, unsigned mask, unsigned stride, const struct nc_value *values)
{
   if (mask != 1 || unlikely(!is_simple(resolved, bit_size) || resolved->region->read_only ||
                             values->undefined || inv->is_helper || inv->fp_dependent_control)) {
      write_any(inv, resolved, bit_size, mask, stride, values);
      return;
   }

   const unsigned size = bit_size / 8;
   struct nc_value value = {values->bits, 0, values->provenance, values->event};
   if (inv->machine->access_monitors[0])
      nc_notify_access(inv, (struct nc_access){resolved, 0, size, true, &value});
   nc_write_in_page(resolved->region, resolved->offset, size, 0, size, &value);
   note_use(resolved, 0, size);
}

void
nc_write(struct nc_invocation *inv, const struct nc_resolved_address *resolved, unsigned bit_size,
         unsigned mask, unsigned stride, const struct nc_value *values)
{
   write_values(inv, resolved, bit_size, mask, stride, values);
}

void
nc_update(struct nc_invocation *inv, const struct nc_resolved_address *resolved, unsigned src)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   const unsigned size = inv->current->bit_size;
   const bool swaps = inv->current->num_srcs > src + 1;
   if (is_dropped(inv, resolved)) {
      *nc_dest(inv) = nc_undefined(size, nc_provenance(NC_CAUSE_UNDEF, inv->current->op));
      return;
   }

   struct nc_value old;
   nc_check_claim(inv, resolved, &intr->instr, resolved->address, size / 8, 0);
   nc_read(inv, resolved, size, 1, 0, &old);
   /* Unwritten memory holds anything, but keeps it: else no compare-and-swap loop would end. */
   if (inv->machine->options.pick && nc_provenance_cause(old.provenance) == NC_CAUSE_UNWRITTEN) {
      nc_pick_undefined(inv->machine, &old, 1, inv->current->op);
      old = nc_defined(old.bits);
   }
   const struct nc_value result = nc_compute_atomic(inv, nir_intrinsic_atomic_op(intr), size, old,
                                                    nc_src(inv, src), nc_src(inv, src + swaps));
   nc_write(inv, resolved, size, 1, 0, &result);
   *nc_dest(inv) = old;
}

static ALWAYS_INLINE void
resolve_and_check(struct nc_invocation *inv, const struct nc_address *addr,
                  struct nc_resolved_address *resolved)
{
   const struct nc_decoded_instr *current = inv->current;
   nc_resolve(inv, addr, NULL, resolved);
   if (unlikely(!meets_claim(resolved->address, current->align_mul, current->align_offset)))
      nc_check_claim(inv, resolved, current->instr, resolved->address, current->align_mul,
                     current->align_offset);
}

void
nc_load_from(struct nc_invocation *inv, const struct nc_address *addr)
{
   struct nc_resolved_address resolved;
   resolve_and_check(inv, addr, &resolved);
   read_values(inv, &resolved, inv->current->bit_size, inv->current->components,
               size_in_memory(inv->current->bit_size), nc_dest(inv));
}

void
nc_store_to(struct nc_invocation *inv, const struct nc_address *addr, unsigned src)
{
   const nir_def *data = nc_src_def(inv, src);
   struct nc_resolved_address resolved;
   resolve_and_check(inv, addr, &resolved);
   write_values(inv, &resolved, data->bit_size,
                inv->current->write_mask & BITFIELD_MASK(data->num_components),
                size_in_memory(data->bit_size), nc_src(inv, src));
}

void
nc_atomic(struct nc_invocation *inv, struct nc_address addr, unsigned src)
{
   const struct nc_resolved_address resolved = nc_locate(inv, addr, NULL);
   nc_update(inv, &resolved, src);
}

struct nc_value
nc_load_scalar(struct nc_invocation *inv, struct nc_address addr, unsigned bit_size)
{
   const struct nc_resolved_address resolved = nc_locate(inv, addr, NULL);
   struct nc_value value;
   nc_read(inv, &resolved, bit_size, 1, 0, &value);
   return value;
}

void
nc_store_scalar(struct nc_invocation *inv, struct nc_address addr, unsigned bit_size,
                struct nc_value value)
{
   const struct nc_resolved_address resolved = nc_locate(inv, addr, NULL);
   nc_write(inv, &resolved, bit_size, 1, 0, &value);
}
