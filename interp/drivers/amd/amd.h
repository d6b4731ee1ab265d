/* SPDX-License-Identifier: MIT */

/* What the files of AMD's dialect share. dialect.c and abi.c have the tables of intrinsics.
 *
 * The interface says where the driver has put things (ir/interface/amd.h). Arguments and
 * descriptors are made from that when they are loaded, and what goes through a vertex buffer, a
 * ring or an export is taken back to the slot that it stands for. So a lowered shader runs on the
 * same launch, and between the same neighbours, as it did before.
 */
#pragma once

#include "interp/drivers/amd/stages.h"

static inline uint32_t
nc_amd_get(const struct nc_invocation *inv, enum nc_amd_setting name)
{
   return nc_amd_setting(inv->machine->interface, name);
}

static inline mesa_shader_stage
nc_amd_stage(const struct nc_invocation *inv)
{
   return inv->machine->program->shader->info.stage;
}

/* What has a 32-bit address. Each table has a range of its own. */
enum nc_amd_table {
   NC_AMD_TABLE_SET = 1, /* plus the set */
   NC_AMD_TABLE_SETS = NC_AMD_TABLE_SET + 32,
   NC_AMD_TABLE_PUSH_CONSTANTS,
   NC_AMD_TABLE_DYNAMIC,
   NC_AMD_TABLE_DYNAMIC_OFFSETS,
   NC_AMD_TABLE_VERTEX_BUFFERS,
   NC_AMD_TABLE_RINGS,
   NC_AMD_TABLE_GRID_SIZE,
   NC_AMD_TABLE_STREAMOUT_BUFFERS,
};

#define NC_AMD_TABLE_SHIFT 26

static inline uint32_t
nc_amd_ring_start(const struct nc_invocation *inv, enum nc_amd_ring ring)
{
   return ring * nc_amd_get(inv, NC_AMD_RING_SPACING);
}

static inline uint32_t
nc_amd_wave_id(const struct nc_invocation *inv)
{
   return nc_amd_get(inv, NC_AMD_ORDERED_ID) & 0xff;
}

/* The first word of a descriptor is a handle or a block index, or one of these with a number. */
#define NC_AMD_HANDLE_RING 0x70000000u
#define NC_AMD_HANDLE_VERTEX_BUFFER 0x71000000u
#define NC_AMD_HANDLE_STREAMOUT 0x72000000u
/* The second word of each sampler that is loaded from a set. No real one has it. */
#define NC_AMD_LOADED_SAMPLER UINT32_MAX

/* The rings of task shaders. */
#define NC_AMD_TASK_ENTRIES 256
#define NC_AMD_DRAW_ENTRY_SIZE 16

/* The thread of the stage before that has a vertex of a geometry shader's primitive; and back. */
static inline uint32_t
nc_amd_input_thread(uint32_t vertex)
{
   return 6 - vertex;
}

/* The value that the current instruction stores, as words. */
static inline unsigned
nc_amd_count_words(const struct nc_invocation *inv)
{
   return nc_src_def(inv, 0)->num_components * nc_src_def(inv, 0)->bit_size / 32;
}

static inline bool
nc_amd_writes_word(const struct nc_invocation *inv, unsigned word)
{
   return inv->current->write_mask >> word * 32 / nc_src_def(inv, 0)->bit_size & 1;
}

static inline struct nc_value
nc_amd_stored_word(const struct nc_invocation *inv, unsigned word)
{
   const unsigned bit_size = nc_src_def(inv, 0)->bit_size, shift = word * 32 % bit_size;
   const struct nc_value whole = nc_src(inv, 0)[word * 32 / bit_size];
   return (struct nc_value){(uint32_t)(whole.bits >> shift), (uint32_t)(whole.undefined >> shift),
                            whole.provenance, bit_size == 32 ? whole.event : 0};
}

/* arguments.c */
/* The threads of the later of two merged stages. */
uint32_t nc_amd_count_primitives(const struct nc_invocation *inv);
/* The invocation that has a vertex of this one's primitive. */
uint32_t nc_amd_vertex_of_primitive(const struct nc_invocation *inv, unsigned vertex);
/* False for a vertex that is left over after the last primitive. */
bool nc_amd_is_in_primitive(const struct nc_invocation *inv);
struct nc_value nc_amd_value(struct nc_invocation *inv, enum nc_amd_value value, uint32_t index,
                             unsigned component);
/* Makes it the result. */
void nc_amd_give_value(struct nc_invocation *inv, enum nc_amd_value value, uint32_t index);
void nc_amd_load_arg(struct nc_invocation *inv);
void nc_amd_load_ttmp(struct nc_invocation *inv);

/* abi.c */
/* Whether a shader that has code for culling would run it. */
bool nc_amd_culls(struct nc_invocation *inv);
/* A coordinate of a sample among so many, as a float. */
uint32_t nc_amd_sample_position(unsigned samples, unsigned sample, unsigned axis);

/* colours.c: returns false if the word is not two channels of a packed colour. */
bool nc_amd_export_packed_colour(struct nc_invocation *inv, struct nc_io io, struct nc_value word);

/* descriptors.c */
/* The word at a 32-bit address. */
struct nc_value nc_amd_read_table(struct nc_invocation *inv, uint32_t address);
/* The buffer that a 32-bit address in an inline uniform block leads into. False if there is none.
 */
bool nc_amd_inline_block(struct nc_invocation *inv, uint32_t address, struct nc_address *addr);
struct nc_value nc_amd_ring_word(unsigned ring, unsigned word);
/* Makes the result the descriptor of an image or texture. */
void nc_amd_give_image_descriptor(struct nc_invocation *inv, const struct nc_value *handle);
void nc_amd_ssbo_descriptor(struct nc_invocation *inv);

