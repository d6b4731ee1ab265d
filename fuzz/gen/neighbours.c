/* SPDX-License-Identifier: MIT */

/* Small accesses side by side from one base, with gaps, overlaps and changes of size; and between
 * them what may keep a pass from joining or moving them. Each offset is spelled in one of the ways
 * that passes take apart.
 */

#include "fuzz/gen/arguments.h"

#define OWN_SHARED_BYTES 64

/* Bytes that the invocation may access at will. */
struct window {
   const struct nc_object *object; /* or NULL, for lowered access */
   nir_variable_mode mode;
   nir_def *block; /* the index of a buffer, or the address of global memory */
   nir_def *start; /* or NULL, for zero */
   unsigned base, size, align;
   enum gl_access_qualifier access;
   bool writable;
};

/* An offset in a window is `index * stride` and a constant. */
struct cursor {
   nir_def *index; /* 0 or 1; NULL if the stride is 0 */
   unsigned stride;
   nir_def *sum; /* all but the constant, or NULL */
   unsigned spelling;
   bool unbounded; /* it includes an argument that other launches set to anything */
};

void
nc_gen_fill_own_shared(struct nc_gen *g)
{
   g->has_own_shared = true;
   g->b.shader->info.shared_size = g->invocations * OWN_SHARED_BYTES;
   if (nc_source_mentions(g->favoured, "nir_zero_initialize_shared_memory ") &&
       nc_one_in(g->stream, 2)) {
      g->b.shader->info.zero_initialize_shared_memory = true;
      return;
   }
   const struct nc_place place = {.mode = nir_var_mem_shared,
                                  .offset = nir_imul_imm(&g->b, g->invocation, OWN_SHARED_BYTES),
                                  .align_mul = OWN_SHARED_BYTES};
   nc_gen_store(g, &place, nc_gen_input(g, nir_type_int, 32, OWN_SHARED_BYTES / 4), 0xffff);
}

static struct window
buffer_window(struct nc_gen *g, nir_variable_mode mode)
{
   nir_builder *b = &g->b;
   struct window w = {.mode = mode, .size = 128, .align = 128, .writable = mode != nir_var_mem_ubo};
   w.size = w.writable ? w.size : NC_GEN_MEMORY_BYTES;
   w.start = w.writable ? nc_gen_own_offset(g) : NULL;
   if (mode == nir_var_mem_global) {
      w.block = nc_gen_memory_address(g, nc_one_in(g->stream, 3));
      return w;
   }

   const enum nc_gen_ssbo_slot slot = nc_choose(g->stream, NC_GEN_NUM_SLOTS);
   w.block = nc_gen_block_index(g, mode, slot);
   if (w.writable && slot == NC_GEN_SLOT_RESTRICTED) {
      w.access = nc_gen_slot_access(g, slot);
      w.writable = !g->other_is_read_only;
   } else if (nc_one_in(g->stream, 4)) {
      /* One of two buffers, as only a run can tell. There is only one UBO. */
      const bool uniform = nc_one_in(g->stream, 2);
      nir_def *which = uniform ? nc_gen_uniform(g, nir_type_bool, 1, 1) : nc_gen_exact(g, 1, 1);
      w.block = nir_bcsel(b, which, w.block, nc_gen_block_index(g, mode, NC_GEN_SLOT_MEMORY));
      w.access = !uniform || nc_one_in(g->stream, 2) ? ACCESS_NON_UNIFORM : 0;
   }
   return w;
}

static struct window
lowered_window(struct nc_gen *g, nir_variable_mode mode)
{
   if (mode == nir_var_mem_push_const) {
      return (struct window){.mode = mode,
                             .base = nc_gen_push_constants(g),
                             .size = NC_GEN_CONSTANT_BYTES,
                             .align = 64};
   }
   if (mode != nir_var_mem_shared)
      return buffer_window(g, mode);
   return (struct window){.mode = mode,
                          .start = nir_imul_imm(&g->b, g->invocation, OWN_SHARED_BYTES),
                          .size = OWN_SHARED_BYTES,
                          .align = OWN_SHARED_BYTES,
                          .writable = true};
}

