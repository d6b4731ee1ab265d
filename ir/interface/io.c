/* SPDX-License-Identifier: MIT */

#include "ir/interface/io.h"

#include "ir/shader.h"

#define MAX_DISTANCES 8

static bool
is_clip_slot(unsigned slot)
{
   return slot == VARYING_SLOT_CLIP_DIST0 || slot == VARYING_SLOT_CLIP_DIST1;
}

/* Without its sizes in shader_info, a merged array is known by its second variable. */
static unsigned
first_cull_of(const nir_shader *shader, nir_variable_mode mode, bool has_sizes)
{
   if (has_sizes && shader->info.cull_distance_array_size)
      return shader->info.clip_distance_array_size;

   nir_foreach_variable_with_modes(var, shader, mode) {
      const unsigned first =
         (var->data.location - VARYING_SLOT_CLIP_DIST0) * 4 + var->data.location_frac;
      if (is_clip_slot(var->data.location) && var->data.compact && first &&
          var->data.how_declared == nir_var_hidden)
         return first;
   }
   return MAX_DISTANCES;
}

/* The length of the stage's array of outputs at that slot, also if it is a member of a block. */
static unsigned
declared_distances(const nir_shader *shader, int slot)
{
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_out) {
      const glsl_type *type =
         nir_is_arrayed_io(var, shader->info.stage) ? glsl_get_array_element(var->type) : var->type;
      if (!var->num_members && var->data.location == slot && var->data.compact)
         return glsl_get_length(type);
      for (unsigned i = 0; i < var->num_members; i++) {
         if (var->members[i].location == slot)
            return glsl_get_length(glsl_get_struct_field(glsl_without_array(type), i));
      }
   }
   return 0;
}

/* A consumer's copy of its producer may be from before the sizes were gathered and the arrays
 * merged.
 */
static unsigned
first_cull_of_producer(const nir_shader *producer)
{
   return declared_distances(producer, VARYING_SLOT_CULL_DIST0)
             ? declared_distances(producer, VARYING_SLOT_CLIP_DIST0)
             : first_cull_of(producer, nir_var_shader_out, true);
}

/* shader_info does not size the inputs of these stages. The first shader's arguments do. */
static unsigned
first_cull_of_args(const struct nc_interface *interface)
{
   if (!nc_find_location(interface, NC_LOCATION_VARYING, VARYING_SLOT_CULL_DIST0))
      return MAX_DISTANCES;

   unsigned count = 0;
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->location == NC_LOCATION_VARYING && is_clip_slot(row->slot))
         count += row->components;
   }
   return count;
}

unsigned
nc_first_cull_input(const nir_shader *shader, const struct nc_interface *interface,
                    const nir_shader *producer)
{
   const bool fragment = shader->info.stage == MESA_SHADER_FRAGMENT;
   const unsigned own = first_cull_of(shader, nir_var_shader_in, fragment);
   if (own < MAX_DISTANCES || (fragment && shader->info.clip_distance_array_size))
      return own;
   return producer ? first_cull_of_producer(producer) : first_cull_of_args(interface);
}

static bool
loads_high_dvec2(const nir_shader *shader)
{
   nir_foreach_function_impl(impl, shader) {
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            if (instr->type == nir_instr_type_intrinsic &&
                nir_instr_as_intrinsic(instr)->intrinsic == nir_intrinsic_load_input &&
                nir_intrinsic_io_semantics(nir_instr_as_intrinsic(instr)).high_dvec2)
               return true;
         }
      }
   }
   return false;
}

static bool
is_half_within(const struct nc_binding *row, unsigned first, unsigned count)
{
   return row->location == NC_LOCATION_ATTRIBUTE && row->offset != NC_WHOLE_SLOT &&
          row->slot - first < count;
}

/* Lowering numbers the elements from their variable's location. An array may have been split since
 * its halves were bound.
 */
static void
bind_halves(struct nc_interface *interface, const nir_variable *var)
{
   const unsigned first = var->data.location;
   const unsigned count = glsl_count_attribute_slots(var->type, false);
   const bool is_dual = glsl_type_is_dual_slot(glsl_without_array_or_matrix(var->type));

   struct nc_interface *old = nc_interface_clone(NULL, interface);
   util_dynarray_clear(&interface->rows);
   util_dynarray_foreach(&old->rows, struct nc_binding, row) {
      if (!is_half_within(row, first, count))
         nc_bind(interface, *row);
   }
   util_dynarray_foreach(&old->rows, struct nc_binding, row) {
      const unsigned half = row->slot - first;
      if (is_dual && row->location == NC_LOCATION_ATTRIBUTE && row->offset == NC_WHOLE_SLOT &&
          half < count) {
         nc_bind(interface, (struct nc_binding){row->resource, row->index, row->location,
                                                .slot = first + half / 2,
                                                .offset = half % 2 ? NC_HIGH_DVEC2 : NC_LOW_DVEC2});
      }
   }
   ralloc_free(old);
}

void
nc_note_attribute_lowering(struct nc_interface *interface, const nir_shader *shader)
{
   if (shader->info.stage != MESA_SHADER_VERTEX || interface->quirks.dual_slot_attributes ||
       !loads_high_dvec2(shader))
      return;

   interface->quirks.dual_slot_attributes = true;
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_in)
      bind_halves(interface, var);
}

