/* SPDX-License-Identifier: MIT */

/* What only one front end makes, and only a few passes look for. */

#include "fuzz/gen/arguments.h"
#include "util/u_printf.h"

#define MAX_PRINTED 3

/* The format is the only index or, in an older Mesa, the first source. */
static nir_def *
print(nir_builder *b, unsigned format, nir_deref_instr *args)
{
   nir_intrinsic_instr *intr = nir_intrinsic_instr_create(b->shader, nir_intrinsic_printf);
   if (NC_PRINTF_ARGUMENTS)
      intr->src[0] = nir_src_for_ssa(nir_imm_int(b, format));
   else
      intr->const_index[0] = (int)format;
   intr->src[NC_PRINTF_ARGUMENTS] = nir_src_for_ssa(&args->def);
   nir_def_init(&intr->instr, &intr->def, 1, 32);
   nir_builder_instr_insert(b, &intr->instr);
   return &intr->def;
}

void
nc_gen_printf(struct nc_gen *g)
{
   static const char *const names[MAX_PRINTED] = {"a", "b", "c"};
   nir_builder *b = &g->b;
   nir_shader *shader = b->shader;
   if (g->portable || g->vulkan || g->loop_depth || !nc_source_mentions(g->favoured, "printf"))
      return;

   shader->printf_info =
      reralloc(shader, shader->printf_info, u_printf_info, shader->printf_info_count + 1);
   u_printf_info *info = &shader->printf_info[shader->printf_info_count++];
   *info = (u_printf_info){.num_args = 1 + nc_choose(g->stream, MAX_PRINTED),
                           .arg_sizes = ralloc_array(shader, unsigned, MAX_PRINTED),
                           .strings = ralloc_asprintf(shader, "%u:", shader->printf_info_count)};
   glsl_struct_field fields[MAX_PRINTED];
   for (unsigned i = 0; i < info->num_args; i++) {
      const bool wide = nc_one_in(g->stream, 3);
      fields[i] = (glsl_struct_field){
         .type = glsl_uintN_t_type(wide ? 64 : 32), .name = names[i], .location = -1, .offset = -1};
      info->arg_sizes[i] = wide ? 8 : 4;
      ralloc_strcat(&info->strings, wide ? " %lu" : " %u");
   }
   info->string_size = strlen(info->strings) + 1;

   const struct glsl_type *type =
      nc_gen_laid_out(glsl_struct_type(fields, info->num_args, "printf", true));
   nir_deref_instr *args = nir_build_deref_var(b, nir_local_variable_create(b->impl, type, NULL));
   for (unsigned i = 0; i < info->num_args; i++) {
      nir_def *value = nc_gen_exact(g, 8 * info->arg_sizes[i], 1);
      nir_store_deref(b, nir_build_deref_struct(b, args, i), value, 1);
   }
   nc_gen_keep_exact(g, print(b, shader->printf_info_count, args));
   shader->info.uses_printf = true;

   nir_intrinsic_instr *abort =
      nc_one_in(g->stream, 6) ? nc_gen_named_intrinsic(g, "printf_abort") : NULL;
   if (abort) {
      nir_push_if(b, nir_ine_imm(b, g->zero, 0));
      nir_builder_instr_insert(b, &abort->instr);
      nir_pop_if(b, NULL);
   }
}

static void
counter_operation(struct nc_gen *g, unsigned binding, nir_def *offset, unsigned range_base)
{
   static const char *const operations[] = {"inc", "pre_dec", "post_dec", "read",
                                            "add", "min",     "max",      "and",
                                            "or",  "xor",     "exchange", "comp_swap"};
   char name[32];
   snprintf(name, sizeof(name), "atomic_counter_%s", nc_pick(g->stream, operations));
   nir_intrinsic_instr *intr = nc_gen_named_intrinsic(g, name);
   for (unsigned i = 0; i < nir_intrinsic_infos[intr->intrinsic].num_srcs; i++)
      intr->src[i] = nir_src_for_ssa(i ? nc_gen_exact(g, 32, 1) : offset);
   nir_intrinsic_set_base(intr, (int)binding);
   nir_intrinsic_set_range_base(intr, range_base);
   nir_def_init(&intr->instr, &intr->def, 1, 32);
   nir_builder_instr_insert(&g->b, &intr->instr);
   nc_gen_keep_exact(g, &intr->def);
}

