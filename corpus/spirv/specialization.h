/* SPDX-License-Identifier: MIT */

/* Specialisation constants. A value is set by writing it into the module as the constant's default,
 * so a reduced module or a reproducer has it too, and needs no option.
 */
#pragma once

#include "corpus/module.h"

/* A value that the user gives. Only a module says what type it has. */
struct nc_spec {
   uint32_t id;
   const char *value;
   const char *origin; /* "--spec", or "PATH:LINE" of a manifest */
   bool required;      /* it is meant for one file, which must have the constant */
};

/* Fills in `id` and `value`. Returns NULL, or why no module could take them. */
char *nc_spec_parse(void *mem_ctx, const char *id, const char *value, struct nc_spec *spec);

/* An OpSpecConstant, OpSpecConstantTrue or OpSpecConstantFalse that has a SpecId. */
struct nc_spec_constant {
   uint32_t id;
   uint32_t result;   /* its <id> */
   size_t position;   /* of the instruction, in words */
   nir_alu_type type; /* a float of an encoding other than IEEE's is taken as its bits */
   uint64_t bits;
};

/* An array of struct nc_spec_constant. */
struct util_dynarray nc_spec_constants(void *mem_ctx, const struct nc_module *module);

/* A copy of the module in which the constants have these bits. It shares the entry points. */
struct nc_module *nc_module_with_constants(void *mem_ctx, const struct nc_module *module,
                                           const struct util_dynarray *constants);

/* "ID=VALUE", as --spec takes it. */
char *nc_spec_text(void *mem_ctx, const struct nc_spec_constant *constant);

/* Sets the values of an array of struct nc_spec, of which the last for an id counts; or `error`. */
void nc_module_specialize(struct nc_module *module, const struct util_dynarray *specs);

/* What the constants' present values make of a module. */
struct nc_spec_effect {
   const char *error; /* why no API would take the module, or NULL */
   uint64_t invocations, longest_array;
   bool unknown_size;      /* of a workgroup or an array */
   unsigned num_undefined; /* operations on constants, such as a division by zero */
};

/* `entry` names the entry point whose workgroup counts, or is NULL for all. */
struct nc_spec_effect nc_spec_effect(void *mem_ctx, const struct nc_module *module,
                                     const char *entry);
