/* SPDX-License-Identifier: MIT */

/* Cuts a shader test into its sections, and reads [require]. As in piglit, a line that starts with
 * '[' ends a section, [test] goes on to the end of the file, and what is not understood in
 * [require] is a comment.
 */

#include "corpus/piglit/shader_test.h"

#include <ctype.h>

#include "ir/stage_names.h"

#define DEFAULT_WINDOW_SIZE 250
#define MAX_WINDOW_SIZE 16384
#define SEPARABLE "SEPARABLE PROGRAM ENABLED"

static const char passthrough_shader[] = "#if __VERSION__ < 130\n"
                                         "attribute\n"
                                         "#else\n"
                                         "in\n"
                                         "#endif\n"
                                         "vec4 piglit_vertex;\n"
                                         "void main() { gl_Position = piglit_vertex; }\n";

static const mesa_shader_stage gl_stages[] = {
   MESA_SHADER_VERTEX,   MESA_SHADER_TESS_CTRL, MESA_SHADER_TESS_EVAL, MESA_SHADER_GEOMETRY,
   MESA_SHADER_FRAGMENT, MESA_SHADER_COMPUTE,   MESA_SHADER_TASK,      MESA_SHADER_MESH,
};

struct reader {
   struct nc_shader_test *test;
   bool has_requirements;
};

static const char *
next_line(const char *line)
{
   line += strcspn(line, "\n");
   return *line ? line + 1 : line;
}

static void PRINTFLIKE(3, 4)
   fail(struct nc_shader_test *test, unsigned line, const char *format, ...)
{
   if (test->error)
      return;
   va_list args;
   va_start(args, format);
   test->error = ralloc_asprintf(test, "%u: %s", line, ralloc_vasprintf(test, format, args));
   va_end(args);
}

/* Takes `word` and the spaces after it, if the text starts with it. */
static bool
accept(const char **text, const char *word)
{
   if (!nc_starts_with(*text, word))
      return false;
   *text += strlen(word);
   *text += strspn(*text, " \t");
   return true;
}

static bool
read_comparison(const char **text, enum compare_func *comparison)
{
   static const struct {
      const char *text;
      enum compare_func comparison;
   } operators[] = {
      {"==", COMPARE_FUNC_EQUAL},  {"!=", COMPARE_FUNC_NOTEQUAL}, {"<=", COMPARE_FUNC_LEQUAL},
      {">=", COMPARE_FUNC_GEQUAL}, {"<", COMPARE_FUNC_LESS},      {">", COMPARE_FUNC_GREATER},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(operators); i++) {
      *comparison = operators[i].comparison;
      if (accept(text, operators[i].text))
         return true;
   }
   return false;
}

bool
nc_requirement_is_met(const struct nc_requirement *requirement, long value)
{
   /* Each comparison is the set of those among these three for which it holds. */
   return requirement->comparison & (value < requirement->value    ? COMPARE_FUNC_LESS
                                     : value == requirement->value ? COMPARE_FUNC_EQUAL
                                                                   : COMPARE_FUNC_GREATER);
}

static bool
read_version(const char *text, bool glsl, struct nc_requirement *requirement)
{
   if (!accept(&text, "CORE"))
      accept(&text, "COMPAT");
   const bool es = accept(&text, "ES");
   requirement->kind = (glsl ? NC_NEEDS_GLSL : NC_NEEDS_GL) + es;
   if (!read_comparison(&text, &requirement->comparison) || !isdigit((unsigned char)text[0]) ||
       text[1] != '.' || !isdigit((unsigned char)text[2]))
      return false;
   requirement->value = (text[0] - '0') * (glsl ? 100 : 10) + MIN2(strtol(text + 2, NULL, 10), 99);
   return true;
}

static bool
read_extension_or_limit(void *mem_ctx, const char *text, struct nc_requirement *requirement)
{
   const bool absent = accept(&text, "!");
   requirement->name = ralloc_strndup(mem_ctx, text, strcspn(text, " \t<>=!"));
   accept(&text, requirement->name);
   if (!read_comparison(&text, &requirement->comparison)) {
      requirement->kind = NC_NEEDS_EXTENSION;
      requirement->comparison = COMPARE_FUNC_EQUAL;
      requirement->value = !absent;
      return true;
   }

   char *end;
   requirement->kind = NC_NEEDS_LIMIT;
   requirement->value = strtol(text, &end, 0);
   return end != text;
}

static bool
read_size(struct nc_shader_test *test, const char *text)
{
   char *end;
   const unsigned long width = strtoul(text, &end, 10), height = strtoul(end, &end, 10);
   test->width = width;
   test->height = height;
   return width && height && MAX2(width, height) <= MAX_WINDOW_SIZE;
}

static const char *
take_word(void *mem_ctx, const char **text)
{
   const char *word = ralloc_strndup(mem_ctx, *text, strcspn(*text, " \t"));
   accept(text, word);
   return word;
}

