/* SPDX-License-Identifier: MIT */

/* What divergence analysis must call divergent. A run cannot show most of it: our subgroups hold
 * one primitive, patch and workgroup, and our loads do not tear.
 */

#include "passes/table/postconditions/tests.h"

#include <fnmatch.h>

#include "ir/instr.h"
#include "ir/shortcuts.h"

/* The options for several workgroups and subgroups are as new as fp_math_ctrl. */
#if !NC_LACKS_FP_MATH_CTRL

#define IMAGE "@(image|image_deref|bindless_image|image_heap)_"
#define PRIMITIVE nir_divergence_single_prim_per_subgroup
#define TCS_PATCH nir_divergence_single_patch_per_tcs_subgroup
#define TES_PATCH nir_divergence_single_patch_per_tes_subgroup

/* A load differs if its address does. A resource counts only if it is NON_UNIFORM. */
static const struct {
   const char *names;
   unsigned addresses; /* a bit for each source */
   bool has_resource, may_tear;
} loads[] = {
   {"load_@(input|per_primitive_input|output|constant|uniform|scratch|global_constant)", 0x1, false,
    false},
   {"load_@(input_vertex|interpolated_input)", 0x2, false, false},
   {"load_per_@(vertex_input|vertex_output|view_output|primitive_output)", 0x3, false, false},
   {"load_@(shared|global)", 0x1, false, true},
   {"load_ubo?(_vec4)", 0x2, true, false},
   {"load_ssbo", 0x2, true, true},
   {"get_ssbo_size", 0, true, false},
   {IMAGE "?(sparse_)load", 0xe, true, true},
   {IMAGE "@(samples_identical|fragment_mask_load_amd)", 0x2, true, true},
   {IMAGE "texel_address", 0x6, true, false},
};

/* These differ within a subgroup, unless an option says that it holds only one of something. */
static const struct {
   mesa_shader_stage stage;
   nir_divergence_options unless;
   const char *names;
} inputs[] = {
   {MESA_SHADER_VERTEX, 0, "load_@(input|instance_id|primitive_id)"},
   {MESA_SHADER_VERTEX, nir_divergence_view_index_uniform, "load_view_index"},
   {MESA_SHADER_TESS_CTRL, TCS_PATCH,
    "load_@(output|per_vertex_*put|per_view_output|primitive_id|tess_level_@(inner|outer))"},
   {MESA_SHADER_TESS_EVAL, TES_PATCH,
    "load_@(input|per_vertex_input|primitive_id|tess_level_@(inner|outer))"},
   {MESA_SHADER_GEOMETRY, 0, "load_@(per_vertex_input|primitive_id)"},
   {MESA_SHADER_FRAGMENT, 0, "load_output"},
   {MESA_SHADER_FRAGMENT, PRIMITIVE,
    "load_@(input|input_vertex|per_primitive_input|layer_id|front_face*|primitive_id)"},
   {MESA_SHADER_FRAGMENT, PRIMITIVE | nir_divergence_view_index_uniform, "load_view_index"},
   {MESA_SHADER_FRAGMENT, nir_divergence_single_frag_shading_rate_per_subgroup,
    "load_frag_shading_rate"},
};

/* And these if an option says that it holds several. */
static const struct {
   nir_divergence_options given;
   const char *names;
} shared_by_fewer[] = {
   {nir_divergence_across_subgroups,
    "@(ballot|vote_*|read_first_invocation|reduce|inclusive_scan|load_subgroup_id|load_input|"
    "load_per_vertex_input)"},
   {nir_divergence_multiple_workgroup_per_compute_subgroup, "load_workgroup_@(id|index)"},
};

static bool
is_named(const nir_intrinsic_instr *intr, const char *pattern)
{
   return !fnmatch(pattern, nir_intrinsic_infos[intr->intrinsic].name, FNM_EXTMATCH);
}

static bool
loads_divergently(const nir_shader *shader, const nir_intrinsic_instr *intr,
                  nir_divergence_options options)
{
   const unsigned access = nir_intrinsic_has_access(intr) ? nir_intrinsic_access(intr) : 0;
   const bool tears =
      (options & nir_divergence_uniform_load_tears) && !(access & ACCESS_NON_WRITEABLE) &&
      (!shader->info.assume_no_data_races || (access & (ACCESS_ATOMIC | ACCESS_VOLATILE)));
   for (unsigned i = 0; i < ARRAY_SIZE(loads); i++) {
      if (!is_named(intr, loads[i].names))
         continue;
      u_foreach_bit(src,
                    loads[i].addresses | (loads[i].has_resource && (access & ACCESS_NON_UNIFORM))) {
         if (intr->src[src].ssa->divergent)
            return true;
      }
      return loads[i].may_tear && tears;
   }
   return false;
}

