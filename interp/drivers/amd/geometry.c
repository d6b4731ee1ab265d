/* SPDX-License-Identifier: MIT */

/* Geometry shaders. Without NGG, one stores its vertices to a ring and tells the hardware of each.
 * With NGG, a workgroup runs several invocations, and then each thread exports a vertex and a
 * primitive. Either way they are taken back to the strips that the shader emitted before.
 */

#include "interp/drivers/amd/amd.h"

#define LEGACY_WAVE_SIZE 64
#define MESSAGE_CUT 0x10
#define MESSAGE_EMIT 0x20
#define MAX_THREADS 256
#define NULL_PRIMITIVE (1u << 31)

/* An export, a store or a message, until the hardware reads it. */
struct kept {
   struct nc_invocation *inv;
   const struct nc_decoded_instr *instr;
   struct nc_io io;
   struct nc_value value;
};

/* How many components a vertex of the stream has in the ring. */
static uint32_t
count_components(const struct nc_interface *interface, unsigned stream)
{
   return nc_amd_setting(interface, NC_AMD_GSVS_COMPONENTS) >> 8 * stream & 0xff;
}

static uint32_t
most_vertices(const struct nc_machine *machine)
{
   return machine->program->shader->info.gs.vertices_out;
}

/* Each stream has room for a wave, after that of the streams before it. */
uint32_t
nc_amd_stream_word(const struct nc_machine *machine, unsigned stream, unsigned word)
{
   uint32_t start = 0, stride = 0;
   for (unsigned i = 0; i <= stream; i++) {
      start += stride * LEGACY_WAVE_SIZE;
      stride = 4 * count_components(machine->interface, i) * most_vertices(machine);
   }
   const uint32_t words[] = {(NC_AMD_HANDLE_RING | NC_AMD_RING_GSVS) + start, stride << 16,
                             LEGACY_WAVE_SIZE, 0};
   return words[word];
}

/* A component has room for all of the invocation's vertices, and then comes the next. */
void
nc_amd_store_gsvs(struct nc_invocation *inv, struct nc_address addr)
{
   const struct nc_machine *machine = inv->machine;
   const struct nc_value *descriptor = nc_src(inv, 1);
   unsigned stream = 0;
   while (stream < NC_NUM_STREAMS &&
          (descriptor[0].bits != nc_amd_stream_word(machine, stream, 0) ||
           descriptor[1].bits != nc_amd_stream_word(machine, stream, 1) ||
           descriptor[2].bits != nc_amd_stream_word(machine, stream, 2)))
      stream++;

   const uint32_t stride = 4 * MAX2(most_vertices(machine), 1);
   if (addr.provenance && !machine->options.pick) {
      nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, inv->current->instr, addr.provenance);
   } else if (nc_src_def(inv, 0)->bit_size % 32 || nc_amd_get(inv, NC_AMD_NGG)) {
      nc_abandon_run(inv, "an access to a part of an input or output");
   } else if (stream == NC_NUM_STREAMS || addr.offset % 4 ||
              addr.offset / stride >= count_components(machine->interface, stream)) {
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
               "a store to the ring is outside the room that the streams have");
   } else {
      nc_amd_check_claim(inv, "a ring", addr.offset);
      for (unsigned i = 0; i < nc_amd_count_words(inv); i++) {
         const uint32_t offset = addr.offset + 4ull * i;
         if (nc_amd_writes_word(inv, i)) {
            nc_amd_store_io(inv, NC_AMD_GSVS_RING,
                            stream * NC_AMD_STREAM_SPACING + offset / stride * 4,
                            offset % stride / 4, nc_amd_stored_word(inv, i));
         }
      }
   }
}

/* nc_graphics::driver, without NGG. The hardware reads the ring only once the wave is done, so
 * stores may be moved past the messages.
 */
struct ring {
   struct util_dynarray stores, messages; /* struct kept; a store's io has its vertex */
};

static struct ring *
ring_of(const struct nc_invocation *inv)
{
   struct nc_machine *machine = inv->machine;
   if (!machine->graphics->driver) {
      struct ring *ring = machine->graphics->driver = ralloc(machine->scratch, struct ring);
      *ring = (struct ring){nc_array(ring), nc_array(ring)};
   }
   return machine->graphics->driver;
}

/* The copy shader has the components that are the same in every vertex. */
static void
emit_from_ring(struct nc_invocation *inv, const struct ring *ring, unsigned stream)
{
   const struct nc_decoded_instr *message = inv->current;
   util_dynarray_foreach(&ring->stores, struct kept, store) {
      inv->current = store->instr;
      if (store->io.stream == stream &&
          store->io.vertex == inv->machine->graphics->geometry.streams[stream].vertices)
         nc_store_output(inv, store->io, store->value);
   }

   inv->current = message;
   nc_foreach_amd_row(row, inv->machine->interface, NC_AMD_ROW_IO) {
      if (row->io.space == NC_AMD_CONSTANT && row->io.stream == stream)
         nc_amd_store_word(inv, &row->io, nc_amd_io_at(&row->io, 0), nc_defined(row->io.offset));
   }
   nc_emit_vertex(inv, stream, false);
}

