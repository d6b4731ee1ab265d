/* SPDX-License-Identifier: MIT */

/* What the invocations of a workgroup know of each other: system values, and words that they share
 * across barriers or update with atomics.
 */

#include "fuzz/gen/arguments.h"

#define ALL_MEMORY (nir_var_mem_shared | nir_var_mem_global | nir_var_mem_ssbo | nir_var_image)

static const struct system_value {
   gl_system_value value;
   uint8_t width;
   bool address_sized; /* in a kernel */
   bool only_in_kernels;
} system_values[] = {
   {SYSTEM_VALUE_LOCAL_INVOCATION_ID, 3, false, false},
   {SYSTEM_VALUE_LOCAL_INVOCATION_INDEX, 1, false, false},
   {SYSTEM_VALUE_GLOBAL_INVOCATION_ID, 3, true, false},
   {SYSTEM_VALUE_WORKGROUP_ID, 3, false, false},
   {SYSTEM_VALUE_WORKGROUP_SIZE, 3, false, false},
   {SYSTEM_VALUE_NUM_WORKGROUPS, 3, false, false},
#define NUM_PORTABLE_VALUES 6
   {SYSTEM_VALUE_GLOBAL_INVOCATION_INDEX, 1, true, true},
   {SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID, 3, true, true},
   {SYSTEM_VALUE_BASE_WORKGROUP_ID, 3, true, false},
   {SYSTEM_VALUE_WORK_DIM, 1, false, true},
   {SYSTEM_VALUE_SUBGROUP_EQ_MASK, 4, false, false},
   {SYSTEM_VALUE_SUBGROUP_SIZE, 1, false, false},
   {SYSTEM_VALUE_SUBGROUP_INVOCATION, 1, false, false},
   {SYSTEM_VALUE_SUBGROUP_ID, 1, false, false},
   {SYSTEM_VALUE_NUM_SUBGROUPS, 1, false, false},
   {SYSTEM_VALUE_SUBGROUP_LT_MASK, 4, false, false},
   {SYSTEM_VALUE_SUBGROUP_LE_MASK, 4, false, false},
   {SYSTEM_VALUE_SUBGROUP_GT_MASK, 4, false, false},
   {SYSTEM_VALUE_SUBGROUP_GE_MASK, 4, false, false},
   /* Front ends lower this one at once, so only a pass that names it gets it. */
   {SYSTEM_VALUE_GLOBAL_GROUP_SIZE, 3, true, true},
};

void
nc_gen_system_value(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const unsigned count =
      g->portable || g->quads
         ? NUM_PORTABLE_VALUES
         : ARRAY_SIZE(system_values) - !nc_source_mentions(g->favoured, "load_global_size");
   const struct system_value *row = &system_values[nc_choose(g->stream, count)];
   if (g->vulkan && row->only_in_kernels)
      row = system_values;
   const bool variable = !g->portable && !g->quads &&
                         nc_source_mentions(g->favoured, "nir_lower_system_values ") &&
                         nc_one_in(g->stream, 2);
   /* OpenCL's variables for IDs and sizes are all as wide as an address. */
   const bool wide = row->address_sized || (variable && row < system_values + NUM_PORTABLE_VALUES);
   const unsigned bit_size = wide && !g->vulkan ? g->target->caps.address_bits : 32;

   nir_def *def;
   if (variable) {
      const struct glsl_type *type =
         glsl_vector_type(glsl_get_base_type(glsl_uintN_t_type(bit_size)), row->width);
      def = nir_load_var(
         b, nir_get_variable_with_location(b->shader, nir_var_system_value, row->value, type));
   } else {
      def = nir_load_system_value(b, nir_intrinsic_from_system_value(row->value), 0, row->width,
                                  bit_size);
   }
   /* OpenCL C asks for one dimension at a time. */
   if (g->portable || nc_one_in(g->stream, 2))
      def = nir_channel(b, def, nc_choose(g->stream, def->num_components));
   nc_gen_keep_exact(g, def);
}

