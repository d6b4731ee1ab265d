/* SPDX-License-Identifier: MIT */

#include "support/symbol.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/hash_table.h"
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

/* A stripped file has only its dynamic symbols. */
static Elf_Scn *
symbol_table(Elf *elf, GElf_Shdr *header)
{
   Elf_Scn *table = NULL;
   for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
      if (gelf_getshdr(section, header) &&
          (header->sh_type == SHT_SYMTAB || (header->sh_type == SHT_DYNSYM && !table)))
         table = section;
   }
   return gelf_getshdr(table, header) ? table : NULL;
}

/* A global name comes after any local one for the same function, and is preferred. */
static const char *
symbol_at(Elf *elf, uintptr_t offset)
{
   GElf_Shdr header;
   const Elf_Data *data = elf_getdata(symbol_table(elf, &header), NULL);
   const ElfW(Sym) *symbols = data ? data->d_buf : NULL;
   for (size_t i = symbols ? data->d_size / sizeof(*symbols) : 0; i--;) {
      if (offset - symbols[i].st_value < symbols[i].st_size &&
          GELF_ST_TYPE(symbols[i].st_info) == STT_FUNC)
         return elf_strptr(elf, header.sh_link, symbols[i].st_name);
   }
   return NULL;
}

static char *
look_up(void *mem_ctx, const struct link_map *object, const void *address)
{
   /* Unlike its path, this still leads to the running program after a rebuild. */
   const int file = open(object->l_prev ? object->l_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
   if (file < 0)
      return NULL;
   elf_version(EV_CURRENT);
   Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
   const char *symbol = symbol_at(elf, (uintptr_t)address - object->l_addr);

   char *demangled =
      symbol && !strncmp(symbol, "_Z", 2) ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
   char *name = symbol ? nc_function_name(mem_ctx, demangled ? demangled : symbol) : NULL;
   free(demangled);
   elf_end(elf);
   close(file);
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

   /* One bug crashes many cases in the same place. */
   static struct hash_table *names;
   if (!names)
      names = _mesa_pointer_hash_table_create(NULL);
   const struct hash_entry *entry = _mesa_hash_table_search(names, address);
   if (!entry)
      entry = _mesa_hash_table_insert(names, address, look_up(names, object, address));
   return ralloc_strdup(mem_ctx, entry->data);
}