/* GL's atomic counters, one for each invocation. */
void
nc_gen_counters(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const unsigned start = g->common_used, bytes = 4 * g->invocations;
   if (!g->vulkan || g->in_helper || start + bytes > NC_GEN_COMMON_BYTES ||
       !nc_source_mentions(g->favoured, "nir_lower_atomics_to_ssbo "))
      return;
   g->common_used += bytes;
   g->uses_counters = true;
   nc_gen_block_index(g, nir_var_mem_ssbo, NC_GEN_NUM_SLOTS - 1);

   const unsigned binding = nc_choose(g->stream, NC_GEN_COUNTER_BUFFERS);
   const struct glsl_type *type = glsl_array_type(glsl_atomic_uint_type(), g->invocations, 0);
   nir_variable *var = nir_variable_create(b->shader, nir_var_uniform, type, "counters");
   var->data.location = -1;
   var->data.binding = binding;
   b->shader->info.num_abos = MAX2(b->shader->info.num_abos, binding + 1);

   nir_def *offset = nir_iadd(b, nc_gen_common_offset(g), nir_imul_imm(b, g->invocation, 4));
   const unsigned range_base = nc_one_in(g->stream, 2) ? start : 0;
   offset = nir_iadd_imm(b, offset, start - range_base);
   for (unsigned count = 1 + nc_choose(g->stream, 4); count; count--)
      counter_operation(g, binding, offset, range_base);
}

/* Hints, which a pass may follow only as far as the kernel's meaning allows. */
static void
add_hints(struct nc_gen *g)
{
   nir_foreach_block(block, g->b.impl) {
      nir_if *nif = nir_block_get_following_if(block);
      if (nif && nc_one_in(g->stream, 2))
         nif->control = nc_one_in(g->stream, 4) ? nir_selection_control_dont_flatten
                                                : nir_selection_control_flatten;
   }
}

/* One of GL's, which nothing reads. */
static void
add_state_variable(struct nc_gen *g)
{
   gl_state_index16 tokens[STATE_LENGTH];
   for (unsigned i = 0; i < STATE_LENGTH; i++)
      tokens[i] = (gl_state_index16)nc_choose(g->stream, 16);
   nir_state_variable_create(g->b.shader, glsl_vec4_type(), "state", tokens)->data.location = -1;
}

/* Whatever says nothing about what the kernel computes, and has only to be kept. */
void
nc_gen_decorate(struct nc_gen *g)
{
   nir_shader *shader = g->b.shader;
   if (nc_source_mentions(g->favoured, "nir_selection_control_flatten") && nc_one_in(g->stream, 4))
      add_hints(g);
   if (g->portable || !nc_source_mentions(g->favoured, "nir_serialize |nir_sweep "))
      return;
   if (nc_one_in(g->stream, 2))
      shader->info.label = ralloc_strdup(shader, "label");
   nir_foreach_function(function, shader) {
      function->dont_inline = !function->should_inline && nc_one_in(g->stream, 4);
      for (unsigned i = 0; function->is_entrypoint && i < 3; i++)
         function->workgroup_size[i] = shader->info.workgroup_size[i];
      for (unsigned i = 0; i < function->num_params; i++) {
         if (nc_one_in(g->stream, 3))
            function->params[i].name = ralloc_asprintf(shader, "parameter%u", i);
      }
   }
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_temp | nir_var_mem_shared) {
      if (nc_one_in(g->stream, 3))
         var->data.how_declared = nir_var_hidden;
   }
   if (nc_one_in(g->stream, 4))
      shader->info.name = NULL;
   if (nc_one_in(g->stream, 4))
      add_state_variable(g);
   /* A function without a name. */
   if (nc_one_in(g->stream, 6))
      nir_function_impl_create(nir_function_create(shader, NULL));
}