static void
barrier(struct nc_gen *g, mesa_scope execution, mesa_scope memory, nir_memory_semantics semantics,
        nir_variable_mode modes)
{
   nir_barrier(&g->b, .execution_scope = execution, .memory_scope = memory,
               .memory_semantics = semantics, .memory_modes = modes);
}

static mesa_scope
scope_of_at_least(struct nc_gen *g, mesa_scope least)
{
   static const mesa_scope scopes[] = {SCOPE_SUBGROUP, SCOPE_SUBGROUP, SCOPE_WORKGROUP,
                                       SCOPE_QUEUE_FAMILY, SCOPE_DEVICE};
   const mesa_scope scope = nc_pick(g->stream, scopes);
   return MAX2(scope, least);
}

static nir_variable_mode
any_modes(struct nc_gen *g)
{
   nir_variable_mode modes = 0;
   u_foreach_bit(bit, g->portable ? nir_var_mem_shared | nir_var_mem_global : ALL_MEMORY)
      modes |= nc_one_in(g->stream, 2) ? BITFIELD_BIT(bit) : 0;
   return modes;
}

/* Under Vulkan's memory model, writes are made available and then visible. */
static nir_memory_semantics
with_visibility(nir_memory_semantics semantics)
{
   return semantics | (semantics & NIR_MEMORY_RELEASE ? NIR_MEMORY_MAKE_AVAILABLE : 0) |
          (semantics & NIR_MEMORY_ACQUIRE ? NIR_MEMORY_MAKE_VISIBLE : 0);
}

/* A barrier that the kernel does not need. */
void
nc_gen_fence(struct nc_gen *g)
{
   static const nir_memory_semantics orders[] = {NIR_MEMORY_ACQ_REL, NIR_MEMORY_ACQUIRE,
                                                 NIR_MEMORY_RELEASE};
   if (g->stage)
      return;
   const bool waits = nc_gen_is_uniform(g) && nc_one_in(g->stream, 2);
   const nir_variable_mode modes = any_modes(g);
   if (g->portable) {
      barrier(g, waits ? SCOPE_WORKGROUP : SCOPE_NONE, SCOPE_WORKGROUP, NIR_MEMORY_ACQ_REL,
              modes ? modes : nir_var_mem_shared);
      return;
   }

   const mesa_scope execution = !waits                    ? SCOPE_NONE
                                : nc_one_in(g->stream, 3) ? SCOPE_SUBGROUP
                                                          : SCOPE_WORKGROUP;
   nir_memory_semantics semantics = nc_pick(g->stream, orders);
   semantics = nc_one_in(g->stream, 2) ? with_visibility(semantics) : semantics;
   if (modes)
      barrier(g, execution, scope_of_at_least(g, SCOPE_SUBGROUP), semantics, modes);
   else if (waits)
      barrier(g, execution, SCOPE_NONE, 0, 0);
}

/* Words that all the invocations of a workgroup can reach, and that no other statement uses. */
struct words {
   nir_variable_mode mode;
   nir_deref_instr *array; /* or NULL, for lowered access */
   nir_def *block, *start;
   bool coherent; /* else barriers make writes available and visible */
};

