/* SPDX-License-Identifier: MIT */

/* Passes that break the IR or their contract, crash or hang, and a few that only look as if. */

#include <signal.h>
#include <time.h>

#include "ir/shader.h"
#include "passes/table/table.h"

static nir_alu_instr *
first_alu(nir_shader *shader, nir_op op)
{
   nir_foreach_block(block, nc_entry_impl(shader)) {
      nir_foreach_instr(instr, block) {
         if (instr->type == nir_instr_type_alu && nir_instr_as_alu(instr)->op == op)
            return nir_instr_as_alu(instr);
      }
   }
   return NULL;
}

/* Adds a constant that nothing uses. */
static void
add_constant(nir_shader *shader, uint64_t value)
{
   nir_builder b = nir_builder_at(nir_before_impl(nc_entry_impl(shader)));
   nir_imm_int64(&b, value);
}

static bool
done(nir_shader *shader, bool progress)
{
   return nir_progress(progress, nc_entry_impl(shader), nir_metadata_none);
}

static bool
break_xor(nir_shader *shader)
{
   nir_alu_instr *alu = first_alu(shader, nir_op_ixor);
   if (alu)
      alu->src[0].swizzle[0] = 3;
   return done(shader, alu);
}

/* It adds no value and reports no progress. */
static bool
break_xor_silently(nir_shader *shader)
{
   break_xor(shader);
   return false;
}

static bool
widen_a_vector(nir_shader *shader)
{
   nir_builder b = nir_builder_at(nir_before_impl(nc_entry_impl(shader)));
   nir_vec2(&b, nir_imm_int(&b, 1), nir_imm_int(&b, 2))->num_components = 4;
   return done(shader, true);
}

static bool
change_honestly(nir_shader *shader)
{
   add_constant(shader, 7);
   return done(shader, true);
}

static bool
change_silently(nir_shader *shader)
{
   add_constant(shader, 7);
   return done(shader, false);
}

static bool
renumber_silently(nir_shader *shader)
{
   nir_index_ssa_defs(nc_entry_impl(shader));
   nir_shader_replace(shader, nir_shader_clone(NULL, shader));
   return false;
}

static bool
forget_metadata(nir_shader *shader)
{
   add_constant(shader, 7);
   return true;
}

static bool
keep_stale_dominance(nir_shader *shader)
{
   nir_function_impl *impl = nc_entry_impl(shader);
   nir_metadata_require(impl, nir_metadata_control_flow);
   nir_builder b = nir_builder_at(nir_before_impl(impl));
   nir_pop_if(&b, nir_push_if(&b, nir_imm_true(&b)));
   return nir_progress(true, impl, nir_metadata_control_flow);
}

static bool
index_instructions(nir_shader *shader)
{
   nir_metadata_require(nc_entry_impl(shader), nir_metadata_instr_index);
   return false;
}

static bool
clobber_indices(nir_shader *shader)
{
   nir_foreach_instr(instr, nir_start_block(nc_entry_impl(shader)))
      instr->index = 0;
   return false;
}

static bool
depend_on_addresses(nir_shader *shader)
{
   add_constant(shader, (uintptr_t)ralloc_size(shader, 40));
   return done(shader, true);
}

/* The serializer only keeps the indices that an intrinsic has. */
static bool
set_unserialized_index(nir_shader *shader)
{
   nir_builder b = nir_builder_at(nir_before_impl(nc_entry_impl(shader)));
   nir_instr *load = nir_def_instr(nir_load_local_invocation_id(&b));
   nir_instr_as_intrinsic(load)->const_index[NIR_INTRINSIC_MAX_CONST_INDEX - 1] = 1;
   return done(shader, true);
}

static bool
assert_no_xor(nir_shader *shader)
{
   assert(!first_alu(shader, nir_op_ixor));
   return false;
}

static bool
assert_no_and(nir_shader *shader)
{
   assert(!first_alu(shader, nir_op_iand));
   return false;
}

static bool
segfault_on_xor(nir_shader *shader)
{
   if (first_alu(shader, nir_op_ixor))
      raise(SIGSEGV);
   return false;
}

static bool
print_or_abort(nir_shader *shader)
{
   if (first_alu(shader, nir_op_iand))
      abort();
   fputs("all is well\n", stderr);
   return false;
}

