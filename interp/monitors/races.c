/* SPDX-License-Identifier: MIT */

/* Finds data races, by keeping with each word who has used it and how.
 *
 * Two accesses race if one stores, not both are atomic, and neither happens before the other. A
 * store after a load needs only a control barrier: no pass moves either across one, and
 * nir_opt_barrier_modes takes the modes off a barrier at the top of a loop.
 */

#include "interp/monitors/races.h"

#include "interp/monitors/happens_before.h"
#include "interp/monitors/monitor.h"
#include "interp/random.h"

#include "util/hash_table.h"

#define WORD_SIZE 4

/* A kind of access is made of these bits. */
#define STORE 1u
#define ATOMIC 2u
#define NUM_KINDS 4

struct stamp {
   struct nc_epoch epoch; /* zeros if there was no access */
   uint32_t op;
};

/* Of many accesses that are not ordered among themselves, the first and the last are kept. Whoever
 * comes next is not both of them.
 */
struct uses {
   struct stamp first, last;
};

struct nc_shadow {
   bool by_byte;                 /* some access to the page was not to whole words */
   struct uses *uses[NUM_KINDS]; /* for each word or byte; NULL until there is one of that kind */
};

/* One access, on one word or byte at a time. */
struct probe {
   struct nc_invocation *inv;
   const struct nc_access *access;
   struct nc_region *region;
   enum nc_memory_class memory;
   unsigned kind;
   struct stamp now;
   bool logs;
   uint32_t start;        /* of the access, in its region */
   uint32_t offset, size; /* of the word or byte */
};

static uint64_t
byte_key(const struct nc_region *region, uint32_t offset, struct stamp load)
{
   const uint64_t parts[] = {region->address, offset, load.epoch.invocation, load.epoch.count,
                             load.op};
   return XXH64(parts, sizeof(parts), 0);
}

static const char *
kind_name(unsigned kind)
{
   static const char *const names[] = {"a load", "a store", "an atomic load", "an atomic"};
   return names[kind];
}

static char *
describe(const struct probe *probe, unsigned kind, struct stamp earlier, enum nc_order order)
{
   static const char *const classes[] = {"shared memory", "buffers", "images"};
   const struct nc_machine *machine = probe->inv->machine;
   const struct nc_resolved_address *resolved = probe->access->resolved;
   const bool same = earlier.epoch.invocation - machine->first_invocation < machine->group_size;
   char *text = ralloc_asprintf(
      machine->run, "%s at %s races with %s by local invocation %u of %s workgroup",
      kind_name(probe->kind),
      nc_describe_address(probe->inv, resolved, probe->offset - resolved->offset), kind_name(kind),
      (earlier.epoch.invocation - 1) % machine->group_size, same ? "the same" : "another");
   if (order == NC_ORDERED_IN_EXECUTION)
      ralloc_asprintf_append(&text, ", as no barrier between them orders %s",
                             classes[probe->memory]);
   return text;
}

/* Returns its number in the log. */
static unsigned
log_race(const struct probe *probe, unsigned kind, struct stamp earlier, enum nc_order order)
{
   struct nc_run *run = probe->inv->machine->run;
   if (!run->race_log) {
      run->race_log = rzalloc(run, struct nc_race_log);
      run->race_log->loaded_bytes = _mesa_hash_table_u64_create(run->race_log);
   }

   struct nc_race_log *log = run->race_log;
   struct nc_race race = {.fault.instr = probe->inv->current->instr,
                          .earlier = nc_op_instr(run->program, earlier.op),
                          .memory = probe->memory,
                          .is_unfenced = order == NC_ORDERED_IN_EXECUTION,
                          .of_stores = kind & probe->kind & STORE};
   for (unsigned i = 0; i < log->count; i++) {
      if (log->races[i].fault.instr == race.fault.instr && log->races[i].earlier == race.earlier)
         return i;
   }
   if (log->count == NC_MAX_RACES && (!race.of_stores || log->races[log->count - 1].of_stores))
      return log->count - 1;

   race.fault.what = describe(probe, kind, earlier, order);
   nc_invocation_id(probe->inv, race.fault.invocation);
   log->count += log->count < NC_MAX_RACES;
   log->races[log->count - 1] = race;
   return log->count - 1;
}

static void
log_load(const struct probe *probe, struct stamp load, unsigned race)
{
   struct hash_table_u64 *bytes = probe->inv->machine->run->race_log->loaded_bytes;
   for (uint32_t i = 0; i < probe->size; i++) {
      const uint64_t key = byte_key(probe->region, probe->offset + i, load);
      const uintptr_t races = (uintptr_t)_mesa_hash_table_u64_search(bytes, key);
      _mesa_hash_table_u64_insert(bytes, key, (void *)(races | BITFIELD_BIT(race)));
   }
}