/* Their mode is 0 if there is no room. */
static struct words
allocate_words(struct nc_gen *g, unsigned count)
{
   static const nir_variable_mode modes[] = {nir_var_mem_shared, nir_var_mem_global,
                                             nir_var_mem_shared, nir_var_mem_ssbo};
   nir_builder *b = &g->b;
   struct words w = {.mode = modes[nc_choose(g->stream, g->portable ? 2 : ARRAY_SIZE(modes))]};
   w.coherent = w.mode != nir_var_mem_shared && !g->portable && nc_one_in(g->stream, 2);
   const unsigned bytes = align(4 * count, 16);
   if (g->in_helper || g->common_used + bytes > NC_GEN_COMMON_BYTES)
      return (struct words){0};

   if (w.mode == nir_var_mem_shared && g->lowered) {
      w.start = nir_imm_int(b, b->shader->info.shared_size);
      b->shader->info.shared_size += bytes;
      return w;
   }
   if (w.mode == nir_var_mem_shared) {
      const struct glsl_type *type = glsl_array_type(glsl_uint_type(), count, 0);
      w.array = nir_build_deref_var(b, nir_variable_create(b->shader, w.mode, type, "common"));
      return w;
   }

   w.start = nir_iadd_imm(b, nc_gen_common_offset(g), g->common_used);
   g->common_used += bytes;
   nir_def *pointer = NULL;
   if (w.mode == nir_var_mem_global) {
      nir_def *address = nc_gen_memory_address(g, false);
      pointer = w.start = nir_iadd(b, address, nir_u2uN(b, w.start, address->bit_size));
   } else if (g->lowered) {
      w.block = nc_gen_block_index(g, w.mode, NC_GEN_SLOT_SSBO);
   } else {
      pointer = nc_gen_buffer_pointer(g, w.mode, NC_GEN_SLOT_SSBO, w.start);
   }
   if (!g->lowered) {
      w.array = nir_build_deref_cast_with_alignment(
         b, pointer, w.mode, glsl_array_type(glsl_uint_type(), count, 4), 0, 16, 0);
   }
   return w;
}

static struct nc_place
word(struct nc_gen *g, const struct words *w, nir_def *index, unsigned further)
{
   nir_builder *b = &g->b;
   struct nc_place place = {.mode = w->mode, .access = w->coherent ? ACCESS_COHERENT : 0};
   if (w->array) {
      index = nir_u2uN(b, nir_iadd_imm(b, index, further), w->array->def.bit_size);
      place.deref = nir_build_deref_array(b, w->array, index);
      return place;
   }
   nir_def *offset = nir_u2uN(b, nir_imul_imm(b, index, 4), w->start->bit_size);
   place.offset = nir_iadd_imm(b, nir_iadd(b, w->start, offset), 4ull * further);
   place.block = w->block;
   place.align_mul = 4;
   return place;
}

static void
write_word(struct nc_gen *g, const struct words *w, nir_def *index, unsigned further,
           nir_def *value)
{
   const struct nc_place place = word(g, w, index, further);
   nc_gen_store(g, &place, value, 1);
}

static nir_def *
read_word(struct nc_gen *g, const struct words *w, nir_def *index, unsigned further)
{
   const struct nc_place place = word(g, w, index, further);
   return nc_gen_load(g, &place, 1, 32);
}

static nir_memory_semantics
semantics_for(const struct nc_gen *g, const struct words *w, nir_memory_semantics order)
{
   return w->coherent || g->portable ? order : with_visibility(order);
}

/* Orders every access to the words within `scope`: with one barrier, or with its parts. */
static void
synchronize(struct nc_gen *g, const struct words *w, mesa_scope scope)
{
   const nir_variable_mode modes = w->mode | (nc_one_in(g->stream, 2) ? any_modes(g) : 0);
   const mesa_scope memory = g->portable ? scope : scope_of_at_least(g, scope);
   const unsigned form = g->portable ? 0 : nc_choose(g->stream, 6);
   if (nc_one_in(g->stream, 6))
      nc_gen_fence(g);
   if (form < 4) {
      barrier(g, scope, memory, semantics_for(g, w, NIR_MEMORY_ACQ_REL), modes);
   } else {
      barrier(g, SCOPE_NONE, memory, semantics_for(g, w, NIR_MEMORY_RELEASE), modes);
      if (form == 4)
         barrier(g, scope, SCOPE_NONE, 0, 0);
      barrier(g, form == 4 ? SCOPE_NONE : scope, memory, semantics_for(g, w, NIR_MEMORY_ACQUIRE),
              modes);
   }
   if (nc_one_in(g->stream, 6))
      nc_gen_fence(g);
}

/* Between two barriers, each of the two words has one user: its owner, or the partner. A word that
 * is only read may be read by address, so that nothing but a barrier keeps the stores round it
 * apart.
 */
