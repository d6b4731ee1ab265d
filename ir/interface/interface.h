/* SPDX-License-Identifier: MIT */

/* A shader's interface: the resources that it takes, and the location of each after lowering so
 * far.
 *
 * Front ends and targets add a row whenever they give a resource a new location, and the
 * interpreter looks a load up here. A resource may have several locations at once, so a shader that
 * is half lowered can still be run.
 */
#pragma once

#include "ir/compat/compat.h"

#define NC_MAX_ARGS 1024
/* An invented buffer repeats after this many bytes: a prime number of the largest scalars. */
#define NC_INPUT_PERIOD (8u * 131)

enum nc_arg_kind {
   NC_ARG_VALUE,    /* passed by value; also a block of push constants */
   NC_ARG_GLOBAL,   /* pointer to global memory; also a storage buffer */
   NC_ARG_CONSTANT, /* pointer to constant memory; also a uniform buffer */
   NC_ARG_LOCAL,    /* pointer to workgroup memory that the launch sizes */
   NC_ARG_IMAGE,
   NC_ARG_SAMPLER,
   /* One slot of the first stage's inputs: NC_SLOT_SIZE bytes for each vertex, patch or primitive,
    * which repeat if a draw has more of those.
    */
   NC_ARG_STAGE_INPUT,
};

/* A kernel's argument, one element of a shader's descriptor, or an input of a stage. */
struct nc_arg {
   enum nc_arg_kind kind;
   char name[40];
   uint32_t size;  /* in bytes, of the value or of one pointee; 0 if unknown */
   uint32_t align; /* promised for the value or the pointee */
   /* The scalars in the value, pointee or texel, as a hint for generating inputs and as the type of
    * a test's values. nir_type_invalid if mixed or unknown.
    */
   nir_alu_type type;
   uint8_t components;
   /* If it holds both floats and integers: the words that are not floats, modulo NC_INPUT_PERIOD.
    * Only graphics has this hint, and text leaves it out.
    */
   bool is_mixed;
   BITSET_DECLARE(integer_words, NC_INPUT_PERIOD / 4);
   enum glsl_sampler_dim image_dim;
   bool image_array;
   uint32_t image_order, image_channel_type; /* CL_RGBA, CL_FLOAT; 0 if the shader names none */
   /* If not 0, the driver has an image that can be read accessed as unsigned integers this wide. */
   uint8_t raw_channel_bits;
   /* Offsets of the 64-bit buffer addresses that the value or the buffer's start holds. */
   uint8_t num_addresses;
   uint32_t address_offsets[8];
};

enum nc_resource {
   /* args[index]. In a variable or a block of bytes, a pointer is its address. As a UBO, SSBO or
    * descriptor, it is the buffer.
    */
   NC_RESOURCE_ARG,
   NC_RESOURCE_ARG_SIZE,       /* the size in bytes of args[index]'s buffer */
   NC_RESOURCE_SYSTEM_VALUE,   /* `index` is a gl_system_value */
   NC_RESOURCE_CONSTANT_DATA,  /* nir_shader::constant_data, like a pointer argument */
   NC_RESOURCE_PRINTF_BUFFER,  /* likewise */
   NC_RESOURCE_IMAGE_FORMATS,  /* uint16_t CL channel types: of each texture, then of each image */
   NC_RESOURCE_IMAGE_ORDERS,   /* likewise, CL channel orders */
   NC_RESOURCE_INLINE_SAMPLER, /* `index` is addressing_mode | filter_mode << 4 | normalized << 8 */
   NC_RESOURCE_INPUT_BLOCK,    /* all the bytes of NC_LOCATION_INPUT, as a buffer */
   NC_RESOURCE_UBO_RANGE,  /* `size` bytes from `start` in UBO `index`, which the driver copies */
   NC_RESOURCE_IMAGE_SIZE, /* of args[index], as image_size or txs gives it */
   NC_RESOURCE_NUMBER,     /* the 32 bits of `index` */
};

