/* SPDX-License-Identifier: MIT */

/* Usage: emit_builders FILE.nir...
 *
 * Prints a C++ program that builds each shader with the code that test.cpp would hold, and fails
 * unless that gives the shader in the file. It also has each pass's call as test.cpp would, which
 * only has to compile.
 */
#include "ir/text.h"
#include "passes/table/table.h"
#include "reducer/export/parts.h"
#include "support/file.h"

static const char program[] =
   "\nint\nmain()\n{\n"
   "   glsl_type_singleton_init_or_ref();\n"
   "   static const nir_shader_compiler_options options = {};\n"
   "   int failures = 0;\n"
   "   for (const auto &sample : samples) {\n"
   "      nir_builder b = nir_builder_init_simple_shader(sample.stage, &options, NULL);\n"
   "      b.shader->info.internal = false;\n"
   "      b.shader->info.next_stage = MESA_SHADER_NONE;\n"
   "      sample.build(&b);\n"
   "      nir_validate_shader(b.shader, sample.path);\n"
   "      const char *built = nc_nir_write(b.shader, b.shader);\n"
   "      if (strcmp(built, sample.text)) {\n"
   "         printf(\"%s is\\n%s\\nbut was built as\\n%s\\n\", sample.path, sample.text, built);\n"
   "         failures++;\n"
   "      }\n"
   "      ralloc_free(b.shader);\n"
   "   }\n"
   "   glsl_type_singleton_decref();\n"
   "   return failures != 0;\n"
   "}\n";

/* Drops what a test has no use for: names, and the place of the entry point among the functions. */
static void
make_like_fixture(nir_shader *shader)
{
   shader->info.name = shader->info.label = NULL;
   memset(shader->info.source_blake3, 0, sizeof(shader->info.source_blake3));
   nir_foreach_function_safe(function, shader) {
      for (unsigned i = 0; i < function->num_params; i++)
         function->params[i].name = NULL;
      if (function->is_entrypoint) {
         function->name = "main";
         exec_node_remove(&function->node);
         exec_list_push_head(&shader->functions, &function->node);
      }
   }
}

static void
print_calls(void *mem_ctx)
{
   unsigned count;
   const struct nc_pass *const *passes = nc_passes(&count);
   for (unsigned i = 0; i < count; i++) {
      char *error;
      struct nc_call_source source;
      const struct nc_chain *chain = nc_chain_parse(mem_ctx, passes[i]->name, &error);
      if (!chain || !nc_chain_source(mem_ctx, chain, &source))
         continue;

      const struct nc_direct_call call = nc_inline_adapter(mem_ctx, &source);
      printf("\nnamespace pass%u {\n%sstruct test {\nnir_builder *b;\nnir_shader *producer;\n"
             "nir_shader_compiler_options options;\nvoid run() {\n%s",
             i, call.definitions, call.statements);
      if (call.callee)
         printf(source.links ? "%s(producer, b->shader%s);" : "NIR_PASS(_, b->shader, %s%s);",
                call.callee, call.arguments);
      printf("\n%s}\n};\n}\n", call.afterwards);
   }
}

int
main(int argc, char **argv)
{
   static const nir_shader_compiler_options options;
   glsl_type_singleton_init_or_ref();
   void *mem_ctx = ralloc_context(NULL);
   char *samples = ralloc_strdup(mem_ctx, "");

   puts("#include <vector>\n#include \"nir_builder.h\"\n#include \"nir_xfb_info.h\"\n"
        "#include \"util/u_printf.h\"\n#include \"nir_range_analysis.h\"\n" NC_OLDER_SPELLINGS
        "extern \"C\" char *nc_nir_write(void *, const nir_shader *);");
   print_calls(mem_ctx);
   for (int i = 1; i < argc; i++) {
      char *error = NULL;
      const char *text = nc_read_text(mem_ctx, argv[i], &error);
      nir_shader *shader = text ? nc_nir_read(mem_ctx, text, &options, &error) : NULL;
      if (!shader) {
         fprintf(stderr, "%s: %s\n", argv[i], error);
         return 1;
      }

      make_like_fixture(shader);
      printf("\nnamespace sample%d {\nvoid\nbuild(nir_builder *b)\n{\n%s}\n}\n", i,
             nc_builder_code(mem_ctx, shader, NULL, (struct nc_builder_options){0}));
      ralloc_asprintf_append(
         &samples,
         "   {\"%s\", (decltype(MESA_SHADER_NONE))%d, sample%d::build, R\"nir(%s)nir\"},\n",
         basename(argv[i]), shader->info.stage, i, nc_nir_write(mem_ctx, shader));
   }

   printf("\nstatic const struct {\n   const char *path;\n   decltype(MESA_SHADER_NONE) stage;\n"
          "   void (*build)(nir_builder *);\n   const char *text;\n} samples[] = {\n%s};\n%s",
          samples, program);
   ralloc_free(mem_ctx);
   glsl_type_singleton_decref();
   return 0;
}
