/* SPDX-License-Identifier: MIT */

/* Mutations of an existing shader. Values that steer a branch or an address are left alone, so an
 * access that was in bounds stays so and a loop still ends. A mutation is one function and one row.
 */

#include "fuzz/sample.h"

#include "ir/shader.h"

#define STEERS 1 /* in nir_instr::pass_flags */

struct mutator {
   struct nc_gen g;
   nir_shader *donor;
};

static bool
add_steering(nir_src *src, void *work)
{
   nir_instr *instr = nir_def_instr(src->ssa);
   if (instr->pass_flags != STEERS)
      nc_append((struct util_dynarray *)work, nir_instr *, instr);
   instr->pass_flags = STEERS;
   return true;
}

/* The value that a store writes, or NULL for anything else. */
static nir_src *
stored_value(nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic)
      return NULL;
   nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   if (intr->intrinsic == nir_intrinsic_store_deref)
      return &intr->src[1];
   return nir_intrinsic_has_write_mask(intr) && nir_intrinsic_has_align_mul(intr) ? &intr->src[0]
                                                                                  : NULL;
}

/* Whether it writes a buffer or an output, where results go. What it keeps elsewhere may steer. */
static bool
stores_result(nir_instr *instr)
{
   if (!stored_value(instr))
      return false;
   const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   if (intr->intrinsic == nir_intrinsic_store_deref)
      return nir_deref_mode_must_be(nir_src_as_deref(intr->src[0]),
                                    nir_var_mem_global | nir_var_mem_ssbo | nir_var_shader_out);
   return intr->intrinsic == nir_intrinsic_store_global ||
          intr->intrinsic == nir_intrinsic_store_ssbo;
}

/* Their operands are chosen so that nothing rounds, as the comparison allows them no error. */
static bool
is_on_bfloats(nir_instr *instr)
{
   return !strncmp(nir_op_infos[nir_instr_as_alu(instr)->op].name, "bfdot", 5);
}

static void
mark_steering(nir_function_impl *impl)
{
   struct util_dynarray work;
   util_dynarray_init(&work, NULL);
   nir_shader_clear_pass_flags(impl->function->shader);
   nir_foreach_block(block, impl) {
      nir_if *branch = nir_block_get_following_if(block);
      if (branch)
         add_steering(&branch->condition, &work);
      nir_foreach_instr(instr, block) {
         if (stores_result(instr)) {
            nir_intrinsic_instr *store = nir_instr_as_intrinsic(instr);
            for (unsigned i = 0; i < nir_intrinsic_infos[store->intrinsic].num_srcs; i++) {
               if (&store->src[i] != stored_value(instr))
                  add_steering(&store->src[i], &work);
            }
         } else if (instr->type == nir_instr_type_alu ? is_on_bfloats(instr)
                                                      : instr->type != nir_instr_type_phi) {
            nir_foreach_src(instr, add_steering, &work);
         }
      }
   }
   while (work.size)
      nir_foreach_src(util_dynarray_pop(&work, nir_instr *), add_steering, &work);
   util_dynarray_fini(&work);
}

static struct nc_operand
value_of(nir_def *def)
{
   struct nc_operand value = {def, def->bit_size == 1 ? nir_type_bool : nir_type_int, false};
   if (nir_def_instr(def)->type == nir_instr_type_alu) {
      const nir_op op = nir_instr_as_alu(nir_def_instr(def))->op;
      value.rounded = nc_op_rounds(op);
      if (nc_gen_kind_of(nir_op_infos[op].output_type) == nir_type_float)
         value.kind = nir_type_float;
   }
   return value;
}

static bool
is_number(nir_instr *instr)
{
   if (instr->type == nir_instr_type_intrinsic) {
      const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
      return nir_intrinsic_infos[intr->intrinsic].has_dest && instr->pass_flags != STEERS &&
             (intr->intrinsic == nir_intrinsic_load_deref || nir_intrinsic_has_align_mul(intr));
   }
   /* What steers may be an address, whose value differs from one step to the next. */
   return instr->type == nir_instr_type_alu && instr->pass_flags != STEERS;
}

/* Puts the builder before `instr`, with the numbers that its block has so far in scope. */
static void
enter(struct nc_gen *g, nir_instr *instr)
{
   g->b.cursor = nir_before_instr(instr);
   nc_set_float_controls(&g->b, instr->type == nir_instr_type_alu
                                   ? nc_float_controls(nir_instr_as_alu(instr))
                                   : nir_fp_no_fast_math);
   g->num_values = 0;
   for (nir_instr *earlier = nir_block_first_instr(instr->block); earlier != instr;
        earlier = nir_instr_next(earlier)) {
      if (g->num_values == NC_GEN_MAX_VALUES / 2)
         g->num_values = 0;
      if (is_number(earlier))
         nc_gen_keep(g, value_of(nir_instr_def(earlier)));
   }
}

