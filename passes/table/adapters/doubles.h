/* SPDX-License-Identifier: MIT */

/* The adapter of nir_lower_doubles. Mesa's library of software doubles is GLSL, so `software` has
 * a stand-in whose functions do what their names say. That tests the pass, and not the library.
 */

#include "nir.h"
#include "nir_builder.h"

struct soft_function {
   const char *name;
   nir_op op;
   unsigned bit_size; /* of its parameters */
};

/* The name is NULL past the last. */
static inline struct soft_function
soft_function_at(unsigned index)
{
   static const struct soft_function functions[] = {
      {"__fp64_to_int64", nir_op_f2i64, 64},
      {"__fp64_to_uint64", nir_op_f2u64, 64},
      {"__fp64_to_int", nir_op_f2i32, 64},
      {"__fp64_to_uint", nir_op_f2u32, 64},
      {"__int64_to_fp64", nir_op_i2f64, 64},
      {"__uint64_to_fp64", nir_op_u2f64, 64},
      {"__int_to_fp64", nir_op_i2f64, 32},
      {"__uint_to_fp64", nir_op_u2f64, 32},
      {"__fp32_to_fp64", nir_op_f2f64, 32},
      {"__fp64_to_fp32", nir_op_f2f32, 64},
      {"__bool_to_fp64", nir_op_b2f64, 1},
      {"__fisfinite64", nir_op_fisfinite, 64},
      {"__fabs64", nir_op_fabs, 64},
      {"__fneg64", nir_op_fneg, 64},
      {"__fround64", nir_op_fround_even, 64},
      {"__ftrunc64", nir_op_ftrunc, 64},
      {"__ffloor64", nir_op_ffloor, 64},
      {"__ffract64", nir_op_ffract, 64},
      {"__fsign64", nir_op_fsign, 64},
      {"__fsat64", nir_op_fsat, 64},
      {"__feq64", nir_op_feq, 64},
      {"__fneu64", nir_op_fneu, 64},
      {"__flt64", nir_op_flt, 64},
      {"__fge64", nir_op_fge, 64},
      {"__fmin64", nir_op_fmin, 64},
      {"__fmax64", nir_op_fmax, 64},
      {"__fadd64", nir_op_fadd, 64},
      {"__fmul64", nir_op_fmul, 64},
      {"__ffma64", nir_op_ffma, 64},
      {NULL, nir_op_mov, 0},
   };
   return functions[index];
}

/* Each function only calls itself, since the pass would lower an operation on doubles again. */
static inline nir_shader *
soft_library(const nir_shader *shader)
{
   nir_shader *library =
      nir_builder_init_simple_shader(MESA_SHADER_COMPUTE, shader->options, "doubles").shader;
   for (unsigned i = 0; soft_function_at(i).name; i++) {
      nir_function *function = nir_function_create(library, soft_function_at(i).name);
      function->num_params = 1 + nir_op_infos[soft_function_at(i).op].num_inputs;
      function->params = rzalloc_array(library, nir_parameter, function->num_params);
      nir_builder b = nir_builder_at(nir_before_impl(nir_function_impl_create(function)));
      nir_def *pointers[4];
      for (unsigned p = 0; p < function->num_params; p++) {
         function->params[p].num_components = 1;
         function->params[p].bit_size = 32;
         pointers[p] = nir_load_param(&b, p);
      }
      nir_build_call(&b, function, function->num_params, pointers);
   }
   return library;
}

static inline bool
replace_soft_call(nir_builder *b, nir_instr *instr, void *library)
{
   nir_call_instr *call = instr->type == nir_instr_type_call ? nir_instr_as_call(instr) : NULL;
   if (!call || call->callee->shader != library)
      return false;
   unsigned index = 0;
   while (strcmp(soft_function_at(index).name, call->callee->name) != 0)
      index++;
   const struct soft_function function = soft_function_at(index);

   b->cursor = nir_before_instr(instr);
   b->fp_math_ctrl = ~0u; /* newer Mesa */
   b->exact = true;       /* older Mesa */
   nir_def *srcs[3];
   for (unsigned i = 1; i < call->num_params; i++) {
      const nir_alu_type type =
         nir_alu_type_get_base_type(nir_op_infos[function.op].input_types[i - 1]);
      nir_def *value = nir_load_deref(b, nir_src_as_deref(call->params[i]));
      srcs[i - 1] = nir_convert_to_bit_size(b, value, type, function.bit_size);
   }
   nir_store_deref(b, nir_src_as_deref(call->params[0]),
                   nir_build_alu_src_arr(b, function.op, srcs), 1);
   nir_instr_remove(instr);
   return true;
}

/* Drivers that use the library have only scalars by then. */
static inline bool
adapt_nir_lower_doubles(nir_shader *shader, nir_lower_doubles_options lower, bool software)
{
   if (!software)
      return nir_lower_doubles(shader, NULL, lower);

   nir_shader *library = soft_library(shader);
   bool progress = nir_lower_alu_to_scalar(shader, NULL, NULL);
   progress |= nir_lower_doubles(shader, library,
                                 (nir_lower_doubles_options)(lower | nir_lower_fp64_full_software));
   nir_shader_instructions_pass(shader, replace_soft_call, nir_metadata_all, library);
   ralloc_free(library);
   return progress;
}
