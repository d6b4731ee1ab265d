/* SPDX-License-Identifier: MIT */

/* The uniforms' storage, locations, units and parameters, after gl_nir_link_uniforms(). */

#include "ir/interface/names.h"
#include "passes/targets/gl/contracts/contracts.h"

#include "program/prog_parameter.h"
#include "util/u_range_remap.h"

#define UNIFORM_MODES (nir_var_uniform | nir_var_image | nir_var_mem_ubo | nir_var_mem_ssbo)

/* What the stage's uniforms have taken so far. */
struct totals {
   uint64_t samplers, shadow_samplers, images;
   unsigned components, opaque_components;
};

/* One leaf, and the linker's entry for it. */
struct uniform {
   const struct nc_gl_linked *stage;
   const nir_variable *var;
   const struct nc_gl_leaf *leaf;
   const struct gl_uniform_storage *storage;
   unsigned first; /* the elements that the variable has before it */
};

#define EXPECT(uniform, member, wanted)                                                            \
   nc_gl_expect((uniform)->stage, (uniform)->leaf->name, #member, (uniform)->storage->member,      \
                wanted)

static unsigned
count_elements(const struct gl_uniform_storage *storage)
{
   return MAX2(storage->array_elements, 1);
}

static const struct gl_shader_program_data *
data_of(const struct uniform *uniform)
{
   return uniform->stage->session->program->data;
}

static void
check_layout(const struct uniform *uniform)
{
   const nir_variable *var = uniform->var;
   const glsl_type *type = uniform->leaf->type, *bare = glsl_without_array(type),
                   *member = uniform->leaf->member;
   const bool in_block = nir_variable_is_in_block(var), is_matrix = glsl_type_is_matrix(bare);
   const unsigned array_stride = glsl_type_is_array(type) ? glsl_get_explicit_stride(type) : 0,
                  matrix_stride = is_matrix ? glsl_get_explicit_stride(bare) : 0;
   EXPECT(uniform, offset, in_block ? (int)uniform->leaf->offset : -1);
   EXPECT(uniform, array_stride, in_block ? (int)array_stride : -1);
   EXPECT(uniform, matrix_stride, in_block ? (int)matrix_stride : -1);
   EXPECT(uniform, row_major, in_block && is_matrix && glsl_matrix_type_is_row_major(bare));
   if (var->data.mode == nir_var_mem_ssbo) {
      const bool is_top_level_array = glsl_type_is_array(member) && !glsl_type_is_leaf(member);
      EXPECT(uniform, top_level_array_size, is_top_level_array ? glsl_get_length(member) : 1);
      EXPECT(uniform, top_level_array_stride,
             is_top_level_array ? glsl_get_explicit_stride(member) : 0);
   }

   /* Of an array of blocks, it is the first. */
   const struct gl_shader_program_data *data = data_of(uniform);
   const bool is_ubo = var->data.mode == nir_var_mem_ubo;
   const struct gl_uniform_block *blocks = is_ubo ? data->UniformBlocks : data->ShaderStorageBlocks;
   int index =
      in_block ? (int)(is_ubo ? data->NumUniformBlocks : data->NumShaderStorageBlocks) : -1;
   for (int i = index - 1; i >= 0; i--) {
      const size_t length = strcspn(blocks[i].name.string, "[");
      if (length == strlen(nc_block_name(var)) &&
          !strncmp(blocks[i].name.string, nc_block_name(var), length))
         index = i;
   }
   EXPECT(uniform, block_index, index);
}

/* As each location leads to one uniform, none can overlap. */
static void
check_location(const struct uniform *uniform, const nir_variable *declared)
{
   const struct gl_uniform_storage *storage = uniform->storage;
   const struct gl_shader_program *program = uniform->stage->session->program;
   if (declared->data.explicit_location)
      EXPECT(uniform, remap_location, declared->data.location + uniform->first);

   for (unsigned i = 0; i < count_elements(storage); i++) {
      const struct range_entry *entry =
         util_range_remap(storage->remap_location + i, program->UniformRemapTable);
      if (!entry || entry->ptr != storage ||
          entry->end - entry->start + 1 != count_elements(storage)) {
         nc_break_contract(uniform->stage->session->pipeline, "UniformRemapTable",
                           "%s does not have its own %u locations from %d on", uniform->leaf->name,
                           count_elements(storage), (int)storage->remap_location);
      }
   }
}