static bool
is_free_alu(nir_instr *instr)
{
   return instr->type == nir_instr_type_alu && instr->pass_flags != STEERS;
}

static void
read_sources(struct nc_gen *g, nir_alu_instr *alu, struct nc_operand *srcs)
{
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++)
      srcs[i] = value_of(nir_ssa_for_alu_src(&g->b, alu, i));
}

static bool
same_signature(const nir_op_info *a, const nir_op_info *b)
{
   bool same =
      a->num_inputs == b->num_inputs && a->output_size == b->output_size &&
      nc_gen_kind_of(a->output_type) == nc_gen_kind_of(b->output_type) &&
      nir_alu_type_get_type_size(a->output_type) == nir_alu_type_get_type_size(b->output_type);
   for (unsigned i = 0; same && i < a->num_inputs; i++) {
      same = a->input_sizes[i] == b->input_sizes[i] &&
             nc_gen_kind_of(a->input_types[i]) == nc_gen_kind_of(b->input_types[i]) &&
             nir_alu_type_get_type_size(a->input_types[i]) ==
                nir_alu_type_get_type_size(b->input_types[i]);
   }
   return same;
}

static void
change_opcode(struct mutator *m, nir_instr *instr)
{
   nir_alu_instr *alu = nir_instr_as_alu(instr);
   const unsigned start = nc_choose(m->g.stream, nir_num_opcodes);
   const unsigned bit_size = alu->src[alu->op == nir_op_bcsel].src.ssa->bit_size;
   for (unsigned i = 0; i < nir_num_opcodes; i++) {
      const nir_op op = (start + i) % nir_num_opcodes;
      if (op != alu->op && same_signature(&nir_op_infos[op], &nir_op_infos[alu->op]) &&
          nc_gen_allows(&m->g, op) && nc_gen_fits(&m->g, op, bit_size)) {
         struct nc_operand srcs[NIR_ALU_MAX_INPUTS];
         read_sources(&m->g, alu, srcs);
         nir_def_replace(&alu->def, nc_gen_apply(&m->g, op, srcs).def);
         return;
      }
   }
}

static bool
is_per_lane(nir_instr *instr)
{
   return is_free_alu(instr) && !nir_op_infos[nir_instr_as_alu(instr)->op].output_size;
}

/* Does the operation at another size, and converts the result back. */
static void
change_bit_size(struct mutator *m, nir_instr *instr)
{
   nir_builder *b = &m->g.b;
   nir_alu_instr *alu = nir_instr_as_alu(instr);
   const nir_op_info *info = &nir_op_infos[alu->op];
   const unsigned bit_size = 8u << nc_choose(m->g.stream, 4);
   if (alu->def.bit_size == 1 || !nc_gen_fits(&m->g, alu->op, bit_size) ||
       !nc_gen_allows(&m->g, alu->op))
      return;

   struct nc_operand srcs[NIR_ALU_MAX_INPUTS];
   read_sources(&m->g, alu, srcs);
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (!nir_alu_type_get_type_size(info->input_types[i]) && srcs[i].def->bit_size > 1)
         srcs[i].def = nir_convert_to_bit_size(b, srcs[i].def, info->input_types[i], bit_size);
   }
   nir_def *result = nc_gen_apply(&m->g, alu->op, srcs).def;
   nir_def_replace(&alu->def,
                   nir_convert_to_bit_size(b, result, nir_alu_type_get_base_type(info->output_type),
                                           alu->def.bit_size));
}

/* Does the operation on another number of components, and takes from those what was wanted. */
static void
change_width(struct mutator *m, nir_instr *instr)
{
   static const unsigned widths[] = {2, 3, 4, 8, 16};
   nir_builder *b = &m->g.b;
   nir_alu_instr *alu = nir_instr_as_alu(instr);
   const unsigned width = nc_pick(m->g.stream, widths), turn = nc_choose(m->g.stream, width);
   unsigned spread[NIR_MAX_VEC_COMPONENTS], gather[NIR_MAX_VEC_COMPONENTS];
   for (unsigned i = 0; i < NIR_MAX_VEC_COMPONENTS; i++) {
      spread[i] = i % alu->def.num_components;
      gather[i] = (i + turn) % width;
   }

   nir_def *srcs[NIR_ALU_MAX_INPUTS];
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++)
      srcs[i] = nir_swizzle(b, nir_ssa_for_alu_src(b, alu, i), spread, width);
   nir_def *wide = nir_build_alu_src_arr(b, alu->op, srcs);
   nir_def_replace(&alu->def, nir_swizzle(b, wide, gather, alu->def.num_components));
}

