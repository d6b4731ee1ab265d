/* SPDX-License-Identifier: MIT */

/* The arguments of a GLSL program: one for each uniform, each vec4 of GL's state, each texture or
 * image, each block and each buffer of atomic counters. They are known by name at first. Their
 * slots and offsets then come from the tables by which the state tracker binds and uploads them,
 * and not from the shader, so that the two are held against each other.
 */

#include "ir/interface/descriptors.h"
#include "ir/interface/io.h"
#include "ir/interface/names.h"
#include "ir/shader.h"
#include "passes/targets/gl/contracts/contracts.h"

#include "api_exec_decl.h"
#include "main/mtypes.h"
#include "main/state.h"
#include "main/uniforms.h"
#include "program/prog_instruction.h"
#include "program/prog_parameter.h"
#include "program/prog_statevars.h"

/* Declared only for C++. */
const struct gl_builtin_uniform_desc *_mesa_glsl_get_builtin_uniform_desc(const char *name);

static struct nc_arg
named_arg(enum nc_arg_kind kind, const char *name, const glsl_type *layout, unsigned size)
{
   struct nc_arg arg = {kind, .size = size,
                        .align = kind == NC_ARG_VALUE ? NC_SLOT_SIZE : NC_BLOCK_ALIGNMENT};
   snprintf(arg.name, sizeof(arg.name), "%s", name);
   nc_describe_contents(&arg, layout);
   return arg;
}

static struct nc_arg *
arg_of(const struct nc_interface *interface, const struct nc_binding *row)
{
   return util_dynarray_element(&interface->args, struct nc_arg, row->index);
}

/* The first of them gets the name. Returns false if there is no room for them. */
static bool
add_array(struct nc_interface *interface, enum nc_name_kind kind, const char *name,
          struct nc_arg arg, unsigned count)
{
   if (count > NC_MAX_ARGS - nc_num_args(interface))
      return false;
   nc_add_arg(interface, arg, nc_named_row(kind, name, (struct nc_binding){0}));
   for (unsigned i = 1; i < count; i++)
      nc_append(&interface->args, struct nc_arg, arg);
   return true;
}

/* Until they have slots, ones that no shader has tell textures from images. */
static void
add_opaque(struct nc_interface *interface, const nir_variable *var, const glsl_type *type,
           char *name, unsigned count)
{
   const glsl_type *bare = glsl_without_array(type);
   count *= MAX2(glsl_get_aoa_size(type), 1);
   for (unsigned i = 0; glsl_type_is_struct(bare) && i < glsl_get_length(bare); i++) {
      add_opaque(interface, var, glsl_get_struct_field(bare, i),
                 ralloc_asprintf(name, "%s.%s", name, glsl_get_struct_elem_name(bare, i)), count);
   }
   if ((!glsl_type_is_sampler(bare) && !glsl_type_is_image(bare)) ||
       nc_find_named(interface, NC_NAME_OF_UNIFORM, name))
      return;

   const nir_variable element = {.type = bare, .name = name, .data = var->data};
   const unsigned first = nc_num_args(interface);
   add_array(interface, NC_NAME_OF_UNIFORM, name, nc_arg_for_variable(&element), count);
   for (unsigned arg = first; arg < nc_num_args(interface); arg++) {
      nc_bind(interface, (struct nc_binding){NC_RESOURCE_ARG, arg,
                                             glsl_type_is_image(bare) ? NC_LOCATION_IMAGE
                                                                      : NC_LOCATION_TEXTURE,
                                             .slot = NC_MAX_ARGS + arg});
   }
}

/* It has the name of the variable that st_nir_lower_builtin() makes for it. NULL if there is no
 * room.
 */
static const struct nc_binding *
state_row(struct nc_interface *interface, const gl_state_index16 *tokens, bool add)
{
   char *name = _mesa_program_state_string(tokens);
   if (add && !nc_find_named(interface, NC_NAME_OF_UNIFORM, name)) {
      add_array(interface, NC_NAME_OF_UNIFORM, name,
                named_arg(NC_ARG_VALUE, name, glsl_vec4_type(), NC_SLOT_SIZE), 1);
   }
   const struct nc_binding *row = nc_find_named(interface, NC_NAME_OF_UNIFORM, name);
   free(name);
   return row && row->resource == NC_RESOURCE_ARG ? row : NULL;
}

