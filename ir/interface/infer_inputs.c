/* SPDX-License-Identifier: MIT */

/* The inputs of a pipeline's first stage, from its variables and its lowered loads. */

#include "ir/interface/io.h"

#include "ir/shader.h"

struct inference {
   struct nc_interface *interface;
   struct nc_io_layout layout;
   unsigned first_arg; /* that is new */
};

static struct nc_binding
row_for(const struct inference *in, struct nc_io_place place)
{
   return (struct nc_binding){.location = nc_io_is_varying(&in->layout) ? NC_LOCATION_VARYING
                                                                        : NC_LOCATION_ATTRIBUTE,
                              .slot = place.slot,
                              .offset = place.byte >= NC_SLOT_SIZE ? NC_HIGH_DVEC2 : NC_WHOLE_SLOT};
}

/* Returns the argument that holds a scalar, or -1. */
static int
use_scalar(struct inference *in, struct nc_io_place place, nir_alu_type type, const char *name)
{
   place = nc_canonical_place(&in->layout, place);
   struct nc_binding row = row_for(in, place);
   if (place.slot >= NC_NUM_IO_SLOTS ||
       (in->layout.stage == MESA_SHADER_FRAGMENT && nc_is_rasterizer_input(place.slot)))
      return -1;

   if (!nc_find_binding(in->interface, row.location, 0, row.slot, row.offset)) {
      if (nc_num_args(in->interface) >= NC_MAX_ARGS)
         return -1;
      struct nc_arg arg = {NC_ARG_STAGE_INPUT, .size = NC_SLOT_SIZE, .type = type, .components = 1};
      const char *slot = nc_slot_name(in->layout.stage, false, place.slot);
      snprintf(arg.name, sizeof(arg.name), "%s%s%.20s", slot ? slot : "", name ? "." : "",
               name ? name : "");
      nc_add_arg(in->interface, arg, row);
   }

   row = *nc_find_binding(in->interface, row.location, 0, row.slot, row.offset);
   if (row.resource != NC_RESOURCE_ARG || row.index < in->first_arg)
      return -1;
   struct nc_arg *arg = util_dynarray_element(&in->interface->args, struct nc_arg, row.index);
   if (arg->type != type)
      arg->type = arg->components = 0;
   arg->is_mixed = !arg->type;
   for (unsigned at = place.byte % NC_SLOT_SIZE; at < NC_INPUT_PERIOD; at += NC_SLOT_SIZE) {
      if (nir_alu_type_get_base_type(type) != nir_type_float)
         BITSET_SET(arg->integer_words, at / 4);
   }
   /* They say where cull distances are packed. */
   if (row.location == NC_LOCATION_VARYING &&
       (row.slot == VARYING_SLOT_CLIP_DIST0 || row.slot == VARYING_SLOT_CLIP_DIST1)) {
      row.components = MAX2(row.components, place.byte / 4 + 1);
      nc_bind(in->interface, row);
   }
   return row.index;
}

struct walk {
   struct inference *in;
   const char *name;
   unsigned slot, component;
   unsigned dual_slot; /* what `slot` is if a dvec4 takes only one */
};

/* Also gives a dvec3 or dvec4 the places that it has once nir_lower_io has renumbered it. */
static void
use_vector(struct walk *walk, const glsl_type *type)
{
   struct inference *in = walk->in;
   const unsigned size = MAX2(glsl_get_bit_size(type) / 8, 4);
   const nir_alu_type scalar =
      glsl_type_is_boolean(type) ? nir_type_uint32 : nir_get_nir_type_for_glsl_type(type);

   for (unsigned c = 0; c < glsl_get_vector_elements(type); c++) {
      const unsigned byte = 4 * walk->component + c * size;
      const int arg = use_scalar(in, (struct nc_io_place){walk->slot, byte}, scalar, walk->name);
      if (arg >= 0 && glsl_type_is_dual_slot(type) && !nc_io_is_varying(&in->layout) &&
          !in->layout.dual_slots) {
         nc_bind(in->interface,
                 (struct nc_binding){NC_RESOURCE_ARG, arg, NC_LOCATION_ATTRIBUTE,
                                     .slot = walk->dual_slot,
                                     .offset = byte < NC_SLOT_SIZE ? NC_LOW_DVEC2 : NC_HIGH_DVEC2});
      }
   }
   walk->slot += nc_io_slots(&in->layout, type);
   walk->dual_slot++;
}

static void
use_type(struct walk *walk, const glsl_type *type)
{
   if (glsl_type_is_vector_or_scalar(type)) {
      use_vector(walk, type);
   } else if (glsl_type_is_struct_or_ifc(type) || glsl_type_is_array_or_matrix(type)) {
      for (unsigned i = 0; i < glsl_get_length(type) && walk->slot < NC_NUM_IO_SLOTS; i++) {
         use_type(walk, glsl_type_is_struct_or_ifc(type) ? glsl_get_struct_field(type, i)
                                                         : glsl_get_array_element(type));
      }
   }
}

static void
use_declaration(struct inference *in, const struct nir_variable_data *data, const glsl_type *type,
                unsigned count, const char *name)
{
   struct walk walk = {in, name && name[0] ? name : NULL, data->location, data->location_frac,
                       data->location};
   if (data->location < 0)
      return;
   for (unsigned i = 0; data->compact && i < MIN2(glsl_get_length(type), 8); i++) {
      use_scalar(in, (struct nc_io_place){walk.slot, 4 * (walk.component + i)}, nir_type_float32,
                 NULL);
   }
   for (unsigned i = 0; !data->compact && i < count; i++)
      use_type(&walk, type);
}

