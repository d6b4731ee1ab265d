/* SPDX-License-Identifier: MIT */

/* The words of the running checks' findings and of a kernel's faults. */

#include "validate/refinement/messages.h"

#include "interp/stages/outputs.h"
#include "validate/refinement/first_mismatch.h"
#include "ir/shader.h"
#include "ir/text.h"

#define SHOWN_SCALARS 8
#define SHOWN_INPUTS 12

static const char *const cause_texts[] = {
   [NC_DEFINED] = "an undefined value",
   [NC_CAUSE_UNDEF] = "an undefined value",
   [NC_CAUSE_POISON] = "an operation outside its domain",
   [NC_CAUSE_WRAP] = "arithmetic that wrapped although its flags forbid it",
   [NC_CAUSE_UNWRITTEN] = "memory that was never written",
   [NC_CAUSE_OUTSIDE] = "a load that is out of bounds",
   [NC_CAUSE_UNBOUNDED] = "a float that cannot be bounded",
   [NC_CAUSE_FLOAT] = "a float that NIR leaves open",
};

static const nir_instr *
origin_of(const struct nc_run *run, uint32_t provenance)
{
   return nc_provenance_cause(provenance) ? nc_op_instr(run->program, nc_provenance_op(provenance))
                                          : NULL;
}

void
nc_append_invocation(char **text, const uint32_t id[3])
{
   if (id[2] < NC_GRAPHICS_INVOCATION) {
      ralloc_asprintf_append(text, ", in invocation (%u, %u, %u)", id[0], id[1], id[2]);
   } else {
      ralloc_asprintf_append(text, ", in invocation %u of the %s shader", id[0],
                             _mesa_shader_stage_to_string(id[2] - NC_GRAPHICS_INVOCATION));
   }
}

static char *
fault_phrase(void *mem_ctx, const struct nc_fault *fault)
{
   char *text =
      ralloc_asprintf(mem_ctx, "%s%s%s", fault->what, fault->provenance ? " " : "",
                      fault->provenance ? cause_texts[nc_provenance_cause(fault->provenance)] : "");
   nc_append_invocation(&text, fault->invocation);
   return text;
}

char *
nc_fault_text(void *mem_ctx, const struct nc_run *run, const struct nc_fault *fault)
{
   char *text = fault_phrase(mem_ctx, fault);
   const nir_instr *origin = origin_of(run, fault->provenance);
   if (origin || fault->instr)
      ralloc_asprintf_append(&text, ": %s", nc_instr_text(mem_ctx, origin ? origin : fault->instr));
   return text;
}

static const char *
fault_name(enum nc_fault_kind kind, const struct nc_fault *fault)
{
   switch (kind) {
   case NC_FAULT_DIVERGENT_BARRIER:
      return "divergent-barrier";
   case NC_FAULT_RACE:
      return "race";
   case NC_FAULT_MISSING_FENCE:
      return "missing-fence";
   case NC_FAULT_MISALIGNED:
      return "misaligned";
   case NC_FAULT_ALIASING:
      return "aliasing";
   default:
      break;
   }
   switch (nc_provenance_cause(fault->provenance)) {
   case NC_DEFINED:
   case NC_CAUSE_OUTSIDE:
      return "out-of-bounds";
   case NC_CAUSE_WRAP:
      return "wrap";
   case NC_CAUSE_POISON:
      return "poison";
   default:
      return "uninitialised";
   }
}

void
nc_report_input_ub(struct nc_verdict *verdict, const struct nc_run *run)
{
   u_foreach_bit(kind, run->faults) {
      const char *name = fault_name(kind, &run->first[kind]);
      bool listed = false;
      util_dynarray_foreach(&verdict->input_ub, struct nc_input_ub, fault)
         listed |= !strcmp(fault->kind, name) && fault->invented_inputs == run->launch->invented;
      if (listed)
         continue;

      const struct nc_input_ub fault = {name, nc_fault_text(verdict, run, &run->first[kind]),
                                        run->launch->invented};
      nc_append(&verdict->input_ub, struct nc_input_ub, fault);
   }
}

static nir_alu_type
shown_type(const struct nc_arg *arg, const struct nc_input *input)
{
   const nir_alu_type type = input->type ? input->type : arg->type;
   return nir_alu_type_get_type_size(type) >= 8 ? type : nir_type_uint32;
}

