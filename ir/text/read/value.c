/* SPDX-License-Identifier: MIT */

/* Reading the small things: numbers, enum values and lists of attributes. */
#include "ir/text/read/reader.h"

#include <ctype.h>
#include <errno.h>

static bool
is_hex(const char *text)
{
   return text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
}

static uint64_t
parse_integer(struct nc_reader *r, const struct nc_token *token, unsigned bits)
{
   const uint64_t mask = BITFIELD64_MASK(bits);
   const bool negative = token->text[0] == '-';
   const char *digits = token->text + (negative || token->text[0] == '+');

   char *end;
   errno = 0;
   const uint64_t value = strtoull(digits, &end, is_hex(digits) ? 16 : 10);
   if (!isdigit((unsigned char)*digits) || *end) {
      r->at = token->where;
      nc_fail_expected(r, "a number");
   }
   if (errno || value > (negative ? mask / 2 + 1 : mask))
      nc_fail_at(r, token->where, "%s does not fit in %u bit%s", token->text, bits,
                 bits == 1 ? "" : "s");
   return (negative ? -value : value) & mask;
}

uint64_t
nc_read_integer(struct nc_reader *r, unsigned bits)
{
   if (nc_accept(r, "~0"))
      return BITFIELD64_MASK(bits);
   if (nc_accept(r, "true"))
      return 1;
   if (nc_accept(r, "false"))
      return 0;
   const struct nc_token token = nc_scan(r, "+-");
   return parse_integer(r, &token, bits);
}

nir_const_value
nc_read_literal(struct nc_reader *r, unsigned bit_size, bool integers_are_floats)
{
   if (nc_accept(r, "true"))
      return nir_const_value_for_bool(true, bit_size);
   if (nc_accept(r, "false"))
      return nir_const_value_for_bool(false, bit_size);

   /* Mesa prints a float such as 1e300 with all of its digits. */
   const struct nc_token token = nc_scan(r, "+-.");
   const char *digits = token.text + strspn(token.text, "+-");
   if (is_hex(digits) || (!integers_are_floats && !digits[strspn(digits, "0123456789")]))
      return nir_const_value_for_raw_uint(parse_integer(r, &token, bit_size), bit_size);

   char *end;
   const double value = strtod(token.where, &end);
   if (!token.text[0] || end != r->at) {
      r->at = token.where;
      nc_fail_expected(r, "a number");
   }
   if (bit_size < 16)
      nc_fail_at(r, token.where, "there are no %u-bit floats", bit_size);
   return nir_const_value_for_float(value, bit_size);
}

bool
nc_accept_enum(struct nc_reader *r, const struct nc_enum_table *enum_table, uint32_t *value)
{
   const struct nc_token token = nc_scan(r, "+-");
   if (nc_enum_value(enum_table, token.text, value))
      return true;
   r->at = token.where;
   return false;
}

static uint32_t
read_one_name(struct nc_reader *r, const struct nc_enum_table *enum_table)
{
   uint32_t value;
   if (nc_accept_enum(r, enum_table, &value))
      return value;
   if (!isdigit((unsigned char)nc_peek(r)))
      nc_fail_expected(r, enum_table->what);

   /* Mesa prints some enums as numbers. */
   const char *const where = r->at;
   value = nc_read_integer(r, 32);
   if (enum_table != &nc_float_control_names && !nc_enum_is_known(enum_table, value))
      nc_fail_at(r, where, "%u is not %s", value, enum_table->what);
   return value;
}

uint32_t
nc_read_enum(struct nc_reader *r, const struct nc_enum_table *enum_table)
{
   uint32_t value = read_one_name(r, enum_table);
   while (enum_table->is_mask && nc_accept(r, "|"))
      value |= read_one_name(r, enum_table);
   return value;
}

/* Mesa's form: 0x00000001'00000000, the highest word first. */
static void
read_bitset_words(struct nc_reader *r, const struct nc_field *field, void *object)
{
   do {
      for (unsigned i = field->count - 1; i > 0; i--)
         nc_field_set(field, object, i, nc_field_get(field, object, i - 1));
      nc_accept(r, "'");
      const struct nc_token word = nc_scan(r, "");
      char *end;
      nc_field_set(field, object, 0, strtoul(word.text, &end, 16));
      if (*end || end == word.text)
         nc_fail_at(r, word.where, "expected a word in hexadecimal");
   } while (nc_looking_at(r, "'"));
}

