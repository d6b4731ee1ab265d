/* SPDX-License-Identifier: MIT */

#include "fuzz/gen/arguments.h"

#include "util/format/u_format.h"
#include "validate/inputs/generate_inputs.h"

#define CL_TARGET_OPENCL_VERSION 300
#include "CL/cl.h"

/* Of each buffer, and of the slots in the kernel's input. */
#define BUFFER_ALIGN 128
#define SLOT_BYTES 8

/* In the kernel's input, the alias takes the slot of NC_GEN_BY_VALUE, whose bytes come last. */
#define ALIAS_SLOT NC_GEN_BY_VALUE
#define CONSTANTS_START (NC_GEN_IMAGES * SLOT_BYTES)

#define UBO_BINDING NC_GEN_NUM_SLOTS

static const enum nc_gen_argument slot_arguments[NC_GEN_NUM_SLOTS] = {
   NC_GEN_SSBO,
   NC_GEN_SSBO,
   NC_GEN_MEMORY,
   NC_GEN_OTHER_SSBO,
};

/* An OpenCL kernel that a driver can be given has a variable for each argument. */
static bool
has_variables(const struct nc_gen *g)
{
   return g->portable && !g->vulkan;
}

static void
use_argument(struct nc_gen *g, enum nc_gen_argument index)
{
   g->num_arguments = MAX2(g->num_arguments, index + 1);
}

static nir_def *
load_argument(struct nc_gen *g, enum nc_gen_argument index)
{
   nir_builder *b = &g->b;
   const unsigned bit_size = index == NC_GEN_ZERO ? 32 : g->target->caps.address_bits;
   use_argument(g, index);
   if (!has_variables(g)) {
      const struct nc_place place = {.mode = nir_var_mem_push_const,
                                     .offset = nir_imm_int(b, index * SLOT_BYTES),
                                     .range = CONSTANTS_START,
                                     .align_mul = bit_size / 8};
      return nc_gen_load(g, &place, 1, bit_size);
   }

   nir_variable *var = nir_find_variable_with_location(b->shader, nir_var_uniform, index);
   if (!var) {
      const struct glsl_type *type =
         index == NC_GEN_BY_VALUE ? g->vector_argument : glsl_uintN_t_type(bit_size);
      var = nir_variable_create(b->shader, nir_var_uniform, type, NULL);
      var->data.location = index;
      var->data.read_only = true;
   }
   return nir_load_var(b, var);
}

static nir_def *
advance(struct nc_gen *g, nir_def *start, nir_def *index, unsigned stride)
{
   nir_builder *b = &g->b;
   return nir_iadd(b, start, nir_u2uN(b, nir_imul_imm(b, index, stride), start->bit_size));
}

static nir_def *
group_number(struct nc_gen *g)
{
   nir_def *id = nir_load_workgroup_id(&g->b), *number = nir_channel(&g->b, id, 0);
   for (unsigned i = 1, stride = g->num_groups[0]; stride < g->groups; stride *= g->num_groups[i++])
      number = advance(g, number, nir_channel(&g->b, id, i), stride);
   return number;
}

/* One of eight, in an order that differs between the parts of a large workgroup. */
static nir_def *
view_of_input(struct nc_gen *g)
{
   if (g->invocations <= 8)
      return g->invocation;
   nir_def *part = nir_imul_imm(&g->b, nir_ushr_imm(&g->b, g->invocation, 3), 3);
   return nir_iand_imm(&g->b, nir_iadd(&g->b, g->invocation, part), 7);
}

void
nc_gen_load_arguments(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   g->invocation = g->local_size[0] == g->invocations
                      ? nir_channel(b, nir_load_local_invocation_id(b), 0)
                      : nir_load_local_invocation_index(b);
   g->position =
      g->groups > 1 ? advance(g, g->invocation, group_number(g), g->invocations) : g->invocation;

   g->input = g->uniform_input = load_argument(g, NC_GEN_INPUT);
   if (!nc_one_in(g->stream, 6))
      g->input = advance(g, g->input, view_of_input(g), 8);
   g->output = advance(g, load_argument(g, NC_GEN_OUTPUT), g->position, NC_GEN_OUTPUT_BYTES);
   if (has_variables(g))
      load_argument(g, NC_GEN_MEMORY);
   g->zero = load_argument(g, NC_GEN_ZERO);
   if (has_variables(g) && nc_one_in(g->stream, 2)) {
      g->vector_argument = nc_gen_vector_type(g, 128);
      nc_gen_keep_exact(g, load_argument(g, NC_GEN_BY_VALUE));
   }
}

