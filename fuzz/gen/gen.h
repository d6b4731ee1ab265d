/* SPDX-License-Identifier: MIT */

/* The kernel generator. A kernel is a list of statements, each of which takes values from those in
 * scope and leaves new ones; whatever nothing has used by the end of its scope is stored.
 *
 * Kernels are free of undefined behaviour by construction. An invocation writes only memory of its
 * own, or shares it across a barrier; indices are masked, variables are filled before use, and
 * loops count to a small bound.
 */
#pragma once

#include "fuzz/byte_stream.h"
#include "fuzz/gen/tables/focus.h"
#include "passes/target.h"

#define NC_GEN_MAX_VALUES 128
#define NC_GEN_MAX_OBJECTS 12
#define NC_GEN_MAX_LOCALS 8
#define NC_GEN_MAX_DEPTH 4
#define NC_GEN_MAX_LOOKUPS 4

/* The input buffer has an area for integers and one for each size of float. */
#define NC_GEN_AREA_BYTES 256
/* For each invocation: room for results, and for objects in global memory and in an SSBO. */
#define NC_GEN_OUTPUT_BYTES 1024
#define NC_GEN_MEMORY_BYTES 256
/* For each workgroup: room for what its invocations share, after all of the above. */
#define NC_GEN_COMMON_BYTES 512
#define NC_GEN_CONSTANT_BYTES 64
/* The rows and columns of a cooperative matrix are multiples of this. */
#define NC_GEN_TILE 2

/* In the source of a pass that is given registers. */
#define NC_GEN_REGISTERS                                                                           \
   "nir_intrinsic_decl_reg|nir_intrinsic_load_reg|nir_is_load_reg|nir_store_reg_for_def"

struct nc_operand {
   nir_def *def;
   nir_alu_type kind; /* nir_type_int, nir_type_float or nir_type_bool */
   bool rounded;      /* float arithmetic went into it, so it steers no branch and no address */
};

/* A variable, or a piece of a buffer. */
struct nc_object {
   nir_variable *var;
   nir_def *pointer; /* if there is no variable */
   nir_variable_mode mode;
   const struct glsl_type *type, *bare_type; /* the second has no explicit layout */
   unsigned align;
   enum gl_access_qualifier access; /* true of every access to it */
   bool writable;
   bool solid; /* every byte is defined, padding too, so it can be read as any type */
};

/* What a load, store or atomic accesses: a deref or, without one, a lowered address. */
struct nc_place {
   nir_deref_instr *deref;
   nir_variable_mode mode;
   nir_def *block;  /* the index of a UBO or SSBO */
   nir_def *offset; /* in global memory, the address */
   unsigned base, align_mul, align_offset, range_base, range;
   enum gl_access_qualifier access;
};

/* A variable that branches and loops assign to, and so a source of phis. */
struct nc_local {
   nir_variable *var;
   nir_alu_type kind;
   unsigned bit_size, width;
};

struct nc_gen_loop {
   nir_loop *loop;
   bool may_continue;
   bool uniform;     /* all invocations leave it together */
   nir_def *counter; /* in the body it is below `bound`, or else that is 0 */
   uint64_t bound;
};

/* What a kernel would like of the pipeline that it goes through. */
struct nc_wishes {
   const char *pass;    /* one whose rules it was made from, or NULL */
   const char *options; /* the compiler options that those rules ask for, or NULL */
};

/* The kernel's arguments. It has the first four, and all up to the last that it uses. */
enum nc_gen_argument {
   NC_GEN_INPUT,
   NC_GEN_OUTPUT,
   NC_GEN_MEMORY,
   NC_GEN_ZERO,
   NC_GEN_BY_VALUE, /* push constants; or for a portable kernel, a vector */
   NC_GEN_SSBO,
   NC_GEN_UBO,
   NC_GEN_OTHER_SSBO,
   NC_GEN_IMAGES,                       /* two */
   NC_GEN_TEXTURES = NC_GEN_IMAGES + 2, /* two */
   NC_GEN_LOOKUPS =
      NC_GEN_TEXTURES + 2, /* a texture of its own shape for each lookup that is run */
   NC_GEN_NUM_ARGUMENTS = NC_GEN_LOOKUPS + NC_GEN_MAX_LOOKUPS,
};

