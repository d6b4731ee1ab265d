/* SPDX-License-Identifier: MIT */

/* A header is sections of "key: value" lines. [config] says how to build the program and gives
 * defaults to the tests; each [test] becomes a launch.
 */

#include "corpus/piglit/header.h"

#include <regex.h>

#include "corpus/compile/compile.h"
#include "corpus/compile/flags.h"

#define MAX_TESTS 100000

struct reader {
   struct nc_scanner s;
   struct nc_header *header;
   const char *folder;
   struct nc_launch defaults;
   struct nc_launch *launch; /* the defaults, the test being read, or NULL before any section */
   uint64_t total;
};

static bool
scan_bool(struct nc_scanner *s, const char *key)
{
   static const struct nc_enum_name names[] = {
      NC_NAME("true", 1), NC_NAME("false", 0), NC_NAME("1", 1), NC_NAME("0", 0), {0}};
   return nc_scan_name(s, key, names);
}

static const char *
scan_string(struct reader *r, const char *key)
{
   if (nc_scan_at_end(&r->s))
      nc_scan_fail(&r->s, "the value of %s is missing", key);
   return ralloc_strdup(r->header, nc_scan_rest(&r->s));
}

static void
scan_sizes(struct nc_scanner *s, const char *key, uint32_t sizes[3])
{
   memset(sizes, 0, 3 * sizeof(sizes[0]));
   if (nc_scan_accept(s, "NULL") || nc_scan_accept(s, "null"))
      return;
   for (unsigned i = 0; i < 3 && (i == 0 || !nc_scan_at_end(s)); i++)
      sizes[i] = nc_scan_number(s, key, 0, UINT32_MAX);
}

/* Our device and platform are both called "nircheck". */
static void
read_pattern(struct reader *r, const char *key)
{
   const char *pattern = scan_string(r, key);
   regex_t regex;
   /* A counted repetition can take any amount of memory to compile. */
   if (strlen(pattern) > 200 || strchr(pattern, '{')) {
      r->header->other_device = pattern;
   } else if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB)) {
      nc_scan_fail(&r->s, "%s is not a regular expression", key);
   } else {
      if (regexec(&regex, "nircheck", 0, NULL, 0))
         r->header->other_device = pattern;
      regfree(&regex);
   }
}

static void
read_build_options(struct reader *r)
{
   struct util_dynarray words = nc_array(r->s.mem_ctx);
   nc_split_flags(r->s.mem_ctx, nc_scan_rest(&r->s), &words);
   const char *error = nc_add_flags(r->header, &words, r->folder, &r->header->flags);
   if (error)
      nc_scan_fail(&r->s, "%s", error);
}

static bool
read_config_key(struct reader *r, const char *key)
{
   struct nc_scanner *s = &r->s;
   struct nc_header *header = r->header;

   if (!strcmp(key, "build_options")) {
      read_build_options(r);
   } else if (!strcmp(key, "expect_build_fail")) {
      header->expect_build_failure = scan_bool(s, key);
   } else if (!strcmp(key, "need_image_support")) {
      header->needs_images = scan_bool(s, key);
   } else if (!strcmp(key, "clc_version_min")) {
      header->min_version = nc_scan_number(s, key, 10, 99);
   } else if (!strcmp(key, "clc_version_max")) {
      header->max_version = nc_scan_number(s, key, 10, 99);
   } else if (!strcmp(key, "require_device_extensions") ||
              !strcmp(key, "require_platform_extensions")) {
      nc_split_flags(header, nc_scan_rest(s), &header->extensions);
   } else if (!strcmp(key, "device_regex") || !strcmp(key, "platform_regex")) {
      read_pattern(r, key);
   } else if (!strcmp(key, "program_source_file") || !strcmp(key, "program_binary_file")) {
      header->source_file = scan_string(r, key);
      header->is_binary |= !strcmp(key, "program_binary_file");
   } else {
      return false;
   }
   return true;
}

