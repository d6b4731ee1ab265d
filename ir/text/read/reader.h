/* SPDX-License-Identifier: MIT */

/* What the parts of the reader share.
 *
 * The reader is recursive descent straight over the text. A statement ends with its line. The
 * first error ends the reading, so no function here returns failure.
 */
#pragma once

#include "ir/text.h"
#include "ir/text/fields.h"

#include <setjmp.h>

enum nc_text_form {
   NC_TYPED,   /* by a person */
   NC_PRINTED, /* by nir_print_shader() */
   NC_EXACT,   /* by nc_nir_write(): nothing is guessed */
};

/* The names that hold within one function. */
struct nc_scope {
   nir_function_impl *impl;
   struct exec_list *list; /* of control flow, at whose end instructions go */
   unsigned depth;
   nir_loop *loop;                       /* the innermost */
   unsigned num_returns, num_loop_jumps; /* in the function, and in that loop */
   struct hash_table *values;            /* name to struct nc_named_value */
   struct hash_table *labels;            /* name to nir_block */
   struct hash_table *variables;         /* name to nir_variable */
   struct hash_table_u64 *consts;        /* value to the latest scalar load_const of it */
   struct util_dynarray phis;            /* struct nc_phi */
   struct set *implicit_continues;       /* loops with a `continue` but no construct for it */
};

struct nc_named_value {
   nir_def *def;
   const char *debug_name; /* the ".name" that Mesa prints after each mention, or NULL */
};

/* Its sources may not exist yet, so they are read when the function ends. */
struct nc_phi {
   nir_phi_instr *phi;
   nir_block *block;
   const char *sources;
};

/* A reader is a ralloc context. */
struct nc_reader {
   const char *text;
   const char *at;
   jmp_buf exit;
   char *error;

   enum nc_text_form form;
   nir_shader *shader;
   struct hash_table *structs;   /* name to glsl_type */
   struct hash_table *members;   /* glsl_type of a struct to its size, for the limits */
   struct hash_table *guesses;   /* see guess_types.c */
   struct set *doubtful;         /* glsl_type: guessed structs that may well be wrong */
   struct hash_table *variables; /* name to nir_variable */
   struct hash_table *functions; /* name to nir_function */
   struct nc_scope *scope;       /* NULL outside a function */
   unsigned next_location;
   bool has_implicit_continue;

   /* Held against the limits. */
   unsigned num_objects, num_constants, type_depth;
};

/* A short run of characters. It is empty if there was none. */
struct nc_token {
   char text[96];
   const char *where;
};

/* A result's size. Zeros stand for what the text leaves out. */
struct nc_size {
   unsigned bit_size, num_components;
};

/* scan.c. Everything that looks at the text first skips blanks, but never a newline. */

NORETURN void nc_fail_at(struct nc_reader *r, const char *where, const char *format, ...)
   PRINTFLIKE(3, 4);
/* "expected WHAT, found ..." */
NORETURN void nc_fail_expected(struct nc_reader *r, const char *what);
/* Adds `amount` to `*count`, and fails if that passes `limit`. */
void nc_count(struct nc_reader *r, unsigned *count, uint64_t amount, unsigned limit,
              const char *what);
void nc_count_object(struct nc_reader *r);

char nc_peek(struct nc_reader *r);
bool nc_looking_at(struct nc_reader *r, const char *literal);
bool nc_accept(struct nc_reader *r, const char *literal);
void nc_expect(struct nc_reader *r, const char *literal);

/* Whether at most a comment is left of the line. */
bool nc_at_line_end(struct nc_reader *r);
void nc_end_line(struct nc_reader *r);
void nc_skip_line(struct nc_reader *r);
/* Moves past empty lines and comments. Returns false at the end of the text. */
bool nc_next_statement(struct nc_reader *r);

/* Letters, digits, '_', and the characters in `also`. */
struct nc_token nc_scan(struct nc_reader *r, const char *also);

/* A string literal. Its bytes are followed by a NUL that `size` does not count. */
char *nc_read_string(struct nc_reader *r, size_t *size);

/* A name as it is looked up, which is with its quotes and its "#N". A name without quotes ends
 * at the end of the line or before one of the characters in `stops`.
 */
struct nc_text_name {
   const char *key;
   const char *name; /* NULL for "#N" */
   const char *where;
};
struct nc_text_name nc_read_name(struct nc_reader *r, const char *stops, const char *what);

void *nc_look_up(struct hash_table *table, const void *key);

/* value.c */

