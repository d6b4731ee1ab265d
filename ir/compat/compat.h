/* SPDX-License-Identifier: MIT */

/* NIR's headers, and one spelling for what differs between the Mesa versions we build against. */
#pragma once

#include "nc_config.h"
#include "support/macros.h"

#include "nir.h"
#include "nir_builder.h"

#include "ir/compat/float_controls.h"
#include "ir/compat/older_mesa.h"

/* YES if Mesa has `word`, which meson.build must probe for, else NO. */
#define NC_IF_MESA_HAS(word, YES, NO) NC_IF_ONE(NC_LACKS_##word, NO, YES)

#define NC_IF_ONE(value, THEN, ELSE) NC_IF_ONE_(value, THEN, ELSE)
#define NC_IF_ONE_(value, THEN, ELSE) NC_SECOND(NC_COMMA_IF_##value THEN, ELSE, unused)
#define NC_COMMA_IF_1 unused,
#define NC_SECOND(...) NC_SECOND_(__VA_ARGS__)
#define NC_SECOND_(first, second, ...) second
