/* SPDX-License-Identifier: MIT */

/* Reading a texture instruction, in Mesa's form and in ours:
 *
 *    32x4 %3 = (float32)txl %1 (coord), %2 (0.0) (lod), 1 (texture), 0 (sampler), 2D
 *    32x4 %3 = (float32)txl %1 (coord), %2 (0.0) (lod), 2D (texture_index=1)
 */
#include "ir/text/defaults.h"
#include "ir/text/read/reader.h"

#include <ctype.h>

#define MAX_SOURCES 15 /* nir_serialize()'s limit */

/* The kind of the source that a constant stands for here, or nir_num_tex_src_types. */
static nir_tex_src_type
peek_constant_source(struct nc_reader *r)
{
   const char *const start = r->at;
   struct nc_size size;
   uint32_t type;
   const bool found = nc_skip_constant(r, &size) && nc_accept(r, "(") &&
                      nc_accept_enum(r, &nc_tex_src_names, &type);
   r->at = start;
   return found ? type : nir_num_tex_src_types;
}

static nir_def *
read_value(struct nc_reader *r, const nir_tex_instr *tex)
{
   nir_tex_src source = {.src_type = peek_constant_source(r)};
   if (source.src_type == nir_num_tex_src_types)
      return nc_read_src(r);

   const nir_tex_instr alone = {.op = tex->op, .src = &source, .num_srcs = 1};
   return nc_read_operand(
      r, (struct nc_wanted){.is_float = nir_tex_instr_src_type(&alone, 0) == nir_type_float});
}

static void
read_source(struct nc_reader *r, nir_tex_instr *tex)
{
   const char *const where = r->at;
   nir_def *def = read_value(r, tex);
   nc_expect(r, "(");
   const nir_tex_src_type type = nc_read_enum(r, &nc_tex_src_names);
   nc_expect(r, ")");

   if (tex->num_srcs == MAX_SOURCES)
      nc_fail_at(r, where, "a texture instruction has at most %u sources", MAX_SOURCES);

   /* nir_validate follows these without asking. */
   if (type == nir_tex_src_texture_deref_intrinsic || type == nir_tex_src_sampler_deref_intrinsic) {
      const nir_intrinsic_instr *intrin = nir_src_as_intrinsic(nir_src_for_ssa(def));
      if (!intrin || !nir_intrinsic_infos[intrin->intrinsic].num_srcs)
         nc_fail_at(r, where, "this source must be an intrinsic on a deref");
   }
   tex->src[tex->num_srcs++] = nir_tex_src_for_ssa(type, def);
}

/* "{ (0, 1), (1, 1), (1, 0), (0, 0) } (offsets)" */
static void
read_gather_offsets(struct nc_reader *r, nir_tex_instr *tex)
{
   for (unsigned i = 0; i < ARRAY_SIZE(tex->tg4_offsets); i++) {
      nc_expect(r, i ? "," : "{");
      nc_expect(r, "(");
      tex->tg4_offsets[i][0] = nc_read_integer(r, 8);
      nc_expect(r, ",");
      tex->tg4_offsets[i][1] = nc_read_integer(r, 8);
      nc_expect(r, ")");
   }
   nc_expect(r, "} (offsets)");
}

static void
read_number(struct nc_reader *r, nir_tex_instr *tex)
{
   const unsigned number = nc_read_integer(r, 32);
   if (nc_accept(r, "(texture)"))
      tex->texture_index = number;
   else if (nc_accept(r, "(sampler)"))
      tex->sampler_index = number;
   else if (number < 4 && nc_accept(r, "(gather_component)"))
      tex->component = number;
   else
      nc_fail_expected(r, "(texture), (sampler) or (gather_component)");
}

/* Returns whether the item was the dimension. */
static bool
read_item(struct nc_reader *r, nir_tex_instr *tex)
{
   uint32_t dim;
   if (nc_accept_enum(r, &nc_dim_names, &dim)) {
      tex->sampler_dim = dim;
      return true;
   }

   const struct nc_field *skip_helpers = nc_field_find(nc_tex_fields, "skip_helpers");
   if (*r->at == '%' || peek_constant_source(r) != nir_num_tex_src_types)
      read_source(r, tex);
   else if (*r->at == '{')
      read_gather_offsets(r, tex);
   else if (isdigit((unsigned char)*r->at))
      read_number(r, tex);
   else if (nc_accept(r, "implicit lod"))
      tex->is_gather_implicit_lod = true;
   else if (nc_accept(r, "texture non-uniform"))
      tex->texture_non_uniform = true;
   else if (nc_accept(r, "sampler non-uniform"))
      tex->sampler_non_uniform = true;
   else if (nc_accept(r, "sparse"))
      tex->is_sparse = true;
   else if (skip_helpers->bits && nc_accept(r, "skip_helpers"))
      nc_field_set(skip_helpers, tex, 0, true);
   else if (nc_accept(r, "backend_flags="))
      tex->backend_flags = nc_read_integer(r, 32);
   else
      nc_fail_expected(r, "a source or a dimension such as 2D");
   return false;
}

/* Mesa 25.0 prints no dimension. */
static enum glsl_sampler_dim
guess_dim(const nir_tex_instr *tex)
{
   const int texture = nir_tex_instr_src_index(tex, nir_tex_src_texture_deref);
   const nir_deref_instr *deref = texture < 0 ? NULL : nir_src_as_deref(tex->src[texture].src);
   if (deref && (glsl_type_is_sampler(deref->type) || glsl_type_is_texture(deref->type) ||
                 glsl_type_is_image(deref->type)))
      return glsl_get_sampler_dim(deref->type);
   if (tex->op == nir_texop_txf_ms)
      return GLSL_SAMPLER_DIM_MS;

   const int coord = nir_tex_instr_src_index(tex, nir_tex_src_coord);
   const unsigned count =
      coord < 0 ? tex->def.num_components : tex->src[coord].src.ssa->num_components;
   return count == 1 ? GLSL_SAMPLER_DIM_1D : count == 2 ? GLSL_SAMPLER_DIM_2D : GLSL_SAMPLER_DIM_3D;
}

nir_instr *
nc_read_tex(struct nc_reader *r, struct nc_size size)
{
   nir_tex_instr *tex = nir_tex_instr_create(r->shader, MAX_SOURCES);
   tex->num_srcs = 0;
   tex->dest_type = nc_read_enum(r, &nc_alu_type_names);
   nc_expect(r, ")");
   tex->op = nc_accept(r, "tex (pre-dispatchable)") ? nir_texop_tex_prefetch
                                                    : nc_read_enum(r, &nc_tex_op_names);

   if (!size.bit_size)
      size = (struct nc_size){MAX2(nir_alu_type_get_type_size(tex->dest_type), 1), 4};
   nir_def_init(&tex->instr, &tex->def, size.num_components, size.bit_size);

   bool has_dim = false;
   nc_accept(r, ",");
   do
      has_dim |= read_item(r, tex);
   while (nc_accept(r, ","));
   if (!has_dim)
      tex->sampler_dim = guess_dim(tex);

   const nir_tex_instr defaults = nc_default_tex(tex);
   tex->coord_components = defaults.coord_components;
   tex->is_array = defaults.is_array;
   tex->array_is_lowered_cube = defaults.array_is_lowered_cube;
   tex->is_shadow = defaults.is_shadow;
   tex->is_new_style_shadow = defaults.is_new_style_shadow;
   nc_read_attributes(r, nc_tex_fields, tex, NULL, NULL);
   return &tex->instr;
}
