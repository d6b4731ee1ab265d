/* SPDX-License-Identifier: MIT */

/* The geometry stage. Its invocations run one at a time, and each stream's vertices take its rows
 * in turn. Those of a strip that is too short for a primitive are taken back.
 *
 * Once the intrinsics are lowered, the shader counts for itself, in one of the ways that
 * nir_lower_gs_intrinsics offers. A count that is right in any of those ways is recorded as the
 * same number, and a wrong one as it is.
 */

#include "interp/stages/hooks.h"

#define ALL_STREAMS NC_NUM_STREAMS
#define MAX_VERTICES 512

static unsigned
primitive_size(const struct nc_machine *machine)
{
   const enum mesa_prim type = machine->program->shader->info.gs.output_primitive;
   return type == MESA_PRIM_POINTS                                  ? 1
          : type == MESA_PRIM_LINE_STRIP || type == MESA_PRIM_LINES ? 2
                                                                    : 3;
}

static void
forget_vertex(const struct nc_graphics *graphics, uint32_t row)
{
   nc_region_forget(graphics->outputs->region, row * NC_ROW_SIZE, NC_SLOT_COUNTS * NC_SLOT_SIZE);
   if (graphics->xfb)
      nc_region_forget(graphics->xfb->region, row * NC_XFB_ROW_SIZE, NC_XFB_ROW_SIZE);
}

/* As it is once its strip has ended. */
static struct nc_stream
ended(struct nc_stream stream, unsigned size)
{
   if (stream.in_strip >= size) {
      stream.kept_vertices += stream.in_strip;
      stream.kept_strips++;
      stream.decomposed += stream.in_strip + 1 - size;
   }
   stream.in_strip = 0;
   return stream;
}

static void
end_strip(struct nc_machine *machine, unsigned number)
{
   struct nc_graphics *graphics = machine->graphics;
   struct nc_stream *stream = &graphics->geometry.streams[number];
   const unsigned size = primitive_size(machine);
   if (number != ALL_STREAMS && stream->in_strip && stream->in_strip < size) {
      /* Outputs that have been stored for the next vertex move back with it. */
      struct nc_region *region = graphics->outputs->region;
      const uint32_t next = graphics->geometry.rows[number], first = next - stream->in_strip;
      for (uint32_t row = first; row < next; row++)
         forget_vertex(graphics, row);
      for (unsigned slot = 0; slot < NC_NUM_IO_SLOTS; slot++) {
         for (unsigned c = 0; graphics->outputs->slots[slot] && c < 4; c++) {
            const struct nc_value value = nc_region_read(region, nc_row_offset(next, slot, c), 4);
            nc_region_write(region, nc_row_offset(first, slot, c), 4, &value);
         }
      }
      forget_vertex(graphics, next);
      graphics->geometry.rows[number] = first;
   }
   *stream = ended(*stream, size);
}

/* nir_lower_undef_to_zero makes a constant 0 of a count that is not kept. */
static bool
is_counted(const struct nc_invocation *inv, unsigned src)
{
   return src < inv->current->num_srcs && !nc_src(inv, src)->undefined &&
          (nc_src(inv, src)->bits || !nir_src_is_const(inv->current->intr->src[src]));
}

static bool
is_count_of_vertices(uint32_t count, const struct nc_stream *stream)
{
   return count == stream->vertices || count == stream->kept_vertices + stream->in_strip;
}

static void
record_vertex(struct nc_invocation *inv, unsigned number, uint32_t row, bool has_counters)
{
   const struct nc_stream *streams = inv->machine->graphics->geometry.streams;
   const struct nc_stream *own = &streams[number], *all = &streams[ALL_STREAMS];
   const bool wrong_place = has_counters && is_counted(inv, 1) &&
                            nc_src(inv, 1)->bits != own->in_strip &&
                            nc_src(inv, 1)->bits != all->in_strip;
   const bool wrong_counter = has_counters && !is_count_of_vertices(nc_src(inv, 0)->bits, own) &&
                              !is_count_of_vertices(nc_src(inv, 0)->bits, all);
   nc_store_count(inv, nc_row_offset(row, NC_SLOT_EMITTED, 0),
                  wrong_place ? *nc_src(inv, 1) : nc_defined(own->in_strip));
   nc_store_count(inv, nc_row_offset(row, NC_SLOT_EMITTED, 1),
                  wrong_counter ? *nc_src(inv, 0) : nc_defined(own->kept_vertices + own->in_strip));
}