/* The address format of pointers into a UBO or SSBO. */
enum nc_gen_buffer_format {
   NC_GEN_INDEX_AND_OFFSET,
   NC_GEN_TWO_INDICES,
   NC_GEN_ADDRESS,
   NC_GEN_BOUNDED_ADDRESS,
};

/* What a kernel's images and textures have in common. */
struct nc_gen_images {
   enum glsl_sampler_dim dim;
   bool array;
   enum pipe_format format;
   nir_alu_type type;
   bool read_only, formatless;      /* as the kernel sees its images */
   bool separate;                   /* each is a variable, as in OpenCL, and so is the sampler */
   const char *prefix;              /* of the intrinsics on images */
   nir_variable *images, *textures; /* NULL if they are reached by their slots */
};

struct nc_gen {
   nir_builder b;
   struct nc_byte_stream *stream;
   const struct nc_target *target;
   bool portable; /* only what OpenCL's front end could give a driver */
   const char *focus;
   const struct nc_pass_source *favoured; /* the source of the pass in focus, or NULL */
   struct nc_wishes wishes;
   struct nc_gen_stage *stage; /* of a graphics shader (graphics/graphics.h), or NULL */
   unsigned lacked_sizes;      /* of integers, ORed together */

   /* The kernel's style, chosen once: few sizes and widths make parts that fit together. */
   unsigned usual_bit_size, usual_width, max_width;
   uint64_t statement_kinds, favoured_kinds;
   bool vulkan;      /* a compute shader, with descriptors and without casts of variables */
   bool lowered;     /* buffers and shared memory are accessed by offset, and not by deref */
   bool io_by_deref; /* so are the input and the results */
   bool explicit_shared_layout;
   bool quads; /* derivatives are taken in squares of invocations */
   unsigned volatile_one_in, uniform_one_in;
   enum nc_gen_buffer_format buffer_format;
   bool may_use_generic_pointers;
   bool other_is_read_only; /* NC_GEN_OTHER_SSBO */
   enum gl_access_qualifier input_access;

   unsigned local_size[3], num_groups[3], invocations, groups, subgroup_size;
   /* Addresses. NULL in a shader that is only being mutated. */
   nir_def *input, *uniform_input, *output;
   nir_def *invocation, *position;          /* its number in the workgroup, and in the grid */
   nir_def *zero;                           /* an argument that is zero, which no pass can know */
   const struct glsl_type *vector_argument; /* or NULL */
   unsigned num_arguments, output_used, common_used;
   unsigned uniform_unit; /* see nc_quirks; 0 if there is no load_uniform to be run */
   unsigned ssbo_slots;   /* a bit for each that is used */
   bool uses_generic_pointers, uses_counters, uses_alias, has_own_shared;
   struct nc_gen_images images, lookups[NC_GEN_MAX_LOOKUPS];

   int budget; /* statements */
   unsigned depth, loop_depth, divergent_loops;
   bool divergent; /* the workgroup may be apart here */
   bool exited;    /* some invocations may have ended */
   bool dead;      /* no run gets here, so it may hold what is undefined */
   bool in_helper;
   struct nc_gen_loop *loop; /* the innermost, or NULL */
   struct nc_operand values[NC_GEN_MAX_VALUES];
   unsigned num_values;
   struct nc_object objects[NC_GEN_MAX_OBJECTS];
   unsigned num_objects;
   struct nc_local locals[NC_GEN_MAX_LOCALS];
   unsigned num_locals;
};