/* Its size is 0 if there is none. With `like`, it may well overlap that one. */
static struct window
pick_window(struct nc_gen *g, const struct window *like)
{
   static const nir_variable_mode modes[] = {
      nir_var_mem_ssbo,   nir_var_mem_ssbo, nir_var_mem_global,     nir_var_mem_global,
      nir_var_mem_shared, nir_var_mem_ubo,  nir_var_mem_push_const, nir_var_mem_shared,
   };
   if (g->lowered && !(g->num_objects && nc_one_in(g->stream, 4))) {
      const nir_variable_mode mode =
         like && !like->object && !nc_one_in(g->stream, 3) ? like->mode : nc_pick(g->stream, modes);
      return lowered_window(g, mode == nir_var_mem_shared && !g->has_own_shared ? nir_var_mem_ssbo
                                                                                : mode);
   }

   const unsigned first = nc_choose(g->stream, g->num_objects);
   for (unsigned i = 0; i < g->num_objects; i++) {
      const struct nc_object *object = &g->objects[(first + i) % g->num_objects];
      if (object->solid) {
         return (struct window){.object = object,
                                .mode = object->mode,
                                .size = glsl_get_cl_size(object->type),
                                .align = object->align,
                                .access = object->access,
                                .writable = object->writable};
      }
   }
   return (struct window){0};
}

/* No bounded offset is near 2^32, so the flag is true wherever it is set. */
static nir_def *
add_offsets(struct nc_gen *g, const struct cursor *c, nir_def *x, nir_def *y)
{
   if (!x || !y)
      return x ? x : y;
   nir_def *sum = nc_one_in(g->stream, 4) ? nir_iadd(&g->b, y, x) : nir_iadd(&g->b, x, y);
   nir_instr *instr = nir_def_instr(sum);
   if (instr->type == nir_instr_type_alu)
      nir_instr_as_alu(instr)->no_unsigned_wrap = !c->unbounded && nc_one_in(g->stream, 3);
   return sum;
}

static nir_def *
scale(struct nc_gen *g, nir_def *index, unsigned stride)
{
   nir_builder *b = &g->b;
   if (util_is_power_of_two_nonzero(stride) && nc_one_in(g->stream, 2))
      return nir_ishl_imm(b, index, util_logbase2(stride));
   nir_def *factor = nir_imm_int(b, stride);
   return !g->portable && nc_one_in(g->stream, 8) ? nir_amul(b, index, factor)
                                                  : nir_imul(b, index, factor);
}

static struct cursor
start_cursor(struct nc_gen *g, const struct window *w)
{
   static const unsigned strides[] = {4, 8, 16, 16, 12, 2, 1, 32};
   struct cursor c = {.sum = w->start, .spelling = nc_choose(g->stream, 8)};
   const unsigned stride = nc_pick(g->stream, strides);
   if (w->size >= 2 * stride + 8 && nc_one_in(g->stream, 2)) {
      c.stride = stride;
      c.index = nc_gen_index(g, 2, 32);
      c.sum = add_offsets(g, &c, w->start, scale(g, c.index, stride));
   } else if ((w->mode & (nir_var_mem_ssbo | nir_var_mem_ubo)) && nc_one_in(g->stream, 3)) {
      c.unbounded = true;
      c.sum = add_offsets(g, &c, w->start, g->zero);
   }
   return c;
}

