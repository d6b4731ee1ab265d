/* SPDX-License-Identifier: MIT */

/* A few arrays of one type, with rows and columns copied between them, of which only some elements
 * and lanes are read. Passes split and shrink such arrays, and find and forward the copies.
 */

#include "fuzz/gen/gen.h"

#define MAX_ARRAYS 3
#define NO_LEVEL UINT_MAX

struct arrays {
   nir_variable *vars[MAX_ARRAYS];
   unsigned count;
   unsigned levels, length; /* each level has that length */
   const struct glsl_type *leaf;
   unsigned indirect_level; /* the only one that is indexed at run time, or NO_LEVEL */
   unsigned read_length, read_lanes;
   bool mediump;
};

/* An index for each level. NULL stands for a wildcard. */
struct path {
   nir_variable *var;
   nir_def *indices[2];
};

static nir_deref_instr *
follow(struct nc_gen *g, const struct path *path, unsigned levels)
{
   nir_builder *b = &g->b;
   nir_deref_instr *deref = nir_build_deref_var(b, path->var);
   const unsigned bit_size = deref->def.bit_size;
   if (path->var->data.mode == nir_var_mem_shared)
      deref = nir_build_deref_array(b, deref, nir_u2uN(b, g->invocation, bit_size));
   for (unsigned i = 0; i < levels; i++) {
      if (glsl_type_is_struct(deref->type))
         deref = nir_build_deref_struct(b, deref, 0);
      deref = path->indices[i] ? nir_build_deref_array(b, deref, path->indices[i])
                               : nir_build_deref_array_wildcard(b, deref);
   }
   return deref;
}

static nir_def *
index_of(struct nc_gen *g, unsigned index)
{
   return nir_imm_intN_t(&g->b, index, nir_get_ptr_bitsize(g->b.shader));
}

static struct path
pick_path(struct nc_gen *g, const struct arrays *a, unsigned var, unsigned length)
{
   struct path path = {.var = a->vars[var % a->count]};
   for (unsigned i = 0; i < a->levels; i++) {
      path.indices[i] = i == a->indirect_level && nc_one_in(g->stream, 2)
                           ? nc_gen_index(g, a->length, nir_get_ptr_bitsize(g->b.shader))
                           : index_of(g, nc_choose(g->stream, length));
   }
   return path;
}

/* With `mediump` it is exact in 16 bits. */
static nir_def *
element(struct nc_gen *g, const struct arrays *a, nir_def *model, unsigned number)
{
   nir_def *value = nir_iadd_imm(&g->b, model, number);
   if (!a->mediump)
      return value;
   value = nir_iand_imm(&g->b, value, 0xff);
   if (glsl_get_base_type(a->leaf) != GLSL_TYPE_UINT)
      value = nir_iadd_imm(&g->b, value, -128);
   return glsl_type_is_float_16_32_64(a->leaf) ? nir_i2f32(&g->b, value) : value;
}

static nir_def *
any_model(struct nc_gen *g, const struct arrays *a)
{
   return nc_gen_input(g, nir_type_int, glsl_get_bit_size(a->leaf), a->leaf->vector_elements);
}

static const struct glsl_type *
build_type(struct nc_gen *g, const struct arrays *a)
{
   const struct glsl_type *type = a->leaf;
   const unsigned width = type->vector_elements;
   for (unsigned i = 0; i < a->levels; i++) {
      const bool matrix =
         g->vulkan && !i && glsl_get_base_type(type) == GLSL_TYPE_FLOAT && width >= 2 && width <= 4;
      type = matrix ? glsl_matrix_type(GLSL_TYPE_FLOAT, width, a->length)
                    : glsl_array_type(type, a->length, 0);
      if (!a->mediump && nc_one_in(g->stream, 6)) {
         const glsl_struct_field field = {.type = type, .name = "a", .location = -1, .offset = -1};
         type = glsl_struct_type(&field, 1, "Wrapper", false);
      }
   }
   return type;
}

static nir_variable *
declare(struct nc_gen *g, const struct arrays *a, const struct glsl_type *type)
{
   nir_builder *b = &g->b;
   const unsigned where = nc_choose(g->stream, 8);
   struct path path = {0};
   if (where == 7 && !g->lowered && !a->mediump) {
      path.var = nir_variable_create(b->shader, nir_var_mem_shared,
                                     glsl_array_type(type, g->invocations, 0), "rows");
   } else if (where == 6 && !g->portable && !g->in_helper && !a->mediump) {
      path.var = nir_variable_create(b->shader, nir_var_shader_temp, type, "rows");
   } else {
      path.var = nir_local_variable_create(b->impl, type, where == 5 ? NULL : "rows");
   }
   path.var->data.precision = a->mediump ? GLSL_PRECISION_MEDIUM : GLSL_PRECISION_NONE;

   if (where < 7 && !a->mediump && !g->in_helper && nc_one_in(g->stream, 4)) {
      path.var->constant_initializer = nc_gen_initializer(g, type, true);
      return path.var;
   }
   nir_def *model = any_model(g, a);
   for (unsigned i = 0; i < (a->levels == 1 ? 1 : a->length) * a->length; i++) {
      path.indices[0] = index_of(g, i % a->length);
      path.indices[1] = a->levels > 1 ? index_of(g, i / a->length) : NULL;
      nir_store_deref(b, follow(g, &path, a->levels), element(g, a, model, i), ~0u);
   }
   return path.var;
}

static void
store(struct nc_gen *g, const struct arrays *a)
{
   const struct path path = pick_path(g, a, nc_choose(g->stream, a->count), a->length);
   const unsigned all = nir_component_mask(a->leaf->vector_elements);
   nir_def *value = element(g, a, any_model(g, a), 0);
   nir_store_deref(&g->b, follow(g, &path, a->levels), value,
                   nc_one_in(g->stream, 2) ? all : 1 + nc_choose(g->stream, all));
}

