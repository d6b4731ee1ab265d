/* SPDX-License-Identifier: MIT */

/* Uniform buffers, push constants, a storage buffer and the task payload. A block holds scalars of
 * one type, so that the inputs that are invented for it suit that type.
 */

#include "fuzz/gen/graphics/graphics.h"

#include "ir/interface/descriptors.h"

#define UNIFORM_VECTORS 8

/* The storage buffer has counters, then words that nobody writes, then each invocation's own. */
#define PART_WORDS 4
#define MAX_OWNERS 16
#define STORAGE_WORDS ((2 + MAX_OWNERS) * PART_WORDS)

/* Textures have the bindings of set 1. */
enum binding {
   INTEGERS,
   FLOATS,
   DOUBLES,
   STORAGE,
};

static const struct glsl_type *
block_of(const struct glsl_type *element, unsigned length, const char *name)
{
   const glsl_struct_field field = {.type =
                                       glsl_array_type(element, length, glsl_get_cl_size(element)),
                                    .name = "elements",
                                    .location = -1};
   return glsl_interface_type(&field, 1, GLSL_INTERFACE_PACKING_STD430, false, name);
}

static nir_variable *
declare(struct nc_gen *g, nir_variable_mode mode, enum binding binding,
        const struct glsl_type *block, enum gl_access_qualifier access)
{
   nir_shader *shader = g->b.shader;
   nir_foreach_variable_with_modes(var, shader, mode) {
      if (var->type == block)
         return var;
   }
   nir_variable *var = nir_variable_create(shader, mode, block, glsl_get_type_name(block));
   var->interface_type = block;
   var->data.binding = binding;
   var->data.access = access;
   shader->info.num_ubos += mode == nir_var_mem_ubo;
   shader->info.num_ssbos += mode == nir_var_mem_ssbo;
   if (mode == nir_var_mem_push_const)
      shader->num_uniforms = glsl_get_explicit_size(block, false);
   return var;
}

static nir_deref_instr *
element(struct nc_gen *g, nir_variable *var, nir_def *index)
{
   nir_builder *b = &g->b;
   nir_deref_instr *block;
   if (var->data.mode == nir_var_mem_push_const) {
      block = nir_build_deref_var(b, var);
   } else {
      const unsigned type = var->data.mode == nir_var_mem_ubo ? nir_descriptor_type_uniform_buffer
                                                              : nir_descriptor_type_storage_buffer;
      nir_def *resource = nir_vulkan_resource_index(
         b, 2, 32, nir_imm_int(b, 0), .binding = var->data.binding, .desc_type = type);
      block = nir_build_deref_cast_with_alignment(
         b, nir_load_vulkan_descriptor(b, 2, 32, resource, .desc_type = type), var->data.mode,
         var->type, 0, NC_BLOCK_ALIGNMENT, 0);
   }
   return nir_build_deref_array(b, nir_build_deref_struct(b, block, 0), index);
}

nir_def *
nc_gen_uniform_at(struct nc_gen *g, nir_def *index, nir_alu_type kind, unsigned bit_size,
                  unsigned width)
{
   static const char *const names[] = {"Integers", "Floats", "Doubles"};
   const struct glsl_type *const vectors[] = {glsl_uvec4_type(), glsl_vec4_type(),
                                              glsl_dvec_type(4)};
   nir_builder *b = &g->b;
   const enum binding binding = kind != nir_type_float || bit_size == 16 ? INTEGERS
                                : bit_size == 32                         ? FLOATS
                                                                         : DOUBLES;
   /* Push constants take only an index that is the same in all invocations. */
   const bool pushed =
      binding == INTEGERS && nir_src_is_const(nir_src_for_ssa(index)) && nc_one_in(g->stream, 4);
   nir_variable *var = declare(g, pushed ? nir_var_mem_push_const : nir_var_mem_ubo, binding,
                               block_of(vectors[binding], UNIFORM_VECTORS, names[binding]), 0);
   nir_def *vector =
      nir_load_deref(b, element(g, var, nir_iadd_imm(b, index, 4ull * nc_choose(g->stream, 2))));

   if (binding != INTEGERS)
      return nc_gen_reshape(g, (struct nc_operand){vector, kind, false}, bit_size, width);
   if (kind == nir_type_float) {
      vector = nir_i2f16(b, nir_iadd_imm(b, nir_iand_imm(b, vector, 63), -24));
      vector = nir_fmul_imm(b, vector, 0.25);
   } else if (bit_size == 64) {
      vector =
         nir_pack_64_2x32_split(b, vector, nir_swizzle(b, vector, (unsigned[]){1, 2, 3, 0}, 4));
   }
   return nc_gen_reshape(g, (struct nc_operand){vector, kind, false}, bit_size, width);
}

