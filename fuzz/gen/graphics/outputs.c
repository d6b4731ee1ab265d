/* SPDX-License-Identifier: MIT */

/* Writing outputs, and reading them back. An invocation writes only its own vertex or primitive,
 * and only the first writes what belongs to the patch.
 */

#include "fuzz/gen/graphics/graphics.h"

/* What a linker tells apart in a stored value. */
enum source {
   FROM_INPUT,
   FROM_CONSTANT,
   FROM_UNIFORMS,
   FROM_PRIMITIVE, /* the same at each vertex of a primitive */
   FROM_EARLIER,   /* what the output before was given */
   FROM_ANYWHERE,
   NUM_SOURCES,
};

struct writer {
   const struct nc_varying *output;
   enum source source;
   struct nc_operand earlier;
};

static nir_def *
own_index(struct nc_gen *g)
{
   const mesa_shader_stage stage = nc_gen_which_stage(g);
   if (stage != MESA_SHADER_TESS_CTRL && stage != MESA_SHADER_MESH)
      return NULL;
   if (stage == MESA_SHADER_MESH && nc_one_in(g->stream, 4))
      return nir_channel(&g->b, nc_gen_load_system_value(g, SYSTEM_VALUE_LOCAL_INVOCATION_ID), 0);
   return nc_gen_load_system_value(g, stage == MESA_SHADER_MESH
                                         ? SYSTEM_VALUE_LOCAL_INVOCATION_INDEX
                                         : SYSTEM_VALUE_INVOCATION_ID);
}

static nir_deref_instr *
own_deref(struct nc_gen *g, const struct nc_varying *output)
{
   return nc_gen_varying_deref(&g->b, output, own_index(g));
}

/* Opens a branch for the invocations that have a part in the output, unless all have. */
static nir_if *
push_owners(struct nc_gen *g, const struct nc_varying *output)
{
   if (output->data.patch)
      return nir_push_if(&g->b, nir_ieq_imm(&g->b, own_index(g), 0));
   if (output->data.per_primitive)
      return nir_push_if(&g->b, nir_ult_imm(&g->b, own_index(g), NC_GEN_MESH_PRIMITIVES));
   return NULL;
}

static void
store(struct nc_gen *g, const struct nc_varying *output, nir_deref_instr *leaf, nir_def *value,
      unsigned mask)
{
   nir_if *owners = push_owners(g, output);
   nir_store_deref(&g->b, leaf, value, mask);
   if (owners)
      nir_pop_if(&g->b, owners);
}

static nir_def *
per_primitive_value(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width)
{
   const mesa_shader_stage stage = nc_gen_which_stage(g);
   if (stage == MESA_SHADER_FRAGMENT || stage == MESA_SHADER_MESH)
      return nc_gen_uniform(g, kind, bit_size, width);
   nir_def *number = nc_gen_load_system_value(
      g, stage == MESA_SHADER_VERTEX ? SYSTEM_VALUE_INSTANCE_INDEX : SYSTEM_VALUE_PRIMITIVE_ID);
   return nc_gen_uniform_at(g, nir_iand_imm(&g->b, number, 3), kind, bit_size, width);
}

