/* SPDX-License-Identifier: MIT */

/* What the parts that turn a shader into nir_builder calls share. */
#pragma once

#include "ir/text/fields.h"
#include "reducer/export/parts.h"

#include "util/string_buffer.h"

/* A coder is a ralloc context. */
struct nc_coder {
   struct _mesa_string_buffer *out;
   unsigned depth;
   mesa_shader_stage stage;
   struct hash_table *names;  /* in C++, of types, variables, functions, values and blocks */
   struct hash_table *counts; /* how many names each prefix has given */
   struct nc_builder_options options;
};

/* One indented line. */
void nc_code(struct nc_coder *c, const char *format, ...) PRINTFLIKE(2, 3);

/* The object's name, which is `prefix` and a number if it has none yet. */
const char *nc_code_name(struct nc_coder *c, const void *object, const char *prefix);

/* An assignment, after `name` such as "var->", for each field in which `object` differs from
 * `defaults`. */
void nc_code_fields(struct nc_coder *c, const char *name, const struct nc_field *fields,
                    const void *object, const void *defaults);

/* An expression. The structs that it needs are declared first. */
const char *nc_code_type(struct nc_coder *c, const glsl_type *type);

/* A string literal, or NULL. */
const char *nc_code_string(struct nc_coder *c, const char *string);

void nc_code_variable(struct nc_coder *c, const nir_variable *var);
void nc_code_instr(struct nc_coder *c, nir_instr *instr);

/* An expression for the location of an input or an output. */
const char *nc_code_location(struct nc_coder *c, nir_variable_mode mode, int location);

/* Sets the IO semantics and transform feedback of the intrinsic that `name` stands for. */
void nc_code_io_indices(struct nc_coder *c, const nir_intrinsic_instr *intrin, const char *name);
void nc_code_xfb_info(struct nc_coder *c, const nir_shader *shader);

/* An expression of type nir_def *. */
const char *nc_code_def(struct nc_coder *c, nir_def *def);
