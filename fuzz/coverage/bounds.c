/* SPDX-License-Identifier: MIT */

/* relink.py compiles a pass with -fsanitize=bounds, as an index just past a small array seldom
 * crashes. This stands in for the sanitizer's library, and makes a failed assertion of that.
 */

#include <assert.h>
#include <stdint.h>

/* What GCC and Clang both put first in the data of a check. */
struct source_location {
   const char *file;
   uint32_t line, column;
};

/* Weak, as a build with sanitizers may have the library's. */
void __ubsan_handle_out_of_bounds(const struct source_location *, uintptr_t) // NOLINT
   __attribute__((weak));

void
__ubsan_handle_out_of_bounds(const struct source_location *where, uintptr_t index) // NOLINT
{
   (void)index;
   __assert_fail("index < length /* -fsanitize=bounds */", where->file, where->line, "");
}