/* The keys that both kinds of section have. */
static bool
read_launch_key(struct reader *r, const char *key)
{
   struct nc_scanner *s = &r->s;
   struct nc_launch *launch = r->launch;

   if (!strcmp(key, "name"))
      launch->name = scan_string(r, key);
   else if (!strcmp(key, "kernel_name"))
      launch->entry = scan_string(r, key);
   else if (!strcmp(key, "expect_test_fail"))
      launch->expect_failure = scan_bool(s, key);
   else if (!strcmp(key, "dimensions"))
      launch->compute.dimensions = nc_scan_number(s, key, 1, 3);
   else if (!strcmp(key, "global_size"))
      scan_sizes(s, key, launch->compute.global_size);
   else if (!strcmp(key, "local_size"))
      scan_sizes(s, key, launch->compute.local_size);
   else if (!strcmp(key, "global_offset"))
      scan_sizes(s, key, launch->compute.global_offset);
   else
      return false;
   return true;
}

static void
read_key(struct reader *r)
{
   struct nc_scanner *s = &r->s;
   char *key = s->rest, *colon = strchr(key, ':');
   if (!colon || !r->launch) {
      nc_scan_fail(s, "expected %s, not '%.40s'", r->launch ? "'key: value'" : "[config]",
                   nc_scan_rest(s));
      return;
   }
   key[strcspn(key, " \t:")] = '\0';
   s->rest = colon + 1;

   const bool in_test = r->launch != &r->defaults;
   if (in_test && (!strcmp(key, "arg_in") || !strcmp(key, "arg_out")))
      nc_header_read_arg(s, r->launch, !strcmp(key, "arg_out"), &r->total);
   else if (!read_launch_key(r, key) && (in_test || !read_config_key(r, key)))
      nc_scan_fail(s, "unknown key '%.40s' in [%s]", key, in_test ? "test" : "config");
}

static void
begin_test(struct reader *r)
{
   if (util_dynarray_num_elements(&r->header->tests, struct nc_test) == MAX_TESTS)
      nc_scan_fail(&r->s, "more than %u tests", MAX_TESTS);
   r->launch = ralloc_memdup(r->header, &r->defaults, sizeof(r->defaults));
   r->launch->name = NULL;
   nc_append(&r->header->tests, struct nc_test, ((struct nc_test){r->launch, r->s.line}));
}

/* The source runs to the next line that opens a section, and is not scanned. */
static void
read_source(struct reader *r)
{
   struct nc_scanner *s = &r->s;
   const char *start = s->text;
   r->header->source_line = s->next_line;
   for (; *s->text; s->next_line++) {
      const char *line = s->text + strspn(s->text, " \t");
      if (nc_starts_with(line, "[test]") || nc_starts_with(line, "[config]"))
         break;
      s->text += strcspn(s->text, "\n");
      s->text += *s->text == '\n';
   }
   r->header->source = ralloc_strndup(r->header, start, s->text - start);
}

static void
read_section(struct reader *r)
{
   const char *name = nc_scan_rest(&r->s);
   if (!strcmp(name, "[config]")) {
      if (r->launch)
         nc_scan_fail(&r->s, "[config] must come first, and only once");
      r->launch = &r->defaults;
   } else if (!strcmp(name, "[test]")) {
      begin_test(r);
   } else if (!strcmp(name, "[program source]") || !strcmp(name, "[program binary]")) {
      r->header->is_binary = !strcmp(name, "[program binary]");
      read_source(r);
   } else {
      nc_scan_fail(&r->s, "unknown section '%.40s'", name);
   }
}

/* Dimensions that the test does not use get a size of one. */
static void
finish_grid(struct nc_scanner *s, struct nc_launch *launch)
{
   const bool has_local_size = launch->compute.local_size[0];
   for (unsigned i = 0; i < 3; i++) {
      if (i >= launch->compute.dimensions) {
         launch->compute.global_size[i] = 1;
         launch->compute.global_offset[i] = 0;
      }
      if (i >= launch->compute.dimensions || !has_local_size)
         launch->compute.local_size[i] = has_local_size;

      if (!launch->compute.global_size[i] || (has_local_size && !launch->compute.local_size[i])) {
         nc_scan_fail(s, "the test has a size of 0 in dimension %u", i);
      } else if (has_local_size && launch->compute.global_size[i] % launch->compute.local_size[i]) {
         nc_scan_fail(s, "global_size %u is not a multiple of local_size %u",
                      launch->compute.global_size[i], launch->compute.local_size[i]);
      }
   }
}