/* Each slot of the variable is a vec4 of state, or starts at one component of it. */
static void
add_state(struct nc_interface *interface, const nir_variable *var)
{
   const struct gl_builtin_uniform_desc *builtin = _mesa_glsl_get_builtin_uniform_desc(var->name);
   for (unsigned i = 0; i < var->num_state_slots; i++) {
      const struct nc_binding *state = state_row(interface, var->state_slots[i].tokens, true);
      const unsigned start =
         builtin ? 4 * GET_SWZ(builtin->elements[i % builtin->num_elements].swizzle, 0) : 0;
      if (state) {
         nc_bind(interface,
                 nc_named_row(NC_NAME_OF_UNIFORM, var->name,
                              (struct nc_binding){NC_RESOURCE_ARG, state->index,
                                                  .offset = i * NC_SLOT_SIZE, .start = start,
                                                  .size = NC_SLOT_SIZE - start}));
      }
   }
}

/* Stages may give an array different lengths. */
static void
add_value(struct nc_interface *interface, const nir_variable *var)
{
   const unsigned size = NC_SLOT_SIZE * glsl_count_vec4_slots(var->type, false, false);
   const struct nc_arg arg = named_arg(NC_ARG_VALUE, var->name, nc_vec4_layout(var->type), size);
   const struct nc_binding *row = nc_find_named(interface, NC_NAME_OF_UNIFORM, var->name);
   if (row && size > arg_of(interface, row)->size)
      *arg_of(interface, row) = arg;
   else if (!row && size)
      add_array(interface, NC_NAME_OF_UNIFORM, var->name, arg, 1);
}

static void
add_block(struct nc_interface *interface, const nir_variable *var)
{
   if (nc_find_named(interface, NC_NAME_OF_BLOCK, nc_block_name(var)))
      return;

   const glsl_type *layout = nc_block_layout(interface, var);
   add_array(interface, NC_NAME_OF_BLOCK, nc_block_name(var),
             named_arg(var->data.mode == nir_var_mem_ubo ? NC_ARG_CONSTANT : NC_ARG_GLOBAL,
                       nc_block_name(var), layout, glsl_get_explicit_size(layout, false)),
             nc_is_block_instance(var) ? MAX2(glsl_get_aoa_size(var->type), 1) : 1);
}

static void
add_counters(struct nc_interface *interface, const nir_variable *var)
{
   const struct nc_binding place = {.location = NC_LOCATION_COUNTERS, .slot = var->data.binding};
   if (!nc_find_location(interface, place.location, place.slot) &&
       nc_num_args(interface) < NC_MAX_ARGS)
      nc_add_arg(interface, named_arg(NC_ARG_GLOBAL, "counters", glsl_uint_type(), 0), place);

   const struct nc_binding *row = nc_find_location(interface, place.location, place.slot);
   if (row) {
      struct nc_arg *arg = arg_of(interface, row);
      arg->size = MAX2(arg->size, var->data.offset + glsl_atomic_size(var->type));
   }
}

static bool
is_used(const nir_shader *shader, const nir_variable *var)
{
   nc_foreach_instr(instr, shader) {
      if (instr->type == nir_instr_type_deref &&
          nir_instr_as_deref(instr)->deref_type == nir_deref_type_var &&
          nir_instr_as_deref(instr)->var == var)
         return true;
   }
   return false;
}

static void
add_variable(struct nc_interface *interface, const nir_shader *shader, const nir_variable *var)
{
   if (var->data.mode & (nir_var_mem_ubo | nir_var_mem_ssbo)) {
      add_block(interface, var);
   } else if (glsl_contains_atomic(var->type)) {
      add_counters(interface, var);
   } else if (var->num_state_slots) {
      if (is_used(shader, var))
         add_state(interface, var);
   } else if (!var->data.bindless) {
      char *name = ralloc_strdup(NULL, var->name);
      add_value(interface, var);
      add_opaque(interface, var, var->type, name, 1);
      ralloc_free(name);
   }
}

void
nc_gl_add_uniforms(struct nc_interface *interface, nir_shader *const *shaders)
{
   for (; *shaders; shaders++) {
      nir_foreach_variable_with_modes(
         var, *shaders, nir_var_uniform | nir_var_image | nir_var_mem_ubo | nir_var_mem_ssbo)
         add_variable(interface, *shaders, var);
   }
}

static void
put_variable_state(struct gl_context *ctx, struct nc_interface *interface, const nir_variable *var,
                   struct nc_input *inputs)
{
   for (unsigned i = 0; i < var->num_state_slots; i++) {
      const struct nc_binding *row = state_row(interface, var->state_slots[i].tokens, false);
      if (row)
         nc_gl_get_state(ctx, var->state_slots[i].tokens, (uint32_t *)inputs[row->index].bytes);
   }
}

static void
load_projection(struct gl_context *ctx, const float *projection)
{
   _mesa_MatrixLoadfEXT(GL_PROJECTION, projection);
   _mesa_update_state(ctx);
}

