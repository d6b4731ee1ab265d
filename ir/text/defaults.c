/* SPDX-License-Identifier: MIT */

#include "ir/text/defaults.h"

nir_shader *
nc_default_shader(void *mem_ctx, mesa_shader_stage stage,
                  const nir_shader_compiler_options *options)
{
   nir_shader *shader = nir_shader_create(mem_ctx, stage, options);
   for (unsigned i = 0; stage > MESA_SHADER_FRAGMENT && i < 3; i++)
      shader->info.workgroup_size[i] = 1;
   return shader;
}

nir_variable
nc_default_variable(nir_variable_mode mode)
{
   nir_variable var;
   memset(&var, 0, sizeof(var)); /* nir_serialize() copies the padding too */
   var.data.mode = mode;
   var.data.read_only = mode == nir_var_uniform;
   return var;
}

glsl_struct_field
nc_default_member(void)
{
   return (glsl_struct_field){.location = -1, .offset = -1};
}

static const nir_def *
tex_source(const nir_tex_instr *tex, nir_tex_src_type type)
{
   const int index = nir_tex_instr_src_index(tex, type);
   return index < 0 ? NULL : tex->src[index].src.ssa;
}

nir_tex_instr
nc_default_tex(const nir_tex_instr *tex)
{
   const nir_def *coord = tex_source(tex, nir_tex_src_coord);
   const nir_def *gradient = tex_source(tex, nir_tex_src_ddx);
   const unsigned dimensions = glsl_get_sampler_dim_coordinate_components(tex->sampler_dim);
   const unsigned sizes = tex->sampler_dim == GLSL_SAMPLER_DIM_CUBE ? 2 : dimensions;
   /* A back end's own source may hold the comparator. */
   const bool samples = tex->op == nir_texop_tex || tex->op == nir_texop_txb ||
                        tex->op == nir_texop_txl || tex->op == nir_texop_txd;
   const bool is_shadow =
      tex_source(tex, nir_tex_src_comparator) ||
      (samples && tex->def.num_components == 1 && tex_source(tex, nir_tex_src_backend1));

   return (nir_tex_instr){
      .coord_components = coord      ? coord->num_components
                          : gradient ? gradient->num_components
                                     : 0,
      /* AMD's lowered cube is an array, with gradients on one face. */
      .is_array = coord ? coord->num_components >
                             (gradient ? MIN2(gradient->num_components, dimensions) : dimensions)
                        : tex->op == nir_texop_txs && tex->def.num_components > sizes,
      .array_is_lowered_cube = coord && gradient && gradient->num_components > dimensions,
      .is_shadow = is_shadow,
      .is_new_style_shadow = is_shadow && tex->def.num_components < 4,
      .tg4_offsets = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
   };
}

/* Any other index is a number under its own name. */
static const struct nc_index special_indices[] = {
   {"write_mask", .spelling = "wrmask"},
   {"memory_semantics", .spelling = "mem_semantics", .enum_table = &nc_semantics_names},
   {"memory_modes", .spelling = "mem_modes", .enum_table = &nc_mode_names},
   {"resource_access_intel", .spelling = "resource_intel", .enum_table = &nc_intel_resource_names},
   {"cmat_signed_mask", .spelling = "cmat_signed", .enum_table = &nc_cmat_signed_names},
   {"preamble_class", .spelling = "class", .enum_table = &nc_preamble_class_names},
   {"access", .enum_table = &nc_access_names},
   {"src_access", .enum_table = &nc_access_names},
   {"dst_access", .enum_table = &nc_access_names},
   {"reduction_op", .enum_table = &nc_alu_op_names},
   {"alu_op", .enum_table = &nc_alu_op_names},
   {"atomic_op", .enum_table = &nc_atomic_op_names},
   {"image_dim", .enum_table = &nc_dim_names},
   {"format", .enum_table = &nc_format_names},
   {"desc_type", .enum_table = &nc_descriptor_names},
   {"resource_type", .enum_table = &nc_resource_names},
   {"src_type", .enum_table = &nc_alu_type_names},
   {"dest_type", .enum_table = &nc_alu_type_names},
   {"src_base_type", .enum_table = &nc_base_type_names},
   {"src_base_type2", .enum_table = &nc_base_type_names},
   {"dest_base_type", .enum_table = &nc_base_type_names},
   {"memory_scope", .enum_table = &nc_scope_names},
   {"execution_scope", .enum_table = &nc_scope_names},
   {"rounding_mode", .enum_table = &nc_rounding_names},
   {"ray_query_value", .enum_table = &nc_ray_query_names},
   {"matrix_layout", .enum_table = &nc_matrix_layout_names},
   {"interp_mode", .enum_table = &nc_interpolation_names},
   {"fp_math_ctrl", .enum_table = &nc_fp_math_names},
   {"cmat_desc", .is_cmat_type = true},
   {"dst_cmat_desc", .is_cmat_type = true},
   {"src_cmat_desc", .is_cmat_type = true},
   {"io_semantics", .spelling = "io", .is_struct = true},
   {"io_xfb", .spelling = "xfb", .is_struct = true},
   {"io_xfb2", .spelling = "xfb2", .is_struct = true},
};

const struct nc_index *
nc_index_info(unsigned flag)
{
   static struct nc_index indices[NIR_INTRINSIC_NUM_INDEX_FLAGS];
   struct nc_index *index = &indices[flag];
   if (index->name)
      return index;

   index->name = nir_intrinsic_index_names[flag];
   for (unsigned i = 0; i < ARRAY_SIZE(special_indices); i++) {
      if (!strcmp(special_indices[i].name, index->name))
         *index = special_indices[i];
   }
   if (!index->spelling)
      index->spelling = index->name;
   return index;
}

unsigned
nc_index_slot(const nir_intrinsic_instr *intrin, unsigned flag)
{
   return nir_intrinsic_infos[intrin->intrinsic].index_map[flag] - 1;
}

/* Of the value that is loaded or stored. */
static unsigned
access_bit_size(const nir_intrinsic_instr *intrin)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   if (info->has_dest)
      return intrin->def.bit_size;
   return info->num_srcs ? intrin->src[0].ssa->bit_size : 8;
}

uint32_t
nc_default_index(const nir_intrinsic_instr *intrin, unsigned flag)
{
   switch (flag) {
   case NIR_INTRINSIC_WRITE_MASK:
      return BITFIELD_MASK(intrin->num_components);
   case NIR_INTRINSIC_ALIGN_MUL:
      return MAX2(access_bit_size(intrin) / 8, 1);
   case NIR_INTRINSIC_RANGE:
      return UINT32_MAX;
   default:
      return 0;
   }
}

bool
nc_index_matters(const nir_intrinsic_instr *intrin, unsigned flag)
{
   const struct nc_index *index = nc_index_info(flag);
   const uint32_t value = intrin->const_index[nc_index_slot(intrin, flag)];
   const bool is_choice = index->enum_table && !index->enum_table->is_mask;
   return is_choice || index->is_cmat_type || value != nc_default_index(intrin, flag) ||
          flag == NIR_INTRINSIC_ALIGN_MUL || flag == NIR_INTRINSIC_ALIGN_OFFSET;
}