enum nc_location {
   NC_LOCATION_VARIABLE,     /* the uniform or image variable whose data.location is `slot` */
   NC_LOCATION_INPUT,        /* bytes at `offset` for load_kernel_input and load_push_constant */
   NC_LOCATION_UBO,          /* the whole of UBO `slot` */
   NC_LOCATION_UBO_BYTES,    /* bytes at `offset` in UBO `slot` */
   NC_LOCATION_SSBO,         /* the whole of SSBO `slot` */
   NC_LOCATION_IMAGE,        /* image `slot` */
   NC_LOCATION_TEXTURE,      /* texture `slot` */
   NC_LOCATION_SAMPLER,      /* sampler `slot` */
   NC_LOCATION_DESCRIPTOR,   /* element `offset` of binding `slot` in descriptor set `set` */
   NC_LOCATION_DRIVER_BYTES, /* bytes at `offset` in the driver's own constant file */
   NC_LOCATION_ATTRIBUTE,    /* the gl_vert_attrib `slot`; `offset` is an nc_attribute_part */
   NC_LOCATION_VARYING,      /* the gl_varying_slot `slot`, as io.h makes it canonical */
   NC_LOCATION_PAYLOAD,      /* what a mesh shader gets from a task shader that is not there */
   NC_LOCATION_NAME,         /* bytes at `offset` in a variable that GLSL names: see names.h */
   NC_LOCATION_COUNTERS,     /* the buffer of atomic counters with the binding `slot` */
};

struct nc_binding {
   enum nc_resource resource;
   uint32_t index;
   enum nc_location location;
   uint32_t set, slot, offset;
   uint8_t bit_size, components; /* of a value in bytes, where its resource does not say */
   /* Of NC_RESOURCE_UBO_RANGE. In NC_LOCATION_DESCRIPTOR a `size` says that the resources in the
    * array repeat after so many elements. Of a value, it says that only those bytes are there; and
    * with a `bit_size` of 1 they are Booleans, which are there as 0 or all ones.
    */
   uint32_t start, size;
};

/* The scale and the offset of the viewport, for a driver that applies it in the shader. */
#define NC_VIEWPORT_SCALE(axis) ((float[]){64, -32, 0.5f}[axis])
#define NC_VIEWPORT_OFFSET(axis) ((float[]){72, 40, 0.25f}[axis])

/* Where a driver has given a common intrinsic another meaning. Only its dialect reads these. */
struct nc_quirks {
   unsigned
      ssbo_size_shift;    /* ir3: get_ssbo_size counts units of 1 << this many bytes, rounded up */
   bool ubo_base_is_slot; /* r600: the base of load_ubo_vec4 adds to the slot, not to the offset */
   /* Not a driver's: a dvec3 or dvec4 attribute has one location, as in GL, and not two. */
   bool dual_slot_attributes;
   /* GL: load_uniform counts so many bytes of NC_LOCATION_INPUT. */
   unsigned uniform_unit;
   /* GL: 140 or 430, for the default layout, until the linker has given blocks explicit types. */
   unsigned implicit_layout;
   bool counters_by_index; /* r600: a counter is named by its variable's data.index */
   /* If set, a grid has workgroups of this size, whose work fewer invocations do. */
   uint16_t api_workgroup_size[3];
};

struct nc_interface {
   unsigned address_bits;  /* of a global pointer */
   bool generic_pointers;  /* pointers are in nir_address_format_62bit_generic */
   unsigned subgroup_size; /* where the shader does not fix it */
   struct nc_quirks quirks;
   /* Counts the steps that changed results on purpose. Two shaders that differ in it are not
    * compared.
    */
   unsigned state_applied;
   struct util_dynarray args; /* struct nc_arg */
   struct util_dynarray rows; /* struct nc_binding */
   struct util_dynarray amd;  /* struct nc_amd_row: see amd.h */
   /* NULL for a shader that is run alone. Clones share it, and it must outlive them all. */
   struct nc_neighbours *neighbours;
};

/* From vertex to fragment. */
#define NC_MAX_STAGES 5

/* One shader of a pipeline. */
struct nc_stage {
   nir_shader *shader;
   struct nc_interface *interface;
};

