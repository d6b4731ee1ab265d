/* SPDX-License-Identifier: MIT */

/* OpenCL C through clang and llvm-spirv, set up as Mesa's src/compiler/clc/clc_helpers.cpp sets
 * them up for rusticl.
 */

#include "corpus/cache.h"
#include "corpus/file.h"
#include "corpus/llvm_tools.h"
#include "corpus/tool.h"

/* clang-format off */
static const char *const clang_flags[] = {
   "-cc1", "-emit-llvm-bc", "-o", "-", "-x", "cl", "-cl-std=cl1.2", "-O0", "-fgnu89-inline",
   "-finclude-default-header", "-fdeclare-opencl-builtins", "-fno-builtin-memset",
   "-nostdsysteminc", "-ferror-limit", "1", "-fno-caret-diagnostics",
   "-dependency-file", NC_TOOL_DEPENDENCIES, "-MT", "spirv", "-sys-header-deps",
   "-U__SPIR__", "-U__SPIRV__", "-D__OPENCL_VERSION__=300",
   "-Dcl_khr_expect_assume=1", "-Dcl_khr_extended_bit_ops=1", "-Dcl_khr_integer_dot_product=1",
   "-D__opencl_c_integer_dot_product_input_4x8bit=1",
   "-D__opencl_c_integer_dot_product_input_4x8bit_packed=1",
};

static const char *const subgroup_macros[] = {
   "-Dcl_khr_subgroup_ballot=1", "-Dcl_khr_subgroup_clustered_reduce=1",
   "-Dcl_khr_subgroup_extended_types=1", "-Dcl_khr_subgroup_non_uniform_arithmetic=1",
   "-Dcl_khr_subgroup_non_uniform_vote=1", "-Dcl_khr_subgroup_shuffle=1",
   "-Dcl_khr_subgroup_shuffle_relative=1",
};
/* clang-format on */

static const char translator_extensions[] =
   "--spirv-ext=+SPV_KHR_bit_instructions,+SPV_KHR_expect_assume,+SPV_KHR_float_controls,"
   "+SPV_KHR_no_integer_wrap_decoration,+SPV_KHR_linkonce_odr";

#define BASE_EXTENSIONS                                                                            \
   "-cl-ext=-all,+cl_khr_byte_addressable_store,+cl_khr_global_int32_base_atomics,"                \
   "+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_base_atomics,"                       \
   "+cl_khr_local_int32_extended_atomics,+cles_khr_int64,+__opencl_c_int64,"                       \
   "+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst,"                            \
   "+__opencl_c_atomic_scope_device"

/* What a target may lack. */
static const struct feature {
   size_t offset; /* of its bool in nc_compile_options */
   const char *name;
   const char *extensions;
} features[] = {
   {offsetof(struct nc_compile_options, fp64), "doubles", ",+cl_khr_fp64,+__opencl_c_fp64"},
   {offsetof(struct nc_compile_options, fp16), "half arithmetic", ",+cl_khr_fp16"},
   {offsetof(struct nc_compile_options, int64_atomics), "64-bit atomics",
    ",+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics"},
   {offsetof(struct nc_compile_options, images), "images",
    ",+__opencl_c_images,+__opencl_c_read_write_images,+cl_khr_3d_image_writes,"
    "+__opencl_c_3d_image_writes,+cl_khr_depth_images"},
   {offsetof(struct nc_compile_options, subgroups), "subgroup operations",
    ",+__opencl_c_subgroups,+cl_khr_subgroups"},
   {offsetof(struct nc_compile_options, generic_pointers), "generic pointers",
    ",+__opencl_c_generic_address_space,+__opencl_c_program_scope_global_variables"},
};

static bool *
has(const struct nc_compile_options *options, const struct feature *feature)
{
   return (bool *)((char *)options + feature->offset);
}

/* The arguments that do not come from the program. */
static void
add_target_flags(void *mem_ctx, const struct nc_compile_options *options,
                 struct util_dynarray *argv)
{
   for (unsigned i = 0; i < ARRAY_SIZE(clang_flags); i++)
      nc_add_words(argv, clang_flags[i], NULL);

   char *extensions = ralloc_strdup(mem_ctx, BASE_EXTENSIONS);
   for (unsigned i = 0; i < ARRAY_SIZE(features); i++) {
      if (*has(options, &features[i]))
         ralloc_strcat(&extensions, features[i].extensions);
   }
   nc_add_words(argv, extensions, "-triple",
                options->address_bits == 32 ? "spir-unknown-unknown" : "spir64-unknown-unknown",
                options->images ? NULL : "-U__IMAGE_SUPPORT__", NULL);
   for (unsigned i = 0; options->subgroups && i < ARRAY_SIZE(subgroup_macros); i++)
      nc_add_words(argv, subgroup_macros[i], NULL);
}

/* A few of clBuildProgram()'s options are not clang -cc1's. */
static void
add_program_flag(struct util_dynarray *argv, const char *flag)
{
   if (!strcmp(flag, "-cl-denorms-are-zero"))
      nc_add_words(argv, "-fdenormal-fp-math=positive-zero", NULL);
   else if (!strncmp(flag, "-include", 8) && flag[8] != '-')
      nc_add_words(argv, "-include", flag + 8, NULL);
   else if (strcmp(flag, "-g") != 0 && strcmp(flag, "-cl-no-subgroup-ifp") != 0 &&
            strncmp(flag, "--target-env=", 13) != 0)
      nc_add_words(argv, flag, NULL);
}

