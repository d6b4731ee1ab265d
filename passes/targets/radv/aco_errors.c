/* SPDX-License-Identifier: MIT */

/* ACO prints an error to stderr. Then it fails an assertion that is the same for all errors, or
 * goes on. So stderr is a stream of ours while it runs.
 */

#include "passes/targets/radv/aco_errors.h"

#include "hooks/steps.h"
#include "support/process.h"

#define HEADING "ACO ERROR:\n"

/* An error is the heading, the place in Mesa, and then "CAUSE: INSTRUCTION". */
static void
report(const char *text, size_t size)
{
   char *error = ralloc_strndup(NULL, text + strlen(HEADING), size - strlen(HEADING));
   const char *cause = error + strcspn(error, "\n");
   cause += strspn(cause, "\n ");
   const char *kind = ralloc_strndup(error, cause, strcspn(cause, ":\n0123456789"));

   char *message = ralloc_asprintf(error, "ACO: %.300s", cause);
   for (char *c = message; *c; c++)
      *c = *c == '\n' ? ' ' : *c;
   nc_pause_observers(false);
   nc_step_refuses(kind, message);
   nc_pause_observers(true);
   ralloc_free(error);
}

static ssize_t
pass_on(void *real, const char *text, size_t size)
{
   fwrite(text, 1, size, real);
   if (size > strlen(HEADING) && !memcmp(text, HEADING, strlen(HEADING)))
      report(text, size);
   return (ssize_t)size;
}

void
nc_radv_catch_aco_errors(void (*compile)(void *data), void *data)
{
   FILE *const real = stderr,
               *own = fopencookie(real, "w", (cookie_io_functions_t){.write = pass_on});
   if (!own)
      nc_give_up("read ACO's errors");
   setvbuf(own, NULL, _IONBF, 0);

   const bool paused = nc_pause_observers(true);
   stderr = own;
   compile(data);
   stderr = real;
   nc_pause_observers(paused);
   fclose(own);
}
