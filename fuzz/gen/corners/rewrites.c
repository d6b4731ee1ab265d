/* SPDX-License-Identifier: MIT */

/* Rewrites of a whole kernel that keep its results. Each statement builds just what some pass looks
 * for, and a pass's guards are for what is nearly that: a lane of a wider vector, a value with one
 * more use, or a pattern that spans two blocks.
 */

#include "fuzz/gen/gen.h"

#include "ir/instr.h"

static bool
is_alu(const nir_instr *instr)
{
   return instr->type == nir_instr_type_alu;
}

static bool
commutes(const nir_instr *instr)
{
   return is_alu(instr) && (nir_op_infos[nir_instr_as_alu(instr)->op].algebraic_properties &
                            NIR_OP_IS_2SRC_COMMUTATIVE);
}

static void
swap_sources(UNUSED struct nc_gen *g, nir_instr *instr)
{
   nir_alu_src *srcs = nir_instr_as_alu(instr)->src;
   nir_def *first = srcs[0].src.ssa;
   nir_src_rewrite(&srcs[0].src, srcs[1].src.ssa);
   nir_src_rewrite(&srcs[1].src, first);
   for (unsigned c = 0; c < NIR_MAX_VEC_COMPONENTS; c++) {
      const uint8_t lane = srcs[0].swizzle[c];
      srcs[0].swizzle[c] = srcs[1].swizzle[c];
      srcs[1].swizzle[c] = lane;
   }
}

/* Whether it is defined for any constant. */
static bool
takes_any_constant(const nir_alu_instr *alu)
{
   const char *name = nir_op_infos[alu->op].name;
   return !alu->no_signed_wrap && !alu->no_unsigned_wrap && !nc_op_fields(alu->op, 64) &&
          !nir_op_infos[alu->op].is_conversion && !strstr(name, "div") && !strstr(name, "mod") &&
          !strstr(name, "rem") && !strstr(name, "bitfield");
}

/* A constant with the lanes that the source reads from `first` on, and others before them. */
static nir_def *
longer_constant(struct nc_gen *g, const nir_alu_instr *alu, unsigned src, unsigned first)
{
   const nir_alu_src *old = &alu->src[src];
   const unsigned count = nir_ssa_alu_instr_src_components(alu, src);
   const nir_alu_type kind = nc_gen_kind_of(nir_op_infos[alu->op].input_types[src]);
   const nir_const_value *values = nir_src_as_const_value(old->src);
   const nir_const_value *others = nir_src_as_const_value(
      nir_src_for_ssa(nc_gen_constant(g, kind, old->src.ssa->bit_size, first)));

   nir_const_value lanes[NIR_MAX_VEC_COMPONENTS];
   for (unsigned c = 0; c < first + count; c++)
      lanes[c] = c < first ? others[c] : values[old->swizzle[c - first]];
   return nir_build_imm(&g->b, first + count, old->src.ssa->bit_size, lanes);
}

static bool
is_narrow_alu(const nir_instr *instr)
{
   const nir_alu_instr *alu = is_alu(instr) ? nir_instr_as_alu(instr) : NULL;
   if (!alu || nir_op_infos[alu->op].output_size || alu->op == nir_op_mov)
      return false;
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      if (nir_op_infos[alu->op].input_sizes[i])
         return false;
   }
   return alu->def.num_components < 4;
}

static void
take_constants_from_vectors(struct nc_gen *g, nir_instr *instr)
{
   nir_alu_instr *alu = nir_instr_as_alu(instr);
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      if (!nir_src_is_const(alu->src[i].src) || nc_op_fields(alu->op, 64))
         continue;
      const unsigned first = 1 + nc_choose(g->stream, 4 - alu->def.num_components);
      nir_src_rewrite(&alu->src[i].src, longer_constant(g, alu, i, first));
      for (unsigned c = 0; c < alu->def.num_components; c++)
         alu->src[i].swizzle[c] = first + c;
   }
}

