/* SPDX-License-Identifier: MIT */

/* This is a stored format, so its records are spelled out here and do not follow struct nc_result.
 * Each has a fixed part, of which some bytes are unused, and then its strings.
 */

#include "fuzz/campaign/campaign_log.h"

#include "report/baseline.h"
#include "report/finding_folder.h"

#include "util/blob.h"

enum {
   ENTRY_RUN,
   ENTRY_REDUCTION
};
enum {
   ITEM_FINDING,
   ITEM_FAULT,
   ITEM_PASS,
   ITEM_NOT_COMPARED,
   ITEM_STEP,
   ITEM_END
};

#define RECIPE_SIZE 40
static_assert(sizeof(struct nc_recipe) == RECIPE_SIZE, "the log stores a recipe as it is");

/* Either writes or reads, so that each record is described once. */
struct codec {
   struct blob *writer;
   struct blob_reader *reader;
   void *mem_ctx;
};

static void
bytes(const struct codec *c, void *value, size_t size)
{
   if (c->writer)
      blob_write_bytes(c->writer, value, size);
   else
      blob_copy_bytes(c->reader, value, size);
}
#define field(c, member) bytes(c, &(member), sizeof(member))

static void
unused(const struct codec *c, size_t size)
{
   for (uint8_t zero = 0; size; size--)
      field(c, zero);
}

static void
flag(const struct codec *c, bool *value)
{
   uint8_t byte = *value;
   field(c, byte);
   *value = byte;
}

/* One case's counts are stored in 32 bits. */
static uint32_t
counter(const struct codec *c, uint32_t value)
{
   field(c, value);
   return value;
}

static void
string(const struct codec *c, const char **text)
{
   if (c->writer) {
      blob_write_string(c->writer, *text);
      return;
   }
   const char *read = c->reader->overrun ? NULL : blob_read_string(c->reader);
   *text = ralloc_strdup(c->mem_ctx, read ? read : "");
}

/* A finding's check is known by the start of its signature. */
static void
code_finding(const struct codec *c, void *item)
{
   struct nc_finding *f = item;
   const char **const strings[] = {&f->signature, &f->pass,    &f->step,   &f->location,
                                   &f->chain,     &f->message, &f->detail, &f->launch};
   unused(c, 72);
   for (unsigned i = 0; i < ARRAY_SIZE(strings); i++)
      string(c, strings[i]);
   if (c->writer)
      return;

   while (f->check < NC_NUM_CHECKS &&
          strncmp(f->signature, nc_checks[f->check].name, strlen(nc_checks[f->check].name)) != 0)
      f->check++;
   c->reader->overrun |= f->check == NC_NUM_CHECKS || !nc_is_signature(f->signature);
}

static void
code_fault(const struct codec *c, void *item)
{
   struct nc_input_ub *fault = item;
   unused(c, 16);
   flag(c, &fault->invented_inputs);
   unused(c, 7);
   string(c, &fault->kind);
   string(c, &fault->message);
}

/* Two counts of one pass in one case share the room of one. */
static void
two_counters(const struct codec *c, uint64_t *low, uint64_t *high)
{
   const uint32_t both = counter(c, MIN2(*low, UINT16_MAX) | MIN2(*high, UINT16_MAX) << 16);
   *low = both & UINT16_MAX;
   *high = both >> 16;
}

static void
code_pass(const struct codec *c, void *item)
{
   struct nc_pass_count *count = item;
   count->analysed = counter(c, count->analysed);
   count->tested = counter(c, count->tested);
   /* An older log may have an address here. */
   if (count->analysed > UINT16_MAX || count->tested > count->analysed)
      count->analysed = count->tested = 0;
   count->steps = counter(c, count->steps);
   count->changed = counter(c, count->changed);
   two_counters(c, &count->compared, &count->partial);
   two_counters(c, &count->left_out, &count->proved);
   field(c, count->seconds);
   string(c, &count->pass);
}

static uint32_t
code_counted_text(const struct codec *c, const char **text, uint32_t count)
{
   unused(c, 8);
   field(c, count);
   unused(c, 4);
   string(c, text);
   return count;
}

static void
code_tally(const struct codec *c, void *item)
{
   struct nc_tally *tally = item;
   tally->count = code_counted_text(c, &tally->reason, tally->count);
}