void
nc_amd_geometry_message(struct nc_invocation *inv, bool is_done)
{
   struct ring *ring = ring_of(inv);
   const struct kept own = {inv, .instr = inv->current};
   nc_append(&ring->messages, struct kept, own);
   if (nc_src(inv, 0)->bits != nc_amd_wave_id(inv))
      nc_fault(inv, NC_FAULT_BAD_STORE, own.instr->instr, 0, "a message names another wave");
   if (!is_done)
      return;

   util_dynarray_foreach(&ring->messages, struct kept, message) {
      const unsigned bits = message->instr->base, stream = (bits >> 8) % NC_NUM_STREAMS;
      inv->current = message->instr;
      if (bits & MESSAGE_EMIT)
         emit_from_ring(inv, ring, stream);
      if (bits & MESSAGE_CUT)
         nc_end_strip(inv->machine, stream);
   }
   util_dynarray_clear(&ring->stores);
   util_dynarray_clear(&ring->messages);
}

/* nc_graphics::driver, with NGG. */
struct workgroup {
   const struct nc_primitive *inputs;
   unsigned invocations;                       /* for each input primitive */
   unsigned first, count;                      /* of the draw's invocations */
   struct util_dynarray vertices[MAX_THREADS]; /* struct kept, by thread */
   struct kept primitives[MAX_THREADS], allocation;
};

/* NULL without NGG, and before the outputs are lowered. */
static struct workgroup *
workgroup_of(const struct nc_invocation *inv)
{
   return nc_amd_get(inv, NC_AMD_NGG) ? inv->machine->graphics->driver : NULL;
}

unsigned
nc_amd_geometry_threads(const struct nc_invocation *inv)
{
   const struct workgroup *group = workgroup_of(inv);
   return group ? group->count : 1;
}

void
nc_amd_choose_primitive(const struct nc_invocation *inv)
{
   struct nc_graphics *graphics = inv->machine->graphics;
   const struct workgroup *group = workgroup_of(inv);
   if (group) {
      const unsigned number = group->first + MIN2(inv->index, group->count - 1);
      graphics->primitive = &group->inputs[number / group->invocations];
      graphics->geometry.invocation = number % group->invocations;
   }
}

void
nc_amd_keep_export(struct nc_invocation *inv, enum nc_amd_export what, struct nc_io io,
                   struct nc_value value)
{
   struct workgroup *group = workgroup_of(inv);
   const struct kept kept = {inv, inv->current, io, value};
   if (!nc_amd_get(inv, NC_AMD_NGG) && what == NC_AMD_EXPORT_VERTEX)
      nc_append(&ring_of(inv)->stores, struct kept, kept);
   else if (!group || inv->index >= MAX_THREADS)
      nc_abandon_run(inv, "an export or a message that the executor does not know");
   else if (what == NC_AMD_EXPORT_VERTEX)
      nc_append(&group->vertices[inv->index], struct kept, kept);
   else if (what == NC_AMD_EXPORT_PRIMITIVE)
      group->primitives[inv->index] = kept;
   else
      group->allocation = kept;
}

static uint64_t
thread_value(struct nc_invocation *inv, gl_system_value value, unsigned component,
             unsigned bit_size)
{
   nc_amd_choose_primitive(inv);
   return nc_geometry_stage.system_value(inv, value, component, bit_size);
}

/* The waves count their vertices in the bytes at the base. Those of waves that are not there are
 * read too, and multiplied by zero.
 */
static void
start_thread(struct nc_invocation *inv)
{
   static const uint8_t stale[8] = {91, 92, 93, 94, 95, 96, 97, 98};
   nc_start_graphics_invocation(inv);
   if (inv->index == 0 && inv->machine->shared.size >= NC_AMD_GS_OUT_BASE + sizeof(stale))
      nc_region_set(&inv->machine->shared, NC_AMD_GS_OUT_BASE, stale, sizeof(stale));
}

static bool
refuse(const struct kept *kept, const char *what)
{
   nc_fault(kept->inv, NC_FAULT_BAD_STORE, kept->instr->instr, kept->value.provenance, "%s", what);
   return false;
}

static void
emit(const struct workgroup *group, unsigned vertex, const struct kept *primitive)
{
   util_dynarray_foreach(&group->vertices[vertex], struct kept, kept) {
      kept->inv->current = kept->instr;
      nc_store_output(kept->inv, kept->io, kept->value);
   }
   primitive->inv->current = primitive->instr;
   nc_emit_vertex(primitive->inv, 0, false);
}

/* A strip's vertices are exported in order, so a primitive that starts before `*end` goes on with
 * one. Every other triangle of it is turned, around its provoking vertex.
 */