void
nc_gl_put_state(void *data, const float projection[16], struct nc_input *inputs)
{
   const struct nc_gl_session *session = data;
   bool loaded = false;
   nc_foreach_stage(stage, session->pipeline) {
      nir_foreach_uniform_variable(var, stage->shader) {
         if (!var->num_state_slots ||
             !nc_find_named(stage->interface, NC_NAME_OF_UNIFORM, var->name))
            continue;
         if (!loaded)
            load_projection(session->ctx, projection);
         loaded = true;
         put_variable_state(session->ctx, stage->interface, var, inputs);
      }
   }
}

static void
bind_slot(struct nc_interface *interface, unsigned arg, enum nc_location location, unsigned slot)
{
   if (arg < nc_num_args(interface))
      nc_bind(interface, (struct nc_binding){NC_RESOURCE_ARG, arg, location, .slot = slot});
}

/* One of an array is called "Block[1][2]". */
static void
bind_block(struct nc_stage *stage, const struct gl_uniform_block *block, nir_variable_mode mode,
           unsigned slot)
{
   const char *name = block->name.string;
   const size_t length = strcspn(name, "[");
   nir_foreach_variable_with_modes(var, stage->shader, mode) {
      const struct nc_binding *row =
         nc_find_named(stage->interface, NC_NAME_OF_BLOCK, nc_block_name(var));
      if (!row || strlen(nc_block_name(var)) != length ||
          strncmp(name, nc_block_name(var), length) != 0)
         continue;

      unsigned element = 0;
      const glsl_type *type = var->type;
      for (const char *at = strchr(name, '['); at && glsl_type_is_array(type);
           at = strchr(at + 1, '[')) {
         element = element * glsl_get_length(type) + strtoul(at + 1, NULL, 10);
         type = glsl_get_array_element(type);
      }
      bind_slot(stage->interface, row->index + element,
                mode == nir_var_mem_ubo ? NC_LOCATION_UBO : NC_LOCATION_SSBO, slot);
      return;
   }
}

static const struct gl_program *
program_of(const struct nc_gl_session *session, const struct nc_stage *stage)
{
   return session->program->_LinkedShaders[stage->shader->info.stage]->Program;
}

void
nc_gl_bind_slots(const struct nc_gl_session *session, struct nc_stage *stage)
{
   const struct gl_program *program = program_of(session, stage);
   for (unsigned i = 0; i < program->info.num_ubos; i++)
      bind_block(stage, program->sh.UniformBlocks[i], nir_var_mem_ubo, i);
   for (unsigned i = 0; i < program->info.num_ssbos; i++)
      bind_block(stage, program->sh.ShaderStorageBlocks[i], nir_var_mem_ssbo, i);

   for (unsigned i = 0; i < session->program->data->NumUniformStorage; i++) {
      const struct gl_uniform_storage *storage = &session->program->data->UniformStorage[i];
      const struct gl_opaque_uniform_index *opaque = &storage->opaque[program->info.stage];
      const bool is_image = glsl_type_is_image(storage->type);
      struct nc_uniform uniform;
      if (!opaque->active || (!is_image && !glsl_type_is_sampler(storage->type)) ||
          !nc_find_uniform(stage->interface, stage->shader, storage->name.string, &uniform))
         continue;
      for (unsigned element = 0; element < MAX2(storage->array_elements, 1); element++) {
         bind_slot(stage->interface, uniform.arg + element,
                   is_image ? NC_LOCATION_IMAGE : NC_LOCATION_TEXTURE, opaque->index + element);
         if (!is_image)
            bind_slot(stage->interface, uniform.arg + element, NC_LOCATION_SAMPLER,
                      opaque->index + element);
      }
   }
}

static void
bind_numbers(struct nc_interface *interface, struct nc_binding row, const uint32_t *numbers,
             unsigned count)
{
   row.resource = NC_RESOURCE_NUMBER;
   for (unsigned i = 0; i < count; i++, row.offset += 4) {
      row.index = numbers[i];
      if (numbers[i] || i + 1 == count)
         nc_bind(interface, row);
   }
}

/* It joins the row before it, if it goes on where that ends. */
static void
bind_bytes(struct nc_interface *interface, struct nc_binding row)
{
   struct nc_binding *last = util_dynarray_top_ptr(&interface->rows, struct nc_binding);
   if (last->location == row.location && last->resource == row.resource &&
       last->index == row.index && last->bit_size == row.bit_size &&
       last->start + last->size == row.start && last->offset + last->size == row.offset)
      last->size += row.size;
   else
      nc_bind(interface, row);
}

