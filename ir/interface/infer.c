/* SPDX-License-Identifier: MIT */

/* NIR that comes as text may be at any stage of lowering, and says nothing of its arguments.
 * Variables describe what they can. Then each slot that an instruction reads and no variable
 * explains gets an argument of its own.
 *
 * A pointer argument is just an integer in NIR. It is known by being added into an address.
 */

#include "ir/interface/descriptors.h"
#include "ir/interface/io.h"
#include "ir/shader.h"

/* How much is assumed where an index or offset is not a constant. */
#define INDIRECT_SLOTS 4
#define INDIRECT_BYTES 256
#define MAX_BLOCK_SIZE 65536
#define MAX_TRACE 64
#define INPUT_BLOCK UINT32_MAX

/* Kernel input or a UBO, which may hold pointers among its values. */
struct block {
   uint32_t slot; /* or INPUT_BLOCK */
   uint32_t size;
   bool has_pointers;
   BITSET_DECLARE(pointers, MAX_BLOCK_SIZE / 4);
};

struct inference {
   struct nc_interface *interface;
   struct set *traced;
   struct util_dynarray blocks;
};

static struct block *
block_at(struct inference *in, uint32_t slot)
{
   util_dynarray_foreach(&in->blocks, struct block, block) {
      if (block->slot == slot)
         return block;
   }
   nc_append(&in->blocks, struct block, (struct block){.slot = slot});
   return util_dynarray_top_ptr(&in->blocks, struct block);
}

static bool
is_small_constant(nir_src src, uint32_t limit)
{
   return src.ssa->num_components == 1 && nir_src_is_const(src) && nir_src_as_uint(src) < limit;
}

/* The block that `load` reads, or NULL. `offset` is MAX_BLOCK_SIZE or more if it is not known. */
static struct block *
block_read_by(struct inference *in, nir_intrinsic_instr *load, uint64_t *offset)
{
   const nir_intrinsic_op op = load->intrinsic;
   const bool ubo = op == nir_intrinsic_load_ubo || op == nir_intrinsic_load_ubo_vec4;
   if (ubo ? !is_small_constant(load->src[0], 256)
           : op != nir_intrinsic_load_kernel_input && op != nir_intrinsic_load_push_constant)
      return NULL;

   const nir_src where = load->src[ubo];
   *offset = is_small_constant(where, MAX_BLOCK_SIZE) ? nir_src_as_uint(where) : MAX_BLOCK_SIZE;
   *offset += nir_intrinsic_has_base(load) ? (uint32_t)nir_intrinsic_base(load) : 0;
   if (op == nir_intrinsic_load_ubo_vec4)
      *offset = *offset * 16 + nir_intrinsic_component(load) * load->def.bit_size / 8;
   return block_at(in, ubo ? nir_src_as_uint(load->src[0]) : INPUT_BLOCK);
}

static void
mark_variable(struct inference *in, const nir_deref_instr *deref)
{
   if (!deref || deref->deref_type != nir_deref_type_var ||
       deref->var->data.mode != nir_var_uniform)
      return;
   const struct nc_binding *row =
      nc_find_binding(in->interface, NC_LOCATION_VARIABLE, 0, deref->var->data.location, 0);
   if (!row || row->resource != NC_RESOURCE_ARG)
      return;

   struct nc_arg *arg = util_dynarray_element(&in->interface->args, struct nc_arg, row->index);
   if (arg->kind == NC_ARG_VALUE && arg->size * 8 == in->interface->address_bits) {
      arg->kind = NC_ARG_GLOBAL;
      arg->align = NC_BLOCK_ALIGNMENT;
      arg->size = arg->components = 0;
      arg->type = nir_type_invalid;
   }
}

static void
mark_load(struct inference *in, nir_intrinsic_instr *load, unsigned component)
{
   if (load->intrinsic == nir_intrinsic_load_deref)
      mark_variable(in, nir_src_as_deref(load->src[0]));

   uint64_t offset = 0;
   struct block *block = block_read_by(in, load, &offset);
   offset += component * load->def.bit_size / 8;
   if (block && offset < MAX_BLOCK_SIZE && offset % (in->interface->address_bits / 8) == 0) {
      block->has_pointers = true;
      BITSET_SET(block->pointers, offset / 4);
   }
}

/* Goes back from an address to the loads that it is the sum of. An index is scaled or widened on
 * its way, and so is left alone.
 */