nir_def *
nc_gen_memory_address(struct nc_gen *g, bool alias)
{
   if (alias && !has_variables(g)) {
      g->uses_alias = true;
      return load_argument(g, ALIAS_SLOT);
   }
   nir_def *address = load_argument(g, NC_GEN_MEMORY);
   return alias ? advance(g, address, g->zero, BUFFER_ALIGN) : address;
}

static unsigned
own_bytes(const struct nc_gen *g)
{
   return g->groups * g->invocations * NC_GEN_MEMORY_BYTES;
}

static unsigned
memory_bytes(const struct nc_gen *g)
{
   return own_bytes(g) + g->groups * NC_GEN_COMMON_BYTES;
}

nir_def *
nc_gen_own_offset(struct nc_gen *g)
{
   return nir_imul_imm(&g->b, g->position, NC_GEN_MEMORY_BYTES);
}

nir_def *
nc_gen_common_offset(struct nc_gen *g)
{
   nir_def *first = nir_imm_int(&g->b, own_bytes(g));
   return g->groups > 1 ? advance(g, first, group_number(g), NC_GEN_COMMON_BYTES) : first;
}

nir_def *
nc_gen_block_index(struct nc_gen *g, nir_variable_mode mode, enum nc_gen_ssbo_slot slot)
{
   shader_info *info = &g->b.shader->info;
   if (mode == nir_var_mem_ubo) {
      use_argument(g, NC_GEN_UBO);
      info->num_ubos = 1;
      return nir_imm_int(&g->b, 0);
   }
   use_argument(g, slot_arguments[slot]);
   g->ssbo_slots |= BITFIELD_BIT(slot);
   info->num_ssbos = util_last_bit(g->ssbo_slots);
   return nir_imm_int(&g->b, slot);
}

static void
declare_block(struct nc_gen *g, nir_variable_mode mode, unsigned binding)
{
   nir_foreach_variable_with_modes(var, g->b.shader, mode) {
      if (var->data.binding == binding)
         return;
   }
   const unsigned length = mode == nir_var_mem_ubo ? NC_GEN_MEMORY_BYTES / 4 : 0;
   const glsl_struct_field field = {
      .type = glsl_array_type(glsl_uint_type(), length, 4), .name = "words", .location = -1};
   nir_variable *var =
      nir_variable_create(g->b.shader, mode, glsl_struct_type(&field, 1, "Block", false), "block");
   var->interface_type = var->type;
   var->data.binding = binding;
   var->data.access = binding == NC_GEN_SLOT_RESTRICTED ? ACCESS_RESTRICT : 0;
}

static nir_def *
load_descriptor(struct nc_gen *g, nir_variable_mode mode, unsigned binding)
{
   nir_builder *b = &g->b;
   const unsigned type = mode == nir_var_mem_ubo ? nir_descriptor_type_uniform_buffer
                                                 : nir_descriptor_type_storage_buffer;
   declare_block(g, mode, binding);
   nir_def *index =
      nir_vulkan_resource_index(b, 2, 32, nir_imm_int(b, 0), .binding = binding, .desc_type = type);
   return nir_load_vulkan_descriptor(b, 2, 32, index, .desc_type = type);
}

