/* SPDX-License-Identifier: MIT */

/* Decodes functions, blocks, phis and calls. It follows the edges of the control-flow graph, so
 * structured and unstructured shaders are alike to it.
 */

#include "interp/decode/decoder.h"
#include "interp/intrinsics/matrices.h"

#include "interp/fast_ops.h"
#include "interp/machine.h"
#include "ir/shader.h"

#include "util/hash_table.h"

#define MAX_REGISTERS (1u << 23)

uint32_t
nc_new_registers(struct nc_decoder *decoder, unsigned count)
{
   const uint32_t first = util_dynarray_num_elements(&decoder->registers, struct nc_value);
   if (count > MAX_REGISTERS - first) {
      decoder->program->error = "the shader is too large to run";
      return 0;
   }
   if (count) {
      memset(util_dynarray_grow(&decoder->registers, struct nc_value, count), 0,
             count * sizeof(struct nc_value));
   }
   return first;
}

void
nc_emit(struct nc_decoder *decoder, struct nc_op op)
{
   nc_append(&decoder->ops, struct nc_op, op);
}

void
nc_emit_moves(struct nc_decoder *decoder, nir_instr *instr, uint32_t dest, uint32_t src,
              unsigned count)
{
   for (unsigned i = 0; i < count; i++)
      nc_emit(decoder,
              (struct nc_op){NC_OP_MOVE, .dest = dest + i, .src = {src + i}, .instr = instr});
}

struct nc_decoded_instr *
nc_emit_instr(struct nc_decoder *decoder, enum nc_code code, nir_instr *instr, nc_handler run,
              unsigned num_srcs)
{
   const nir_def *def = nir_instr_def(instr);
   struct nc_decoded_instr *decoded = linear_alloc(decoder->arena, struct nc_decoded_instr);
   *decoded = (struct nc_decoded_instr){
      .instr = instr,
      .run = run,
      .op = decoder->program->first_op + nc_next_op(decoder),
      .dest = def ? nc_register(decoder, def) : 0,
      .srcs = linear_alloc_array(decoder->arena, uint32_t, num_srcs + 1),
      .read_masks = linear_alloc_array(decoder->arena, uint16_t, num_srcs + 1),
      .num_srcs = num_srcs,
      .components = def ? def->num_components : 0,
      .bit_size = def ? def->bit_size : 0,
      .write_mask = UINT32_MAX,
   };
   for (unsigned i = 0; i < num_srcs; i++)
      decoded->read_masks[i] = 1; /* a scalar, unless the caller says otherwise */
   nc_emit(decoder, (struct nc_op){code, .decoded = decoded});
   return decoded;
}

void
nc_emit_watchpoint(struct nc_decoder *decoder, nc_handler run, const void *data, bool convergent)
{
   struct nc_decoded_instr *decoded = linear_alloc(decoder->arena, struct nc_decoded_instr);
   *decoded = (struct nc_decoded_instr){.run = run, .op = nc_next_op(decoder), .data = data};
   nc_emit(decoder,
           (struct nc_op){convergent ? NC_OP_CONVERGENT : NC_OP_INSTR, .decoded = decoded});
   decoder->program->has_subgroups |= convergent;
}

static void
place_watchpoints(struct nc_decoder *decoder, nir_block *block, nir_instr *after)
{
   if (decoder->watchpoints && !(after && after->type == nir_instr_type_jump))
      decoder->watchpoints->place(decoder->watchpoints->data, decoder, block, after);
}

static struct nc_function *
function_of(const struct nc_decoder *decoder, const nir_function_impl *impl)
{
   const struct hash_entry *entry = impl ? _mesa_hash_table_search(decoder->functions, impl) : NULL;
   return entry ? entry->data : NULL;
}

