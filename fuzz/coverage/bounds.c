/* SPDX-License-Identifier: MIT */

/* relink.py compiles a pass with -fsanitize=bounds, as an index just past a small array seldom
 * crashes. This stands in for the sanitizer's library, and makes a failed assertion of that.
 */

#include <assert.h>
#include <stdint.h>
#include <stdio.h>

/* As GCC and Clang both lay it out. */
struct bounds_check {
   const char *file;
   uint32_t line, column;
   const struct {
      uint16_t kind, info;
      char name[];
   } * array_type;
};

/* Weak, as a build with sanitizers may have the library's. */
void __ubsan_handle_out_of_bounds(const struct bounds_check *, uintptr_t) // NOLINT
   __attribute__((weak));

void
__ubsan_handle_out_of_bounds(const struct bounds_check *check, uintptr_t index) // NOLINT
{
   /* The type keeps two such faults of a pass apart. The index would split one. */
   static char condition[128];
   (void)index;
   snprintf(condition, sizeof(condition), "index within %s", check->array_type->name);
   __assert_fail(condition, check->file, check->line, "-fsanitize=bounds");
}
