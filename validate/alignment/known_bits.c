/* SPDX-License-Identifier: MIT */

/* Conditional constant propagation, a bit at a time. It starts from the hope that no loop goes
 * round and no branch is taken, and sweeps the function until nothing more has to be given up.
 * An undefined value is unknown, so nothing is ever proved from one.
 */

#include "validate/alignment/known_bits.h"

#include "ir/shader.h"

/* NIR takes every block of variables to start at a multiple of this. */
#define BLOCK_ALIGNMENT 256
#define MAX_DEMAND_DEPTH 100
#define FIRST_ROOM 48

struct nc_known_bits {
   const nir_shader *shader;
   enum nc_placement placement;
   unsigned *first; /* by SSA index: where in `bits` its components are, or 0 until reached */
   struct nc_bits *bits;
   unsigned *strides; /* beside `bits`: of a deref that has been reached */
   unsigned num_bits, room;
   bool *can_run, *visited; /* by block index */
   bool changed;
   BITSET_WORD incomplete[]; /* by SSA index: see nc_known_bits_demand() */
};

static const struct nc_bits unknown;

static struct nc_bits *
slots(const struct nc_known_bits *facts, const nir_def *def)
{
   return &facts->bits[facts->first[def->index]];
}

struct nc_bits
nc_known_bits(const struct nc_known_bits *facts, const nir_def *def, unsigned component)
{
   /* A deref's one slot holds its address, which is its value only if it is a scalar. */
   if (!facts->first[def->index] || (def->num_components > 1 && nir_def_is_deref(def)))
      return unknown;
   return slots(facts, def)[component];
}

bool
nc_block_can_run(const struct nc_known_bits *facts, const nir_block *block)
{
   return facts->can_run[block->index];
}

static struct nc_bits
variable_address(const struct nc_known_bits *facts, const nir_variable *var)
{
   const nir_shader *shader = facts->shader;
   unsigned block_size;
   if (var->data.mode & (nir_var_function_temp | nir_var_shader_temp))
      block_size = shader->scratch_size;
   else if (var->data.mode == nir_var_mem_shared)
      block_size = shader->info.shared_size;
   else if (var->data.mode == nir_var_mem_constant)
      block_size = shader->constant_data_size;
   else
      return unknown;

   if (facts->placement == NC_AS_PLACED && var->data.driver_location < block_size)
      return nc_bits_within(nc_bits_exactly(var->data.driver_location), BLOCK_ALIGNMENT - 1);

   unsigned alignment = MAX2(var->data.alignment, 1);
   if (shader->info.stage == MESA_SHADER_KERNEL)
      alignment = MAX2(alignment, glsl_get_cl_alignment(var->type));
   return (struct nc_bits){alignment - 1, 0};
}

/* The address in a pointer that is no deref, by the shape of NIR's address formats. */
static struct nc_bits
pointer_address(const struct nc_known_bits *facts, const nir_def *pointer, nir_variable_mode modes)
{
   if (pointer->num_components == 4)
      return nc_bits_add(nc_known_bits(facts, pointer, 0), nc_known_bits(facts, pointer, 3));
   const bool indexed = modes & (nir_var_mem_ubo | nir_var_mem_ssbo);
   return nc_known_bits(facts, pointer, indexed ? pointer->num_components - 1 : 0);
}

/* Before a kernel's types are made explicit, OpenCL's rules already say what they will be. */
static struct nc_bits
member_offset(const struct nc_known_bits *facts, const struct glsl_type *type, unsigned member)
{
   if (glsl_get_struct_field_offset(type, member) >= 0)
      return nc_bits_exactly(glsl_get_struct_field_offset(type, member));
   if (facts->shader->info.stage != MESA_SHADER_KERNEL)
      return unknown;

   unsigned offset = 0;
   for (unsigned i = 0; i <= member; i++) {
      const struct glsl_type *field = glsl_get_struct_field(type, i);
      offset = align(offset, glsl_struct_type_is_packed(type) ? 1 : glsl_get_cl_alignment(field));
      offset += i < member ? glsl_get_cl_size(field) : 0;
   }
   return nc_bits_exactly(offset);
}

