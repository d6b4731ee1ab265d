/* SPDX-License-Identifier: MIT */

/* The Test Anything Protocol, through which Meson's log shows each case. */

#include "report/report.h"
#include "support/escape.h"

/* A '#' would start a directive, and not every reader honours TAP's escape for it. */
static void
write_text(FILE *stream, void *mem_ctx, const char *text)
{
   for (const char *c = nc_escape(mem_ctx, text, NC_ESCAPE_LINE); *c; c++) {
      if (*c == '#')
         fputs("\\x23", stream);
      else
         fputc(*c, stream);
   }
}

void
nc_write_tap(FILE *stream, const struct nc_summary *summary)
{
   fprintf(stream, "1..%u\n",
           (unsigned)util_dynarray_num_elements(&summary->records, struct nc_record *));

   unsigned number = 0;
   util_dynarray_foreach(&summary->records, struct nc_record *, item) {
      const struct nc_record *record = *item;
      const bool to_do = record->status == NC_EXPECTED_FAIL;
      char *why = nc_record_explain(NULL, record);

      fprintf(stream, "%s %u - ", to_do || nc_record_is_unexpected(record) ? "not ok" : "ok",
              ++number);
      write_text(stream, why, record->name);
      if (record->status == NC_SKIP && !record->unexpected_skip)
         fputs(" # SKIP ", stream);
      else if (to_do)
         fputs(" # TODO ", stream);
      else if (record->status != NC_PASS)
         fprintf(stream, "\n# %s: ", nc_status_names[record->status]);
      if (record->status != NC_PASS)
         write_text(stream, why, why);
      fputc('\n', stream);
      ralloc_free(why);
   }
}
