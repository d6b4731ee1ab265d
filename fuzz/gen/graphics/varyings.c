/* SPDX-License-Identifier: MIT */

/* The types, places and qualifiers of inputs and outputs, within Vulkan's rules: variables that
 * share a location have one scalar type and one way to be interpolated.
 */

#include "fuzz/gen/graphics/graphics.h"

#define MAX_PATCH_VERTICES 32

/* What a list of varyings is for. */
struct use {
   unsigned first_slot, locations;
   bool attributes, colours;
   bool rasterized, may_be_patch, may_be_per_primitive, may_have_streams;
};

static struct use
use_between(mesa_shader_stage producer, mesa_shader_stage consumer)
{
   if (consumer == MESA_SHADER_VERTEX)
      return (struct use){VERT_ATTRIB_GENERIC0, 15, .attributes = true};
   if (producer == MESA_SHADER_FRAGMENT)
      return (struct use){FRAG_RESULT_DATA0, 8, .colours = true};
   return (struct use){
      VARYING_SLOT_VAR0,
      20,
      .rasterized = consumer == MESA_SHADER_FRAGMENT,
      .may_be_patch = consumer == MESA_SHADER_TESS_EVAL,
      .may_be_per_primitive = producer == MESA_SHADER_MESH,
   };
}

static struct use
use_of_outputs(const struct nc_gen *g)
{
   const mesa_shader_stage stage = nc_gen_which_stage(g);
   const unsigned later = g->stage->pipeline->stages & ~BITFIELD_MASK(stage + 1);
   const mesa_shader_stage consumer = stage == MESA_SHADER_TESS_CTRL ? MESA_SHADER_TESS_EVAL
                                      : later ? (mesa_shader_stage)(ffs(later) - 1)
                                              : MESA_SHADER_FRAGMENT;
   struct use use = use_between(stage, consumer);
   use.may_have_streams =
      stage == MESA_SHADER_GEOMETRY && g->b.shader->info.gs.output_primitive == MESA_PRIM_POINTS;
   return use;
}

bool
nc_gen_has_io_type(const struct nc_gen *g, nir_alu_type kind, unsigned bit_size)
{
   /* A driver is given its shaders as by GL, which has no 16-bit inputs or outputs. */
   return bit_size >= (g->portable ? 32 : 16) && nc_gen_has_type(g, kind, bit_size);
}

static enum glsl_base_type
any_lane(struct nc_gen *g, const struct use *use)
{
   static const nir_alu_type bases[] = {nir_type_float, nir_type_float, nir_type_float,
                                        nir_type_uint, nir_type_int};
   const struct nc_gen_pipeline *pipeline = g->stage->pipeline;
   const nir_alu_type base = nc_pick(g->stream, bases);
   const unsigned bit_size = !use->colours && nc_one_in(g->stream, pipeline->wide_one_in) ? 64
                             : nc_one_in(g->stream, pipeline->narrow_one_in)              ? 16
                                                                                          : 32;
   return nir_get_glsl_base_type_for_nir_type(
      base | (nc_gen_has_io_type(g, nc_gen_kind_of(base), bit_size) ? bit_size : 32));
}

static const struct glsl_type *
any_type(struct nc_gen *g, const struct use *use, unsigned depth)
{
   const unsigned shape = depth < 2 ? nc_choose(g->stream, depth ? 24 : 12) : 0;
   if (shape == 8 || shape == 9)
      return glsl_array_type(any_type(g, use, depth + 1 + use->colours),
                             1 + nc_choose(g->stream, 3), 0);
   if (shape == 10 && !use->attributes && !use->colours) {
      glsl_struct_field fields[] = {{.name = "a"}, {.name = "b"}, {.name = "c"}};
      const unsigned count = 1 + nc_choose(g->stream, ARRAY_SIZE(fields));
      for (unsigned i = 0; i < count; i++) {
         fields[i].type = any_type(g, use, depth + 1);
         fields[i].location = fields[i].offset = -1;
      }
      return glsl_struct_type(fields, count, "S", false);
   }

   const struct glsl_type *vector = glsl_vector_type(any_lane(g, use), 1 + nc_choose(g->stream, 4));
   if (shape == 11 && !use->colours && glsl_type_is_vector(vector) &&
       glsl_type_is_float_16_32_64(vector)) {
      return glsl_matrix_type(glsl_get_base_type(vector), glsl_get_vector_elements(vector),
                              2 + nc_choose(g->stream, 2));
   }
   return vector;
}

