/* SPDX-License-Identifier: MIT */

#include "passes/table/loaded.h"

#include "corpus/compile/flags.h"
#include "passes/table/rows.h"

struct nc_loaded nc_loaded = {.files = (const char *const[]){NULL}};

void
nc_load_pass(const char *name, bool (*pass)(nir_shader *), const char *declaration)
{
   if (nc_pass_find(name))
      return;

   struct nc_pass *row = ralloc(NULL, struct nc_pass);
   *row = (struct nc_pass){
      .name = name,
      .plain = pass,
      .preconditions = &nc_structured_control_flow,
      .num_preconditions = 1,
      .callee = name,
      .definitions = declaration,
   };
   nc_pass_register(row);
}

char *
nc_load_arguments(void *mem_ctx, bool names_only)
{
   char *text = ralloc_strdup(mem_ctx, "");
   for (const char *const *file = nc_loaded.files; *file; file++)
      ralloc_asprintf_append(&text, "--load %s ",
                             nc_shell_word(text, names_only ? basename(*file) : *file));
   return text;
}
