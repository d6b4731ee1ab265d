/* SPDX-License-Identifier: MIT */

/* A finding's title, from its message: what goes wrong, without where the run happened to see it.
 */
#include "reducer/export/parts.h"
#include "runner/signature.h"

#define MAX_TITLE 160
#define BETWEEN " before the step and is "

static char *
up_to(void *mem_ctx, const char *text, const char *words)
{
   const char *end = strstr(text, words);
   return ralloc_strndup(mem_ctx, text, end ? (size_t)(end - text) : strlen(text));
}

/* " at OPCODE", if the signature names the instruction at which the runs part. */
static const char *
place(void *mem_ctx, const struct nc_finding *finding)
{
   const char *opcode = strrchr(up_to(mem_ctx, finding->signature, NC_CAUSE_SEPARATOR), '-');
   const bool names_one = opcode && strcmp(opcode, "-operand") != 0 &&
                          strcmp(opcode, "-undef") != 0 && strcmp(opcode, "-flow") != 0;
   return names_one ? ralloc_asprintf(mem_ctx, " at %s", opcode + 1) : "";
}

static const char *
first_word(void *mem_ctx, const char *text)
{
   return ralloc_strndup(mem_ctx, text, strcspn(text, " ,"));
}

static const char *
fault(void *mem_ctx, const struct nc_finding *finding)
{
   char *message = up_to(mem_ctx, finding->message, "\n");
   message = up_to(mem_ctx, up_to(mem_ctx, message, ", in invocation"), ", in local invocation");
   char *source = strrchr(message, '(');
   if (source && source > message && (strstr(source, ".c") || strstr(source, ".h")))
      source[-1] = '\0';

   const char *old = strstr(message, " was "), *new = strstr(message, BETWEEN);
   if (old && new &&old < new) {
      return ralloc_asprintf(mem_ctx, "changes a result%s from %s to %s", place(mem_ctx, finding),
                             first_word(mem_ctx, old + strlen(" was ")),
                             first_word(mem_ctx, new + strlen(BETWEEN)));
   }
   if (nc_starts_with(message, "it "))
      return message + strlen("it ");
   if (nc_starts_with(message, "nir_validate: "))
      return ralloc_asprintf(mem_ctx, "leaves NIR that fails %s",
                             message + strlen("nir_validate: "));
   return ralloc_asprintf(mem_ctx, "%s: %s", nc_checks[finding->check].title, message);
}

char *
nc_export_title(void *mem_ctx, const struct nc_finding *finding, bool markdown)
{
   const char *text = ralloc_asprintf(mem_ctx, "%s %s", finding->pass, fault(mem_ctx, finding));
   char *title = ralloc_strdup(mem_ctx, "");
   for (unsigned i = 0; text[i]; i++) {
      if (i >= MAX_TITLE && text[i] == ' ')
         return ralloc_asprintf(mem_ctx, "%s ...", title);
      ralloc_asprintf_append(&title, "%s%c", markdown && strchr("*<[\\", text[i]) ? "\\" : "",
                             text[i] == '`' ? '\'' : text[i]);
   }
   return title;
}
