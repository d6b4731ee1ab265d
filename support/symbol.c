/* SPDX-License-Identifier: MIT */

#include "support/symbol.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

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

static Elf *
own_executable(void)
{
   static Elf *elf;
   if (!elf) {
      elf_version(EV_CURRENT);
      elf = elf_begin(open("/proc/self/exe", O_RDONLY | O_CLOEXEC), ELF_C_READ_MMAP, NULL);
   }
   return elf;
}

static const char *
symbol_at(Elf *elf, uintptr_t offset)
{
   for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
      GElf_Shdr header;
      if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
         continue;

      Elf_Data *symbols = elf_getdata(section, NULL);
      GElf_Sym symbol;
      for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
         if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && offset - symbol.st_value < symbol.st_size)
            return elf_strptr(elf, header.sh_link, symbol.st_name);
      }
   }
   return NULL;
}

char *
nc_function_at(void *mem_ctx, const void *address)
{
   Dl_info info;
   struct link_map *object;
   if (!dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP) || object->l_prev)
      return NULL;

   const char *symbol = symbol_at(own_executable(), (uintptr_t)address - object->l_addr);
   if (!symbol)
      return NULL;

   char *demangled = strncmp(symbol, "_Z", 2) ? NULL : __cxa_demangle(symbol, NULL, NULL, NULL);
   char *name = nc_function_name(mem_ctx, demangled ? demangled : symbol);
   free(demangled);
   return name;
}
