/* SPDX-License-Identifier: MIT */

/* One walk gives both of a shader's hashes. They differ in how they name a value, block, variable
 * or type: the fingerprint by its address, the hash by its place in the shader.
 *
 * The walk reads the IR itself, not Mesa's serialization of it, so it can judge that too. It leaves
 * out names, metadata and shader_info, which a pass may change without reporting progress;
 * but not the few members of that which say what a graphics shader computes.
 */

#include "ir/hash/hasher.h"
#include "ir/prefetch/prefetch.h"
#include "ir/shader.h"
#include "ir/validate.h"

struct numbering nc_numbering;

static ALWAYS_INLINE uint64_t
object_id(struct hasher *h, const void *object)
{
   if (h->shape_only)
      return 0;
   if (!h->survey || !object)
      return (uintptr_t)object;
   const uint64_t place = nc_place_of(&nc_numbering.places, object)->number;
   h->is_early |= !place;
   return place;
}

static ALWAYS_INLINE uint64_t
def_id(struct hasher *h, const nir_def *def)
{
   if (!h->survey)
      return h->shape_only ? 0 : (uintptr_t)def;
   /* What is wrong with a source that leads nowhere is for the validator to say. */
   const uint32_t place = def && def->index < h->num_defs ? h->def_places[def->index] : 0;
   h->is_early |= !place;
   return place;
}

/* Gives the value its place, and returns its shape. */
static ALWAYS_INLINE uint64_t
define(const struct hasher *h, const nir_def *def)
{
   if (h->place && def->index < h->num_defs)
      h->def_places[def->index] = h->place;
   return def->num_components | def->bit_size << 8;
}

/* The lanes that are read, four bits each. */
static ALWAYS_INLINE uint64_t
swizzle_of(const nir_alu_src *src, unsigned lanes)
{
   uint64_t low, high;
   memcpy(&low, src->swizzle, sizeof(low));
   low = util_le64_to_cpu(low);
   if (likely(lanes < sizeof(low)))
      return low & ((1ull << 8 * lanes) - 1);
   memcpy(&high, src->swizzle + sizeof(low), sizeof(high));
   return low ^ (util_le64_to_cpu(high) & BITFIELD64_MASK(8 * (MIN2(lanes, 16) - 8))) << 4;
}

static ALWAYS_INLINE void
add_alu(struct hasher *h, const nir_alu_instr *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   add(h, define(h, &alu->def) | (uint64_t)alu->op << 16 | (uint64_t)alu->no_signed_wrap << 32 |
             (uint64_t)alu->no_unsigned_wrap << 33 | (uint64_t)nc_alu_float_flags(alu) << 34);
   for (unsigned i = 0; i < info->num_inputs; i++) {
      const unsigned lanes = info->input_sizes[i] ? info->input_sizes[i] : alu->def.num_components;
      const uint64_t swizzle = swizzle_of(&alu->src[i], lanes);
      add(h, def_id(h, alu->src[i].src.ssa) ^ swizzle * 0xff51afd7ed558ccdull);
   }
}

static ALWAYS_INLINE void
add_intrinsic(struct hasher *h, const nir_intrinsic_instr *intrin)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   add(h, (info->has_dest ? define(h, &intrin->def) : 0) | (uint64_t)intrin->intrinsic << 16);
   for (unsigned i = 0; i < info->num_srcs; i++)
      add(h, def_id(h, intrin->src[i].ssa));
   add_bytes(h, intrin->const_index, sizeof(intrin->const_index));
}

static ALWAYS_INLINE void
add_deref(struct hasher *h, const nir_deref_instr *deref)
{
   add(h, define(h, &deref->def) | deref->deref_type << 16 | (uint64_t)deref->modes << 32);
   add_type(h, deref->type);
   if (deref->deref_type == nir_deref_type_var) {
      add(h, object_id(h, deref->var));
      return;
   }

   add(h, def_id(h, deref->parent.ssa));
   if (deref->deref_type == nir_deref_type_struct) {
      add(h, deref->strct.index);
   } else if (deref->deref_type == nir_deref_type_cast) {
      add_bytes(h, &deref->cast, sizeof(deref->cast));
   } else if (deref->deref_type != nir_deref_type_array_wildcard) {
      add(h, def_id(h, deref->arr.index.ssa));
      add(h, deref->arr.in_bounds);
   }
}

static void
add_tex(struct hasher *h, const nir_tex_instr *tex)
{
   add(h, define(h, &tex->def) | tex->op << 16 | tex->sampler_dim << 24 |
             (uint64_t)tex->dest_type << 32 | (uint64_t)tex->is_array << 40 |
             (uint64_t)tex->is_shadow << 41 | (uint64_t)tex->component << 42 |
             (uint64_t)tex->is_sparse << 44 | (uint64_t)tex->texture_non_uniform << 45 |
             (uint64_t)tex->sampler_non_uniform << 46 | (uint64_t)tex->is_new_style_shadow << 47 |
             (uint64_t)tex->array_is_lowered_cube << 48 |
             (uint64_t)tex->is_gather_implicit_lod << 49);
   add(h, tex->backend_flags);
   if (tex->op == nir_texop_tg4)
      add_bytes(h, tex->tg4_offsets, sizeof(tex->tg4_offsets));
   add(h, tex->texture_index | (uint64_t)tex->sampler_index << 32);
   for (unsigned i = 0; i < tex->num_srcs; i++) {
      add(h, tex->src[i].src_type);
      add(h, def_id(h, tex->src[i].src.ssa));
   }
}

