/* SPDX-License-Identifier: MIT */

/* Buffers that overlap.
 *
 * A pass goes wrong on them by moving one access past another of the same invocation. So one
 * invocation is watched, and buffers are laid over each other so that two of its accesses meet.
 *
 * What counts as a promise is what NIR holds, in the case's first shader. spirv_to_nir marks every
 * Vulkan buffer `restrict` unless it is Aliased, and nir_compare_derefs() needs that on only one of
 * two. It drops OpenCL's `restrict` and `const`, so no pass can know of those. A read-only or
 * reorderable access promises that nothing writes its memory.
 */

#include "validate/inputs/memory_launches.h"

#include "interp/monitors/monitor.h"
#include "interp/random.h"

#define PROMISES (ACCESS_RESTRICT | ACCESS_NON_WRITEABLE | ACCESS_NON_READABLE | ACCESS_CAN_REORDER)
#define MAX_ACCESSES 128
#define SHIFTED 1
#define SHIFTED_IN_FOCUS 6
#define TRIES_FOR_EACH 3

struct access {
   unsigned arg;
   uint32_t offset;
   bool is_store;
};

/* What a run did with the launch's global buffers. */
struct record {
   BITSET_DECLARE(promised, NC_MAX_ARGS);
   uint32_t invocation; /* the first to store, or until then the latest */
   bool has_store;
   unsigned unfenced;
   struct access accesses[MAX_ACCESSES]; /* of that one */
   unsigned count;
};

static bool
makes_promise(const struct nc_decoded_instr *decoded, bool is_store)
{
   nir_intrinsic_instr *intr = decoded->intr;
   if (!intr)
      return true;
   if (nir_intrinsic_has_dst_access(intr))
      return (is_store ? nir_intrinsic_dst_access(intr) : nir_intrinsic_src_access(intr)) &
             PROMISES;
   return nir_intrinsic_can_reorder(intr) ||
          (nir_intrinsic_has_access(intr) && (nir_intrinsic_access(intr) & PROMISES));
}

static void
record_access(struct nc_invocation *inv, const struct nc_access *access)
{
   struct record *record = inv->machine->options.monitor_data;
   const struct nc_region *region = access->resolved->region;
   uint32_t first;
   if (!nc_accessed_bytes(access, &first) || region->arg < 0 ||
       nc_arg_at(inv->machine, region->arg)->kind != NC_ARG_GLOBAL)
      return;
   if (makes_promise(inv->current, access->is_store))
      BITSET_SET(record->promised, region->arg);

   const uint32_t invocation = inv->machine->first_invocation + inv->index;
   if (invocation != record->invocation && !record->has_store) {
      record->invocation = invocation;
      record->count = 0;
   }
   if (invocation == record->invocation && record->count < MAX_ACCESSES) {
      record->accesses[record->count++] = (struct access){region->arg, first, access->is_store};
      record->has_store |= access->is_store;
   }
}

static bool
probe(const struct nc_program *program, const struct nc_launch *launch, struct record *record)
{
   static const struct nc_monitor recorder = {.on_access = record_access};
   static const struct nc_monitor *const monitors[] = {&recorder, &nc_aliasing_monitor,
                                                       &nc_race_monitor, NULL};
   *record = (struct record){0};
   struct nc_run *run = nc_probe_launch(NULL, program, launch, monitors, record);
   const bool ran = run;
   record->unfenced = run ? run->unfenced : 0;
   ralloc_free(run);
   return ran;
}

static bool
is_bound_to(const struct nc_interface *interface, const nir_variable *var, unsigned arg)
{
   bool placed = false;
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->location == NC_LOCATION_DESCRIPTOR && row->set == var->data.descriptor_set &&
          row->slot == var->data.binding) {
         if (row->resource == NC_RESOURCE_ARG && row->index == arg)
            return true;
         placed = true;
      }
   }
   return !placed;
}

/* Whether, for all that the shader declares, the argument may share memory with another. One that
 * holds addresses is left alone, since those are written into it.
 */
static bool
may_overlap(const struct nc_program *program, const struct nc_launch *launch, unsigned index)
{
   const struct nc_arg *arg =
      util_dynarray_element(&program->interface->args, struct nc_arg, index);
   const struct nc_input *input = &launch->inputs[index];
   if (arg->kind != NC_ARG_GLOBAL || arg->num_addresses || input->is_null || input->overlap.is_set)
      return false;

   nir_foreach_variable_with_modes(var, program->shader, nir_var_mem_ssbo) {
      if ((var->data.access & PROMISES) && is_bound_to(program->interface, var, index))
         return false;
   }
   return true;
}

static uint32_t
alignment_of(const struct nc_program *program, unsigned index)
{
   return MAX2(util_dynarray_element(&program->interface->args, struct nc_arg, index)->align, 1);
}

/* Makes input `part` the bytes of `whole` from `offset` on. Those keep their values if the shader
 * reads them there first.
 */
static void
lay_over(struct nc_launch *launch, const struct record *record, unsigned part, unsigned whole,
         uint32_t offset)
{
   struct nc_input *from = &launch->inputs[part], *to = &launch->inputs[whole];
   nc_resize_input(launch, whole, MAX2(to->size, offset + from->size));

   const struct access *first = record->accesses;
   while (first->arg != part)
      first++;
   if (from->bytes && to->bytes && !first->is_store)
      memcpy(to->bytes + offset, from->bytes, from->size);

   from->overlap = (struct nc_overlap){true, whole, offset};
   from->bytes = NULL;
   from->skew = to->skew = 0;
}

