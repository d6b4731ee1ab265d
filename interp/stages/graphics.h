/* SPDX-License-Identifier: MIT */

/* What the graphics stages share. Each runs to its end before the next begins, and reads the rows
 * that the one before it left. The first reads the launch's inputs.
 */
#pragma once

#include "interp/stages/io.h"
#include "interp/stages/outputs.h"
#include "ir/compat/graphics.h"

#define NC_MAX_PATCH_VERTICES 32
#define NC_NUM_STREAMS 4

/* Rows of the stage before, or elements of the launch's inputs. */
struct nc_primitive {
   uint16_t rows[NC_MAX_PATCH_VERTICES];
   uint16_t own_row; /* of what is per patch or per primitive */
   uint16_t num_vertices;
   uint32_t id;
};

/* What a geometry shader's invocation has emitted. */
struct nc_stream {
   uint32_t vertices, ends; /* every call */
   uint32_t in_strip;
   uint32_t kept_vertices, kept_strips, decomposed; /* of the strips that it has completed */
};

struct nc_graphics {
   const struct nc_draw *draw;
   struct nc_graphics *previous;
   const nir_shader *shader, *producer, *consumer; /* the last two may be NULL */
   struct nc_io_layout layouts[2];                 /* of inputs, and of outputs */
   struct nc_outputs *outputs, *xfb, *payload;
   /* For the first stage: 1 + the argument that is each slot's input, or 0. */
   uint16_t args[NC_NUM_IO_SLOTS][NC_NUM_ATTRIBUTE_PARTS];

   uint32_t invocations;     /* so far, in all stages */
   uint32_t first_in_stage;  /* the number of this group's first invocation in its stage */
   uint32_t first_row;       /* that this group writes */
   bool fp_dependent_layout; /* an unspecified float has decided what is emitted or launched */
   const struct nc_primitive *primitive;

   struct {
      struct nc_stream streams[NC_NUM_STREAMS + 1]; /* the last counts them all as one */
      uint32_t rows[NC_NUM_STREAMS];                /* that the next vertex of each takes */
      uint32_t invocation;
   } geometry;
   struct {
      uint32_t sample;
      uint8_t *discarded; /* by invocation: 1, or 2 if an unspecified float decided it */
   } fragment;
   uint32_t payload_row;
   void *driver; /* a dialect's own, or NULL */
};

extern const struct nc_stage_ops nc_vertex_stage, nc_control_stage, nc_evaluation_stage,
   nc_geometry_stage, nc_fragment_stage, nc_task_stage, nc_mesh_stage;

/* pipeline.c */
/* Chooses the machine's stage, and gives it its state. */
void nc_begin_graphics_stage(struct nc_machine *machine, struct nc_graphics *previous,
                             const nir_shader *consumer);
/* Leaves of this stage's outputs, and of those before it, only what can be seen. */
void nc_end_pipeline(struct nc_graphics *last);
/* Makes one of the run's regions. NULL after giving up. */
struct nc_outputs *nc_create_outputs(struct nc_machine *machine, unsigned number, uint64_t groups,
                                     uint64_t group_rows);
/* Primitives of so many vertices (struct nc_primitive), unless the stage before has made its own.
 */
struct util_dynarray nc_assemble(struct nc_machine *machine, void *mem_ctx, unsigned vertices);
/* For groups of `size` invocations. It runs the preamble. NULL after giving up. */
struct nc_invocation *nc_prepare_groups(struct nc_machine *machine, void *mem_ctx, unsigned size);
/* Runs the next group. */
void nc_run_graphics_group(struct nc_machine *machine, struct nc_invocation *invs);
/* The part of nc_stage_ops::start that every stage needs. */
void nc_start_graphics_invocation(struct nc_invocation *inv);

static inline uint32_t
nc_row_offset(uint32_t row, unsigned slot, unsigned component)
{
   return row * NC_ROW_SIZE + slot * NC_SLOT_SIZE + 4 * component;
}

static inline struct nc_resolved_address
nc_address_in(struct nc_region *region, uint32_t offset)
{
   return (struct nc_resolved_address){region, offset, .high = region->size, .address = offset};
}

/* io.c */
/* Stores a number in a slot that is no output, on behalf of the current instruction. */
void nc_store_count(struct nc_invocation *inv, uint32_t offset, struct nc_value value);
/* The same where no instruction is running. */
void nc_set_count(struct nc_region *region, uint32_t offset, uint32_t count, bool fp_dependent);
/* Loads a slot that the rasterizer reads too. Returns false if the stage before never stores it. */
bool nc_load_rasterizer_output(struct nc_invocation *inv, unsigned slot, struct nc_value *value);
struct nc_value nc_change_precision(struct nc_value value, nir_alu_type type, unsigned bit_size);

/* xfb.c: captures a row of the stage's outputs, if it is the last before the rasterizer. */
void nc_capture_vertex(struct nc_invocation *inv, uint32_t row, unsigned stream);
/* For a shader that does so itself: a word at an offset in that row's part of a buffer. */
void nc_capture_word(struct nc_invocation *inv, uint32_t row, unsigned buffer, unsigned offset,
                     unsigned stride, struct nc_value value);

/* geometry.c. With `has_counters`, the current instruction's sources are held against ours. */
void nc_emit_vertex(struct nc_invocation *inv, unsigned number, bool has_counters);
void nc_end_strip(struct nc_machine *machine, unsigned number);

/* interpolation.c */
/* A mask of the samples of the invocation's pixel that the primitive covers. */
unsigned nc_pixel_coverage(const struct nc_invocation *inv);
void nc_pixel(const struct nc_invocation *inv, uint32_t pixel[2]);
double nc_sample_position(const struct nc_raster *raster, unsigned sample, unsigned axis);
double nc_frag_coord(const struct nc_invocation *inv, unsigned component);
/* 1/w, i/w and j/w at the centre. */
double nc_pull_model(const struct nc_invocation *inv, unsigned component);

/* fragment.c: an input for which nc_is_rasterizer_input() holds. */
struct nc_value nc_load_rasterizer_input(struct nc_invocation *inv, struct nc_io io);

/* mesh.c: an offset in the workgroup's payload. */
struct nc_resolved_address nc_locate_payload(struct nc_invocation *inv, uint32_t offset,
                                             uint32_t provenance);

/* system_values.c: those of more than one stage. */
uint64_t nc_draw_system_value(struct nc_invocation *inv, gl_system_value value, unsigned component,
                              unsigned bit_size);
