/* SPDX-License-Identifier: MIT */

/* With -Wl,--wrap=NAME, calls of NAME from other files go to __wrap_NAME, and __real_NAME is the
 * function itself.
 */
#pragma once

#define DECLARE_WRAPPED(name) __typeof__(name) __real_##name, __wrap_##name