static void
load(struct nc_gen *g, const struct arrays *a, const struct path *path)
{
   nir_def *value = nir_load_deref(&g->b, follow(g, path, a->levels));
   u_foreach_bit(lane, a->read_lanes)
      nc_gen_store_result(g, nir_channel(&g->b, value, lane));
}

/* A row or column, an element at a time. Now and then something comes between two of them. */
static void
copy_elements(struct nc_gen *g, const struct arrays *a, struct path paths[2],
              const unsigned along[2])
{
   const bool by_value = nc_one_in(g->stream, 2);
   const unsigned disturbed = nc_choose(g->stream, 3 * a->length);
   for (unsigned i = 0; i < a->length; i++) {
      paths[0].indices[along[0]] = paths[1].indices[along[1]] = index_of(g, i);
      nir_deref_instr *from = follow(g, &paths[1], a->levels);
      nir_def *value = by_value ? nir_load_deref(&g->b, from) : NULL;
      if (i == disturbed)
         store(g, a);
      nir_deref_instr *to = follow(g, &paths[0], a->levels);
      if (by_value)
         nir_store_deref(&g->b, to, value, ~0u);
      else
         nir_copy_deref(&g->b, to, from);
   }
}

/* The vector is known before, and is read after. */
static void
copy_lane(struct nc_gen *g, const struct arrays *a, const struct path paths[2])
{
   nir_deref_instr *lanes[2];
   load(g, a, &paths[0]);
   for (unsigned i = 0; i < 2; i++) {
      lanes[i] = nir_build_deref_array_imm(&g->b, follow(g, &paths[i], a->levels),
                                           nc_choose(g->stream, a->leaf->vector_elements));
   }
   nir_copy_deref(&g->b, lanes[0], lanes[1]);
   nc_gen_store_result(g, nir_load_deref(&g->b, follow(g, &paths[0], a->levels)));
}

static void
copy(struct nc_gen *g, const struct arrays *a)
{
   const unsigned target = nc_choose(g->stream, a->count);
   struct path paths[2];
   unsigned along[2];
   for (unsigned i = 0; i < 2; i++) {
      paths[i] = pick_path(g, a, target + i, a->length);
      along[i] = nc_choose(g->stream, a->levels);
   }

   const unsigned how = nc_choose(g->stream, 8);
   unsigned levels = a->levels;
   if (how < 2) {
      copy_elements(g, a, paths, along);
      return;
   }
   /* No front end copies a lane, and only some passes are written for that. */
   if (how == 2 && glsl_type_is_vector(a->leaf) && !g->portable &&
       nc_source_mentions(g->favoured, "nir_opt_copy_prop_vars |nir_opt_dead_write_vars ")) {
      copy_lane(g, a, paths);
      return;
   }
   if (how == 3)
      levels = nc_choose(g->stream, a->levels + 1);
   /* A row and a column of one array overlap. */
   if (a->count == 1)
      along[1] = along[0];
   for (unsigned i = 0; how > 3 && i < 2; i++) {
      paths[i].indices[along[i]] = NULL;
      if (how == 4)
         paths[i].indices[!along[i]] = NULL;
   }
   nir_deref_instr *to = follow(g, &paths[0], levels);
   nir_copy_deref(&g->b, to, follow(g, &paths[1], levels));
}

void
nc_gen_arrays(struct nc_gen *g)
{
   static const enum glsl_base_type lanes[] = {GLSL_TYPE_UINT, GLSL_TYPE_INT, GLSL_TYPE_FLOAT};
   struct arrays a = {.leaf = nc_gen_vector_type(g, 32)};
   a.mediump = !g->portable && nc_source_mentions(g->favoured, "mediump_vars");
   if (a.mediump || nc_one_in(g->stream, 2)) {
      const enum glsl_base_type lane = nc_pick(g->stream, lanes);
      a.leaf = glsl_vector_type(lane, 2 + nc_choose(g->stream, 3));
   }
   if (!g->portable && nc_source_mentions(g->favoured, "nir_split_64bit_vec3") &&
       nc_gen_has_type(g, nir_type_float, 64) && !nc_one_in(g->stream, 4))
      a.leaf = glsl_dvec_type(3 + nc_choose(g->stream, 2));
   a.count = 2 + nc_one_in(g->stream, 3);
   a.levels = 1 + nc_one_in(g->stream, 2);
   a.length = 2 + nc_choose(g->stream, 4 - a.levels);
   a.indirect_level = nc_one_in(g->stream, 2) ? nc_choose(g->stream, a.levels) : NO_LEVEL;
   a.read_length = 1 + nc_choose(g->stream, a.length);
   a.read_lanes = 1 + nc_choose(g->stream, nir_component_mask(MIN2(a.leaf->vector_elements, 4)));

   const struct glsl_type *type = build_type(g, &a);
   for (unsigned i = 0; i < a.count; i++)
      a.vars[i] = declare(g, &a, type);
   for (unsigned count = 1 + nc_choose(g->stream, 4); count; count--) {
      nir_def *condition = nc_one_in(g->stream, 6) ? nc_gen_exact(g, 1, 1) : NULL;
      nir_if *guard = condition ? nir_push_if(&g->b, condition) : NULL;
      const unsigned scope = g->num_values;
      (nc_one_in(g->stream, 4) ? store : copy)(g, &a);
      nc_gen_end_scope(g, scope);
      if (guard)
         nir_pop_if(&g->b, guard);
   }
   for (unsigned count = 2 + nc_choose(g->stream, 4); count; count--) {
      const struct path path = pick_path(g, &a, nc_choose(g->stream, a.count), a.read_length);
      load(g, &a, &path);
   }
}