static nir_def *
spell_offset(struct nc_gen *g, const struct window *w, const struct cursor *c, unsigned constant)
{
   nir_builder *b = &g->b;
   if (!c->sum || !constant)
      return c->sum ? c->sum : nir_imm_int(b, constant);

   const unsigned spelling = nc_one_in(g->stream, 8) ? nc_choose(g->stream, 8) : c->spelling;
   if (spelling == 1) { /* in two steps */
      const unsigned part = nc_choose(g->stream, constant + 1);
      nir_def *near = add_offsets(g, c, c->sum, nir_imm_int(b, part));
      return add_offsets(g, c, near, nir_imm_int(b, constant - part));
   }
   if (spelling == 2) /* from further on, so the second sum wraps */
      return nir_iadd(b, nir_iadd_imm(b, c->sum, 64), nir_imm_int(b, (int)constant - 64));
   if (spelling == 3 && c->index) { /* as an element of an array */
      nir_def *index = add_offsets(g, c, c->index, nir_imm_int(b, constant / c->stride));
      nir_def *element = add_offsets(g, c, w->start, scale(g, index, c->stride));
      return nir_iadd_imm(b, element, constant % c->stride);
   }
   if (spelling == 4 && constant < nir_combined_align(w->align, c->stride % w->align))
      return nir_ior_imm(b, c->sum, constant);
   return add_offsets(g, c, c->sum, nir_imm_int(b, constant));
}

static nir_deref_instr *
pointer_into(struct nc_gen *g, const struct window *w, nir_def *offset,
             const struct glsl_type *type, const struct nc_place *claim)
{
   nir_builder *b = &g->b;
   nir_deref_instr *root = nc_gen_root(g, w->object);
   nir_deref_instr *bytes = nir_build_deref_cast(b, &root->def, w->mode, glsl_uint8_t_type(), 1);
   bytes = nir_build_deref_ptr_as_array(b, bytes, nir_u2uN(b, offset, root->def.bit_size));
   return nir_build_deref_cast_with_alignment(b, &bytes->def, w->mode, type, glsl_get_cl_size(type),
                                              claim->align_mul, claim->align_offset);
}

static struct nc_place
place_at(struct nc_gen *g, const struct window *w, const struct cursor *c, unsigned constant,
         const struct glsl_type *type)
{
   nir_builder *b = &g->b;
   struct nc_place place = {.mode = w->mode, .base = w->base};
   place.access = nc_gen_qualifiers(g, w->mode, w->access);
   place.align_mul = nir_combined_align(w->align, c->stride % w->align);
   if (nc_one_in(g->stream, 4))
      place.align_mul = MIN2(place.align_mul, glsl_get_bit_size(type) / 8);
   place.align_offset = constant % place.align_mul;

   const bool has_base = !w->object && (w->mode & (nir_var_mem_shared | nir_var_mem_push_const));
   const unsigned in_base = has_base && nc_one_in(g->stream, 3) ? constant : 0;
   place.base += in_base;
   place.range = w->size - in_base;
   if (w->mode == nir_var_mem_ubo && !c->unbounded && nc_one_in(g->stream, 2)) {
      place.range_base = constant;
      place.range = c->stride + glsl_get_vector_elements(type) * glsl_get_bit_size(type) / 8;
   } else if (w->mode == nir_var_mem_ubo && (c->unbounded || nc_one_in(g->stream, 2))) {
      place.range = ~0u;
   }

   if (w->object) {
      place.deref = pointer_into(g, w, spell_offset(g, w, c, constant), type, &place);
   } else if (w->mode != nir_var_mem_global) {
      place.block = w->block;
      place.offset = spell_offset(g, w, c, constant - in_base);
   } else {
      const unsigned outside = c->spelling >= 5 ? constant : 0;
      nir_def *offset = spell_offset(g, w, c, constant - outside);
      offset = (c->spelling == 7 ? nir_i2iN : nir_u2uN)(b, offset, w->block->bit_size);
      place.offset = nir_iadd_imm(b, nir_iadd(b, w->block, offset), outside);
   }
   return place;
}