static nir_function_impl *
callee_of(const struct nc_program *program, const nir_instr *instr)
{
   const nir_function *callee =
      instr->type == nir_instr_type_call ? nir_instr_as_call(instr)->callee : NULL;
   if (!callee || callee->impl || !callee->name || !program->library)
      return callee ? callee->impl : NULL;

   const nir_function *found = nir_shader_get_function_for_name(program->library, callee->name);
   return found && found->num_params == callee->num_params ? found->impl : NULL;
}

static unsigned
follow_calls(struct nc_decoder *decoder, nir_function_impl *impl, unsigned depth)
{
   struct nc_function *function = function_of(decoder, impl);
   if (depth + (function ? function->height : 1) > NC_MAX_CALL_DEPTH ||
       (function && !function->height)) {
      decoder->program->error = "calls are recursive or nested too deeply";
      return 1;
   }
   if (function)
      return function->height;

   function = rzalloc(decoder->functions, struct nc_function);
   function->impl = impl;
   _mesa_hash_table_insert(decoder->functions, impl, function);

   unsigned below = 0;
   nc_foreach_block(block, impl) {
      nir_foreach_instr(instr, block) {
         nir_function_impl *callee = callee_of(decoder->program, instr);
         const unsigned height = callee ? follow_calls(decoder, callee, depth + 1) : 0;
         below = MAX2(below, height);
      }
   }
   nc_append(&decoder->impls, nir_function_impl *, impl);
   function->height = below + 1;
   return function->height;
}

/* A decl_reg's registers are those of the NIR register that it declares. */
static unsigned
registers_needed(nir_instr *instr, const nir_def *def)
{
   if (instr->type != nir_instr_type_intrinsic ||
       nir_instr_as_intrinsic(instr)->intrinsic != nir_intrinsic_decl_reg)
      return def->num_components;

   const nir_intrinsic_instr *decl = nir_instr_as_intrinsic(instr);
   return nir_intrinsic_num_components(decl) *
          CLAMP(nir_intrinsic_num_array_elems(decl), 1, MAX_REGISTERS);
}

static void
assign_registers(struct nc_decoder *decoder, struct nc_function *function)
{
   const nir_function *signature = function->impl->function;
   function->params = ralloc_array(function, uint32_t, signature->num_params);
   for (unsigned i = 0; i < signature->num_params; i++)
      function->params[i] = nc_new_registers(decoder, signature->params[i].num_components);

   function->registers = ralloc_array(function, uint32_t, function->impl->ssa_alloc);
   const uint32_t first = nc_new_registers(decoder, 0);
   uint32_t count = 0;
   nc_foreach_block(block, function->impl) {
      nir_foreach_instr(instr, block) {
         const nir_def *def = nir_instr_def(instr);
         if (def && count <= MAX_REGISTERS) {
            function->registers[def->index] = first + count;
            count += registers_needed(instr, def);
         }
      }
   }
   nc_new_registers(decoder, count);
}

static void
call_missing_function(struct nc_invocation *inv)
{
   nc_abandon_run(inv, "a function that it calls has no body");
}

static void
decode_call(struct nc_decoder *decoder, nir_call_instr *call)
{
   const struct nc_function *callee =
      function_of(decoder, callee_of(decoder->program, &call->instr));
   if (!callee || call->indirect_callee.ssa) {
      nc_emit_instr(decoder, NC_OP_INSTR, &call->instr, call_missing_function, 0);
      return;
   }
   for (unsigned i = 0; i < call->num_params; i++) {
      const nir_def *param = call->params[i].ssa;
      nc_emit_moves(decoder, &call->instr, callee->params[i], nc_register(decoder, param),
                    param->num_components);
   }
   nc_emit(decoder, (struct nc_op){NC_OP_CALL, .dest = callee->start, .instr = &call->instr});
}

#if !NC_LACKS_cmat_call
static void
decode_matrix_call(struct nc_decoder *decoder, nir_cmat_call_instr *call)
{
   struct nc_decoded_instr *decoded =
      nc_emit_instr(decoder, NC_OP_INSTR, &call->instr, nc_run_matrix_call, call->num_params);
   for (unsigned i = 0; i < call->num_params; i++)
      decoded->srcs[i] = nc_register(decoder, call->params[i].ssa);
}
#endif