static void
trace(struct inference *in, nir_scalar value, unsigned depth)
{
   value = nir_scalar_chase_movs(value);
   nir_instr *instr = nir_def_instr(value.def);
   if (depth > MAX_TRACE)
      return;
   if (instr->type == nir_instr_type_intrinsic) {
      mark_load(in, nir_instr_as_intrinsic(instr), value.comp);
      return;
   }

   bool seen;
   _mesa_set_search_or_add(in->traced, (char *)value.def + value.comp, &seen);
   if (!seen && instr->type == nir_instr_type_phi) {
      nir_foreach_phi_src(src, nir_instr_as_phi(instr))
         trace(in, nir_get_scalar(src->src.ssa, value.comp), depth + 1);
   }
   if (seen || instr->type != nir_instr_type_alu)
      return;

   const nir_alu_instr *alu = nir_instr_as_alu(instr);
   if (alu->op == nir_op_iadd || alu->op == nir_op_bcsel) {
      for (unsigned i = alu->op == nir_op_bcsel; i < nir_op_infos[alu->op].num_inputs; i++)
         trace(in, nir_scalar_chase_alu_src(value, i), depth + 1);
   } else if (alu->op == nir_op_pack_64_2x32 || alu->op == nir_op_pack_64_2x32_split ||
              alu->op == nir_op_unpack_64_2x32 || alu->op == nir_op_unpack_64_2x32_split_x) {
      trace(in, nir_get_scalar(alu->src[0].src.ssa, alu->src[0].swizzle[0]), depth + 1);
   }
}

static void
use_slots(struct inference *in, enum nc_location location, uint32_t first, unsigned count,
          struct nc_arg arg)
{
   for (uint32_t slot = first; slot < first + count; slot++) {
      if (nc_num_args(in->interface) < NC_MAX_ARGS &&
          !nc_find_binding(in->interface, location, 0, slot, 0))
         nc_add_arg(in->interface, arg, (struct nc_binding){.location = location, .slot = slot});
   }
}

/* A shader whose variables declare slots of this kind has no others. */
static bool
has_declared(const struct inference *in, enum nc_location location)
{
   bool descriptors = false, slots = false;
   util_dynarray_foreach(&in->interface->rows, struct nc_binding, row) {
      descriptors |= row->location == NC_LOCATION_DESCRIPTOR;
      slots |= row->location == location;
   }
   return descriptors && slots;
}

static void
use_index(struct inference *in, enum nc_location location, nir_src index, uint32_t base,
          struct nc_arg arg)
{
   if (is_small_constant(index, UINT16_MAX))
      use_slots(in, location, base + nir_src_as_uint(index), 1, arg);
   else if (!has_declared(in, location))
      use_slots(in, location, base, INDIRECT_SLOTS, arg);
}

static void
read_image_access(struct inference *in, nir_intrinsic_instr *intrin)
{
   const struct nc_arg image = {
      .kind = NC_ARG_IMAGE,
      .image_dim = nir_intrinsic_image_dim(intrin),
      .image_array = nir_intrinsic_image_array(intrin),
      .type = nir_intrinsic_has_dest_type(intrin)  ? nir_intrinsic_dest_type(intrin)
              : nir_intrinsic_has_src_type(intrin) ? nir_intrinsic_src_type(intrin)
                                                   : nir_type_uint32,
      .components = 4,
   };
   use_index(in, NC_LOCATION_IMAGE, intrin->src[0], nir_intrinsic_range_base(intrin), image);
}

static void
read_intrinsic(struct inference *in, nir_intrinsic_instr *intrin)
{
   const char *name = nir_intrinsic_infos[intrin->intrinsic].name;
   const bool stores = !strncmp(name, "store_", 6);
   struct nc_arg buffer = {.kind = NC_ARG_GLOBAL, .align = NC_BLOCK_ALIGNMENT};
   uint64_t offset;
   struct block *block = block_read_by(in, intrin, &offset);

   if (block) {
      const uint64_t end = offset + intrin->def.num_components * intrin->def.bit_size / 8;
      block->size = MAX2(block->size, end <= MAX_BLOCK_SIZE ? end : INDIRECT_BYTES);
   } else if (!strncmp(name, "load_ubo", 8)) {
      buffer.kind = NC_ARG_CONSTANT;
      use_index(in, NC_LOCATION_UBO, intrin->src[0], 0, buffer);
   } else if (nir_intrinsic_infos[intrin->intrinsic].num_srcs <= (unsigned)stores) {
      return;
   } else if (strstr(name, "ssbo")) {
      use_index(in, NC_LOCATION_SSBO, intrin->src[stores], 0, buffer);
   } else if (strstr(name, "global")) {
      trace(in, nir_get_scalar(intrin->src[stores].ssa, 0), 0);
   } else if (nir_intrinsic_has_image_dim(intrin) && nir_intrinsic_has_range_base(intrin) &&
              !strstr(name, "bindless")) {
      read_image_access(in, intrin);
   }
}

static void
read_tex(struct inference *in, const nir_tex_instr *tex)
{
   const struct nc_arg texture = {
      .kind = NC_ARG_IMAGE,
      .image_dim = tex->sampler_dim,
      .image_array = tex->is_array,
      .type = tex->dest_type,
      .components = 4,
   };
   if (nir_tex_instr_src_index(tex, nir_tex_src_texture_deref) < 0)
      use_slots(in, NC_LOCATION_TEXTURE, tex->texture_index, 1, texture);
   if (nir_tex_instr_src_index(tex, nir_tex_src_sampler_deref) < 0 &&
       nir_tex_instr_need_sampler(tex))
      use_slots(in, NC_LOCATION_SAMPLER, tex->sampler_index, 1,
                (struct nc_arg){.kind = NC_ARG_SAMPLER});
}