static void
qualify(struct nc_gen *g, const struct use *use, struct nc_varying *varying)
{
   struct nir_variable_data *data = &varying->data;
   data->patch = use->may_be_patch && nc_one_in(g->stream, 3);
   data->per_primitive = use->may_be_per_primitive && nc_one_in(g->stream, 3);
   data->stream = use->may_have_streams && nc_one_in(g->stream, 4);
   if (!use->rasterized)
      return;

   if (glsl_contains_integer(varying->type) || glsl_contains_double(varying->type) ||
       data->per_primitive || nc_one_in(g->stream, 5)) {
      data->interpolation = INTERP_MODE_FLAT;
      return;
   }
   data->interpolation = nc_one_in(g->stream, 4) ? INTERP_MODE_NOPERSPECTIVE : INTERP_MODE_NONE;
   data->centroid = nc_one_in(g->stream, 5);
   data->sample = !data->centroid && nc_one_in(g->stream, 10);
}

static unsigned
components_of(const struct glsl_type *type)
{
   return glsl_get_component_slots(glsl_without_array(type));
}

static unsigned
lane_components(const struct glsl_type *type)
{
   return glsl_type_is_64bit(glsl_without_array(type)) ? 2 : 1;
}

static bool
takes_components(const struct glsl_type *type)
{
   return glsl_type_is_vector_or_scalar(glsl_without_array(type)) && components_of(type) <= 4;
}

/* Puts `varying` in the components that the last one has left free, if it can go there. */
static bool
pack_behind(struct nc_gen *g, const struct nc_varyings *all, struct nc_varying *varying)
{
   const struct nc_varying *last = all->count ? &all->list[all->count - 1] : NULL;
   if (!last || !takes_components(last->type) || !takes_components(varying->type) ||
       glsl_get_base_type(glsl_without_array(last->type)) !=
          glsl_get_base_type(glsl_without_array(varying->type)) ||
       glsl_count_attribute_slots(varying->type, false) >
          glsl_count_attribute_slots(last->type, false))
      return false;

   const unsigned size = components_of(varying->type), step = lane_components(varying->type);
   unsigned first = last->data.location_frac + components_of(last->type);
   if (first + step + size <= 4 && nc_one_in(g->stream, 4))
      first += step;
   if (first + size > 4)
      return false;
   varying->data = last->data;
   varying->data.location_frac = first;
   return true;
}

static bool
is_built_in(const struct use *use, const struct nc_varying *varying)
{
   return varying->data.location < (int)use->first_slot;
}

static struct nc_varying *
place(struct nc_gen *g, const struct use *use, struct nc_varyings *all, struct nc_varying varying,
      bool packs)
{
   if (all->count == NC_GEN_MAX_VARYINGS)
      return NULL;
   if (!packs || !all->count || is_built_in(use, &all->list[all->count - 1]) ||
       !pack_behind(g, all, &varying)) {
      const unsigned location = all->next_location + nc_one_in(g->stream, 6);
      const unsigned end = location + glsl_count_attribute_slots(varying.type, false);
      if (end > use->locations)
         return NULL;
      all->next_location = end;
      varying.data.location =
         (varying.data.patch ? VARYING_SLOT_PATCH0 : use->first_slot) + location;
      if (takes_components(varying.type) && nc_one_in(g->stream, 5)) {
         const unsigned step = lane_components(varying.type);
         varying.data.location_frac =
            step * nc_choose(g->stream, (4 - components_of(varying.type)) / step + 1);
      }
   }
   all->list[all->count] = varying;
   return &all->list[all->count++];
}