struct nc_io_layout
nc_io_layout(const nir_shader *shader, const struct nc_interface *interface, bool is_output)
{
   struct nc_io_layout layout = {shader->info.stage, is_output, .first_cull = MAX_DISTANCES};
   if (nc_io_is_varying(&layout)) {
      layout.first_cull =
         is_output ? first_cull_of(shader, nir_var_shader_out, true)
                   : nc_first_cull_input(shader, interface, nc_producer(interface, layout.stage));
      layout.compact = shader->options && shader->options->compact_arrays;
   } else if (!is_output) {
      layout.dual_slots = interface->quirks.dual_slot_attributes || loads_high_dvec2(shader);
   }
   return layout;
}

struct nc_io_place
nc_canonical_place(const struct nc_io_layout *layout, struct nc_io_place place)
{
   const unsigned size = NC_SLOT_SIZE << layout->dual_slots;
   place = (struct nc_io_place){place.slot + place.byte / size, place.byte % size};
   if (!nc_io_is_varying(layout)) {
      if (layout->is_output && place.slot == FRAG_RESULT_COLOR)
         place.slot = FRAG_RESULT_DATA0;
      return place;
   }

   const int past =
      (int)((place.slot - VARYING_SLOT_CLIP_DIST0) * size + place.byte) - layout->first_cull * 4;
   if (is_clip_slot(place.slot) && past >= 0)
      return (struct nc_io_place){VARYING_SLOT_CULL_DIST0 + past / size, past % size};
   return place;
}

unsigned
nc_io_slots(const struct nc_io_layout *layout, const glsl_type *type)
{
   return glsl_count_attribute_slots(type, layout->dual_slots);
}

/* See get_io_offset() in nir_lower_io.c, and nir_lower_io_indirect_loads.c. */
static bool
counts_components(const struct nc_io_layout *layout, const nir_intrinsic_instr *intr)
{
   const unsigned slot = nir_intrinsic_io_semantics(intr).location;
   const bool is_level =
      slot == VARYING_SLOT_TESS_LEVEL_OUTER || slot == VARYING_SLOT_TESS_LEVEL_INNER;
   /* The three lanes of its deltas are all of one component. */
   const bool is_scalar =
      intr->num_components == 1 || intr->intrinsic == nir_intrinsic_load_fs_input_interp_deltas;
   if (!layout->compact || !is_scalar ||
       !((slot >= VARYING_SLOT_CLIP_DIST0 && slot <= VARYING_SLOT_CULL_DIST1) ||
         (is_level && layout->stage != MESA_SHADER_MESH)))
      return false;
   return !nir_src_is_const(intr->src[nir_intrinsic_infos[intr->intrinsic].num_srcs - 1]);
}

struct nc_io_place
nc_intrinsic_place(const struct nc_io_layout *layout, const nir_intrinsic_instr *intr,
                   uint32_t offset)
{
   const nir_io_semantics semantics = nir_intrinsic_io_semantics(intr);
   struct nc_io_place place = {semantics.location, 4 * nir_intrinsic_component(intr)};
   if (semantics.dual_source_blend_index && !nc_io_is_varying(layout))
      place.slot = NC_RESULT_DUAL_SOURCE;

   /* nir_lower_mediump_io packs two slots into each of these. */
   if (semantics.medium_precision && semantics.location >= VARYING_SLOT_VAR0_16BIT)
      place.slot =
         VARYING_SLOT_VAR0 + 2 * (place.slot - VARYING_SLOT_VAR0_16BIT) + semantics.high_16bits;
   else
      place.byte += 2 * semantics.high_16bits + NC_SLOT_SIZE * semantics.high_dvec2;

   if (counts_components(layout, intr))
      place.byte += 4 * MIN2(offset, UINT16_MAX);
   else
      place.slot += MIN2(offset, UINT16_MAX);
   return place;
}

uint32_t
nc_intrinsic_extent(const struct nc_io_layout *layout, const nir_intrinsic_instr *intr)
{
   const unsigned slots = MAX2(nir_intrinsic_io_semantics(intr).num_slots, 1);
   return counts_components(layout, intr) ? MAX_DISTANCES : slots;
}

bool
nc_is_rasterizer_input(gl_varying_slot slot)
{
   return slot == VARYING_SLOT_POS || slot == VARYING_SLOT_FACE || slot == VARYING_SLOT_PNTC ||
          slot == VARYING_SLOT_PRIMITIVE_ID || slot == VARYING_SLOT_LAYER ||
          slot == VARYING_SLOT_VIEWPORT || slot == VARYING_SLOT_VIEW_INDEX;
}

static const char *
without_prefix(const char *name, const char *prefix)
{
   return name && !strncmp(name, prefix, strlen(prefix)) ? name + strlen(prefix) : NULL;
}

const char *
nc_slot_name(mesa_shader_stage stage, bool is_output, unsigned slot)
{
   if (stage == MESA_SHADER_VERTEX && !is_output)
      return without_prefix(gl_vert_attrib_name(slot), "VERT_ATTRIB_");
   if (stage != MESA_SHADER_FRAGMENT || !is_output)
      return without_prefix(gl_varying_slot_name_for_stage(slot, stage), "VARYING_SLOT_");
   return slot == NC_RESULT_DUAL_SOURCE ? "DUAL_SRC_BLEND"
                                        : without_prefix(gl_frag_result_name(slot), "FRAG_RESULT_");
}