/* `slot` counts the parameters of one uniform. */
static void
bind_parameter(const struct nc_gl_session *session, struct nc_stage *stage,
               const struct gl_program_parameter *parameter, unsigned slot)
{
   struct nc_binding row = {NC_RESOURCE_ARG, .location = NC_LOCATION_INPUT,
                            .offset = 4 * parameter->ValueOffset, .size = 4 * parameter->Size};
   const struct nc_binding numbers = {.location = NC_LOCATION_INPUT, .offset = row.offset};
   struct nc_uniform uniform;
   uint32_t value[4];
   if (parameter->Type == PROGRAM_STATE_VAR) {
      const struct nc_binding *state = state_row(stage->interface, parameter->StateIndexes, false);
      row.index = state ? state->index : 0;
      nc_gl_get_state(session->ctx, parameter->StateIndexes, value);
      if (state)
         bind_bytes(stage->interface, row);
      else
         bind_numbers(stage->interface, numbers, value, MIN2(parameter->Size, 4));
   } else if (parameter->Type == PROGRAM_UNIFORM &&
              nc_find_uniform(stage->interface, stage->shader, parameter->Name, &uniform)) {
      row.index = uniform.arg;
      row.start = uniform.offset + slot * NC_SLOT_SIZE;
      row.bit_size = glsl_type_is_boolean(uniform.type);
      bind_bytes(stage->interface, row);
   } else {
      bind_numbers(
         stage->interface, numbers,
         &program_of(session, stage)->Parameters->ParameterValues[parameter->ValueOffset].u,
         parameter->Size);
   }
}

/* A variant may add parameters to those that are bound. */
static void
bind_default_block(const struct nc_gl_session *session, struct nc_stage *stage)
{
   unsigned bound = 0;
   util_dynarray_foreach(&stage->interface->rows, struct nc_binding, row) {
      if (row->location == NC_LOCATION_INPUT)
         bound = MAX2(bound, row->offset + MAX2(row->size, 4));
   }

   const struct gl_program_parameter_list *list = program_of(session, stage)->Parameters;
   for (unsigned i = 0, first = 0; i < list->NumParameters; i++) {
      const struct gl_program_parameter *parameter = &list->Parameters[i];
      if (parameter->UniformStorageIndex != list->Parameters[first].UniformStorageIndex)
         first = i;
      if (4 * parameter->ValueOffset >= bound)
         bind_parameter(session, stage, parameter, i - first);
   }
}

/* State that a pass brings in has the value that it has in the context. */
static void
bind_new_state(const struct nc_gl_session *session, struct nc_interface *interface,
               const nir_shader *shader)
{
   nir_foreach_uniform_variable(var, shader) {
      uint32_t value[4];
      if (var->num_state_slots == 1 && !nc_find_named(interface, NC_NAME_OF_UNIFORM, var->name)) {
         nc_gl_get_state(session->ctx, var->state_slots[0].tokens, value);
         bind_numbers(interface,
                      nc_named_row(NC_NAME_OF_UNIFORM, var->name, (struct nc_binding){0}), value,
                      4);
      }
   }
}

static void
make_default_block_a_ubo(struct nc_interface *interface)
{
   const struct nc_binding *first = nc_find_location(interface, NC_LOCATION_UBO, 0);
   if (first && first->resource == NC_RESOURCE_INPUT_BLOCK)
      return;
   util_dynarray_foreach(&interface->rows, struct nc_binding, row)
      row->slot += row->location == NC_LOCATION_UBO;
   nc_bind(interface, (struct nc_binding){NC_RESOURCE_INPUT_BLOCK, .location = NC_LOCATION_UBO});
}

static bool
loads_uniforms(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      if (instr->type == nir_instr_type_intrinsic &&
          nir_instr_as_intrinsic(instr)->intrinsic == nir_intrinsic_load_uniform)
         return true;
   }
   return false;
}

void
nc_gl_follow(const struct nc_target *target, struct nc_stage *stage, const struct nc_step *step)
{
   const struct nc_gl_device *device = target->driver;
   const struct nc_gl_session *session = nc_gl_session;
   const shader_info *info = &step->shader->info;
   if (device->driver->follow)
      device->driver->follow(target, stage, step);
   if (session && session->program)
      nc_gl_check_pass(session, step);
   if (!session || !session->program || !step->progress || stage->interface->quirks.implicit_layout)
      return;

   struct nc_stage now = {step->shader, stage->interface};
   bind_new_state(session, stage->interface, step->shader);
   if (!strcmp(step->id.pass, "nir_lower_io") && loads_uniforms(step->shader))
      bind_default_block(session, &now);
   if (!strcmp(step->id.pass, "nir_lower_uniforms_to_ubo"))
      make_default_block_a_ubo(stage->interface);
   /* With GL's own conventions it changes nothing, in a framebuffer object. */
   if (!strcmp(step->id.pass, "st_nir_lower_wpos_ytransform") &&
       (info->fs.origin_upper_left || info->fs.pixel_center_integer))
      stage->interface->state_applied++;
}