/* A test without a name takes its kernel's, and the second of one name is "NAME (2)". */
static void
make_name_unique(struct hash_table *uses, struct nc_launch *launch)
{
   const char *name = launch->name ? launch->name : launch->entry;
   launch->name = name;
   while (_mesa_hash_table_search(uses, launch->name)) {
      struct hash_entry *first = _mesa_hash_table_search(uses, name);
      first->data = (void *)((uintptr_t)first->data + 1);
      launch->name = ralloc_asprintf(launch, "%s (%u)", name, (unsigned)(uintptr_t)first->data);
   }
   _mesa_hash_table_insert(uses, launch->name, (void *)1);
}

static void
finish_tests(struct reader *r)
{
   struct hash_table *uses = _mesa_string_hash_table_create(r->s.mem_ctx);
   util_dynarray_foreach(&r->header->tests, struct nc_test, test) {
      r->s.line = test->line;
      if (!test->launch->entry)
         nc_scan_fail(&r->s, "the test has no kernel_name");
      if (r->s.error)
         return;
      finish_grid(&r->s, test->launch);
      make_name_unique(uses, test->launch);
   }
}

/* Doxygen's comments start the same way, so ours is the first that has a section at the start of
 * a line.
 */
static const char *
find_comment(void *mem_ctx, const char *text, unsigned *line)
{
   for (const char *start = strstr(text, "/*!"); start;) {
      const char *end = strstr(start + 3, "*/");
      char *body = ralloc_strndup(mem_ctx, start + 3, end ? (size_t)(end - start - 3) : SIZE_MAX);
      struct nc_scanner s = nc_scanner(body, body, 1);
      while (nc_scan_line(&s)) {
         const char *first = nc_scan_rest(&s);
         if (!nc_starts_with(first, "[config]") && !nc_starts_with(first, "[test]"))
            continue;

         for (const char *c = text; c < start; c++)
            *line += *c == '\n';
         if (body[strlen(body) - 1] == '!')
            body[strlen(body) - 1] = '\0';
         return body;
      }
      ralloc_free(body);
      start = end ? strstr(end, "/*!") : NULL;
   }
   return "";
}

struct nc_header *
nc_header_read(void *mem_ctx, const char *text, enum nc_format format, const char *folder)
{
   struct nc_header *header = rzalloc(mem_ctx, struct nc_header);
   header->flags = header->extensions = header->tests = nc_array(header);

   void *scratch = ralloc_context(NULL);
   unsigned line = 1;
   if (format != NC_FORMAT_PROGRAM_TEST)
      text = find_comment(scratch, text, &line);

   struct reader r = {
      .s = nc_scanner(scratch, text, line),
      .header = header,
      .folder = folder,
      .defaults = {.entry = format == NC_FORMAT_GLSL ? "main" : NULL,
                   .compute.dimensions = 1,
                   .compute.global_size = {1}},
   };
   while (nc_scan_line(&r.s)) {
      if (r.s.rest[0] == '[')
         read_section(&r);
      else
         read_key(&r);
   }
   if (format == NC_FORMAT_PROGRAM_TEST && !header->source == !header->source_file)
      nc_scan_fail(&r.s, "there must be either a program_source_file or a [program source]");
   finish_tests(&r);

   header->error = ralloc_strdup(header, r.s.error);
   ralloc_free(scratch);
   return header;
}

const char *
nc_header_refusal(struct nc_header *header, const struct nc_caps *caps)
{
   if (header->expect_build_failure)
      return "its header expects the build to fail";
   if (header->is_binary)
      return "its program is a binary for some device";
   if (header->other_device)
      return ralloc_asprintf(header, "it is only for devices that match '%.200s'",
                             header->other_device);
   if (header->needs_images && !caps->images)
      return "the target has no images";
   if (header->min_version > 12 && header->min_version < 30 && !caps->generic_pointers)
      return "the target has no generic pointers, which OpenCL C 2.0 needs";

   util_dynarray_foreach(&header->extensions, const char *, name) {
      if (!nc_has_cl_extension(header, caps, *name))
         return ralloc_asprintf(header, "the target has no %.200s", *name);
   }
   return NULL;
}
