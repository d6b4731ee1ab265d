/* SPDX-License-Identifier: MIT */

/* How to tell that one shader, variable or instruction has a property. */
#pragma once

#include "passes/table/properties.h"

#define NC_PRIVATE_MODES (nir_var_function_temp | nir_var_shader_temp)

struct nc_property_query {
   nir_shader *shader;
   nir_variable_mode modes;
   nir_address_format format;
   uint32_t stages;
};

struct nc_property_test {
   const char *hint;
   const char *lowering;
   /* Exactly one of these. Only variables, derefs and IO of the query's modes are tested. */
   bool (*shader)(const struct nc_property_query *);
   bool (*private_variable)(const nir_variable *);
   bool (*instr)(const struct nc_property_query *, nir_instr *);
   bool (*intrinsic)(const struct nc_property_query *, nir_intrinsic_instr *);
   bool (*deref)(const struct nc_property_query *, nir_deref_instr *);
   bool (*io)(const struct nc_property_query *, nir_intrinsic_instr *); /* a lowered access */
};

/* The second table has the properties from NC_PROPERTY_OTHER_STAGE on. */
extern const struct nc_property_test nc_property_tests[NC_PROPERTY_OTHER_STAGE];
extern const struct nc_property_test nc_io_property_tests[NC_NUM_PROPERTIES];
