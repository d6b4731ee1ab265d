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

/* deqp-runner refuses a file with a status that it lacks, and passes over further fields. */
void
nc_write_csv_status(FILE *stream, enum nc_status status, const char *seconds)
{
   const char *name = status == NC_BAD_INPUT         ? nc_status_names[NC_FAIL]
                      : status == NC_UNEXPECTED_PASS ? "UnexpectedImprovement(Pass)"
                                                     : nc_status_names[status];
   fprintf(stream, ",%s%s%s", name, *seconds ? "," : "", seconds);
   if (status == NC_BAD_INPUT)
      fprintf(stream, ",%s", nc_status_names[status]);
}

void
nc_write_results_csv(FILE *stream, const struct nc_summary *summary)
{
   util_dynarray_foreach(&summary->records, struct nc_record *, record) {
      nc_write_csv_field(stream, (*record)->name);
      char seconds[32];
      snprintf(seconds, sizeof(seconds), "%.3f", (*record)->seconds);
      nc_write_csv_status(stream, (*record)->status, seconds);
      fputc('\n', stream);
   }
}