static void
append_input(char **text, const struct nc_run *run, unsigned index)
{
   const struct nc_arg *arg =
      util_dynarray_element(&run->program->interface->args, struct nc_arg, index);
   const struct nc_input *input = &run->launch->inputs[index];
   const nir_alu_type type = shown_type(arg, input);
   const unsigned size = nir_alu_type_get_type_size(type) / 8;
   const unsigned count = input->bytes ? input->size / size : 0;

   ralloc_asprintf_append(text, "\n  %s", run->buffers[NC_BUFFER_FIRST_ARG + index].name);
   if (arg->kind != NC_ARG_VALUE && arg->kind != NC_ARG_SAMPLER)
      ralloc_asprintf_append(text, " (%u bytes)", input->size);
   if (input->overlap.is_set) {
      ralloc_asprintf_append(text, " overlaps %s from offset %u on",
                             run->buffers[NC_BUFFER_FIRST_ARG + input->overlap.input].name,
                             input->overlap.offset);
   }
   for (unsigned i = 0; i < MIN2(count, SHOWN_SCALARS); i++) {
      uint64_t bits = 0;
      memcpy(&bits, input->bytes + i * size, size);
      char *scalar = nc_scalar_text(NULL, type, bits);
      ralloc_asprintf_append(text, "%s %s", i ? "" : " =", scalar);
      ralloc_free(scalar);
   }
   if (count > SHOWN_SCALARS)
      ralloc_strcat(text, " ...");
}

static void
append_draw(char **text, const struct nc_draw *draw)
{
   const struct nc_raster *raster = &draw->raster;
   ralloc_asprintf_append(text, "in a draw of %u %s", draw->vertices,
                          draw->vertices == 1 ? "vertex" : "vertices");
   if (draw->instances > 1)
      ralloc_asprintf_append(text, " and %u instances", draw->instances);
   if (raster->quads[0]) {
      ralloc_asprintf_append(text, ", on %ux%u pixels from (%u, %u)", 2 * raster->quads[0],
                             2 * MAX2(raster->quads[1], 1), raster->origin[0], raster->origin[1]);
   }
}

static void
append_launch(char **text, const struct nc_run *run)
{
   const struct nc_launch *launch = run->launch;
   if (nc_launch_draws(launch)) {
      append_draw(text, &launch->draw);
   } else {
      ralloc_asprintf_append(text, "on a grid of %ux%ux%u", MAX2(launch->compute.global_size[0], 1),
                             MAX2(launch->compute.global_size[1], 1),
                             MAX2(launch->compute.global_size[2], 1));
   }
   if (launch->schedule)
      ralloc_asprintf_append(text, ", in the order of schedule %u", launch->schedule);
   if (launch->robust)
      ralloc_strcat(text, ", under robust buffer access");
   const unsigned count = nc_num_args(run->program->interface);
   if (!count)
      return;
   if (launch->invented || !launch->name || !launch->name[0])
      ralloc_asprintf_append(text,
                             ", with %s inputs:", launch->invented ? "invented" : "the given");
   else
      ralloc_asprintf_append(text, ", with the inputs of \"%s\":", launch->name);

   for (unsigned i = 0; i < MIN2(count, SHOWN_INPUTS); i++)
      append_input(text, run, i);
   if (count > SHOWN_INPUTS)
      ralloc_strcat(text, "\n  ...");
}

static struct nc_diagnostic
finish(struct nc_verdict *verdict, const struct nc_run *run, struct nc_diagnostic diagnostic,
       char *detail)
{
   append_launch(&detail, run);
   diagnostic.detail = detail;
   diagnostic.kind = nc_opcode_kind(verdict, diagnostic.kind);
   diagnostic.launch = run->launch;
   return diagnostic;
}

struct nc_diagnostic
nc_run_diagnostic(struct nc_verdict *verdict, const struct nc_run *run, const char *kind,
                  const char *message)
{
   const struct nc_diagnostic diagnostic = {NC_CHECK_MISCOMPILE, kind,
                                            .message = ralloc_strdup(verdict, message)};
   return finish(verdict, run, diagnostic, ralloc_strdup(verdict, ""));
}

static void
append_instr(char **text, char sign, const nir_instr *instr)
{
   if (instr) {
      char *line = nc_instr_text(NULL, instr);
      ralloc_asprintf_append(text, "%c %s\n", sign, line);
      ralloc_free(line);
   }
}

struct nc_diagnostic
nc_fault_diagnostic(struct nc_verdict *verdict, enum nc_check_id check, const struct nc_run *after,
                    const struct nc_fault *fault)
{
   const nir_instr *origin = origin_of(after, fault->provenance);
   const nir_instr *culprit = origin ? origin : fault->instr;
   char *detail = ralloc_strdup(verdict, "");
   append_instr(&detail, '+', origin != fault->instr ? origin : NULL);
   append_instr(&detail, '+', fault->instr);

   const struct nc_diagnostic diagnostic = {check, culprit ? nc_instr_name(culprit) : "undefined",
                                            .message = fault_phrase(verdict, fault)};
   return finish(verdict, after, diagnostic, detail);
}