static void
add_generic(struct nc_gen *g, const struct use *use, struct nc_varyings *all, unsigned count,
            bool may_round)
{
   const struct glsl_type *last = NULL;
   while (count--) {
      struct nc_varying varying = {.rounded = may_round && nc_one_in(g->stream, 2)};
      const bool packs = last && takes_components(last) && nc_one_in(g->stream, 2);
      if (packs) {
         varying.type = glsl_vector_type(glsl_get_base_type(glsl_without_array(last)),
                                         1 + nc_one_in(g->stream, 3));
         if (!nc_one_in(g->stream, 4))
            varying.type = glsl_type_wrap_in_arrays(varying.type, last);
      } else {
         varying.type = last && nc_one_in(g->stream, 6) ? last : any_type(g, use, 0);
      }
      qualify(g, use, &varying);
      if (place(g, use, all, varying, packs))
         last = varying.type;
   }
}

/* For how many vertices or primitives a variable has an element; or 0. */
static unsigned
outer_length(const shader_info *info, const struct nir_variable_data *data)
{
   const bool input = data->mode == nir_var_shader_in;
   switch (data->patch ? MESA_SHADER_NONE : info->stage) {
   case MESA_SHADER_TESS_CTRL:
      return input ? MAX_PATCH_VERTICES : info->tess.tcs_vertices_out;
   case MESA_SHADER_TESS_EVAL:
      return input ? MAX_PATCH_VERTICES : 0;
   case MESA_SHADER_GEOMETRY:
      return input ? info->gs.vertices_in : 0;
   case MESA_SHADER_MESH:
      return data->per_primitive ? NC_GEN_MESH_PRIMITIVES : NC_GEN_MESH_VERTICES;
   default:
      return 0;
   }
}

/* One variable for `count` varyings, which is a block if they are several. */
static void
declare(struct nc_gen *g, nir_variable_mode mode, struct nc_varying *varyings, unsigned count)
{
   static const char *const names[] = {"a", "b", "c", "d"};
   nir_shader *shader = g->b.shader;
   glsl_struct_field fields[ARRAY_SIZE(names)];
   for (unsigned i = 0; i < count; i++) {
      varyings[i].data.mode = mode;
      fields[i] = (glsl_struct_field){varyings[i].type, names[i], .location = -1, .offset = -1};
   }
   const struct glsl_type *type =
      count > 1 ? glsl_interface_type(fields, count, GLSL_INTERFACE_PACKING_STD140, false, "Block")
                : varyings->type;
   const unsigned length = outer_length(&shader->info, &varyings->data);
   char name[16];
   snprintf(name, sizeof(name), "%s%u", mode == nir_var_shader_in ? "in" : "out",
            exec_list_length(&shader->variables));
   nir_variable *var =
      nir_variable_create(shader, mode, length ? glsl_array_type(type, length, 0) : type, name);
   var->data = varyings->data;

   if (count > 1) {
      var->data = (struct nir_variable_data){
         .mode = mode, .location = var->data.location, .patch = var->data.patch};
      var->interface_type = type;
      var->num_members = count;
      var->members = ralloc_array(shader, struct nir_variable_data, count);
   }
   for (unsigned i = 0; i < count; i++) {
      varyings[i].var = var;
      varyings[i].member = count > 1 ? (int)i : -1;
      if (count > 1)
         var->members[i] = varyings[i].data;
      if (shader->info.stage == MESA_SHADER_FRAGMENT && varyings[i].data.sample)
         shader->info.fs.uses_sample_shading = true;
   }
}

