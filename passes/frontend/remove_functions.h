/* SPDX-License-Identifier: MIT */

/* Mesa's passes that remove functions do not say whether they changed anything. */
#pragma once

#include "hooks/steps.h"

typedef void nc_removal_func(nir_shader *nir);

static inline bool
nc_call_removal(nir_shader *nir, void *data)
{
   nc_removal_func **pass = data;
   const unsigned before = exec_list_length(&nir->functions);
   (*pass)(nir);
   nir_shader_preserve_all_metadata(nir);
   return exec_list_length(&nir->functions) != before;
}

/* Runs such a pass as a step, which makes progress if a function goes. */
static inline void
nc_remove_functions(const char *name, nir_shader *nir, nc_removal_func *pass)
{
   nc_run_step(name, NULL, nir, nc_call_removal, &pass);
}