struct nc_diagnostic
nc_race_diagnostic(struct nc_verdict *verdict, const struct nc_run *after,
                   const struct nc_race *race)
{
   char *detail = ralloc_strdup(verdict, "");
   append_instr(&detail, '+', race->earlier != race->fault.instr ? race->earlier : NULL);
   append_instr(&detail, '+', race->fault.instr);
   const struct nc_diagnostic diagnostic = {NC_CHECK_MISCOMPILE, "race",
                                            .message = fault_phrase(verdict, &race->fault)};
   return finish(verdict, after, diagnostic, detail);
}

static char *
value_text(void *mem_ctx, const struct nc_value *value, nir_alu_type type, unsigned size)
{
   const char *cause = cause_texts[nc_provenance_cause(value->provenance)];
   if (value->undefined == nc_mask(size * 8) && !value->provenance)
      return ralloc_strdup(mem_ctx, "not written");
   if (value->undefined == nc_mask(size * 8))
      return ralloc_asprintf(mem_ctx, "undefined (from %s)", cause);
   if (value->undefined) {
      return ralloc_asprintf(mem_ctx, "0x%" PRIx64 " with bits 0x%" PRIx64 " undefined (from %s)",
                             value->bits & ~value->undefined, value->undefined, cause);
   }

   char *text = ralloc_asprintf(mem_ctx, "0x%0*" PRIx64, size * 2, value->bits);
   if (nir_alu_type_get_type_size(type) == size * 8)
      ralloc_asprintf_append(&text, " (%s)", nc_scalar_text(mem_ctx, type, value->bits));
   return text;
}

static void
append_event(char **text, char sign, const struct nc_event *event)
{
   if (!event)
      return;

   char *line = nc_instr_text(NULL, event->instr);
   ralloc_asprintf_append(text, "%c %s  // %s 0x%" PRIx64, sign, line,
                          event->kind == NC_EVENT_STORE ? "stores" : "gives", event->value.bits);
   ralloc_free(line);

   const unsigned count = event->instr->type == nir_instr_type_alu
                             ? nir_op_infos[nir_instr_as_alu(event->instr)->op].num_inputs
                             : 0;
   for (unsigned i = 0; i < MIN2(count, NC_EVENT_SRCS); i++)
      ralloc_asprintf_append(text, "%s 0x%" PRIx64, i ? "," : " from", event->srcs[i].bits);
   ralloc_strcat(text, "\n");
}

struct nc_diagnostic
nc_difference_diagnostic(struct nc_verdict *verdict, enum nc_check_id check,
                         const struct nc_run *before, const struct nc_run *after,
                         const struct nc_first_mismatch *mismatch)
{
   void *mem_ctx = ralloc_context(NULL);
   const struct nc_difference *difference = mismatch->difference;
   const struct nc_region *region = &before->buffers[difference->buffer_slot];
   const nir_alu_type type =
      region->outputs   ? nc_output_type(region, difference->offset)
      : region->arg < 0 ? nir_type_invalid
                        : shown_type(util_dynarray_element(&before->program->interface->args,
                                                           struct nc_arg, region->arg),
                                     &before->launch->inputs[region->arg]);

   const char *place = region->outputs ? nc_describe_output(mem_ctx, region, difference->offset)
                                       : ralloc_asprintf(mem_ctx, "0x%" PRIx64 " (offset %u of %s)",
                                                         region->address + difference->offset,
                                                         difference->offset, region->name);
   char *message = ralloc_asprintf(verdict, "%s was %s before the step and is %s after it", place,
                                   value_text(mem_ctx, &difference->before, type, difference->size),
                                   value_text(mem_ctx, &difference->after, type, difference->size));
   if (mismatch->store)
      nc_append_invocation(&message, mismatch->store->invocation);

   const nir_instr *origin = origin_of(after, difference->after.provenance);
   char *detail = ralloc_strdup(verdict, "the runs first part at:\n");
   append_event(&detail, '-', mismatch->before);
   if (origin)
      append_instr(&detail, '+', origin);
   else
      append_event(&detail, '+', mismatch->after);

   const struct nc_diagnostic diagnostic = {check, origin ? nc_instr_name(origin) : mismatch->kind,
                                            .message = message};
   ralloc_free(mem_ctx);
   return finish(verdict, after, diagnostic, detail);
}
