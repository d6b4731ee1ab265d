/* SPDX-License-Identifier: MIT */

/* The commands of a shader test that set uniforms, buffers and textures. */

#include "corpus/piglit/script.h"
#include "ir/interface/names.h"
#include "ir/stages.h"

#define CL_TARGET_OPENCL_VERSION 300
#include "CL/cl.h"

#define MAX_TEXTURE_SIZE 256
#define MAX_BUFFER_SIZE (1u << 20)
#define NORMALIZED (1u << 8)
#define LINEAR (SAMPLER_FILTER_MODE_LINEAR << 4)

static const float rgbw[4][4] = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}};

/* What follows the number, such as an 'f', is passed over. */
uint64_t
nc_script_scalar(struct nc_scanner *s, nir_alu_type type)
{
   const char *word = nc_scan_word(s, "a number");
   const bool is_float = nir_alu_type_get_base_type(type) == nir_type_float;
   char *end;
   uint64_t bits;
   if (is_float && !nc_starts_with(word, "0x")) {
      const double number = strtod(word, &end);
      bits = nir_const_value_for_float(number, nir_alu_type_get_type_size(type)).u64;
   } else {
      bits = strtoull(word, &end, 0);
   }
   if (end == word)
      nc_scan_fail(s, "'%.40s' is not a number", word);
   return bits;
}

void
nc_script_floats(struct nc_scanner *s, float *floats, unsigned count)
{
   for (unsigned i = 0; i < count; i++)
      floats[i] = uif(nc_script_scalar(s, nir_type_float32));
}

static const struct nc_arg *
arg_at(const struct nc_script *script, unsigned index)
{
   return util_dynarray_element(&script->interface->args, struct nc_arg, index);
}

/* The quarters start at the lower left. */
static struct nc_input
texture_of_quarters(void *mem_ctx, uint32_t width, uint32_t height, uint32_t depth,
                    const float quarters[4][4])
{
   struct nc_input texture = {
      .size = width * height * depth * sizeof(quarters[0]),
      .type = nir_type_float32,
      .image = {width, height, depth, CL_RGBA, CL_FLOAT},
      .sampler = SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE | NORMALIZED,
   };
   texture.bytes = ralloc_size(mem_ctx, texture.size);
   for (uint32_t i = 0; i < width * height * depth; i++) {
      const unsigned quarter = (i % width >= width / 2) + 2 * (i / width % height >= height / 2);
      memcpy(texture.bytes + i * sizeof(quarters[0]), quarters[quarter], sizeof(quarters[0]));
   }
   return texture;
}

/* For one that the script does not make, or makes with a command that we do not know. */
static struct nc_input
any_image(void *mem_ctx, const struct nc_arg *arg)
{
   const bool flat = glsl_get_sampler_dim_coordinate_components(arg->image_dim) == 1;
   struct nc_input image = texture_of_quarters(
      mem_ctx, 8, flat ? 1 : 8, arg->image_dim == GLSL_SAMPLER_DIM_CUBE ? 6 : 1, rgbw);
   const nir_alu_type base = nir_alu_type_get_base_type(arg->type);
   if (base == nir_type_int || base == nir_type_uint) {
      image.type = base | 32;
      image.image.channel_type = base == nir_type_int ? CL_SIGNED_INT32 : CL_UNSIGNED_INT32;
   }
   return image;
}

static void
put_scalar(struct nc_input *input, uint64_t offset, uint64_t bits, unsigned size)
{
   if (offset + size <= input->size)
      memcpy(input->bytes + offset, &bits, size);
}

static unsigned
scalar_size(const glsl_type *type)
{
   return glsl_type_is_64bit(type) ? 8 : 4;
}

static void
put_constant(struct nc_input *input, uint64_t offset, const nir_constant *constant,
             const glsl_type *type)
{
   const bool is_struct = glsl_type_is_struct(type);
   for (unsigned i = 0; i < MIN2(constant->num_elements, glsl_get_length(type)); i++) {
      put_constant(input,
                   offset + (is_struct ? (unsigned)glsl_get_struct_field_offset(type, i)
                                       : i * glsl_get_explicit_stride(type)),
                   constant->elements[i],
                   is_struct ? glsl_get_struct_field(type, i) : glsl_get_array_element(type));
   }
   for (unsigned i = 0; glsl_type_is_vector_or_scalar(type) && i < type->vector_elements; i++) {
      put_scalar(input, offset + (uint64_t)i * scalar_size(type),
                 nir_const_value_as_uint(constant->values[i], glsl_get_bit_size(type)),
                 scalar_size(type));
   }
}

