/* SPDX-License-Identifier: MIT */

/* System values, as the variables that a front end gives them. */

#include "fuzz/gen/graphics/graphics.h"

#define VS NC_STAGE(VERTEX)
#define TCS NC_STAGE(TESS_CTRL)
#define TES NC_STAGE(TESS_EVAL)
#define GS NC_STAGE(GEOMETRY)
#define FS NC_STAGE(FRAGMENT)
#define GROUPS (NC_STAGE(TASK) | NC_STAGE(MESH))
#define ALL (VS | TCS | TES | GS | FS | GROUPS)

enum {
   GENERIC = BITFIELD_BIT(0), /* it is GL's, or an extension's that some drivers lack */
   SUBGROUPS = BITFIELD_BIT(1),
   SAMPLES = BITFIELD_BIT(2),      /* it makes the shader run for each sample */
   INTERPOLATED = BITFIELD_BIT(3), /* where in the pixel, its declaration or its load says */
};

static const struct system_value {
   gl_system_value value;
   unsigned stages;
   enum glsl_base_type base;
   unsigned width, flags;
} system_values[] = {
   /* clang-format off */
   {SYSTEM_VALUE_VERTEX_ID,              VS,  GLSL_TYPE_INT,   1, 0},
   {SYSTEM_VALUE_INSTANCE_INDEX,         VS,  GLSL_TYPE_INT,   1, 0},
   {SYSTEM_VALUE_FIRST_VERTEX,           VS,  GLSL_TYPE_INT,   1, 0},
   {SYSTEM_VALUE_BASE_INSTANCE,          VS,  GLSL_TYPE_INT,   1, 0},
   {SYSTEM_VALUE_DRAW_ID,                VS | NC_STAGE(TASK), GLSL_TYPE_INT, 1, 0},
   {SYSTEM_VALUE_INSTANCE_ID,            VS,  GLSL_TYPE_INT,   1, GENERIC},
   {SYSTEM_VALUE_BASE_VERTEX,            VS,  GLSL_TYPE_INT,   1, GENERIC},
   {SYSTEM_VALUE_VERTEX_ID_ZERO_BASE,    VS,  GLSL_TYPE_INT,   1, GENERIC},
   {SYSTEM_VALUE_INVOCATION_ID,          TCS | GS, GLSL_TYPE_INT, 1, 0},
   {SYSTEM_VALUE_PRIMITIVE_ID,           TCS | TES | GS, GLSL_TYPE_INT, 1, 0},
   {SYSTEM_VALUE_VERTICES_IN,            TCS | TES, GLSL_TYPE_INT, 1, 0},
   {SYSTEM_VALUE_TESS_COORD,             TES, GLSL_TYPE_FLOAT, 3, 0},
   {SYSTEM_VALUE_FRAG_COORD,             FS,  GLSL_TYPE_FLOAT, 4, 0},
   {SYSTEM_VALUE_FRONT_FACE,             FS,  GLSL_TYPE_BOOL,  1, 0},
   {SYSTEM_VALUE_POINT_COORD,            FS,  GLSL_TYPE_FLOAT, 2, 0},
   {SYSTEM_VALUE_SAMPLE_ID,              FS,  GLSL_TYPE_INT,   1, SAMPLES},
   {SYSTEM_VALUE_SAMPLE_POS,             FS,  GLSL_TYPE_FLOAT, 2, SAMPLES},
   {SYSTEM_VALUE_SAMPLE_MASK_IN,         FS,  GLSL_TYPE_INT,   1, 0},
   {SYSTEM_VALUE_HELPER_INVOCATION,      FS,  GLSL_TYPE_BOOL,  1, 0},
   {SYSTEM_VALUE_LAYER_ID,               FS,  GLSL_TYPE_INT,   1, 0},
   {SYSTEM_VALUE_BARYCENTRIC_PERSP_PIXEL,     FS, GLSL_TYPE_FLOAT, 2, GENERIC},
   {SYSTEM_VALUE_BARYCENTRIC_PERSP_CENTROID,  FS, GLSL_TYPE_FLOAT, 2, GENERIC},
   {SYSTEM_VALUE_BARYCENTRIC_PERSP_SAMPLE,    FS, GLSL_TYPE_FLOAT, 2, GENERIC | SAMPLES},
   {SYSTEM_VALUE_BARYCENTRIC_LINEAR_PIXEL,    FS, GLSL_TYPE_FLOAT, 2, GENERIC},
   {SYSTEM_VALUE_BARYCENTRIC_LINEAR_CENTROID, FS, GLSL_TYPE_FLOAT, 2, GENERIC},
   {SYSTEM_VALUE_BARYCENTRIC_LINEAR_SAMPLE,   FS, GLSL_TYPE_FLOAT, 2, GENERIC | SAMPLES},
   {SYSTEM_VALUE_BARYCENTRIC_PERSP_COORD,     FS, GLSL_TYPE_FLOAT, 3, GENERIC | INTERPOLATED},
   {SYSTEM_VALUE_BARYCENTRIC_LINEAR_COORD,    FS, GLSL_TYPE_FLOAT, 3, GENERIC | INTERPOLATED},
   {SYSTEM_VALUE_LOCAL_INVOCATION_INDEX, GROUPS, GLSL_TYPE_UINT, 1, 0},
   {SYSTEM_VALUE_LOCAL_INVOCATION_ID,    GROUPS, GLSL_TYPE_UINT, 3, 0},
   {SYSTEM_VALUE_GLOBAL_INVOCATION_ID,   GROUPS, GLSL_TYPE_UINT, 3, 0},
   {SYSTEM_VALUE_WORKGROUP_ID,           GROUPS, GLSL_TYPE_UINT, 3, 0},
   {SYSTEM_VALUE_NUM_WORKGROUPS,         GROUPS, GLSL_TYPE_UINT, 3, 0},
   {SYSTEM_VALUE_VIEW_INDEX,             ALL & ~NC_STAGE(TASK), GLSL_TYPE_INT, 1, GENERIC},
   {SYSTEM_VALUE_SUBGROUP_INVOCATION,    ALL, GLSL_TYPE_UINT,  1, SUBGROUPS},
   {SYSTEM_VALUE_SUBGROUP_EQ_MASK,       ALL, GLSL_TYPE_UINT,  4, SUBGROUPS},
   {SYSTEM_VALUE_SUBGROUP_GE_MASK,       ALL, GLSL_TYPE_UINT,  4, SUBGROUPS},
   {SYSTEM_VALUE_SUBGROUP_LT_MASK,       ALL, GLSL_TYPE_UINT,  4, SUBGROUPS},
   /* clang-format on */
};

