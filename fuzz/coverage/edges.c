/* SPDX-License-Identifier: MIT */

/* The compiler puts a call to __sanitizer_cov_trace_pc() in every basic block, and the address that
 * it returns to tells which. An edge is a pair of blocks that ran one after the other.
 *
 * It also reports the operands of each comparison. A mistake at a boundary shows only when they are
 * equal or next to each other, and cases of a switch may share a block, so those count as well.
 */

#include "fuzz/coverage/edges.h"

#include <errno.h>
#include <jansson.h>
#include <unistd.h>

#include "support/file.h"
#include "support/tool.h"

/* Where Meson puts it in a build folder. */
#define SCRIPT "fuzz/relink.py"

/* No call is shorter. */
#define CALL_SIZE 4
/* A comparison further than this from the start of a block is taken to be in a header. */
#define MAX_BLOCK_BYTES 160

static struct {
   json_t *lines, *sources;
   uintptr_t start, size; /* of the code that has the blocks */
   uint16_t *numbers;     /* for each CALL_SIZE bytes of that, a block's number plus one, or 0 */
} table;

static struct nc_focus_coverage *recording;
static uint32_t previous;

static void
mark(BITSET_WORD *set, uint32_t bit) // NOLINT(readability-non-const-parameter)
{
   if (!BITSET_TEST(set, bit))
      __atomic_fetch_or(&set[BITSET_BITWORD(bit)], BITSET_BIT(bit), __ATOMIC_RELAXED);
}

/* Weak, as libFuzzer has one too. */
void __sanitizer_cov_trace_pc(void) __attribute__((weak)); // NOLINT

void
__sanitizer_cov_trace_pc(void) // NOLINT
{
   const uintptr_t offset = (uintptr_t)__builtin_return_address(0) - table.start;
   if (!recording || offset >= table.size || !table.numbers[offset / CALL_SIZE])
      return;

   const uint32_t block = table.numbers[offset / CALL_SIZE] - 1;
   const uint32_t edge = (previous * NC_MAX_BLOCKS + block) * 0x9e3779b97f4a7c15 >> 40;
   mark(recording->blocks, block);
   mark(recording->features, edge % NC_FOCUS_FEATURES);
   previous = block;
}

static void
mark_outcome(const void *caller, uint64_t outcome)
{
   const uintptr_t offset = (uintptr_t)caller - table.start;
   if (!recording || offset >= table.size)
      return;
   for (uintptr_t back = 0; back <= MIN2(offset, MAX_BLOCK_BYTES); back += CALL_SIZE) {
      if (table.numbers[(offset - back) / CALL_SIZE]) {
         const uint32_t feature = (offset << 24 ^ outcome) * 0x9e3779b97f4a7c15 >> 40;
         mark(recording->features, feature % NC_FOCUS_FEATURES);
         return;
      }
   }
}

// NOLINTBEGIN
#define ON_COMPARISON(name, type)                                                                  \
   void __sanitizer_cov_trace_##name(type a, type b) __attribute__((weak));                        \
   void __sanitizer_cov_trace_##name(type a, type b)                                               \
   {                                                                                               \
      if (a == b || a + 1 == b || a == b + 1)                                                      \
         mark_outcome(__builtin_return_address(0), (a >= b) + (a > b));                            \
   }

ON_COMPARISON(cmp1, uint8_t)
ON_COMPARISON(cmp2, uint16_t)
ON_COMPARISON(cmp4, uint32_t)
ON_COMPARISON(cmp8, uint64_t)
ON_COMPARISON(const_cmp1, uint8_t)
ON_COMPARISON(const_cmp2, uint16_t)
ON_COMPARISON(const_cmp4, uint32_t)
ON_COMPARISON(const_cmp8, uint64_t)
ON_COMPARISON(cmpf, float)
ON_COMPARISON(cmpd, double)

/* `cases` has their number, their size in bits, and then the values. */
void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *cases) __attribute__((weak));