/* A phi's sources are in no particular order. */
static void
add_phi(struct hasher *h, nir_phi_instr *phi)
{
   uint64_t sum = define(h, &phi->def);
   nir_foreach_phi_src(src, phi)
      sum += mix(mix(1, object_id(h, src->pred)), def_id(h, src->src.ssa));
   add(h, sum);
}

static bool
add_src(nir_src *src, void *h)
{
   add(h, def_id(h, src->ssa));
   return true;
}

static ATTRIBUTE_NOINLINE void
add_rare_instr(struct hasher *h, nir_instr *instr)
{
   switch (instr->type) {
   case nir_instr_type_tex:
      add_tex(h, nir_instr_as_tex(instr));
      return;
   case nir_instr_type_phi:
      add_phi(h, nir_instr_as_phi(instr));
      return;
   case nir_instr_type_undef:
      add(h, ~define(h, &nir_instr_as_undef(instr)->def));
      return;
   case nir_instr_type_jump:
      add(h, nir_instr_as_jump(instr)->type);
      add(h, object_id(h, instr->block->successors[0]));
      add(h, object_id(h, instr->block->successors[1]));
      break;
   case nir_instr_type_call:
      add(h, object_id(h, nir_instr_as_call(instr)->callee));
      break;
#if !NC_LACKS_cmat_call
   case nir_instr_type_cmat_call:
      add(h, object_id(h, nir_instr_as_cmat_call(instr)->callee));
      add(h, nir_instr_as_cmat_call(instr)->op);
      add(h, nir_cmat_call_reduce_flags(nir_instr_as_cmat_call(instr)));
      break;
#endif
   default:
      break;
   }
   add(h, instr->type);
   nir_foreach_src(instr, add_src, h);
}

static ALWAYS_INLINE void
note_alignment(const struct hasher *h, nir_instr *instr, bool states_it)
{
   if (h->place && states_it)
      nc_append(&h->survey->aligned, nir_instr *, instr);
}

static ALWAYS_INLINE void
note_rules(const struct hasher *h, const nir_instr *instr)
{
   if (h->place && unlikely(nc_broken_rule(instr)))
      h->survey->breaks_own_rule = true;
}

/* Each instruction's hash starts afresh and stays in a register, so the processor works on several
 * at once.
 */
static ALWAYS_INLINE uint64_t
hash_instr(struct hasher h, nir_instr *instr)
{
   h.hash = SEED;
   h.is_early = false;
   if (instr->type == nir_instr_type_alu) {
      note_rules(&h, instr);
      add_alu(&h, nir_instr_as_alu(instr));
   } else if (instr->type == nir_instr_type_intrinsic) {
      note_rules(&h, instr);
      add_intrinsic(&h, nir_instr_as_intrinsic(instr));
      note_alignment(&h, instr, nir_intrinsic_has_align_mul(nir_instr_as_intrinsic(instr)));
   } else if (instr->type == nir_instr_type_deref) {
      const nir_deref_instr *deref = nir_instr_as_deref(instr);
      add_deref(&h, deref);
      note_alignment(&h, instr, deref->deref_type == nir_deref_type_cast && deref->cast.align_mul);
   } else if (instr->type == nir_instr_type_load_const) {
      const nir_load_const_instr *load = nir_instr_as_load_const(instr);
      add(&h, define(&h, &load->def));
      for (unsigned i = 0; i < load->def.num_components; i++)
         add(&h, nir_const_value_as_uint(load->value[i], load->def.bit_size));
   } else {
      struct hasher copy = h;
      add_rare_instr(&copy, instr);
      h.hash = copy.hash;
      h.is_early = copy.is_early;
   }
   if (h.place && h.is_early)
      nc_append(&nc_numbering.early, nir_instr *, instr);
   return h.hash;
}

static ALWAYS_INLINE void
prefetch_beyond(const nir_instr *instr, bool is_large)
{
   if (is_large) {
      nc_prefetch_at_instr();
      return;
   }
   /* Most instructions take up several lines. */
   const char *next = (const char *)instr->node.next;
   __builtin_prefetch(next);
   __builtin_prefetch(next + 64);
   __builtin_prefetch(next + 128);
}

