/* SPDX-License-Identifier: MIT */

/* NIR's headers, and one spelling for what differs between the Mesa versions we build against. */
#pragma once

#include "nc_config.h"
#include "support/macros.h"

#include "nir.h"
#include "nir_builder.h"

#include "ir/compat/older_mesa.h"