static bool
read_binding(struct nc_shader_test *test, const char *text, bool is_output)
{
   struct nc_location_binding binding = {take_word(test, &text), .is_output = is_output};
   char *end;
   binding.location = strtoul(text, &end, 10);
   binding.index = is_output ? strtoul(end, NULL, 10) : 0;
   nc_append(&test->bindings, struct nc_location_binding, binding);
   return end != text;
}

static bool
read_captured(struct nc_shader_test *test, const char *text)
{
   const char *mode = take_word(test, &text);
   test->captures_separately = !strcmp(mode, "SEPARATE");
   const bool read = *text && (test->captures_separately || !strcmp(mode, "INTERLEAVED"));
   while (*text) {
      const char *name = take_word(test, &text);
      nc_append(&test->captured, const char *, name);
   }
   return read;
}

/* Returns false if the line is wrong. */
static bool
read_requirement(struct nc_shader_test *test, const char *line)
{
   struct nc_requirement requirement = {.text = line};
   bool read;
   if (accept(&line, "INT ") || nc_starts_with(line, "GL_") || nc_starts_with(line, "!GL_")) {
      read = read_extension_or_limit(test, line, &requirement);
   } else if (accept(&line, "GLSL")) {
      read = read_version(line, true, &requirement);
   } else if (accept(&line, "GL")) {
      read = read_version(line, false, &requirement);
   } else if (accept(&line, "SIZE")) {
      return read_size(test, line);
   } else if (accept(&line, "BindAttribLoc")) {
      return read_binding(test, line, false);
   } else if (accept(&line, "BindFragDataLoc")) {
      return read_binding(test, line, true);
   } else if (accept(&line, "TransformFeedbackVaryings")) {
      return read_captured(test, line);
   } else {
      test->program_for_each_stage |= nc_starts_with(line, "SSO ENABLED");
      test->separable |= nc_starts_with(line, "SSO ENABLED") || nc_starts_with(line, SEPARABLE);
      if (nc_starts_with(line, "SPIRV ONLY"))
         test->skip = "its shaders are SPIR-V, which OpenGL is not given here";
      return true;
   }
   nc_append(&test->requirements, struct nc_requirement, requirement);
   return read;
}

static void
read_requirements(struct nc_shader_test *test, struct nc_section section)
{
   for (const char *line = section.text; *line; line = next_line(line), section.line++) {
      const char *start = line + strspn(line, " \t");
      size_t length = strcspn(start, "\n");
      while (length && isspace((unsigned char)start[length - 1]))
         length--;
      const char *text = ralloc_strndup(test, start, length);
      if (!read_requirement(test, text))
         fail(test, section.line, "the requirement '%.80s' is not understood", text);
   }
}

static void
add_shader(struct nc_shader_test *test, mesa_shader_stage stage, struct nc_section source)
{
   const struct nc_requirement *glsl = NULL;
   util_dynarray_foreach(&test->requirements, struct nc_requirement, requirement) {
      if (requirement->kind == NC_NEEDS_GLSL || requirement->kind == NC_NEEDS_GLSL_ES)
         glsl = requirement;
   }
   if (glsl && !strstr(source.text, "#version")) {
      const bool es = glsl->kind == NC_NEEDS_GLSL_ES && glsl->value != 100;
      source.text =
         ralloc_asprintf(test, "#version %ld%s\n%s", glsl->value, es ? " es" : "", source.text);
      source.line--;
   }
   nc_append(&test->shaders, struct nc_test_shader, ((struct nc_test_shader){stage, source}));
}

static void
read_section(struct reader *reader, const char *name, struct nc_section section)
{
   struct nc_shader_test *test = reader->test;
   for (unsigned i = 0; i < ARRAY_SIZE(gl_stages); i++) {
      const char *rest = name;
      if (!accept(&rest, nc_stage_name(gl_stages[i])))
         continue;
      if (!strcmp(rest, "shader")) {
         add_shader(test, gl_stages[i], section);
         return;
      }
      /* The same shaders are there in GLSL too, unless the test says SPIRV ONLY. */
      if (!strcmp(rest, "shader spirv") || !strcmp(rest, "shader specializations"))
         return;
   }

   if (!strcmp(name, "require")) {
      reader->has_requirements = true;
      read_requirements(test, section);
   } else if (!strcmp(name, "vertex shader passthrough")) {
      add_shader(test, MESA_SHADER_VERTEX, (struct nc_section){passthrough_shader, section.line});
   } else if (!strcmp(name, "vertex data")) {
      test->vertex_data = section;
   } else if (!strcmp(name, "test")) {
      test->script = section;
   } else if (!strcmp(name, "vertex program") || !strcmp(name, "fragment program")) {
      test->skip = "it has an assembly program, and only GLSL is run";
   } else if (nc_starts_with(name, "shader include") || !strcmp(name, "geometry layout")) {
      test->skip = ralloc_asprintf(test, "nircheck does not take the section [%.40s]", name);
   } else {
      fail(test, section.line - 1, "there is no section [%.80s]", name);
   }
}