static ALWAYS_INLINE void
add_block(struct hasher *h, nir_block *block, bool is_large)
{
   uint64_t hash = h->hash;
   give_place(h, block);
   if (h->survey) {
      struct hasher by_place = {.survey = h->survey,
                                .def_places = h->def_places,
                                .num_defs = h->num_defs,
                                .place = h->survey->instructions};
      nir_foreach_instr(instr, block) {
         prefetch_beyond(instr, is_large);
         if (is_large && h->notes_order)
            nc_note_instr(instr);
         by_place.place++;
         hash = mix(hash, hash_instr(by_place, instr));
      }
      h->survey->instructions = by_place.place;
      h->survey->blocks++;
   } else {
      const uint32_t index_mask = h->with_indices ? UINT32_MAX : 0;
      nir_foreach_instr(instr, block) {
         prefetch_beyond(instr, is_large);
         hash = mix(hash, hash_instr((struct hasher){0}, instr) + (instr->index & index_mask));
      }
   }
   h->hash = hash;
}

static ATTRIBUTE_NOINLINE void
add_block_of_large_shader(struct hasher *h, nir_block *block)
{
   nc_prefetch_at_block(block, NC_WALK_INSTRS);
   if (h->notes_order)
      nc_note_block(block);
   add_block(h, block, true);
}

static void
add_cf_list(struct hasher *h, struct exec_list *list)
{
   foreach_list_typed(nir_cf_node, node, node, list) {
      add(h, node->type);
      if (node->type == nir_cf_node_block && nc_prefetcher.size) {
         add_block_of_large_shader(h, nir_cf_node_as_block(node));
      } else if (node->type == nir_cf_node_block) {
         add_block(h, nir_cf_node_as_block(node), false);
      } else if (node->type == nir_cf_node_if) {
         nir_if *branch = nir_cf_node_as_if(node);
         if (h->notes_order)
            nc_note_if(branch);
         add(h, def_id(h, branch->condition.ssa));
         add_cf_list(h, &branch->then_list);
         add_cf_list(h, &branch->else_list);
      } else {
         add_cf_list(h, &nir_cf_node_as_loop(node)->body);
         add_cf_list(h, &nir_cf_node_as_loop(node)->continue_list);
      }
   }
   add(h, UINT64_MAX);
}

static void
add_body_by_places(struct hasher *h, nir_function_impl *impl)
{
   h->num_defs = impl->ssa_alloc;
   util_dynarray_clear(&nc_numbering.defs);
   h->def_places = util_dynarray_grow(&nc_numbering.defs, uint32_t, h->num_defs + 1);
   memset(h->def_places, 0, nc_numbering.defs.size);
   util_dynarray_clear(&nc_numbering.early);
   h->notes_order = nc_prefetcher.size && h->num_defs >= NC_FEWEST_NOTED;
   if (h->notes_order)
      nc_note_function();
   add_cf_list(h, &impl->body);
   util_dynarray_foreach(&nc_numbering.early, nir_instr *, instr)
      add(h, hash_instr(*h, *instr));
   nc_append(&h->survey->aligned, nir_instr *, NULL);
}

static uint64_t
hash_shader(struct hasher *h, const nir_shader *shader)
{
   nc_hash_stage(h, shader);
   nc_hash_variables(h, &shader->variables);
   nir_foreach_function(function, shader) {
      give_place(h, function);
      add(h, function->num_params);
   }
   nir_foreach_function_impl(impl, shader) {
      h->with_indices = impl->valid_metadata & nir_metadata_instr_index;
      nc_hash_variables(h, &impl->locals);
      if (h->survey)
         add_body_by_places(h, impl);
      else
         add_cf_list(h, &impl->body);
   }

   const size_t constant_size = shader->constant_data ? shader->constant_data_size : 0;
   if (h->survey)
      add_bytes(h, shader->constant_data, constant_size);
   else
      add(h, constant_size ^ (uintptr_t)shader->constant_data);
   return h->hash;
}

void
nc_shader_survey(const nir_shader *shader, struct nc_survey *survey)
{
   /* One shader is much like the last. */
   nc_places_reset(&nc_numbering.places, nc_numbering.places.count);
   memset(nc_numbering.types, 0, sizeof(nc_numbering.types));
   survey->instructions = survey->blocks = 0;
   survey->breaks_own_rule = false;
   util_dynarray_clear(&survey->aligned);
   struct hasher h = {SEED, .survey = survey};
   survey->hash = hash_shader(&h, shader);
}

uint64_t
nc_shader_hash(const nir_shader *shader)
{
   static struct nc_survey survey;
   nc_shader_survey(shader, &survey);
   return survey.hash;
}

uint64_t
nc_shader_fingerprint(const nir_shader *shader)
{
   return hash_shader(&(struct hasher){.hash = SEED}, shader);
}

uint64_t
nc_instr_shape(nir_instr *instr)
{
   struct hasher h = {.hash = SEED, .shape_only = true};
   add(&h, hash_instr(h, instr));
   if (instr->type == nir_instr_type_call && nir_instr_as_call(instr)->callee->name)
      add(&h, _mesa_hash_string(nir_instr_as_call(instr)->callee->name));
   return h.hash;
}

uint64_t
nc_shader_stamp(const nir_shader *shader)
{
   uint64_t stamp = 1;
   nir_foreach_function_impl(impl, shader)
      stamp = mix(stamp, impl->ssa_alloc);
   return stamp;
}
