/* SPDX-License-Identifier: MIT */

/* Deltas for what surrounds the code: functions, variables, arguments and the binding map. */

#include "reducer/nir/deltas.h"

#include "ir/instr.h"

#include "ir/opcodes.h"
#include "ir/shader.h"

#include "util/set.h"

static void
add_callees(nir_function *function, struct set *reached)
{
   bool known;
   _mesa_set_search_or_add(reached, function, &known);
   if (known || !function->impl)
      return;

   nc_foreach_block(block, function->impl) {
      nir_foreach_instr(instr, block) {
         if (nc_callee(instr))
            add_callees(nc_callee(instr), reached);
      }
   }
}

static void
remove_calls(nir_function_impl *impl, const struct set *callees)
{
   nc_foreach_block(block, impl) {
      nir_foreach_instr_safe(instr, block) {
         if (nc_callee(instr) && _mesa_set_search(callees, nc_callee(instr)))
            nir_instr_remove(instr);
      }
   }
}

/* Removes the picked functions that are not in `spared`, and the calls to them. */
static void
remove_functions(struct nc_edit *edit, struct set *spared)
{
   struct set *removed = _mesa_pointer_set_create(spared);
   nir_foreach_function_safe(function, edit->shader) {
      if (!function->is_entrypoint && !_mesa_set_search(spared, function) &&
          nc_picks(edit->oracle)) {
         _mesa_set_add(removed, function);
         exec_node_remove(&function->node);
      }
   }
   nir_foreach_function_impl(impl, edit->shader)
      remove_calls(impl, removed);
   ralloc_free(spared);
}

void
nc_delta_uncalled_functions(struct nc_edit *edit)
{
   struct set *reached = _mesa_pointer_set_create(NULL);
   if (nc_entry_impl(edit->shader))
      add_callees(nc_entry_impl(edit->shader)->function, reached);
   remove_functions(edit, reached);
}

void
nc_delta_functions(struct nc_edit *edit)
{
   remove_functions(edit, _mesa_pointer_set_create(NULL));
}

static void
add_initializers(const struct exec_list *variables, struct set *used)
{
   nir_foreach_variable_in_list(var, variables) {
      if (var->pointer_initializer)
         _mesa_set_add(used, var->pointer_initializer);
   }
}

static struct set *
used_variables(nir_shader *shader)
{
   struct set *used = _mesa_pointer_set_create(NULL);
   add_initializers(&shader->variables, used);
   nir_foreach_function_impl(impl, shader)
      add_initializers(&impl->locals, used);
   nc_foreach_instr(instr, shader) {
      if (instr->type == nir_instr_type_deref &&
          nir_instr_as_deref(instr)->deref_type == nir_deref_type_var)
         _mesa_set_add(used, nir_instr_as_deref(instr)->var);
   }
   return used;
}

static void
remove_variables(struct nc_edit *edit, struct exec_list *variables, const struct set *used)
{
   nir_foreach_variable_in_list_safe(var, variables) {
      if (!_mesa_set_search(used, var) && nc_picks(edit->oracle))
         exec_node_remove(&var->node);
   }
}

void
nc_delta_variables(struct nc_edit *edit)
{
   struct set *used = used_variables(edit->shader);
   remove_variables(edit, &edit->shader->variables, used);
   nir_foreach_function_impl(impl, edit->shader)
      remove_variables(edit, &impl->locals, used);
   ralloc_free(used);
}

static void
remove_element(void *array, unsigned count, unsigned index, size_t size)
{
   char *element = (char *)array + index * size;
   memmove(element, element + size, (count - index - 1) * size);
}

static void
remove_from_interface(struct nc_interface *interface, unsigned index)
{
   struct util_dynarray *args = &interface->args, *rows = &interface->rows;
   remove_element(args->data, nc_num_args(interface), index, sizeof(struct nc_arg));
   args->size -= sizeof(struct nc_arg);

   struct nc_binding *kept = rows->data;
   util_dynarray_foreach(rows, struct nc_binding, row) {
      const bool of_arg = row->resource == NC_RESOURCE_ARG || row->resource == NC_RESOURCE_ARG_SIZE;
      if (of_arg && row->index == index)
         continue;
      row->index -= of_arg && row->index > index;
      *kept++ = *row;
   }
   rows->size = (char *)kept - (char *)rows->data;
}