static nir_variable *
variable(nir_shader *shader, nir_variable_mode mode, int location, const struct glsl_type *type)
{
   nir_variable *var = nir_find_variable_with_location(shader, mode, location);
   if (!var) {
      var = nir_variable_create(shader, mode, type,
                                mode == nir_var_system_value
                                   ? gl_system_value_name(location)
                                   : gl_varying_slot_name_for_stage(location, shader->info.stage));
      var->data.location = location;
   }
   return var;
}

static nir_def *
load_coordinates(struct nc_gen *g, nir_deref_instr *deref, bool is_new)
{
   nir_builder *b = &g->b;
   if (is_new) {
      deref->var->data.centroid = nc_one_in(g->stream, 3);
      deref->var->data.sample = !deref->var->data.centroid && nc_one_in(g->stream, 3);
      b->shader->info.fs.uses_sample_shading |= deref->var->data.sample;
   }
   /* Drivers find an offset's weights by derivatives. */
   const unsigned where = nc_choose(g->stream, nc_gen_has_quad(g) ? 5 : 3);
   g->stage->takes_derivatives |= where >= 3;
   return where == 4
             ? nir_interp_deref_at_offset(b, 3, 32, &deref->def, nir_imm_vec2(b, 0.25, -0.125))
          : where == 3 ? nir_interp_deref_at_sample(b, 3, 32, &deref->def, nir_imm_int(b, 0))
          : where == 2 ? nir_interp_deref_at_centroid(b, 3, 32, &deref->def)
                       : nir_load_deref(b, deref);
}

static nir_def *
load(struct nc_gen *g, const struct system_value *row)
{
   nir_builder *b = &g->b;
   const struct glsl_type *type = glsl_vector_type(row->base, row->width);
   const bool is_array = row->value == SYSTEM_VALUE_SAMPLE_MASK_IN;
   const bool is_new =
      !nir_find_variable_with_location(b->shader, nir_var_system_value, row->value);
   nir_deref_instr *deref =
      nir_build_deref_var(b, variable(b->shader, nir_var_system_value, row->value,
                                      is_array ? glsl_array_type(type, 1, 0) : type));
   if (row->flags & SAMPLES)
      b->shader->info.fs.uses_sample_shading = true;
   if (row->flags & INTERPOLATED)
      return load_coordinates(g, deref, is_new);
   if (row->value == SYSTEM_VALUE_HELPER_INVOCATION && !g->portable && nc_one_in(g->stream, 3))
      return nir_load_deref_with_access(b, deref, ACCESS_VOLATILE);
   return nir_load_deref(b, is_array ? nir_build_deref_array_imm(b, deref, 0) : deref);
}

nir_def *
nc_gen_load_system_value(struct nc_gen *g, gl_system_value value)
{
   const struct system_value *row = system_values;
   while (row->value != value)
      row++;
   return load(g, row);
}

