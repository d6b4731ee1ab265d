/* SPDX-License-Identifier: MIT */

/* Loads, stores, atomics and copies, through derefs and casts. Accesses come in short bursts on one
 * place or on its neighbours, because that is what passes forward, merge and delete.
 */

#include "fuzz/gen/gen.h"

struct lvalue {
   const struct nc_object *object;
   nir_deref_instr *deref;
   unsigned align; /* all that is true of its address */
};

static const struct nc_object *
pick_object(struct nc_gen *g)
{
   return &g->objects[nc_choose(g->stream, g->num_objects)];
}

static struct lvalue
root_of(struct nc_gen *g, const struct nc_object *object)
{
   return (struct lvalue){object, nc_gen_root(g, object), object->align};
}

static unsigned
size_of(const struct lvalue *lvalue)
{
   return glsl_get_cl_size(lvalue->deref->type);
}

static struct lvalue
member_of(struct nc_gen *g, struct lvalue lvalue, unsigned member)
{
   const unsigned offset =
      glsl_get_struct_field_offset(nc_gen_laid_out(lvalue.deref->type), member);
   lvalue.align = nir_combined_align(lvalue.align, offset % lvalue.align);
   lvalue.deref = nir_build_deref_struct(&g->b, lvalue.deref, member);
   return lvalue;
}

/* Chooses among `count` elements of `stride` bytes, and lowers the lvalue's alignment to suit. */
static nir_def *
pick_index(struct nc_gen *g, struct lvalue *lvalue, unsigned count, unsigned stride)
{
   const unsigned bit_size = lvalue->deref->def.bit_size;
   const bool indirect = count > 1 && nc_one_in(g->stream, g->loop ? 2 : 4);
   const unsigned index = indirect ? 1 : nc_choose(g->stream, g->dead ? count + 2 : count);
   lvalue->align = nir_combined_align(lvalue->align, index * stride % lvalue->align);
   return indirect ? nc_gen_index(g, count, bit_size) : nir_imm_intN_t(&g->b, index, bit_size);
}

static struct lvalue
element_of(struct nc_gen *g, struct lvalue lvalue)
{
   const struct glsl_type *type = lvalue.deref->type;
   nir_def *index =
      pick_index(g, &lvalue, glsl_get_length(type), glsl_get_cl_size(glsl_get_array_element(type)));
   lvalue.deref = nir_build_deref_array(&g->b, lvalue.deref, index);
   lvalue.deref->arr.in_bounds = !g->dead && nc_one_in(g->stream, 4);
   return lvalue;
}

static bool
is_leaf(const struct lvalue *lvalue)
{
   return glsl_type_is_vector_or_scalar(lvalue->deref->type);
}

static bool
has_elements(const struct lvalue *leaf)
{
   return glsl_type_is_vector(leaf->deref->type) &&
          (leaf->deref->modes & nir_var_vec_indexable_modes);
}

static struct lvalue
descend(struct nc_gen *g, struct lvalue lvalue)
{
   const struct glsl_type *type = lvalue.deref->type;
   return glsl_type_is_struct(type)
             ? member_of(g, lvalue, nc_choose(g->stream, glsl_get_length(type)))
             : element_of(g, lvalue);
}

/* A pointer to another type. It may claim any true alignment or, if the type's is true, none. */
static struct lvalue
cast_to(struct nc_gen *g, struct lvalue lvalue, const struct glsl_type *type,
        nir_variable_mode modes)
{
   const unsigned natural = glsl_get_cl_alignment(type);
   unsigned claim =
      nc_one_in(g->stream, 3) ? MAX2(lvalue.align >> nc_choose(g->stream, 3), 1) : lvalue.align;
   if (lvalue.align >= natural && nc_one_in(g->stream, 3))
      claim = 0;
   lvalue.deref = nir_build_deref_cast_with_alignment(&g->b, &lvalue.deref->def, modes, type,
                                                      glsl_get_cl_size(type), claim, 0);
   return lvalue;
}