/* Or 0. For pointer arithmetic, Mesa would walk the whole chain. */
static unsigned
explicit_stride(const struct nc_known_bits *facts, nir_deref_instr *deref)
{
   const nir_deref_instr *parent = nir_deref_instr_parent(deref);
   /* Mesa asserts on being asked for the stride of a matrix that has none. */
   if (parent && deref->deref_type != nir_deref_type_cast && glsl_type_is_matrix(parent->type) &&
       !glsl_get_explicit_stride(parent->type))
      return 0;
   if (parent && deref->deref_type == nir_deref_type_ptr_as_array &&
       facts->first[parent->def.index])
      return facts->strides[facts->first[parent->def.index]];
   return nir_deref_instr_array_stride(deref);
}

static struct nc_bits
element_offset(const struct nc_known_bits *facts, nir_deref_instr *deref)
{
   unsigned stride = explicit_stride(facts, deref);
   if (!stride && facts->shader->info.stage == MESA_SHADER_KERNEL)
      stride = glsl_get_cl_size(deref->type);
   const struct nc_bits index = deref->deref_type == nir_deref_type_array_wildcard
                                   ? unknown
                                   : nc_known_bits(facts, deref->arr.index.ssa, 0);
   return nc_bits_multiply(index, stride ? nc_bits_exactly(stride) : unknown);
}

struct nc_bits
nc_known_address(const struct nc_known_bits *facts, nir_deref_instr *deref)
{
   if (deref->deref_type == nir_deref_type_var)
      return variable_address(facts, deref->var);

   const nir_def *parent = deref->parent.ssa;
   if (!facts->first[parent->index])
      return unknown;
   const struct nc_bits base = nir_def_is_deref(parent)
                                  ? *slots(facts, parent)
                                  : pointer_address(facts, parent, deref->modes);
   switch (deref->deref_type) {
   case nir_deref_type_cast:
      return base;
   case nir_deref_type_struct:
      return nc_bits_add(
         base, member_offset(facts, nir_deref_instr_parent(deref)->type, deref->strct.index));
   default:
      return nc_bits_add(base, element_offset(facts, deref));
   }
}

/* What follows a cast takes it at its word, wherever nothing else is known. */
static struct nc_bits
deref_bits(const struct nc_known_bits *facts, nir_deref_instr *deref)
{
   struct nc_bits bits = nc_bits_within(nc_known_address(facts, deref), INT32_MAX);
   if (deref->deref_type == nir_deref_type_cast && deref->cast.align_mul) {
      const uint64_t claimed = (deref->cast.align_mul - 1) & ~bits.known;
      bits.known |= claimed;
      bits.value |= deref->cast.align_offset & claimed;
   }
   return bits;
}

static bool
gives_float(const nir_alu_instr *alu)
{
   return nir_alu_type_get_base_type(nir_op_infos[alu->op].output_type) == nir_type_float;
}

static struct nc_bits
alu_source(const struct nc_known_bits *facts, const nir_alu_instr *alu, unsigned src,
           unsigned component)
{
   return nc_known_bits(facts, alu->src[src].src.ssa, alu->src[src].swizzle[component]);
}

static struct nc_bits
alu_bits(const struct nc_known_bits *facts, const nir_alu_instr *alu, unsigned component)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   if (nir_op_is_vec(alu->op))
      return alu_source(facts, alu, component, 0);

   switch (alu->op) {
   case nir_op_pack_64_2x32:
   case nir_op_pack_64_4x16:
   case nir_op_pack_32_2x16:
   case nir_op_pack_32_4x8: {
      struct nc_bits whole = unknown;
      for (unsigned i = 0; i < info->input_sizes[0]; i++) {
         const struct nc_bits part = alu_source(facts, alu, 0, i);
         whole.known |= part.known << (i * alu->src[0].src.ssa->bit_size);
         whole.value |= part.value << (i * alu->src[0].src.ssa->bit_size);
      }
      return whole;
   }
   case nir_op_unpack_64_2x32:
   case nir_op_unpack_64_4x16:
   case nir_op_unpack_32_2x16:
   case nir_op_unpack_32_4x8: {
      const struct nc_bits whole = alu_source(facts, alu, 0, 0);
      const unsigned start = component * alu->def.bit_size;
      return (struct nc_bits){whole.known >> start, whole.value >> start};
   }
   default:
      break;
   }

   if (info->output_size || gives_float(alu))
      return unknown;
   struct nc_bits srcs[NIR_ALU_MAX_INPUTS];
   for (unsigned i = 0; i < info->num_inputs; i++)
      srcs[i] = alu_source(facts, alu, i, info->input_sizes[i] ? 0 : component);
   return nc_bits_of_alu(alu, srcs);
}