/* The built-ins that are inputs, and that no earlier stage need write or declare alike. */
static struct nc_operand
load_built_in_input(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   if (nc_gen_which_stage(g) == MESA_SHADER_FRAGMENT) {
      nir_variable *var =
         variable(b->shader, nir_var_shader_in, VARYING_SLOT_PRIMITIVE_ID, glsl_int_type());
      var->data.interpolation = INTERP_MODE_FLAT;
      var->data.per_primitive = !!(g->stage->pipeline->stages & NC_STAGE(MESH));
      return (struct nc_operand){nir_load_var(b, var), nir_type_int, false};
   }

   const bool inner =
      g->stage->pipeline->domain != TESS_PRIMITIVE_ISOLINES && nc_one_in(g->stream, 3);
   nir_variable *var =
      variable(b->shader, nir_var_shader_in,
               inner ? VARYING_SLOT_TESS_LEVEL_INNER : VARYING_SLOT_TESS_LEVEL_OUTER,
               glsl_array_type(glsl_float_type(), inner ? 2 : 4, 0));
   var->data.patch = var->data.compact = true;
   nir_def *index = inner ? nir_imm_int(b, 0)
                    : !g->portable && nc_one_in(g->stream, 4)
                       ? nc_gen_index(g, 2, 32)
                       : nir_imm_int(b, nc_choose(g->stream, 2));
   return (struct nc_operand){nir_load_array_var(b, var, index), nir_type_float, true};
}

static bool
suits(const struct nc_gen *g, const struct system_value *row)
{
   return (row->stages & BITFIELD_BIT(nc_gen_which_stage(g))) &&
          !(g->portable && (row->flags & (GENERIC | SUBGROUPS)));
}

/* What shaders commonly do with two of a fragment's values. */
static struct nc_operand
fragment_idiom(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   if (nc_one_in(g->stream, 2)) {
      nir_def *mask = nir_load_sample_mask_in(b), *limit = nir_imm_int(b, nc_one_in(g->stream, 4));
      const nir_op op = nc_one_in(g->stream, 5)   ? nir_op_ult
                        : nc_one_in(g->stream, 2) ? nir_op_ieq
                                                  : nir_op_ine;
      nir_def *test = nc_one_in(g->stream, 2) ? nir_build_alu2(b, op, mask, limit)
                                              : nir_build_alu2(b, op, limit, mask);
      return (struct nc_operand){test, nir_type_bool, true};
   }
   nir_def *x = nc_gen_input(g, nir_type_float, 32, 1);
   nir_def *back = nc_one_in(g->stream, 4) ? nir_fabs(b, x) : nir_fneg(b, x);
   nir_def *facing = nir_bcsel(b, nir_load_front_face(b, 1), x, back);
   return (struct nc_operand){nir_fadd_imm(b, facing, 0.5), nir_type_float, true};
}

void
nc_gen_read_system_value(struct nc_gen *g)
{
   if (nc_gen_which_stage(g) == MESA_SHADER_FRAGMENT && !g->portable &&
       nc_source_mentions(g->favoured, "optimize_sample_mask_in") && nc_one_in(g->stream, 2)) {
      nc_gen_keep(g, fragment_idiom(g));
      return;
   }
   if ((BITFIELD_BIT(nc_gen_which_stage(g)) & (FS | TES)) && nc_one_in(g->stream, 6)) {
      nc_gen_keep(g, load_built_in_input(g));
      return;
   }

   const struct system_value *rows[ARRAY_SIZE(system_values)];
   unsigned count = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(system_values); i++) {
      if (suits(g, &system_values[i]))
         rows[count++] = &system_values[i];
   }
   const struct system_value *row = rows[nc_choose(g->stream, count)];
   const nir_alu_type kind = nc_gen_kind_of(nir_get_nir_type_for_glsl_base_type(row->base));
   /* A helper invocation has no say in where the others go. */
   const bool loose = kind == nir_type_float || row->value == SYSTEM_VALUE_HELPER_INVOCATION;
   struct nc_operand value = {load(g, row), kind, loose};
   if (row->width > 1 && nc_one_in(g->stream, 2))
      value.def = nc_gen_reshape(g, value, 32, 1 + nc_choose(g->stream, 2));
   nc_gen_keep(g, value);
}

nir_def *
nc_gen_invocation_number(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const mesa_shader_stage stage = nc_gen_which_stage(g);
   nir_def *number;
   if (stage == MESA_SHADER_FRAGMENT) {
      nir_def *pixel =
         nir_f2u32(b, nir_trim_vector(b, nc_gen_load_system_value(g, SYSTEM_VALUE_FRAG_COORD), 2));
      number = nir_iadd(b, nir_channel(b, pixel, 0), nir_ishl_imm(b, nir_channel(b, pixel, 1), 1));
   } else {
      number = nc_gen_load_system_value(
         g, stage == MESA_SHADER_VERTEX      ? SYSTEM_VALUE_VERTEX_ID
            : stage == MESA_SHADER_TESS_CTRL ? SYSTEM_VALUE_INVOCATION_ID
            : BITFIELD_BIT(stage) & GROUPS   ? SYSTEM_VALUE_LOCAL_INVOCATION_INDEX
                                             : SYSTEM_VALUE_PRIMITIVE_ID);
   }
   return nir_iand_imm(b, number, g->invocations - 1);
}
