/* SPDX-License-Identifier: MIT */

/* How to tell that one shader, variable or instruction has a property. */
#pragma once

#include "passes/table/properties.h"

#define NC_PRIVATE_MODES (nir_var_function_temp | nir_var_shader_temp)

struct nc_property_query {
   nir_shader *shader;
   nir_variable_mode modes;
   nir_address_format format;
};

struct nc_property_test {
   const char *hint;
   const char *lowering;
   /* Exactly one of these. Only variables and memory derefs of the query's modes are tested. */
   bool (*shader)(const struct nc_property_query *);
   bool (*private_variable)(const nir_variable *);
   bool (*instr)(const struct nc_property_query *, nir_instr *);
   bool (*intrinsic)(const struct nc_property_query *, nir_intrinsic_instr *);
   bool (*deref)(const struct nc_property_query *, nir_deref_instr *);
};

extern const struct nc_property_test nc_property_tests[NC_NUM_PROPERTIES];
