/* SPDX-License-Identifier: MIT */

#include "fuzz/gen/arguments.h"

enum argument {
   INPUT,
   OUTPUT,
   MEMORY,
   ZERO,
   SSBO, /* the last two are there only if they are used */
   UBO,
   NUM_ARGUMENTS,
   VECTOR = SSBO, /* passed by value to a portable kernel, which has no SSBO */
};

/* Of each buffer, and of the slots in the kernel's input. */
#define BUFFER_ALIGN 128
#define SLOT_BYTES 8

static nir_def *
load_argument(struct nc_gen *g, enum argument index)
{
   nir_builder *b = &g->b;
   const unsigned bit_size = index == ZERO ? 32 : g->target->caps.address_bits;
   if (!g->portable) {
      return nir_load_kernel_input(b, 1, bit_size, nir_imm_int(b, index * SLOT_BYTES),
                                   .range = NUM_ARGUMENTS * SLOT_BYTES, .align_mul = bit_size / 8);
   }
   const struct glsl_type *type =
      index == VECTOR ? g->vector_argument : glsl_uintN_t_type(bit_size);
   nir_variable *var = nir_variable_create(b->shader, nir_var_uniform, type, NULL);
   var->data.location = index;
   var->data.read_only = true;
   return nir_load_var(b, var);
}

static nir_def *
own_part(struct nc_gen *g, nir_def *start, unsigned stride)
{
   nir_builder *b = &g->b;
   return nir_iadd(b, start, nir_u2uN(b, nir_imul_imm(b, g->invocation, stride), start->bit_size));
}

void
nc_gen_load_arguments(struct nc_gen *g)
{
   g->invocation = nir_channel(&g->b, nir_load_local_invocation_id(&g->b), 0);
   g->input = load_argument(g, INPUT);
   if (!nc_one_in(g->stream, 4))
      g->input = own_part(g, g->input, 8);
   g->output = own_part(g, load_argument(g, OUTPUT), NC_GEN_OUTPUT_BYTES);
   g->memory = own_part(g, load_argument(g, MEMORY), NC_GEN_MEMORY_BYTES);
   g->zero = load_argument(g, ZERO);
   if (g->portable && nc_one_in(g->stream, 2)) {
      g->vector_argument = nc_gen_vector_type(g, 128);
      nc_gen_keep(g, (struct nc_operand){load_argument(g, VECTOR), nir_type_int, false});
   }
}

nir_def *
nc_gen_buffer_pointer(struct nc_gen *g, nir_variable_mode mode, unsigned offset)
{
   nir_builder *b = &g->b;
   if (!g->uses_buffers)
      g->bounded_buffers = g->target->caps.address_bits == 64 && nc_one_in(g->stream, 2);
   g->uses_buffers = true;

   nir_def *position = nir_imm_int(b, offset);
   if (mode == nir_var_mem_ssbo)
      position = own_part(g, position, NC_GEN_MEMORY_BYTES);
   if (!g->bounded_buffers)
      return nir_vec2(b, nir_imm_int(b, 0), position);

   const bool ssbo = mode == nir_var_mem_ssbo;
   nir_def *address = load_argument(g, ssbo ? SSBO : UBO);
   return nir_vec4(b, nir_unpack_64_2x32_split_x(b, address),
                   nir_unpack_64_2x32_split_y(b, address),
                   nir_imm_int(b, NC_GEN_MEMORY_BYTES * (ssbo ? g->invocations : 1)), position);
}

static unsigned
count_arguments(const struct nc_gen *g)
{
   return g->uses_buffers ? NUM_ARGUMENTS : g->vector_argument ? VECTOR + 1 : SSBO;
}

static struct nc_arg
describe_vector(const struct nc_gen *g)
{
   const struct glsl_type *type = g->vector_argument;
   return (struct nc_arg){
      .kind = NC_ARG_VALUE,
      .name = "vector",
      .size = glsl_get_cl_size(type),
      .align = glsl_get_cl_alignment(type),
      .type = nir_type_uint | glsl_get_bit_size(type),
      .components = glsl_get_vector_elements(type),
   };
}

