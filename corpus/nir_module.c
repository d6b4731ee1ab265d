/* SPDX-License-Identifier: MIT */

/* The NIR itself is read later, in the case's own process and with its target's options. */

#include "corpus/nir_module.h"

#include "corpus/reproducer.h"
#include "ir/failure_log.h"
#include "ir/text.h"
#include "support/file.h"

/* Returns NULL, or "LINE: cause". */
static const char *
take_header(struct nc_module *module, struct nc_entry *entry)
{
   char *error;
   const struct nc_reproducer *reproducer = nc_is_reproducer(module->text)
                                               ? nc_reproducer_read(module, module->text, &error)
                                               : nc_bound_shader_read(module, module->text, &error);
   if (!reproducer)
      return error;
   if (!reproducer->nir && reproducer->step)
      return "1: this reproducer holds no NIR, only a carrier; run it with nircheck replay";

   entry->interface = reproducer->interface;
   if (reproducer->launch)
      nc_append(&entry->launches, const struct nc_launch *, reproducer->launch);
   return NULL;
}

void
nc_nir_module_load(struct nc_module *module)
{
   const struct nc_source *source = module->source;
   module->environment = NC_ENV_NIR;

   char *unreadable;
   module->text = nc_read_text(module, source->path, &unreadable);
   if (!module->text) {
      module->error = unreadable;
      return;
   }

   struct nc_entry entry = {.name = "main", .launches = nc_array(module)};
   const bool has_header = nc_is_reproducer(module->text) || nc_is_bound_shader(module->text);
   const char *error =
      has_header ? take_header(module, &entry) : nc_failure_log_explain(module, module->text);
   if (error)
      module->error = ralloc_asprintf(module, "%s:%s", source->path, error);
   else
      nc_append(&module->entries, struct nc_entry, entry);
}

char *
nc_nir_module_write(void *mem_ctx, const nir_shader *shader, const struct nc_interface *interface)
{
   char *nir = nc_nir_write(NULL, shader);
   char *text = nc_bound_shader_write(mem_ctx, nir, interface);
   ralloc_free(nir);
   return text;
}
