/* SPDX-License-Identifier: MIT */

#include "validate/check.h"

#include "ir/interface/io.h"
#include "ir/shortcuts.h"

#define ROW(id, name, needs, function, title, description)                                         \
   {name, title, description, needs, function},
#define ROW_WITHOUT_FUNCTION(id, name, title, description)                                         \
   {name, title, description, NC_NEEDS_PROCESS, NULL},
const struct nc_check nc_checks[NC_NUM_CHECKS] = {NC_CHECKS(ROW, ROW_WITHOUT_FUNCTION)};

struct nc_snapshot *
nc_snapshot_take(void *mem_ctx, const nir_shader *shader, const struct nc_interface *interface)
{
   nir_shader *live = (nir_shader *)shader;
   struct nc_snapshot *snapshot = rzalloc(mem_ctx, struct nc_snapshot);

   /* Constants that have been laid out but not yet gathered would crash the clone. */
   const unsigned constant_size = shader->constant_data_size;
   if (!shader->constant_data)
      live->constant_data_size = 0;
   snapshot->shader = nc_shader_clone(snapshot, shader);
   live->constant_data_size = constant_size;

   /* No later shader may show any more how its attributes are numbered. */
   nc_note_attribute_lowering((struct nc_interface *)interface, shader);
   snapshot->interface = nc_interface_clone(snapshot, interface);
   return snapshot;
}