static void
decode_constant(struct nc_decoder *decoder, const nir_load_const_instr *constant)
{
   struct nc_value *value = nc_preset(decoder, nc_register(decoder, &constant->def));
   for (unsigned i = 0; i < constant->def.num_components; i++)
      value[i].bits = nir_const_value_as_uint(constant->value[i], constant->def.bit_size);
}

/* The jump does nothing. It is there for the value to name as its origin. */
static void
decode_undef(struct nc_decoder *decoder, nir_undef_instr *undef)
{
   const uint32_t op = nc_next_op(decoder);
   struct nc_value *value = nc_preset(decoder, nc_register(decoder, &undef->def));
   for (unsigned i = 0; i < undef->def.num_components; i++)
      value[i] = nc_undefined(undef->def.bit_size,
                              nc_provenance(NC_CAUSE_UNDEF, decoder->program->first_op + op));
   nc_emit(decoder, (struct nc_op){NC_OP_JUMP, .dest = op + 1, .instr = &undef->instr});
}

static void
decode_instr(struct nc_decoder *decoder, nir_instr *instr)
{
   switch (instr->type) {
   case nir_instr_type_alu:
      nc_decode_alu(decoder, nir_instr_as_alu(instr));
      break;
   case nir_instr_type_deref:
      nc_decode_deref(decoder, nir_instr_as_deref(instr));
      break;
   case nir_instr_type_intrinsic:
      nc_decode_intrinsic(decoder, nir_instr_as_intrinsic(instr));
      break;
   case nir_instr_type_tex:
      nc_decode_tex(decoder, nir_instr_as_tex(instr));
      break;
   case nir_instr_type_call:
      decode_call(decoder, nir_instr_as_call(instr));
      break;
#if !NC_LACKS_cmat_call
   case nir_instr_type_cmat_call:
      decode_matrix_call(decoder, nir_instr_as_cmat_call(instr));
      break;
#endif
   case nir_instr_type_load_const:
      decode_constant(decoder, nir_instr_as_load_const(instr));
      break;
   case nir_instr_type_undef:
      decode_undef(decoder, nir_instr_as_undef(instr));
      break;
   case nir_instr_type_phi:
   case nir_instr_type_jump:
      break;
   default:
      decoder->program->error = "an instruction of an unknown type";
   }
}

/* A cast shares the registers of what it casts. */
static bool
is_phi_of(nir_def *def, const nir_block *block)
{
   while (nir_def_is_deref(def) && nir_def_as_deref(def)->deref_type == nir_deref_type_cast)
      def = nir_def_as_deref(def)->parent.ssa;
   return nir_def_instr(def)->type == nir_instr_type_phi && nir_def_instr(def)->block == block;
}

/* Phis take their values all at once, so one that feeds another of its block is set aside first. */
static void
decode_phis(struct nc_decoder *decoder, nir_block *from, nir_block *to)
{
   const uint32_t first_spare = nc_new_registers(decoder, 0);
   for (unsigned round = 0; round < 2; round++) {
      uint32_t spare = first_spare;
      nir_foreach_phi(phi, to) {
         const nir_src *src = &nir_phi_get_src_from_block(phi, from)->src;
         const bool set_aside = is_phi_of(src->ssa, to);
         const unsigned count = phi->def.num_components;
         const uint32_t reg = nc_register(decoder, src->ssa);

         if (round == 1) {
            nc_emit_moves(decoder, &phi->instr, nc_register(decoder, &phi->def),
                          set_aside ? spare : reg, count);
         } else if (set_aside) {
            nc_emit_moves(decoder, &phi->instr, nc_new_registers(decoder, count), reg, count);
         }
         spare += set_aside ? count : 0;
      }
   }
}

/* A field of an operation that is to hold where a block starts. */
struct link {
   uint32_t op;
   bool in_src;
   const nir_block *block;
};

