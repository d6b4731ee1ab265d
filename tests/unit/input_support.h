/* SPDX-License-Identifier: MIT */

/* What the tests of corpus/ share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ir/compat/compat.h"

/* A test whose state is a ralloc context. */
#define input_test(test) cmocka_unit_test_setup_teardown(test, input_setup, input_teardown)
int input_setup(void **state);
int input_teardown(void **state);

/* A file in tests/data/input. */
char *input_sample(void *mem_ctx, const char *name);

/* An empty folder, which goes when `mem_ctx` does. */
const char *input_folder(void *mem_ctx);

/* A copy of `text` with a few seeded cuts, repeats, stray bytes and extreme numbers. */
char *input_corrupt(void *mem_ctx, const char *text, uint64_t seed);

#define assert_contains(text, part)                                                                \
   do {                                                                                            \
      const char *text_ = (text);                                                                  \
      if (!text_ || !strstr(text_, part))                                                          \
         fail_msg("'%s' is not in '%s'", part, text_ ? text_ : "(null)");                          \
   } while (0)