/* The stages that a shader is linked with, as they were at one moment. They never change. Their
 * interfaces have the same `args` as the shader's, and no neighbours. It is a ralloc context.
 */
struct nc_neighbours {
   unsigned num_stages;
   /* In the order in which they run. One of the shader's own stage is passed over, so that all of a
    * pipeline's interfaces can share one list.
    */
   struct nc_stage stages[NC_MAX_STAGES];
   struct nc_program *programs[NC_MAX_STAGES]; /* the interpreter's, once it has needed them */
};

/* Clones the stages, which may be in any order. */
struct nc_neighbours *nc_neighbours_create(void *mem_ctx, const struct nc_stage *stages,
                                           unsigned count);

/* The shader that runs just before `stage`, or just after it. NULL if there is none. */
const nir_shader *nc_producer(const struct nc_interface *interface, mesa_shader_stage stage);
const nir_shader *nc_consumer(const struct nc_interface *interface, mesa_shader_stage stage);

static inline bool
nc_is_graphics(const nir_shader *shader)
{
   return shader->info.stage <= MESA_SHADER_FRAGMENT || shader->info.stage == MESA_SHADER_TASK ||
          shader->info.stage == MESA_SHADER_MESH;
}

/* Stages that run earlier have lower numbers. */
static inline int
nc_stage_order(mesa_shader_stage stage)
{
   return stage == MESA_SHADER_TASK ? -2 : stage == MESA_SHADER_MESH ? -1 : (int)stage;
}

struct nc_interface *nc_interface_create(void *mem_ctx, unsigned address_bits);
struct nc_interface *nc_interface_clone(void *mem_ctx, const struct nc_interface *interface);

static inline unsigned
nc_num_args(const struct nc_interface *interface)
{
   return util_dynarray_num_elements(&interface->args, struct nc_arg);
}

/* Adds a row, in place of any row with the same location. But a descriptor has a row for each type
 * that the shader gives it.
 */
void nc_bind(struct nc_interface *interface, struct nc_binding row);

/* The row with this location, or NULL. */
const struct nc_binding *nc_find_binding(const struct nc_interface *interface,
                                         enum nc_location location, uint32_t set, uint32_t slot,
                                         uint32_t offset);

/* The same for a location that has only a slot. */
const struct nc_binding *nc_find_location(const struct nc_interface *interface,
                                          enum nc_location location, uint32_t slot);

/* The index of NC_RESOURCE_INLINE_SAMPLER for this variable. */
static inline uint32_t
nc_inline_sampler_state(const nir_variable *var)
{
   return var->data.sampler.addressing_mode | var->data.sampler.filter_mode << 4 |
          var->data.sampler.normalized_coordinates << 8;
}

/* Adds an argument with one location, which `row` gives, and returns its index. */
unsigned nc_add_arg(struct nc_interface *interface, struct nc_arg arg, struct nc_binding row);

/* An interface for a shader that came with none, from its variables and the resources that it uses.
 */
struct nc_interface *nc_interface_infer(void *mem_ctx, const nir_shader *shader,
                                        unsigned address_bits);

/* The same, for a target that has so many slots of each kind. See nc_bind_descriptors(). */
struct nc_interface *nc_interface_infer_within(void *mem_ctx, const nir_shader *shader,
                                               unsigned address_bits, const unsigned *slots);

/* The same for all of a pipeline: its descriptors, which have the same slots in each stage, and the
 * first stage's inputs. Each stage starts with a clone of it, and is given its neighbours by the
 * caller. `shaders` are in the order in which they run.
 */
struct nc_interface *nc_interface_infer_linked(void *mem_ctx, const nir_shader *const *shaders,
                                               unsigned count, unsigned address_bits,
                                               const unsigned *slots);

/* The interface as lines of text, without its neighbours, and back.
 * An error is "LINE: cause", counted from `first_line`.
 */
char *nc_interface_write(void *mem_ctx, const struct nc_interface *interface);
struct nc_interface *nc_interface_read(void *mem_ctx, const char *text, unsigned first_line,
                                       char **error);