/* Many invocations may store one value to one address: every order gives the same. In a log, bits
 * that either store leaves undefined do not count, unless a perturbed run finds them to hang on
 * floats.
 */
static bool
changes_memory(const struct probe *probe)
{
   const struct nc_value old = nc_region_read(probe->region, probe->offset, probe->size);
   const struct nc_value *stored = probe->access->value;
   const unsigned shift = 8 * (probe->offset - probe->start);
   const uint64_t bits = old.bits ^ (stored->bits >> shift), undefined = stored->undefined >> shift;
   if (nc_provenance_cause(MAX2(old.provenance, stored->provenance)) >= NC_CAUSE_UNBOUNDED)
      return true;
   const uint64_t changed =
      (bits & ~(old.undefined | undefined)) | (probe->logs ? 0 : old.undefined ^ undefined);
   return changed & nc_mask(8 * probe->size);
}

/* Shared memory starts afresh with each workgroup. */
static inline enum nc_order
order_of(const struct probe *probe, struct stamp earlier)
{
   const struct nc_machine *machine = probe->inv->machine;
   const uint32_t other = earlier.epoch.invocation;
   if (!other || other == probe->now.epoch.invocation ||
       (probe->memory == NC_MEMORY_SHARED &&
        other - machine->first_invocation >= machine->group_size))
      return NC_ORDERED;
   return nc_order_of(probe->inv, earlier.epoch);
}

static void
report(const struct probe *probe, unsigned kind, struct stamp earlier, enum nc_order order)
{
   const bool both_store = kind & probe->kind & STORE;
   if ((order == NC_ORDERED_IN_EXECUTION && !(kind & STORE)) ||
       (both_store && !changes_memory(probe)))
      return;

   struct nc_run *run = probe->inv->machine->run;
   if (probe->logs) {
      if (run->unfenced & BITFIELD_BIT(probe->memory))
         return;
      const unsigned race = log_race(probe, kind, earlier, order);
      if (!both_store)
         log_load(probe, kind & STORE ? probe->now : earlier, race);
      return;
   }

   const enum nc_fault_kind fault = order == NC_UNORDERED ? NC_FAULT_RACE : NC_FAULT_MISSING_FENCE;
   run->unfenced |= order == NC_UNORDERED ? 0 : BITFIELD_BIT(probe->memory);
   if (!nc_has_fault(probe->inv, fault))
      nc_fault(probe->inv, fault, probe->inv->current->instr, 0, "%s",
               describe(probe, kind, earlier, order));
}

static inline void
check(const struct probe *probe, unsigned kind, struct stamp earlier)
{
   const enum nc_order order = order_of(probe, earlier);
   if (unlikely(order != NC_ORDERED))
      report(probe, kind, earlier, order);
}

/* A later access that is ordered after this one is ordered after what this one replaces. */
static inline void
record(const struct probe *probe, struct uses *uses)
{
   const enum nc_order enough = probe->kind & STORE ? NC_ORDERED : NC_ORDERED_IN_EXECUTION;
   if (probe->kind == STORE || order_of(probe, uses->first) >= enough)
      uses->first = probe->now;
   else
      uses->last = probe->now;
}

static struct uses *
new_uses(const struct probe *probe, bool by_byte)
{
   return linear_zalloc_array(probe->region->pool->arena, struct uses,
                              by_byte ? NC_PAGE_SIZE : NC_PAGE_SIZE / WORD_SIZE);
}

static void
split_words(const struct probe *probe, struct nc_shadow *shadow)
{
   shadow->by_byte = true;
   for (unsigned kind = 0; kind < NUM_KINDS; kind++) {
      const struct uses *words = shadow->uses[kind];
      shadow->uses[kind] = words ? new_uses(probe, true) : NULL;
      for (unsigned i = 0; words && i < NC_PAGE_SIZE; i++)
         shadow->uses[kind][i] = words[i / WORD_SIZE];
   }
}

/* A narrow store may be lowered to these, on a word whose other bytes are somebody else's. */
static bool
touches_only_what_it_changes(const nir_intrinsic_instr *intr)
{
   const nir_atomic_op op = nir_intrinsic_atomic_op(intr);
   return op == nir_atomic_op_iand || op == nir_atomic_op_ior || op == nir_atomic_op_cmpxchg;
}