static void
link_next_op(struct nc_decoder *decoder, struct util_dynarray *links, bool in_src,
             const nir_block *block)
{
   nc_append(links, struct link, ((struct link){nc_next_op(decoder), in_src, block}));
}

static void
decode_edge(struct nc_decoder *decoder, struct util_dynarray *links, nir_block *from, nir_block *to,
            bool may_fall_through)
{
   if (to == decoder->function->impl->end_block) {
      nc_emit(decoder, (struct nc_op){.code = NC_OP_RETURN});
      return;
   }
   decode_phis(decoder, from, to);
   if (may_fall_through && to->index == from->index + 1)
      return;

   const bool backward = to->index <= from->index;
   nir_cf_node *parent = to->cf_node.parent;
   link_next_op(decoder, links, false, to);
   if (backward && parent->type == nir_cf_node_loop)
      link_next_op(decoder, links, true, nir_cf_node_as_block(nir_cf_node_next(parent)));
   nc_emit(decoder, (struct nc_op){.code = backward ? NC_OP_LOOP : NC_OP_JUMP});
}

static struct nc_op *
op_at(struct nc_decoder *decoder, uint32_t op)
{
   return util_dynarray_element(&decoder->ops, struct nc_op, op);
}

static void
decode_exit(struct nc_decoder *decoder, struct util_dynarray *links, nir_block *block)
{
   const nir_jump_instr *jump =
      nir_block_ends_in_jump(block) ? nir_instr_as_jump(nir_block_last_instr(block)) : NULL;
   if (jump && jump->type == nir_jump_halt) {
      nc_emit(decoder, (struct nc_op){.code = NC_OP_HALT});
      return;
   }
   if (!block->successors[1]) {
      decode_edge(decoder, links, block, block->successors[0], true);
      return;
   }

   nir_def *condition =
      jump ? jump->condition.ssa : nir_block_get_following_if(block)->condition.ssa;
   const uint32_t branch = nc_next_op(decoder);
   nir_block *otherwise = jump ? jump->else_target : block->successors[1];
   const nir_instr *first = nir_block_first_instr(otherwise);
   /* The second edge needs code of its own only if it may go backward or has phis to feed. */
   const bool direct = !jump && !(first && first->type == nir_instr_type_phi);
   if (direct)
      link_next_op(decoder, links, true, otherwise);
   nc_emit(decoder, (struct nc_op){NC_OP_BRANCH, .dest = branch + 1,
                                   .src = {nc_register(decoder, condition)},
                                   .instr = nir_def_instr(condition)});
   decode_edge(decoder, links, block, jump ? jump->target : block->successors[0], direct);
   if (!direct) {
      op_at(decoder, branch)->src[1] = nc_next_op(decoder);
      decode_edge(decoder, links, block, otherwise, false);
   }
}

static void
decode_entry(struct nc_decoder *decoder, nir_function_impl *impl)
{
   const struct nc_variables *variables = decoder->program->variables;
   if (exec_list_is_empty(&impl->locals))
      return;

   const nir_variable *var = exec_node_data(nir_variable, exec_list_get_head(&impl->locals), node);
   const uint32_t first =
      nc_variable_range(variables, var) - variables->spaces[NC_VARS_PRIVATE].ranges;
   nc_emit(decoder,
           (struct nc_op){NC_OP_ENTER, .src = {first, first + exec_list_length(&impl->locals)}});
}

