/* SPDX-License-Identifier: MIT */

/* The properties of a graphics stage, its inputs and its outputs. */

#include "passes/table/property_tests.h"

#include "ir/shader.h"
#include "ir/text/io.h"

#include "nir_xfb_info.h"

#define IO_MODES (nir_var_shader_in | nir_var_shader_out)

static bool
is_other_stage(const struct nc_property_query *q)
{
   return !(q->stages & BITFIELD_BIT(q->shader->info.stage));
}

static bool
has_io_variables(const struct nc_property_query *q)
{
   return !q->shader->info.io_lowered;
}

static bool
declares_io_variables(const struct nc_property_query *q)
{
   bool found = false;
   nir_foreach_variable_with_modes(var, q->shader, IO_MODES)
      found = true;
   return found;
}

static bool
lacks_compact_arrays(const struct nc_property_query *q)
{
   return !q->shader->options->compact_arrays;
}

/* A variable has one mode, and is interpolated either at the pixel's centre or at the sample. */
static bool
mixes_interpolation(const nir_shader *shader)
{
   struct {
      uint8_t modes, places;
   } slots[NUM_TOTAL_VARYING_SLOTS] = {0};
   nc_foreach_instr(instr, shader) {
      if (instr->type != nir_instr_type_intrinsic)
         continue;
      const nir_intrinsic_instr *load = nir_instr_as_intrinsic(instr), *at = NULL;
      if (load->intrinsic == nir_intrinsic_load_interpolated_input)
         at = nir_src_as_intrinsic(load->src[0]);
      if (at ? !nir_intrinsic_has_interp_mode(at) : load->intrinsic != nir_intrinsic_load_input)
         continue;

      const unsigned slot = nir_intrinsic_io_semantics(load).location % NUM_TOTAL_VARYING_SLOTS;
      slots[slot].modes |= BITFIELD_BIT(at ? nir_intrinsic_interp_mode(at) : INTERP_MODE_FLAT);
      if (at) {
         slots[slot].places |= (at->intrinsic == nir_intrinsic_load_barycentric_pixel) |
                               (at->intrinsic == nir_intrinsic_load_barycentric_sample) << 1;
      }
      if (util_bitcount(slots[slot].modes) > 1 || util_bitcount(slots[slot].places) > 1)
         return true;
   }
   return false;
}

static bool
has_flexible_interpolation(const struct nc_property_query *q)
{
   return (q->shader->options->io_options & (nir_io_has_flexible_input_interpolation_except_flat |
                                             nir_io_mix_convergent_flat_with_interpolated)) ||
          mixes_interpolation(q->shader);
}

static bool
lacks_sample_shading(const struct nc_property_query *q)
{
   return !q->shader->info.fs.uses_sample_shading;
}

static bool
has_merged_distances(const struct nc_property_query *q)
{
   nir_foreach_variable_with_modes(var, q->shader, IO_MODES) {
      if (var->data.location == VARYING_SLOT_CLIP_DIST0 && var->data.how_declared == nir_var_hidden)
         return true;
   }
   return false;
}

/* The IO variable of which the instruction picks a slot or a component at run time, or NULL. */
static const nir_variable *
indexed_variable(const struct nc_property_query *q, nir_instr *instr)
{
   if (instr->type != nir_instr_type_deref)
      return NULL;
   nir_deref_instr *deref = nir_instr_as_deref(instr);
   if (!(deref->modes & q->modes & IO_MODES) || deref->deref_type != nir_deref_type_array ||
       nir_src_is_const(deref->arr.index) || nir_def_is_unused(&deref->def))
      return NULL;

   const nir_variable *var = nir_deref_instr_get_variable(deref);
   const bool picks_vertex = var && nir_is_arrayed_io(var, q->shader->info.stage) &&
                             nir_deref_instr_parent(deref)->deref_type == nir_deref_type_var;
   return picks_vertex ? NULL : var;
}

static bool
indexes_variable(const struct nc_property_query *q, nir_instr *instr)
{
   const nir_variable *var = indexed_variable(q, instr);
   return var && !var->data.compact;
}

static bool
indexes_compact_array(const struct nc_property_query *q, nir_instr *instr)
{
   const nir_variable *var = indexed_variable(q, instr);
   return var && var->data.compact;
}

