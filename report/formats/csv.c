/* SPDX-License-Identifier: MIT */

/* results.csv, which has no header line, as deqp-runner's has none. */

#include "report/report.h"

void
nc_write_csv_field(FILE *stream, const char *text)
{
   const char *last = text + strlen(text) - (*text != '\0');
   if (!strpbrk(text, ",\"\r\n\t") && *text != ' ' && *last != ' ') {
      fputs(text, stream);
      return;
   }

   fputc('"', stream);
   for (; *text; text++) {
      if (*text == '"')
         fputc('"', stream);
      fputc(*text, stream);
   }
   fputc('"', stream);
}

void
nc_write_results_csv(FILE *stream, const struct nc_summary *summary)
{
   util_dynarray_foreach(&summary->records, struct nc_record *, record) {
      nc_write_csv_field(stream, (*record)->name);
      fprintf(stream, ",%s,%.3f\n", nc_status_names[(*record)->status], (*record)->seconds);
   }
}