/* What a C program casts a pointer to: its own type, its first part's, or one that is no larger. */
static const struct glsl_type *
other_type(struct nc_gen *g, const struct lvalue *lvalue)
{
   const struct glsl_type *type = lvalue->deref->type;
   const unsigned most = 1u << util_logbase2(size_of(lvalue));
   switch (nc_choose(g->stream, 6)) {
   case 1:
      return type;
   case 2:
   case 3:
      if (glsl_type_is_struct(type))
         return glsl_get_struct_field(type, 0);
      return glsl_type_is_scalar(type) ? type : glsl_get_array_element(type);
   case 4:
      type = nc_gen_type(g, most);
      return lvalue->deref->modes & (nir_var_mem_ssbo | nir_var_mem_ubo) ? nc_gen_laid_out(type)
                                                                         : type;
   default:
      return nc_gen_vector_type(g, most);
   }
}

static struct lvalue
reinterpret(struct nc_gen *g, struct lvalue lvalue)
{
   const unsigned size = size_of(&lvalue);
   lvalue = cast_to(g, lvalue, other_type(g, &lvalue), lvalue.deref->modes);

   /* In up to two steps of pointer arithmetic. */
   const unsigned stride = size_of(&lvalue);
   const unsigned steps = nc_one_in(g->stream, 2) ? 1 + nc_one_in(g->stream, 3) : 0;
   if (!steps && nc_one_in(g->stream, 3))
      lvalue.deref->cast.ptr_stride = 0;
   for (unsigned i = 0; i < steps; i++) {
      nir_def *index = pick_index(g, &lvalue, (size / stride - 1) / steps + 1, stride);
      lvalue.deref = nir_build_deref_ptr_as_array(&g->b, lvalue.deref, index);
   }
   return lvalue;
}

static struct lvalue
pick_leaf(struct nc_gen *g, const struct nc_object *object)
{
   struct lvalue lvalue = root_of(g, object);
   unsigned casts = object->solid && nc_one_in(g->stream, 3) ? 1 + nc_one_in(g->stream, 4) : 0;
   while (casts || !is_leaf(&lvalue)) {
      const bool cast = casts && (is_leaf(&lvalue) || !nc_one_in(g->stream, 2));
      lvalue = (cast ? reinterpret : descend)(g, lvalue);
      casts -= cast;
   }
   return has_elements(&lvalue) && nc_one_in(g->stream, 5) ? element_of(g, lvalue) : lvalue;
}

/* A pointer of these modes to the lvalue or, as only the inputs can tell, to another. */
static struct lvalue
select_pointer(struct nc_gen *g, struct lvalue lvalue, nir_variable_mode modes)
{
   nir_builder *b = &g->b;
   const struct glsl_type *type = lvalue.deref->type;
   lvalue = cast_to(g, lvalue, type, modes);

   const struct nc_object *other = pick_object(g);
   if (!other->solid || !other->writable || other->access || !(other->mode & modes) ||
       glsl_get_cl_size(other->type) < size_of(&lvalue))
      return lvalue;
   const struct lvalue second = cast_to(g, root_of(g, other), type, modes);
   /* Invocations that differ in their SSBO would need ACCESS_NON_UNIFORM. */
   nir_def *condition =
      modes == nir_var_mem_ssbo ? nc_gen_uniform(g, nir_type_bool, 1, 1) : nc_gen_exact(g, 1, 1);
   nir_def *either = nir_bcsel(b, condition, &lvalue.deref->def, &second.deref->def);
   lvalue.align = MIN2(lvalue.align, second.align);
   lvalue.deref = nir_build_deref_cast_with_alignment(b, either, modes, type, size_of(&lvalue),
                                                      lvalue.align, 0);
   return lvalue;
}