nir_def *
nc_gen_stage_uniform(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width)
{
   return nc_gen_uniform_at(g, nir_imm_int(&g->b, nc_choose(g->stream, 4)), kind, bit_size, width);
}

/* A number that no other invocation of the pipeline has; or NULL. */
static nir_def *
owner_number(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   if (nc_gen_which_stage(g) != MESA_SHADER_VERTEX)
      return NULL;
   nir_def *vertex = nc_gen_load_system_value(g, SYSTEM_VALUE_VERTEX_ID);
   vertex = nir_isub(b, vertex, nc_gen_load_system_value(g, SYSTEM_VALUE_FIRST_VERTEX));
   nir_def *instance = nc_gen_load_system_value(g, SYSTEM_VALUE_INSTANCE_INDEX);
   instance = nir_isub(b, instance, nc_gen_load_system_value(g, SYSTEM_VALUE_BASE_INSTANCE));
   return nir_bcsel(b, nir_ieq_imm(b, instance, 0), vertex, nir_imm_int(b, MAX_OWNERS));
}

static nir_def *
any_word(struct nc_gen *g, nir_def *part)
{
   nir_def *word = nc_one_in(g->stream, 2) ? nc_gen_index(g, PART_WORDS, 32)
                                           : nir_imm_int(&g->b, nc_choose(g->stream, PART_WORDS));
   return nir_iadd(&g->b, nir_imul_imm(&g->b, part, PART_WORDS), word);
}

static void
use_own_words(struct nc_gen *g, nir_variable *var, nir_def *owner)
{
   nir_builder *b = &g->b;
   const unsigned scope = g->num_values;
   nir_push_if(b, nir_ult_imm(b, owner, MAX_OWNERS));
   nir_def *part = nir_iadd_imm(b, owner, 2);
   for (unsigned count = 2 + nc_choose(g->stream, 3); count; count--) {
      const struct nc_place place = {.deref = element(g, var, any_word(g, part))};
      if (nc_one_in(g->stream, 2))
         nc_gen_any_store(g, &place, 1, 32);
      else
         nc_gen_keep_exact(g, nc_gen_load(g, &place, 1, 32));
   }
   nc_gen_end_scope(g, scope);
   nir_pop_if(b, NULL);
}

static void
use_storage(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const bool reads = nc_one_in(g->stream, 3), read_only = reads && !nc_one_in(g->stream, 3);
   nir_variable *var =
      declare(g, nir_var_mem_ssbo, STORAGE,
              block_of(glsl_uint_type(), STORAGE_WORDS, read_only ? "View" : "Words"),
              read_only ? ACCESS_NON_WRITEABLE : 0);
   if (reads) {
      nir_deref_instr *word = element(g, var, any_word(g, nir_imm_int(b, 1)));
      nc_gen_keep_exact(g, nir_load_deref_with_access(b, word, var->data.access));
      return;
   }

   nir_def *owner = nc_one_in(g->stream, 4) ? NULL : owner_number(g);
   if (owner) {
      use_own_words(g, var, owner);
      return;
   }
   /* The order of these makes no difference. */
   const struct nc_place counter = {.deref = element(g, var, any_word(g, nir_imm_int(b, 0)))};
   nc_gen_atomic(g, &counter, nir_atomic_op_iadd, nc_gen_atomic_operand(g, nir_atomic_op_iadd, 32),
                 NULL);
}

/* The buffer may be declared twice, once for reading only, and in either order. */
void
nc_gen_storage(struct nc_gen *g)
{
   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--)
      use_storage(g);
}

nir_deref_instr *
nc_gen_payload(struct nc_gen *g, nir_def *invocation, bool results)
{
   nir_builder *b = &g->b;
   const struct glsl_type *array = glsl_array_type(glsl_uvec4_type(), NC_GEN_MESH_VERTICES, 0);
   const glsl_struct_field fields[] = {{array, "exact", .location = -1, .offset = -1},
                                       {array, "results", .location = -1, .offset = -1}};
   if (!g->stage->payload) {
      g->stage->payload = nir_variable_create(
         b->shader, nir_var_mem_task_payload,
         glsl_struct_type(fields, ARRAY_SIZE(fields), "Payload", false), "payload");
   }
   nir_deref_instr *payload = nir_build_deref_var(b, g->stage->payload);
   return nir_build_deref_array(b, nir_build_deref_struct(b, payload, results), invocation);
}