void
__sanitizer_cov_trace_switch(uint64_t value, const uint64_t *cases)
{
   for (uint64_t i = 0; i < cases[0]; i++) {
      if (cases[2 + i] == value)
         mark_outcome(__builtin_return_address(0), i);
   }
}
// NOLINTEND

void
nc_edges_record(struct nc_focus_coverage *coverage)
{
   recording = coverage;
}

/* The table gives each block's distance from the callback. */
static const char *
read_table(const char *path, const char *pass)
{
   json_t *root = json_load_file(path, 0, NULL), *blocks, *lines, *block;
   const char *its_pass = NULL;
   if (json_unpack(root, "{s?s so so}", "pass", &its_pass, "blocks", &blocks, "lines", &lines) ||
       (its_pass && (!pass || strcmp(its_pass, pass) != 0)) || !json_array_size(blocks)) {
      json_decref(root);
      return "this program was linked for another pass";
   }
   if (json_array_size(blocks) > NC_MAX_BLOCKS) {
      json_decref(root);
      return "the pass has too many basic blocks";
   }

   size_t i;
   json_int_t first = INT64_MAX, last = INT64_MIN;
   json_array_foreach(blocks, i, block) {
      first = MIN2(first, json_integer_value(block));
      last = MAX2(last, json_integer_value(block));
   }
   table.start = (uintptr_t)__sanitizer_cov_trace_pc + first;
   table.size = last - first + 1;
   table.numbers = calloc(table.size / CALL_SIZE + 1, sizeof(*table.numbers));
   json_array_foreach(blocks, i, block)
      table.numbers[(json_integer_value(block) - first) / CALL_SIZE] = i + 1;
   table.lines = json_incref(lines);
   table.sources = json_incref(json_object_get(root, "sources"));
   json_decref(root);
   return NULL;
}

static const char *
find_build_folder(void *mem_ctx, const char *program)
{
   for (const char *folder = nc_path_folder(mem_ctx, program); strlen(folder) > 1;
        folder = nc_path_folder(mem_ctx, folder)) {
      if (access(nc_path_join(mem_ctx, folder, "build.ninja"), F_OK) == 0)
         return access(nc_path_join(mem_ctx, folder, SCRIPT), F_OK) == 0 ? folder : NULL;
   }
   return NULL;
}

const char *
nc_edges_start(void *mem_ctx, const char *pass, const char *command, char *const *arguments)
{
   char program[PATH_MAX];
   if (!realpath("/proc/self/exe", program))
      return pass ? "this program has been replaced" : NULL;
   const char *path = ralloc_asprintf(mem_ctx, "%s.blocks", program);
   if (access(path, F_OK) == 0)
      return read_table(path, pass);
   if (!pass)
      return NULL;

   const char *build = find_build_folder(mem_ctx, program);
   if (!build)
      return "it takes a nircheck that is in its build directory, and not an installed one";

   struct util_dynarray words = nc_array(mem_ctx);
   nc_add_words(&words, "python3", "-B", nc_path_join(mem_ctx, build, SCRIPT), build, program, pass,
                command, NULL);
   for (; *arguments; arguments++)
      nc_add_words(&words, *arguments, NULL);
   nc_append(&words, const char *, NULL);
   execvp("python3", words.data);
   return ralloc_asprintf(mem_ctx, "python3: %s", strerror(errno));
}

bool
nc_edges_have_table(void)
{
   return table.lines;
}

void
nc_edges_list_lines(const BITSET_WORD *blocks, struct nc_summary *summary)
{
   size_t i, j;
   json_t *row, *numbers, *number;
   json_array_foreach(table.lines, i, row) {
      struct nc_line line = {0};
      if (json_unpack(row, "[ssio]", &line.file, &line.function, &line.number, &numbers))
         continue;
      json_unpack(table.sources, "{s{s[is]}}", line.file, line.function, &line.source_line,
                  &line.source);
      json_array_foreach(numbers, j, number)
         line.ran |= BITSET_TEST(blocks, (size_t)json_integer_value(number) % NC_MAX_BLOCKS);
      nc_summary_add_line(summary, line);
   }
}
