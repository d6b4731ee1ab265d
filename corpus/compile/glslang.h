/* SPDX-License-Identifier: MIT */

/* Finding the newest glslang. */
#pragma once

/* Its path; or NULL, and `error` says what is missing. */
const char *nc_find_glslang(void *mem_ctx, const char **error);

/* Such as "15.1.0"; or "" if it does not say. */
const char *nc_glslang_version(void *mem_ctx, const char *glslang);
