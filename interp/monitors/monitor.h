/* SPDX-License-Identifier: MIT */

/* A monitor watches the values and accesses of a run, and reports with nc_fault(). Each is a file
 * in this folder, and a row in one of the lists of run.c.
 */
#pragma once

#include "interp/machine.h"

/* A scalar that an instruction has just computed, loaded or passed on. */
struct nc_def {
   const nir_instr *instr;
   uint32_t reg;             /* that holds it, in every invocation */
   const struct nc_alu *alu; /* the operands of an ALU instruction other than a move, or NULL */
};

/* A scalar that inv->current has just loaded, or is about to store. A load may be out of bounds.
 */
struct nc_access {
   const struct nc_resolved_address *resolved;
   int64_t skip; /* how far past that address the scalar is */
   unsigned size;
   bool is_store;
   struct nc_value *value;
};

/* Every member is optional. */
struct nc_monitor {
   bool (*applies)(const struct nc_program *program);
   /* Turns the fast paths off. */
   void (*on_def)(struct nc_invocation *inv, const struct nc_def *def);
   void (*on_access)(struct nc_invocation *inv, const struct nc_access *access);
};

extern const struct nc_monitor nc_aliasing_monitor, nc_restrict_monitor, nc_race_monitor,
   nc_race_log_monitor, nc_trace_monitor;
/* In no list: nc_run_options::dataflow brings it in. */
extern const struct nc_monitor nc_dataflow_monitor;

/* How many bytes of the access are in bounds, from offset `*first` of its region on. */
static inline unsigned
nc_accessed_bytes(const struct nc_access *access, uint32_t *first)
{
   const struct nc_resolved_address *resolved = access->resolved;
   const int64_t offset = resolved->offset + access->skip;
   const int64_t start = MAX2(offset, resolved->low),
                 end = MIN2(offset + access->size, resolved->high);
   *first = start;
   return resolved->provenance || end <= start ? 0 : end - start;
}

static inline void
nc_notify_def(struct nc_invocation *inv, struct nc_def def)
{
   for (const struct nc_monitor **monitor = inv->machine->def_monitors; *monitor; monitor++)
      (*monitor)->on_def(inv, &def);
}

static inline void
nc_notify_access(struct nc_invocation *inv, struct nc_access access)
{
   for (const struct nc_monitor **monitor = inv->machine->access_monitors; *monitor; monitor++)
      (*monitor)->on_access(inv, &access);
}