static void
change_constant(struct mutator *m, nir_instr *instr)
{
   nir_alu_instr *alu = nir_instr_as_alu(instr);
   const nir_op_info *info = &nir_op_infos[alu->op];
   if (!nc_gen_allows(&m->g, alu->op))
      return;
   struct nc_operand srcs[NIR_ALU_MAX_INPUTS];
   read_sources(&m->g, alu, srcs);
   const unsigned i = nc_choose(m->g.stream, info->num_inputs);
   srcs[i].def = nc_gen_constant(&m->g, nc_gen_kind_of(info->input_types[i]), srcs[i].def->bit_size,
                                 srcs[i].def->num_components);
   nir_def_replace(&alu->def, nc_gen_apply(&m->g, alu->op, srcs).def);
}

/* Just misses a pattern that asks for a certain constant, or for one value in two places. */
static void
change_source(struct mutator *m, nir_instr *instr)
{
   struct nc_gen *g = &m->g;
   nir_alu_instr *alu = nir_instr_as_alu(instr);
   const nir_op_info *info = &nir_op_infos[alu->op];
   if (!nc_gen_allows(g, alu->op))
      return;
   const unsigned i = nc_choose(g->stream, info->num_inputs);
   const nir_alu_type kind = nc_gen_kind_of(info->input_types[i]);
   const nir_const_value *old = nir_src_as_const_value(alu->src[i].src);
   struct nc_operand srcs[NIR_ALU_MAX_INPUTS];
   read_sources(g, alu, srcs);

   const unsigned bit_size = srcs[i].def->bit_size, width = srcs[i].def->num_components;
   if (old && kind == nir_type_int && bit_size > 1) {
      const uint64_t value = nir_const_value_as_uint(old[alu->src[i].swizzle[0]], bit_size);
      srcs[i].def = nir_imm_intN_t(&g->b, value + (nc_one_in(g->stream, 2) ? 1 : -1), bit_size);
      srcs[i].def = nir_replicate(&g->b, srcs[i].def, width);
   } else {
      srcs[i] = nc_gen_value(g, bit_size == 1 ? nir_type_bool : kind, bit_size, width);
   }
   nir_def_replace(&alu->def, nc_gen_apply(g, alu->op, srcs).def);
}

/* Has the store write `def`, in the shape of what it wrote. */
static void
feed_store(struct nc_gen *g, nir_instr *store, nir_def *def)
{
   nir_builder *b = &g->b;
   nir_src *stored = stored_value(store);
   unsigned comps[NIR_MAX_VEC_COMPONENTS];
   for (unsigned i = 0; i < NIR_MAX_VEC_COMPONENTS; i++)
      comps[i] = i % def->num_components;
   def = nir_swizzle(b, def, comps, stored->ssa->num_components);

   const unsigned bit_size = stored->ssa->bit_size;
   if (bit_size == 1)
      return;
   if (value_of(def).kind == nir_type_float && nc_gen_has_type(g, nir_type_float, bit_size))
      def = nir_f2fN(b, def, bit_size);
   else
      def = def->bit_size == 1 ? nir_b2iN(b, def, bit_size) : nir_u2uN(b, def, bit_size);
   nir_src_rewrite(stored, def);
}

static void
add_arithmetic(struct mutator *m, nir_instr *store)
{
   static void (*const statements[])(struct nc_gen *) = {nc_gen_operation, nc_gen_rule,
                                                         nc_gen_conversion};
   struct nc_gen *g = &m->g;
   nc_gen_keep(g, value_of(stored_value(store)->ssa));
   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--)
      nc_pick(g->stream, statements)(g);
   feed_store(g, store, g->values[g->num_values - 1].def);
}

/* The `n`th instruction, counted round and round, that `suits`; or NULL if none does. */
static nir_instr *
find_instr(nir_function_impl *impl, bool (*suits)(nir_instr *), unsigned n)
{
   unsigned count = 0;
   nir_foreach_block(block, impl) {
      nir_foreach_instr(instr, block) {
         if (suits(instr) && count++ == n)
            return instr;
      }
   }
   return count ? find_instr(impl, suits, n % count) : NULL;
}

