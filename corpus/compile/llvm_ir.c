/* SPDX-License-Identifier: MIT */

/* This is llvm-extract's job, but that does not come with clang. Printed IR makes it easy: each
 * function or variable starts a line, and every mention of one starts with "@".
 */

#include "corpus/compile/llvm_ir.h"

#include <ctype.h>

/* A function with its body, or any other line. */
struct item {
   const char *text, *end;
   const char *name; /* of a function or variable, or NULL */
   bool is_kernel, used;
};

/* The name after the "@" at `at`, with its escapes undone. */
static char *
read_name(void *mem_ctx, const char *at)
{
   size_t length = 0;
   if (*++at != '"') {
      while (isalnum((unsigned char)at[length]) || (at[length] && strchr("-$._", at[length])))
         length++;
      return ralloc_strndup(mem_ctx, at, length);
   }

   char *name = ralloc_strndup(mem_ctx, at + 1, strcspn(at + 1, "\"\n"));
   for (const char *in = name; *in; in++) {
      const bool escape = in[0] == '\\' && in[1] && in[2];
      name[length++] = escape ? (char)strtoul((char[]){in[1], in[2], 0}, NULL, 16) : *in;
      in += escape ? 2 : 0;
   }
   name[length] = '\0';
   return name;
}

static struct item
read_item(void *mem_ctx, const char *text)
{
   const bool definition = nc_starts_with(text, "define ");
   const char *last_line = definition ? strstr(text, "\n}") : NULL;
   const char *end = strchrnul(last_line ? last_line + 1 : text, '\n');
   struct item item = {.text = text, .end = end + (*end != '\0')};

   const char *at = memchr(text, '@', end - text);
   if (at && (at == text || definition || nc_starts_with(text, "declare "))) {
      item.name = read_name(mem_ctx, at);
      item.is_kernel = definition && memmem(text, at - text, " spir_kernel ", 13);
   }
   return item;
}

struct nc_llvm_ir *
nc_llvm_ir_read(void *mem_ctx, const char *text)
{
   struct nc_llvm_ir *ir = rzalloc(mem_ctx, struct nc_llvm_ir);
   ir->kernels = ir->items = nc_array(ir);
   ir->globals = _mesa_string_hash_table_create(ir);
   while (*text) {
      const struct item item = read_item(ir, text);
      nc_append(&ir->items, struct item, item);
      text = item.end;
   }

   util_dynarray_foreach(&ir->items, struct item, item) {
      if (item->name)
         _mesa_hash_table_insert(ir->globals, item->name, item);
      if (item->is_kernel)
         nc_append(&ir->kernels, const char *, item->name);
   }
   return ir;
}

static void
mark_used(struct nc_llvm_ir *ir, struct util_dynarray *pending)
{
   while (pending->size) {
      const struct item *user = util_dynarray_pop(pending, struct item *);
      for (const char *at = user->text; (at = memchr(at, '@', user->end - at)); at++) {
         char *name = read_name(NULL, at);
         const struct hash_entry *global = _mesa_hash_table_search(ir->globals, name);
         struct item *item = global ? global->data : NULL;
         if (item && !item->used) {
            item->used = true;
            nc_append(pending, struct item *, item);
         }
         ralloc_free(name);
      }
   }
}

char *
nc_llvm_ir_extract(void *mem_ctx, struct nc_llvm_ir *ir, const bool *chosen)
{
   struct util_dynarray pending = nc_array(mem_ctx), text = nc_array(mem_ctx);
   util_dynarray_foreach(&ir->items, struct item, item) {
      item->used = item->is_kernel ? *chosen++ : !item->name;
      if (item->used)
         nc_append(&pending, struct item *, item);
   }
   mark_used(ir, &pending);

   util_dynarray_foreach(&ir->items, struct item, item) {
      const size_t size = item->end - item->text;
      if (item->used)
         memcpy(util_dynarray_grow(&text, char, size), item->text, size);
   }
   nc_append(&text, char, '\0');
   return text.data;
}