/* Returns false if it does not fit. */
static bool
access_at(struct nc_gen *g, const struct window *w, const struct cursor *c, unsigned offset,
          const struct glsl_type *type, bool writes)
{
   const unsigned width = glsl_get_vector_elements(type), bit_size = glsl_get_bit_size(type);
   if (c->stride + offset + glsl_get_cl_size(type) > w->size)
      return false;

   const struct nc_place place = place_at(g, w, c, offset, type);
   const bool may_be_atomic =
      (type == glsl_uint_type() ||
       (type == glsl_uint64_t_type() && g->target->caps.int64_atomics)) &&
      nir_combined_align(place.align_mul, place.align_offset) >= bit_size / 8 &&
      (w->mode & (nir_var_mem_global | nir_var_mem_ssbo | nir_var_mem_shared));
   if (!writes || !w->writable)
      nc_gen_keep_exact(g, nc_gen_load(g, &place, width, bit_size));
   else if (may_be_atomic &&
            nc_one_in(g->stream, nc_source_mentions(g->favoured, "atomic_op") ? 2 : 4))
      nc_gen_any_atomic(g, &place, bit_size);
   else
      nc_gen_any_store(g, &place, width, bit_size);
   return true;
}

/* Another access near `offset`, by a way that a pass cannot compare with the others; or a fence. */
static void
interfere(struct nc_gen *g, const struct window *w, unsigned offset)
{
   if (nc_one_in(g->stream, 4)) {
      nc_gen_fence(g);
      return;
   }
   const struct window other = nc_one_in(g->stream, 2) ? pick_window(g, w) : *w;
   const struct cursor c = start_cursor(g, &other);
   const struct glsl_type *type =
      nc_one_in(g->stream, 2) ? glsl_uint_type() : nc_gen_vector_type(g, 16);
   const unsigned back = nc_choose(g->stream, MIN2(offset, 12) + 1);
   if (other.size)
      access_at(g, &other, &c, ROUND_DOWN_TO(offset - back, glsl_get_bit_size(type) / 8), type,
                !nc_one_in(g->stream, 3));
}

static void
buffer_size(struct nc_gen *g, const struct window *w)
{
   nir_intrinsic_instr *size = nir_intrinsic_instr_create(g->b.shader, nir_intrinsic_get_ssbo_size);
   size->src[0] = nir_src_for_ssa(w->block);
   nir_intrinsic_set_access(size, w->access & ACCESS_NON_UNIFORM);
   nir_def_init(&size->instr, &size->def, 1, 32);
   nir_builder_instr_insert(&g->b, &size->instr);
   nc_gen_keep_exact(g, &size->def);
}

/* `if (i < n) x = a[i]`, where `i` may be far out of bounds. */
static void
guarded_load(struct nc_gen *g, const struct window *w)
{
   nir_builder *b = &g->b;
   nir_def *index = nc_gen_exact(g, 32, 1), *otherwise = nc_gen_exact(g, 32, 1);
   if (nc_one_in(g->stream, 2))
      index = nir_iadd_imm(b, g->invocation, -2);
   const bool hoisted = nc_one_in(g->stream, 2);
   struct cursor c = {.index = index, .stride = 4, .unbounded = true};
   if (hoisted)
      c.sum = add_offsets(g, &c, w->start, scale(g, index, 4));

   nir_push_if(b, nir_ult_imm(b, index, w->size / 4));
   if (!hoisted)
      c.sum = add_offsets(g, &c, w->start, scale(g, index, 4));
   const struct nc_place place = place_at(g, w, &c, 0, glsl_uint_type());
   nir_def *loaded = nc_gen_load(g, &place, 1, 32);
   nir_pop_if(b, NULL);
   nc_gen_keep_exact(g, nir_if_phi(b, loaded, otherwise));
}

