/* SPDX-License-Identifier: MIT */

#include "validate/claims/graphics/io_access.h"

#include "ir/shader.h"

#include "nir_deref.h"

static bool
is_lowered_input(nir_intrinsic_op op)
{
   return op == nir_intrinsic_load_input || op == nir_intrinsic_load_per_vertex_input ||
          op == nir_intrinsic_load_per_primitive_input || op == nir_intrinsic_load_input_vertex ||
          op == nir_intrinsic_load_interpolated_input;
}

bool
nc_is_lowered_io(const nir_instr *instr)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   switch (intr ? intr->intrinsic : nir_num_intrinsics) {
   case nir_intrinsic_load_output:
   case nir_intrinsic_load_per_vertex_output:
   case nir_intrinsic_load_per_primitive_output:
   case nir_intrinsic_load_per_view_output:
   case nir_intrinsic_store_output:
   case nir_intrinsic_store_per_vertex_output:
   case nir_intrinsic_store_per_primitive_output:
   case nir_intrinsic_store_per_view_output:
      return true;
   default:
      return intr && is_lowered_input(intr->intrinsic);
   }
}

static bool
is_varying(const nir_shader *shader, bool is_output)
{
   return shader->info.stage != (is_output ? MESA_SHADER_FRAGMENT : MESA_SHADER_VERTEX);
}

bool
nc_is_compact_io(const nir_shader *shader, const nir_intrinsic_instr *intr)
{
   const unsigned slot = nir_intrinsic_io_semantics(intr).location;
   const bool is_level =
      (slot == VARYING_SLOT_TESS_LEVEL_OUTER || slot == VARYING_SLOT_TESS_LEVEL_INNER) &&
      shader->info.stage != MESA_SHADER_MESH;
   return shader->options->compact_arrays &&
          is_varying(shader, !is_lowered_input(intr->intrinsic)) &&
          (is_level || (slot >= VARYING_SLOT_CLIP_DIST0 && slot <= VARYING_SLOT_CULL_DIST1));
}

static bool
add_index(struct nc_io_access *access, nir_src index, unsigned stride, unsigned length)
{
   if (nir_src_is_const(index)) {
      access->start += nir_src_as_uint(index) * stride;
      return nir_src_as_uint(index) < length;
   }
   if (access->num_indices == NC_MAX_IO_INDICES)
      return false;
   access->indices[access->num_indices++] = (struct nc_io_index){index.ssa, stride, length};
   return true;
}

static bool
describe_lowered(struct nc_io_access *access, const nir_shader *shader)
{
   nir_intrinsic_instr *intr = access->intr;
   const nir_src *vertex = nir_get_io_arrayed_index_src(intr);
   access->is_output = !is_lowered_input(intr->intrinsic);
   access->is_store = !nir_intrinsic_infos[intr->intrinsic].has_dest;
   access->start = 4 * nir_intrinsic_io_semantics(intr).location;
   access->vertex = vertex ? vertex->ssa : NULL;

   const nir_def *data = access->is_store ? intr->src[0].ssa : &intr->def;
   const unsigned lanes =
      access->is_store ? util_last_bit(nir_intrinsic_write_mask(intr)) : data->num_components;
   access->slots =
      data->bit_size == 64 && lanes > 2 && is_varying(shader, access->is_output) ? 2 : 1;

   const nir_src offset = *nir_get_io_offset_src(intr);
   const unsigned length = nir_intrinsic_io_semantics(intr).num_slots;
   if (!nc_is_compact_io(shader, intr))
      return add_index(access, offset, 4, length);
   access->start += nir_intrinsic_component(intr);
   return add_index(access, offset, 1, nir_src_is_const(offset) ? 1 : length);
}