static struct nc_tool_run
run_clang(void *mem_ctx, const struct nc_toolchain *tools, const struct nc_source_text *program,
          const struct nc_compile_options *options)
{
   struct util_dynarray argv;
   util_dynarray_init(&argv, mem_ctx);
   nc_add_words(&argv, tools->clang, NULL);
   add_target_flags(mem_ctx, options, &argv);
   if (tools->version == 15 || tools->version == 16)
      nc_add_words(&argv, "-no-opaque-pointers", NULL);
   util_dynarray_foreach(&program->flags, const char *, flag)
      add_program_flag(&argv, *flag);

   if (!program->first_line) {
      /* clang takes a leading "-" for an option, and "@" for a file of them. */
      const bool odd = strchr("-@", program->path[0]);
      nc_add_words(&argv, odd ? nc_path_join(mem_ctx, ".", program->path) : program->path, NULL);
      return nc_run_tool(mem_ctx, &argv, "", 0);
   }

   nc_add_words(&argv, "-iquote", nc_path_folder(mem_ctx, program->path), "-", NULL);
   const char *text = ralloc_asprintf(mem_ctx, "#line %u\n%s", program->first_line, program->text);
   struct nc_tool_run run = nc_run_tool(mem_ctx, &argv, text, strlen(text));
   if (run.error && !strncmp(run.error, "<stdin>", 7))
      run.error = ralloc_asprintf(mem_ctx, "%s%s", program->path, run.error + 7);
   return run;
}

static char *
translate_to(void *mem_ctx, const struct nc_toolchain *tools, const struct nc_tool_run *bitcode,
             const char *version, struct nc_spirv *spirv)
{
   struct util_dynarray argv;
   util_dynarray_init(&argv, mem_ctx);
   nc_add_words(&argv, tools->translator, version, translator_extensions,
                "--preserve-ocl-kernel-arg-type-metadata-through-string", "-o", "-", "-", NULL);

   const struct nc_tool_run run =
      nc_run_tool(mem_ctx, &argv, bitcode->output, bitcode->output_size);
   char *error = run.error;
   if (!error)
      error = nc_spirv_from_bytes(mem_ctx, run.output, run.output_size, spirv);
   return error ? error : nc_spirv_validate(mem_ctx, spirv->words, spirv->num_words);
}

/* llvm-spirv 15 can leave variables out of an entry point's interface, which SPIR-V 1.4 forbids,
 * and can select vectors by a scalar, which 1.3 forbids. A module with both faults gets the first
 * one mended.
 */
static struct nc_compiled
translate(void *mem_ctx, const struct nc_toolchain *tools, const struct nc_tool_run *bitcode)
{
   struct nc_compiled compiled = {.dependencies = bitcode->dependencies};
   const char *error =
      translate_to(mem_ctx, tools, bitcode, "--spirv-max-version=1.4", &compiled.spirv);
   const struct nc_spirv newer = compiled.spirv;
   if (!error || !translate_to(mem_ctx, tools, bitcode, "--spirv-max-version=1.3", &compiled.spirv))
      return compiled;

   if (newer.words) {
      compiled.spirv = nc_spirv_list_all_globals(mem_ctx, newer);
      if (!nc_spirv_validate(mem_ctx, compiled.spirv.words, compiled.spirv.num_words))
         return compiled;
   }
   compiled.error = ralloc_asprintf(mem_ctx, "llvm-spirv cannot translate it: %s", error);
   return compiled;
}

/* Source that fails is still good input if it builds with features that the target lacks. Turns
 * them on one after another, and names the one that made the difference.
 */
static struct nc_compiled
excuse(void *mem_ctx, const struct nc_toolchain *tools, const struct nc_source_text *program,
       const struct nc_compile_options *options, const char *error)
{
   struct nc_compile_options richer = *options;
   for (unsigned i = 0; i < ARRAY_SIZE(features); i++) {
      if (*has(&richer, &features[i]))
         continue;
      *has(&richer, &features[i]) = true;
      const struct nc_tool_run run = run_clang(mem_ctx, tools, program, &richer);
      if (!run.error) {
         return (struct nc_compiled){
            .skip = ralloc_asprintf(mem_ctx, "the target has no %s", features[i].name),
            .dependencies = run.dependencies,
         };
      }
      error = run.error;
   }
   return (struct nc_compiled){.error = error};
}

struct nc_compiled
nc_compile_opencl_c(void *mem_ctx, const struct nc_source_text *program,
                    const struct nc_compile_options *options)
{
   struct nc_toolchain tools = {0};
   struct nc_compiled compiled = {.error = nc_find_toolchain(mem_ctx, &tools)};
   if (compiled.error)
      return compiled;

   struct util_dynarray recipe;
   util_dynarray_init(&recipe, mem_ctx);
   nc_add_words(&recipe, nc_tool_identity(mem_ctx, tools.clang),
                nc_tool_identity(mem_ctx, tools.translator), translator_extensions, NULL);
   add_target_flags(mem_ctx, options, &recipe);
   const char *cached = nc_cache_path(mem_ctx, program, &recipe);
   if (nc_cache_get(mem_ctx, cached, &compiled))
      return compiled;

   if (!tools.version)
      tools.version = nc_clang_version(mem_ctx, tools.clang);
   const struct nc_tool_run bitcode = run_clang(mem_ctx, &tools, program, options);
   compiled = bitcode.error ? excuse(mem_ctx, &tools, program, options, bitcode.error)
                            : translate(mem_ctx, &tools, &bitcode);
   nc_cache_put(cached, program, &compiled);
   return compiled;
}
