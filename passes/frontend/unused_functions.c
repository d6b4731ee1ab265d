/* SPDX-License-Identifier: MIT */

#include "passes/frontend/unused_functions.h"

#include "ir/shader.h"

/* A pass must still cope with several functions in which it has nothing to do. */
#define MOST_UNUSED_FUNCTIONS 16

void
nc_limit_unused_functions(nir_shader *shader)
{
   struct set *called = _mesa_pointer_set_create(NULL);
   nc_foreach_instr(instr, shader) {
      if (instr->type == nir_instr_type_call)
         _mesa_set_add(called, nir_instr_as_call(instr)->callee);
   }

   unsigned unused = 0;
   foreach_list_typed_safe(nir_function, function, node, &shader->functions) {
      if (function->impl && !function->is_entrypoint && !_mesa_set_search(called, function) &&
          ++unused > MOST_UNUSED_FUNCTIONS)
         exec_node_remove(&function->node);
   }
   _mesa_set_destroy(called, NULL);
}
