/* SPDX-License-Identifier: MIT */

/* aco_compile_shader() leaves Program::debug.func uninitialised, and ACO calls that for any error.
 * The crash would hide what the error is.
 */

#include "aco_ir.h"

/* meson.build has the linker's name for aco::select_program(). */
decltype(aco::select_program) real_select_program __asm__("__real_" NC_SELECT_PROGRAM);
decltype(aco::select_program) wrap_select_program __asm__("__wrap_" NC_SELECT_PROGRAM);

void
wrap_select_program(aco::Program *program, unsigned count, nir_shader *const *shaders,
                    ac_shader_config *config, const aco_compiler_options *options,
                    const aco_shader_info *info, const ac_shader_args *args)
{
   program->debug = decltype(program->debug)();
   real_select_program(program, count, shaders, config, options, info, args);
}
