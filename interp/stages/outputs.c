/* SPDX-License-Identifier: MIT */

/* Outputs in words. */

#include "interp/stages/outputs.h"

static char *
describe_row(void *mem_ctx, const struct nc_outputs *outputs, uint32_t row, bool of_group,
             bool of_primitive)
{
   static const char *const groups[] = {
      [MESA_SHADER_VERTEX] = "instance",    [MESA_SHADER_TESS_CTRL] = "patch",
      [MESA_SHADER_TESS_EVAL] = "patch",    [MESA_SHADER_GEOMETRY] = "stream",
      [MESA_SHADER_FRAGMENT] = "primitive", [MESA_SHADER_TASK] = "workgroup",
      [MESA_SHADER_MESH] = "workgroup",
   };
   const uint32_t group = row / outputs->group_rows, index = row % outputs->group_rows;
   const bool geometry = outputs->number == MESA_SHADER_GEOMETRY,
              fragment = outputs->number == MESA_SHADER_FRAGMENT;
   if (of_group && !geometry && !fragment)
      return ralloc_asprintf(mem_ctx, "%s %u", groups[outputs->number], group);

   const char *what = fragment       ? "fragment"
                      : of_group     ? "invocation"
                      : of_primitive ? "primitive"
                                     : "vertex";
   char *text = ralloc_asprintf(mem_ctx, "%s %u", what, index);
   if (group)
      ralloc_asprintf_append(&text, " of %s %u", groups[outputs->number], group);
   return text;
}

static const char *
count_name(unsigned stage, unsigned slot, unsigned component)
{
   static const char *const emitted[] = {"the place in its strip", "the counter",
                                         "the primitive that is exported",
                                         "the message to the hardware"};
   static const char *const counts[] = {"the count of vertices", "the count of primitives",
                                        "the count of decomposed primitives"};
   static const char *const groups[] = {"the mesh workgroups in x", "the mesh workgroups in y",
                                        "the mesh workgroups in z"};
   if (slot == NC_SLOT_EMITTED)
      return emitted[component];
   if (stage == MESA_SHADER_FRAGMENT || stage == MESA_SHADER_TESS_CTRL)
      return "the discarding";
   return (stage == MESA_SHADER_TASK ? groups : counts)[MIN2(component, 2)];
}

static bool
is_per_patch(unsigned slot)
{
   return (slot >= VARYING_SLOT_PATCH0 && slot < VARYING_SLOT_TESS_MAX) ||
          (slot >= VARYING_SLOT_TESS_LEVEL_OUTER && slot <= VARYING_SLOT_BOUNDING_BOX1);
}

static char *
describe_capture(void *mem_ctx, const struct nc_outputs *xfb, uint32_t offset)
{
   const unsigned buffer = offset % NC_XFB_ROW_SIZE / NC_XFB_STRIDE, byte = offset % NC_XFB_STRIDE;
   if (byte >= NC_XFB_STRIDE - 4)
      return ralloc_asprintf(mem_ctx, "the stride of transform feedback buffer %u", buffer);
   return ralloc_asprintf(
      mem_ctx, "offset %u of %s in transform feedback buffer %u", byte,
      describe_row(mem_ctx, xfb->source, offset / NC_XFB_ROW_SIZE, false, false), buffer);
}

char *
nc_describe_output(void *mem_ctx, const struct nc_region *region, uint32_t offset)
{
   const struct nc_outputs *outputs = region->outputs;
   if (outputs->number == NC_XFB_REGION)
      return describe_capture(mem_ctx, outputs, offset);
   if (outputs->number == NC_PAYLOAD_REGION) {
      return ralloc_asprintf(mem_ctx, "offset %u of the payload of workgroup %u",
                             offset % NC_PAYLOAD_SIZE, offset / NC_PAYLOAD_SIZE);
   }

   const unsigned row = offset / NC_ROW_SIZE, slot = offset % NC_ROW_SIZE / NC_SLOT_SIZE,
                  byte = offset % NC_SLOT_SIZE;
   if (slot >= NC_NUM_IO_SLOTS) {
      return ralloc_asprintf(mem_ctx, "%s of %s", count_name(outputs->number, slot, byte / 4),
                             describe_row(mem_ctx, outputs, row, slot == NC_SLOT_COUNTS, false));
   }

   const char *name = nc_slot_name(outputs->number, true, slot);
   const bool of_patch = outputs->number == MESA_SHADER_TESS_CTRL && is_per_patch(slot);
   const bool of_primitive =
      outputs->slots[slot] && (outputs->slots[slot]->per_primitive >> byte / 2 & 1);
   return ralloc_asprintf(mem_ctx, "%soutput %s.%c of %s", byte & 2 ? "the high half of " : "",
                          name ? name : ralloc_asprintf(mem_ctx, "%u", slot), "xyzw"[byte / 4],
                          describe_row(mem_ctx, outputs, row, of_patch, of_primitive));
}

nir_alu_type
nc_output_type(const struct nc_region *region, uint32_t offset)
{
   const struct nc_outputs *outputs = region->outputs;
   const unsigned slot = offset % NC_ROW_SIZE / NC_SLOT_SIZE;
   if (outputs->number >= NC_XFB_REGION)
      return nir_type_invalid;
   if (slot >= NC_NUM_IO_SLOTS)
      return nir_type_uint32;
   return outputs->slots[slot] ? outputs->slots[slot]->types[offset % NC_SLOT_SIZE / 4]
                               : nir_type_invalid;
}