static struct lvalue
make_generic(struct nc_gen *g, struct lvalue lvalue)
{
   static const nir_variable_mode asked[] = {nir_var_mem_global, nir_var_mem_shared};
   g->uses_generic_pointers = true;
   /* A pointer that cannot be to private memory may be given to an atomic. */
   const nir_variable_mode common = nir_var_mem_global | nir_var_mem_shared;
   const bool narrow = (lvalue.object->mode & common) && nc_one_in(g->stream, 2);
   lvalue = select_pointer(g, lvalue, narrow ? common : nir_var_mem_generic);
   if (nc_one_in(g->stream, 3)) {
      const nir_variable_mode modes = nc_pick(g->stream, asked);
      nc_gen_keep_exact(
         g, nir_build_deref_mode_is(&g->b, 1, &lvalue.deref->def, .memory_modes = modes));
   }
   return lvalue;
}

static enum gl_access_qualifier
qualifiers(struct nc_gen *g, const struct lvalue *lvalue)
{
   return nc_gen_qualifiers(g, lvalue->deref->modes, lvalue->object->access);
}

static struct nc_place
place_of(struct nc_gen *g, const struct lvalue *lvalue)
{
   return (struct nc_place){.deref = lvalue->deref, .access = qualifiers(g, lvalue)};
}

static void
load(struct nc_gen *g, const struct lvalue *lvalue)
{
   nir_def *value = nir_load_deref_with_access(&g->b, lvalue->deref, qualifiers(g, lvalue));
   if (value->num_components > 1 && nc_one_in(g->stream, 3))
      value = nir_channel(&g->b, value, nc_choose(g->stream, value->num_components));
   if (!nc_one_in(g->stream, 16))
      nc_gen_keep_exact(g, value);
}

static bool
can_be_atomic(const struct nc_gen *g, const struct lvalue *lvalue)
{
   const struct glsl_type *type = lvalue->deref->type;
   const bool sized =
      type == glsl_uint_type() || (type == glsl_uint64_t_type() && g->target->caps.int64_atomics);
   return sized && lvalue->align >= size_of(lvalue) &&
          !(lvalue->deref->modes & (nir_var_function_temp | nir_var_shader_temp));
}

static bool
may_overlap(const struct nc_object *a, const struct nc_object *b)
{
   return a == b ||
          (!a->var && !b->var && a->mode != nir_var_mem_ubo && b->mode != nir_var_mem_ubo);
}

/* memcpy with a size of its own choosing, between objects that cannot overlap. */
static void
copy_bytes(struct nc_gen *g, struct lvalue to, struct lvalue from)
{
   if (g->vulkan || !to.object->writable || !from.object->solid ||
       may_overlap(to.object, from.object))
      return;

   const unsigned most = MIN2(size_of(&to), size_of(&from));
   const unsigned how = nc_choose(g->stream, 6);
   nir_def *size = how == 5 ? nc_gen_index(g, MIN2(most, 8) + 1, g->input->bit_size)
                            : nir_imm_intN_t(&g->b, how < 3 ? most : nc_choose(g->stream, most + 1),
                                             g->input->bit_size);
   if (nc_one_in(g->stream, 2)) {
      to = cast_to(g, to, glsl_uint8_t_type(), to.deref->modes);
      from = cast_to(g, from, glsl_uint8_t_type(), from.deref->modes);
   }
   nir_memcpy_deref(&g->b, to.deref, from.deref, size);
}

/* Stores what was just loaded, with one lane changed or none. */
static void
store_back(struct nc_gen *g, const struct lvalue *lvalue)
{
   const struct nc_place place = place_of(g, lvalue);
   nir_def *value = nir_load_deref_with_access(&g->b, lvalue->deref, place.access);
   if (value->num_components > 1 && !nc_one_in(g->stream, 3)) {
      nir_def *lane = nc_gen_exact(g, value->bit_size, 1);
      value =
         nir_vector_insert_imm(&g->b, value, lane, nc_choose(g->stream, value->num_components));
   }
   nc_gen_store(g, &place, value, nir_component_mask(value->num_components));
}

