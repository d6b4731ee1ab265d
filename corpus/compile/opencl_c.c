/* SPDX-License-Identifier: MIT */

/* OpenCL C through clang and llvm-spirv, set up as Mesa's src/compiler/clc/clc_helpers.cpp sets
 * them up for rusticl.
 */

#include <ctype.h>

#include "corpus/compile/cache.h"
#include "corpus/compile/flags.h"
#include "corpus/compile/translator.h"
#include "support/file.h"
#include "support/tool.h"

/* clang-format off */
static const char *const clang_flags[] = {
   "-cc1", "-o", "-", "-x", "cl", "-cl-std=cl1.2", "-O0", "-fgnu89-inline",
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

#define BASE_EXTENSIONS                                                                            \
   "-cl-ext=-all,+cl_khr_byte_addressable_store,+cl_khr_global_int32_base_atomics,"                \
   "+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_base_atomics,"                       \
   "+cl_khr_local_int32_extended_atomics,+cles_khr_int64,+__opencl_c_int64"

/* Every target has these too, but clang's -cl-ext is not told. */
#define UNLISTED_EXTENSIONS                                                                        \
   ",+cl_khr_expect_assume,+cl_khr_extended_bit_ops,+cl_khr_integer_dot_product,+cl_khr_icd"

/* What a target may lack. */
static const struct feature {
   size_t offset; /* of its bool in nc_caps */
   const char *name;
   const char *extensions;
} features[] = {
   {offsetof(struct nc_caps, fp64), "doubles", ",+cl_khr_fp64,+__opencl_c_fp64"},
   {offsetof(struct nc_caps, fp16), "half arithmetic", ",+cl_khr_fp16"},
   {offsetof(struct nc_caps, int64_atomics), "64-bit atomics",
    ",+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics"},
   {offsetof(struct nc_caps, images), "images",
    ",+__opencl_c_images,+__opencl_c_read_write_images,+cl_khr_3d_image_writes,"
    "+__opencl_c_3d_image_writes,+cl_khr_depth_images"},
   {offsetof(struct nc_caps, subgroups), "subgroup operations",
    ",+__opencl_c_subgroups,+cl_khr_subgroups"},
   {offsetof(struct nc_caps, generic_pointers), "generic pointers",
    ",+__opencl_c_generic_address_space,+__opencl_c_program_scope_global_variables"},
   /* cl_features() in rusticl's core/device.rs has none of these, on any driver. */
   {offsetof(struct nc_caps, ordered_atomics), "ordered or device-wide atomics",
    ",+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst,"
    "+__opencl_c_atomic_scope_device"},
};

static bool *
has(const struct nc_caps *caps, const struct feature *feature)
{
   return (bool *)((char *)caps + feature->offset);
}

static const char *
triple(const struct nc_caps *caps)
{
   return caps->address_bits == 32 ? "spir-unknown-unknown" : "spir64-unknown-unknown";
}

static char *
extensions_flag(void *mem_ctx, const struct nc_caps *caps)
{
   char *extensions = ralloc_strdup(mem_ctx, BASE_EXTENSIONS);
   for (unsigned i = 0; i < ARRAY_SIZE(features); i++) {
      if (*has(caps, &features[i]))
         ralloc_strcat(&extensions, features[i].extensions);
   }
   return extensions;
}

bool
nc_has_cl_extension(void *mem_ctx, const struct nc_caps *caps, const char *name)
{
   char *all = extensions_flag(mem_ctx, caps);
   ralloc_strcat(&all, UNLISTED_EXTENSIONS ",");
   if (caps->subgroups && nc_starts_with(name, "cl_khr_subgroup"))
      return true;
   return nc_starts_with(name, "cl") && !strchr(name, ',') &&
          strstr(all, ralloc_asprintf(all, "+%s,", name));
}

/* The arguments that do not come from the program. */
static void
add_target_flags(void *mem_ctx, const struct nc_caps *caps, struct util_dynarray *argv)
{
   for (unsigned i = 0; i < ARRAY_SIZE(clang_flags); i++)
      nc_add_words(argv, clang_flags[i], NULL);

   nc_add_words(argv, extensions_flag(mem_ctx, caps), "-triple", triple(caps),
                caps->images ? NULL : "-U__IMAGE_SUPPORT__", NULL);
   for (unsigned i = 0; caps->subgroups && i < ARRAY_SIZE(subgroup_macros); i++)
      nc_add_words(argv, subgroup_macros[i], NULL);
}

/* A few of clBuildProgram()'s options are not clang -cc1's. */
static void
add_program_flag(struct util_dynarray *argv, const char *flag)
{
   if (!strcmp(flag, "-cl-denorms-are-zero"))
      nc_add_words(argv, "-fdenormal-fp-math=positive-zero", NULL);
   else if (nc_starts_with(flag, "-include") && flag[8] != '-')
      nc_add_words(argv, "-include", flag + 8, NULL);
   else if (strcmp(flag, "-g") != 0 && strcmp(flag, "-cl-no-subgroup-ifp") != 0 &&
            !nc_starts_with(flag, "--target-env="))
      nc_add_words(argv, flag, NULL);
}

#define COMPILE "-emit-llvm-bc"
#define PREPROCESS "-E"

static struct nc_tool_run
run_clang(void *mem_ctx, const struct nc_toolchain *tools, const struct nc_source_text *program,
          const struct nc_caps *caps, const char *action)
{
   struct util_dynarray argv = nc_array(mem_ctx);
   nc_add_words(&argv, tools->clang, NULL);
   add_target_flags(mem_ctx, caps, &argv);
   nc_add_words(&argv, action, nc_typed_pointers_flag(tools), NULL);
   util_dynarray_foreach(&program->flags, const char *, flag)
      add_program_flag(&argv, *flag);

   if (!program->first_line) {
      /* clang takes a leading "-" for an option, and "@" for a file of them. */
      const bool odd = strchr("-@", program->path[0]);
      nc_add_words(&argv, odd ? nc_path_join(mem_ctx, ".", program->path) : program->path, NULL);
      nc_append(&argv, const char *, NULL);
      return nc_run_tool(mem_ctx, argv.data, NC_NO_INPUT);
   }

   nc_add_words(&argv, "-iquote", nc_path_folder(mem_ctx, program->path), "-", NULL);
   nc_append(&argv, const char *, NULL);
   const char *text = ralloc_asprintf(mem_ctx, "#line %u\n%s", program->first_line, program->text);
   struct nc_tool_run run =
      nc_run_tool(mem_ctx, argv.data, (struct nc_tool_input){text, .size = strlen(text)});
   if (run.error && nc_starts_with(run.error, "<stdin>"))
      run.error = ralloc_asprintf(mem_ctx, "%s%s", program->path, run.error + 7);
   return run;
}

/* Source that fails is still good input if it builds with features that the target lacks. Turns
 * them on one after another, and names the one that made the difference.
 */
static struct nc_compiled
excuse(void *mem_ctx, const struct nc_toolchain *tools, const struct nc_source_text *program,
       const struct nc_caps *caps, const char *error)
{
   struct nc_caps richer = *caps;
   for (unsigned i = 0; i < ARRAY_SIZE(features); i++) {
      if (*has(&richer, &features[i]))
         continue;
      *has(&richer, &features[i]) = true;
      const struct nc_tool_run run = run_clang(mem_ctx, tools, program, &richer, COMPILE);
      if (!run.error) {
         return (struct nc_compiled){
            .skip = ralloc_asprintf(mem_ctx, "the target has no %s", features[i].name),
         };
      }
      error = run.error;
   }
   return (struct nc_compiled){.error = error};
}

/* Whether `text` may ask the preprocessor about more than itself: other files, its own name or the
 * time. A name can also be pasted together, or split by a backslash or its trigraph.
 */
static bool
may_look_outside(const char *text)
{
   static const char *const words[] = {"include", "import", "embed"};
   static const char *const parts[] = {"FILE_", "__DATE", "__TIME", "##", "%:", "?\?"};
   for (unsigned i = 0; i < ARRAY_SIZE(words); i++) {
      for (const char *at = text; (at = strstr(at, words[i])); at++) {
         if (!isalpha((unsigned char)at[strlen(words[i])]))
            return true;
      }
   }
   for (unsigned i = 0; i < ARRAY_SIZE(parts); i++) {
      if (strstr(text, parts[i]))
         return true;
   }
   for (const char *at = text; (at = strchr(at, '\\')); at++) {
      const char *newline = at + 1 + strspn(at + 1, " \t\f\v");
      if (at > text && *newline == '\n' && !strchr(" \t;,)", at[-1]) && !strchr(" \t", newline[1]))
         return true;
   }
   return false;
}

/* What decides the output of clang, besides its arguments. */
enum inputs {
   TEXT_ALONE,
   PREPROCESSED_TEXT,
   UNKNOWN_INPUTS,
};

static enum inputs
find_inputs(const struct nc_toolchain *tools, const struct nc_source_text *program)
{
   if (nc_tool_is_wrapper(tools->clang, "clang") ||
       nc_tool_is_wrapper(tools->translator, "llvm-spirv"))
      return UNKNOWN_INPUTS;

   bool outside = may_look_outside(program->text);
   util_dynarray_foreach(&program->flags, const char *, flag) {
      if (nc_starts_with(*flag, "-D") || nc_starts_with(*flag, "-U"))
         outside |= may_look_outside(*flag);
      else if (nc_starts_with(*flag, "-I") ||
               (nc_starts_with(*flag, "-include") && (*flag)[8] != '-'))
         outside = true;
      else if (!nc_flag_is_harmless(*flag))
         return UNKNOWN_INPUTS;
   }
   return outside ? PREPROCESSED_TEXT : TEXT_ALONE;
}

/* NULL if the result may not be cached. */
static const char *
cache_path(void *mem_ctx, const struct nc_toolchain *tools, const struct nc_source_text *program,
           const struct nc_caps *caps, enum inputs inputs)
{
   struct util_dynarray recipe = nc_array(mem_ctx);
   nc_add_words(&recipe, nc_tool_identity(mem_ctx, tools->clang), NULL);
   nc_add_translator_recipe(&recipe, tools);
   nc_add_loader_settings(&recipe);
   add_target_flags(mem_ctx, caps, &recipe);
   const char *path = inputs == UNKNOWN_INPUTS ? NULL : nc_cache_path(mem_ctx, program, &recipe);
   if (!path || inputs == TEXT_ALONE)
      return path;

   const struct nc_tool_run run = run_clang(mem_ctx, tools, program, caps, PREPROCESS);
   if (run.error || strlen(run.output) != run.output_size)
      return NULL;
   nc_add_words(&recipe, run.output, NULL);
   return nc_cache_path(mem_ctx, program, &recipe);
}

/* clang reads the file for itself, and someone may have saved it since we did. */
static bool
is_unedited(void *mem_ctx, const struct nc_source_text *program)
{
   char *error;
   if (program->first_line)
      return true;
   if (!nc_is_regular_file(program->path))
      return false;
   const char *text = nc_read_text(mem_ctx, program->path, &error);
   return text && !strcmp(text, program->text);
}

/* Adds the header that clang always includes, which a rule for make names. */
static void
add_default_header(struct util_dynarray *paths, const char *rule)
{
   static const char name[] = "opencl-c-base.h";
   const char *end = rule ? strstr(rule, name) : NULL, *start = end;
   if (!end)
      return;
   while (start > rule && (start[-1] != ' ' || start[-2] == '\\'))
      start--;

   char *path = ralloc_strndup(paths->mem_ctx, start, end - start + strlen(name));
   for (char *escape; (escape = strstr(path, "\\ "));)
      memmove(escape, escape + 1, strlen(escape));
   nc_add_words(paths, path, NULL);
}

struct nc_compiled
nc_compile_opencl_c(void *mem_ctx, const struct nc_source_text *program, const struct nc_caps *caps)
{
   struct nc_toolchain tools = {0};
   struct nc_compiled compiled = {.error = nc_find_toolchain(mem_ctx, &tools)};
   if (compiled.error)
      return compiled;

   const enum inputs inputs = find_inputs(&tools, program);
   const char *cached = cache_path(mem_ctx, &tools, program, caps, inputs);
   if (nc_cache_get(mem_ctx, cached, &compiled))
      return compiled;

   if (!tools.version)
      tools.version = nc_clang_version(mem_ctx, tools.clang);
   const struct nc_tool_run bitcode = run_clang(mem_ctx, &tools, program, caps, COMPILE);
   compiled = bitcode.error ? excuse(mem_ctx, &tools, program, caps, bitcode.error)
                            : nc_translate(mem_ctx, &tools, triple(caps), &bitcode);

   /* A skip comes of compiling with other extensions, which may include other files. */
   if (!cached || compiled.error || (compiled.skip && inputs != TEXT_ALONE))
      return compiled;
   const char *now = cache_path(mem_ctx, &tools, program, caps, inputs);
   if (now && !strcmp(now, cached) && is_unedited(mem_ctx, program)) {
      struct util_dynarray dependencies = nc_array(mem_ctx);
      nc_add_tool_libraries(&dependencies, tools.clang);
      nc_add_tool_libraries(&dependencies, tools.translator);
      add_default_header(&dependencies, bitcode.dependencies);
      nc_cache_put(cached, &compiled, &dependencies);
   }
   return compiled;
}
