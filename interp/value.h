/* SPDX-License-Identifier: MIT */

/* One scalar as the interpreter holds it: its bits, which of them are undefined, and why. */
#pragma once

#include "ir/compat/compat.h"

/* Why bits are undefined. Where two causes meet, the later one in this list is kept. */
enum nc_cause {
   NC_DEFINED,
   NC_CAUSE_UNDEF,     /* an `undef`, or a lane that an operation leaves unspecified */
   NC_CAUSE_POISON,    /* an opcode was given operands outside its domain */
   NC_CAUSE_WRAP,      /* arithmetic wrapped although a flag forbids it */
   NC_CAUSE_UNWRITTEN, /* memory or a register that nothing has written */
   NC_CAUSE_OUTSIDE,   /* a load outside its buffer or variable */
   /* These two only in a perturbed run. */
   NC_CAUSE_UNBOUNDED, /* a float whose error we cannot bound; its bits are one likely value */
   NC_CAUSE_FLOAT,     /* NIR's float rules make the value undefined */
};

/* `provenance` packs a cause, the operation where it arose, and NC_INEXACT. It is 0 for a plain
 * value, which is all that the fast paths test.
 */
#define NC_INEXACT 1u /* only in a perturbed run: a float that noise has reached */
#define NC_CAUSE_SHIFT 29

struct nc_value {
   uint64_t bits; /* zero-extended */
   uint64_t undefined;
   uint32_t provenance;
   uint32_t event; /* only in a traced run: the event that made it, or 0 */
};

static inline uint32_t
nc_provenance(enum nc_cause cause, uint32_t op)
{
   return (uint32_t)cause << NC_CAUSE_SHIFT | op << 1;
}

static inline enum nc_cause
nc_provenance_cause(uint32_t provenance)
{
   return provenance >> NC_CAUSE_SHIFT;
}

static inline uint32_t
nc_provenance_op(uint32_t provenance)
{
   return (provenance & BITFIELD_MASK(NC_CAUSE_SHIFT)) >> 1;
}

static inline uint32_t
nc_provenance_join(uint32_t a, uint32_t b)
{
   return MAX2(a, b) | ((a | b) & NC_INEXACT);
}

static inline uint64_t
nc_mask(unsigned bit_size)
{
   return UINT64_MAX >> (64 - bit_size);
}

static inline int64_t
nc_signed(uint64_t bits, unsigned bit_size)
{
   return (int64_t)(bits << (64 - bit_size)) >> (64 - bit_size);
}

/* These two name every member. GCC otherwise builds the value on the stack and copies it with loads
 * that are wider than the stores, and the processor stalls on each.
 */
static inline struct nc_value
nc_defined(uint64_t bits)
{
   return (struct nc_value){bits, 0, 0, 0};
}

static inline struct nc_value
nc_undefined(unsigned bit_size, uint32_t provenance)
{
   return (struct nc_value){0, nc_mask(bit_size), provenance, 0};
}

/* Makes all of `value` undefined if any of `source` is. */
static inline void
nc_taint(struct nc_value *value, unsigned bit_size, const struct nc_value *source)
{
   if (source->undefined) {
      value->undefined = nc_mask(bit_size);
      value->provenance = nc_provenance_join(value->provenance, source->provenance);
   }
}

static inline double
nc_float(uint64_t bits, unsigned bit_size)
{
   return nir_const_value_as_float((nir_const_value){.u64 = bits}, bit_size);
}

static inline uint64_t
nc_float_bits(double value, unsigned bit_size)
{
   return nir_const_value_for_float(value, bit_size).u64;
}
