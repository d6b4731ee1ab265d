/* SPDX-License-Identifier: MIT */

/* The linker sends abort() and __assert_fail() here. */

#include "ir/trap.h"

#include <setjmp.h>

#include "ir/shortcuts.h"

struct trap {
   jmp_buf exit;
   struct nc_assertion *failure;
};

static struct trap *innermost;
static void (*assertion_listener)(const struct nc_assertion *);

NORETURN void __real_abort(void);
NORETURN void __wrap_abort(void);
NORETURN void __real___assert_fail(const char *, const char *, unsigned, const char *);
NORETURN void __wrap___assert_fail(const char *, const char *, unsigned, const char *);

static void
spring(const struct nc_assertion *failure)
{
   if (!innermost)
      return;
   *innermost->failure = *failure;
   longjmp(innermost->exit, 1);
}

void
__wrap_abort(void)
{
   spring(&(struct nc_assertion){0});
   __real_abort();
}

void
__wrap___assert_fail(const char *condition, const char *file, unsigned line, const char *function)
{
   const struct nc_assertion failure = {condition, file, function, line};
   spring(&failure);
   if (assertion_listener)
      assertion_listener(&failure);
   __real___assert_fail(condition, file, line, function);
}

bool
nc_trap(void (*fn)(void *), void *data, struct nc_assertion *failure)
{
   struct trap *const outer = innermost;
   struct trap trap = {.failure = failure};
   if (setjmp(trap.exit)) {
      innermost = outer;
      nc_end_shortcuts();
      return false;
   }

   innermost = &trap;
   fn(data);
   innermost = outer;
   return true;
}

void
nc_on_assertion(void (*listener)(const struct nc_assertion *))
{
   assertion_listener = listener;
}