static struct nc_operand
draw_value(struct nc_gen *g, const struct writer *w, enum source source, nir_alu_type kind,
           unsigned bit_size, unsigned width)
{
   const bool may_round = w->output->rounded;
   struct nc_operand value = source == FROM_EARLIER ? w->earlier
                             : source == FROM_INPUT ? nc_gen_any_input(g)
                                                    : (struct nc_operand){0};
   if (value.def && value.kind == kind) {
      value.rounded |= kind == nir_type_float && value.def->bit_size > bit_size;
      value.def = nc_gen_reshape(g, value, bit_size, width);
      if (may_round || !value.rounded)
         return value;
   }

   value = (struct nc_operand){.kind = kind};
   if (source == FROM_CONSTANT) {
      value.def = nc_gen_constant(g, kind, bit_size, width);
   } else if (source == FROM_PRIMITIVE) {
      value.def = per_primitive_value(g, kind, bit_size, width);
   } else if (source == FROM_UNIFORMS) {
      value.def = nc_gen_uniform(g, kind, bit_size, width);
      if ((may_round || kind == nir_type_int) && nc_one_in(g->stream, 2)) {
         struct nc_operand srcs[] = {value,
                                     {nc_gen_uniform(g, kind, bit_size, width), kind, false}};
         value = nc_gen_apply(g, kind == nir_type_int ? nir_op_iadd : nir_op_fmul, srcs);
      }
   } else if (source == FROM_ANYWHERE && may_round) {
      value = nc_gen_value(g, kind, bit_size, width);
   } else {
      value.def = source == FROM_ANYWHERE && kind == nir_type_int
                     ? nc_gen_exact(g, bit_size, width)
                     : nc_gen_input(g, kind, bit_size, width);
   }
   return value;
}

/* Keeps a built-in where it has a meaning. */
static nir_def *
bring_into_range(struct nc_gen *g, const struct nc_varying *output, nir_def *value)
{
   nir_builder *b = &g->b;
   const int slot = output->data.location;
   if (output->limit)
      return nir_iand_imm(b, value, output->limit);
   if (nc_gen_which_stage(g) == MESA_SHADER_FRAGMENT) {
      if (slot == FRAG_RESULT_DEPTH && nc_one_in(g->stream, 3))
         return nir_channel(b, nc_gen_load_system_value(g, SYSTEM_VALUE_FRAG_COORD), 2);
      return slot == FRAG_RESULT_DEPTH ? nir_fsat(b, value) : value;
   }
   const bool positive = slot == VARYING_SLOT_PSIZ || slot == VARYING_SLOT_TESS_LEVEL_OUTER ||
                         slot == VARYING_SLOT_TESS_LEVEL_INNER;
   return positive ? nir_fclamp(b, value, nir_imm_float(b, 1), nir_imm_float(b, 64)) : value;
}

static nir_def *
value_for(struct nc_gen *g, struct writer *w, const struct glsl_type *type)
{
   const nir_alu_type kind = nc_gen_kind_of_type(type);
   const unsigned bit_size = glsl_get_bit_size(type), width = glsl_get_vector_elements(type);
   struct nc_operand value = draw_value(g, w, w->source, kind, bit_size, width);
   if (width > 1 && nc_one_in(g->stream, 4)) {
      const struct nc_operand lane =
         draw_value(g, w, nc_choose(g->stream, NUM_SOURCES), kind, bit_size, 1);
      value.def = nir_vector_insert_imm(&g->b, value.def, lane.def, nc_choose(g->stream, width));
      value.rounded |= lane.rounded;
   }
   w->earlier = value;
   return bring_into_range(g, w->output, value.def);
}

static void
fill(struct nc_gen *g, struct writer *w, nir_deref_instr *deref, bool is_output)
{
   const struct glsl_type *type = deref->type;
   if (!glsl_type_is_vector_or_scalar(type)) {
      for (unsigned i = 0; i < glsl_get_length(type); i++) {
         fill(g, w,
              glsl_type_is_struct(type) ? nir_build_deref_struct(&g->b, deref, i)
                                        : nir_build_deref_array_imm(&g->b, deref, i),
              is_output);
      }
      return;
   }

   nir_def *value = value_for(g, w, type);
   const unsigned all = nir_component_mask(value->num_components);
   const unsigned some = nc_one_in(g->stream, 6) ? 1 + nc_choose(g->stream, all) : all;
   if (!is_output) {
      nir_store_deref(&g->b, deref, value, all);
      return;
   }
   store(g, w->output, deref, value, some);
   if (some != all)
      store(g, w->output, deref, value, all & ~some);
}