static bool
spin_on_xor(nir_shader *shader)
{
   for (volatile bool spin = first_alu(shader, nir_op_ixor); spin;)
      continue;
   return false;
}

static bool
eat_memory_on_xor(nir_shader *shader)
{
   while (first_alu(shader, nir_op_ixor))
      *(volatile char *)ralloc_size(shader, 1 << 24) = 1;
   return false;
}

/* These two are within the usual limits. */
static bool
take_a_second_on_xor(nir_shader *shader)
{
   const clock_t end = clock() + CLOCKS_PER_SEC;
   while (first_alu(shader, nir_op_ixor) && clock() < end)
      continue;
   return false;
}

static bool
take_500_megabytes_on_xor(nir_shader *shader)
{
   if (first_alu(shader, nir_op_ixor)) {
      char *block = ralloc_size(NULL, 500 << 20);
      *(volatile char *)block = 1;
      ralloc_free(block);
   }
   return false;
}

/* Only a sanitizer sees these two. */
static bool
leak_memory(UNUSED nir_shader *shader)
{
   for (unsigned i = 0; i < 4; i++)
      ralloc_size(NULL, 100);
   return false;
}

static bool
use_after_free(nir_shader *shader)
{
   volatile bool *freed = rzalloc(shader, bool);
   ralloc_free((void *)freed);
   (void)*freed;
   return false;
}

/* A driver's pipeline, with its own code between the steps. */
static void
break_between_steps(UNUSED struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   NIR_PASS(_, stage->shader, nir_opt_dce);
   break_xor(stage->shader);
   NIR_PASS(_, stage->shader, nir_opt_cse);
}

static void
crash_between_steps(UNUSED struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   NIR_PASS(_, stage->shader, nir_opt_dce);
   assert_no_xor(stage->shader);
}

static bool
move_store_out_of_bounds(nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   if (intr->intrinsic != nir_intrinsic_store_ssbo)
      return false;
   b->cursor = nir_before_instr(&intr->instr);
   nir_src_rewrite(&intr->src[2], nir_iadd_imm(b, intr->src[2].ssa, 1 << 20));
   return true;
}

static bool
fault_before_a_good_step(nir_shader *shader)
{
   nir_shader_intrinsics_pass(shader, move_store_out_of_bounds, nir_metadata_control_flow, NULL);
   NIR_PASS(_, shader, nir_opt_constant_folding);
   return true;
}

static bool
nest_a_bad_step(nir_shader *shader)
{
   add_constant(shader, 7);
   NIR_PASS(_, shader, change_silently);
   return done(shader, true);
}

static bool
break_a_clone(nir_shader *shader)
{
   nir_shader *clone = nir_shader_clone(NULL, shader);
   NIR_PASS(_, clone, change_honestly);
   NIR_PASS(_, clone, break_xor);
   ralloc_free(clone);
   return false;
}

#define PASS(function)                                                                             \
   {                                                                                               \
      .name = #function, .plain = (function)                                                       \
   }

static __attribute__((constructor)) void
register_passes(void)
{
   static const struct nc_pass rows[] = {
      PASS(break_xor),
      PASS(break_xor_silently),
      PASS(widen_a_vector),
      PASS(change_honestly),
      PASS(change_silently),
      PASS(renumber_silently),
      PASS(forget_metadata),
      PASS(keep_stale_dominance),
      PASS(index_instructions),
      PASS(clobber_indices),
      PASS(depend_on_addresses),
      PASS(set_unserialized_index),
      PASS(assert_no_xor),
      PASS(assert_no_and),
      PASS(segfault_on_xor),
      PASS(print_or_abort),
      PASS(spin_on_xor),
      PASS(eat_memory_on_xor),
      PASS(take_a_second_on_xor),
      PASS(take_500_megabytes_on_xor),
      PASS(leak_memory),
      PASS(use_after_free),
      PASS(nest_a_bad_step),
      PASS(fault_before_a_good_step),
      PASS(break_a_clone),
      {.name = "break_between_steps", .stage = break_between_steps},
      {.name = "crash_between_steps", .stage = crash_between_steps},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++)
      nc_pass_register(&rows[i]);
}
