/* SPDX-License-Identifier: MIT */

/* How a run notes its faults, and how it is stopped. */

#include "interp/stages/graphics.h"

void
nc_stop(struct nc_machine *machine, enum nc_ending ending, const char *reason)
{
   if (!nc_stopped(machine)) {
      machine->run->ending = ending;
      machine->run->reason = reason;
   }
}

void
nc_abandon_run(struct nc_invocation *inv, const char *reason)
{
   nc_stop(inv->machine, NC_GAVE_UP, reason);
}

bool
nc_spend(struct nc_invocation *inv, uint64_t steps)
{
   struct nc_machine *machine = inv->machine;
   machine->run->steps += MIN2(steps, UINT32_MAX);
   if (machine->run->steps > machine->options.max_steps)
      nc_stop(machine, NC_OUT_OF_STEPS, "the run is too long");
   return !nc_stopped(machine);
}

void
nc_invocation_id(struct nc_invocation *inv, uint32_t id[3])
{
   if (inv->machine->graphics) {
      id[0] = inv->machine->graphics->first_in_stage + inv->index;
      id[1] = 0;
      id[2] = NC_GRAPHICS_INVOCATION + inv->machine->program->shader->info.stage;
      return;
   }
   for (unsigned i = 0; i < 3; i++) {
      id[i] = nc_system_value(inv, SYSTEM_VALUE_GLOBAL_INVOCATION_ID, i) +
              nc_system_value(inv, SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID, i);
   }
}

void
nc_fault(struct nc_invocation *inv, enum nc_fault_kind kind, const nir_instr *instr,
         uint32_t provenance, const char *format, ...)
{
   struct nc_run *run = inv->machine->run;
   if (nc_has_fault(inv, kind))
      return;

   struct nc_fault *fault = &run->first[kind];
   va_list args;
   va_start(args, format);
   fault->what = ralloc_vasprintf(run, format, args);
   va_end(args);

   fault->instr = instr;
   fault->provenance = provenance;
   nc_invocation_id(inv, fault->invocation);
   run->faults |= BITFIELD_BIT(kind);
   if (inv->machine->options.stop_at_fault && (run->faults & NC_FATAL_FAULTS))
      nc_stop(inv->machine, NC_AT_FAULT,
              "the kernel has undefined behaviour on every launch tried");
}

void
nc_use_undefined(struct nc_invocation *inv, enum nc_fault_kind kind, const nir_instr *instr,
                 uint32_t provenance)
{
   if (nc_provenance_cause(provenance) >= NC_CAUSE_UNBOUNDED) {
      inv->fp_dependent_control = inv->machine->run->fp_dependent_control = true;
      return;
   }
   if (inv->machine->options.pick && kind == NC_FAULT_UNDEFINED_BRANCH)
      return;
   nc_fault(inv, kind, instr, provenance, "%s depends on",
            kind == NC_FAULT_UNDEFINED_BRANCH ? "a branch" : "an address");
}