static bool
indexes_vector(const struct nc_property_query *q, nir_instr *instr)
{
   if (instr->type != nir_instr_type_deref)
      return false;
   nir_deref_instr *deref = nir_instr_as_deref(instr);
   return (deref->modes & q->modes & IO_MODES) && deref->deref_type == nir_deref_type_array &&
          glsl_type_is_vector(nir_deref_instr_parent(deref)->type) &&
          !nir_def_is_unused(&deref->def);
}

static bool
miscounts_io(const struct nc_property_query *q)
{
   const nir_shader *shader = q->shader;
   return (shader->num_inputs && shader->num_inputs != util_bitcount64(shader->info.inputs_read)) ||
          shader->num_outputs != util_bitcount64(shader->info.outputs_written);
}

/* The output variable that an intrinsic of this kind accesses, or NULL. */
static const nir_variable *
accessed_output(nir_intrinsic_instr *intr, nir_intrinsic_op op)
{
   if (intr->intrinsic != op || nir_src_as_deref(intr->src[0])->modes != nir_var_shader_out)
      return NULL;
   return nir_intrinsic_get_var(intr, 0);
}

static bool
is_position_load(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   const nir_variable *var = accessed_output(intr, nir_intrinsic_load_deref);
   return var && var->data.location == VARYING_SLOT_POS;
}

static bool
is_colour(int location)
{
   return location == FRAG_RESULT_COLOR || location >= FRAG_RESULT_DATA0;
}

static bool
is_partial_colour(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   if (intr->num_components == 4)
      return false;
   if (intr->intrinsic == nir_intrinsic_store_output) {
      return is_colour(nir_intrinsic_io_semantics(intr).location) &&
             nir_intrinsic_src_type(intr) == nir_type_float32;
   }
   const nir_variable *var = accessed_output(intr, nir_intrinsic_store_deref);
   return var && is_colour(var->data.location) && glsl_get_base_type(var->type) == GLSL_TYPE_FLOAT;
}

static bool
is_partial_position(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   if (intr->num_components == 4)
      return false;
   if (intr->intrinsic == nir_intrinsic_store_output ||
       intr->intrinsic == nir_intrinsic_store_per_view_output)
      return nir_intrinsic_io_semantics(intr).location == VARYING_SLOT_POS;
   const nir_variable *var = accessed_output(intr, nir_intrinsic_store_deref);
   return var && var->data.location == VARYING_SLOT_POS;
}

static bool
is_store(const nir_intrinsic_instr *intr)
{
   return !nir_intrinsic_infos[intr->intrinsic].has_dest;
}

static const nir_def *
value_of(const nir_intrinsic_instr *intr)
{
   return is_store(intr) ? intr->src[0].ssa : &intr->def;
}

static bool
is_vector(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return value_of(intr)->num_components > 1;
}

static bool
is_64bit(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return value_of(intr)->bit_size == 64;
}

static bool
is_high_half(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return nir_intrinsic_io_semantics(intr).high_16bits;
}

static bool
is_indirect(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   const nir_src *offset = nir_get_io_offset_src(intr);
   return offset && !nir_src_is_const(*offset);
}

static bool
has_constant_offset(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   const nir_src *offset = nir_get_io_offset_src(intr);
   return offset && nir_src_is_const(*offset) && nir_src_as_uint(*offset);
}

static bool
may_be_captured(const struct nc_property_query *q, const nir_intrinsic_instr *intr)
{
   return q->shader->xfb_info && intr->intrinsic == nir_intrinsic_store_output;
}

static bool
is_captured_with_offset(const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return may_be_captured(q, intr) && (is_indirect(q, intr) || has_constant_offset(q, intr));
}

/* The shader stores to a slot that it captures, and no store says that it is captured. */
static bool
has_unmarked_captures(const struct nc_property_query *q)
{
   const nir_xfb_info *xfb = q->shader->xfb_info;
   bool stores = false;
   nc_foreach_instr(instr, q->shader) {
      if (instr->type != nir_instr_type_intrinsic)
         continue;
      nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
      if (!may_be_captured(q, intr))
         continue;
      if (nir_instr_xfb_write_mask(intr))
         return false;
      const unsigned mask = nir_intrinsic_write_mask(intr) << nir_intrinsic_component(intr);
      for (unsigned i = 0; i < xfb->output_count; i++) {
         stores |= xfb->outputs[i].location == nir_intrinsic_io_semantics(intr).location &&
                   (xfb->outputs[i].component_mask & mask);
      }
   }
   return stores;
}