/* memory.c */
void nc_amd_load_global(struct nc_invocation *inv);
void nc_amd_store_global(struct nc_invocation *inv);
void nc_amd_global_atomic(struct nc_invocation *inv);
void nc_amd_load_block(struct nc_invocation *inv);
void nc_amd_store_ssbo(struct nc_invocation *inv);
void nc_amd_ssbo_atomic(struct nc_invocation *inv);
void nc_amd_load_buffer(struct nc_invocation *inv);
void nc_amd_store_buffer(struct nc_invocation *inv);
void nc_amd_shared_append(struct nc_invocation *inv);
/* Checks the instruction's alignment claim against an address that is in no region. */
void nc_amd_check_claim(struct nc_invocation *inv, const char *name, uint32_t address);

/* textures.c */
nc_handler nc_amd_decode_tex(const nir_tex_instr *tex);
void nc_amd_load_texel_buffer(struct nc_invocation *inv);

/* vertex_fetch.c */
void nc_amd_fetch_vertex(struct nc_invocation *inv, unsigned buffer, struct nc_address offset);

/* io.c */
void nc_amd_load_ring(struct nc_invocation *inv, enum nc_amd_space space, struct nc_address addr);
void nc_amd_store_ring(struct nc_invocation *inv, enum nc_amd_space space, struct nc_address addr);
void nc_amd_load_lds(struct nc_invocation *inv);
void nc_amd_store_lds(struct nc_invocation *inv);
/* `vertex` counts only for a mesh shader's export, and for a geometry shader's ring. */
void nc_amd_store_io(struct nc_invocation *inv, enum nc_amd_space space, uint32_t address,
                     uint32_t vertex, struct nc_value word);
/* The input or output that starts so many bytes into a row. */
struct nc_io nc_amd_io_at(const struct nc_amd_io *row, uint32_t byte);
void nc_amd_store_word(struct nc_invocation *inv, const struct nc_amd_io *row, struct nc_io io,
                       struct nc_value word);

/* exports.c */
void nc_amd_unpack_primitive(const struct nc_invocation *inv, uint32_t packed, uint32_t indices[3]);
/* What the thread exports if no vertex has moved; and a note that it will have to export this. */
uint32_t nc_amd_own_primitive(const struct nc_invocation *inv);
void nc_amd_record_primitive(const struct nc_invocation *inv, uint32_t packed);
void nc_amd_export(struct nc_invocation *inv);
void nc_amd_export_dual_source(struct nc_invocation *inv);
void nc_amd_send_message(struct nc_invocation *inv);

/* fragment.c */
struct nc_value nc_amd_fragment_value(struct nc_invocation *inv, enum nc_amd_value value,
                                      uint32_t index, unsigned component);
void nc_amd_load_shading_rate(struct nc_invocation *inv);
void nc_amd_load_corrected_coord(struct nc_invocation *inv);

/* geometry.c */
enum nc_amd_export {
   NC_AMD_EXPORT_VERTEX,
   NC_AMD_EXPORT_PRIMITIVE,
   NC_AMD_EXPORT_ALLOCATION,
};

/* Of the descriptor of a stream's part of the ring. */
uint32_t nc_amd_stream_word(const struct nc_machine *machine, unsigned stream, unsigned word);
void nc_amd_store_gsvs(struct nc_invocation *inv, struct nc_address addr);
void nc_amd_geometry_message(struct nc_invocation *inv, bool is_done);
/* How many of the group's threads run the API's shader. */
unsigned nc_amd_geometry_threads(const struct nc_invocation *inv);
/* Makes nc_graphics::primitive the thread's own. */
void nc_amd_choose_primitive(const struct nc_invocation *inv);
/* Keeps it until the wave or the workgroup has ended. Only a vertex's needs `io`. */
void nc_amd_keep_export(struct nc_invocation *inv, enum nc_amd_export what, struct nc_io io,
                        struct nc_value value);

/* mesh.c */
uint32_t nc_amd_task_ring_entry(const struct nc_invocation *inv);
void nc_amd_load_payload(struct nc_invocation *inv, struct nc_address addr);
void nc_amd_store_payload(struct nc_invocation *inv, struct nc_address addr);
void nc_amd_store_draw(struct nc_invocation *inv, struct nc_address addr);
void nc_amd_export_mesh_primitive(struct nc_invocation *inv, uint32_t row, struct nc_value packed);
void nc_amd_allocate_mesh(struct nc_invocation *inv, struct nc_value message);

/* patches.c */
/* The patch's number within its workgroup; 0 in a stage that has no patches. */
uint32_t nc_amd_rel_patch_id(const struct nc_invocation *inv);
/* How far apart a row's places are for one patch and the next. */
uint32_t nc_amd_patch_stride(const struct nc_invocation *inv, const struct nc_amd_io *row);
/* Before a control shader's store to LDS. */
void nc_amd_check_patch_store(struct nc_invocation *inv, uint32_t address);
void nc_amd_levels_message(struct nc_invocation *inv);
/* Before a store to the off-chip ring. */
void nc_amd_check_passed_level(struct nc_invocation *inv, const struct nc_io *io,
                               struct nc_value value);

/* streamout.c */
/* The bytes that a buffer holds before the draw. */
static inline uint32_t
nc_amd_streamout_start(unsigned buffer)
{
   return 48 * (buffer + 1);
}

struct nc_value nc_amd_streamout_word(unsigned buffer, unsigned word);
void nc_amd_store_streamout(struct nc_invocation *inv, unsigned buffer, struct nc_address addr);
void nc_amd_add_to_counters(struct nc_invocation *inv);