/* The result becomes the last lanes of a wider operation. */
static void
add_lanes(struct nc_gen *g, nir_instr *instr)
{
   nir_alu_instr *alu = nir_instr_as_alu(instr);
   const unsigned count = alu->def.num_components, first = 1 + nc_choose(g->stream, 4 - count);
   nir_alu_instr *wide = nir_instr_as_alu(nir_instr_clone(g->b.shader, instr));
   wide->def.num_components = first + count;
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      const bool constant = nir_src_is_const(alu->src[i].src) && takes_any_constant(alu);
      if (constant)
         wide->src[i].src = nir_src_for_ssa(longer_constant(g, alu, i, first));
      for (unsigned c = 0; c < first + count; c++)
         wide->src[i].swizzle[c] = constant ? c : alu->src[i].swizzle[c < first ? 0 : c - first];
   }
   nir_builder_instr_insert(&g->b, &wide->instr);
   nir_def_replace(&alu->def, nir_channels(&g->b, &wide->def, BITFIELD_RANGE(first, count)));
}

static bool
is_number(const nir_instr *instr)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   if (!intr)
      return is_alu(instr) || instr->type == nir_instr_type_phi;
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intr->intrinsic];
   return info->has_dest && intr->def.num_components <= 4 && !strstr(info->name, "vulkan");
}

static nir_if *
push_dead_branch(struct nc_gen *g)
{
   return nir_push_if(&g->b, nir_ine_imm(&g->b, g->zero, 0));
}

/* In code that never runs, as the value may be an address or depend on the schedule. That may be
 * after the value's loop.
 */
static void
add_use(struct nc_gen *g, nir_instr *instr)
{
   nir_builder *b = &g->b;
   nir_def *def = nir_instr_def(instr);
   nir_block *where = instr->block;
   nir_metadata_require(b->impl, nir_metadata_block_index | nir_metadata_dominance);
   for (unsigned steps = nc_choose(g->stream, 4); steps && where->num_dom_children; steps--) {
      nir_block *later = where->dom_children[where->num_dom_children - 1];
      where = later != b->impl->end_block ? later : where;
   }

   b->cursor = nir_after_block_before_jump(where);
   nir_if *never = push_dead_branch(g);
   const bool decides = def->bit_size == 1 && def->num_components == 1 && !nc_one_in(g->stream, 3);
   nir_if *branch = decides ? nir_push_if(b, def) : NULL;
   nc_gen_store_result(g, decides ? g->invocation : def);
   if (branch)
      nir_pop_if(b, branch);
   nir_pop_if(b, never);
}

static bool
is_condition(const nir_instr *instr)
{
   return is_number(instr) && nir_instr_def((nir_instr *)instr)->bit_size == 1;
}

static bool
is_operation(const nir_instr *instr)
{
   return is_alu(instr) || nc_as_intrinsic(instr);
}

static void
split_block(struct nc_gen *g, UNUSED nir_instr *instr)
{
   nir_if *never = push_dead_branch(g);
   if (nc_one_in(g->stream, 2))
      nc_gen_store_result(g, g->invocation);
   nir_pop_if(&g->b, never);
}

static nir_def *
insert_copy(nir_builder *b, nir_instr *instr)
{
   nir_instr *copy = nir_instr_clone(b->shader, instr);
   nir_builder_instr_insert(b, copy);
   return nir_instr_def(copy);
}

/* The result becomes a phi of two copies of the operation. */
static void
copy_into_branches(struct nc_gen *g, nir_instr *instr)
{
   nir_builder *b = &g->b;
   nir_if *nif = push_dead_branch(g);
   nir_def *first = insert_copy(b, instr);
   nir_push_else(b, nif);
   nir_def *second = insert_copy(b, instr);
   nir_pop_if(b, nif);
   nir_def_replace(nir_instr_def(instr), nir_if_phi(b, first, second));
}

/* A constant operand, index or offset that need not be one; or NULL. */
static nir_src *
free_constant(const nir_instr *instr)
{
   nir_src *src = NULL;
   if (is_alu(instr) && !nc_op_fields(nir_instr_as_alu(instr)->op, 64)) {
      nir_alu_instr *alu = nir_instr_as_alu(instr);
      src = &alu->src[nir_op_infos[alu->op].num_inputs - 1].src;
   } else if (instr->type == nir_instr_type_deref) {
      nir_deref_instr *deref = nir_instr_as_deref(instr);
      src = deref->deref_type == nir_deref_type_array ? &deref->arr.index : NULL;
   } else if (nc_as_intrinsic(instr) && nir_intrinsic_has_align_mul(nc_as_intrinsic(instr))) {
      src = nir_get_io_offset_src(nir_instr_as_intrinsic(instr));
   }
   return src && nir_src_is_const(*src) ? src : NULL;
}