static bool
is_alu(nir_instr *instr)
{
   return instr->type == nir_instr_type_alu;
}

/* Rebuilds another shader's expression, `depth` operations deep, on values of this one. */
static struct nc_operand
copy_expression(struct nc_gen *g, nir_def *def, nir_alu_type kind, unsigned depth)
{
   nir_instr *instr = nir_def_instr(def);
   if (instr->type == nir_instr_type_load_const) {
      const nir_const_value *comps = nir_instr_as_load_const(instr)->value;
      return value_of(nir_build_imm(&g->b, def->num_components, def->bit_size, comps));
   }
   if (!depth || !is_alu(instr) || !nc_gen_allows(g, nir_instr_as_alu(instr)->op))
      return nc_gen_value(g, def->bit_size == 1 ? nir_type_bool : kind, def->bit_size,
                          def->num_components);

   const nir_alu_instr *alu = nir_instr_as_alu(instr);
   struct nc_operand srcs[NIR_ALU_MAX_INPUTS];
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      unsigned comps[NIR_MAX_VEC_COMPONENTS];
      for (unsigned c = 0; c < NIR_MAX_VEC_COMPONENTS; c++)
         comps[c] = alu->src[i].swizzle[c];
      srcs[i] = copy_expression(g, alu->src[i].src.ssa,
                                nc_gen_kind_of(nir_op_infos[alu->op].input_types[i]), depth - 1);
      srcs[i].def =
         nir_swizzle(&g->b, srcs[i].def, comps, nir_ssa_alu_instr_src_components(alu, i));
   }
   return nc_gen_apply(g, alu->op, srcs);
}

static void
graft(struct mutator *m, nir_instr *store)
{
   struct nc_gen *g = &m->g;
   nir_instr *root =
      m->donor ? find_instr(nc_entry_impl(m->donor), is_alu, nc_choose(g->stream, 1024)) : NULL;
   if (!root)
      return;
   nc_gen_keep(g, value_of(stored_value(store)->ssa));
   feed_store(
      g, store,
      copy_expression(g, nir_instr_def(root), nir_type_int, 1 + nc_choose(g->stream, 4)).def);
}

static void
change_write_mask(struct mutator *m, nir_instr *instr)
{
   nir_intrinsic_instr *store = nir_instr_as_intrinsic(instr);
   const unsigned mask = nir_intrinsic_write_mask(store) & nc_choose_bytes(m->g.stream, 2);
   /* The next stage may need all of an output. */
   if (mask && !m->g.portable && !nc_is_graphics(m->g.b.shader))
      nir_intrinsic_set_write_mask(store, mask);
}

static bool
is_vector_load(nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic || !is_number(instr))
      return false;
   nir_intrinsic_instr *load = nir_instr_as_intrinsic(instr);
   const nir_src *offset = nir_get_io_offset_src(load);
   return load->def.num_components > 1 && offset && offset->ssa->num_components == 1;
}

/* Reads only the later components, from an offset further on. */
static void
change_offset(struct mutator *m, nir_instr *instr)
{
   nir_builder *b = &m->g.b;
   nir_intrinsic_instr *load = nir_instr_as_intrinsic(instr);
   const unsigned width = load->def.num_components;
   const unsigned skipped = 1 + nc_choose(m->g.stream, width - 1),
                  bytes = skipped * load->def.bit_size / 8;

   nir_intrinsic_instr *part = nir_instr_as_intrinsic(nir_instr_clone(b->shader, instr));
   part->num_components = part->def.num_components = nir_round_down_components(width - skipped);
   const uint32_t mul = nir_intrinsic_align_mul(load);
   nir_intrinsic_set_align(part, mul, (nir_intrinsic_align_offset(load) + bytes) % mul);
   nir_def *offset = nir_iadd_imm(b, nir_get_io_offset_src(load)->ssa, bytes);
   nir_builder_instr_insert(b, &part->instr);
   nir_src_rewrite(nir_get_io_offset_src(part), offset);

   unsigned comps[NIR_MAX_VEC_COMPONENTS];
   for (unsigned i = 0; i < width; i++)
      comps[i] = i % part->num_components;
   nir_def_replace(&load->def, nir_swizzle(b, &part->def, comps, width));
}

static bool
claims_alignment(nir_instr *instr)
{
   if (instr->type == nir_instr_type_deref) {
      const nir_deref_instr *deref = nir_instr_as_deref(instr);
      return deref->deref_type == nir_deref_type_cast && deref->cast.align_mul > 1 &&
             deref->modes == nir_var_mem_global;
   }
   return instr->type == nir_instr_type_intrinsic &&
          nir_intrinsic_has_align_mul(nir_instr_as_intrinsic(instr));
}