static bool
lists_capture(const nir_xfb_info *xfb, unsigned slot, unsigned component, unsigned buffer,
              unsigned offset)
{
   for (unsigned i = 0; i < xfb->output_count; i++) {
      const nir_xfb_output_info *output = &xfb->outputs[i];
      if (output->location == slot && (output->component_mask >> component & 1) &&
          output->buffer == buffer &&
          output->offset + 4 * (component - output->component_offset) == offset)
         return true;
   }
   return false;
}

/* The store says that it is captured, and xfb_info does not say the same. */
static bool
is_unlisted_capture(const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   if (!may_be_captured(q, intr))
      return false;
   nc_xfb_range ranges[4];
   nc_get_xfb_ranges(intr, ranges);
   for (unsigned c = 0; c < 4; c++) {
      for (unsigned i = 0; i < ranges[c].num_components; i++) {
         if (!lists_capture(q->shader->xfb_info, nir_intrinsic_io_semantics(intr).location, c + i,
                            ranges[c].buffer, 4 * (ranges[c].offset + i)))
            return true;
      }
   }
   return false;
}

static bool
stores_undef(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return is_store(intr) && nir_src_is_undef(intr->src[0]);
}

static bool
is_nested_store(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return intr->intrinsic == nir_intrinsic_store_output &&
          intr->instr.block->cf_node.parent->type != nir_cf_node_function;
}

static bool
stores_position_twice(const struct nc_property_query *q)
{
   unsigned written = 0;
   nc_foreach_instr(instr, q->shader) {
      if (instr->type != nir_instr_type_intrinsic)
         continue;
      const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
      if (intr->intrinsic != nir_intrinsic_store_output ||
          nir_intrinsic_io_semantics(intr).location != VARYING_SLOT_POS)
         continue;
      const unsigned mask = nir_intrinsic_write_mask(intr) << nir_intrinsic_component(intr);
      if (written & mask)
         return true;
      written |= mask;
   }
   return false;
}

/* Whether it is a varying in this slot or the next. Attributes and colours are numbered apart. */
static bool
is_in_pair(const struct nc_property_query *q, const nir_intrinsic_instr *intr, unsigned slot)
{
   const bool is_input = strstr(nir_intrinsic_infos[intr->intrinsic].name, "input");
   return q->shader->info.stage != (is_input ? MESA_SHADER_VERTEX : MESA_SHADER_FRAGMENT) &&
          nir_intrinsic_io_semantics(intr).location - slot < 2;
}

static bool
is_vector_of_distances(const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return is_in_pair(q, intr, VARYING_SLOT_CLIP_DIST0) && is_vector(q, intr);
}

static bool
is_cull_distance(const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return is_in_pair(q, intr, VARYING_SLOT_CULL_DIST0);
}

#define TO_TEMPORARIES                                                                             \
   "nir_lower_io_vars_to_temporaries,nir_split_var_copies,nir_lower_var_copies,"                   \
   "nir_lower_global_vars_to_local"