/* A kind of statement. */
struct nc_statement {
   void (*build)(struct nc_gen *);
   unsigned weight, one_shader_in;
   unsigned needs;          /* for a kernel, what it works on; for graphics, a mask of stages */
   const char *favoured_by; /* parts of names in the source of a pass that looks for it */
};

/* Whether all invocations of the workgroup get here together. */
static inline bool
nc_gen_is_uniform(const struct nc_gen *g)
{
   return !g->divergent && !g->exited;
}

/* values.c */

void nc_gen_init(struct nc_gen *g, struct nc_byte_stream *stream, const struct nc_target *target);
unsigned nc_gen_bit_size(struct nc_gen *g, nir_alu_type kind);
bool nc_gen_has_type(const struct nc_gen *g, nir_alu_type kind, unsigned bit_size);
unsigned nc_gen_width(struct nc_gen *g);
nir_alu_type nc_gen_kind_of(nir_alu_type type);

uint64_t nc_edge_integer(uint64_t random, unsigned bit_size);
double nc_edge_float(uint64_t random);
nir_def *nc_gen_constant(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width);

/* A value in scope, adapted if need be; or a new input or constant. */
struct nc_operand nc_gen_value(struct nc_gen *g, nir_alu_type kind, unsigned bit_size,
                               unsigned width);
/* Likewise an integer, or for one bit a Boolean, that is not rounded. */
nir_def *nc_gen_exact(struct nc_gen *g, unsigned bit_size, unsigned width);
/* A new input. */
nir_def *nc_gen_input(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width);
/* A new value that is not a constant, and is the same in all invocations. */
nir_def *nc_gen_uniform(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width);
/* An index that is not a constant, below `count`. */
nir_def *nc_gen_index(struct nc_gen *g, unsigned count, unsigned bit_size);

void nc_gen_keep(struct nc_gen *g, struct nc_operand value);
/* Keeps an integer or a Boolean that is not rounded. */
void nc_gen_keep_exact(struct nc_gen *g, nir_def *def);
void nc_gen_store_result(struct nc_gen *g, nir_def *def);
/* Stores the unused values after the first `count`, and forgets all of those. */
void nc_gen_end_scope(struct nc_gen *g, unsigned count);

/* alu.c */

/* Whether the generator may use this opcode for its target. */
bool nc_gen_allows(const struct nc_gen *g, nir_op op);
/* Whether the opcode means something with this size for its unsized operands. */
bool nc_gen_fits(const struct nc_gen *g, nir_op op, unsigned bit_size);
unsigned nc_gen_fitting_size(const struct nc_gen *g, nir_op op, unsigned wanted);
/* Builds `op`, first bringing its sources into the range where it is defined. */
struct nc_operand nc_gen_apply(struct nc_gen *g, nir_op op, struct nc_operand *srcs);
bool nc_op_rounds(nir_op op);
/* If the second source must be a constant that picks a byte or word, how many there are; or 0. */
unsigned nc_op_fields(nir_op op, unsigned bit_size);

/* access.c */

/* Those given, and now and then volatile or coherent. */
enum gl_access_qualifier nc_gen_qualifiers(struct nc_gen *g, nir_variable_mode modes,
                                           enum gl_access_qualifier given);
nir_def *nc_gen_load(struct nc_gen *g, const struct nc_place *place, unsigned width,
                     unsigned bit_size);
void nc_gen_store(struct nc_gen *g, const struct nc_place *place, nir_def *value, unsigned mask);
/* `swapped` is for a compare-and-swap. */
nir_def *nc_gen_atomic(struct nc_gen *g, const struct nc_place *place, nir_atomic_op op,
                       nir_def *operand, nir_def *swapped);
/* A store of some lanes of any value, and any atomic, on memory that no other invocation uses. */
void nc_gen_any_store(struct nc_gen *g, const struct nc_place *place, unsigned width,
                      unsigned bit_size);
