/* SPDX-License-Identifier: MIT */

#include "passes/target.h"

extern const struct nc_target_type nc_target_generic, nc_target_r600, nc_target_brw, nc_target_ir3,
   nc_target_panfrost, nc_target_radv, nc_target_r600_gl;

const struct nc_target_row nc_targets[] = {
   {"generic", &nc_target_generic},
   {"r600", NC_HAVE_R600 ? &nc_target_r600 : NULL},
   {"brw", NC_HAVE_BRW ? &nc_target_brw : NULL},
   {"ir3", NC_HAVE_IR3 ? &nc_target_ir3 : NULL},
   {"panfrost", NC_HAVE_PANFROST ? &nc_target_panfrost : NULL},
   {"radv", NC_HAVE_RADV ? &nc_target_radv : NULL},
   {"r600-gl", NC_HAVE_R600_GL ? &nc_target_r600_gl : NULL},
};
const unsigned nc_num_targets = ARRAY_SIZE(nc_targets);

static char *
say_how_to_build(void *mem_ctx, const char *name)
{
   char *text = ralloc_asprintf(
      mem_ctx, "this build leaves out the target '%s'; to add it, run\n  scripts/setup --targets ",
      name);
   for (unsigned i = 0; i < nc_num_targets; i++) {
      if (nc_targets[i].type)
         ralloc_asprintf_append(&text, "%s,", nc_targets[i].name);
   }
   ralloc_strcat(&text, name);
   return text;
}

static const struct nc_target_type *
find_type(void *mem_ctx, const char *name, char **error)
{
   for (unsigned i = 0; i < nc_num_targets; i++) {
      if (strcmp(nc_targets[i].name, name) != 0)
         continue;
      if (!nc_targets[i].type)
         *error = say_how_to_build(mem_ctx, name);
      return nc_targets[i].type;
   }

   *error = ralloc_asprintf(mem_ctx, "unknown target '%s'; the targets are", name);
   for (unsigned i = 0; i < nc_num_targets; i++)
      ralloc_asprintf_append(error, "%s %s", i ? "," : "", nc_targets[i].name);
   return NULL;
}

static const char *
find_chip(void *mem_ctx, const struct nc_target_type *type, const char *name, char **error)
{
   for (const char *const *chip = type->chips; chip && *chip; chip++) {
      if (!strcmp(*chip, name))
         return *chip;
   }

   *error = ralloc_asprintf(mem_ctx, "%s has no chip '%s'", type->name, name);
   for (const char *const *chip = type->chips; chip && *chip; chip++)
      ralloc_asprintf_append(error, "%s %s", chip == type->chips ? "; its chips are" : ",", *chip);
   return NULL;
}

struct nc_target *
nc_target_create(void *mem_ctx, const char *spec, char **error)
{
   const char *colon = strchr(spec, ':');
   const struct nc_target_type *type =
      find_type(mem_ctx, ralloc_strndup(mem_ctx, spec, strcspn(spec, ":")), error);
   if (!type)
      return NULL;

   const char *chip = type->chips ? type->chips[0] : "";
   if (colon)
      chip = find_chip(mem_ctx, type, colon + 1, error);
   if (!chip)
      return NULL;

   struct nc_target *target = rzalloc(mem_ctx, struct nc_target);
   target->type = type;
   target->name = ralloc_strdup(target, spec);
   target->chip = chip;
   type->init(target);
   return target;
}
