/* SPDX-License-Identifier: MIT */

/* What the files of AMD's dialect share. dialect.c and abi.c have the tables of intrinsics.
 *
 * The interface says where the driver has put things (ir/interface/amd.h). Arguments and
 * descriptors are made from that when they are loaded, and what goes through a vertex buffer, a
 * ring or an export is taken back to the slot that it stands for. So a lowered shader runs on the
 * same launch, and between the same neighbours, as it did before.
 */
#pragma once

#include "interp/stages/graphics.h"
#include "ir/interface/amd.h"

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
};

#define NC_AMD_TABLE_SHIFT 26

/* RING_* of radv_constants.h. The sample positions follow the last descriptor. */
enum nc_amd_ring {
   NC_AMD_RING_FACTORS = 5,
   NC_AMD_RING_OFFCHIP = 6,
   NC_AMD_RING_ATTRIBUTES = 10,
   NC_AMD_NUM_RINGS,
};

/* The first word of a descriptor is a handle or a block index, or one of these with a number. */
#define NC_AMD_HANDLE_RING 0x70000000u
#define NC_AMD_HANDLE_VERTEX_BUFFER 0x71000000u
/* The second word of each sampler that is loaded from a set. No real one has it. */
#define NC_AMD_LOADED_SAMPLER UINT32_MAX

/* arguments.c */
struct nc_value nc_amd_value(struct nc_invocation *inv, enum nc_amd_value value, uint32_t index,
                             unsigned component);
/* Makes it the result. */
void nc_amd_give_value(struct nc_invocation *inv, enum nc_amd_value value, uint32_t index);
void nc_amd_load_arg(struct nc_invocation *inv);
void nc_amd_load_ttmp(struct nc_invocation *inv);

/* abi.c */
/* A coordinate of a sample among so many, as a float. */
uint32_t nc_amd_sample_position(unsigned samples, unsigned sample, unsigned axis);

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
void nc_amd_export(struct nc_invocation *inv);
void nc_amd_export_dual_source(struct nc_invocation *inv);
void nc_amd_send_message(struct nc_invocation *inv);