static bool
is_divergent_input(const nir_variable *var, mesa_shader_stage stage, nir_divergence_options options)
{
   if (stage == MESA_SHADER_FRAGMENT && (options & PRIMITIVE) &&
       (var->data.interpolation == INTERP_MODE_FLAT || var->data.per_primitive))
      return false;
   if (stage == MESA_SHADER_TESS_CTRL && var->data.mode == nir_var_shader_out && var->data.patch)
      return !(options & TCS_PATCH);
   return var->data.mode == nir_var_shader_in &&
          !(stage == MESA_SHADER_TESS_EVAL && (options & TES_PATCH) && var->data.patch);
}

static bool
intrinsic_diverges(const nir_shader *shader, const nir_intrinsic_instr *intr,
                   nir_divergence_options options)
{
   const mesa_shader_stage stage = shader->info.stage;
   if (nir_intrinsic_has_access(intr) && (nir_intrinsic_access(intr) & ACCESS_SMEM_AMD))
      return false;
   if (intr->intrinsic == nir_intrinsic_load_deref) {
      const nir_variable *var = nir_intrinsic_get_var(intr, 0);
      return var && is_divergent_input(var, stage, options);
   }

   for (unsigned i = 0; i < ARRAY_SIZE(inputs); i++) {
      if (inputs[i].stage == stage && !(options & inputs[i].unless) &&
          is_named(intr, inputs[i].names))
         return true;
   }
   for (unsigned i = 0; i < ARRAY_SIZE(shared_by_fewer); i++) {
      if ((options & shared_by_fewer[i].given) && is_named(intr, shared_by_fewer[i].names))
         return true;
   }
   return loads_divergently(shader, intr, options);
}

static bool
lookup_diverges(const nir_tex_instr *tex)
{
   bool diverges = tex->skip_helpers;
   for (unsigned i = 0; i < tex->num_srcs; i++) {
      const nir_tex_src_type type = tex->src[i].src_type;
      const bool counts = nc_names_texture(type)   ? tex->texture_non_uniform
                          : nc_names_sampler(type) ? tex->sampler_non_uniform
                                                   : type < nir_tex_src_texture_deref;
      diverges |= counts && tex->src[i].src.ssa->divergent;
   }
   return diverges && tex->op != nir_texop_sparse_residency_intel &&
          tex->op != nir_texop_sparse_residency_txf_intel;
}

static bool
misses_divergence(nir_shader *shader, nir_divergence_options options)
{
   nc_foreach_instr(instr, shader) {
      const nir_def *def = nir_instr_def(instr);
      if (def && !def->divergent &&
          (instr->type == nir_instr_type_tex
              ? lookup_diverges(nir_instr_as_tex(instr))
              : nc_as_intrinsic(instr) &&
                   intrinsic_diverges(shader, nc_as_intrinsic(instr), options)))
         return true;
   }
   return false;
}

/* With no options, with some, and with the rest. */
bool
nc_misses_divergence(const struct nc_postcondition_query *q)
{
   const unsigned common = PRIMITIVE | TCS_PATCH | TES_PATCH | nir_divergence_view_index_uniform |
                           nir_divergence_single_frag_shading_rate_per_subgroup |
                           nir_divergence_uniform_load_tears | nir_divergence_across_subgroups;
   const unsigned all = common | (q->shader->info.stage == MESA_SHADER_COMPUTE
                                     ? nir_divergence_multiple_workgroup_per_compute_subgroup
                                     : 0);
   const unsigned some = nc_shader_hash(q->shader) & all, tried[] = {0, some, all & ~some};
   nir_shader *copy = nc_shader_clone(NULL, q->shader);
   bool misses = false;
   for (unsigned i = 0; i < ARRAY_SIZE(tried) && !misses; i++) {
      nc_blame(q, q->pass);
      nir_foreach_function_impl(impl, copy)
         nir_divergence_analysis_impl(impl, tried[i]);
      nc_blame(q, NULL);
      misses = misses_divergence(copy, tried[i]);
   }
   ralloc_free(copy);
   return misses;
}

#else

bool
nc_misses_divergence(UNUSED const struct nc_postcondition_query *q)
{
   return false;
}

#endif
