/* SPDX-License-Identifier: MIT */

/* Whole files, in and out. A call that fails sets `error` to "PATH: cause". */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The largest input that we read. */
#define NC_MAX_FILE_SIZE ((size_t)256 << 20)

/* The path under which standard input is read, as often as is needed. */
#define NC_STDIN_PATH "<stdin>"

/* The file's bytes and then a zero, which `size` does not count. NULL if it cannot be read or is
 * too large.
 */
void *nc_read_file(void *mem_ctx, const char *path, size_t *size, char **error);

/* The same for text: drops a byte-order mark, ends every line with LF, and refuses a zero byte. */
char *nc_read_text(void *mem_ctx, const char *path, char **error);

/* Reads what fits of the file's start, and then a zero. Returns its length: 0 on any error. */
size_t nc_read_start(const char *path, char *start, size_t size);

/* Follows links. */
bool nc_is_regular_file(const char *path);

/* Replaces the file in one move, so that nobody sees half of it. */
bool nc_write_file(void *mem_ctx, const char *path, const void *bytes, size_t size, char **error);
bool nc_write_text(void *mem_ctx, const char *path, const char *text, char **error);

/* Makes a folder and those above it, if they are not there. */
bool nc_make_folders(void *mem_ctx, const char *path, char **error);

/* The folder that holds `path`: "." if it names none. */
char *nc_path_folder(void *mem_ctx, const char *path);

/* `path` as seen from `folder`: itself if it is absolute. */
char *nc_path_join(void *mem_ctx, const char *folder, const char *path);
