/* SPDX-License-Identifier: MIT */

/* Each block has a guard, the condition under which it runs, and a phi selects by those. A loop is
 * described for one iteration, any one, so its phis are variables. Memory is not modelled: a load
 * is a function of its operands and of how many effects came before it.
 *
 * The two sides name their variables by place, as in "the second phi of the first loop". A proof
 * holds with any such matching, and merely fails with a poor one.
 */

#include "prove/step/effects.h"

#include "interp/memory/type_layout.h"
#include "ir/shader.h"

enum name_kind {
   NAME_UNDEF = 1,
   NAME_PHI,
   NAME_VARIABLE,
};

struct loop_exits {
   struct nc_expr *breaks, *continues;
};

struct walk {
   struct nc_expressions *all;
   const nir_shader *shader;
   struct nc_effects *effects;
   bool failed;

   struct hash_table_u64 *counts; /* of names that have been given out */
   struct hash_table *variables;  /* nir_variable to its expression */
   struct hash_table *guards;     /* nir_block to the guard at its end */
   struct nc_expr ***values;      /* by SSA index and component */
   struct nc_expr *guard;
   struct loop_exits *loop;
   uint64_t epoch; /* how many effects, and starts and ends of loops, have been passed */
};

static void
observe(struct walk *w, struct nc_expr *expr)
{
   nc_append(&w->effects->observed, struct nc_expr *, expr);
}

/* A variable that no earlier call has given. */
static struct nc_expr *
next_variable(struct walk *w, uint64_t name, unsigned bit_size)
{
   name = nc_name_join(name, bit_size);
   const uintptr_t count = (uintptr_t)_mesa_hash_table_u64_search(w->counts, name);
   _mesa_hash_table_u64_insert(w->counts, name, (void *)(count + 1));
   return nc_expr_variable(w->all, nc_name_join(name, count), bit_size);
}

static struct nc_expr **
define(struct walk *w, const nir_def *def)
{
   return w->values[def->index] =
             linear_alloc_array(w->all->arena, struct nc_expr *, def->num_components);
}

static void
visit_alu(struct walk *w, const nir_alu_instr *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   struct nc_expr **dest = define(w, &alu->def);
   for (unsigned c = 0; c < alu->def.num_components; c++) {
      struct nc_expr *operands[NIR_ALU_MAX_INPUTS * NIR_MAX_VEC_COMPONENTS];
      unsigned count = 0;
      for (unsigned i = 0; i < info->num_inputs; i++) {
         const nir_alu_src *src = &alu->src[i];
         for (unsigned lane = 0; lane < MAX2(info->input_sizes[i], 1); lane++)
            operands[count++] =
               w->values[src->src.ssa->index][src->swizzle[info->input_sizes[i] ? lane : c]];
      }
      dest[c] =
         nir_op_is_vec_or_mov(alu->op)
            ? operands[alu->op == nir_op_mov ? 0 : c]
            : nc_expr_instr(w->all, w->shader, alu, info->output_size ? c : 0, count, operands);
   }
}

struct operand_list {
   struct walk *w;
   const nir_instr *instr;
   struct util_dynarray exprs;
};

static bool
add_operand(nir_src *src, void *data)
{
   struct operand_list *list = data;
   unsigned mask = ~0u;
   if (list->instr->type == nir_instr_type_intrinsic) {
      const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(list->instr);
      if (nir_intrinsic_has_write_mask(intr) &&
          !nir_intrinsic_infos[intr->intrinsic].src_components[src - intr->src])
         mask = nir_intrinsic_write_mask(intr);
   }
   u_foreach_bit(c, mask & nir_component_mask(src->ssa->num_components))
      nc_append(&list->exprs, struct nc_expr *, list->w->values[src->ssa->index][c]);
   return true;
}

static struct nc_expr *
variable_address(struct walk *w, const nir_variable *var)
{
   struct hash_entry *entry = _mesa_hash_table_search(w->variables, var);
   if (entry)
      return entry->data;

   w->failed |= var->pointer_initializer != NULL;
   struct nc_expr *address =
      next_variable(w, nc_name_join(NAME_VARIABLE, nc_variable_shape(var)), 64);
   _mesa_hash_table_insert(w->variables, var, address);
   return address;
}

enum behaviour {
   PURE,
   READS_MEMORY,
   HAS_EFFECT, /* also what depends on other invocations */
};

static enum behaviour
behaviour_of(nir_instr *instr)
{
   if (instr->type == nir_instr_type_deref)
      return PURE;
   if (instr->type == nir_instr_type_tex)
      return nir_tex_instr_has_implicit_derivative(nir_instr_as_tex(instr)) ||
                   nir_instr_as_tex(instr)->op == nir_texop_lod
                ? HAS_EFFECT
                : READS_MEMORY;
   if (instr->type != nir_instr_type_intrinsic)
      return HAS_EFFECT;

   nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intr->intrinsic];
   const unsigned access = nir_intrinsic_has_access(intr) ? nir_intrinsic_access(intr) : 0;
   if (!(info->flags & NIR_INTRINSIC_CAN_ELIMINATE) || (access & ACCESS_VOLATILE))
      return HAS_EFFECT;
   if (nir_intrinsic_can_reorder(intr))
      return PURE;
   return !(access & ~(ACCESS_RESTRICT | ACCESS_NON_WRITEABLE | ACCESS_NON_UNIFORM)) &&
                info->num_srcs && strstr(info->name, "load")
             ? READS_MEMORY
             : HAS_EFFECT;
}

