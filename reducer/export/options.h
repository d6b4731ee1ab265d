/* SPDX-License-Identifier: MIT */

/* The compiler options that a test has to set. */
#pragma once

#include "reducer/export.h"

/* The options without those that a test cannot state, such as callbacks. */
nir_shader_compiler_options nc_plain_options(const nir_shader_compiler_options *real);

/* Statements that set them. */
char *nc_options_source(void *mem_ctx, const nir_shader_compiler_options *options);

/* Whether the chain alone, on the reproducer's shader and under these options, shows the finding.
 */
bool nc_chain_shows(const struct nc_export *export, const struct nc_chain *chain,
                    const nir_shader_compiler_options *options);

/* Clears the options in [first, first + count) that the finding can do without. */
void nc_drop_options(const struct nc_export *export, const struct nc_chain *chain,
                     nir_shader_compiler_options *options, unsigned first, unsigned count);
