/* SPDX-License-Identifier: MIT */

/* glslang wants an #extension line before an #include, knows no <NAME>, and searches in another
 * order than glslc. So the search is done here, and glslang gets a copy of each file in which every
 * #include names the copy that it leads to. No line moves, and glslang still decides which
 * directives count: a file that is missing matters only if its #include is reached.
 */

#include "corpus/compile/glsl_include.h"

#include "support/file.h"
#include "support/tool.h"

/* Each takes a descriptor, and most systems allow 1,024. */
#define MAX_FILES 900

/* What comes before the name of a file that was not found. Nothing can be in this "folder". */
#define MISSING "0/"

struct gatherer {
   void *mem_ctx;
   const struct nc_source_text *program;
   struct nc_glsl_files files;
   struct hash_table *numbers; /* from a file and its folder, without links, to its index */
};

static const char **
element(const struct util_dynarray *array, unsigned index)
{
   return util_dynarray_element(array, const char *, index);
}

static unsigned
add_file(struct gatherer *g, const char *path, const char *text)
{
   nc_append(&g->files.paths, const char *, path);
   nc_append(&g->files.texts, const char *, text);
   return util_dynarray_num_elements(&g->files.paths, const char *) - 1;
}

/* Passes over blanks, comments and continued lines; and over line ends too if `lines`. */
static const char *
skip_space(const char *text, bool lines)
{
   for (;;) {
      text += strspn(text, lines ? " \t\f\v\n" : " \t\f\v");
      const char *end = nc_starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
      if (end)
         text = end + 2;
      else if (nc_starts_with(text, "\\\n"))
         text += 2;
      else if (lines && nc_starts_with(text, "//"))
         text = strchrnul(text, '\n');
      else
         return text;
   }
}

/* What follows "#NAME" at `text`, or NULL if that is not there. */
static const char *
after_directive(const char *text, const char *name)
{
   if (*text != '#')
      return NULL;
   text = skip_space(text + 1, false);
   return strncmp(text, name, strlen(name)) ? NULL : text + strlen(name);
}

static const char *
file_in(void *mem_ctx, const char *folder, const char *name)
{
   const char *path = folder ? ralloc_asprintf(mem_ctx, "%s/%s", folder, name) : name;
   return nc_is_regular_file(path) ? path : NULL;
}

/* "NAME" is looked for beside the file that asks, then as <NAME> is in each -I folder in turn, and
 * last beside the program.
 */
static const char *
search(const struct gatherer *g, const char *includer, char *name, bool quoted)
{
   for (char *backslash; (backslash = strchr(name, '\\'));)
      *backslash = '/';

   const char *path = name[0] == '/' ? file_in(g->mem_ctx, NULL, name) : NULL;
   if (!path && quoted)
      path = file_in(g->mem_ctx, nc_path_folder(g->mem_ctx, includer), name);
   util_dynarray_foreach(&g->program->flags, const char *, flag) {
      if (!path && nc_starts_with(*flag, "-I"))
         path = file_in(g->mem_ctx, *flag + 2, name);
   }
   if (!path && quoted)
      path = file_in(g->mem_ctx, nc_path_folder(g->mem_ctx, g->program->path), name);
   return path;
}

/* glslang would follow a cycle without guards until memory ran out. */
static unsigned
add_cycle_guard(struct gatherer *g, const char *path, unsigned index)
{
   const unsigned number = index + NC_TOOL_FIRST_FILE;
   return add_file(g, path,
                   ralloc_asprintf(g->mem_ctx,
                                   "#ifdef nircheck_in_%u\n#line 1\n#error it includes itself\n"
                                   "#else\n#define nircheck_in_%u\n#include \"%u\"\n"
                                   "#undef nircheck_in_%u\n#endif\n",
                                   number, number, number, number));
}

/* glslang ignores "#pragma once". */
static const char *
guard_if_once(struct gatherer *g, const char *text, unsigned index)
{
   for (const char *at = text; *(at = skip_space(at, true)); at = strchrnul(at, '\n')) {
      const char *pragma = after_directive(at, "pragma");
      if (pragma && nc_starts_with(skip_space(pragma, false), "once")) {
         return ralloc_asprintf(g->mem_ctx,
                                "#ifndef nircheck_once_%u\n#define nircheck_once_%u\n"
                                "#line 1\n%s\n#endif\n",
                                index, index, text);
      }
   }
   return text;
}

static char *rewrite(struct gatherer *g, const char *path, const char *text);

