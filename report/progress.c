/* SPDX-License-Identifier: MIT */

/* The one line that shows how far a command has got. */

#include <sys/ioctl.h>
#include <unistd.h>

#include "report/terminal.h"
#include "support/process.h"

#define SECONDS_BETWEEN 0.1
#define ERASE_LINE "\r\033[K"

static bool shown;
static double shown_at;

void
nc_show_progress(const char *format, ...)
{
   if ((shown && nc_now() - shown_at < SECONDS_BETWEEN) || !isatty(STDERR_FILENO))
      return;

   char line[256];
   va_list arguments;
   va_start(arguments, format);
   vsnprintf(line, sizeof(line), format, arguments);
   va_end(arguments);

   /* A line that wraps cannot be erased. */
   struct winsize window = {0};
   ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
   fprintf(stderr, ERASE_LINE "%.*s", (window.ws_col ? window.ws_col : 80) - 1, line);
   shown = true;
   shown_at = nc_now();
}

void
nc_clear_progress(void)
{
   if (shown)
      fputs(ERASE_LINE, stderr);
   shown = false;
}
