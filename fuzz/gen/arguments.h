/* SPDX-License-Identifier: MIT */

/* The arguments that a generated kernel takes, and their values. */
#pragma once

#include "fuzz/sample.h"

/* Several slots lead to one buffer, which no pass can know. */
enum nc_gen_ssbo_slot {
   NC_GEN_SLOT_SSBO,
   NC_GEN_SLOT_SAME_SSBO,
   NC_GEN_SLOT_MEMORY,     /* the buffer that global pointers reach */
   NC_GEN_SLOT_RESTRICTED, /* a buffer that nothing else reaches */
   NC_GEN_NUM_SLOTS,
};

/* The buffers of atomic counters have the slots after those. */
#define NC_GEN_COUNTER_BUFFERS 2

/* The width of an image, for each invocation; and its other sizes. */
#define NC_GEN_OWN_TEXELS 2
#define NC_GEN_IMAGE_SIZE 2
/* Of a sampler that is a variable of its own. It has the state of the first texture. */
#define NC_GEN_SAMPLER_LOCATION NC_GEN_NUM_ARGUMENTS

/* Sets the generator's addresses, at the start of the kernel. */
void nc_gen_load_arguments(struct nc_gen *g);

/* The address of the global memory that objects lie in, which two arguments give. */
nir_def *nc_gen_memory_address(struct nc_gen *g, bool alias);

/* Where the invocation's own part of that or of an SSBO starts, and its workgroup's. */
nir_def *nc_gen_own_offset(struct nc_gen *g);
nir_def *nc_gen_common_offset(struct nc_gen *g);

/* The index of the UBO or of an SSBO, for a lowered access. */
nir_def *nc_gen_block_index(struct nc_gen *g, nir_variable_mode mode, enum nc_gen_ssbo_slot slot);

/* A pointer into that buffer, in the kernel's address format. */
nir_def *nc_gen_buffer_pointer(struct nc_gen *g, nir_variable_mode mode, enum nc_gen_ssbo_slot slot,
                               nir_def *offset);

/* What is true of every access through this slot. */
enum gl_access_qualifier nc_gen_slot_access(const struct nc_gen *g, enum nc_gen_ssbo_slot slot);

/* Where the push constants start. */
unsigned nc_gen_push_constants(struct nc_gen *g);

/* Once the kernel is whole. */
struct nc_interface *nc_gen_interface(void *mem_ctx, const struct nc_gen *g);
struct nc_launch *nc_gen_launch(void *mem_ctx, const struct nc_gen *g,
                                const struct nc_interface *interface, uint64_t seed);