static const union gl_constant_value *
end_of_values(const struct gl_uniform_storage *storage)
{
   return storage->storage +
          (size_t)glsl_get_component_slots(storage->type) * count_elements(storage);
}

static bool
has_own_values(const struct uniform *uniform)
{
   const struct gl_shader_program_data *data = data_of(uniform);
   const struct gl_uniform_storage *own = uniform->storage;
   bool has_room = own->storage >= data->UniformDataSlots &&
                   end_of_values(own) <= data->UniformDataSlots + data->NumUniformDataSlots;
   for (unsigned i = 0; i < data->NumUniformStorage; i++) {
      const struct gl_uniform_storage *other = &data->UniformStorage[i];
      has_room &=
         other == own || !other->storage || other->block_index >= 0 ||
         MAX2(own->storage, other->storage) >= MIN2(end_of_values(own), end_of_values(other));
   }
   if (!has_room) {
      nc_break_contract(uniform->stage->session->pipeline, "UniformDataSlots",
                        "the values of %s have no room of their own", uniform->leaf->name);
   }
   return has_room;
}

/* Returns the end of those values. */
static const union gl_constant_value *
check_initializer(const struct uniform *uniform, const union gl_constant_value *values,
                  const glsl_type *type, const nir_constant *constant)
{
   if (glsl_type_is_array_or_matrix(type)) {
      for (unsigned i = 0; i < glsl_get_length(type); i++)
         values =
            check_initializer(uniform, values, glsl_get_array_element(type), constant->elements[i]);
      return values;
   }

   const unsigned words = glsl_type_is_64bit(type) ? 2 : 1;
   const unsigned truth = uniform->stage->session->ctx->Const.UniformBooleanTrue;
   for (unsigned i = 0; i < glsl_get_vector_elements(type) * words; i++, values++) {
      const nir_const_value value = constant->values[i / words];
      nc_gl_expect(uniform->stage, uniform->leaf->name, "storage", values->u,
                   glsl_type_is_boolean(type) ? value.b * truth
                                              : (uint32_t)(value.u64 >> i % words * 32));
   }
   return values;
}

/* A parameter is a vector, or a half of one that is wider than a slot. */
static void
check_parameters(const struct uniform *uniform)
{
   const struct gl_program_parameter_list *list = uniform->stage->linked->Program->Parameters;
   const struct gl_uniform_storage *storage = uniform->storage;
   const unsigned index = storage - data_of(uniform)->UniformStorage;
   unsigned count = 0, components = 0;
   for (unsigned i = 0; i < list->NumParameters; i++) {
      const struct gl_program_parameter *parameter = &list->Parameters[i];
      if (parameter->Type != PROGRAM_UNIFORM || strcmp(parameter->Name, storage->name.string) != 0)
         continue;
      count++;
      components += parameter->Size;
      nc_gl_expect(uniform->stage, parameter->Name, "UniformStorageIndex",
                   parameter->UniformStorageIndex, index);
      nc_gl_expect(uniform->stage, parameter->Name, "MainUniformStorageIndex",
                   parameter->MainUniformStorageIndex, uniform->var->data.location);
   }

   const bool has_any = !nir_variable_is_in_block(uniform->var) && !storage->builtin &&
                        !glsl_contains_opaque(storage->type);
   const unsigned wanted =
      has_any ? count_elements(storage) * glsl_count_vec4_slots(storage->type, false, false) : 0;
   nc_gl_expect(uniform->stage, storage->name.string, "NumParameters", count, wanted);
   if (!uniform->stage->session->ctx->Const.PackedDriverUniformStorage)
      nc_gl_expect(uniform->stage, storage->name.string, "Size", components, 4ll * wanted);
}

