/* SPDX-License-Identifier: MIT */

/* What the parts of the writer share. */
#pragma once

#include "ir/text/fields.h"

#include "util/set.h"
#include "util/string_buffer.h"

/* A writer is a ralloc context. It changes nothing in the shader, not even an index. */
struct nc_writer {
   struct _mesa_string_buffer *out;
   struct _mesa_string_buffer *structs; /* their declarations, gathered as they are met */
   struct hash_table *names;            /* of variables, functions and structs */
   struct set *taken[3];                /* the names given so far, for each nc_namespace */
   unsigned num_suffixes;
   mesa_shader_stage stage;
   struct hash_table *numbers; /* of the current function's values and blocks */
};

enum nc_namespace {
   NC_NAMES_OF_VARIABLES,
   NC_NAMES_OF_FUNCTIONS,
   NC_NAMES_OF_TYPES,
};

#define nc_put(w, ...) _mesa_string_buffer_printf((w)->out, __VA_ARGS__)

/* Any bytes as a string literal, which is also one in C. */
char *nc_quote(void *mem_ctx, const char *bytes, size_t size);

/* `name`, quoted if need be, and with "#N" after it if it is NULL or another object has it. */
const char *nc_unique_name(struct nc_writer *w, enum nc_namespace space, const void *object,
                           const char *name);

/* `name`, quoted if need be. */
const char *nc_name_text(void *mem_ctx, const char *name);

const char *nc_type_text(struct nc_writer *w, const glsl_type *type);

/* The shortest text that reads back as the same bits. */
const char *nc_literal_text(void *mem_ctx, nir_const_value value, unsigned bit_size, bool is_float);

const char *nc_field_text(void *mem_ctx, const struct nc_field *field, const void *object);

/* " (name=value, flag)" for the fields that differ, then `extra` if not NULL; or nothing. */
void nc_write_attributes(struct nc_writer *w, const struct nc_field *fields, const void *object,
                         const void *defaults, const char *extra);

void nc_write_variable(struct nc_writer *w, const nir_variable *var);

void nc_write_io_semantics(struct nc_writer *w, const nir_intrinsic_instr *intrin);
void nc_write_xfb_ranges(struct nc_writer *w, const nir_intrinsic_instr *intrin,
                         const char *separator);
void nc_write_xfb_info(struct nc_writer *w, const nir_shader *shader);

/* Without indentation or newline. */
void nc_write_instr(struct nc_writer *w, const nir_instr *instr);

void nc_write_src(struct nc_writer *w, const nir_def *def, nir_alu_type type);

/* False if the source is read whole and in order. */
bool nc_needs_swizzle(const nir_alu_instr *alu, unsigned index);

/* Of a value or a block. */
unsigned nc_number_of(const struct nc_writer *w, const void *object);