static struct nc_bits
phi_bits(const struct nc_known_bits *facts, nir_phi_instr *phi, unsigned component)
{
   struct nc_bits bits = unknown;
   bool first = true;
   nir_foreach_phi_src(src, phi) {
      if (!nc_block_can_run(facts, src->pred))
         continue;
      const struct nc_bits incoming = nc_known_bits(facts, src->src.ssa, component);
      bits = first ? incoming : nc_bits_either(bits, incoming);
      first = false;
   }
   return bits;
}

static struct nc_bits
component_bits(const struct nc_known_bits *facts, nir_instr *instr, unsigned component)
{
   switch (instr->type) {
   case nir_instr_type_load_const: {
      const nir_load_const_instr *load = nir_instr_as_load_const(instr);
      return nc_bits_exactly(nir_const_value_as_uint(load->value[component], load->def.bit_size));
   }
   case nir_instr_type_alu:
      return alu_bits(facts, nir_instr_as_alu(instr), component);
   case nir_instr_type_deref:
      return deref_bits(facts, nir_instr_as_deref(instr));
   case nir_instr_type_phi:
      return phi_bits(facts, nir_instr_as_phi(instr), component);
   default:
      return unknown;
   }
}

static void
visit_def(struct nc_known_bits *facts, nir_instr *instr, const nir_def *def)
{
   const unsigned count = instr->type == nir_instr_type_deref ? 1 : def->num_components;
   struct nc_bits now[NIR_MAX_VEC_COMPONENTS];
   for (unsigned i = 0; i < count; i++)
      now[i] = nc_bits_within(component_bits(facts, instr, i), BITFIELD64_MASK(def->bit_size));

   if (!facts->first[def->index]) {
      if (facts->num_bits + count > facts->room) {
         facts->room = 2 * facts->room + FIRST_ROOM;
         facts->bits = reralloc(facts, facts->bits, struct nc_bits, facts->room);
         facts->strides = reralloc(facts, facts->strides, unsigned, facts->room);
      }
      if (instr->type == nir_instr_type_deref)
         facts->strides[facts->num_bits] = explicit_stride(facts, nir_instr_as_deref(instr));
      facts->first[def->index] = facts->num_bits;
      facts->num_bits += count;
      memcpy(slots(facts, def), now, count * sizeof(*now));
      return;
   }
   for (unsigned i = 0; i < count; i++) {
      struct nc_bits *slot = &slots(facts, def)[i];
      const struct nc_bits merged = nc_bits_either(*slot, now[i]);
      if (merged.known != slot->known) {
         /* Only the low bits are kept, or a counter would lose one bit a sweep. */
         *slot = nc_bits_within(merged, nc_bits_low_mask(merged));
         facts->changed = true;
      }
   }
}

static void
reach(struct nc_known_bits *facts, const nir_block *block)
{
   if (block)
      facts->can_run[block->index] = true;
}

static void
reach_successors(struct nc_known_bits *facts, nir_block *block)
{
   const nir_if *branch = block->cf_node.parent->type == nir_cf_node_function &&
                                !nir_cf_node_as_function(block->cf_node.parent)->structured
                             ? NULL
                             : nir_block_get_following_if(block);
   if (!branch || nir_block_ends_in_jump(block)) {
      reach(facts, block->successors[0]);
      reach(facts, block->successors[1]);
      return;
   }

   const nir_def *condition = branch->condition.ssa;
   const struct nc_bits bits = nc_known_bits(facts, condition, 0);
   if (bits.value || bits.known != BITFIELD64_MASK(condition->bit_size))
      reach(facts, block->successors[0]);
   if (!bits.value)
      reach(facts, block->successors[1]);
}

static bool
jumps_back(const nir_block *block)
{
   return (block->successors[0] && block->successors[0]->index <= block->index) ||
          (block->successors[1] && block->successors[1]->index <= block->index);
}