/* A local id is less than the size of its workgroup. Returns 0 for any other value. */
static unsigned
id_bound(const nir_shader *shader, const nir_instr *instr, unsigned component)
{
   if (instr->type != nir_instr_type_intrinsic || shader->info.workgroup_size_variable)
      return 0;

   const uint16_t *size = shader->info.workgroup_size;
   switch (nir_instr_as_intrinsic(instr)->intrinsic) {
   case nir_intrinsic_load_local_invocation_id:
      return size[component];
   case nir_intrinsic_load_local_invocation_index:
      return size[0] * size[1] * size[2];
   default:
      return 0;
   }
}

static void
visit_opaque(struct walk *w, nir_instr *instr)
{
   struct operand_list list = {w, instr, nc_array(NULL)};
   nir_foreach_src(instr, add_operand, &list);
   if (instr->type == nir_instr_type_deref &&
       nir_instr_as_deref(instr)->deref_type == nir_deref_type_var)
      nc_append(&list.exprs, struct nc_expr *, variable_address(w, nir_instr_as_deref(instr)->var));

   const enum behaviour behaviour = behaviour_of(instr);
   uint64_t name = nc_instr_shape(instr);
   if (behaviour == HAS_EFFECT && !nc_expr_is(w->guard, 0)) {
      observe(w, nc_expr_constant(w->all, name, 64));
      observe(w, w->guard);
      util_dynarray_foreach(&list.exprs, struct nc_expr *, operand)
         observe(w, nc_expr_guarded(w->all, w->guard, *operand));
      util_dynarray_clear(&list.exprs);
      w->epoch++;
   }
   if (behaviour != PURE)
      name = nc_name_join(name, w->epoch);

   const nir_def *def = nir_instr_def(instr);
   const unsigned count = util_dynarray_num_elements(&list.exprs, struct nc_expr *);
   struct nc_expr **dest = def ? define(w, def) : NULL;
   for (unsigned c = 0; def && c < def->num_components; c++) {
      dest[c] =
         nc_expr_function(w->all, nc_name_join(name, c), def->bit_size, count, list.exprs.data);
      const unsigned bound = id_bound(w->shader, instr, c);
      if (bound)
         dest[c] = nc_expr_op(w->all, nir_op_umin, dest[c],
                              nc_expr_constant(w->all, bound - 1, def->bit_size));
   }
   if (dest && count && instr->type != nir_instr_type_deref)
      nc_append(&w->effects->loads, struct nc_guarded_load,
                ((struct nc_guarded_load){w->guard, dest[0]}));
   util_dynarray_fini(&list.exprs);
}

/* What comes to a phi from the blocks that have been visited, but for `except`. NULL if nothing. */
static struct nc_expr *
merge(struct walk *w, nir_phi_instr *phi, unsigned component, const nir_block *except)
{
   struct nc_expr *merged = NULL;
   nir_foreach_phi_src(src, phi) {
      const struct hash_entry *guard = _mesa_hash_table_search(w->guards, src->pred);
      if (!guard || src->pred == except)
         continue;
      struct nc_expr *value = w->values[src->src.ssa->index][component];
      merged =
         merged && merged != value ? nc_expr_select(w->all, guard->data, value, merged) : value;
   }
   return merged;
}

static void
visit_jump(struct walk *w, nir_jump_instr *jump)
{
   if (jump->type == nir_jump_break)
      w->loop->breaks = nc_expr_or(w->all, w->loop->breaks, w->guard);
   else if (jump->type == nir_jump_continue)
      w->loop->continues = nc_expr_or(w->all, w->loop->continues, w->guard);
   else if (jump->type != nir_jump_return)
      visit_opaque(w, &jump->instr);
}

static void
visit_instr(struct walk *w, nir_instr *instr, bool in_loop_header)
{
   const nir_def *def = nir_instr_def(instr);
   if (instr->type == nir_instr_type_alu) {
      visit_alu(w, nir_instr_as_alu(instr));
   } else if (instr->type == nir_instr_type_jump) {
      visit_jump(w, nir_instr_as_jump(instr));
   } else if (instr->type == nir_instr_type_load_const) {
      const nir_const_value *value = nir_instr_as_load_const(instr)->value;
      struct nc_expr **dest = define(w, def);
      for (unsigned c = 0; c < def->num_components; c++)
         dest[c] = nc_expr_constant(w->all, nir_const_value_as_uint(value[c], def->bit_size),
                                    def->bit_size);
   } else if (instr->type == nir_instr_type_undef || instr->type == nir_instr_type_phi) {
      struct nc_expr **dest = define(w, def);
      const bool is_phi = instr->type == nir_instr_type_phi;
      for (unsigned c = 0; c < def->num_components; c++) {
         dest[c] = is_phi && !in_loop_header ? merge(w, nir_instr_as_phi(instr), c, NULL) : NULL;
         if (!dest[c])
            dest[c] = next_variable(w, is_phi ? NAME_PHI : NAME_UNDEF, def->bit_size);
      }
   } else {
      visit_opaque(w, instr);
   }
}

