/* SPDX-License-Identifier: MIT */

#include "support/symbol.h"

#include <dlfcn.h>
#include <elfutils/libdwfl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "util/hash_table.h"
#include "util/macros.h"
#include "util/ralloc.h"

char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

char *
nc_function_name(void *mem_ctx, const char *declaration)
{
   const char *anonymous = strstr(declaration, "(anonymous namespace)::");
   if (anonymous)
      declaration = anonymous + strlen("(anonymous namespace)::");

   /* A compiler's copies of a function end in ".isra.0" and the like. */
   const char *end = declaration + strcspn(declaration, "(<.");
   const char *start = end;
   while (start > declaration && !strchr(" *&", start[-1]))
      start--;
   return ralloc_strndup(mem_ctx, start, end - start);
}

/* A file's own symbols will do. libdw's usual search may ask a server. */
static int
find_no_debuginfo(UNUSED Dwfl_Module *module, UNUSED void **data, UNUSED const char *name,
                  UNUSED Dwarf_Addr base, UNUSED const char *file, UNUSED const char *link,
                  UNUSED GElf_Word crc, UNUSED char **found)
{
   return -1;
}

static char *
look_up(void *mem_ctx, const struct link_map *object, const void *address)
{
   /* Unlike its path, this still leads to the running program after a rebuild. */
   const char *path = object->l_prev ? object->l_name : "/proc/self/exe";
   static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debuginfo};
   Dwfl *dwfl = dwfl_begin(&callbacks);
   Dwfl_Module *module = dwfl_report_elf(dwfl, path, path, -1, object->l_addr, true);
   const char *symbol = dwfl_module_addrname(module, (uintptr_t)address);

   char *demangled =
      symbol && !strncmp(symbol, "_Z", 2) ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
   char *name = symbol ? nc_function_name(mem_ctx, demangled ? demangled : symbol) : NULL;
   free(demangled);
   dwfl_end(dwfl);
   return name;
}

char *
nc_function_at(void *mem_ctx, const void *address, bool in_libraries)
{
   Dl_info info;
   struct link_map *object;
   if (!dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP) ||
       (object->l_prev && !in_libraries))
      return NULL;

   /* libdw reads all symbols for each address, and one bug crashes many cases in the same place. */
   static struct hash_table *names;
   if (!names)
      names = _mesa_pointer_hash_table_create(NULL);
   const struct hash_entry *entry = _mesa_hash_table_search(names, address);
   if (!entry)
      entry = _mesa_hash_table_insert(names, address, look_up(names, object, address));
   return ralloc_strdup(mem_ctx, entry->data);
}