static bool
follow_deref(struct nc_io_access *access, const nir_deref_instr *deref)
{
   const glsl_type *parent = nir_deref_instr_parent(deref)->type;
   switch (deref->deref_type) {
   case nir_deref_type_struct:
      for (unsigned i = 0; i < deref->strct.index; i++)
         access->start += 4 * glsl_count_attribute_slots(glsl_get_struct_field(parent, i), false);
      return true;
   case nir_deref_type_array:
      if (glsl_type_is_vector(parent)) {
         return add_index(access, deref->arr.index, glsl_get_component_slots(deref->type),
                          glsl_get_vector_elements(parent));
      }
      return add_index(
         access, deref->arr.index,
         access->var->data.compact ? 1 : 4 * glsl_count_attribute_slots(deref->type, false),
         glsl_get_length(parent));
   default:
      return deref->deref_type == nir_deref_type_array_wildcard;
   }
}

static bool
describe_deref(struct nc_io_access *access, const nir_shader *shader, nir_deref_instr *deref)
{
   const nir_variable *var = nir_deref_instr_get_variable(deref);
   if (!var || !(var->data.mode & (nir_var_shader_in | nir_var_shader_out)) ||
       var->data.location < 0 || var->num_members)
      return false;
   access->var = var;
   access->is_output = var->data.mode == nir_var_shader_out;
   access->start = 4 * var->data.location + var->data.location_frac;

   nir_deref_path path;
   nir_deref_path_init(&path, deref, NULL);
   nir_deref_instr **step = &path.path[1];
   const glsl_type *type = deref->type;
   if (nir_is_arrayed_io(var, shader->info.stage) ||
       (shader->info.stage == MESA_SHADER_MESH &&
        var->data.location == VARYING_SLOT_PRIMITIVE_INDICES)) {
      if (!*step)
         type = glsl_get_array_element(type);
      else if ((*step++)->deref_type == nir_deref_type_array)
         access->vertex = path.path[1]->arr.index.ssa;
   }

   bool known = true;
   for (; *step && known; step++)
      known = follow_deref(access, *step);
   nir_deref_path_finish(&path);

   access->slots = var->data.compact && glsl_type_is_array(type)
                      ? DIV_ROUND_UP(var->data.location_frac + glsl_get_length(type), 4)
                      : glsl_count_attribute_slots(type, false);
   return known;
}

/* How many of the intrinsic's sources are derefs that it loads or stores through. */
static unsigned
count_derefs(const nir_intrinsic_instr *intr)
{
   switch (intr->intrinsic) {
   case nir_intrinsic_copy_deref:
      return 2;
   case nir_intrinsic_load_deref:
   case nir_intrinsic_store_deref:
   case nir_intrinsic_interp_deref_at_centroid:
   case nir_intrinsic_interp_deref_at_sample:
   case nir_intrinsic_interp_deref_at_offset:
   case nir_intrinsic_interp_deref_at_vertex:
      return 1;
   default:
      return 0;
   }
}

struct util_dynarray
nc_list_io_accesses(void *mem_ctx, const nir_shader *shader)
{
   struct util_dynarray accesses = nc_array(mem_ctx);
   nc_foreach_instr(instr, shader) {
      nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      struct nc_io_access access = {.intr = intr};
      if (nc_is_lowered_io(instr) && describe_lowered(&access, shader))
         nc_append(&accesses, struct nc_io_access, access);

      for (unsigned i = 0; intr && i < count_derefs(intr); i++) {
         access = (struct nc_io_access){
            intr, .is_store = i == 0 && !nir_intrinsic_infos[intr->intrinsic].has_dest};
         if (describe_deref(&access, shader, nir_src_as_deref(intr->src[i])))
            nc_append(&accesses, struct nc_io_access, access);
      }
   }
   return accesses;
}

unsigned
nc_end_slot(const struct nc_io_access *access)
{
   unsigned last = access->start;
   for (unsigned i = 0; i < access->num_indices; i++)
      last += access->indices[i].stride * (MAX2(access->indices[i].length, 1) - 1);
   /* A lowered access counts all of its slots in its length. */
   return last / 4 + (access->var || !access->num_indices ? access->slots : 1);
}