nir_def *
nc_gen_buffer_pointer(struct nc_gen *g, nir_variable_mode mode, enum nc_gen_ssbo_slot slot,
                      nir_def *offset)
{
   nir_builder *b = &g->b;
   const bool ssbo = mode == nir_var_mem_ssbo;
   nir_def *index = nc_gen_block_index(g, mode, slot);
   if (g->vulkan) {
      /* Passes follow derefs, and no arithmetic, back to a descriptor. */
      nir_deref_instr *bytes = nir_build_deref_cast_with_alignment(
         b, load_descriptor(g, mode, ssbo ? slot : UBO_BINDING), mode,
         glsl_array_type(glsl_uint8_t_type(), 0, 1), 0, BUFFER_ALIGN, 0);
      return &nir_build_deref_array(b, bytes, offset)->def;
   }
   if (g->buffer_format == NC_GEN_INDEX_AND_OFFSET)
      return nir_vec2(b, index, offset);
   if (g->buffer_format == NC_GEN_TWO_INDICES)
      return nir_vec3(b, nir_imm_int(b, 0), index, offset);

   nir_def *address = load_argument(g, ssbo ? slot_arguments[slot] : NC_GEN_UBO);
   if (g->buffer_format == NC_GEN_ADDRESS)
      return nir_iadd(b, address, nir_u2u64(b, offset));
   nir_def *low = nir_unpack_64_2x32_split_x(b, address);
   nir_def *high = nir_unpack_64_2x32_split_y(b, address);
   return nir_vec4(b, low, high, nir_imm_int(b, ssbo ? memory_bytes(g) : NC_GEN_MEMORY_BYTES),
                   offset);
}

enum gl_access_qualifier
nc_gen_slot_access(const struct nc_gen *g, enum nc_gen_ssbo_slot slot)
{
   if (slot != NC_GEN_SLOT_RESTRICTED)
      return 0;
   return ACCESS_RESTRICT | (g->other_is_read_only ? ACCESS_NON_WRITEABLE | ACCESS_CAN_REORDER : 0);
}

unsigned
nc_gen_push_constants(struct nc_gen *g)
{
   use_argument(g, NC_GEN_BY_VALUE);
   return CONSTANTS_START;
}

static struct nc_arg
describe_value(const char *name, const struct glsl_type *type)
{
   struct nc_arg arg = {
      .kind = NC_ARG_VALUE,
      .size = glsl_get_cl_size(type),
      .align = glsl_get_cl_alignment(type),
      .type = nir_type_uint | glsl_get_bit_size(type),
      .components = glsl_get_vector_elements(type),
   };
   snprintf(arg.name, sizeof(arg.name), "%s", name);
   return arg;
}

static struct nc_arg
describe_image(const struct nc_gen *g, unsigned index)
{
   const struct nc_gen_images *shape =
      index < NC_GEN_LOOKUPS ? &g->images : &g->lookups[index - NC_GEN_LOOKUPS];
   const unsigned channels =
      index < NC_GEN_LOOKUPS ? util_format_get_nr_components(shape->format) : 4;
   const nir_alu_type type = shape->type;
   struct nc_arg arg = {
      .kind = NC_ARG_IMAGE,
      .type = type,
      .components = channels,
      .image_dim = shape->dim,
      .image_array = shape->array,
      .image_order = channels == 4 ? CL_RGBA : CL_R,
      .image_channel_type = type == nir_type_float32 ? CL_FLOAT
                            : type == nir_type_int32 ? CL_SIGNED_INT32
                                                     : CL_UNSIGNED_INT32,
   };
   snprintf(arg.name, sizeof(arg.name), "%s%u", index < NC_GEN_TEXTURES ? "image" : "texture",
            index - (index < NC_GEN_TEXTURES ? NC_GEN_IMAGES : NC_GEN_TEXTURES));
   return arg;
}

static struct nc_arg
describe(const struct nc_gen *g, unsigned index)
{
   static const struct nc_arg buffers[NC_GEN_IMAGES] = {
      [NC_GEN_INPUT] = {.kind = NC_ARG_GLOBAL, .name = "input", .align = BUFFER_ALIGN},
      [NC_GEN_OUTPUT] = {.kind = NC_ARG_GLOBAL, .name = "output", .align = BUFFER_ALIGN},
      [NC_GEN_MEMORY] = {.kind = NC_ARG_GLOBAL, .name = "memory", .align = BUFFER_ALIGN},
      [NC_GEN_SSBO] = {.kind = NC_ARG_GLOBAL, .name = "ssbo", .align = BUFFER_ALIGN},
      [NC_GEN_UBO] = {.kind = NC_ARG_CONSTANT, .name = "ubo", .align = BUFFER_ALIGN},
      [NC_GEN_OTHER_SSBO] = {.kind = NC_ARG_GLOBAL, .name = "other", .align = BUFFER_ALIGN},
   };
   if (index == NC_GEN_ZERO)
      return describe_value("zero", glsl_uint_type());
   if (index == NC_GEN_BY_VALUE && has_variables(g))
      return describe_value("vector", g->vector_argument);
   if (index == NC_GEN_BY_VALUE)
      return describe_value("constants",
                            glsl_vector_type(GLSL_TYPE_UINT, NC_GEN_CONSTANT_BYTES / 4));
   return index < NC_GEN_IMAGES ? buffers[index] : describe_image(g, index);
}