static void
touch(struct nc_gen *g, const struct lvalue *lvalue)
{
   const struct glsl_type *type = lvalue->deref->type;
   const unsigned what = nc_choose(g->stream, 12);
   if (what == 11 && lvalue->deref->modes == lvalue->object->mode) {
      copy_bytes(g, root_of(g, pick_object(g)), *lvalue);
   } else if (what < 4 || !lvalue->object->writable) {
      load(g, lvalue);
   } else if (what == 4) {
      store_back(g, lvalue);
   } else {
      const struct nc_place place = place_of(g, lvalue);
      if (what >= 8 && can_be_atomic(g, lvalue))
         nc_gen_any_atomic(g, &place, glsl_get_bit_size(type));
      else
         nc_gen_any_store(g, &place, glsl_get_vector_elements(type), glsl_get_bit_size(type));
   }
}

/* Between two accesses to one place, something that may or may not change it. */
static void
interfere(struct nc_gen *g, const struct lvalue *lvalue)
{
   struct lvalue other = *lvalue;
   switch (nc_choose(g->stream, 8)) {
   case 0:
      nc_gen_fence(g);
      return;
   case 1:
      nc_gen_statement(g);
      return;
   case 2:
   case 3:
      other = pick_leaf(g, pick_object(g));
      break;
   case 4:
   case 5:
      other = has_elements(&other) ? element_of(g, other) : other;
      break;
   default:
      other = pick_leaf(g, lvalue->object);
      break;
   }

   nir_if *guard = nc_one_in(g->stream, 5) ? nir_push_if(&g->b, nc_gen_exact(g, 1, 1)) : NULL;
   const unsigned scope = g->num_values;
   touch(g, &other);
   if (guard) {
      nc_gen_end_scope(g, scope);
      nir_pop_if(&g->b, guard);
   }
}

/* In dead code, a lane just past the end of a vector, and then all of that. */
static void
touch_past_the_end(struct nc_gen *g, const struct lvalue *vector)
{
   nir_builder *b = &g->b;
   const unsigned scope = g->num_values;
   nir_push_if(b, nir_ine_imm(b, g->zero, 0));
   const unsigned index = glsl_get_vector_elements(vector->deref->type) + nc_one_in(g->stream, 3);
   struct lvalue lane = {vector->object, nir_build_deref_array_imm(b, vector->deref, index), 1};
   const struct nc_place place = place_of(g, &lane);
   if (vector->object->writable && !nc_one_in(g->stream, 3))
      nc_gen_any_store(g, &place, 1, glsl_get_bit_size(lane.deref->type));
   else
      load(g, &lane);
   load(g, vector);
   nc_gen_end_scope(g, scope);
   nir_pop_if(b, NULL);
}

void
nc_gen_access(struct nc_gen *g)
{
   if (!g->num_objects)
      return;
   const struct nc_object *object = pick_object(g);
   struct lvalue lvalue = pick_leaf(g, object);
   if (has_elements(&lvalue) && !g->portable && !g->stage && nc_one_in(g->stream, 16))
      touch_past_the_end(g, &lvalue);
   if (g->dead && nc_one_in(g->stream, 8)) {
      const nir_def *pointer = &lvalue.deref->def;
      lvalue.deref =
         nir_build_deref_cast(&g->b, nir_undef(&g->b, pointer->num_components, pointer->bit_size),
                              lvalue.deref->modes, lvalue.deref->type, 0);
   }
   if (object->solid && size_of(&lvalue) >= 4 && nc_one_in(g->stream, 5))
      lvalue = cast_to(g, lvalue, glsl_uint_type(), lvalue.deref->modes);
   if (!g->vulkan && g->may_use_generic_pointers && (object->mode & nir_var_mem_generic) &&
       nc_one_in(g->stream, 3))
      lvalue = make_generic(g, lvalue);
   else if (object->solid && !object->access && nc_one_in(g->stream, 12))
      lvalue = select_pointer(g, lvalue, object->mode);

   for (unsigned count = 1 + nc_choose(g->stream, 5); count; count--)
      (nc_one_in(g->stream, 3) ? interfere : touch)(g, &lvalue);
   if (!nc_one_in(g->stream, object->var ? 4 : 2))
      load(g, &lvalue);
}