static void
read_instr(struct inference *in, nir_instr *instr)
{
   if (instr->type == nir_instr_type_intrinsic) {
      read_intrinsic(in, nir_instr_as_intrinsic(instr));
   } else if (instr->type == nir_instr_type_tex) {
      read_tex(in, nir_instr_as_tex(instr));
   } else if (instr->type == nir_instr_type_deref) {
      nir_deref_instr *deref = nir_instr_as_deref(instr);
      if (deref->deref_type == nir_deref_type_cast &&
          nir_deref_mode_may_be(deref, nir_var_mem_global | nir_var_mem_constant))
         trace(in, nir_get_scalar(deref->parent.ssa, 0), 0);
   }
}

/* Cuts a block into its pointers and the values between them. */
static void
bind_block(struct nc_interface *interface, const struct block *block)
{
   const bool input = block->slot == INPUT_BLOCK;
   if (nc_find_binding(interface, input ? NC_LOCATION_INPUT : NC_LOCATION_UBO, 0,
                       input ? 0 : block->slot, 0))
      return;
   if (!input && !block->has_pointers) {
      nc_add_arg(interface,
                 (struct nc_arg){NC_ARG_CONSTANT, .size = block->size, .align = NC_BLOCK_ALIGNMENT},
                 (struct nc_binding){.location = NC_LOCATION_UBO, .slot = block->slot});
      return;
   }

   struct nc_binding row = {.location = input ? NC_LOCATION_INPUT : NC_LOCATION_UBO_BYTES,
                            .slot = input ? 0 : block->slot};
   for (uint32_t end; row.offset < block->size && nc_num_args(interface) < NC_MAX_ARGS;
        row.offset = end) {
      struct nc_arg arg = {NC_ARG_GLOBAL, .align = NC_BLOCK_ALIGNMENT};
      end = row.offset + interface->address_bits / 8;
      if (!BITSET_TEST(block->pointers, row.offset / 4)) {
         for (end = row.offset; end < block->size && !BITSET_TEST(block->pointers, end / 4);)
            end += 4;
         arg = (struct nc_arg){NC_ARG_VALUE, .size = end - row.offset, .align = 4};
      }
      nc_add_arg(interface, arg, row);
   }
}

static void
bind_kernel_variables(struct nc_interface *interface, const nir_shader *shader)
{
   nir_foreach_variable_with_modes(var, shader, nir_var_uniform | nir_var_image) {
      struct nc_binding row = {.location = NC_LOCATION_VARIABLE, .slot = var->data.location};
      if (glsl_type_is_sampler(var->type) && var->data.sampler.is_inline_sampler) {
         row.resource = NC_RESOURCE_INLINE_SAMPLER;
         row.index = nc_inline_sampler_state(var);
         nc_bind(interface, row);
      } else if (nc_num_args(interface) < NC_MAX_ARGS) {
         nc_add_arg(interface, nc_arg_for_variable(var), row);
      }
   }
}

struct nc_interface *
nc_interface_infer(void *mem_ctx, const nir_shader *shader, unsigned address_bits)
{
   return nc_interface_infer_within(mem_ctx, shader, address_bits, NULL);
}

struct nc_interface *
nc_interface_infer_within(void *mem_ctx, const nir_shader *shader, unsigned address_bits,
                          const unsigned *slots)
{
   return nc_interface_infer_linked(mem_ctx, &shader, 1, address_bits, slots);
}

struct nc_interface *
nc_interface_infer_linked(void *mem_ctx, const nir_shader *const *shaders, unsigned count,
                          unsigned address_bits, const unsigned *slots)
{
   const nir_shader *shader = shaders[0], *list[NC_MAX_STAGES + 1] = {0};
   for (unsigned i = 0; i < MIN2(count, NC_MAX_STAGES); i++)
      list[i] = shaders[i];

   const bool kernel = shader->info.stage == MESA_SHADER_KERNEL;
   if (kernel && (shader->info.cs.ptr_size == 32 || shader->info.cs.ptr_size == 64))
      address_bits = shader->info.cs.ptr_size;

   struct inference in = {nc_interface_create(mem_ctx, address_bits),
                          .traced = _mesa_pointer_set_create(NULL)};
   util_dynarray_init(&in.blocks, in.traced);
   if (kernel)
      bind_kernel_variables(in.interface, shader);
   else
      nc_bind_descriptors(in.interface, list, slots);

   for (unsigned i = 0; list[i]; i++) {
      nir_foreach_function_impl(impl, list[i]) {
         nc_foreach_block(block, impl) {
            nir_foreach_instr(instr, block)
               read_instr(&in, instr);
         }
      }
   }
   util_dynarray_foreach(&in.blocks, struct block, block)
      bind_block(in.interface, block);
   if (nc_is_graphics(shader))
      nc_bind_stage_inputs(in.interface, shader);

   ralloc_free(in.traced);
   return in.interface;
}