static void
weaken_alignment(struct mutator *m, nir_instr *instr)
{
   const unsigned steps = 1 + nc_choose(m->g.stream, 4);
   if (instr->type == nir_instr_type_deref) {
      nir_deref_instr *cast = nir_instr_as_deref(instr);
      cast->cast.align_mul = MAX2(cast->cast.align_mul >> steps, 1);
      cast->cast.align_offset %= cast->cast.align_mul;
      return;
   }

   /* No API gives a driver a buffer access that is not aligned to its components. */
   nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   const nir_def *data = stored_value(instr) ? intr->src[0].ssa : &intr->def;
   const unsigned least =
      MIN2(m->g.portable ? data->bit_size / 8u : 1, nir_intrinsic_align_mul(intr));
   const unsigned mul = MAX2(MIN2(nir_intrinsic_align_mul(intr), 256) >> steps, least);
   nir_intrinsic_set_align(intr, mul, nir_intrinsic_align_offset(intr) % mul);
}

/* Does the operation on one side of a branch only. */
static void
add_branch(struct mutator *m, nir_instr *instr)
{
   struct nc_gen *g = &m->g;
   nir_def *old = nir_instr_def(instr);
   nir_push_if(&g->b, nc_gen_exact(g, 1, 1));
   const unsigned scope = g->num_values;
   nir_instr *copy = nir_instr_clone(g->b.shader, instr);
   nir_builder_instr_insert(&g->b, copy);
   nir_push_else(&g->b, NULL);
   nir_def *other = nc_gen_value(g, value_of(old).kind, old->bit_size, old->num_components).def;
   nir_pop_if(&g->b, NULL);
   g->num_values = scope;
   nir_def_replace(old, nir_if_phi(&g->b, nir_instr_def(copy), other));
}

/* Does the store a few times over, in a loop. */
static void
add_loop(struct mutator *m, nir_instr *store)
{
   nir_builder *b = &m->g.b;
   nir_def *zero = nir_imm_int(b, 0), *trips = nc_gen_index(&m->g, 4, 32);
   nir_phi_instr *count = nir_phi_instr_create(b->shader);
   nir_def_init(&count->instr, &count->def, 1, 32);

   nir_loop *loop = nir_push_loop(b);
   nir_builder_instr_insert(b, nir_instr_clone(b->shader, store));
   nir_break_if(b, nir_uge(b, &count->def, trips));
   nir_def *next = nir_iadd_imm(b, &count->def, 1);
   nir_pop_loop(b, loop);

   nir_phi_instr_add_src(count, nir_cf_node_as_block(nir_cf_node_prev(&loop->cf_node)), zero);
   nir_phi_instr_add_src(count, nir_loop_last_block(loop), next);
   nir_instr_insert(nir_before_block(nir_loop_first_block(loop)), &count->instr);
   nir_instr_remove(store);
}

static const struct {
   void (*apply)(struct mutator *, nir_instr *);
   bool (*suits)(nir_instr *);
} mutations[] = {
   {change_opcode, is_free_alu},    {change_bit_size, is_per_lane},
   {change_width, is_per_lane},     {change_constant, is_per_lane},
   {add_arithmetic, stores_result}, {graft, stores_result},
   {change_offset, is_vector_load}, {change_write_mask, stores_result},
   {add_branch, is_free_alu},       {weaken_alignment, claims_alignment},
   {add_loop, stores_result},       {change_source, is_per_lane},
};

void
nc_mutate(struct nc_sample *sample, struct nc_byte_stream *stream, const struct nc_target *target,
          bool portable, nir_shader *donor)
{
   nir_function_impl *impl = nc_entry_impl(sample->shader);
   struct mutator m = {.donor = donor};
   nc_gen_init(&m.g, stream, target);
   m.g.b = nir_builder_create(impl);
   m.g.portable = portable;
   m.g.lacked_sizes = nc_is_graphics(sample->shader) ? nc_lacked_integer_sizes(target) : 0;

   for (unsigned count = 1 + nc_choose(stream, 6); count; count--) {
      mark_steering(impl);
      const unsigned which = nc_choose(stream, ARRAY_SIZE(mutations));
      nir_instr *instr = find_instr(impl, mutations[which].suits, nc_choose(stream, 1024));
      if (instr) {
         enter(&m.g, instr);
         mutations[which].apply(&m, instr);
         nir_progress(true, impl, nir_metadata_none);
      }
   }
   sample->wishes = m.g.wishes;
}
