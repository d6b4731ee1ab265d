/* SPDX-License-Identifier: MIT */

/* Getting and setting the members that field_tables.c describes. */
#include "ir/text/fields.h"

static_assert(UTIL_ARCH_LITTLE_ENDIAN, "a member's bits are taken to be in rising order");

const struct nc_field *
nc_field_find(const struct nc_field *fields, const char *name)
{
   for (; fields->name; fields++) {
      if (!strcmp(fields->name, name))
         return fields;
   }
   return NULL;
}

static bool
test_bit(const void *object, unsigned bit)
{
   return ((const uint8_t *)object)[bit / 8] >> bit % 8 & 1;
}

static unsigned
first_bit(const struct nc_field *field)
{
   const uint8_t *bytes = field->bits;
   unsigned byte = 0;
   while (!bytes[byte])
      byte++;
   return byte * 8 + ffs(bytes[byte]) - 1;
}

unsigned
nc_field_width(const struct nc_field *field)
{
   const unsigned first = first_bit(field);
   unsigned width = 1;
   while (width < 32 && test_bit(field->bits, first + width))
      width++;
   return width;
}

uint32_t
nc_field_get(const struct nc_field *field, const void *object, unsigned element)
{
   const unsigned first = first_bit(field), width = nc_field_width(field);
   const unsigned start = first + element * width;
   uint64_t bits = 0;
   memcpy(&bits, (const uint8_t *)object + start / 8, DIV_ROUND_UP(start % 8 + width, 8));
   return bits >> start % 8 & BITFIELD64_MASK(width);
}

void
nc_field_set(const struct nc_field *field, void *object, unsigned element, uint32_t value)
{
   const unsigned first = first_bit(field), width = nc_field_width(field);
   for (unsigned i = 0, bit = first + element * width; i < width; i++, bit++) {
      uint8_t *byte = (uint8_t *)object + bit / 8;
      *byte = (*byte & ~(1u << bit % 8)) | (value >> i & 1) << bit % 8;
   }
}

uint64_t
nc_field_get_mask(const struct nc_field *field, const void *object)
{
   const uint64_t high = field->count > 1 ? nc_field_get(field, object, 1) : 0;
   return high << 32 | nc_field_get(field, object, 0);
}

const struct nc_field *
nc_field_next_changed(const struct nc_field *field, const void *object, const void *defaults)
{
   for (; field->name; field++) {
      if (!field->bits || (field->applies && !field->applies(object)))
         continue;
      for (unsigned i = 0; i < MAX2(field->count, 1); i++) {
         if (nc_field_get(field, object, i) != nc_field_get(field, defaults, i))
            return field;
      }
   }
   return NULL;
}