struct nc_interface *
nc_gen_interface(void *mem_ctx, const struct nc_gen *g)
{
   static const struct nc_arg args[NUM_ARGUMENTS] = {
      [INPUT] = {.kind = NC_ARG_GLOBAL, .name = "input", .align = BUFFER_ALIGN},
      [OUTPUT] = {.kind = NC_ARG_GLOBAL, .name = "output", .align = BUFFER_ALIGN},
      [MEMORY] = {.kind = NC_ARG_GLOBAL, .name = "memory", .align = BUFFER_ALIGN},
      [ZERO] = {.kind = NC_ARG_VALUE,
                .name = "zero",
                .size = 4,
                .align = 4,
                .type = nir_type_uint32,
                .components = 1},
      [SSBO] = {.kind = NC_ARG_GLOBAL, .name = "ssbo", .align = BUFFER_ALIGN},
      [UBO] = {.kind = NC_ARG_CONSTANT, .name = "ubo", .align = BUFFER_ALIGN},
   };
   struct nc_interface *interface = nc_interface_create(mem_ctx, g->target->caps.address_bits);
   interface->generic_pointers = g->uses_generic_pointers;
   interface->subgroup_size = g->target->subgroup_size;
   for (unsigned i = 0; i < count_arguments(g); i++) {
      nc_append(&interface->args, struct nc_arg,
                g->portable && i == VECTOR ? describe_vector(g) : args[i]);
      struct nc_binding row = {.resource = NC_RESOURCE_ARG, .index = i};
      if (i >= SSBO && g->uses_buffers && !g->bounded_buffers) {
         row.location = i == SSBO ? NC_LOCATION_SSBO : NC_LOCATION_UBO;
      } else if (g->portable) {
         row.location = NC_LOCATION_VARIABLE;
         row.slot = i;
      } else {
         row.location = NC_LOCATION_INPUT;
         row.offset = i * SLOT_BYTES;
      }
      nc_bind(interface, row);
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
fill_with_floats(uint8_t *input, uint64_t *state)
{
   for (unsigned area = 1; area <= 3; area++) {
      const unsigned lane = 1u << area;
      for (unsigned at = 0; at < NC_GEN_AREA_BYTES; at += lane) {
         const nir_const_value value =
            nir_const_value_for_float(nc_edge_float(nc_splitmix64(state)), lane * 8);
         memcpy(input + area * NC_GEN_AREA_BYTES + at, &value, lane);
      }
   }
}

struct nc_launch *
nc_gen_launch(void *mem_ctx, const struct nc_gen *g, uint64_t seed)
{
   const unsigned sizes[NUM_ARGUMENTS] = {
      [INPUT] = 4 * NC_GEN_AREA_BYTES,
      [OUTPUT] = g->invocations * NC_GEN_OUTPUT_BYTES,
      [MEMORY] = g->invocations * NC_GEN_MEMORY_BYTES,
      [ZERO] = 4,
      [SSBO] = g->vector_argument ? describe_vector(g).size : g->invocations * NC_GEN_MEMORY_BYTES,
      [UBO] = NC_GEN_MEMORY_BYTES,
   };
   struct nc_launch *launch = ralloc(mem_ctx, struct nc_launch);
   *launch = (struct nc_launch){
      .name = "generated",
      .entry = "main",
      .compute.dimensions = 1,
      .compute.global_size = {g->invocations, 1, 1},
      .compute.local_size = {g->invocations, 1, 1},
      .num_inputs = count_arguments(g),
      .inputs = rzalloc_array(launch, struct nc_input, NUM_ARGUMENTS),
   };
   for (unsigned i = 0; i < launch->num_inputs; i++) {
      struct nc_input *input = &launch->inputs[i];
      input->size = sizes[i];
      input->bytes = rzalloc_size(launch, align(sizes[i], 8));
      if (i != ZERO && i != OUTPUT)
         fill_with_integers(input->bytes, i == INPUT ? NC_GEN_AREA_BYTES : sizes[i], &seed);
   }
   fill_with_floats(launch->inputs[INPUT].bytes, &seed);
   return launch;
}
