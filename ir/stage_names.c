/* SPDX-License-Identifier: MIT */

#include "ir/stage_names.h"

#include <strings.h>

/* In the order in which they run. */
static const struct {
   mesa_shader_stage stage;
   const char *extension, *name;
} names[] = {
   {MESA_SHADER_TASK, "task", "task"},
   {MESA_SHADER_MESH, "mesh", "mesh"},
   {MESA_SHADER_VERTEX, "vert", "vertex"},
   {MESA_SHADER_TESS_CTRL, "tesc", "tessellation control"},
   {MESA_SHADER_TESS_EVAL, "tese", "tessellation evaluation"},
   {MESA_SHADER_GEOMETRY, "geom", "geometry"},
   {MESA_SHADER_FRAGMENT, "frag", "fragment"},
   {MESA_SHADER_COMPUTE, "comp", "compute"},
};

const char *
nc_stage_name(mesa_shader_stage stage)
{
   for (unsigned i = 0; i < ARRAY_SIZE(names); i++) {
      if (names[i].stage == stage)
         return names[i].name;
   }
   return stage == MESA_SHADER_KERNEL ? "kernel" : "ray tracing";
}

const char *
nc_stage_extension(mesa_shader_stage stage)
{
   for (unsigned i = 0; i < ARRAY_SIZE(names); i++) {
      if (names[i].stage == stage)
         return names[i].extension;
   }
   return NULL;
}

mesa_shader_stage
nc_stage_with_extension(const char *text, size_t length)
{
   for (unsigned i = 0; i < ARRAY_SIZE(names); i++) {
      if (strlen(names[i].extension) == length && !strncasecmp(names[i].extension, text, length))
         return names[i].stage;
   }
   return MESA_SHADER_NONE;
}

char *
nc_stages_text(void *mem_ctx, unsigned stages)
{
   const bool several = util_bitcount(stages) > 1;
   char *text = ralloc_strdup(mem_ctx, "");
   for (unsigned i = 0; i < ARRAY_SIZE(names); i++) {
      if (!(stages & BITFIELD_BIT(names[i].stage)))
         continue;
      stages &= ~BITFIELD_BIT(names[i].stage);
      ralloc_asprintf_append(&text, "%s%s", !*text ? "" : stages ? ", " : " and ", names[i].name);
   }
   ralloc_strcat(&text, several ? " shaders" : " shader");
   return text;
}