static bool
may_share_block(const struct use *use, const struct nc_varying *a, const struct nc_varying *b)
{
   return !use->attributes && !use->colours && is_built_in(use, a) == is_built_in(use, b) &&
          a->data.patch == b->data.patch && a->data.stream == b->data.stream &&
          !(a->data.patch && is_built_in(use, a)) && !a->data.per_primitive &&
          !b->data.per_primitive && !a->limit && !b->limit;
}

static void
declare_all(struct nc_gen *g, const struct use *use, nir_variable_mode mode,
            struct nc_varyings *all)
{
   const unsigned one_in = nc_source_mentions(g->favoured, "nir_split_per_member") ? 1 : 4;
   for (unsigned i = 0, count; i < all->count; i += count) {
      const unsigned most = nc_one_in(g->stream, one_in) ? 2 + nc_choose(g->stream, 3) : 1;
      for (count = 1; count < most && i + count < all->count; count++) {
         if (!may_share_block(use, &all->list[i], &all->list[i + count]))
            break;
      }
      declare(g, mode, &all->list[i], count);
   }
}

/* Some of the lanes of a vector, as a variable of their own. */
static void
narrow_view(struct nc_gen *g, struct nc_varying *varying)
{
   const struct glsl_type *vector = glsl_without_array(varying->type);
   const unsigned width = glsl_get_vector_elements(vector);
   const unsigned first = nc_choose(g->stream, width);
   varying->data.location_frac += first * lane_components(vector);
   varying->type = glsl_type_wrap_in_arrays(
      glsl_vector_type(glsl_get_base_type(vector), 1 + nc_choose(g->stream, width - first)),
      varying->type);
}

static bool
can_be_read(const struct use *use, const struct nc_varying *output)
{
   if (!is_built_in(use, output))
      return !output->data.stream;
   /* Some tessellation levels mean nothing, so system_values.c reads those. */
   return !output->limit && !output->data.patch && (output->data.compact || !use->rasterized);
}

void
nc_gen_declare_inputs(struct nc_gen *g)
{
   const mesa_shader_stage stage = nc_gen_which_stage(g);
   const struct use use = use_between(MESA_SHADER_VERTEX, stage);
   struct nc_varyings *passed = &g->stage->pipeline->passed, *inputs = &g->stage->inputs;
   if (stage == MESA_SHADER_TASK || stage == MESA_SHADER_MESH)
      return;
   if (!passed->count) {
      if (!use.attributes)
         nc_gen_vertex_built_ins(g, passed);
      add_generic(g, &use, passed, 1 + nc_choose(g->stream, 5), false);
   }

   for (unsigned i = 0; i < passed->count; i++) {
      struct nc_varying input = passed->list[i];
      if (!can_be_read(&use, &input) || (!is_built_in(&use, &input) && nc_one_in(g->stream, 6)))
         continue;
      if (!is_built_in(&use, &input) && takes_components(input.type) && nc_one_in(g->stream, 5))
         narrow_view(g, &input);
      input.rounded |= use.rasterized && input.data.interpolation != INTERP_MODE_FLAT;
      inputs->list[inputs->count++] = input;
   }
   declare_all(g, &use, nir_var_shader_in, inputs);
}

void
nc_gen_declare_outputs(struct nc_gen *g)
{
   const mesa_shader_stage stage = nc_gen_which_stage(g);
   const struct use use = use_of_outputs(g);
   struct nc_varyings *outputs = &g->stage->outputs;
   if (stage == MESA_SHADER_TASK)
      return;

   nc_gen_built_in_outputs(g, use.rasterized);
   add_generic(g, &use, outputs,
               use.colours ? nc_choose(g->stream, 3) : 1 + nc_choose(g->stream, 5), true);
   declare_all(g, &use, nir_var_shader_out, outputs);
   g->stage->num_planned = outputs->count;
}