void
nc_emit_vertex(struct nc_invocation *inv, unsigned number, bool has_counters)
{
   struct nc_machine *machine = inv->machine;
   struct nc_graphics *graphics = machine->graphics;
   struct nc_stream *streams = graphics->geometry.streams;
   const unsigned size = primitive_size(machine),
                  most = machine->program->shader->info.gs.vertices_out;
   const uint32_t row = graphics->geometry.rows[number];
   if (streams[ALL_STREAMS].vertices >= most) {
      nc_fault(inv, NC_FAULT_BAD_INDEX, inv->current->instr, 0,
               "more vertices are emitted than the %u that are declared", most);
      return;
   }
   if ((row + 1) % graphics->outputs->group_rows == 0) {
      nc_abandon_run(inv, "the draw is too large to run");
      return;
   }

   record_vertex(inv, number, row, has_counters);
   nc_capture_vertex(inv, row, number);
   graphics->geometry.rows[number]++;
   /* Every output is undefined again. */
   for (unsigned other = 0; other < NC_NUM_STREAMS; other++)
      forget_vertex(graphics, graphics->geometry.rows[other]);

   if (number == 0 && streams[0].in_strip + 1 >= size) {
      const struct nc_primitive primitive = {
         {row + 1 - size, size == 3 ? row - 1 : row, row}, row + 1 - size, 3, .id = 0};
      nc_append(&graphics->outputs->primitives, struct nc_primitive, primitive);
   }
   const unsigned counted[] = {number, ALL_STREAMS};
   for (unsigned i = 0; i < 2; i++) {
      streams[counted[i]].vertices++;
      streams[counted[i]].in_strip++;
      if (size == 1)
         end_strip(machine, counted[i]);
   }
}

void
nc_end_strip(struct nc_machine *machine, unsigned number)
{
   const unsigned counted[] = {number, ALL_STREAMS};
   for (unsigned i = 0; i < 2; i++) {
      machine->graphics->geometry.streams[counted[i]].ends++;
      end_strip(machine, counted[i]);
   }
}

static void
emit_vertex(struct nc_invocation *inv)
{
   nc_emit_vertex(inv, nir_intrinsic_stream_id(inv->current->intr) % NC_NUM_STREAMS,
                  inv->current->num_srcs);
}

static void
end_primitive(struct nc_invocation *inv)
{
   nc_end_strip(inv->machine, nir_intrinsic_stream_id(inv->current->intr) % NC_NUM_STREAMS);
}

static uint32_t
counts_offset(const struct nc_graphics *graphics, unsigned stream, unsigned count)
{
   return nc_row_offset(stream * graphics->outputs->group_rows + graphics->first_in_stage,
                        NC_SLOT_COUNTS, count);
}

static bool
is_final_count(uint32_t count, unsigned which, struct nc_stream stream, unsigned size)
{
   stream = ended(stream, size);
   if (which == 0)
      return is_count_of_vertices(count, &stream);
   if (which == 1)
      return count == stream.kept_strips || (size > 1 && count == stream.ends + 1);
   return count == stream.decomposed;
}

static void
set_counts(struct nc_invocation *inv)
{
   const struct nc_graphics *graphics = inv->machine->graphics;
   const struct nc_stream *streams = graphics->geometry.streams;
   const unsigned number = nir_intrinsic_stream_id(inv->current->intr) % NC_NUM_STREAMS;
   const unsigned size = primitive_size(inv->machine);
   for (unsigned i = 0; i < 3; i++) {
      const uint32_t count = nc_src(inv, i)->bits;
      if ((i == 0 || is_counted(inv, i)) && !is_final_count(count, i, streams[number], size) &&
          !(number == 0 && is_final_count(count, i, streams[ALL_STREAMS], size)))
         nc_store_count(inv, counts_offset(graphics, number, i), *nc_src(inv, i));
   }
}

