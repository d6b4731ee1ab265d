/* SPDX-License-Identifier: MIT */

/* A signature is CHECK-PASS-KIND, and also names a folder. A kind that is not a plain word, such as
 * an assertion, is cut down to its first words, and a hash of the whole keeps it apart from others.
 */

#include "runner/signature.h"

#include <ctype.h>

#include "ir/stage_names.h"
#include "validate/claims/analyses.h"

#include "util/crc32.h"

#define MAX_KIND_LENGTH 48

static bool
is_plain(char c)
{
   return isalnum((unsigned char)c) || c == '_' || c == '-';
}

static char *
kind_slug(void *mem_ctx, const char *kind)
{
   char slug[MAX_KIND_LENGTH + 1];
   unsigned length = 0;
   for (const char *c = kind; *c && length < MAX_KIND_LENGTH; c++) {
      if (is_plain(*c) && !(c[0] == '-' && c[1] == '>'))
         slug[length++] = *c;
      else if (length && slug[length - 1] != '.')
         slug[length++] = '.';
   }
   while (length && slug[length - 1] == '.')
      length--;
   slug[length] = '\0';

   if (!strcmp(slug, kind))
      return ralloc_strdup(mem_ctx, slug);
   return ralloc_asprintf(mem_ctx, "%s-%04x", slug, util_hash_crc32(kind, strlen(kind)) & 0xffff);
}

bool
nc_signature_covers(const char *listed, const char *signature)
{
   const size_t length = strlen(listed);
   return !strncmp(listed, signature, length) &&
          (!signature[length] ||
           !strncmp(signature + length, NC_CAUSE_SEPARATOR, strlen(NC_CAUSE_SEPARATOR)));
}

bool
nc_is_helper_pass(const char *pass)
{
   return !strncmp(pass, "nir_shader_", strlen("nir_shader_")) &&
          (strstr(pass, "_pass") || strstr(pass, "_lower_instructions"));
}

/* "file.c:123", or "". */
static const char *
location_of(const struct nc_blame *blame)
{
   return blame->call_site ? basename(strrchr(blame->call_site, ' ') + 1) : "";
}

static char *
pass_slug(void *mem_ctx, const char *pass, const struct nc_blame *blame)
{
   char *slug = ralloc_strdup(mem_ctx, pass);
   const char *location = location_of(blame);
   if (nc_is_helper_pass(pass) && *location)
      ralloc_asprintf_append(&slug, ".%.*s", (int)strcspn(location, ".:"), location);
   for (char *c = slug; *c; c++) {
      if (!is_plain(*c))
         *c = '.';
   }
   return slug;
}

static enum nc_kind
kind_named(enum nc_check_id check, const char *name)
{
   static const struct {
      enum nc_check_id check;
      enum nc_kind kind;
      const char *name;
   } kinds[] = {
      {NC_CHECK_HANG, NC_KIND_LIVELOCK, "loop"},
      {NC_CHECK_MISCOMPILE, NC_KIND_ENDLESS_LOOP, "loop"},
      {NC_CHECK_CRASH, NC_KIND_LEAK, "leak"},
      {NC_CHECK_CONTRACT, NC_KIND_SILENT_CHANGE, "silent-change"},
      {NC_CHECK_CONTRACT, NC_KIND_CLONE, "clone"},
      {NC_CHECK_CONTRACT, NC_KIND_SERIALIZE, "serialize"},
      {NC_CHECK_CONTRACT, NC_KIND_SERIALIZE, "serialize-abort"},
      {NC_CHECK_CONTRACT, NC_KIND_VARIES, "varies"},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(kinds); i++) {
      if (kinds[i].check == check && !strcmp(kinds[i].name, name))
         return kinds[i].kind;
   }
   return NC_KIND_OTHER;
}

struct nc_goal
nc_goal_parse(const char *signature)
{
   struct nc_goal goal = {.signature = signature};
   if (!signature)
      return goal;

   while (goal.check < NC_NUM_CHECKS &&
          strncmp(signature, nc_checks[goal.check].name, strlen(nc_checks[goal.check].name)) != 0)
      goal.check++;
   const char *pass =
      goal.check < NC_NUM_CHECKS ? signature + strlen(nc_checks[goal.check].name) : "";
   const char *kind = *pass ? strchr(pass + 1, '-') : NULL;
   const char *cause = strstr(signature, NC_CAUSE_SEPARATOR);
   goal.kind = kind ? kind_named(goal.check, kind + 1) : NC_KIND_OTHER;
   goal.analysis = kind ? nc_analysis_bit(pass + 1, kind - pass - 1) : 0;
   goal.cause = cause ? cause + strlen(NC_CAUSE_SEPARATOR) : NULL;
   return goal;
}

struct nc_finding
nc_finding_create(void *mem_ctx, const struct nc_blame *blame,
                  const struct nc_diagnostic *diagnostic)
{
   char name[NC_STEP_NAME_SIZE];
   /* A finding of an analysis keeps the step whose input shows it. A chain can call the analysis.
    */
   const char *analysis = diagnostic->analysis ? diagnostic->analysis : blame->analysis;
   const char *pass =
      ralloc_strdup(mem_ctx, analysis ? analysis : nc_step_id_name(&blame->id, false, name));
   return (struct nc_finding){
      .signature =
         ralloc_asprintf(mem_ctx, "%s-%s-%s", nc_checks[diagnostic->check].name,
                         pass_slug(mem_ctx, pass, blame), kind_slug(mem_ctx, diagnostic->kind)),
      .check = diagnostic->check,
      .kind = kind_named(diagnostic->check, diagnostic->kind),
      .position = blame->id.position,
      .pass = pass,
      .step = ralloc_strdup(mem_ctx, nc_step_id_name(&blame->id, true, name)),
      .location = ralloc_strdup(mem_ctx, analysis ? "" : location_of(blame)),
      .chain = ralloc_strdup(mem_ctx, analysis ? analysis : blame->chain),
      .message = blame->stages ? ralloc_asprintf(mem_ctx, "%s (in the %s)", diagnostic->message,
                                                 nc_stages_text(mem_ctx, blame->stages))
                               : diagnostic->message,
      .detail = diagnostic->detail ? diagnostic->detail : "",
      .launch = diagnostic->launch ? nc_launch_write(mem_ctx, diagnostic->launch) : "",
   };
}

struct nc_finding
nc_finding_with_cause(void *mem_ctx, struct nc_finding finding, const char *opcode)
{
   finding.signature =
      ralloc_asprintf(mem_ctx, "%s" NC_CAUSE_SEPARATOR "%s", finding.signature, opcode);
   finding.message = ralloc_asprintf(mem_ctx, "%s, because of %s", finding.message, opcode);
   return finding;
}
