/* SPDX-License-Identifier: MIT */

/* What each invocation of a run reads and writes of the memory that others can see, byte by byte.
 */
#pragma once

#include "validate/claims/family.h"

struct nc_logged_byte {
   uint64_t invocation;
   uint32_t slot, offset; /* where it is */
   bool is_store, is_atomic;
   bool is_spare;       /* a component of a load that nothing reads; it comes with no flags */
   bool has_flags;      /* some drivers' intrinsics have no place for them */
   bool is_variable;    /* its offset depends on how variables are laid out */
   uint8_t size, index; /* of its scalar, and in that */
   unsigned access;
   uint32_t event;  /* counts the instructions that have run and accessed memory */
   uint32_t scalar; /* counts the scalars that they have moved */
   const nir_instr *instr;
   const char *region;
};

/* A log is a ralloc context. */
struct nc_access_log {
   struct nc_run *run;
   bool complete;
   unsigned variable_kinds; /* a bit for each kind of region that is reached through a variable */
   /* Sorted by invocation, place, kind of access and time. */
   struct util_dynarray bytes; /* struct nc_logged_byte */
   uint64_t atomics;           /* a hash of what each invocation's atomics returned */
};

struct nc_access_log *nc_log_accesses(void *mem_ctx, const struct nc_run *plain);

/* Orders by invocation, place and kind of access. */
int nc_compare_logged_places(const struct nc_logged_byte *a, const struct nc_logged_byte *b);

/* Whether the run goes another way if the load that `byte` is part of gives another value. */
bool nc_load_matters(struct nc_run *plain, const struct nc_logged_byte *byte);
