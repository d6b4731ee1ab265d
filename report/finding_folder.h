/* SPDX-License-Identifier: MIT */

/* The folders that hold reproducers. A signature's first is findings/SIGNATURE, and any others are
 * findings/SIGNATURE/2, /3 and so on. Only the files of an unfinished reduction are ever replaced,
 * and only while they are as the reducer left them.
 *
 * The caller must have the output folder open. A folder's `name` is relative to that.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NC_REPRODUCER_FILE "repro.nir"
#define NC_SPIRV_FILE "repro.spvasm"
#define NC_SHADER_TEST_FILE "repro.shader_test"
/* What repro.vert.spvasm, repro.frag.spvasm and so on make together. */
#define NC_SPIRV_PIPELINE "repro/pipeline"

/* The name of the signature's first folder that holds no reproducer. It need not exist yet. */
char *nc_finding_folder_vacant(void *mem_ctx, const char *output, const char *signature);

/* The name of the signature's folder whose unfinished, unedited reproducer is at `path`, or NULL.
 */
char *nc_finding_folder_resumable(void *mem_ctx, const char *output, const char *signature,
                                  const char *path);

/* Writes one file in one move, and leaves the folder unfinished. `origin` is a hash of what the
 * reduction started from. Fails rather than replace a file that is not the reducer's own.
 */
bool nc_finding_folder_write(void *mem_ctx, const char *folder, uint64_t origin, const char *file,
                             const char *text, char **error);

/* Ends a reduction that was `complete` or not, and returns the name of the folder that now has its
 * files. They move to an earlier folder if that has the same ones or, if they are complete, those
 * of an unfinished reduction of the same origin. If `resumed`, they stay where they are.
 */
char *nc_finding_folder_close(void *mem_ctx, const char *output, const char *signature,
                              const char *name, uint64_t origin, bool complete, bool resumed);

/* Copies the files of the folder at `from`, unless one of the signature's has the same. Returns the
 * name of the folder that has them, or NULL.
 */
char *nc_finding_folder_copy(void *mem_ctx, const char *output, const char *signature,
                             const char *from, char **error);

/* Whether `path`, relative to an output folder, is that of a file in one of the signature's. */
bool nc_is_finding_path(const char *path, const char *signature);

/* Whether `path` has the name of a reduction's file, and lies beside a reproducer. */
bool nc_is_finding_file(const char *path);
