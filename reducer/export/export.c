/* SPDX-License-Identifier: MIT */

#include "reducer/export/parts.h"

bool
nc_finding_is(const struct nc_finding *finding, const char *kind)
{
   const size_t length = strlen(finding->signature), kind_length = strlen(kind);
   return length > kind_length && finding->signature[length - kind_length - 1] == '-' &&
          !strcmp(finding->signature + length - kind_length, kind);
}

struct nc_exported
nc_export(void *mem_ctx, const struct nc_export *finding)
{
   void *scratch = ralloc_context(NULL);
   const char *shortfall = NULL;
   const char *test = finding->before ? nc_export_test(scratch, finding, &shortfall) : NULL;
   const struct nc_exported exported = {
      .test = ralloc_strdup(mem_ctx, test),
      .issue = ralloc_strdup(mem_ctx, nc_export_issue(scratch, finding, shortfall)),
   };
   ralloc_free(scratch);
   return exported;
}
