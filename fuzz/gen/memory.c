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
   unsigned size, alignment;
   const struct glsl_type *laid_out = glsl_get_explicit_type_for_size_align(
      lvalue.deref->type, glsl_get_cl_type_size_align, &size, &alignment);
   const unsigned offset = glsl_get_struct_field_offset(laid_out, member);
   lvalue.align = nir_combined_align(lvalue.align, offset % lvalue.align);
   lvalue.deref = nir_build_deref_struct(&g->b, lvalue.deref, member);
   return lvalue;
}

/* Chooses among `count` elements of `stride` bytes, and lowers the lvalue's alignment to suit. */
static nir_def *
pick_index(struct nc_gen *g, struct lvalue *lvalue, unsigned count, unsigned stride)
{
   const unsigned bit_size = lvalue->deref->def.bit_size;
   const bool indirect = count > 1 && nc_one_in(g->stream, 3);
   const unsigned index = indirect ? 1 : nc_choose(g->stream, count);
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
   return lvalue;
}

static bool
is_leaf(const struct lvalue *lvalue)
{
   return glsl_type_is_vector_or_scalar(lvalue->deref->type);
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
cast_to(struct nc_gen *g, struct lvalue lvalue, const struct glsl_type *type, nir_variable_mode modes)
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

static struct lvalue
reinterpret(struct nc_gen *g, struct lvalue lvalue)
{
   const unsigned size = size_of(&lvalue);
   const struct glsl_type *type = nc_gen_vector_type(g, 1u << util_logbase2(size));
   lvalue = cast_to(g, lvalue, type, lvalue.deref->modes);
   if (nc_one_in(g->stream, 2)) {
      nir_def *index = pick_index(g, &lvalue, size / size_of(&lvalue), size_of(&lvalue));
      lvalue.deref = nir_build_deref_ptr_as_array(&g->b, lvalue.deref, index);
   }
   return lvalue;
}

static struct lvalue
pick_leaf(struct nc_gen *g, const struct nc_object *object)
{
   struct lvalue lvalue = root_of(g, object);
   const bool pun = object->solid && nc_one_in(g->stream, 3);
   while (!is_leaf(&lvalue) && !(pun && !nc_one_in(g->stream, 2)))
      lvalue = descend(g, lvalue);
   if (pun)
      return reinterpret(g, lvalue);
   return glsl_type_is_vector(lvalue.deref->type) && nc_one_in(g->stream, 6) ? element_of(g, lvalue)
                                                                            : lvalue;
}

/* A generic pointer to the lvalue or, as only the inputs can tell, to another. */
static struct lvalue
make_generic(struct nc_gen *g, struct lvalue lvalue)
{
   nir_builder *b = &g->b;
   const struct glsl_type *type = lvalue.deref->type;
   g->uses_generic_pointers = true;
   lvalue = cast_to(g, lvalue, type, nir_var_mem_generic);

   const struct nc_object *other = pick_object(g);
   if (!other->solid || !other->writable || !(other->mode & nir_var_mem_generic) ||
       glsl_get_cl_size(other->type) < size_of(&lvalue))
      return lvalue;
   const struct lvalue second = cast_to(g, root_of(g, other), type, nir_var_mem_generic);
   nir_def *either = nir_bcsel(b, nc_gen_exact(g, 1, 1), &lvalue.deref->def, &second.deref->def);
   lvalue.align = MIN2(lvalue.align, second.align);
   lvalue.deref = nir_build_deref_cast_with_alignment(b, either, nir_var_mem_generic, type,
                                                     size_of(&lvalue), lvalue.align, 0);
   return lvalue;
}

static void
keep_integer(struct nc_gen *g, nir_def *def)
{
   nc_gen_keep(g, (struct nc_operand){def, nir_type_int, false});
}

static enum gl_access_qualifier
pick_access(struct nc_gen *g)
{
   return nc_one_in(g->stream, 24) ? ACCESS_VOLATILE : 0;
}

static void
load(struct nc_gen *g, const struct lvalue *lvalue)
{
   keep_integer(g, nir_load_deref_with_access(&g->b, lvalue->deref, pick_access(g)));
}

static void
store(struct nc_gen *g, const struct lvalue *lvalue)
{
   const struct glsl_type *type = lvalue->deref->type;
   const unsigned width = glsl_get_vector_elements(type), bit_size = glsl_get_bit_size(type);
   unsigned mask = nir_component_mask(width);
   if (nc_one_in(g->stream, 2))
      mask = MAX2((nc_choose(g->stream, mask) + 1) >> nc_choose(g->stream, width), 1);
   nir_def *value = nc_one_in(g->stream, 4) ? nc_gen_constant(g, nir_type_int, bit_size, width)
                                            : nc_gen_exact(g, bit_size, width);
   nir_store_deref_with_access(&g->b, lvalue->deref, value, mask, pick_access(g));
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

static void
atomic(struct nc_gen *g, const struct lvalue *lvalue)
{
   static const nir_atomic_op ops[] = {
      nir_atomic_op_iadd, nir_atomic_op_imin,    nir_atomic_op_umin, nir_atomic_op_imax,
      nir_atomic_op_umax, nir_atomic_op_iand,    nir_atomic_op_ior,  nir_atomic_op_ixor,
      nir_atomic_op_xchg, nir_atomic_op_cmpxchg,
   };
   const nir_atomic_op op = nc_pick(g->stream, ops);
   const unsigned bit_size = glsl_get_bit_size(lvalue->deref->type);
   nir_def *pointer = &lvalue->deref->def, *operand = nc_gen_exact(g, bit_size, 1);
   nir_def *old = op == nir_atomic_op_cmpxchg
                     ? nir_deref_atomic_swap(&g->b, bit_size, pointer, operand,
                                             nc_gen_exact(g, bit_size, 1), .atomic_op = op)
                     : nir_deref_atomic(&g->b, bit_size, pointer, operand, .atomic_op = op);
   if (!nc_one_in(g->stream, 4))
      keep_integer(g, old);
}

/* memcpy with a size of its own choosing, between objects that cannot overlap. */
static void
copy_bytes(struct nc_gen *g, struct lvalue to, struct lvalue from)
{
   if (!to.object->writable || !from.object->solid || to.object == from.object ||
       (!to.object->var && to.object->mode == from.object->mode))
      return;

   const unsigned most = MIN2(size_of(&to), size_of(&from));
   const unsigned how = nc_choose(g->stream, 6);
   nir_def *size = how == 5 ? nc_gen_index(g, MIN2(most, 8) + 1, g->input->bit_size)
                            : nir_imm_intN_t(&g->b, how < 3 ? most : 1 + nc_choose(g->stream, most),
                                             g->input->bit_size);
   if (nc_one_in(g->stream, 2)) {
      to = cast_to(g, to, glsl_uint8_t_type(), to.deref->modes);
      from = cast_to(g, from, glsl_uint8_t_type(), from.deref->modes);
   }
   nir_memcpy_deref(&g->b, to.deref, from.deref, size);
}

static void
touch(struct nc_gen *g, const struct lvalue *lvalue)
{
   const unsigned what = nc_choose(g->stream, 8);
   if (what == 7)
      copy_bytes(g, root_of(g, pick_object(g)), *lvalue);
   else if (what < 2 || !lvalue->object->writable)
      load(g, lvalue);
   else if (what >= 5 && can_be_atomic(g, lvalue))
      atomic(g, lvalue);
   else
      store(g, lvalue);
}

void
nc_gen_access(struct nc_gen *g)
{
   if (!g->num_objects)
      return;
   const struct nc_object *object = pick_object(g);
   struct lvalue lvalue = pick_leaf(g, object);
   if (object->solid && size_of(&lvalue) >= 4 && nc_one_in(g->stream, 4))
      lvalue = cast_to(g, lvalue, glsl_uint_type(), lvalue.deref->modes);
   if (g->target->caps.generic_pointers && g->target->caps.address_bits == 64 &&
       (object->mode & nir_var_mem_generic) && nc_one_in(g->stream, 10))
      lvalue = make_generic(g, lvalue);

   for (unsigned count = 1 + nc_choose(g->stream, 4); count; count--) {
      const struct lvalue other = nc_one_in(g->stream, 4) ? pick_leaf(g, object) : lvalue;
      touch(g, &other);
   }
   if (object->var && !nc_one_in(g->stream, 3))
      load(g, &lvalue);
}

/* Small accesses side by side from one base, perhaps with gaps, overlaps and changes of size. */
void
nc_gen_neighbours(struct nc_gen *g)
{
   const struct nc_object *object = g->num_objects ? pick_object(g) : NULL;
   if (!object || !object->solid)
      return;

   nir_builder *b = &g->b;
   const struct lvalue root = root_of(g, object);
   const struct lvalue bytes = cast_to(g, root, glsl_uint8_t_type(), root.deref->modes);
   const unsigned size = size_of(&root), bit_size = root.deref->def.bit_size;
   const unsigned stride =
      size >= 32 && nc_one_in(g->stream, 2) ? 4u << nc_choose(g->stream, 3) : 0;
   nir_def *base = stride ? nir_imul_imm(b, nc_gen_index(g, 2, bit_size), stride)
                          : nir_imm_intN_t(b, 0, bit_size);

   const bool writes = object->writable && nc_one_in(g->stream, 2);
   const struct glsl_type *type = nc_gen_vector_type(g, 16);
   unsigned offset = nc_one_in(g->stream, 3) ? nc_choose(g->stream, 9) : 0;
   for (unsigned count = 2 + nc_choose(g->stream, 4); count; count--) {
      const unsigned lane = glsl_get_bit_size(type) / 8;
      offset = nc_one_in(g->stream, 8) ? offset : align(offset, lane);
      if (stride + offset + glsl_get_cl_size(type) > size)
         return;

      struct lvalue lvalue = bytes;
      lvalue.deref = nir_build_deref_ptr_as_array(b, bytes.deref, nir_iadd_imm(b, base, offset));
      lvalue.align = nir_combined_align(lvalue.align, (offset | stride) % lvalue.align);
      lvalue = cast_to(g, lvalue, type, lvalue.deref->modes);
      (writes != (object->writable && nc_one_in(g->stream, 8)) ? store : load)(g, &lvalue);

      offset += nc_one_in(g->stream, 5) ? lane * nc_choose(g->stream, 4)
                                        : lane * glsl_get_vector_elements(type);
      if (nc_one_in(g->stream, 4))
         type = nc_gen_vector_type(g, 16);
   }
}

static void
copy_elements(struct nc_gen *g, nir_deref_instr *to, nir_deref_instr *from)
{
   nir_builder *b = &g->b;
   for (unsigned i = 0; i < glsl_get_length(to->type); i++) {
      nir_deref_instr *source = nir_build_deref_array_imm(b, from, i);
      nir_deref_instr *destination = nir_build_deref_array_imm(b, to, i);
      if (glsl_type_is_vector_or_scalar(source->type))
         nir_store_deref(b, destination, nir_load_deref(b, source), ~0u);
      else
         nir_copy_deref(b, destination, source);
   }
}

void
nc_gen_copy(struct nc_gen *g)
{
   if (!g->num_objects)
      return;
   const struct nc_object *target = pick_object(g), *source = pick_object(g);
   struct lvalue to = root_of(g, target), from = root_of(g, source);
   const bool may_overlap = !target->var && target->mode == source->mode;
   if (target->bare_type != source->bare_type || may_overlap || !target->writable ||
       nc_one_in(g->stream, 4)) {
      to = !is_leaf(&to) && nc_one_in(g->stream, 4) ? descend(g, to) : to;
      from = !is_leaf(&from) && nc_one_in(g->stream, 4) ? descend(g, from) : from;
      copy_bytes(g, to, from);
   } else {
      while (!is_leaf(&to) && nc_one_in(g->stream, 3)) {
         const bool members = glsl_type_is_struct(to.deref->type);
         const unsigned member = nc_choose(g->stream, glsl_get_length(to.deref->type));
         to = members ? member_of(g, to, member) : element_of(g, to);
         from = members ? member_of(g, from, member) : element_of(g, from);
      }
      if (glsl_type_is_array(to.deref->type) && nc_one_in(g->stream, 2))
         copy_elements(g, to.deref, from.deref);
      else
         nir_copy_deref(&g->b, to.deref, from.deref);
   }

   for (unsigned count = target->var ? 1 + nc_choose(g->stream, 3) : 0; count; count--) {
      const struct lvalue leaf = pick_leaf(g, target);
      load(g, &leaf);
   }
}