static void
exchange_words(struct nc_gen *g, const struct words *w, nir_def *own, nir_def *partner)
{
   struct words by_address = *w;
   if (w->mode == nir_var_mem_global && !g->portable && nc_one_in(g->stream, 2))
      by_address.array = NULL;
   nir_def *whose[2];
   bool only_read[2];
   for (unsigned i = 0; i < 2; i++) {
      whose[i] = nc_one_in(g->stream, 2) ? partner : own;
      only_read[i] = nc_one_in(g->stream, 3);
   }
   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--) {
      const unsigned i = nc_choose(g->stream, 2);
      if (!only_read[i] && !nc_one_in(g->stream, 3))
         write_word(g, w, whose[i], i, nc_gen_exact(g, 32, 1));
      else
         nc_gen_keep_exact(g, read_word(g, only_read[i] ? &by_address : w, whose[i], i));
   }
}

/* Each invocation writes two words, and after a barrier reads or overwrites another's. Accesses to
 * one word, or to neighbours, stand on both sides of each barrier.
 */
void
nc_gen_communication(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const struct words w =
      nc_gen_is_uniform(g) ? allocate_words(g, 2 * g->invocations) : (struct words){0};
   if (!w.mode)
      return;

   /* Partners are in one quad, and so in one subgroup. */
   const mesa_scope scope =
      !g->portable && nc_one_in(g->stream, 5) ? SCOPE_SUBGROUP : SCOPE_WORKGROUP;
   const unsigned reach = scope == SCOPE_SUBGROUP ? 4 : g->invocations;
   nir_def *own = nir_imul_imm(b, g->invocation, 2);
   nir_def *partner = nir_ixor(b, own, nir_imm_int(b, 2 + 2 * nc_choose(g->stream, reach - 1)));
   for (unsigned i = 0; i < 2; i++)
      write_word(g, &w, own, i, nc_gen_exact(g, 32, 1));

   for (unsigned rounds = 1 + nc_choose(g->stream, 3); rounds; rounds--) {
      synchronize(g, &w, scope);
      exchange_words(g, &w, own, partner);
      if (nc_one_in(g->stream, 4))
         nc_gen_statement(g);
      /* That statement may have ended some invocations. */
      if (!nc_gen_is_uniform(g))
         return;
   }
   synchronize(g, &w, scope);
   for (unsigned i = 0; i < 2; i++)
      nc_gen_keep_exact(g, read_word(g, &w, nc_one_in(g->stream, 2) ? partner : own, i));
   if (g->loop_depth)
      synchronize(g, &w, scope);
}

/* A condition that some invocations meet, often only one. */
static nir_def *
participates(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const bool subgroups = !g->portable && !g->divergent_loops && !g->exited;
   switch (nc_choose(g->stream, subgroups ? 6 : 3)) {
   case 1:
      return nir_ieq_imm(b, g->invocation, nc_choose(g->stream, 4));
   case 2: {
      nir_def *id = nir_load_local_invocation_id(b), *x = nir_channel(b, id, 0);
      nir_def *y = nir_channel(b, id, 1), *z = nir_channel(b, id, 2);
      nir_def *first = nir_ieq_imm(b, nir_iadd(b, x, nir_ishl_imm(b, y, 3)), 0);
      return nc_one_in(g->stream, 2) ? nir_iand(b, first, nir_ieq_imm(b, z, 0)) : first;
   }
   case 3:
      return nir_elect(b, 1);
   case 4:
      return nir_ieq_imm(b, nir_load_subgroup_invocation(b), nc_choose(g->stream, 2));
   case 5:
      return nc_gen_own_bit(
         g, nir_imm_ivec4(b, 1 + (int)nc_choose(g->stream, 4), nc_one_in(g->stream, 4), 0, 0));
   default:
      return nc_gen_exact(g, 1, 1);
   }
}