static void
visit_block(struct walk *w, nir_block *block)
{
   const bool is_loop_header =
      block->cf_node.parent->type == nir_cf_node_loop && nir_cf_node_is_first(&block->cf_node);
   nir_foreach_instr(instr, block)
      visit_instr(w, instr, is_loop_header);

   _mesa_hash_table_insert(w->guards, block, w->guard);
   if (nir_block_ends_in_jump(block))
      w->guard = nc_expr_constant(w->all, 0, 1);
}

static void visit_list(struct walk *w, struct exec_list *list);

static void
visit_if(struct walk *w, nir_if *branch)
{
   struct nc_expr *const before = w->guard;
   struct nc_expr *const condition =
      nc_expr_resize(w->all, w->values[branch->condition.ssa->index][0], 1, false);

   struct nc_expr *const then_start = w->guard = nc_expr_and(w->all, before, condition);
   visit_list(w, &branch->then_list);
   struct nc_expr *const then_end = w->guard;

   struct nc_expr *const else_start = w->guard =
      nc_expr_and(w->all, before, nc_expr_not(w->all, condition));
   visit_list(w, &branch->else_list);

   w->guard = then_end == then_start && w->guard == else_start
                 ? before
                 : nc_expr_or(w->all, then_end, w->guard);
}

/* Observes what comes to the phis of a loop's header, and the condition under which it does. */
static void
observe_phis(struct walk *w, nir_block *header, struct nc_expr *guard, const nir_block *except)
{
   observe(w, guard);
   nir_foreach_phi(phi, header) {
      for (unsigned c = 0; c < phi->def.num_components; c++) {
         struct nc_expr *value = merge(w, phi, c, except);
         observe(w, value ? nc_expr_guarded(w->all, guard, value)
                          : nc_expr_constant(w->all, 0, phi->def.bit_size));
      }
   }
   w->epoch++;
}

static void
visit_loop(struct walk *w, nir_loop *loop)
{
   nir_block *header = nir_loop_first_block(loop);
   struct loop_exits exits, *const outer = w->loop;
   exits.breaks = exits.continues = nc_expr_constant(w->all, 0, 1);
   w->failed |= nir_loop_has_continue_construct(loop);

   observe(w, nc_expr_constant(w->all, nir_cf_node_loop, 32));
   observe_phis(w, header, w->guard, NULL);
   w->loop = &exits;
   visit_list(w, &loop->body);
   w->loop = outer;
   if (w->failed)
      return;

   observe(w, nc_expr_constant(w->all, nir_cf_node_block, 32));
   observe_phis(w, header, nc_expr_or(w->all, exits.continues, w->guard),
                nir_cf_node_as_block(nir_cf_node_prev(&loop->cf_node)));
   observe(w, w->guard = exits.breaks);
}

static void
visit_list(struct walk *w, struct exec_list *list)
{
   foreach_list_typed(nir_cf_node, node, node, list) {
      if (w->failed)
         return;
      if (node->type == nir_cf_node_block)
         visit_block(w, nir_cf_node_as_block(node));
      else if (node->type == nir_cf_node_if)
         visit_if(w, nir_cf_node_as_if(node));
      else
         visit_loop(w, nir_cf_node_as_loop(node));
   }
}

static void
visit_function(struct walk *w, nir_function_impl *impl)
{
   const nir_function *function = impl->function;
   const uint64_t name = _mesa_hash_string(function->name ? function->name : "");
   observe(w, nc_expr_constant(w->all, name << 1 | function->is_entrypoint, 64));

   w->failed |= !impl->structured;
   w->values = rzalloc_array(w->counts, struct nc_expr **, impl->ssa_alloc);
   w->guard = nc_expr_constant(w->all, 1, 1);
   w->epoch++;
   visit_list(w, &impl->body);
}

/* That is undefined behaviour even if nothing uses the variable, and no effect stands for it. */
static bool
initializer_overflows(const nir_variable *var)
{
   return var->constant_initializer && nc_type_extent(var->type) > nc_type_size(var->type);
}

bool
nc_find_effects(struct nc_expressions *all, const nir_shader *shader, struct nc_effects *effects)
{
   *effects = (struct nc_effects){nc_array(all), nc_array(all)};
   struct walk w = {all,
                    shader,
                    effects,
                    .counts = _mesa_hash_table_u64_create(all),
                    .variables = _mesa_pointer_hash_table_create(all),
                    .guards = _mesa_pointer_hash_table_create(all)};

   /* Even without an access, these give the shader results. */
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_out) {
      if (var->constant_initializer)
         observe(&w, variable_address(&w, var));
   }
   nir_foreach_variable_in_shader(var, shader)
      w.failed |= initializer_overflows(var);
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_function_temp_variable(var, impl)
         w.failed |= initializer_overflows(var);
      visit_function(&w, impl);
   }
   return !w.failed;
}