static gl_texture_index
texture_target(const glsl_type *type)
{
   static const gl_texture_index targets[][2] = {
      [GLSL_SAMPLER_DIM_1D] = {TEXTURE_1D_INDEX, TEXTURE_1D_ARRAY_INDEX},
      [GLSL_SAMPLER_DIM_2D] = {TEXTURE_2D_INDEX, TEXTURE_2D_ARRAY_INDEX},
      [GLSL_SAMPLER_DIM_3D] = {TEXTURE_3D_INDEX},
      [GLSL_SAMPLER_DIM_CUBE] = {TEXTURE_CUBE_INDEX, TEXTURE_CUBE_ARRAY_INDEX},
      [GLSL_SAMPLER_DIM_RECT] = {TEXTURE_RECT_INDEX},
      [GLSL_SAMPLER_DIM_BUF] = {TEXTURE_BUFFER_INDEX},
      [GLSL_SAMPLER_DIM_EXTERNAL] = {TEXTURE_EXTERNAL_INDEX},
      [GLSL_SAMPLER_DIM_MS] = {TEXTURE_2D_MULTISAMPLE_INDEX, TEXTURE_2D_MULTISAMPLE_ARRAY_INDEX},
   };
   return targets[glsl_get_sampler_dim(type)][glsl_sampler_type_is_array(type)];
}

static_assert(MAX_IMAGE_UNIFORMS == MAX_SAMPLERS, "one limit serves for both");

static void
check_opaque(const struct uniform *uniform, struct totals *totals)
{
   const struct nc_gl_linked *stage = uniform->stage;
   const struct gl_program *program = stage->linked->Program;
   const struct gl_uniform_storage *storage = uniform->storage;
   const struct gl_opaque_uniform_index *opaque = &storage->opaque[stage->shader->info.stage];
   const struct nir_variable_data *data = &uniform->var->data;
   const char *name = storage->name.string;
   const bool is_image = glsl_type_is_image(storage->type);
   uint64_t *taken = is_image ? &totals->images : &totals->samplers;
   for (unsigned i = 0; i < count_elements(storage); i++) {
      const unsigned index = opaque->index + i;
      if (!opaque->active || index >= MAX_SAMPLERS || (*taken >> index & 1)) {
         nc_break_contract(stage->session->pipeline, "opaque",
                           "element %u of %s has no index of its own", i, name);
         return;
      }
      *taken |= BITFIELD64_BIT(index);

      const unsigned unit = data->explicit_binding ? data->binding + uniform->first + i : 0;
      nc_gl_expect(stage, name, "storage", storage->storage[i].u, unit);
      if (is_image) {
         nc_gl_expect(stage, name, "ImageUnits", program->sh.ImageUnits[index], unit);
         nc_gl_expect(stage, name, "image_access", program->sh.image_access[index], data->access);
      } else {
         nc_gl_expect(stage, name, "SamplerUnits", program->SamplerUnits[index], unit);
         nc_gl_expect(stage, name, "SamplerTargets", program->sh.SamplerTargets[index],
                      texture_target(storage->type));
         totals->shadow_samplers |= (uint64_t)glsl_sampler_type_is_shadow(storage->type) << index;
      }
   }
}

static void
check_uniform(const struct uniform *uniform, const nir_variable *declared, struct totals *totals)
{
   const nir_variable *var = uniform->var;
   const struct gl_uniform_storage *storage = uniform->storage;
   const glsl_type *type = uniform->leaf->type;
   EXPECT(uniform, array_elements, glsl_type_is_array(type) ? glsl_get_length(type) : 0);
   EXPECT(uniform, is_shader_storage, var->data.mode == nir_var_mem_ssbo);
   EXPECT(uniform, hidden, var->data.how_declared == nir_var_hidden);
   EXPECT(uniform, builtin, nc_starts_with(uniform->leaf->name, "gl_"));
   check_layout(uniform);
   check_parameters(uniform);
   if (nir_variable_is_in_block(var))
      return;

   *(glsl_contains_opaque(type) ? &totals->opaque_components : &totals->components) +=
      glsl_get_component_slots(type);
   if (storage->builtin || !has_own_values(uniform))
      return;
   if (!storage->hidden && !glsl_type_is_subroutine(storage->type))
      check_location(uniform, declared);
   if (uniform->leaf->initializer)
      check_initializer(uniform, storage->storage, type, uniform->leaf->initializer);
   if (!var->data.bindless &&
       (glsl_type_is_sampler(storage->type) || glsl_type_is_image(storage->type)))
      check_opaque(uniform, totals);
}