const struct nc_property_test nc_io_property_tests[NC_NUM_PROPERTIES] = {
   /* clang-format off */
   [NC_PROPERTY_OTHER_STAGE] = {"a graphics shader of the stage", .shader = is_other_stage},
   [NC_PROPERTY_IO_VARIABLES] = {
      "a graphics stage's lowered inputs and outputs (run nir_lower_io_passes first)",
      "nir_lower_io_passes", .shader = has_io_variables},
   [NC_PROPERTY_DECLARED_IO_VARIABLES] = {
      "no input or output variables (run nir_remove_dead_variables for their modes first)",
      "nir_opt_dce,nir_remove_dead_variables(modes=shader_in+shader_out)",
      .shader = declares_io_variables},
   [NC_PROPERTY_NO_COMPACT_ARRAYS] = {"options(compact_arrays)", .shader = lacks_compact_arrays},
   [NC_PROPERTY_FLEXIBLE_INTERPOLATION] = {
      "one interpolation for a slot, and io_options that keep it so", .shader = has_flexible_interpolation},
   [NC_PROPERTY_NO_SAMPLE_SHADING] = {
      "a shader that runs for each sample", .shader = lacks_sample_shading},
   [NC_PROPERTY_MERGED_CLIP_CULL] = {
      "clip and cull distances that are not merged yet (give --no-front-end)",
      .shader = has_merged_distances},
   [NC_PROPERTY_INDIRECT_COMPACT_ARRAYS] = {
      "constant indices into compact arrays (run nir_lower_indirect_derefs_to_if_else_trees first)",
      "nir_lower_indirect_derefs_to_if_else_trees(modes=none,max_array_length=1024)",
      .instr = indexes_compact_array},
   [NC_PROPERTY_INDIRECT_IO_VARIABLES] = {
      "constant indices into inputs and outputs "
      "(run nir_lower_indirect_derefs_to_if_else_trees for their modes first)",
      "nir_lower_indirect_derefs_to_if_else_trees(modes=shader_in+shader_out,max_array_length=1024)",
      .instr = indexes_variable},
   [NC_PROPERTY_INDEXED_IO_VECTORS] = {
      "no index into a vector that is an input or output (run nir_lower_array_deref_of_vec first)",
      "nir_lower_array_deref_of_vec(modes=shader_in+shader_out)", .instr = indexes_vector},
   [NC_PROPERTY_MISCOUNTED_IO] = {
      "as many inputs and outputs as shader_info has "
      "(run nir_recompute_io_bases and nir_shader_gather_info first)",
      "nir_recompute_io_bases,nir_shader_gather_info", .shader = miscounts_io},
   [NC_PROPERTY_POSITION_LOADS] = {
      "a position that is not read back (run nir_lower_io_vars_to_temporaries first)",
      TO_TEMPORARIES, .intrinsic = is_position_load},
   [NC_PROPERTY_PARTIAL_COLOURS] = {
      "colours that are stored with four components", .intrinsic = is_partial_colour},
   [NC_PROPERTY_PARTIAL_POSITION] = {
      "a position that is stored with four components", .intrinsic = is_partial_position},
   [NC_PROPERTY_VECTOR_IO] = {
      "scalar inputs and outputs (run nir_lower_io_to_scalar first)",
      "nir_lower_io_to_scalar(modes=shader_in+shader_out),nir_opt_copy_prop", .io = is_vector},
   [NC_PROPERTY_64BIT_IO] = {
      "inputs and outputs of at most 32 bits (give nir_lower_io split_64bit)", .io = is_64bit},
   [NC_PROPERTY_HIGH_16BIT_IO] = {"nothing in the high half of a slot", .io = is_high_half},
   [NC_PROPERTY_INDIRECT_IO] = {
      "constant offsets of inputs (run nir_lower_io_indirect_loads first)",
      "nir_opt_constant_folding,nir_lower_io_indirect_loads", .io = is_indirect},
   [NC_PROPERTY_CONSTANT_IO_OFFSETS] = {
      "constant offsets folded into their slots (run nir_opt_constant_folding first)",
      "nir_opt_constant_folding", .io = has_constant_offset},
   [NC_PROPERTY_CAPTURED_OUTPUT_OFFSETS] = {
      "outputs without offsets (run nir_lower_io_vars_to_temporaries and "
      "nir_opt_constant_folding first)", "nir_opt_constant_folding", .io = is_captured_with_offset},
   [NC_PROPERTY_UNMARKED_CAPTURES] = {
      "stores that say what they capture (run nir_io_add_intrinsic_xfb_info first)",
      "nir_io_add_intrinsic_xfb_info", .shader = has_unmarked_captures},
   [NC_PROPERTY_STALE_XFB_INFO] = {
      "an xfb_info that agrees with the stores (run nir_gather_xfb_info_from_intrinsics first)",
      "nir_gather_xfb_info_from_intrinsics", .io = is_unlisted_capture},
   [NC_PROPERTY_UNDEF_OUTPUT_STORES] = {
      "no store of an undef to an output (run nir_opt_undef first)",
      "nir_opt_undef", .io = stores_undef},
   [NC_PROPERTY_NESTED_OUTPUT_STORES] = {
      "no store to an output inside control flow (run nir_lower_io_vars_to_temporaries first)",
      .io = is_nested_store},
   [NC_PROPERTY_REPEATED_POSITION_STORES] = {
      "one store of the position (run nir_lower_io_vars_to_temporaries first)",
      .shader = stores_position_twice},
   [NC_PROPERTY_VECTOR_DISTANCES] = {
      "scalar clip and cull distances (run nir_lower_io_to_scalar first)",
      "nir_lower_io_to_scalar(modes=shader_in+shader_out)", .io = is_vector_of_distances},
   [NC_PROPERTY_SEPARATE_CULL_DISTANCES] = {
      "cull distances that are merged with the clip distances", .io = is_cull_distance},
   /* clang-format on */
};
