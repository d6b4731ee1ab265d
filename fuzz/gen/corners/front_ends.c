/* SPDX-License-Identifier: MIT */

/* What only one front end makes, and only a few passes look for. */

#include "fuzz/gen/gen.h"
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
}

/* Whatever says nothing about what the kernel computes, and has only to be kept. */
void
nc_gen_decorate(struct nc_gen *g)
{
   nir_shader *shader = g->b.shader;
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
}
