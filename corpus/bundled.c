/* SPDX-License-Identifier: MIT */

#include "corpus/bundled.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "nc_config.h"
#include "support/file.h"

#include "util/ralloc.h"

/* An installed nircheck has the corpus beside it; one in a build folder uses the source tree's. */
const char *
nc_bundled_corpus(void *mem_ctx)
{
   char *program = realpath("/proc/self/exe", NULL);
   const char *installed =
      ralloc_asprintf(mem_ctx, "%s/" NC_INSTALLED_CORPUS, program ? dirname(program) : ".");
   free(program);
   return access(installed, F_OK) == 0 ? installed : NC_SOURCE_CORPUS;
}

bool
nc_is_bundled(const char *path)
{
   void *mem_ctx = ralloc_context(NULL);
   /* A pipeline's path is its stem and then a name, and neither is a file. */
   char *real = realpath(path, NULL);
   if (!real)
      real = realpath(nc_path_folder(mem_ctx, nc_path_folder(mem_ctx, path)), NULL);
   char *corpus = realpath(nc_bundled_corpus(mem_ctx), NULL);
   const bool inside =
      real && corpus && !strncmp(real, corpus, strlen(corpus)) && real[strlen(corpus)] == '/';
   free(corpus);
   free(real);
   ralloc_free(mem_ctx);
   return inside;
}