static bool
has_free_constant(const nir_instr *instr)
{
   return free_constant(instr);
}

static void
hide_constant(struct nc_gen *g, nir_instr *instr)
{
   nir_src *src = free_constant(instr);
   nir_src_rewrite(src, nir_bcsel(&g->b, nir_ieq_imm(&g->b, g->zero, 0), src->ssa, src->ssa));
}

static bool
names_resource(const nir_instr *instr)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   if (!intr)
      return instr->type == nir_instr_type_tex;
   const char *name = nir_intrinsic_infos[intr->intrinsic].name;
   return nir_intrinsic_has_access(intr) && !strstr(name, "_intel") &&
          (nir_intrinsic_has_image_dim(intr) || strstr(name, "ssbo") || strstr(name, "_ubo"));
}

/* These only take away what a pass may assume, so they are true of any access. */
static void
add_cautious_flag(struct nc_gen *g, nir_instr *instr)
{
   if (instr->type == nir_instr_type_intrinsic) {
      nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
      const bool scalar = nir_intrinsic_has_align_mul(intr) && nc_one_in(g->stream, 3);
      nir_intrinsic_set_access(intr, nir_intrinsic_access(intr) |
                                        (scalar ? ACCESS_KEEP_SCALAR : ACCESS_NON_UNIFORM));
      return;
   }
   nir_tex_instr *tex = nir_instr_as_tex(instr);
   if (nir_tex_instr_src_index(tex, nir_tex_src_offset) >= 0 && !tex->texture_non_uniform &&
       !tex->sampler_non_uniform) {
      NC_IF_MESA_HAS(offset_non_uniform, tex->offset_non_uniform = true, );
   } else if (NC_IF_MESA_HAS(offset_non_uniform, !tex->offset_non_uniform, true)) {
      const bool sampler = nir_tex_instr_need_sampler(tex) && nc_one_in(g->stream, 2);
      tex->sampler_non_uniform |= sampler;
      tex->texture_non_uniform |= !sampler;
   }
}

static const struct {
   void (*apply)(struct nc_gen *, nir_instr *);
   bool (*suits)(const nir_instr *);
} rewrites[] = {
   {swap_sources, commutes},
   {take_constants_from_vectors, is_narrow_alu},
   {add_lanes, is_narrow_alu},
   {add_use, is_number},
   {add_use, is_condition},
   {split_block, is_operation},
   {copy_into_branches, is_alu},
   {hide_constant, has_free_constant},
   {add_cautious_flag, names_resource},
};

/* One that follows the loads of the kernel's arguments, or NULL. */
static nir_instr *
pick_instr(struct nc_gen *g, bool (*suits)(const nir_instr *))
{
   struct util_dynarray found;
   util_dynarray_init(&found, NULL);
   bool started = false;
   nir_foreach_block(block, g->b.impl) {
      nir_foreach_instr(instr, block) {
         if (started && suits(instr))
            nc_append(&found, nir_instr *, instr);
         started |= instr == nir_def_instr(g->zero);
      }
   }
   const unsigned count = util_dynarray_num_elements(&found, nir_instr *);
   nir_instr *instr =
      count ? *util_dynarray_element(&found, nir_instr *, nc_choose(g->stream, count)) : NULL;
   util_dynarray_fini(&found);
   return instr;
}

void
nc_gen_rewrite(struct nc_gen *g)
{
   /* Many of one kind are more likely to meet a pattern than one of each. */
   unsigned which = nc_choose(g->stream, ARRAY_SIZE(rewrites));
   for (unsigned count = 1 + nc_choose(g->stream, 8); count; count--) {
      if (nc_one_in(g->stream, 3))
         which = nc_choose(g->stream, ARRAY_SIZE(rewrites));
      nir_progress(true, g->b.impl, nir_metadata_none);
      nir_instr *instr = pick_instr(g, rewrites[which].suits);
      if (instr) {
         g->b.cursor = nir_before_instr(instr);
         rewrites[which].apply(g, instr);
      }
   }
   nir_progress(true, g->b.impl, nir_metadata_none);
}