static void
visit_block(struct nc_known_bits *facts, nir_block *block)
{
   if (!nc_block_can_run(facts, block))
      return;
   nir_foreach_instr(instr, block) {
      const nir_def *def = nir_instr_def(instr);
      if (def)
         visit_def(facts, instr, def);
   }
   reach_successors(facts, block);
   facts->changed |= !facts->visited[block->index] && jumps_back(block);
   facts->visited[block->index] = true;
}

/* Settling each outermost loop by itself keeps a row of loops from costing its square. */
static void
sweep_structured(struct nc_known_bits *facts, nir_function_impl *impl)
{
   foreach_list_typed(nir_cf_node, node, node, &impl->body) {
      const nir_block *end = nc_next_block(nir_cf_node_cf_tree_last(node));
      do {
         facts->changed = false;
         for (nir_block *block = nir_cf_node_cf_tree_first(node); block != end;
              block = nc_next_block(block))
            visit_block(facts, block);
      } while (facts->changed);
   }
}

static void
sweep_unstructured(struct nc_known_bits *facts, nir_function_impl *impl)
{
   do {
      facts->changed = false;
      nc_foreach_block(block, impl)
         visit_block(facts, block);
   } while (facts->changed);
}

struct nc_known_bits *
nc_known_bits_empty(void *mem_ctx, const nir_function_impl *impl, enum nc_placement placement)
{
   struct nc_known_bits *facts =
      rzalloc_size(mem_ctx, sizeof(*facts) + BITSET_WORDS(impl->ssa_alloc) * sizeof(BITSET_WORD));
   facts->shader = impl->function->shader;
   facts->placement = placement;
   facts->first = rzalloc_array(facts, unsigned, impl->ssa_alloc);
   facts->num_bits = 1;
   return facts;
}

struct demand {
   struct nc_known_bits *facts;
   unsigned depth;
   bool complete; /* so far */
};

static bool demand_def(struct nc_known_bits *facts, nir_def *def, unsigned depth);

static bool
demand_source(nir_src *src, void *data)
{
   struct demand *demand = data;
   demand->complete &= demand_def(demand->facts, src->ssa, demand->depth);
   return true;
}

/* Most addresses are a pointer that may be anything plus an offset, which then does not matter. */
static bool
has_unknown_term(struct nc_known_bits *facts, nir_instr *instr, unsigned depth)
{
   if (instr->type != nir_instr_type_alu || nir_instr_as_alu(instr)->op != nir_op_iadd)
      return false;
   for (unsigned i = 0; i < 2; i++) {
      nir_def *term = nir_instr_as_alu(instr)->src[i].src.ssa;
      if (term->num_components == 1 && demand_def(facts, term, depth) && !slots(facts, term)->known)
         return true;
   }
   return false;
}

static bool
demand_def(struct nc_known_bits *facts, nir_def *def, unsigned depth)
{
   if (facts->first[def->index])
      return !BITSET_TEST(facts->incomplete, def->index);

   nir_instr *instr = nir_def_instr(def);
   if (instr->type == nir_instr_type_phi || depth == MAX_DEMAND_DEPTH)
      return false;
   const bool follows =
      instr->type == nir_instr_type_deref ||
      (instr->type == nir_instr_type_alu && !gives_float(nir_instr_as_alu(instr)));
   struct demand sources = {facts, depth + 1, .complete = true};
   if (follows && !has_unknown_term(facts, instr, depth + 1))
      nir_foreach_src(instr, demand_source, &sources);
   visit_def(facts, instr, def);
   if (!sources.complete)
      BITSET_SET(facts->incomplete, def->index);
   return sources.complete;
}

bool
nc_known_bits_demand(struct nc_known_bits *facts, nir_def *def)
{
   return demand_def(facts, def, 0);
}

struct nc_known_bits *
nc_known_bits_create(void *mem_ctx, nir_function_impl *impl, enum nc_placement placement)
{
   nc_require_block_indices(impl);
   struct nc_known_bits *facts = nc_known_bits_empty(mem_ctx, impl, placement);
   facts->can_run = rzalloc_array(facts, bool, impl->num_blocks + 1);
   facts->visited = rzalloc_array(facts, bool, impl->num_blocks);

   reach(facts, nir_start_block(impl));
   (impl->structured ? sweep_structured : sweep_unstructured)(facts, impl);
   return facts;
}
