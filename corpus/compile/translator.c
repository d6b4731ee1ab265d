/* SPDX-License-Identifier: MIT */

#include "corpus/compile/translator.h"

#include "corpus/compile/llvm_ir.h"
#include "corpus/spirv/edit.h"

/* As in Mesa's src/compiler/clc/clc_helpers.cpp. */
static const char extensions[] =
   "--spirv-ext=+SPV_KHR_bit_instructions,+SPV_KHR_expect_assume,+SPV_KHR_float_controls,"
   "+SPV_KHR_no_integer_wrap_decoration,+SPV_KHR_linkonce_odr";

void
nc_add_translator_recipe(struct util_dynarray *recipe, const struct nc_toolchain *tools)
{
   nc_add_words(recipe, nc_tool_identity(recipe->mem_ctx, tools->translator), extensions,
                nc_spirv_tools_version(), NULL);
}

/* llvm-spirv keeps LLVM's order of blocks, in which one may come before its dominator. */
static char *
translate_to(void *mem_ctx, const struct nc_toolchain *tools, const struct nc_tool_run *bitcode,
             const char *version, struct nc_spirv *spirv)
{
   const char *const argv[] = {tools->translator,
                               version,
                               extensions,
                               "--preserve-ocl-kernel-arg-type-metadata-through-string",
                               "-o",
                               "-",
                               "-",
                               NULL};

   const struct nc_tool_run run = nc_run_tool(
      mem_ctx, argv, (struct nc_tool_input){bitcode->output, .size = bitcode->output_size});
   char *error = run.error;
   if (error || (error = nc_spirv_from_bytes(mem_ctx, run.output, run.output_size, spirv)))
      return error;
   if (!nc_spirv_validate(mem_ctx, spirv->words, spirv->num_words))
      return NULL;
   *spirv = nc_spirv_sort_blocks(mem_ctx, *spirv);
   return nc_spirv_validate(mem_ctx, spirv->words, spirv->num_words);
}

/* llvm-spirv 15 can leave variables out of an entry point's interface, which SPIR-V 1.4 forbids,
 * and can select vectors by a scalar, which 1.3 forbids. A module with both faults gets the first
 * one fixed.
 */
static const char *
translate(void *mem_ctx, const struct nc_toolchain *tools, const struct nc_tool_run *bitcode,
          struct nc_spirv *spirv)
{
   struct nc_spirv newer = {0}, older;
   const char *error = translate_to(mem_ctx, tools, bitcode, "--spirv-max-version=1.4", &newer);
   if (error && !translate_to(mem_ctx, tools, bitcode, "--spirv-max-version=1.3", &older)) {
      *spirv = older;
      return NULL;
   }

   if (error && newer.words) {
      newer = nc_spirv_list_all_globals(mem_ctx, newer);
      error = nc_spirv_validate(mem_ctx, newer.words, newer.num_words);
   }
   if (error)
      return ralloc_asprintf(mem_ctx, "llvm-spirv cannot translate it: %s", error);
   *spirv = newer;
   return NULL;
}

/* Between bitcode and text. No pass runs, so the IR stays as it is. */
static struct nc_tool_run
convert(void *mem_ctx, const struct nc_toolchain *tools, const char *action, const char *triple,
        const void *ir, size_t size)
{
   const char *const argv[] = {
      tools->clang, "-cc1", action, "-triple", triple, "-disable-llvm-passes",
      "-o",         "-",    "-x",   "ir",      "-",    nc_typed_pointers_flag(tools),
      NULL};
   return nc_run_tool(mem_ctx, argv, (struct nc_tool_input){ir, .size = size});
}

struct attempt {
   void *mem_ctx;
   const struct nc_toolchain *tools;
   const char *triple;
   struct nc_llvm_ir *ir;
   struct nc_spirv spirv; /* of the last that succeeded */
};

static const char *
try_kernels(void *data, const bool *chosen)
{
   struct attempt *attempt = data;
   void *scratch = ralloc_context(NULL);
   const char *text = nc_llvm_ir_extract(scratch, attempt->ir, chosen);
   const struct nc_tool_run bitcode =
      convert(scratch, attempt->tools, "-emit-llvm-bc", attempt->triple, text, strlen(text));

   struct nc_spirv spirv = {0};
   const char *error =
      bitcode.error ? bitcode.error : translate(scratch, attempt->tools, &bitcode, &spirv);
   if (error) {
      error = ralloc_strdup(attempt->mem_ctx, error);
   } else {
      ralloc_free(attempt->spirv.words);
      attempt->spirv = spirv;
      attempt->spirv.words = ralloc_memdup(attempt->mem_ctx, spirv.words, spirv.num_words * 4);
   }
   ralloc_free(scratch);
   return error;
}

struct nc_compiled
nc_translate(void *mem_ctx, const struct nc_toolchain *tools, const char *triple,
             const struct nc_tool_run *bitcode)
{
   struct nc_compiled compiled = {0};
   compiled.error = translate(mem_ctx, tools, bitcode, &compiled.spirv);
   if (!compiled.error)
      return compiled;

   const struct nc_tool_run text =
      convert(mem_ctx, tools, "-emit-llvm", triple, bitcode->output, bitcode->output_size);
   if (text.error)
      return compiled;

   struct attempt attempt = {mem_ctx, tools, triple, .ir = nc_llvm_ir_read(mem_ctx, text.output)};
   const unsigned count = util_dynarray_num_elements(&attempt.ir->kernels, const char *);
   bool *all = memset(ralloc_array(mem_ctx, bool, count + 1), true, count + 1);
   util_dynarray_init(&compiled.bad_entries, mem_ctx);

   /* The fault may be in a function that no kernel calls. */
   if ((count && !try_kernels(&attempt, all)) ||
       nc_find_bad_entries(&attempt.ir->kernels, try_kernels, &attempt, &compiled.bad_entries)) {
      compiled.error = NULL;
      compiled.spirv = attempt.spirv;
   }
   return compiled;
}