static void
read_bitset(struct nc_reader *r, const struct nc_field *field, void *object)
{
   nc_peek(r);
   if (is_hex(r->at)) {
      read_bitset_words(r, field, object);
      return;
   }

   do {
      const bool named = !isdigit((unsigned char)nc_peek(r)) && field->enum_table;
      const char *const where = r->at;
      const uint32_t bit = named ? nc_read_enum(r, field->enum_table) : nc_read_integer(r, 32);
      if (bit / 32 >= field->count)
         nc_fail_at(r, where, "%s has only %u bits", field->name, field->count * 32);
      nc_field_set(field, object, bit / 32,
                   nc_field_get(field, object, bit / 32) | BITFIELD_BIT(bit % 32));
   } while (nc_accept(r, ","));
}

/* "0,32-34", or in hexadecimal. */
static void
read_mask(struct nc_reader *r, const struct nc_field *field, void *object)
{
   const unsigned width = nc_field_width(field) * field->count;
   uint64_t mask = 0;
   nc_peek(r);
   if (is_hex(r->at)) {
      mask = nc_read_integer(r, width);
   } else {
      do {
         const struct nc_token token = nc_scan(r, "");
         const uint64_t first = parse_integer(r, &token, 32);
         const uint64_t last = nc_accept(r, "-") ? nc_read_integer(r, 32) : first;
         if (first > last || last >= width)
            nc_fail_at(r, token.where, "%s has the bits 0 to %u", field->name, width - 1);
         mask |= BITFIELD64_RANGE(first, last - first + 1);
      } while (nc_accept(r, ","));
   }
   for (unsigned i = 0; i < field->count; i++)
      nc_field_set(field, object, i, mask >> 32 * i);
}

static uint32_t
read_element(struct nc_reader *r, const struct nc_field *field)
{
   const unsigned width = nc_field_width(field);
   if (!field->enum_table)
      return nc_read_integer(r, width);

   nc_peek(r);
   const char *const where = r->at;
   const uint32_t value = nc_read_enum(r, field->enum_table);
   if (value > BITFIELD64_MASK(width))
      nc_fail_at(r, where, "%s cannot hold this value", field->name);
   return value;
}

void
nc_read_field(struct nc_reader *r, const struct nc_field *field, void *object)
{
   if (field->kind == NC_FIELD_BITSET) {
      read_bitset(r, field, object);
      return;
   }

   if (field->kind == NC_FIELD_MASK) {
      read_mask(r, field, object);
      return;
   }

   const bool braced = field->count && nc_accept(r, "{");
   for (unsigned i = 0; i < MAX2(field->count, 1); i++) {
      if (i)
         nc_expect(r, ",");
      nc_field_set(field, object, i, read_element(r, field));
   }
   if (braced)
      nc_expect(r, "}");
}

void
nc_read_attribute(struct nc_reader *r, const struct nc_field *fields, void *object)
{
   const struct nc_token name = nc_scan(r, "");
   const struct nc_field *field = nc_field_find(fields, name.text);
   if (!field) {
      r->at = name.where;
      nc_fail_expected(r, ralloc_asprintf(r, "an attribute such as '%s'", fields->name));
   }
   if (field->applies && !field->applies(object))
      nc_fail_at(r, name.where, "'%s' is not for this kind of variable", name.text);

   if (!field->bits) {
      r->at += *r->at == '=' ? strcspn(r->at, ",)\n") : 0;
   } else if (nc_field_width(field) == 1 && !nc_looking_at(r, "=")) {
      nc_field_set(field, object, 0, 1);
   } else {
      nc_expect(r, "=");
      nc_read_field(r, field, object);
   }
}

bool
nc_read_attributes(struct nc_reader *r, const struct nc_field *fields, void *object,
                   const char *type_name, const glsl_type **type)
{
   if (!nc_accept(r, "("))
      return false;
   do {
      if (type && nc_accept(r, type_name)) {
         nc_expect(r, "=");
         *type = nc_read_type(r);
      } else {
         nc_read_attribute(r, fields, object);
      }
   } while (nc_accept(r, ","));
   nc_expect(r, ")");
   return true;
}

struct nc_size
nc_read_size(struct nc_reader *r)
{
   const struct nc_token token = nc_scan(r, "");
   char *end;
   const unsigned long bit_size = strtoul(token.text, &end, 10);
   const unsigned long components = *end == 'x' ? strtoul(end + 1, &end, 10) : 1;
   if (*end || !token.text[0]) {
      r->at = token.where;
      nc_fail_expected(r, "a size such as 32 or 32x4");
   }

   if (bit_size != 1 && bit_size != 8 && bit_size != 16 && bit_size != 32 && bit_size != 64)
      nc_fail_at(r, token.where, "a value has 1, 8, 16, 32 or 64 bits, not %lu", bit_size);
   if (components > NIR_MAX_VEC_COMPONENTS || !nir_num_components_valid(components))
      nc_fail_at(r, token.where, "a value has 1 to 5, 8 or 16 components, not %lu", components);
   return (struct nc_size){bit_size, components};
}
