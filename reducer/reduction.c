/* SPDX-License-Identifier: MIT */

#include "reducer/reduce.h"

#include "report/summary.h"

#include "util/blob.h"

void
nc_bug_set_reduction(struct nc_bug *bug, const char *output, const struct nc_reduction *reduction)
{
   struct nc_reduced reduced = {.note = reduction->error};
   if (!reduction->error) {
      reduced = (struct nc_reduced){
         .reproducer = reduction->reproducer,
         .folder = output,
         .from = reduction->nir.from,
         .to = reduction->nir.to,
         .detail = reduction->finding->detail,
         .message = reduction->finding->message,
         .note = reduction->stop == NC_STOP_MINIMAL ? NULL : nc_stop_text(reduction->stop),
      };
   }
   nc_bug_set_reduced(bug, &reduced);
}

void
nc_reduction_pack(struct blob *blob, const struct nc_reduction *reduction)
{
   blob_write_string(blob, reduction->error ? reduction->error : "");
   if (reduction->error)
      return;
   blob_write_string(blob, reduction->reproducer);
   blob_write_string(blob, reduction->finding->message);
   blob_write_string(blob, reduction->finding->detail);
   blob_write_uint32(blob, reduction->nir.from);
   blob_write_uint32(blob, reduction->nir.to);
   blob_write_uint32(blob, reduction->stop);
}

struct nc_reduction *
nc_reduction_unpack(void *mem_ctx, struct blob_reader *reader)
{
   struct nc_reduction *reduction = rzalloc(mem_ctx, struct nc_reduction);
   const char *error = blob_read_string(reader);
   if (!error || *error) {
      reduction->error = ralloc_strdup(reduction, error ? error : nc_stop_text(NC_STOP_DIED));
      return reduction;
   }

   struct nc_finding *finding = rzalloc(reduction, struct nc_finding);
   reduction->finding = finding;
   reduction->reproducer = ralloc_strdup(reduction, blob_read_string(reader));
   finding->message = ralloc_strdup(reduction, blob_read_string(reader));
   finding->detail = ralloc_strdup(reduction, blob_read_string(reader));
   reduction->nir.from = blob_read_uint32(reader);
   reduction->nir.to = blob_read_uint32(reader);
   reduction->stop = blob_read_uint32(reader);
   reader->overrun |= reduction->stop > NC_STOP_DIED;
   return reduction;
}
