/* SPDX-License-Identifier: MIT */

#include "runner/result.h"

#include "runner/signature.h"

#include "util/blob.h"

const char *const nc_status_names[NC_NUM_STATUSES] = {
   [NC_PASS] = "Pass",
   [NC_FAIL] = "Fail",
   [NC_CRASH] = "Crash",
   [NC_TIMEOUT] = "Timeout",
   [NC_SKIP] = "Skip",
   [NC_BAD_INPUT] = "BadInput",
   [NC_EXPECTED_FAIL] = "ExpectedFail",
   [NC_UNEXPECTED_PASS] = "UnexpectedPass",
   [NC_FLAKE] = "Flake",
   [NC_WARN] = "Warn",
   [NC_MISSING] = "Missing",
};

/* Packing copies a record whole, and then the strings that it points to. */
struct layout {
   size_t size;
   unsigned num_strings;
   size_t strings[8]; /* offsets */
};

#define LAYOUT(type, ...)                                                                          \
   {                                                                                               \
      sizeof(type), ARRAY_SIZE(((size_t[]){__VA_ARGS__})),                                         \
      {                                                                                            \
         __VA_ARGS__                                                                               \
      }                                                                                            \
   }
#define RESULT(field) offsetof(struct nc_result, field)
#define FINDING(field) offsetof(struct nc_finding, field)

static const struct layout result_layout = LAYOUT(struct nc_result, RESULT(name), RESULT(reason),
                                                  RESULT(target), RESULT(path), RESULT(entry));

static const struct {
   size_t offset;
   struct layout layout;
} lists[NC_NUM_LISTS] = {
   [NC_LIST_FINDINGS] = {RESULT(findings),
                         LAYOUT(struct nc_finding, FINDING(signature), FINDING(pass), FINDING(step),
                                FINDING(location), FINDING(chain), FINDING(message),
                                FINDING(detail), FINDING(launch))},
   [NC_LIST_FAULTS] = {RESULT(faults),
                       LAYOUT(struct nc_input_ub, offsetof(struct nc_input_ub, kind),
                              offsetof(struct nc_input_ub, message))},
   [NC_LIST_PASSES] = {RESULT(passes),
                       LAYOUT(struct nc_pass_count, offsetof(struct nc_pass_count, pass))},
   [NC_LIST_NOT_COMPARED] = {RESULT(not_compared),
                             LAYOUT(struct nc_tally, offsetof(struct nc_tally, reason))},
   [NC_LIST_HISTORY] = {RESULT(history),
                        LAYOUT(struct nc_step_mark, offsetof(struct nc_step_mark, step))},
};

static struct util_dynarray *
list_of(const struct nc_result *result, enum nc_result_list list)
{
   return (struct util_dynarray *)((const char *)result + lists[list].offset);
}

static void
init_lists(struct nc_result *result)
{
   for (unsigned list = 0; list < NC_NUM_LISTS; list++)
      util_dynarray_init(list_of(result, list), result);
}

struct nc_result *
nc_result_create(void *mem_ctx, const char *name)
{
   struct nc_result *result = rzalloc(mem_ctx, struct nc_result);
   result->name = ralloc_strdup(result, name ? name : "");
   result->reason = result->target = result->path = result->entry = "";
   init_lists(result);
   return result;
}

void
nc_result_warn_if_not_compared(struct nc_result *result, unsigned checks)
{
   if (result->status != NC_PASS || !(checks & NC_RUNNING_CHECKS) || !result->changed ||
       result->compared)
      return;

   struct nc_tally commonest = {"no check ran the shader", 0};
   util_dynarray_foreach(&result->not_compared, struct nc_tally, tally) {
      if (tally->count > commonest.count)
         commonest = *tally;
   }
   result->status = NC_WARN;
   result->reason = ralloc_asprintf(result, "no step was compared: %s", commonest.reason);
}

const struct nc_finding *
nc_result_find(const struct nc_result *result, const char *signature)
{
   const struct nc_finding *covered = NULL;
   util_dynarray_foreach(&result->findings, struct nc_finding, finding) {
      if (!strcmp(signature, finding->signature))
         return finding;
      if (!covered && nc_signature_covers(signature, finding->signature))
         covered = finding;
   }
   return covered;
}

static void
pack_record(struct blob *blob, const struct layout *layout, const void *record)
{
   blob_write_bytes(blob, record, layout->size);
   for (unsigned i = 0; i < layout->num_strings; i++) {
      const char *string = *(const char *const *)((const char *)record + layout->strings[i]);
      blob_write_string(blob, string ? string : "");
   }
}

static void
unpack_record(linear_ctx *strings, struct blob_reader *reader, const struct layout *layout,
              void *record)
{
   blob_copy_bytes(reader, record, layout->size);
   for (unsigned i = 0; i < layout->num_strings; i++) {
      const char *string = blob_read_string(reader);
      *(const char **)((char *)record + layout->strings[i]) =
         string && *string ? linear_strdup(strings, string) : "";
   }
}

void
nc_result_pack_item(struct blob *blob, enum nc_result_list list, const void *item)
{
   blob_write_uint8(blob, list);
   pack_record(blob, &lists[list].layout, item);
}

void
nc_result_unpack_items(struct nc_result *result, struct blob_reader *reader)
{
   linear_ctx *strings = linear_context(result);
   while (reader->current < reader->end) {
      const unsigned list = blob_read_uint8(reader);
      if (list >= NC_NUM_LISTS)
         return;
      const struct layout *layout = &lists[list].layout;
      unpack_record(strings, reader, layout,
                    util_dynarray_grow_bytes(list_of(result, list), 1, layout->size));
   }
}

void
nc_result_pack(struct blob *blob, const struct nc_result *result)
{
   pack_record(blob, &result_layout, result);
   for (unsigned list = 0; list < NC_NUM_LISTS; list++) {
      const struct util_dynarray *items = list_of(result, list);
      for (size_t at = 0; at < items->size; at += lists[list].layout.size)
         nc_result_pack_item(blob, list, (const char *)items->data + at);
   }
   blob_write_uint8(blob, NC_NUM_LISTS);
}

struct nc_result *
nc_result_unpack(void *mem_ctx, struct blob_reader *reader)
{
   struct nc_result *result = rzalloc(mem_ctx, struct nc_result);
   unpack_record(linear_context(result), reader, &result_layout, result);
   init_lists(result);
   nc_result_unpack_items(result, reader);
   return result;
}

enum nc_status
nc_status_for(enum nc_check_id check)
{
   return check == NC_CHECK_CRASH ? NC_CRASH : check == NC_CHECK_HANG ? NC_TIMEOUT : NC_FAIL;
}
