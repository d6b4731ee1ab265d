/* SPDX-License-Identifier: MIT */

#include "validate/claims/access_log.h"

#define MAX_BYTES (1u << 16)

struct logger {
   struct nc_access_log *log; /* NULL while a load is corrupted */
   uint32_t event, scalar;
   const struct nc_invocation *last_invocation;
   const struct nc_decoded_instr *last_instr;
   uint64_t last_steps;
   uint32_t corrupted_scalar;
   uint64_t corrupted_bits;
};

/* Passes widen, split and drop loads as they please where nothing reads them. */
static bool
is_spare_component(const struct nc_invocation *inv, const struct nc_access *access)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   if (access->is_store || !inv->current->components || nir_intrinsic_has_atomic_op(intr))
      return false;
   const nir_component_mask_t read = nir_def_components_read(&intr->def);
   const int64_t component = access->value - &inv->registers[inv->current->dest];
   return !read || (component >= 0 && component < inv->current->components &&
                    !nir_intrinsic_has_image_dim(intr) && !(read & BITFIELD_BIT(component)));
}

static void
log_scalar(struct logger *logger, struct nc_invocation *inv, const struct nc_access *access)
{
   const struct nc_machine *machine = inv->machine;
   const struct nc_region *region = access->resolved->region;
   const nir_intrinsic_instr *intr = inv->current->intr;
   const bool is_shared = region == &machine->shared;
   struct nc_logged_byte byte = {
      .invocation = (uint64_t)machine->compute.group_number << 32 | inv->index,
      .slot = is_shared ? UINT32_MAX : region - machine->run->buffers,
      .is_store = access->is_store,
      .is_atomic = nir_intrinsic_has_atomic_op(intr),
      .has_flags = nir_intrinsic_has_access(intr) || nir_intrinsic_has_dst_access(intr),
      .is_variable = is_shared || region->kind == NC_REGION_CONSTANT,
      .size = access->size,
      /* Shared memory is always coherent. */
      .access = nc_access_flags(intr, access->is_store) &
                ~(region->kind == NC_REGION_SHARED ? ACCESS_COHERENT : 0),
      .event = logger->event,
      .scalar = logger->scalar,
      .instr = &intr->instr,
      .region = region->name,
   };

   byte.is_spare = is_spare_component(inv, access);
   byte.access = byte.is_spare ? 0 : byte.access;

   struct nc_access_log *log = logger->log;
   log->variable_kinds |= access->resolved->var ? BITFIELD_BIT(region->kind) : 0;
   if (byte.is_atomic && !byte.is_store)
      log->atomics += (byte.invocation + 1) * 0x9e3779b97f4a7c15ull * (access->value->bits * 2 + 1);

   const unsigned size = nc_accessed_bytes(access, &byte.offset);
   log->complete &= util_dynarray_num_elements(&log->bytes, struct nc_logged_byte) < MAX_BYTES;
   for (; byte.index < size && log->complete; byte.index++, byte.offset++)
      nc_append(&log->bytes, struct nc_logged_byte, byte);
}

static void
on_access(struct nc_invocation *inv, const struct nc_access *access)
{
   struct logger *logger = inv->machine->options.monitor_data;
   const struct nc_region *region = access->resolved->region;
   if (!region || !inv->current->intr || region->read_only || region->kind == NC_REGION_PRIVATE ||
       region->kind == NC_REGION_INPUT || region->kind == NC_REGION_OUTPUT ||
       region == &inv->machine->preamble || region == &inv->machine->driver)
      return;

   /* The count of steps moves on between two runs of one instruction. */
   const bool is_same =
      inv == logger->last_invocation && inv->current == logger->last_instr &&
      (inv->machine->run->steps == logger->last_steps || inv->current->pointers[1]);
   logger->event += !is_same;
   logger->scalar++;
   logger->last_invocation = inv;
   logger->last_instr = inv->current;
   logger->last_steps = inv->machine->run->steps;

   if (logger->log)
      log_scalar(logger, inv, access);
   else if (logger->scalar == logger->corrupted_scalar)
      access->value->bits ^= logger->corrupted_bits & ~access->value->undefined;
}

static struct nc_run *
repeat(void *mem_ctx, const struct nc_run *plain, struct logger *logger)
{
   static const struct nc_monitor monitor = {.on_access = on_access};
   const struct nc_run_options options = {
      .max_steps = 2 * plain->steps + 1000,
      .subgroup_size = plain->subgroup_size,
      .monitors = (const struct nc_monitor *const[]){&monitor, NULL},
      .monitor_data = logger,
   };
   return nc_run(mem_ctx, plain->program, plain->launch, &options);
}

#define COMPARE(member)                                                                            \
   if (a->member != b->member)                                                                     \
   return a->member < b->member ? -1 : 1

int
nc_compare_logged_places(const struct nc_logged_byte *a, const struct nc_logged_byte *b)
{
   COMPARE(invocation);
   COMPARE(slot);
   COMPARE(offset);
   COMPARE(is_store);
   return 0;
}

static int
compare_bytes(const void *first, const void *second)
{
   const struct nc_logged_byte *a = first, *b = second;
   const int order = nc_compare_logged_places(a, b);
   return order ? order : (a->scalar > b->scalar) - (a->scalar < b->scalar);
}

struct nc_access_log *
nc_log_accesses(void *mem_ctx, const struct nc_run *plain)
{
   struct nc_access_log *log = rzalloc(mem_ctx, struct nc_access_log);
   log->bytes = nc_array(log);
   log->complete = true;
   log->run = repeat(log, plain, &(struct logger){.log = log});
   log->complete &= log->run->ending == NC_FINISHED;
   if (log->complete && log->bytes.size) {
      qsort(log->bytes.data, util_dynarray_num_elements(&log->bytes, struct nc_logged_byte),
            sizeof(struct nc_logged_byte), compare_bytes);
   }
   return log;
}

bool
nc_load_matters(struct nc_run *plain, const struct nc_logged_byte *byte)
{
   /* Another value by far, and by as little as can be. */
   const uint64_t changes[] = {0xffull << 8 * byte->index, 1ull << 8 * byte->index};
   bool matters = false;
   for (unsigned i = 0; i < ARRAY_SIZE(changes) && !matters; i++) {
      struct logger logger = {.corrupted_scalar = byte->scalar, .corrupted_bits = changes[i]};
      struct nc_run *run = repeat(NULL, plain, &logger);
      matters = run->ending != NC_FINISHED || nc_results_differ(plain, run);
      ralloc_free(run);
   }
   return matters;
}