/* As a front end does, or as nir_split_var_copies would, or an element at a time. */
static void
copy_parts(struct nc_gen *g, struct lvalue to, struct lvalue from, unsigned how)
{
   nir_builder *b = &g->b;
   const struct glsl_type *type = to.deref->type;
   if (how == 0 || is_leaf(&to)) {
      const enum gl_access_qualifier of_store = qualifiers(g, &to), of_load = qualifiers(g, &from);
      if (how == 3)
         nir_store_deref_with_access(
            b, to.deref, nir_load_deref_with_access(b, from.deref, of_load), ~0u, of_store);
      else
         nir_copy_deref_with_access(b, to.deref, from.deref, of_store, of_load);
      return;
   }

   const bool wildcard = how == 1 && !glsl_type_is_struct(type);
   for (unsigned i = 0; i < (wildcard ? 1 : glsl_get_length(type)); i++) {
      struct lvalue parts[] = {to, from};
      for (unsigned side = 0; side < 2; side++) {
         nir_deref_instr **deref = &parts[side].deref;
         *deref = glsl_type_is_struct(type) ? nir_build_deref_struct(b, *deref, i)
                  : wildcard                ? nir_build_deref_array_wildcard(b, *deref)
                                            : nir_build_deref_array_imm(b, *deref, i);
      }
      if (!wildcard && nc_one_in(g->stream, 24)) {
         const struct lvalue leaf = pick_leaf(g, nc_one_in(g->stream, 2) ? to.object : from.object);
         touch(g, &leaf);
      }
      if (!nc_one_in(g->stream, 48))
         copy_parts(g, parts[0], parts[1], how);
   }
}

void
nc_gen_copy(struct nc_gen *g)
{
   if (!g->num_objects)
      return;
   const struct nc_object *target = pick_object(g), *source = pick_object(g);
   if (source == target)
      source = &g->objects[(target - g->objects + 1) % g->num_objects];
   struct lvalue to = root_of(g, target), from = root_of(g, source);
   if (target->bare_type != source->bare_type || !target->writable ||
       (!target->var && may_overlap(target, source)) ||
       (source->solid && nc_one_in(g->stream, 4))) {
      to = !is_leaf(&to) && nc_one_in(g->stream, 4) ? descend(g, to) : to;
      from = !is_leaf(&from) && nc_one_in(g->stream, 4) ? descend(g, from) : from;
      copy_bytes(g, to, from);
   } else {
      while (!is_leaf(&to) && nc_one_in(g->stream, target == source ? 1 : 3)) {
         const bool members = glsl_type_is_struct(to.deref->type);
         const unsigned member = nc_choose(g->stream, glsl_get_length(to.deref->type));
         to = members ? member_of(g, to, member) : element_of(g, to);
         from = members ? member_of(g, from, member) : element_of(g, from);
      }
      copy_parts(g, to, from, nc_choose(g->stream, 4));
      if (source->writable && nc_one_in(g->stream, 4)) /* and back */
         copy_parts(g, from, to, nc_choose(g->stream, 2));
   }

   /* What a pass knows of the copy must not outlive a change to either side. */
   if (nc_one_in(g->stream, 2)) {
      const struct lvalue leaf = pick_leaf(g, nc_one_in(g->stream, 2) ? source : target);
      interfere(g, &leaf);
   }
   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--) {
      const struct lvalue leaf = pick_leaf(g, target);
      load(g, &leaf);
   }
}
