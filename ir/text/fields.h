/* SPDX-License-Identifier: MIT */

/* The plain members of NIR's structs, described in tables. The writer, the reader and the export
 * to C++ all work from these, and deal only with members that differ from a default object.
 */
#pragma once

#include "ir/text/enum_table.h"

enum nc_field_kind {
   NC_FIELD_NUMBER, /* or a flag, if it is one bit wide */
   NC_FIELD_HEX,
   NC_FIELD_BITSET,
   NC_FIELD_MASK, /* one integer of `count` words, whose bits are listed */
};

struct nc_field {
   const char *name;
   const char *member; /* in C; NULL if it cannot be assigned */
   /* Bit-fields have no offsetof(). This is an object in which only the member's bits are set, or
    * for an array those of its first element. NULL if this Mesa has no such member.
    */
   const void *bits;
   unsigned count; /* of elements, or 0 if it is no array */
   enum nc_field_kind kind;
   const struct nc_enum_table *enum_table; /* optional; for a bitset, the names of its bits */
   /* Optional, for members that share their bits: whether this is the way to write them. */
   bool (*applies)(const void *object);
};

/* Each table ends at a NULL name. */
extern const struct nc_field nc_shader_fields[], nc_variable_fields[], nc_struct_fields[],
   nc_member_fields[], nc_function_fields[], nc_parameter_fields[], nc_cast_fields[],
   nc_tex_fields[], nc_if_fields[], nc_loop_fields[], nc_xfb_fields[], nc_xfb_output_fields[];
/* All of nir_io_semantics but its location. */
extern const struct nc_field nc_io_fields[];

const struct nc_field *nc_field_find(const struct nc_field *fields, const char *name);

/* The bits in one element. */
unsigned nc_field_width(const struct nc_field *field);

uint32_t nc_field_get(const struct nc_field *field, const void *object, unsigned element);
void nc_field_set(const struct nc_field *field, void *object, unsigned element, uint32_t value);

uint64_t nc_field_get_mask(const struct nc_field *field, const void *object);

/* The first field from `field` on in which `object` differs from `defaults`, or NULL. */
const struct nc_field *nc_field_next_changed(const struct nc_field *field, const void *object,
                                             const void *defaults);

/* NOLINTBEGIN(bugprone-macro-parentheses): `field` is being declared. */
#define nc_foreach_changed_field(field, fields, object, defaults)                                  \
   for (const struct nc_field *field = nc_field_next_changed(fields, object, defaults); field;     \
        field = nc_field_next_changed(field + 1, object, defaults))
/* NOLINTEND(bugprone-macro-parentheses) */