static void
bind(struct nc_interface *interface, unsigned argument, enum nc_location location, unsigned where)
{
   struct nc_binding row = {.resource = NC_RESOURCE_ARG, .index = argument, .location = location};
   *(location == NC_LOCATION_INPUT ? &row.offset : &row.slot) = where;
   nc_bind(interface, row);
}

static void
bind_argument(struct nc_interface *interface, const struct nc_gen *g, unsigned i)
{
   if (has_variables(g)) {
      bind(interface, i, NC_LOCATION_VARIABLE, i);
   } else if (i >= NC_GEN_LOOKUPS) {
      bind(interface, i, NC_LOCATION_TEXTURE, i);
      bind(interface, i, NC_LOCATION_SAMPLER, i);
      bind(interface, i, NC_LOCATION_VARIABLE, i);
   } else if (i >= NC_GEN_IMAGES) {
      bind(interface, i, i < NC_GEN_TEXTURES ? NC_LOCATION_IMAGE : NC_LOCATION_TEXTURE, i % 2);
      if ((i % 2 == 0 || g->images.separate) &&
          (i < NC_GEN_TEXTURES ? g->images.images : g->images.textures))
         bind(interface, i, NC_LOCATION_VARIABLE, i);
      if (i == NC_GEN_TEXTURES && g->images.separate)
         bind(interface, i, NC_LOCATION_VARIABLE, NC_GEN_SAMPLER_LOCATION);
   } else if (i <= NC_GEN_BY_VALUE || g->buffer_format >= NC_GEN_ADDRESS) {
      bind(interface, i, NC_LOCATION_INPUT,
           i == NC_GEN_BY_VALUE ? CONSTANTS_START : i * SLOT_BYTES);
   }
}

struct nc_interface *
nc_gen_interface(void *mem_ctx, const struct nc_gen *g)
{
   struct nc_interface *interface = nc_interface_create(mem_ctx, g->target->caps.address_bits);
   interface->generic_pointers = g->uses_generic_pointers;
   interface->subgroup_size = g->subgroup_size;
   interface->quirks.uniform_unit = g->uniform_unit;
   for (unsigned i = 0; i < g->num_arguments; i++) {
      nc_append(&interface->args, struct nc_arg, describe(g, i));
      bind_argument(interface, g, i);
   }

   if (g->uses_alias)
      bind(interface, NC_GEN_MEMORY, NC_LOCATION_INPUT, ALIAS_SLOT * SLOT_BYTES);
   if (g->b.shader->info.num_ubos)
      bind(interface, NC_GEN_UBO, NC_LOCATION_UBO, 0);
   u_foreach_bit(slot, g->ssbo_slots)
      bind(interface, slot_arguments[slot], NC_LOCATION_SSBO, slot);
   for (unsigned i = 0; g->uses_counters && i < NC_GEN_COUNTER_BUFFERS; i++)
      bind(interface, i ? NC_GEN_SSBO : NC_GEN_MEMORY, NC_LOCATION_SSBO, NC_GEN_NUM_SLOTS + i);
   nir_foreach_variable_with_modes(var, g->b.shader, nir_var_mem_ubo | nir_var_mem_ssbo) {
      if (!g->vulkan)
         break;
      const unsigned binding = var->data.binding;
      bind(interface, binding == UBO_BINDING ? NC_GEN_UBO : slot_arguments[binding],
           NC_LOCATION_DESCRIPTOR, binding);
   }
   return interface;
}

/* Each eight bytes hold edge values of one size. */
static void
fill_with_integers(uint8_t *bytes, unsigned size, uint64_t *state)
{
   static const unsigned sizes[] = {8, 8, 4, 4, 4, 2, 1};
   for (unsigned at = 0; at < size;) {
      const unsigned lane = sizes[nc_splitmix64(state) % ARRAY_SIZE(sizes)];
      for (unsigned i = 0; i < 8 / lane; i++, at += lane) {
         const nir_const_value value =
            nir_const_value_for_raw_uint(nc_edge_integer(nc_splitmix64(state), lane * 8), lane * 8);
         memcpy(bytes + at, &value, lane);
      }
   }
}

