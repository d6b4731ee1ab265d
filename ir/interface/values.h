/* SPDX-License-Identifier: MIT */

/* OpenCL C's types, numbers and image and sampler settings, as words. */
#pragma once

#include "ir/compat/compat.h"
#include "support/scanner.h"

/* A scalar or vector type. */
struct nc_value_type {
   nir_alu_type scalar;
   unsigned components;
};

/* Reads a name such as "uint4" from the start of `word`. Returns what follows it, or NULL. */
const char *nc_parse_type(const char *word, struct nc_value_type *type);
struct nc_value_type nc_scan_type(struct nc_scanner *s);

/* NULL if OpenCL C has no such type. */
char *nc_type_name(void *mem_ctx, struct nc_value_type type);

static inline unsigned
nc_scalar_size(nir_alu_type type)
{
   return nir_alu_type_get_type_size(type) / 8;
}

/* Stores the number that `word` spells in C. An integer wraps to fit, as piglit's tests rely on,
 * and a float's bits may be given as "bits:0x7fc00001".
 */
void nc_parse_scalar(struct nc_scanner *s, const char *word, nir_alu_type type, uint8_t *bytes);

/* The shortest word that nc_parse_scalar() turns back into the same bits. */
#define NC_SCALAR_TEXT_SIZE 32
void nc_format_scalar(char text[NC_SCALAR_TEXT_SIZE], nir_alu_type type, const uint8_t *bytes);

/* Reads "NUMBER" or "NUMBER ulp". */
double nc_scan_tolerance(struct nc_scanner *s, bool *in_ulps);

/* Without their CL_ prefixes. */
extern const struct nc_enum_name nc_channel_orders[], nc_channel_types[];

/* Reads "RGBA FLOAT". Writes that after " format=", or nothing if either has no name. */
void nc_scan_image_format(struct nc_scanner *s, uint32_t *order, uint32_t *channel_type);
const char *nc_format_image_format(void *mem_ctx, uint32_t order, uint32_t channel_type);

/* "normalized_coords 0 addressing_mode NONE filter_mode LINEAR", as nc_input::sampler. */
uint32_t nc_scan_sampler(struct nc_scanner *s);
char *nc_format_sampler(void *mem_ctx, uint32_t sampler);