struct nc_varying *
nc_gen_add_output(struct nc_gen *g, const struct glsl_type *type, bool rounded)
{
   struct nc_gen_stage *stage = g->stage;
   struct use use = use_of_outputs(g);
   use.may_be_patch = use.may_have_streams = false;
   struct nc_varying varying = {.type = type, .rounded = rounded};
   qualify(g, &use, &varying);
   const bool packs =
      stage->outputs.count > stage->num_planned && (use.colours || nc_one_in(g->stream, 2));
   struct nc_varying *output = place(g, &use, &stage->outputs, varying, packs);
   if (output)
      declare(g, nir_var_shader_out, output, 1);
   return output;
}

nir_deref_instr *
nc_gen_varying_deref(nir_builder *b, const struct nc_varying *varying, nir_def *index)
{
   nir_deref_instr *deref = nir_build_deref_var(b, varying->var);
   if (outer_length(&b->shader->info, &varying->data))
      deref = nir_build_deref_array(b, deref, index);
   return varying->member < 0 ? deref : nir_build_deref_struct(b, deref, varying->member);
}

nir_deref_instr *
nc_gen_any_leaf(struct nc_gen *g, const struct nc_varying *varying, nir_deref_instr *deref)
{
   /* nir_lower_io wants constant indices into these, and no driver's pipeline sees to that. */
   const bool direct = g->portable && varying->data.compact;
   while (!glsl_type_is_vector_or_scalar(deref->type)) {
      const unsigned length = glsl_get_length(deref->type), part = nc_choose(g->stream, length);
      if (glsl_type_is_struct_or_ifc(deref->type))
         deref = nir_build_deref_struct(&g->b, deref, part);
      else if (length > 1 && !direct && nc_one_in(g->stream, 3))
         deref = nir_build_deref_array(&g->b, deref, nc_gen_index(g, length, 32));
      else
         deref = nir_build_deref_array_imm(&g->b, deref, part);
   }
   return deref;
}

static struct nir_variable_data *
declared_data(const struct nc_varying *varying)
{
   return varying->member < 0 ? &varying->var->data : &varying->var->members[varying->member];
}

/* A buffer takes one stream only: here, the stream of its number's lowest bit. */
void
nc_gen_capture(struct nc_gen *g)
{
   const struct nc_varyings *outputs = &g->stage->outputs;
   /* A driver may drop the other streams of a shader that does not ask for transform feedback. */
   for (unsigned i = 0; i < outputs->count; i++)
      g->b.shader->info.has_transform_feedback_varyings |= !!outputs->list[i].data.stream;
   if (!use_of_outputs(g).rasterized || nc_gen_which_stage(g) == MESA_SHADER_MESH ||
       !nc_one_in(g->stream, nc_source_mentions(g->favoured, "xfb") ? 2 : 5))
      return;

   unsigned sizes[4] = {0};
   for (unsigned i = 0; i < outputs->count; i++) {
      const struct nc_varying *output = &outputs->list[i];
      const struct glsl_type *leaf = glsl_without_array_or_matrix(output->type);
      if (!glsl_type_is_vector_or_scalar(leaf) || glsl_type_is_16bit(leaf) || output->limit ||
          output->data.compact || nc_one_in(g->stream, 3))
         continue;
      struct nir_variable_data *data = declared_data(output);
      data->xfb.buffer = data->stream + 2 * (output->member < 0 && nc_one_in(g->stream, 3));
      unsigned *size = &sizes[data->xfb.buffer];
      data->offset = align(*size + 4 * nc_one_in(g->stream, 5), glsl_get_bit_size(leaf) / 8);
      *size = data->offset + 4 * glsl_get_component_slots(output->type);
      data->explicit_offset = data->explicit_xfb_buffer = data->explicit_xfb_stride = true;
      data->always_active_io = g->b.shader->info.has_transform_feedback_varyings = true;
   }
   for (unsigned i = 0; i < outputs->count; i++) {
      struct nir_variable_data *data = declared_data(&outputs->list[i]);
      if (data->explicit_xfb_buffer)
         data->xfb.stride = align(sizes[data->xfb.buffer], 8);
   }
}