/* Later passes find a variable's storage by its location, or a member's place in its block. */
static void
check_variable_location(const struct uniform *first)
{
   const nir_variable *var = first->var;
   if (!nir_variable_is_in_block(var)) {
      nc_gl_expect(first->stage, var->name, "data.location", var->data.location,
                   first->storage - data_of(first)->UniformStorage);
   } else if (!nc_is_block_instance(var)) {
      const struct gl_uniform_block *block =
         nc_gl_block_at(first->stage, var, MAX2(nc_gl_find_block(first->stage, var, 0), 0));
      unsigned index = 0;
      while (index < block->NumUniforms &&
             strcmp(block->Uniforms[index].Name, first->leaf->name) != 0)
         index++;
      nc_gl_expect(first->stage, var->name, "data.location", var->data.location, index);
   }
}

static void
check_variable(const struct nc_gl_linked *stage, const nir_variable *var,
               const nir_variable *declared, struct totals *totals)
{
   struct uniform uniform = {stage, .var = var};
   const struct util_dynarray leaves = nc_gl_leaves_of(stage, var);
   util_dynarray_foreach(&leaves, struct nc_gl_leaf, leaf) {
      uniform.leaf = leaf;
      uniform.storage = nc_gl_find_storage(stage, leaf->name);
      if (!uniform.storage || glsl_get_bare_type(uniform.storage->type) !=
                                 glsl_get_bare_type(glsl_without_array(leaf->type))) {
         nc_break_contract(stage->session->pipeline, "UniformStorage",
                           "%s has no storage of its type", leaf->name);
         return;
      }
      if (leaf == leaves.data)
         check_variable_location(&uniform);
      check_uniform(&uniform, declared, totals);
      uniform.first += count_elements(uniform.storage);
   }
}

static void
check_totals(const struct nc_gl_linked *stage)
{
   const struct gl_shader_program_data *data = stage->session->program->data;
   unsigned hidden = 0;
   for (unsigned i = 0; i < data->NumUniformStorage; i++)
      hidden += data->UniformStorage[i].hidden;
   nc_gl_expect(stage, "the program", "NumHiddenUniforms", data->NumHiddenUniforms, hidden);
}

void
nc_gl_check_uniforms(const struct nc_gl_linked *stage)
{
   struct totals totals = {0};
   foreach_two_lists(node, &stage->shader->variables, declared_node, &stage->declared->variables)
   {
      const nir_variable *var = exec_node_data(nir_variable, node, node);
      if (var->data.mode & UNIFORM_MODES)
         check_variable(stage, var, exec_node_data(nir_variable, declared_node, node), &totals);
   }

   const struct gl_program *program = stage->linked->Program;
   const struct gl_program_constants *limits =
      &stage->session->ctx->Const.Program[stage->shader->info.stage];
   nc_gl_expect_at_most(stage, "samplers", util_bitcount64(totals.samplers),
                        limits->MaxTextureImageUnits);
   nc_gl_expect_at_most(stage, "images", util_bitcount64(totals.images), limits->MaxImageUniforms);

   const char *what = "the program";
   nc_gl_expect(stage, what, "SamplersUsed", program->SamplersUsed, totals.samplers);
   nc_gl_expect(stage, what, "shadow_samplers", stage->linked->shadow_samplers,
                totals.shadow_samplers);
   nc_gl_expect(stage, what, "num_textures", program->info.num_textures,
                util_last_bit64(totals.samplers));
   nc_gl_expect(stage, what, "num_images", program->info.num_images,
                util_last_bit64(totals.images));
   /* It is up to the implementation what an opaque uniform takes. */
   const unsigned components = stage->linked->num_uniform_components;
   nc_gl_expect(stage, what, "num_uniform_components", components,
                CLAMP(components, totals.components, totals.components + totals.opaque_components));
   check_totals(stage);
   nc_gl_check_references(stage);
}