static bool
replay_primitive(const struct workgroup *group, const struct kept *kept, unsigned *end)
{
   struct nc_machine *machine = kept->inv->machine;
   const unsigned size = nc_amd_get(kept->inv, NC_AMD_PRIMITIVE_VERTICES);
   uint32_t found[3], first = UINT32_MAX;
   nc_amd_unpack_primitive(kept->inv, kept->value.bits, found);
   for (unsigned i = 0; i < size; i++)
      first = MIN2(first, found[i]);
   if (kept->value.undefined || first + size > (group->allocation.value.bits & 0xfff))
      return refuse(kept, "a primitive has a vertex that is not exported");

   const bool continues = first < *end;
   if (!continues)
      nc_end_strip(machine, 0);

   uint32_t wanted[3] = {first, first + 1, first + 2};
   if (size == 3 && machine->graphics->geometry.streams[0].in_strip % 2) {
      const unsigned swapped = nc_amd_get(kept->inv, NC_AMD_PROVOKING_VERTEX) ? 0 : 2;
      wanted[1] = first + swapped;
      wanted[swapped] = first + 1;
   }
   if (memcmp(found, wanted, size * sizeof(*found)) != 0 || (continues && first + size != *end + 1))
      return refuse(kept, "a primitive's vertices are not those of its strip, in their order");

   for (unsigned vertex = MAX2(first, *end); vertex < first + size; vertex++)
      emit(group, vertex, kept);
   *end = first + size;
   return true;
}

/* GFX10 hangs if a workgroup exports nothing, and so is given one vertex that is nowhere. */
static bool
stands_for_nothing(const struct workgroup *group)
{
   bool is_nowhere = false;
   util_dynarray_foreach(&group->vertices[0], struct kept, kept)
      is_nowhere |= kept->io.place.slot == VARYING_SLOT_POS && kept->value.bits == UINT32_MAX;
   return is_nowhere && group->allocation.value.bits == (1 << 12 | 1) &&
          nc_amd_get(group->allocation.inv, NC_AMD_GFX_LEVEL) == 100;
}

/* Thread i has the primitive that ends with vertex i, where each invocation has room for all that
 * it may emit.
 */
static void
replay(struct nc_machine *machine, const struct workgroup *group, struct nc_invocation *inv)
{
   struct nc_graphics *graphics = machine->graphics;
   const struct kept *allocation = &group->allocation;
   const unsigned room = most_vertices(machine), count = allocation->value.bits >> 12;
   if (!allocation->inv) {
      nc_fault(inv, NC_FAULT_BAD_STORE, NULL, 0, "the workgroup allocates no room for its exports");
      return;
   }

   bool valid = !allocation->value.undefined || refuse(allocation, "the allocation is undefined");
   valid &= !stands_for_nothing(group);
   for (unsigned thread = 0; valid && thread < MAX_THREADS; thread++) {
      valid = (thread < count) == (group->primitives[thread].inv != NULL);
      if (!valid) {
         nc_fault(allocation->inv, NC_FAULT_BAD_STORE, allocation->instr->instr, 0,
                  "%u primitives are allocated, and thread %u exports %s", count, thread,
                  thread < count ? "none" : "one");
      }
   }
   for (unsigned i = 0, end = 0; i < group->count && !nc_stopped(machine); i++) {
      memset(graphics->geometry.streams, 0, sizeof(graphics->geometry.streams));
      graphics->first_in_stage = group->first + i;
      for (unsigned thread = i * room; valid && thread < MIN2((i + 1) * room, count); thread++) {
         const struct kept *kept = &group->primitives[thread];
         if ((kept->value.undefined | ~kept->value.bits) & NULL_PRIMITIVE)
            valid = replay_primitive(group, kept, &end);
      }
      nc_geometry_stage.finish(inv);
   }
}

void
nc_amd_run_geometry(struct nc_machine *machine, void *mem_ctx, const struct nc_primitive *inputs,
                    unsigned count)
{
   static const struct nc_stage_ops threads = {.system_value = thread_value, .start = start_thread};
   const unsigned room = MAX2(most_vertices(machine), 1);
   const unsigned most = CLAMP(nc_amd_setting(machine->interface, NC_AMD_GS_INVOCATIONS), 1,
                               MAX2(MAX_THREADS / room, 1));
   struct workgroup *group = machine->graphics->driver = ralloc(mem_ctx, struct workgroup);
   machine->stage = &threads;

   for (unsigned first = 0; first < count && !nc_stopped(machine); first += most) {
      *group = (struct workgroup){inputs, MAX2(machine->program->shader->info.gs.invocations, 1),
                                  first, .count = MIN2(count - first, most)};
      for (unsigned thread = 0; thread < MAX_THREADS; thread++)
         group->vertices[thread] = nc_array(mem_ctx);

      const unsigned size = align(group->count * room, machine->run->subgroup_size);
      machine->group_size = size;
      struct nc_invocation *invs =
         first ? nc_create_group(machine, mem_ctx) : nc_prepare_groups(machine, mem_ctx, size);
      if (!invs)
         return;

      nc_run_graphics_group(machine, invs);
      invs->fp_dependent_control |= machine->run->fp_dependent_control;
      if (!nc_stopped(machine))
         replay(machine, group, invs);
   }
}