void nc_gen_any_atomic(struct nc_gen *g, const struct nc_place *place, unsigned bit_size);
nir_def *nc_gen_atomic_operand(struct nc_gen *g, nir_atomic_op op, unsigned bit_size);
/* A new instruction that is not inserted yet, or NULL if this Mesa has no such intrinsic. */
nir_intrinsic_instr *nc_gen_named_intrinsic(struct nc_gen *g, const char *name);
/* A vector of integers at `offset` from an address that is a multiple of `align_mul`. */
struct nc_place nc_gen_global(struct nc_gen *g, nir_def *address, unsigned offset,
                              unsigned align_mul, unsigned width, unsigned bit_size);

/* control.c */

/* The condition of a branch. `*uniform` says whether it must be uniform, and then whether it is. */
nir_def *nc_gen_condition(struct nc_gen *g, bool *uniform);
/* Adds a local, if there is room, until `g->num_locals` is set back. */
void nc_gen_add_local(struct nc_gen *g);
/* Keeps the values of the locals after the first `count`, and forgets those locals. */
void nc_gen_end_locals(struct nc_gen *g, unsigned count);
nir_variable *nc_gen_variable(struct nc_gen *g, nir_def *initial, const char *name);

/* objects.c: adds an object at the builder's cursor, and fills it. */
void nc_gen_object(struct nc_gen *g);
const struct glsl_type *nc_gen_vector_type(struct nc_gen *g, unsigned max_bytes);
/* `max_bytes` is a power of two. */
const struct glsl_type *nc_gen_type(struct nc_gen *g, unsigned max_bytes);
const struct glsl_type *nc_gen_laid_out(const struct glsl_type *type);
nir_constant *nc_gen_initializer(struct nc_gen *g, const struct glsl_type *type, bool null);
nir_deref_instr *nc_gen_root(struct nc_gen *g, const struct nc_object *object);

/* neighbours.c: gives each invocation some lowered shared memory, at the kernel's start. */
void nc_gen_fill_own_shared(struct nc_gen *g);

/* subgroups.c: the invocation's bit of a ballot that is the same in all. */
nir_def *nc_gen_own_bit(struct nc_gen *g, nir_def *ballot);
/* A subgroup operation on this integer; or the integer, where there can be none. */
nir_def *nc_gen_across_lanes(struct nc_gen *g, nir_def *x);

/* images.c: gives the kernel its images and textures, if it can have any. */
bool nc_gen_use_images(struct nc_gen *g);

/* calls.c: a function without a body, whose parameters suit these arguments. */
nir_function *nc_gen_function(struct nc_gen *g, nir_def *const *args, unsigned count);

/* loops.c: a loop with no exit. */
void nc_gen_endless_loop(struct nc_gen *g);

/* corners/ */

/* Sets the shader's rounding and what it does with denormals, for a pass that looks at them. */
void nc_gen_choose_float_modes(struct nc_gen *g);
/* A constant of 32 bits that just fits in 16, or just does not. */
nir_def *nc_gen_edge_of_16_bits(struct nc_gen *g, nir_alu_type kind, unsigned width);
/* Once the kernel is whole. */
void nc_gen_decorate(struct nc_gen *g);
void nc_gen_rewrite(struct nc_gen *g);
/* The two ends of a loop that is run once, and that no statement in it knows of. */
nir_variable *nc_gen_begin_frame(struct nc_gen *g);
void nc_gen_end_frame(struct nc_gen *g, nir_variable *counter);

/* kernel.c: up to `count` statements in a scope of their own. */
void nc_gen_block(struct nc_gen *g, unsigned count);
void nc_gen_statement(struct nc_gen *g);
/* Builds one of the table's `kinds`, by their weights, which `factor` multiplies for `favoured`. */
void nc_gen_one_of(struct nc_gen *g, const struct nc_statement *table, uint64_t kinds,
                   uint64_t favoured, unsigned factor);
/* Chooses kinds of statement among these, and adds the objects and locals that they need. */
void nc_gen_use_statements(struct nc_gen *g, void (*const *allowed)(struct nc_gen *),
                           unsigned count);