static void
use_variable(struct inference *in, const nir_variable *var)
{
   const glsl_type *type =
      nir_is_arrayed_io(var, in->layout.stage) ? glsl_get_array_element(var->type) : var->type;
   const glsl_type *block = glsl_without_array(type);
   if (!var->num_members)
      use_declaration(in, &var->data, type, 1, var->name);
   for (unsigned i = 0; i < var->num_members; i++) {
      use_declaration(in, &var->members[i], glsl_get_struct_field(block, i),
                      MAX2(glsl_get_aoa_size(type), 1), glsl_get_struct_elem_name(block, i));
   }
}

static bool
is_input_load(const nir_intrinsic_instr *intr)
{
   return nir_intrinsic_has_io_semantics(intr) && nir_intrinsic_has_component(intr) &&
          nir_intrinsic_infos[intr->intrinsic].has_dest &&
          nir_intrinsic_infos[intr->intrinsic].num_srcs &&
          strstr(nir_intrinsic_infos[intr->intrinsic].name, "input");
}

static void
use_load(struct inference *in, const nir_intrinsic_instr *intr)
{
   const nir_src offset = intr->src[nir_intrinsic_infos[intr->intrinsic].num_srcs - 1];
   const bool direct = nir_src_is_const(offset);
   const unsigned first = direct ? nir_src_as_uint(offset) : 0,
                  count = direct ? 1 : nc_intrinsic_extent(&in->layout, intr);
   const nir_alu_type given = nir_intrinsic_has_dest_type(intr) ? nir_intrinsic_dest_type(intr) : 0;
   const nir_alu_type base = nir_alu_type_get_base_type(given);
   const nir_alu_type type = (base == nir_type_bool ? nir_type_uint
                              : base                ? base
                                                    : nir_type_float) |
                             intr->def.bit_size;
   const unsigned components =
      intr->intrinsic == nir_intrinsic_load_fs_input_interp_deltas ? 1 : intr->def.num_components;

   for (unsigned i = 0; i < count; i++) {
      struct nc_io_place place = nc_intrinsic_place(&in->layout, intr, first + i);
      for (unsigned c = 0; c < components; c++) {
         use_scalar(in, place, type, NULL);
         place.byte += MAX2(intr->def.bit_size / 8, 4);
      }
   }
}

/* Whether an attribute lies where Vulkan would have the rest of a dvec3 or dvec4. */
static bool
has_gl_locations(const nir_shader *shader)
{
   nir_foreach_variable_with_modes(wide, shader, nir_var_shader_in) {
      const int end = wide->data.location + (int)glsl_count_attribute_slots(wide->type, true);
      const int wider = wide->data.location + (int)glsl_count_attribute_slots(wide->type, false);
      nir_foreach_variable_with_modes(var, shader, nir_var_shader_in) {
         if (var->data.location >= end && var->data.location < wider && !var->data.location_frac)
            return true;
      }
   }
   return false;
}

static void
bind_payload(struct nc_interface *interface, const nir_shader *shader, bool is_loaded)
{
   struct nc_arg arg = {NC_ARG_CONSTANT, "payload", shader->info.task_payload_size, .align = 16};
   nir_foreach_variable_with_modes(var, shader, nir_var_mem_task_payload) {
      unsigned size, alignment;
      glsl_get_natural_size_align_bytes(var->type, &size, &alignment);
      arg.size = MAX2(arg.size, size);
   }
   if ((arg.size || is_loaded) && nc_num_args(interface) < NC_MAX_ARGS &&
       !nc_find_location(interface, NC_LOCATION_PAYLOAD, 0))
      nc_add_arg(interface, arg, (struct nc_binding){.location = NC_LOCATION_PAYLOAD});
}

void
nc_bind_stage_inputs(struct nc_interface *interface, const nir_shader *shader)
{
   const mesa_shader_stage stage = shader->info.stage;
   if (stage == MESA_SHADER_VERTEX && has_gl_locations(shader))
      interface->quirks.dual_slot_attributes = true;
   nc_note_attribute_lowering(interface, shader);

   struct inference in = {interface, nc_io_layout(shader, interface, false),
                          nc_num_args(interface)};
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_in)
      use_variable(&in, var);

   bool loads_payload = false;
   nir_foreach_function_impl(impl, shader) {
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            if (instr->type != nir_instr_type_intrinsic)
               continue;
            const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
            loads_payload |= intr->intrinsic == nir_intrinsic_load_task_payload;
            if (is_input_load(intr))
               use_load(&in, intr);
         }
      }
   }

   /* They may be read as system values too. */
   if (stage == MESA_SHADER_TESS_EVAL) {
      for (unsigned slot = VARYING_SLOT_TESS_LEVEL_OUTER; slot <= VARYING_SLOT_TESS_LEVEL_INNER;
           slot++)
         use_scalar(&in, (struct nc_io_place){slot, 0}, nir_type_float32, NULL);
   }
   if (stage == MESA_SHADER_MESH)
      bind_payload(interface, shader, loads_payload);
}
