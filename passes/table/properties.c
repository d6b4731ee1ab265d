/* SPDX-License-Identifier: MIT */

/* Walks a shader with the test for a property. */

#include "passes/table/properties.h"

#include "ir/shader.h"
#include "passes/table/property_tests.h"

#define MEMORY_MODES                                                                               \
   (nir_var_mem_generic | nir_var_mem_constant | nir_var_mem_ubo | nir_var_mem_ssbo |              \
    nir_var_mem_push_const | nir_var_uniform)

static const struct nc_property_test *
test_of(enum nc_property property)
{
   return property < NC_PROPERTY_OTHER_STAGE ? &nc_property_tests[property]
                                             : &nc_io_property_tests[property];
}

static bool
is_lowered_io(nir_instr *instr, nir_variable_mode modes)
{
   if (instr->type != nir_instr_type_intrinsic ||
       !nir_intrinsic_has_io_semantics(nir_instr_as_intrinsic(instr)))
      return false;
   const char *name = nc_instr_name(instr);
   return modes & (strstr(name, "input") ? nir_var_shader_in : nir_var_shader_out);
}

static bool
instr_has(const struct nc_property_test *property, const struct nc_property_query *q,
          nir_instr *instr)
{
   if (property->instr)
      return property->instr(q, instr);
   if (property->io)
      return is_lowered_io(instr, q->modes) && property->io(q, nir_instr_as_intrinsic(instr));
   if (property->intrinsic && instr->type == nir_instr_type_intrinsic)
      return property->intrinsic(q, nir_instr_as_intrinsic(instr));
   if (!property->deref || instr->type != nir_instr_type_deref)
      return false;

   nir_deref_instr *deref = nir_instr_as_deref(instr);
   return (deref->modes & q->modes & MEMORY_MODES) && !glsl_contains_opaque(deref->type) &&
          !glsl_type_is_texture(deref->type) && property->deref(q, deref);
}

static bool
any_instr_has(const struct nc_property_test *property, const struct nc_property_query *q)
{
   nc_foreach_instr(instr, q->shader) {
      if (instr_has(property, q, instr))
         return true;
   }
   return false;
}

static bool
list_has(const struct nc_property_test *property, const struct nc_property_query *q,
         const struct exec_list *variables)
{
   nir_foreach_variable_in_list(var, variables) {
      if ((var->data.mode & q->modes & NC_PRIVATE_MODES) && property->private_variable(var))
         return true;
   }
   return false;
}

static bool
any_variable_has(const struct nc_property_test *property, const struct nc_property_query *q)
{
   nir_foreach_function_impl(impl, q->shader) {
      if (list_has(property, q, &impl->locals))
         return true;
   }
   return list_has(property, q, &q->shader->variables);
}

bool
nc_shader_has(nir_shader *shader, enum nc_property property, struct nc_property_scope scope)
{
   const struct nc_property_test *row = test_of(property);
   const struct nc_property_query q = {shader, scope.modes, scope.format, scope.stages};
   if (row->shader)
      return row->shader(&q);
   return row->private_variable ? any_variable_has(row, &q) : any_instr_has(row, &q);
}

const char *
nc_property_hint(enum nc_property property)
{
   return test_of(property)->hint;
}

const char *
nc_property_lowering(enum nc_property property)
{
   return test_of(property)->lowering;
}
