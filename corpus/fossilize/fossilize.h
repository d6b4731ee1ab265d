/* SPDX-License-Identifier: MIT */

/* Fossilize archives as inputs. Each pipeline in one is a source, ARCHIVE/HASH, and so is each
 * shader module that no pipeline names.
 */
#pragma once

#include "corpus/finder.h"
#include "corpus/module.h"
#include "corpus/spirv/spirv.h"

/* sources.c */
/* Lists the sources of an archive, and one with an error for each stretch that is damaged. With
 * `only`, it lists just the one of that hash.
 */
void nc_add_archive(struct nc_finder *f, const struct nc_node *file, const char *only);

/* pipeline.c */
/* Never NULL. The recorded specialisation constants are written into the words. */
struct nc_module *nc_load_recorded(void *mem_ctx, const struct nc_source *source);

/* state.c
 *
 * nc_module::recorded is one line of JSON: the pipeline as Fossilize writes it, with its libraries
 * merged in, and with each layout, sampler and render pass in the place of its hash. Its stages
 * have no module. If a part could not be read, it is only {"error": CAUSE}.
 *
 * SPIR-V assembly keeps it in a comment, so that a reproducer and a reduced module have it too.
 */
/* Assembly, with that comment unless `recorded` is NULL. */
char *nc_disassemble_recorded(void *mem_ctx, const struct nc_spirv *spirv, const char *recorded);
/* The state in such a comment, or NULL. */
char *nc_recorded_in_assembly(void *mem_ctx, const char *text);