/* Invocations of a pair access one offset, each in a buffer of its own. Only they use its word. */
static void
access_either_buffer(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const unsigned bytes = align(2 * g->invocations, 16);
   if (g->common_used + bytes > NC_GEN_COMMON_BYTES)
      return;
   nir_def *start = nir_iadd_imm(b, nc_gen_common_offset(g), g->common_used);
   g->common_used += bytes;

   nir_def *first = nc_gen_block_index(g, nir_var_mem_ssbo, NC_GEN_SLOT_SSBO);
   nir_def *second = nc_gen_block_index(g, nir_var_mem_ssbo, NC_GEN_SLOT_MEMORY);
   const struct nc_place place = {
      .mode = nir_var_mem_ssbo,
      .block = nir_bcsel(b, nir_test_mask(b, g->invocation, 1), first, second),
      .offset = nir_iadd(b, start, nir_imul_imm(b, nir_ushr_imm(b, g->invocation, 1), 4)),
      .align_mul = 4,
      .access = ACCESS_NON_UNIFORM,
   };
   if (nc_one_in(g->stream, 2))
      nc_gen_any_store(g, &place, 1, 32);
   else
      nc_gen_any_atomic(g, &place, 32);
   nc_gen_keep_exact(g, nc_gen_load(g, &place, 1, 32));
}

void
nc_gen_neighbours(struct nc_gen *g)
{
   struct window w = g->in_helper ? (struct window){0} : pick_window(g, NULL);
   if (!w.size)
      return;
   w.access = nc_gen_qualifiers(g, w.mode, w.access);
   if (w.mode == nir_var_mem_ssbo && !w.object && nc_one_in(g->stream, 8))
      buffer_size(g, &w);
   if (!w.object && nc_source_mentions(g->favoured, "ACCESS_NON_UNIFORM") &&
       nc_one_in(g->stream, 6))
      access_either_buffer(g);
   if (w.size >= 4 && nc_one_in(g->stream, 8)) {
      guarded_load(g, &w);
      return;
   }

   const struct cursor c = start_cursor(g, &w);
   const bool writes = nc_one_in(g->stream, 2), backward = nc_one_in(g->stream, 4);
   const unsigned spacing = nc_one_in(g->stream, 5) ? 2 + nc_choose(g->stream, 2) : 1;
   const unsigned other_kind_one_in = nc_one_in(g->stream, 3) ? 2 : 12;
   const struct glsl_type *type = nc_one_in(g->stream, 4)
                                     ? glsl_uint_type()
                                     : nc_gen_vector_type(g, nc_one_in(g->stream, 8) ? 64 : 16);
   int offset = nc_one_in(g->stream, 3) ? (int)nc_choose(g->stream, 17) : 0;
   if (backward) /* from the middle, or from the window's last bytes */
      offset = nc_one_in(g->stream, 2) ? (int)(w.size - c.stride - glsl_get_cl_size(type))
                                       : offset + (int)MIN2(w.size / 2, 32);

   for (unsigned count = 2 + nc_choose(g->stream, 5); count && offset >= 0; count--) {
      const int lane = (int)glsl_get_bit_size(type) / 8;
      offset = nc_one_in(g->stream, 12) ? offset : offset / lane * lane;
      if (!access_at(g, &w, &c, offset, type, writes != nc_one_in(g->stream, other_kind_one_in)))
         break;
      if (nc_one_in(g->stream, 6))
         interfere(g, &w, offset);

      const int lanes = nc_one_in(g->stream, 4) ? (int)nc_choose(g->stream, 5)
                                                : (int)(glsl_get_vector_elements(type) * spacing);
      offset += backward ? -lane * lanes : lane * lanes;
      if (nc_one_in(g->stream, 5))
         type = nc_gen_vector_type(g, 16);
   }

   /* Only what is in a buffer is a result by itself. */
   if (writes && !(w.mode & (nir_var_mem_global | nir_var_mem_ssbo))) {
      const struct cursor whole = {.sum = w.start};
      for (unsigned at = 0; at < 48; at += 16)
         access_at(g, &w, &whole, at, w.size >= 16 ? glsl_uvec4_type() : glsl_uint_type(), false);
   }
}
