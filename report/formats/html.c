/* SPDX-License-Identifier: MIT */

/* index.html: page.html with its style, its script and the report put in place of three markers.
 * The script draws everything, so a user's text reaches the file only inside JSON strings.
 */

#include "report/report.h"

/* Generated from the files of these names. */
#include "page.css.h"
#include "page.html.h"
#include "page.js.h"

/* Returns what follows the marker. */
static const char *
copy_up_to(FILE *stream, const char *text, const char *marker)
{
   const char *end = strstr(text, marker);
   fwrite(text, 1, end - text, stream);
   return end + strlen(marker);
}

void
nc_write_html(FILE *stream, const struct nc_summary *summary)
{
   const char *rest = copy_up_to(stream, page_html, "@STYLE@\n");
   fputs(page_css, stream);
   rest = copy_up_to(stream, rest, "@REPORT@\n");
   nc_write_json_report(stream, summary, true);
   rest = copy_up_to(stream, rest, "@SCRIPT@\n");
   fputs(page_js, stream);
   fputs(rest, stream);
}