struct search {
   struct nc_launch_request *request;
   const struct nc_launch *base;
   struct record record; /* of `base`, with only the buffers that may overlap */
};

/* Keeps the launch if it runs well, and if the shader promises nothing of what it now shares. */
static bool
try_launch(struct search *search, struct nc_launch *launch, unsigned whole)
{
   struct record record;
   const bool good = probe(search->request->program, launch, &record) &&
                     !BITSET_TEST(record.promised, whole) &&
                     record.unfenced == search->record.unfenced;
   if (good)
      nc_append(search->request->launches, const struct nc_launch *, launch);
   else
      ralloc_free(launch);
   return good;
}

/* Returns how many buffers it made one, or 0. */
static unsigned
try_one_buffer(struct search *search)
{
   struct nc_launch *launch = nc_launch_vary(search->request->mem_ctx, search->base);
   const unsigned whole = search->record.accesses[0].arg;
   unsigned count = 1;
   for (unsigned i = 0; i < search->record.count; i++) {
      const unsigned arg = search->record.accesses[i].arg;
      if (arg != whole && !launch->inputs[arg].overlap.is_set) {
         lay_over(launch, &search->record, arg, whole, 0);
         count++;
      }
   }
   return try_launch(search, launch, whole) ? count : 0;
}

/* Two buffers, and where in the second the first starts. */
struct shift {
   unsigned part, whole;
   uint32_t offset;
};

/* Nearly every kernel loads and then stores what it made of that, which no pass can reorder. So a
 * load before a store is tried only under --focus.
 */
static bool
may_be_reordered(const struct search *search, unsigned earlier, unsigned later)
{
   const struct access *accesses = search->record.accesses;
   if (accesses[earlier].arg == accesses[later].arg ||
       !(accesses[earlier].is_store || accesses[later].is_store))
      return false;
   return accesses[earlier].is_store || search->request->has_focus;
}

/* Each shift that makes two such accesses meet, or as nearly as alignment allows; once. */
static void
list_shifts(const struct search *search, struct util_dynarray *shifts)
{
   const struct access *accesses = search->record.accesses;
   for (unsigned later = 1; later < search->record.count; later++) {
      for (unsigned earlier = 0; earlier < later && shifts->size < 64 * sizeof(struct shift);
           earlier++) {
         if (!may_be_reordered(search, earlier, later))
            continue;

         const struct access *low = &accesses[earlier], *high = &accesses[later];
         if (low->offset > high->offset || (low->offset == high->offset && low->arg < high->arg)) {
            low = &accesses[later];
            high = &accesses[earlier];
         }
         const uint32_t alignment = alignment_of(search->request->program, low->arg);
         const struct shift shift = {low->arg, high->arg,
                                     (high->offset - low->offset) / alignment * alignment};
         bool listed = false;
         util_dynarray_foreach(shifts, struct shift, other)
            listed |= !memcmp(other, &shift, sizeof(shift));
         if (!listed)
            nc_append(shifts, struct shift, shift);
      }
   }
}

/* Returns false if `base` is of no use to start from. */
static bool
overlap_buffers(struct nc_launch_request *request, const struct nc_launch *base)
{
   struct search search = {request, base, .record.count = 0};
   struct record *record = &search.record;
   if (!probe(request->program, base, record) || !record->has_store)
      return false;

   unsigned kept = 0;
   for (unsigned i = 0; i < record->count; i++) {
      const unsigned arg = record->accesses[i].arg;
      if (!BITSET_TEST(record->promised, arg) && may_overlap(request->program, base, arg))
         record->accesses[kept++] = record->accesses[i];
   }
   record->count = kept;

   struct util_dynarray shifts = nc_array(NULL);
   list_shifts(&search, &shifts);
   const unsigned in_one = shifts.size ? try_one_buffer(&search) : 0;
   const unsigned wanted = request->has_focus ? SHIFTED_IN_FOCUS : SHIFTED;
   unsigned added = 0;
   for (unsigned tries = 0; shifts.size && added < wanted && tries < wanted * TRIES_FOR_EACH;
        tries++) {
      const unsigned count = util_dynarray_num_elements(&shifts, struct shift);
      struct shift *picked =
         util_dynarray_element(&shifts, struct shift, nc_random_below(&request->random, count));
      const struct shift shift = *picked;
      *picked = util_dynarray_pop(&shifts, struct shift);
      if (in_one == 2 && !shift.offset)
         continue;

      struct nc_launch *launch = nc_launch_vary(request->mem_ctx, base);
      lay_over(launch, record, shift.part, shift.whole, shift.offset);
      added += try_launch(&search, launch, shift.whole);
   }
   util_dynarray_fini(&shifts);
   return true;
}

/* One invocation costs least and cannot race, but may be one that a guard keeps idle. */
void
nc_add_overlapping_launches(struct nc_launch_request *request)
{
   const struct nc_launch *plain = request->plain[0];
   unsigned buffers = 0;
   for (unsigned i = 0; i < MIN2(plain->num_inputs, nc_num_args(request->program->interface)); i++)
      buffers += may_overlap(request->program, plain, i);
   if (buffers < 2)
      return;

   struct nc_launch *alone = nc_launch_one_invocation(NULL, request->program, plain);
   if (!alone || !overlap_buffers(request, alone))
      overlap_buffers(request, plain);
   ralloc_free(alone);
}