/* Returns the index of the file's copy, or -1 if there is no room for it. */
static int
gather(struct gatherer *g, const char *path)
{
   char folder[PATH_MAX];
   const char *key = path, *slash = strrchr(path, '/');
   if (realpath(nc_path_folder(g->mem_ctx, path), folder))
      key = nc_path_join(g->mem_ctx, folder, slash ? slash + 1 : path);

   const struct hash_entry *known = _mesa_hash_table_search(g->numbers, key);
   const unsigned old = known ? *(const unsigned *)known->data : 0;
   if (known && *element(&g->files.texts, old))
      return old;
   if (util_dynarray_num_elements(&g->files.paths, const char *) >= MAX_FILES)
      return -1;
   if (known)
      return add_cycle_guard(g, path, old);

   char *error;
   const char *text = nc_read_text(g->mem_ctx, path, &error);
   if (!text)
      return add_file(
         g, path, ralloc_asprintf(g->mem_ctx, "#error %s\n", error + strlen(path) + strlen(": ")));

   const unsigned index = add_file(g, path, NULL);
   _mesa_hash_table_insert(g->numbers, key, ralloc_memdup(g->mem_ctx, &index, sizeof(index)));
   text = guard_if_once(g, rewrite(g, path, text), index);
   *element(&g->files.texts, index) = text;
   return index;
}

/* The quoted name under which glslang finds the file at `path`, which is NULL if there is none. */
static const char *
name_for_glslang(struct gatherer *g, const char *path, const char *name)
{
   const int index = path ? gather(g, path) : -1;
   if (index >= 0)
      return ralloc_asprintf(g->mem_ctx, "\"%d\"", index + NC_TOOL_FIRST_FILE);
   return ralloc_asprintf(g->mem_ctx, "\"" MISSING "%s%s\"", name,
                          path ? " (there are too many included files)" : "");
}

static char *
rewrite(struct gatherer *g, const char *path, const char *text)
{
   char *out = ralloc_strdup(g->mem_ctx, "");
   size_t size = 0;
   for (const char *at = text; (at = strchr(at, '#')); at++) {
      const char *open = after_directive(at, "include");
      open = open ? skip_space(open, false) : "";
      if (*open != '"' && *open != '<')
         continue;
      const char *close = open + 1 + strcspn(open + 1, *open == '"' ? "\"\n" : ">\n");
      if (*close != (*open == '"' ? '"' : '>'))
         continue;

      char *name = ralloc_strndup(g->mem_ctx, open + 1, close - open - 1);
      const char *found = search(g, path, name, *open == '"');
      ralloc_asprintf_rewrite_tail(&out, &size, "%.*s%s", (int)(open - text), text,
                                   name_for_glslang(g, found, name));
      at = close;
      text = close + 1;
   }
   ralloc_asprintf_rewrite_tail(&out, &size, "%s", text);
   return out;
}

/* Puts the extension, and the files that -include names, after the #version line. */
static const char *
add_preamble(struct gatherer *g, const char *text)
{
   char *forced = ralloc_strdup(g->mem_ctx, "");
   util_dynarray_foreach(&g->program->flags, const char *, flag) {
      if (!nc_starts_with(*flag, "-include") || (*flag)[8] == '-')
         continue;
      char *name = ralloc_strdup(g->mem_ctx, *flag + 8);
      const char *path = file_in(g->mem_ctx, NULL, name);
      path = path ? path : search(g, g->program->path, name, false);
      ralloc_asprintf_append(&forced, "#line 1\n#include %s\n", name_for_glslang(g, path, name));
   }
   if (!forced[0] && !strstr(text, "include"))
      return text;

   const char *rest = after_directive(skip_space(text, true), "version");
   rest = rest ? rest + strspn(rest, " \t0123456789abcdefghijklmnopqrstuvwxyz") : text;
   unsigned line = 1;
   for (const char *at = text; at < rest; at++)
      line += *at == '\n';
   return ralloc_asprintf(g->mem_ctx,
                          "%.*s\n#extension GL_GOOGLE_include_directive : enable\n%s#line %u\n%s",
                          (int)(rest - text), text, forced, line, rest);
}

struct nc_glsl_files
nc_gather_glsl_files(void *mem_ctx, const struct nc_source_text *program)
{
   struct gatherer g = {mem_ctx, program, .numbers = _mesa_string_hash_table_create(mem_ctx)};
   g.files.texts = g.files.paths = nc_array(mem_ctx);
   add_file(&g, program->path, NULL);
   const char *text = add_preamble(&g, rewrite(&g, program->path, program->text));
   *element(&g.files.texts, 0) = text;
   return g.files;
}

const char *
nc_glsl_error(void *mem_ctx, const struct nc_glsl_files *files, const char *error)
{
   /* After "#line N", the program may go by the number of its string. */
   unsigned number = NC_TOOL_FIRST_FILE;
   int length = 0;
   sscanf(error, "ERROR: 0:%n", &length);
   sscanf(error, "ERROR: " NC_TOOL_FOLDER "%u:%n", &number, &length);
   const unsigned index = number - NC_TOOL_FIRST_FILE;
   if (!length || index >= util_dynarray_num_elements(&files->paths, const char *))
      return error;

   static const char not_found[] = "for header name: " MISSING;
   const char *path = *element(&files->paths, index), *rest = error + length;
   const char *missing = strstr(rest, not_found);
   if (missing) {
      return ralloc_asprintf(mem_ctx, "%s:%lu: cannot find the included file %s", path,
                             strtoul(rest, NULL, 10), missing + strlen(not_found));
   }
   return ralloc_asprintf(mem_ctx, "%s:%s", path, rest);
}
