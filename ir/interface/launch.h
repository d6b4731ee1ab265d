/* SPDX-License-Identifier: MIT */

/* One way to run a kernel: its grid, its inputs, and perhaps what should come out. */
#pragma once

#include "ir/interface/interface.h"

/* The most that text may ask for: in one buffer or image, and in all of a file's. */
#define NC_MAX_INPUT_SIZE (64u << 20)
#define NC_MAX_INPUT_TOTAL (256u << 20)

/* What a test expects in a buffer or image afterwards. */
struct nc_expectation {
   uint8_t *bytes; /* NULL if nothing is expected */
   uint32_t size;
   nir_alu_type type;
   uint8_t components; /* the fourth lane of a 3-vector is padding, and is not compared */
   double tolerance;
   bool in_ulps;
};

/* The input for one of nc_interface::args. */
struct nc_input {
   bool is_null;      /* a null pointer */
   uint32_t size;     /* in bytes, of the value, buffer, image or workgroup memory */
   uint8_t *bytes;    /* NULL if the contents are not given, as for a pure output */
   nir_alu_type type; /* optional: how the text form shows `bytes` */
   uint32_t skew;     /* a buffer starts this far past an address of very large alignment */
   struct {
      uint32_t width, height, depth; /* `depth` also counts an array's layers */
      uint32_t order, channel_type;  /* CL_RGBA, CL_FLOAT and so on */
   } image;
   uint32_t sampler; /* as for NC_RESOURCE_INLINE_SAMPLER */
   struct nc_expectation expected;
};

struct nc_grid {
   unsigned dimensions;
   uint32_t global_size[3], global_offset[3];
   uint32_t local_size[3]; /* zeros leave the choice to the interpreter */
};

struct nc_launch {
   const char *name;
   const char *entry;
   bool invented; /* by us, so a fault of the kernel's may be the inputs' fault */
   bool expect_failure;
   uint32_t seed; /* for memory that the inputs do not describe */
   union {        /* by the stage that it launches */
      struct nc_grid compute;
   };
   unsigned num_inputs;
   struct nc_input *inputs;
};

struct nc_launch *nc_launch_clone(void *mem_ctx, const struct nc_launch *launch);

/* A launch as lines of text, and back. An error is "LINE: cause", counted from `first_line`. */
char *nc_launch_write(void *mem_ctx, const struct nc_launch *launch);
struct nc_launch *nc_launch_read(void *mem_ctx, const char *text, unsigned first_line,
                                 char **error);

/* Why `launch` does not suit these arguments, or NULL. */
char *nc_launch_mismatch(void *mem_ctx, const struct nc_launch *launch,
                         const struct nc_interface *interface);
