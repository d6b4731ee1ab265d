/* SPDX-License-Identifier: MIT */

#include "passes/targets/drivers/environment.h"

#include <assert.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/process.h"

#define MAX_SETTINGS 32

/* Only for the note. */
#define MESA_VARIABLES                                                                             \
   "@(ACO|AMD|AMDGPU|DRI|DRIRC|GALLIUM|LIBGL|MESA|R600|RADEON|RADV|ST|VK|mesa|radv|vk)_*"

static char **users;
static unsigned threads_before;

static void
note_ignored(void)
{
   static bool noted;
   unsigned count = 0;
   for (char **setting = environ; !noted && *setting; setting++) {
      if (!fnmatch(MESA_VARIABLES, *setting, FNM_EXTMATCH)) {
         fprintf(stderr, "%s %.*s", count++ ? "," : "nircheck: the driver does not see",
                 (int)strcspn(*setting, "="), *setting);
      }
   }
   fputs(count ? "\n" : "", stderr);
   noted = true;
}

/* The folder has a link for each thread. */
static unsigned
count_threads(void)
{
   struct stat folder;
   return stat("/proc/self/task", &folder) ? 0 : folder.st_nlink;
}

void
nc_enter_driver_environment(const char *const *settings)
{
   assert(!users);
   note_ignored();
   threads_before = count_threads();

   static const char *own[MAX_SETTINGS + 1];
   unsigned count = 0;
   own[count++] = "MESA_SHADER_CACHE_DISABLE=true";
   /* The hooks have set this. */
   for (char **setting = environ; *setting; setting++) {
      if (!fnmatch("NIR_SKIP=*", *setting, 0))
         own[count++] = *setting;
   }
   for (; *settings; settings++) {
      assert(count < MAX_SETTINGS);
      own[count++] = *settings;
   }
   own[count] = NULL;

   users = environ;
   environ = (char **)own;
}

void
nc_leave_driver_environment(void)
{
   environ = users;
   users = NULL;
   if (count_threads() > threads_before) {
      errno = ENOTSUP;
      nc_give_up("watch a driver that starts threads");
   }
}