void
nc_test_case_remove_argument(struct nc_test_case *test_case, unsigned index)
{
   nc_foreach_stage(stage, test_case)
      remove_from_interface(stage->interface, index);

   struct nc_launch *launch = test_case->launch;
   if (launch && index < launch->num_inputs)
      remove_element(launch->inputs, launch->num_inputs--, index, sizeof(struct nc_input));
   for (unsigned i = 0; launch && i < launch->num_inputs; i++) {
      struct nc_overlap *overlap = &launch->inputs[i].overlap;
      if (overlap->is_set && overlap->input == index)
         *overlap = (struct nc_overlap){0};
      overlap->input -= overlap->input > index;
   }
}

/* A shader that still reads the argument can then no longer be run, which rules it out. */
void
nc_delta_arguments(struct nc_edit *edit)
{
   for (unsigned i = nc_num_args(edit->stage->interface); i-- > 0;) {
      if (nc_picks(edit->oracle))
         nc_test_case_remove_argument(edit->test_case, i);
   }
}

/* The interface's row that binds the same location to the same resource, or NULL. */
static struct nc_binding *
find_twin(const struct nc_interface *interface, const struct nc_binding *row)
{
   util_dynarray_foreach(&interface->rows, struct nc_binding, other) {
      if (other->location == row->location && other->set == row->set && other->slot == row->slot &&
          other->offset == row->offset && other->resource == row->resource &&
          other->index == row->index)
         return other;
   }
   return NULL;
}

static void
remove_twin(struct nc_interface *interface, const struct nc_binding *row)
{
   struct nc_binding *twin = find_twin(interface, row), *end = util_dynarray_end(&interface->rows);
   if (twin) {
      remove_element(twin, end - twin, 0, sizeof(*twin));
      interface->rows.size -= sizeof(*twin);
   }
}

/* A row that several stages have is one item. */
void
nc_delta_interface(struct nc_edit *edit)
{
   struct nc_test_case *test_case = edit->test_case;
   struct util_dynarray picked = nc_array(edit->mem_ctx);
   nc_foreach_stage(stage, test_case) {
      util_dynarray_foreach(&stage->interface->rows, struct nc_binding, row) {
         if ((stage == test_case->stages || !find_twin(stage[-1].interface, row)) &&
             nc_picks(edit->oracle))
            nc_append(&picked, struct nc_binding, *row);
      }
   }
   util_dynarray_foreach(&picked, struct nc_binding, row) {
      nc_foreach_stage(stage, test_case)
         remove_twin(stage->interface, row);
   }
}

/* Constant data, printf formats and the sizes of memories, where no intrinsic is left for them. */
void
nc_delta_shader_data(struct nc_edit *edit)
{
   nir_shader *shader = edit->shader;
   if (shader->constant_data_size && !nc_has_intrinsic_like(shader, "*load_constant*") &&
       nc_picks(edit->oracle)) {
      shader->constant_data = NULL;
      shader->constant_data_size = 0;
   }
   if (shader->printf_info_count && !nc_has_intrinsic_like(shader, "*printf*") &&
       nc_picks(edit->oracle)) {
      shader->printf_info = NULL;
      shader->printf_info_count = 0;
   }
   if (shader->scratch_size && !nc_has_intrinsic_like(shader, "*scratch*") &&
       nc_picks(edit->oracle))
      shader->scratch_size = 0;
   if (shader->info.shared_size && !nc_has_intrinsic_like(shader, "*shared*") &&
       nc_picks(edit->oracle))
      shader->info.shared_size = 0;
}

/* The hash of a source that the shader no longer resembles, the system values and slots that it
 * no longer uses, and a float mode of its own.
 */
void
nc_delta_shader_info(struct nc_edit *edit)
{
   shader_info *info = &edit->shader->info;
   if (nc_has_source_hash(info) && nc_picks(edit->oracle))
      memset(info->source_blake3, 0, sizeof(info->source_blake3));
   if ((!BITSET_IS_EMPTY(info->system_values_read) || nc_count_io_slots(info)) &&
       nc_entry_impl(edit->shader) && nc_picks(edit->oracle))
      nir_shader_gather_info(edit->shader, nc_entry_impl(edit->shader));
   if (info->float_controls_execution_mode && nc_picks(edit->oracle))
      info->float_controls_execution_mode = FLOAT_CONTROLS_DEFAULT_FLOAT_CONTROL_MODE;
}