static void
fill_with_floats(uint8_t *bytes, unsigned size, unsigned lane, uint64_t *state)
{
   for (unsigned at = 0; at < size; at += lane) {
      const nir_const_value value =
         nir_const_value_for_float(nc_edge_float(nc_splitmix64(state)), lane * 8);
      memcpy(bytes + at, &value, lane);
   }
}

static struct nc_input
image_input(const struct nc_gen *g, const struct nc_arg *arg)
{
   const unsigned axes = glsl_get_sampler_dim_coordinate_components(arg->image_dim);
   struct nc_input input = {
      .image = {g->groups * g->invocations * NC_GEN_OWN_TEXELS, axes > 1 ? NC_GEN_IMAGE_SIZE : 1,
                axes > 2 || arg->image_array ? NC_GEN_IMAGE_SIZE : 1, arg->image_order,
                arg->image_channel_type},
      .sampler = SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE | SAMPLER_FILTER_MODE_NEAREST << 4 | 1 << 8,
   };
   input.size = input.image.width * input.image.height * input.image.depth * arg->components * 4;
   return input;
}

static struct nc_input
make_input(void *mem_ctx, const struct nc_gen *g, unsigned index, uint64_t *state)
{
   const unsigned sizes[NC_GEN_NUM_ARGUMENTS] = {
      [NC_GEN_INPUT] = 4 * NC_GEN_AREA_BYTES,
      [NC_GEN_OUTPUT] = g->groups * g->invocations * NC_GEN_OUTPUT_BYTES,
      [NC_GEN_MEMORY] = memory_bytes(g),
      [NC_GEN_SSBO] = memory_bytes(g),
      [NC_GEN_UBO] = NC_GEN_MEMORY_BYTES,
      [NC_GEN_OTHER_SSBO] = memory_bytes(g),
   };
   const struct nc_arg arg = describe(g, index);
   struct nc_input input = {.size = arg.kind == NC_ARG_VALUE ? arg.size : sizes[index]};
   if (arg.kind == NC_ARG_IMAGE)
      input = image_input(g, &arg);
   input.bytes = rzalloc_size(mem_ctx, align(input.size, 8));

   if (arg.type == nir_type_float32)
      fill_with_floats(input.bytes, input.size, 4, state);
   else if (index != NC_GEN_ZERO && index != NC_GEN_OUTPUT)
      fill_with_integers(input.bytes, index == NC_GEN_INPUT ? NC_GEN_AREA_BYTES : input.size,
                         state);
   for (size_t area = 1; index == NC_GEN_INPUT && area <= 3; area++)
      fill_with_floats(input.bytes + area * NC_GEN_AREA_BYTES, NC_GEN_AREA_BYTES, 1u << area,
                       state);
   return input;
}

struct nc_launch *
nc_gen_launch(void *mem_ctx, const struct nc_gen *g, const struct nc_interface *interface,
              uint64_t seed)
{
   const unsigned *size = g->local_size, *groups = g->num_groups;
   struct nc_launch *launch = ralloc(mem_ctx, struct nc_launch);
   *launch = (struct nc_launch){
      .name = "generated",
      .entry = "main",
      .compute.dimensions = groups[2] * size[2] > 1   ? 3
                            : groups[1] * size[1] > 1 ? 2
                                                      : 1,
      .compute.global_size = {groups[0] * size[0], groups[1] * size[1], groups[2] * size[2]},
      .compute.local_size = {size[0], size[1], size[2]},
      .num_inputs = g->num_arguments,
      .inputs = rzalloc_array(launch, struct nc_input, g->num_arguments),
   };
   for (unsigned i = 0; i < launch->num_inputs; i++) {
      if (i < NC_GEN_LOOKUPS) {
         launch->inputs[i] = make_input(launch, g, i, &seed);
      } else {
         nc_generate_image(launch, &launch->inputs[i], interface, i, false, NC_STYLE_SMALL, &seed);
      }
   }
   return launch;
}