/* Updates that give the same total in any order. */
static void
accumulate(struct nc_gen *g, const struct words *w)
{
   static const nir_atomic_op ops[] = {
      nir_atomic_op_iadd, nir_atomic_op_umax, nir_atomic_op_ixor, nir_atomic_op_iand,
      nir_atomic_op_iadd, nir_atomic_op_ior,  nir_atomic_op_imin, nir_atomic_op_imax,
      nir_atomic_op_umin, nir_atomic_op_xchg,
   };
   const nir_atomic_op op = nc_pick(g->stream, ops);
   /* The first two words may count as one. A variable is not aligned for that. */
   const bool wide = g->target->caps.int64_atomics &&
                     !(w->array && w->mode == nir_var_mem_shared) && nc_one_in(g->stream, 3);
   const unsigned bit_size = wide ? 64 : 32;
   nir_def *operand = op == nir_atomic_op_xchg ? nc_gen_uniform(g, nir_type_int, bit_size, 1)
                                               : nc_gen_atomic_operand(g, op, bit_size);
   const bool ordered = !g->portable && nc_one_in(g->stream, 3);
   const mesa_scope scope = scope_of_at_least(g, SCOPE_WORKGROUP);
   struct nc_place place = word(g, w, nir_imm_int(&g->b, 0), 0);
   place.align_mul = bit_size / 8;
   if (wide && place.deref) {
      place.deref = nir_build_deref_cast_with_alignment(&g->b, &w->array->def, w->mode,
                                                        glsl_uint64_t_type(), 0, 8, 0);
   }
   for (unsigned count = ordered ? 1 + nc_choose(g->stream, 3) : 1; count; count--) {
      if (ordered)
         barrier(g, SCOPE_NONE, scope, NIR_MEMORY_RELEASE, w->mode);
      nir_def *old = nc_gen_atomic(g, &place, op, operand, NULL);
      if (ordered)
         barrier(g, SCOPE_NONE, scope, NIR_MEMORY_ACQUIRE, w->mode);
      if (ordered && g->num_objects && nc_one_in(g->stream, 4))
         nc_gen_access(g);
      /* What it saw depends on the order, so nothing is computed from that. */
      if (nc_one_in(g->stream, 4))
         nc_gen_store_result(g, old);
   }
}

/* Each invocation draws a number and marks the word of that number, so the same words are marked in
 * any order.
 */
static void
draw_ticket(struct nc_gen *g, const struct words *w)
{
   nir_builder *b = &g->b;
   const struct nc_place counter = word(g, w, nir_imm_int(b, 0), 0);
   nir_def *one = nir_imm_int(b, 1);
   if (nc_one_in(g->stream, 2)) /* as no pass can know */
      one = nir_iadd(b, one, nir_imul(b, g->zero, g->invocation));
   nir_def *ticket = nc_gen_atomic(g, &counter, nir_atomic_op_iadd, one, NULL);
   write_word(g, w, nir_iand_imm(b, ticket, g->invocations - 1), 1, nir_inot(b, ticket));
}

void
nc_gen_contended_atomic(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const struct words w = allocate_words(g, 1 + g->invocations);
   const bool shared = w.mode == nir_var_mem_shared;
   if (!w.mode || (shared && !nc_gen_is_uniform(g)))
      return;
   nir_def *first = nir_imm_int(b, 0);
   if (shared) {
      write_word(g, &w, g->invocation, 1, first);
      nir_def *initial = nc_gen_uniform(g, nir_type_int, 32, 1);
      nir_push_if(b, nir_ieq_imm(b, g->invocation, 0));
      write_word(g, &w, first, 0, initial);
      nir_pop_if(b, NULL);
      synchronize(g, &w, SCOPE_WORKGROUP);
   }

   nir_if *guard = nc_one_in(g->stream, 2) ? nir_push_if(b, participates(g)) : NULL;
   const unsigned scope = g->num_values;
   const bool divergent = g->divergent;
   g->divergent |= guard != NULL;
   (!g->loop_depth && nc_one_in(g->stream, 3) ? draw_ticket : accumulate)(g, &w);
   g->divergent = divergent;
   nc_gen_end_scope(g, scope);
   if (guard)
      nir_pop_if(b, guard);

   if (shared) {
      synchronize(g, &w, SCOPE_WORKGROUP);
      nc_gen_keep_exact(g, read_word(g, &w, first, 0));
      nc_gen_keep_exact(g, read_word(g, &w, g->invocation, 1));
      if (g->loop_depth)
         synchronize(g, &w, SCOPE_WORKGROUP);
   }
}