static void
code_step(const struct codec *c, void *item)
{
   struct nc_step_mark *mark = item;
   mark->instructions = code_counted_text(c, &mark->step, mark->instructions);
}

#define LIST(member, type, code)                                                                   \
   {                                                                                               \
      offsetof(struct nc_result, member), sizeof(type), code                                       \
   }

static const struct {
   size_t offset, size;
   void (*code)(const struct codec *c, void *item);
} lists[ITEM_END] = {
   [ITEM_FINDING] = LIST(findings, struct nc_finding, code_finding),
   [ITEM_FAULT] = LIST(faults, struct nc_input_ub, code_fault),
   [ITEM_PASS] = LIST(passes, struct nc_pass_count, code_pass),
   [ITEM_NOT_COMPARED] = LIST(not_compared, struct nc_tally, code_tally),
   [ITEM_STEP] = LIST(history, struct nc_step_mark, code_step),
};

static struct util_dynarray *
list_of(struct nc_result *result, unsigned list)
{
   return (struct util_dynarray *)((char *)result + lists[list].offset);
}

static void
code_result(const struct codec *c, struct nc_result *result)
{
   unused(c, 8);
   field(c, result->status);
   unused(c, 12);
   flag(c, &result->own_failure);
   unused(c, 1);
   uint16_t partial = MIN2(result->partial, UINT16_MAX);
   field(c, partial);
   result->partial = partial;
   field(c, result->steps);
   field(c, result->changed);
   field(c, result->compared);
   field(c, result->seconds);
   unused(c, 144);

   const char **const strings[] = {&result->name, &result->reason, &result->target, &result->path,
                                   &result->entry};
   for (unsigned i = 0; i < ARRAY_SIZE(strings); i++)
      string(c, strings[i]);
}

static void
write_result(struct blob *blob, struct nc_result result)
{
   const struct codec c = {.writer = blob};
   code_result(&c, &result);
   for (unsigned list = 0; list < ITEM_END; list++) {
      const struct util_dynarray *items = list_of(&result, list);
      for (size_t at = 0; at < items->size; at += lists[list].size) {
         blob_write_uint8(blob, list);
         lists[list].code(&c, (char *)items->data + at);
      }
   }
   blob_write_uint8(blob, ITEM_END);
}

static struct nc_result *
read_result(void *mem_ctx, struct blob_reader *reader)
{
   struct nc_result *result = nc_result_create(mem_ctx, NULL);
   const struct codec c = {.reader = reader, .mem_ctx = result};
   code_result(&c, result);

   unsigned list;
   while ((list = blob_read_uint8(reader)) < ITEM_END && !reader->overrun) {
      void *item = util_dynarray_grow_bytes(list_of(result, list), 1, lists[list].size);
      lists[list].code(&c, memset(item, 0, lists[list].size));
   }
   util_dynarray_foreach(&result->passes, struct nc_pass_count, count)
      result->proved += count->proved;
   reader->overrun |= list != ITEM_END || result->status >= NC_NUM_STATUSES || !*result->name;
   return result;
}

void
nc_log_entry_write(struct blob *blob, const struct nc_log_entry *entry)
{
   blob_write_uint64(blob, entry->result ? ENTRY_RUN : ENTRY_REDUCTION);
   if (entry->result) {
      blob_write_uint64(blob, entry->run);
      blob_write_bytes(blob, &entry->recipe, RECIPE_SIZE);
      write_result(blob, *entry->result);
   } else {
      blob_write_string(blob, entry->signature);
      nc_reduction_pack(blob, entry->reduction);
   }
   blob_align(blob, sizeof(uint64_t));
}

bool
nc_log_entry_read(void *mem_ctx, struct blob_reader *reader, struct nc_log_entry *entry)
{
   *entry = (struct nc_log_entry){0};
   const uint64_t type = blob_read_uint64(reader);
   if (reader->overrun)
      return false;
   if (type == ENTRY_RUN) {
      entry->run = blob_read_uint64(reader);
      blob_copy_bytes(reader, &entry->recipe, RECIPE_SIZE);
      entry->result = read_result(mem_ctx, reader);
      return !reader->overrun;
   }

   entry->signature = blob_read_string(reader);
   entry->reduction = nc_reduction_unpack(reader);
   return type == ENTRY_REDUCTION && !reader->overrun &&
          (!entry->reduction.reproducer ||
           nc_is_finding_path(entry->reduction.reproducer, entry->signature));
}
