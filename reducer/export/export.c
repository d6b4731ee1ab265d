/* SPDX-License-Identifier: MIT */

#include "reducer/export/parts.h"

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
