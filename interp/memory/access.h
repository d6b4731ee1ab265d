/* SPDX-License-Identifier: MIT */

/* Addresses, and the loads, stores and atomics at them. These see to undefined values, bounds and
 * alignment claims, and tell the monitors.
 */
#pragma once

#include "interp/run.h"

enum nc_space {
   NC_SPACE_GLOBAL, /* the offset is an address */
   NC_SPACE_SHARED,
   NC_SPACE_SCRATCH, /* this invocation's own */
   NC_SPACE_CONSTANT_DATA,
   NC_SPACE_INPUT, /* NC_LOCATION_INPUT */
   NC_SPACE_UBO,
   NC_SPACE_SSBO,
   NC_SPACE_DRIVER, /* NC_LOCATION_DRIVER_BYTES; a preamble may write it */
   NC_SPACE_PREAMBLE,
   NC_SPACE_UNIFORM, /* uniform variables */
};

/* For a record of data flow: the address moves `unit` bytes with each unit of this event's value.
 */
struct nc_address_origin {
   uint32_t event, unit;
};

struct nc_address {
   enum nc_space space;
   uint32_t block;      /* the slot or descriptor of a UBO or SSBO */
   uint64_t offset;     /* in bytes */
   uint32_t provenance; /* not 0 if the address is undefined */
   struct nc_address_origin origin;
};

/* `addr`, `offset` * `unit` bytes further on. */
static inline struct nc_address
nc_advance(struct nc_address addr, const struct nc_value *offset, unsigned unit)
{
   addr.offset += offset->bits * unit;
   if (unlikely(offset->event) && unit)
      addr.origin = (struct nc_address_origin){offset->event, unit};
   if (unlikely(offset->undefined))
      addr.provenance = nc_provenance_join(addr.provenance, offset->provenance);
   return addr;
}

/* The address of byte `offset` * `unit` + `base`. Outside NC_SPACE_GLOBAL it wraps at 32 bits. */
static inline struct nc_address
nc_address(enum nc_space space, const struct nc_value *offset, unsigned unit, int64_t base)
{
   return nc_advance((struct nc_address){space, 0, base, 0, {0, 0}}, offset, unit);
}

/* The same, in the UBO or SSBO `block`. */
static inline struct nc_address
nc_block_address(enum nc_space space, const struct nc_value *block, const struct nc_value *offset,
                 unsigned unit, int64_t base)
{
   struct nc_address addr = nc_advance(nc_address(space, offset, unit, base), block, 0);
   addr.block = block->bits;
   return addr;
}

/* An address given as two 32-bit halves, low first. */
static inline struct nc_address
nc_split_address(const struct nc_value *halves)
{
   return nc_advance(nc_address(NC_SPACE_GLOBAL, &halves[0], 1, halves[1].bits << 32), &halves[1],
                     0);
}

void nc_load_from(struct nc_invocation *inv, const struct nc_address *addr);
void nc_store_to(struct nc_invocation *inv, const struct nc_address *addr, unsigned src);

/* Whole accesses. They check the instruction's alignment claim against the address. */
static inline void
nc_load(struct nc_invocation *inv, struct nc_address addr)
{
   nc_load_from(inv, &addr);
}

/* Stores the components of source `src` that the write mask names. */
static inline void
nc_store(struct nc_invocation *inv, struct nc_address addr, unsigned src)
{
   nc_store_to(inv, &addr, src);
}

/* Source `src` is the value to combine, or to compare with. A swap's new value comes next. */
void nc_atomic(struct nc_invocation *inv, struct nc_address addr, unsigned src);

/* One scalar, for accesses of other shapes. No claim is checked. */
struct nc_value nc_load_scalar(struct nc_invocation *inv, struct nc_address addr,
                               unsigned bit_size);
void nc_store_scalar(struct nc_invocation *inv, struct nc_address addr, unsigned bit_size,
                     struct nc_value value);

uint32_t nc_block_size(struct nc_invocation *inv, enum nc_space space, uint32_t block);

/* What a robust access that is partly out of bounds does with the part that is not. */
enum nc_robustness {
   NC_NOT_ROBUST,
   NC_ROBUST_BYTES,   /* it accesses every byte of that */
   NC_ROBUST_SCALARS, /* only whole scalars, as nir_lower_explicit_io has it for a bounded pointer
                       */
};

/* Where an address turns out to lead. */
struct nc_resolved_address {
   struct nc_region *region;      /* NULL if nowhere */
   int64_t offset;                /* in the region */
   int64_t low, high;             /* the part of the region that may be touched from here */
   const struct nc_region *block; /* the UBO or SSBO that led there, or NULL */
   const nir_variable *var;       /* whose part that is, or NULL */
   uint64_t address;              /* as the shader sees it */
   uint32_t provenance;           /* not 0 if the address is undefined */
   struct nc_address_origin origin;
   bool is_global;
   uint8_t robustness; /* enum nc_robustness */
};

/* `root` is the variable that the address derives from, if that is known. */
void nc_resolve(struct nc_invocation *inv, const struct nc_address *addr,
                const struct nc_var_range *root, struct nc_resolved_address *resolved);

/* The same, at the price of copies. */
static inline struct nc_resolved_address
nc_locate(struct nc_invocation *inv, struct nc_address addr, const struct nc_var_range *root)
{
   struct nc_resolved_address resolved;
   nc_resolve(inv, &addr, root, &resolved);
   return resolved;
}

/* The address, its offset and its buffer in words, owned by the run. */
const char *nc_describe_address(struct nc_invocation *inv,
                                const struct nc_resolved_address *resolved, int64_t skip);

void nc_check_claim(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
                    const nir_instr *claimant, uint64_t address, uint32_t align_mul,
                    uint32_t align_offset);
/* Vectors whose components are `stride` bytes apart. */
void nc_read(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
             unsigned bit_size, unsigned components, unsigned stride, struct nc_value *values);
void nc_write(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
              unsigned bit_size, unsigned mask, unsigned stride, const struct nc_value *values);
void nc_update(struct nc_invocation *inv, const struct nc_resolved_address *resolved, unsigned src);