static void
write_whole(struct nc_gen *g, struct writer *w)
{
   nir_builder *b = &g->b;
   if (!nc_one_in(g->stream, 8)) {
      fill(g, w, own_deref(g, w->output), true);
      return;
   }
   nir_deref_instr *whole =
      nir_build_deref_var(b, nir_local_variable_create(b->impl, w->output->type, "whole"));
   fill(g, w, whole, false);
   nir_if *owners = push_owners(g, w->output);
   nir_copy_deref(b, own_deref(g, w->output), whole);
   if (owners)
      nir_pop_if(b, owners);
}

void
nc_gen_write_planned(struct nc_gen *g)
{
   const struct nc_gen_stage *stage = g->stage;
   struct writer w = {0};
   for (unsigned i = 0; i < stage->num_planned; i++) {
      w.output = &stage->outputs.list[i];
      w.source = stage->writes_last && nc_one_in(g->stream, 3) ? FROM_ANYWHERE
                                                               : nc_choose(g->stream, NUM_SOURCES);
      write_whole(g, &w);
   }
}

static const struct nc_varying *
pick_writable(struct nc_gen *g)
{
   const struct nc_gen_stage *stage = g->stage;
   const unsigned count = stage->outputs.count - stage->num_settled;
   return count ? &stage->outputs.list[stage->num_settled + nc_choose(g->stream, count)] : NULL;
}

void
nc_gen_write_output(struct nc_gen *g)
{
   struct writer w = {.output = pick_writable(g), .source = FROM_ANYWHERE};
   if (!w.output)
      return;
   nir_deref_instr *leaf = nc_gen_any_leaf(g, w.output, own_deref(g, w.output));
   const unsigned width = glsl_get_vector_elements(leaf->type), all = nir_component_mask(width);
   /* spirv_to_nir leaves an index into a vector only where other invocations may write the rest. */
   if (width > 1 && nc_gen_which_stage(g) == MESA_SHADER_MESH && nc_one_in(g->stream, 4))
      leaf = nir_build_deref_array_imm(&g->b, leaf, nc_choose(g->stream, width));
   nir_def *value = value_for(g, &w, leaf->type);
   store(g, w.output, leaf, value,
         value->num_components > 1 && nc_one_in(g->stream, 2) ? 1 + nc_choose(g->stream, all)
                                                              : ~0u);
}

void
nc_gen_read_output(struct nc_gen *g)
{
   const struct nc_gen_stage *stage = g->stage;
   const unsigned count = stage->num_settled ? stage->num_settled : stage->outputs.count;
   if (!count || nc_gen_which_stage(g) == MESA_SHADER_MESH)
      return;
   const unsigned which = nc_choose(g->stream, count);
   const struct nc_varying *output = &stage->outputs.list[which];
   if (!stage->num_settled &&
       (output->data.patch || (stage->writes_last && which < stage->num_planned)))
      return;

   nir_def *vertex = stage->num_settled ? nc_gen_any_vertex(g) : own_index(g);
   nir_deref_instr *leaf = nc_gen_any_leaf(g, output, nc_gen_varying_deref(&g->b, output, vertex));
   nc_gen_keep(g, (struct nc_operand){nir_load_deref(&g->b, leaf), nc_gen_kind_of_type(leaf->type),
                                      output->rounded});
}

static void
clear(struct nc_gen *g, const struct nc_varying *output)
{
   store(
      g, output, own_deref(g, output),
      nir_imm_zero(&g->b, glsl_get_vector_elements(output->type), glsl_get_bit_size(output->type)),
      ~0u);
}

void
nc_gen_start_vertex(struct nc_gen *g)
{
   struct nc_gen_stage *stage = g->stage;
   for (unsigned i = stage->num_planned; i < stage->outputs.count; i++)
      clear(g, &stage->outputs.list[i]);
   stage->starts[stage->num_starts++] = &nir_nop(&g->b)->instr;
}

