/* SPDX-License-Identifier: MIT */

#include "validate/check.h"

void
nc_check_claims(UNUSED struct nc_check_context *ctx, UNUSED const struct nc_transition *t,
                UNUSED struct nc_verdict *verdict)
{
}