static inline void
track(struct probe *probe, uint32_t first, uint32_t end, bool only_changes)
{
   /* For each kind, a bit for each that it conflicts with. */
   static const uint8_t conflicts[NUM_KINDS] = {0xa, 0xf, 0x2, 0x3};
   const bool by_byte = only_changes || (first | end) % WORD_SIZE;

   for (probe->offset = first; probe->offset < end; probe->offset += probe->size) {
      struct nc_page *page = nc_region_page(probe->region, probe->offset);
      if (unlikely(!page->shadow))
         page->shadow = linear_zalloc(probe->region->pool->arena, struct nc_shadow);
      struct nc_shadow *shadow = page->shadow;
      if (unlikely(by_byte && !shadow->by_byte))
         split_words(probe, shadow);

      probe->size = shadow->by_byte ? 1 : WORD_SIZE;
      if (unlikely(only_changes) && !changes_memory(probe))
         continue;

      const unsigned at = probe->offset % NC_PAGE_SIZE >> (shadow->by_byte ? 0 : 2);
      u_foreach_bit(kind, conflicts[probe->kind]) {
         if (shadow->uses[kind]) {
            check(probe, kind, shadow->uses[kind][at].first);
            check(probe, kind, shadow->uses[kind][at].last);
         }
      }
      if (unlikely(!shadow->uses[probe->kind]))
         shadow->uses[probe->kind] = new_uses(probe, shadow->by_byte);
      record(probe, &shadow->uses[probe->kind][at]);
   }
}

static void
change_racy_bytes(const struct probe *probe, uint32_t first, uint32_t end,
                  const struct nc_racy_loads *loads)
{
   struct nc_value *value = probe->access->value;
   for (uint32_t offset = first; offset < end; offset++) {
      const uintptr_t races = (uintptr_t)_mesa_hash_table_u64_search(
         loads->log->loaded_bytes, byte_key(probe->region, offset, probe->now));
      const uint64_t byte = races & loads->races ? 0xffull << 8 * (offset - probe->start) : 0;
      value->bits = loads->zeros ? value->bits & ~byte : value->bits ^ byte;
   }
   if (probe->inv->current->bit_size == 1)
      value->bits &= 1;
}

static inline enum nc_memory_class
class_of(const struct nc_machine *machine, const struct nc_region *region)
{
   if (region->kind == NC_REGION_SHARED)
      return NC_MEMORY_SHARED;
   if (region->kind == NC_REGION_GROUP_OUTPUT)
      return NC_MEMORY_OUTPUT;
   return region->arg >= 0 && nc_arg_at(machine, region->arg)->kind == NC_ARG_IMAGE
             ? NC_MEMORY_IMAGE
             : NC_MEMORY_BUFFER;
}

static void
watch(struct nc_invocation *inv, const struct nc_access *access, bool logs)
{
   const struct nc_decoded_instr *decoded = inv->current;
   struct nc_region *region = access->resolved->region;
   uint32_t first;
   const unsigned size = nc_accessed_bytes(access, &first);
   /* A preamble runs before the first workgroup, and for all of them. A helper invocation only
    * loads, and what it computes is dropped.
    */
   if (!size || !inv->machine->first_invocation || inv->is_helper)
      return;

   const enum nc_memory_class memory = class_of(inv->machine, region);
   const struct nc_pointer *pointer = decoded->pointers[!access->is_store && decoded->pointers[1]];
   struct probe probe = {
      .inv = inv,
      .access = access,
      .region = region,
      .memory = memory,
      .kind = (access->is_store ? STORE : 0) | (decoded->atomic ? ATOMIC : 0),
      .now = {nc_begin_access(inv, memory, pointer ? pointer->deref->modes : 0,
                              decoded->reorderable),
              decoded->op},
      .logs = logs,
      .start = access->resolved->offset + access->skip,
   };

   /* A read-modify-write counts as its store. In a first shader its load counts too if the result
    * is used, since a pass may leave only that.
    */
   const bool updates = decoded->atomic && nir_intrinsic_has_atomic_op(decoded->intr);
   const struct nc_racy_loads *loads = inv->machine->options.racy_loads;
   if (unlikely(loads)) {
      if (!access->is_store && !updates)
         change_racy_bytes(&probe, first, first + size, loads);
   } else if (access->is_store || !updates || (!logs && !nir_def_is_unused(&decoded->intr->def))) {
      track(&probe, first, first + size,
            updates && access->is_store && touches_only_what_it_changes(decoded->intr));
   }
   if (decoded->atomic)
      nc_order_atomic(inv, region, first, access->is_store);
}

static inline bool
is_common_memory(const struct nc_region *region)
{
   return region && !region->read_only && region->kind != NC_REGION_PRIVATE &&
          region->kind != NC_REGION_INPUT && region->kind != NC_REGION_OUTPUT;
}

static void
fault_on_race(struct nc_invocation *inv, const struct nc_access *access)
{
   if (is_common_memory(access->resolved->region) && !nc_has_fault(inv, NC_FAULT_RACE))
      watch(inv, access, false);
}

static void
log_races(struct nc_invocation *inv, const struct nc_access *access)
{
   if (is_common_memory(access->resolved->region))
      watch(inv, access, true);
}

const struct nc_monitor nc_race_monitor = {.on_access = fault_on_race};
const struct nc_monitor nc_race_log_monitor = {.on_access = log_races};