/* Takes the signed and the unsigned numbers of that width. */
uint64_t nc_read_integer(struct nc_reader *r, unsigned bits);
nir_const_value nc_read_literal(struct nc_reader *r, unsigned bit_size, bool integers_are_floats);
uint32_t nc_read_enum(struct nc_reader *r, const struct nc_enum_table *enum_table);
/* The same for a single name, if one is there. */
bool nc_accept_enum(struct nc_reader *r, const struct nc_enum_table *enum_table, uint32_t *value);
void nc_read_field(struct nc_reader *r, const struct nc_field *field, void *object);
/* "name=value" or "flag". */
void nc_read_attribute(struct nc_reader *r, const struct nc_field *fields, void *object);
/* "(name=value, flag)", if it is there. Where `type` is not NULL, an attribute called `type_name`
 * may give one.
 */
bool nc_read_attributes(struct nc_reader *r, const struct nc_field *fields, void *object,
                        const char *type_name, const glsl_type **type);
/* "32" or "32x4". */
struct nc_size nc_read_size(struct nc_reader *r);

/* constant.c: a source that is a number, or numbers in parentheses, in place of a value. */

/* What the instruction wants there. Zeros stand for 32 bits, and for as many as are written. */
struct nc_wanted {
   struct nc_size size;
   bool is_float; /* so that 1 means 1.0 */
};

/* If one is there, moves past it and gives the size that its text implies. */
bool nc_skip_constant(struct nc_reader *r, struct nc_size *size);
/* The load_const is found again or made anew. */
nir_def *nc_scalar_constant(struct nc_reader *r, uint64_t value, unsigned bit_size,
                            const char *where);
/* A value, or a constant for which a load_const is added. */
nir_def *nc_read_operand(struct nc_reader *r, struct nc_wanted wanted);
/* The same for a phi, whose constants are loaded at the start of the function. */
nir_def *nc_read_phi_operand(struct nc_reader *r, const nir_def *phi);

/* header.c. Returns false, and stays put, if the line is no "property: value". */
bool nc_read_property(struct nc_reader *r);

/* io.c. The first two stay put if no such thing is there. */
bool nc_accept_location(struct nc_reader *r, uint32_t *location);
bool nc_accept_io_index(struct nc_reader *r, nir_intrinsic_instr *intrin);
void nc_read_xfb_info(struct nc_reader *r);
void nc_read_xfb_output(struct nc_reader *r);

/* type.c */
void nc_read_struct(struct nc_reader *r, bool is_interface);
const glsl_type *nc_read_type(struct nc_reader *r);
/* Within the limits. `shape` says whether it is an interface, packed and so on. */
const glsl_type *nc_make_struct(struct nc_reader *r, const glsl_type *shape, const char *name,
                                const glsl_struct_field *members, unsigned count);
/* `type`, with the default layout if these modes need one and the text may have lost it. */
const glsl_type *nc_lay_out(struct nc_reader *r, const glsl_type *type, nir_variable_mode modes);

/* guess_types.c: an undeclared struct, or an array of one, from how it is used. May be NULL. */
const glsl_type *nc_guess_type(struct nc_reader *r, const char *start, const char *end);

/* False if `type` is or holds a guessed struct with members whose order or types are guessed. */
bool nc_members_are_known(struct nc_reader *r, const glsl_type *type);

/* variable.c */
void nc_read_variable(struct nc_reader *r);
nir_variable *nc_read_variable_name(struct nc_reader *r);

/* body.c. A body without braces runs to the end of the text. */
void nc_read_body(struct nc_reader *r, nir_function *function, bool has_braces);
nir_block *nc_current_block(struct nc_reader *r);
nir_function *nc_read_function_name(struct nc_reader *r);

/* instr.c, alu.c, deref.c, intrinsic.c and tex.c */
void nc_read_instr(struct nc_reader *r);
/* Puts `instr` at the end of the current block, and notes where it came from for errors. */
void nc_insert(struct nc_reader *r, nir_instr *instr, const char *where);
nir_def *nc_read_src(struct nc_reader *r);
nir_instr *nc_read_alu(struct nc_reader *r, nir_op op, struct nc_size size);
nir_instr *nc_read_deref(struct nc_reader *r, struct nc_token kind, struct nc_size size);
nir_instr *nc_read_intrinsic(struct nc_reader *r, bool has_result, struct nc_size size);
nir_instr *nc_read_tex(struct nc_reader *r, struct nc_size size);
/* Components such as "xzw" or "abh". Returns how many. */
unsigned nc_read_components(struct nc_reader *r, uint8_t components[NIR_MAX_VEC_COMPONENTS]);
/* One of "exact", "preserve:sz,nan" and the like, if it is there. Adds it to `flags`. */
bool nc_accept_fp_math(struct nc_reader *r, uint32_t *flags);
