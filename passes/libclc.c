/* SPDX-License-Identifier: MIT */

/* The library is loaded without Mesa's optimisation of it. So every pass that touches a built-in
 * does it inside a case, where it is watched, and one copy serves all targets.
 */

#include "passes/libclc.h"

#include "passes/steps.h"

#include "OpenCL.std.h"
#include "compiler/clc/nir_clc_helpers.h"
#include "spirv.h"

static bool
is_open_coded(uint32_t instruction)
{
   return (instruction >= OpenCLstd_Vloadn && instruction <= OpenCLstd_Prefetch) ||
          instruction == OpenCLstd_Select || instruction == OpenCLstd_Bitselect;
}

bool
nc_libclc_needed(const struct nc_module *module)
{
   const uint32_t *end = module->words + module->num_words;
   for (const uint32_t *word = module->words + 5; word < end; word += *word >> SpvWordCountShift) {
      const SpvOp op = *word & SpvOpCodeMask;
      if ((op == SpvOpExtInst && !is_open_coded(word[4])) || op == SpvOpGroupAsyncCopy ||
          op == SpvOpGroupWaitEvents)
         return true;
   }
   return false;
}

const nir_shader *
nc_libclc(const struct spirv_to_nir_options *options)
{
   static const nir_shader_compiler_options no_lowering;
   static const nir_shader *loaded[2];

   const unsigned bits = nir_address_format_bit_size(options->global_addr_format);
   if (!loaded[bits == 64]) {
      const struct nc_observer *observer = nc_observe(NULL);
      loaded[bits == 64] = nir_load_libclc_shader(bits, NULL, options, &no_lowering, false);
      nc_observe(observer);
   }
   return loaded[bits == 64];
}