/* A result that is stored on some paths only is zero on the others. */
static void
clear_at_starts(struct nc_gen *g, const struct nc_varying *output)
{
   const nir_builder here = g->b;
   for (unsigned i = 0; i < g->stage->num_starts; i++) {
      g->b = nir_builder_at(nir_before_instr(g->stage->starts[i]));
      clear(g, output);
   }
   g->b = here;
}

/* In a type that an output can have. */
static struct nc_operand
storable(struct nc_gen *g, nir_def *def)
{
   nir_builder *b = &g->b;
   struct nc_operand value = {def, nir_type_int, true};
   for (unsigned i = 0; i < g->num_values; i++)
      value = g->values[i].def == def ? g->values[i] : value;
   value.def = nir_trim_vector(b, def, MIN2(def->num_components, 4));
   if (def->bit_size == 1)
      return (struct nc_operand){nir_b2i32(b, value.def), nir_type_int, value.rounded};

   const mesa_shader_stage stage = nc_gen_which_stage(g);
   const bool only_32 =
      stage == MESA_SHADER_TASK || (stage == MESA_SHADER_FRAGMENT && def->bit_size == 64);
   if (!only_32 && nc_gen_has_io_type(g, value.kind, def->bit_size))
      return value;
   if (def->bit_size == 64 && value.kind == nir_type_int)
      value.def = nir_ixor(b, value.def, nir_ushr_imm(b, value.def, 32));
   value.def = nir_convert_to_bit_size(b, value.def, value.kind, 32);
   value.rounded |= value.kind == nir_type_float;
   return value;
}

/* For want of room, a result is added to an earlier one. */
static void
add_to_earlier(struct nc_gen *g, struct nc_operand value)
{
   nir_builder *b = &g->b;
   struct nc_gen_stage *stage = g->stage;
   const unsigned first = MAX2(stage->num_planned, stage->num_settled);
   const unsigned count = stage->outputs.count - first, turn = nc_choose(g->stream, count);
   for (unsigned i = 0; i < count && nc_gen_which_stage(g) != MESA_SHADER_MESH; i++) {
      const struct nc_varying *output = &stage->outputs.list[first + (turn + i) % count];
      if (nc_gen_kind_of_type(output->type) != value.kind || !output->rounded)
         continue;
      nir_deref_instr *leaf = own_deref(g, output);
      nir_def *old = nir_load_deref(b, leaf);
      nir_def *more = nc_gen_reshape(g, value, old->bit_size, old->num_components);
      store(g, output, leaf, (value.kind == nir_type_int ? nir_iadd : nir_fadd)(b, old, more), ~0u);
      return;
   }
}

void
nc_gen_stage_result(struct nc_gen *g, nir_def *def)
{
   nir_builder *b = &g->b;
   const struct nc_operand value = storable(g, def);
   if (nc_gen_which_stage(g) == MESA_SHADER_TASK) {
      nir_deref_instr *results = nc_gen_payload(g, g->invocation, true);
      nir_def *more = nir_pad_vector_imm_int(b, value.def, 0, 4);
      nir_store_deref(b, results, nir_iadd(b, nir_load_deref(b, results), more), ~0u);
      return;
   }

   const struct glsl_type *type =
      glsl_vector_type(nir_get_glsl_base_type_for_nir_type(value.kind | value.def->bit_size),
                       value.def->num_components);
   const struct nc_varying *output =
      nc_gen_add_output(g, type, value.rounded || nc_gen_which_stage(g) == MESA_SHADER_FRAGMENT);
   if (!output) {
      add_to_earlier(g, value);
      return;
   }
   store(g, output, own_deref(g, output), value.def, ~0u);
   if (g->depth || g->exited || nc_gen_which_stage(g) == MESA_SHADER_GEOMETRY ||
       nir_cursor_current_block(b->cursor)->cf_node.parent != &b->impl->cf_node)
      clear_at_starts(g, output);
}