static void
begin_variable(struct nc_script *script, const nir_variable *var)
{
   const struct nc_binding *row = nc_find_named(script->interface, NC_NAME_OF_UNIFORM, var->name);
   if (!row || var->num_state_slots)
      return;

   if (var->constant_initializer) {
      put_constant(&script->inputs[row->index], 0, var->constant_initializer,
                   nc_variable_layout(script->interface, var));
   }
   for (unsigned i = 0; var->data.explicit_binding && i < MAX2(glsl_get_aoa_size(var->type), 1) &&
                        row->index + i < nc_num_args(script->interface);
        i++)
      script->units[row->index + i] = var->data.binding + i;
}

void
nc_script_begin_inputs(struct nc_script *script)
{
   const unsigned count = nc_num_args(script->interface);
   script->inputs = rzalloc_array(script, struct nc_input, count);
   script->units = rzalloc_array(script, uint32_t, count);
   for (unsigned i = 0; i < count; i++) {
      const struct nc_arg *arg = arg_at(script, i);
      const uint32_t size = CLAMP(arg->size, 4, MAX_BUFFER_SIZE);
      script->inputs[i] = arg->kind == NC_ARG_IMAGE
                             ? any_image(script, arg)
                             : (struct nc_input){.size = size,
                                                 .bytes = rzalloc_size(script, size),
                                                 .type = arg->type};
   }
   nc_foreach_stage_in(stage, script->stages) {
      nir_foreach_variable_with_modes(var, stage->shader, nir_var_uniform)
         begin_variable(script, var);
   }
}

/* The command's type says how its numbers are spelt, and the uniform's how many there are. */
static nir_alu_type
scalar_named(const char *type)
{
   if (nc_starts_with(type, "d"))
      return nir_type_float64;
   return strchr("fvm", type[0]) ? nir_type_float32 : nir_type_uint64;
}

static void
put_uniform(struct nc_script *script, const struct nc_uniform *uniform, nir_alu_type spelt)
{
   struct nc_scanner *s = &script->scanner;
   const glsl_type *type = uniform->type;
   const unsigned size = scalar_size(type), stride = glsl_get_explicit_stride(type);
   const bool row_major = glsl_type_is_matrix(type) && glsl_matrix_type_is_row_major(type);
   const unsigned arg =
      uniform->arg + (uniform->var->data.mode == nir_var_mem_ubo &&
                            nc_is_block_instance(uniform->var) &&
                            glsl_type_is_array(uniform->var->type)
                         ? MIN2(script->block_element, glsl_get_aoa_size(uniform->var->type) - 1)
                         : 0);

   /* piglit takes a number that is missing for 0. */
   for (unsigned i = 0; i < glsl_get_components(type) && arg < nc_num_args(script->interface);
        i++) {
      const unsigned column = i / type->vector_elements, row = i % type->vector_elements;
      const unsigned offset =
         row_major ? row * stride + column * size : column * stride + row * size;
      put_scalar(&script->inputs[arg], (uint64_t)uniform->offset + offset,
                 nc_scan_at_end(s) ? 0 : nc_script_scalar(s, spelt), size);
   }
}

/* It may be named by its location. */
static const char *
uniform_name(struct nc_script *script, const char *word)
{
   char *end;
   const long location = strtol(word, &end, 10);
   nc_foreach_stage_in(stage, script->stages) {
      nir_foreach_variable_with_modes(var, stage->shader, nir_var_uniform) {
         if (!*end && var->data.explicit_location && var->data.location == location)
            return var->name;
      }
   }
   return word;
}

void
nc_script_uniform(struct nc_script *script)
{
   struct nc_scanner *s = &script->scanner;
   const char *type = nc_scan_word(s, "the type");
   const char *name = uniform_name(script, nc_scan_word(s, "the name"));
   nc_foreach_stage_in(stage, script->stages) {
      struct nc_uniform uniform;
      if (!nc_find_uniform(stage->interface, stage->shader, name, &uniform))
         continue;
      if (glsl_contains_opaque(uniform.type))
         script->units[uniform.arg] = nc_script_scalar(s, nir_type_uint32);
      else
         put_uniform(script, &uniform, scalar_named(type));
      return;
   }
   nc_script_gives_up(script, "it sets a uniform that nircheck does not find");
}