static bool
has_command(const struct nc_shader_test *test, const char *command)
{
   for (const char *line = test->script.text; line && *line; line = next_line(line)) {
      if (nc_starts_with(line + strspn(line, " \t"), command))
         return true;
   }
   return false;
}

static unsigned
stages_of(const struct nc_shader_test *test)
{
   unsigned stages = 0;
   util_dynarray_foreach(&test->shaders, struct nc_test_shader, shader)
      stages |= BITFIELD_BIT(shader->stage);
   return stages;
}

struct nc_shader_test *
nc_shader_test_read(void *mem_ctx, const char *text)
{
   struct nc_shader_test *test = rzalloc(mem_ctx, struct nc_shader_test);
   test->requirements = test->bindings = test->shaders = test->captured = nc_array(test);
   test->width = test->height = DEFAULT_WINDOW_SIZE;

   struct reader reader = {.test = test};
   unsigned number = 1;
   const char *line = text;
   for (; *line && *line != '['; line = next_line(line))
      number++;
   while (*line) {
      const char *name = ralloc_strndup(test, line + 1, strcspn(line + 1, "]\n"));
      const char *start = next_line(line);
      const unsigned first = ++number;
      for (line = start; *line && (*line != '[' || !strcmp(name, "test")); line = next_line(line))
         number++;
      read_section(&reader, name,
                   (struct nc_section){ralloc_strndup(test, start, line - start), first});
   }

   test->program_for_each_stage &= util_bitcount(stages_of(test)) > 1;
   if (!reader.has_requirements)
      fail(test, 1, "a shader test needs a [require] section");
   if (!test->skip && !test->shaders.size)
      test->skip = "it has no shader";
   test->must_not_link = has_command(test, "link error");
   test->must_link = !test->must_not_link && has_command(test, "link success");
   return test;
}

const char *
nc_module_adopt_shader_test(struct nc_module *module, const char *text)
{
   struct nc_shader_test *test = nc_shader_test_read(NULL, text);
   const char *error = ralloc_strdup(module, test->error);
   module->environment = NC_ENV_GLSL;
   module->text = text;
   module->skip = ralloc_strdup(module, test->skip);

   const unsigned stages = stages_of(test);
   const bool apart = test->program_for_each_stage;
   ralloc_free(test);

   /* An entry point without a stage is the program of them all. */
   u_foreach_bit(stage, stages) {
      const struct nc_entry entry = {
         apart ? nc_stage_extension(stage) : "main",
         .stage = apart || util_bitcount(stages) == 1 ? (mesa_shader_stage)stage : MESA_SHADER_NONE,
         .launches = nc_array(module)};
      if (apart || !module->entries.size)
         nc_append(&module->entries, struct nc_entry, entry);
   }
   return error;
}

static void
append_macros(char **text, const struct util_dynarray *flags, unsigned next_line_number)
{
   bool any = false;
   util_dynarray_foreach(flags, const char *, flag) {
      const int length = strcspn(*flag, "=") - 2;
      if (nc_starts_with(*flag, "-D")) {
         ralloc_asprintf_append(text, "#define %.*s %s\n", length, *flag + 2,
                                strchr(*flag, '=') ? *flag + length + 3 : "1");
      } else if (nc_starts_with(*flag, "-U")) {
         ralloc_asprintf_append(text, "#undef %s\n", *flag + 2);
      }
      any |= nc_starts_with(*flag, "-D") || nc_starts_with(*flag, "-U");
   }
   if (any)
      ralloc_asprintf_append(text, "#line %u\n", next_line_number);
}

char *
nc_shader_test_of_glsl(void *mem_ctx, mesa_shader_stage stage, const char *glsl,
                       const struct util_dynarray *flags)
{
   char *text =
      ralloc_asprintf(mem_ctx, "[require]\n" SEPARABLE "\n[%s shader]\n", nc_stage_name(stage));
   size_t length = strlen(text);
   unsigned number = 1;
   for (const char *line = glsl; *line; line = next_line(line), number++) {
      ralloc_asprintf_rewrite_tail(&text, &length, "%s%.*s\n", *line == '[' ? " " : "",
                                   (int)strcspn(line, "\n"), line);
      if (nc_starts_with(line + strspn(line, " \t"), "#version")) {
         append_macros(&text, flags, number + 1);
         length = strlen(text);
      }
   }
   return text;
}

char *
nc_shader_test_of_stages(void *mem_ctx, const struct nc_module *pipeline)
{
   const bool whole =
      pipeline->stages[0].entry->stage == MESA_SHADER_VERTEX &&
      pipeline->stages[pipeline->num_stages - 1].entry->stage == MESA_SHADER_FRAGMENT;
   char *text = ralloc_strdup(mem_ctx, whole ? "[require]\n" : "[require]\n" SEPARABLE "\n");
   for (unsigned i = 0; i < pipeline->num_stages; i++)
      ralloc_strcat(&text, strchr(pipeline->stages[i].module->text + 1, '['));
   return text;
}
