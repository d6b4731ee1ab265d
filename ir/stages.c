/* SPDX-License-Identifier: MIT */

#include "ir/stages.h"

#include "ir/shortcuts.h"
#include "ir/text.h"

unsigned
nc_count_stages(const struct nc_stage *list)
{
   unsigned count = 0;
   nc_foreach_stage_in(stage, list)
      count++;
   return count;
}

unsigned
nc_stage_mask(const struct nc_stage *list)
{
   unsigned mask = 0;
   nc_foreach_stage_in(stage, list)
      mask |= BITFIELD_BIT(stage->shader->info.stage);
   return mask;
}

bool
nc_stage_follows(mesa_shader_stage producer, mesa_shader_stage consumer)
{
   switch (consumer) {
   case MESA_SHADER_TESS_CTRL:
      return producer == MESA_SHADER_VERTEX;
   case MESA_SHADER_TESS_EVAL:
      return producer == MESA_SHADER_TESS_CTRL;
   case MESA_SHADER_GEOMETRY:
      return producer == MESA_SHADER_VERTEX || producer == MESA_SHADER_TESS_EVAL;
   case MESA_SHADER_MESH:
      return producer == MESA_SHADER_TASK;
   case MESA_SHADER_FRAGMENT:
      return producer == MESA_SHADER_VERTEX || producer == MESA_SHADER_TESS_EVAL ||
             producer == MESA_SHADER_GEOMETRY || producer == MESA_SHADER_MESH;
   default:
      return false;
   }
}

void
nc_list_stages(struct nc_stage *list, const nir_shader *shader,
               const struct nc_interface *interface)
{
   const struct nc_neighbours *neighbours = interface ? interface->neighbours : NULL;
   const int own = nc_stage_order(shader->info.stage);
   unsigned count = 0;
   memset(list, 0, NC_MAX_STAGES * sizeof(*list));
   for (unsigned i = 0; neighbours && i < neighbours->num_stages; i++) {
      if (nc_stage_order(neighbours->stages[i].shader->info.stage) < own)
         list[count++] = neighbours->stages[i];
   }
   list[count++] = (struct nc_stage){(nir_shader *)shader, (struct nc_interface *)interface};
   for (unsigned i = 0; neighbours && i < neighbours->num_stages; i++) {
      if (nc_stage_order(neighbours->stages[i].shader->info.stage) > own)
         list[count++] = neighbours->stages[i];
   }
}

void
nc_select_stages(struct nc_stage *list, const struct nc_stage *from, unsigned mask)
{
   struct nc_stage selected[NC_MAX_STAGES] = {0}, *next = selected;
   nc_foreach_stage_in(stage, from) {
      if (mask & BITFIELD_BIT(stage->shader->info.stage))
         *next++ = *stage;
   }
   memcpy(list, selected, sizeof(selected));
}

void
nc_clone_stages(void *mem_ctx, struct nc_stage *list, const struct nc_stage *from)
{
   struct nc_stage copies[NC_MAX_STAGES] = {0};
   nc_foreach_stage_in(stage, from) {
      struct nc_stage *copy = &copies[stage - from];
      copy->shader = nc_shader_clone(mem_ctx, stage->shader);
      copy->interface = nc_interface_clone(mem_ctx, stage->interface);
      copy->interface->neighbours = NULL;
   }
   memcpy(list, copies, sizeof(copies));
}

struct nc_interface *
nc_linked_interface(void *mem_ctx, const struct nc_stage *list, const struct nc_stage *stage)
{
   struct nc_interface *interface = nc_interface_clone(mem_ctx, stage->interface);
   const unsigned count = nc_count_stages(list);
   interface->neighbours = count > 1 ? nc_neighbours_create(interface, list, count) : NULL;
   return interface;
}

char *
nc_stages_write(void *mem_ctx, const struct nc_stage *list)
{
   char *text = nc_nir_write(mem_ctx, list[0].shader);
   for (unsigned i = 1; i < nc_count_stages(list); i++) {
      char *next = nc_nir_write(NULL, list[i].shader);
      ralloc_asprintf_append(&text, "\n%s", next);
      ralloc_free(next);
   }
   return text;
}

unsigned
nc_split_stages(void *mem_ctx, const char *text, const char *parts[NC_MAX_STAGES])
{
   const char *starts[NC_MAX_STAGES + 1] = {text};
   unsigned lines[NC_MAX_STAGES] = {0}, count = 0, number = 0;
   mesa_shader_stage last = MESA_SHADER_NONE;
   parts[0] = text;
   for (const char *line = text; line; line = strchr(line, '\n'), line += line != NULL, number++) {
      if (!nc_starts_with(line, "shader:"))
         continue;
      const mesa_shader_stage stage = nc_text_stage(line);
      if (count && !nc_stage_follows(last, stage))
         return 1;
      starts[count] = count ? line : text;
      lines[count] = count ? number : 0;
      count++;
      last = stage;
   }

   starts[count] = strchr(text, '\0');
   for (unsigned i = 0; count > 1 && i < count; i++) {
      const size_t length = starts[i + 1] - starts[i];
      char *part = rzalloc_size(mem_ctx, lines[i] + length + 1);
      memset(part, '\n', lines[i]);
      memcpy(part + lines[i], starts[i], length);
      parts[i] = part;
   }
   return MAX2(count, 1);
}