static void
finish_invocation(struct nc_invocation *inv)
{
   struct nc_graphics *graphics = inv->machine->graphics;
   struct nc_region *region = graphics->outputs->region;
   for (unsigned number = 0; number < NC_NUM_STREAMS; number++) {
      const struct nc_stream *stream = &graphics->geometry.streams[number];
      end_strip(inv->machine, number);
      forget_vertex(graphics, graphics->geometry.rows[number]);

      const uint32_t counts[] = {stream->kept_vertices, stream->kept_strips, stream->decomposed};
      for (unsigned i = 0; i < 3 && (number == 0 || stream->vertices); i++) {
         const uint32_t offset = counts_offset(graphics, number, i);
         if (!nc_region_page(region, offset)->element[offset % NC_PAGE_SIZE])
            nc_set_count(region, offset, counts[i], inv->fp_dependent_control);
      }
   }
   graphics->fp_dependent_layout |= inv->fp_dependent_control;
}

static void
run_primitives(struct nc_machine *machine, void *mem_ctx)
{
   struct nc_graphics *graphics = machine->graphics;
   const shader_info *info = &machine->program->shader->info;
   const unsigned vertices = info->gs.vertices_in
                                ? info->gs.vertices_in
                                : mesa_vertices_per_prim(info->gs.input_primitive);
   const struct util_dynarray primitives = nc_assemble(machine, mem_ctx, vertices);
   const unsigned invocations = MAX2(info->gs.invocations, 1);
   const unsigned count =
      util_dynarray_num_elements(&primitives, struct nc_primitive) * invocations;

   /* One more row takes what is stored after the last vertex. */
   const unsigned rows = MAX2(MIN2(count * info->gs.vertices_out, MAX_VERTICES), count) + 1;
   graphics->outputs = nc_create_outputs(machine, MESA_SHADER_GEOMETRY, NC_NUM_STREAMS, rows);
   for (unsigned stream = 0; stream < NC_NUM_STREAMS; stream++)
      graphics->geometry.rows[stream] = stream * rows;

   if (nc_has_own_workgroups(machine)) {
      nc_stage_hooks(machine)->run_geometry(machine, mem_ctx, primitives.data, count);
      return;
   }

   struct nc_invocation *invs = nc_prepare_groups(machine, mem_ctx, 1);
   for (unsigned i = 0; i < count && !nc_stopped(machine); i++) {
      graphics->primitive =
         util_dynarray_element(&primitives, struct nc_primitive, i / invocations);
      graphics->geometry.invocation = i % invocations;
      memset(graphics->geometry.streams, 0, sizeof(graphics->geometry.streams));
      nc_run_graphics_group(machine, invs);
   }

   const struct nc_stage_hooks *hooks = nc_stage_hooks(machine);
   if (invs && hooks->drops_other_streams && hooks->drops_other_streams(machine->interface)) {
      nc_region_forget(graphics->outputs->region, rows * NC_ROW_SIZE,
                       (NC_NUM_STREAMS - 1) * rows * NC_ROW_SIZE);
   }
}

static uint64_t
geometry_value(struct nc_invocation *inv, gl_system_value value, unsigned component,
               unsigned bit_size)
{
   if (value == SYSTEM_VALUE_INVOCATION_ID)
      return inv->machine->graphics->geometry.invocation;
   return nc_draw_system_value(inv, value, component, bit_size);
}

const struct nc_stage_ops nc_geometry_stage = {
   .schedule = run_primitives,
   .system_value = geometry_value,
   .start = nc_start_graphics_invocation,
   .finish = finish_invocation,
};

const struct nc_intrinsic nc_geometry_intrinsics[] = {
   {nir_intrinsic_emit_vertex, .run = emit_vertex},
   {nir_intrinsic_emit_vertex_with_counter, .run = emit_vertex},
   {nir_intrinsic_end_primitive, .run = end_primitive},
   {nir_intrinsic_end_primitive_with_counter, .run = end_primitive},
   {nir_intrinsic_set_vertex_and_primitive_count, .run = set_counts},
   {0},
};
