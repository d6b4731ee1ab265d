/* SPDX-License-Identifier: MIT */

/* Writing the small things: names, literals and lists of attributes. */
#include "ir/text/builtin_types.h"
#include "ir/text/write/writer.h"

#include "util/half_float.h"

#include <ctype.h>

char *
nc_quote(void *mem_ctx, const char *bytes, size_t size)
{
   char *text = ralloc_size(mem_ctx, 4 * size + 3), *out = text;
   *out++ = '"';
   for (size_t i = 0; i < size; i++) {
      const unsigned char c = bytes[i];
      if (c == '"' || c == '\\' || c == '\n')
         out += sprintf(out, "\\%c", c == '\n' ? 'n' : c);
      else if (c < ' ' || c > '~' || c == '?') /* "??" may begin a trigraph */
         out += sprintf(out, "\\%03o", c);
      else
         *out++ = c;
   }
   memcpy(out, "\"", 2);
   return text;
}

static bool
needs_quotes(const char *name)
{
   if (!isalpha((unsigned char)*name) && *name != '_')
      return true;
   while (isalnum((unsigned char)*name) || *name == '_' || *name == '.')
      name++;
   return *name;
}

const char *
nc_name_text(void *mem_ctx, const char *name)
{
   return needs_quotes(name) ? nc_quote(mem_ctx, name, strlen(name)) : name;
}

/* Whether the reader would take a struct of this name for something else. */
static bool
is_reserved(const char *name)
{
   uint32_t mode;
   return nc_builtin_type(name) || nc_enum_value(&nc_mode_names, name, &mode);
}

const char *
nc_unique_name(struct nc_writer *w, enum nc_namespace space, const void *object, const char *name)
{
   const struct hash_entry *entry = _mesa_hash_table_search(w->names, object);
   if (entry)
      return entry->data;

   const bool quoted =
      name && (needs_quotes(name) || (space == NC_NAMES_OF_TYPES && is_reserved(name)));
   const char *text = quoted ? nc_quote(w, name, strlen(name)) : name;
   if (!text || _mesa_set_search(w->taken[space], text))
      text = ralloc_asprintf(w, "%s#%u", text ? text : "", w->num_suffixes++);

   _mesa_set_add(w->taken[space], text);
   _mesa_hash_table_insert(w->names, object, (void *)text);
   return text;
}

static const char *
float_text(void *mem_ctx, nir_const_value value, unsigned bit_size)
{
   const double number = nir_const_value_as_float(value, bit_size);
   char text[32];
   for (int digits = 6; digits <= 17; digits++) {
      snprintf(text, sizeof(text), "%.*g", digits, number);
      if (nir_const_value_as_float(nir_const_value_for_float(strtod(text, NULL), bit_size),
                                   bit_size) == number)
         break;
   }
   return ralloc_asprintf(mem_ctx, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

const char *
nc_literal_text(void *mem_ctx, nir_const_value value, unsigned bit_size, bool is_float)
{
   if (bit_size == 1)
      return value.b ? "true" : "false";
   if (is_float && bit_size >= 16 && isfinite(nir_const_value_as_float(value, bit_size)))
      return float_text(mem_ctx, value, bit_size);
   return ralloc_asprintf(mem_ctx, "0x%" PRIx64, nir_const_value_as_uint(value, bit_size));
}

static const char *
element_text(void *mem_ctx, const struct nc_field *field, uint32_t value)
{
   if (field->enum_table)
      return nc_enum_text(mem_ctx, field->enum_table, value);
   if (field->kind == NC_FIELD_HEX)
      return ralloc_asprintf(mem_ctx, "0x%x", value);
   if (nc_field_width(field) == 1)
      return value ? "true" : "false";
   return ralloc_asprintf(mem_ctx, "%d", (int32_t)value);
}

/* "0,32-34" */
static const char *
mask_text(void *mem_ctx, uint64_t mask)
{
   char *text = ralloc_strdup(mem_ctx, "");
   while (mask) {
      int first, count;
      u_bit_scan_consecutive_range64(&mask, &first, &count);
      ralloc_asprintf_append(&text, count > 1 ? "%s%d-%d" : "%s%d", *text ? "," : "", first,
                             first + count - 1);
   }
   return text;
}

const char *
nc_field_text(void *mem_ctx, const struct nc_field *field, const void *object)
{
   if (field->kind == NC_FIELD_MASK)
      return mask_text(mem_ctx, nc_field_get_mask(field, object));
   if (!field->count)
      return element_text(mem_ctx, field, nc_field_get(field, object, 0));

   char *text = ralloc_strdup(mem_ctx, "");
   for (unsigned i = 0; i < field->count; i++) {
      const uint32_t value = nc_field_get(field, object, i);
      if (field->kind != NC_FIELD_BITSET) {
         ralloc_asprintf_append(&text, "%s%s", i ? ", " : "", element_text(mem_ctx, field, value));
         continue;
      }
      u_foreach_bit(bit, value) {
         ralloc_asprintf_append(&text, "%s%s", *text ? ", " : "",
                                element_text(mem_ctx, field, i * 32 + bit));
      }
   }
   return text;
}

void
nc_write_attributes(struct nc_writer *w, const struct nc_field *fields, const void *object,
                    const void *defaults, const char *extra)
{
   unsigned count = 0;
   nc_foreach_changed_field(field, fields, object, defaults) {
      const char *value = nc_field_text(w, field, object);
      nc_put(w, "%s%s", count++ ? ", " : " (", field->name);
      if (strcmp(value, "true") != 0)
         nc_put(w, field->count ? "={%s}" : "=%s", value);
   }
   if (extra)
      nc_put(w, "%s%s", count++ ? ", " : " (", extra);
   if (count)
      nc_put(w, ")");
}
