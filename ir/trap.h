/* SPDX-License-Identifier: MIT */

/* Mesa reports by assert() and abort(). These calls turn both into a return value. */
#pragma once

#include "ir/compat/compat.h"

struct nc_assertion {
   const char *condition; /* NULL for a plain abort() */
   const char *file;
   const char *function;
   unsigned line;
};

/* Calls fn(data). Returns false, and fills `failure`, if it aborted; whatever it was changing is
 * then only good for freeing. Signals are not caught.
 */
bool nc_trap(void (*fn)(void *), void *data, struct nc_assertion *failure);

/* Has `listener` told of a failed assertion outside nc_trap(), just before the process dies. */
void nc_on_assertion(void (*listener)(const struct nc_assertion *));