/* NULL if no block has that binding. */
static struct nc_input *
buffer_at(struct nc_script *script, unsigned binding)
{
   nc_foreach_stage_in(stage, script->stages) {
      nir_foreach_variable_with_modes(var, stage->shader, nir_var_mem_ssbo) {
         const struct nc_binding *row =
            nc_find_named(stage->interface, NC_NAME_OF_BLOCK, nc_block_name(var));
         const unsigned element = binding - var->data.binding;
         if (row && element < MAX2(nc_is_block_instance(var) ? glsl_get_aoa_size(var->type) : 0, 1))
            return &script->inputs[row->index + element];
      }
   }
   return NULL;
}

void
nc_script_ssbo(struct nc_script *script)
{
   struct nc_scanner *s = &script->scanner;
   struct nc_input *buffer = buffer_at(script, nc_script_scalar(s, nir_type_uint32));
   if (!buffer)
      return;

   if (nc_scan_accept(s, "subdata")) {
      const char *type = nc_scan_word(s, "the type");
      const uint32_t offset = nc_script_scalar(s, nir_type_uint32);
      put_scalar(buffer, offset, nc_script_scalar(s, scalar_named(type)),
                 type[0] == 'd' || strstr(type, "64") ? 8 : 4);
      return;
   }
   const uint32_t size = nc_script_scalar(s, nir_type_uint32);
   if (size > MAX_BUFFER_SIZE)
      nc_script_gives_up(script, "it has a buffer of more than %u bytes", MAX_BUFFER_SIZE);
   buffer->size = CLAMP(size, 4, MAX_BUFFER_SIZE);
   buffer->bytes = rzalloc_size(script, buffer->size);
}

void
nc_script_texture(struct nc_script *script)
{
   struct nc_scanner *s = &script->scanner;
   const char *kind = nc_scan_word(s, "the kind of texture");
   const bool checked = !strcmp(kind, "checkerboard");
   if (!checked && strcmp(kind, "rgbw") != 0) {
      nc_script_gives_up(script, "nircheck does not model the command 'texture %.40s'", kind);
      return;
   }

   if (nc_scan_accept(s, "1D") || nc_scan_accept(s, "3D") || nc_scan_accept(s, "1DArray") ||
       nc_scan_accept(s, "2DArray")) {
      nc_script_gives_up(script, "it has a texture that is not 2D");
      return;
   }

   float numbers[4] = {0}, quarters[4][4];
   memcpy(quarters, rgbw, sizeof(rgbw));
   nc_script_floats(s, numbers, 1 + checked);
   nc_script_floats(s, numbers + 2, 2);
   if (checked) {
      nc_script_floats(s, quarters[0], 4);
      nc_script_floats(s, quarters[1], 4);
      for (unsigned i = 0; i < 8; i++)
         quarters[i / 4][i % 4] = roundf(CLAMP(quarters[i / 4][i % 4], 0, 1) * 255) / 255;
      memcpy(quarters[2], quarters[1], sizeof(quarters[1]));
      memcpy(quarters[3], quarters[0], sizeof(quarters[0]));
   }
   if (!(numbers[0] >= 0 && numbers[0] < NC_TEXTURE_UNITS && numbers[1] == 0 && numbers[2] >= 1 &&
         numbers[3] >= 1 && numbers[2] <= MAX_TEXTURE_SIZE && numbers[3] <= MAX_TEXTURE_SIZE)) {
      nc_script_gives_up(script, "it has a texture that is large or has levels");
      return;
   }
   const char *format = nc_scan_rest(s);
   if (nc_starts_with(format, "GL_") && (!nc_starts_with(format, "GL_RGBA") || strchr(format, 'I')))
      nc_script_gives_up(script, "it has a texture of the format %.40s", format);
   script->active_unit = numbers[0];
   script->textures[script->active_unit] =
      texture_of_quarters(script, numbers[2], numbers[3], 1, (const float(*)[4])quarters);
}

/* The interpreter's samplers have one filter, and these textures are magnified. */
void
nc_script_texture_parameter(struct nc_script *script)
{
   struct nc_scanner *s = &script->scanner;
   uint32_t *sampler = &script->textures[script->active_unit].sampler;
   nc_scan_word(s, "the target");
   const char *parameter = nc_scan_word(s, "the parameter");
   if (!strcmp(parameter, "mag"))
      *sampler = (*sampler & ~LINEAR) | (nc_scan_accept(s, "linear") ? LINEAR : 0);
   else if (strcmp(parameter, "min") != 0)
      nc_script_gives_up(script, "nircheck does not model the parameter '%.40s'", parameter);
}