static void
decode_function(struct nc_decoder *decoder, struct nc_function *function)
{
   nir_function_impl *impl = function->impl;
   decoder->function = function;
   nc_require_block_indices(impl);
   assign_registers(decoder, function);
   if (decoder->program->error)
      return;

   uint32_t *starts = ralloc_array(function, uint32_t, impl->num_blocks);
   struct util_dynarray links;
   util_dynarray_init(&links, function);

   function->start = nc_next_op(decoder);
   decode_entry(decoder, impl);
   nc_foreach_block(block, impl) {
      starts[block->index] = nc_next_op(decoder);
      place_watchpoints(decoder, block, NULL);
      nir_foreach_instr(instr, block) {
         decode_instr(decoder, instr);
         place_watchpoints(decoder, block, instr);
      }
      decode_exit(decoder, &links, block);
   }
   util_dynarray_foreach(&links, struct link, link) {
      struct nc_op *op = op_at(decoder, link->op);
      *(link->in_src ? &op->src[1] : &op->dest) = starts[link->block->index];
   }
}

static void
decode_shader(struct nc_decoder *decoder, nir_function_impl *entry)
{
   struct nc_program *program = decoder->program;
   nir_function_impl *preamble = entry->preamble ? entry->preamble->impl : NULL;
   if (preamble)
      follow_calls(decoder, preamble, 0);
   follow_calls(decoder, entry, 0);

   program->variables = nc_place_variables(program, program->shader, program->interface,
                                           &decoder->impls, program->shuffle);
   if (!program->variables)
      program->error = "its variables are too large to run";

   /* Operation 0 stands for none, and register 0 for a source that is not used. */
   nc_emit(decoder, (struct nc_op){.code = NC_OP_HALT});
   nc_new_registers(decoder, 1);
   util_dynarray_foreach(&decoder->impls, nir_function_impl *, impl) {
      if (!program->error)
         decode_function(decoder, function_of(decoder, *impl));
   }
   program->entry = function_of(decoder, entry)->start;
   program->preamble = preamble ? function_of(decoder, preamble)->start : 0;
}

static struct nc_program *
decode(void *mem_ctx, const nir_shader *shader, const struct nc_interface *interface,
       const nir_shader *library, uint32_t shuffle, const struct nc_watchpoints *watchpoints,
       uint32_t first_op)
{
   struct nc_program *program = rzalloc(mem_ctx, struct nc_program);
   program->shader = shader;
   program->interface = interface;
   program->library = library;
   program->shuffle = shuffle;
   program->addresses = nc_array(program);
   program->first_op = first_op;
   if (nc_is_graphics(shader))
      nc_decode_io(program);

   nir_function_impl *entry = nc_entry_impl(shader);
   if (!entry || entry->function->num_params) {
      program->error = "it has no entry point that can be launched";
      return program;
   }

   struct nc_decoder decoder = {.program = program,
                                .arena = linear_context(program),
                                .functions = _mesa_pointer_hash_table_create(NULL),
                                .watchpoints = watchpoints};
   util_dynarray_init(&decoder.ops, program);
   util_dynarray_init(&decoder.registers, program);
   util_dynarray_init(&decoder.impls, decoder.functions);

   decode_shader(&decoder, entry);
   ralloc_free(decoder.functions);

   program->ops = decoder.ops.data;
   program->num_ops = nc_next_op(&decoder);
   nc_make_fast_ops(program);
   program->registers = decoder.registers.data;
   program->num_registers = nc_new_registers(&decoder, 0);
   if (program->io)
      nc_decode_neighbours(program);
   return program;
}

struct nc_program *
nc_decode(void *mem_ctx, const nir_shader *shader, const struct nc_interface *interface,
          const nir_shader *library, uint32_t shuffle)
{
   return decode(mem_ctx, shader, interface, library, shuffle, NULL, 0);
}

struct nc_program *
nc_decode_watched(void *mem_ctx, const nir_shader *shader, const struct nc_interface *interface,
                  const nir_shader *library, const struct nc_watchpoints *watchpoints)
{
   return decode(mem_ctx, shader, interface, library, 0, watchpoints, 0);
}

struct nc_program *
nc_decode_neighbour(void *mem_ctx, const struct nc_stage *stage, const nir_shader *library)
{
   return decode(mem_ctx, stage->shader, stage->interface, library, 0, NULL,
                 (1 + stage->shader->info.stage) << NC_NEIGHBOUR_SHIFT);
}