/* graphics/: what stands for nc_gen_input(), nc_gen_uniform() and nc_gen_store_result() there. */
nir_def *nc_gen_stage_input(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width);
nir_def *nc_gen_stage_uniform(struct nc_gen *g, nir_alu_type kind, unsigned bit_size,
                              unsigned width);
void nc_gen_stage_result(struct nc_gen *g, nir_def *def);
/* Returns false if it is the turn of one of a kernel's statements. */
bool nc_gen_stage_statement(struct nc_gen *g);

/* The statements. Each is a row of the table in kernel.c. */

/* alu.c and patterns.c */
void nc_gen_operation(struct nc_gen *g);
void nc_gen_named_operations(struct nc_gen *g);
void nc_gen_conversion(struct nc_gen *g);
void nc_gen_rule(struct nc_gen *g);
/* vectors.c */
void nc_gen_shuffle(struct nc_gen *g);
void nc_gen_similar(struct nc_gen *g);
void nc_gen_undefined_lanes(struct nc_gen *g);
/* expressions.c */
void nc_gen_division(struct nc_gen *g);
void nc_gen_bounded(struct nc_gen *g);
void nc_gen_partly_used(struct nc_gen *g);
void nc_gen_float_ranges(struct nc_gen *g);
void nc_gen_sums(struct nc_gen *g);
void nc_gen_bit_fields(struct nc_gen *g);
void nc_gen_difference(struct nc_gen *g);
/* memory.c, neighbours.c and objects.c */
void nc_gen_access(struct nc_gen *g);
void nc_gen_copy(struct nc_gen *g);
void nc_gen_neighbours(struct nc_gen *g);
void nc_gen_pointer_comparison(struct nc_gen *g);
void nc_gen_table(struct nc_gen *g);
/* control.c, loops.c and calls.c */
void nc_gen_if(struct nc_gen *g);
void nc_gen_assignment(struct nc_gen *g);
void nc_gen_jump(struct nc_gen *g);
void nc_gen_dead_code(struct nc_gen *g);
void nc_gen_loop(struct nc_gen *g);
void nc_gen_call(struct nc_gen *g);
void nc_gen_gotos(struct nc_gen *g);
/* subgroups.c, group.c, images.c and lookups.c */
void nc_gen_subgroup(struct nc_gen *g);
void nc_gen_system_value(struct nc_gen *g);
void nc_gen_fence(struct nc_gen *g);
void nc_gen_communication(struct nc_gen *g);
void nc_gen_contended_atomic(struct nc_gen *g);
void nc_gen_image(struct nc_gen *g);
void nc_gen_texture(struct nc_gen *g);
void nc_gen_lookup(struct nc_gen *g);
void nc_gen_dead_lookup(struct nc_gen *g);
/* back_ends.c */
void nc_gen_driver_access(struct nc_gen *g);
void nc_gen_dead_indirect_call(struct nc_gen *g);
/* corners/ */
void nc_gen_arrays(struct nc_gen *g);
void nc_gen_special_floats(struct nc_gen *g);
void nc_gen_interpolations(struct nc_gen *g);
void nc_gen_printf(struct nc_gen *g);
void nc_gen_matrices(struct nc_gen *g);
void nc_gen_counters(struct nc_gen *g);
void nc_gen_shared_pairs(struct nc_gen *g);
void nc_gen_array_walk(struct nc_gen *g);
void nc_gen_shared_blocks(struct nc_gen *g);
void nc_gen_default_uniforms(struct nc_gen *g);
void nc_gen_address_products(struct nc_gen *g);
void nc_gen_invariant(struct nc_gen *g);
void nc_gen_adjacent_exits(struct nc_gen *g);
void nc_gen_call_between_accesses(struct nc_gen *g);
void nc_gen_registers(struct nc_gen *g);
void nc_gen_aggregate_table(struct nc_gen *g);
void nc_gen_whole_copy(struct nc_gen *g);
