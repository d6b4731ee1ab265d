/* SPDX-License-Identifier: MIT */

/* Faults for reducing, replaying and bisecting: in a pass of the table, in a static pass that only
 * its pipeline can call, and inside spirv_to_nir.
 */

#include "ir/shader.h"
#include "passes/table/table.h"

#define MARK_CRASH_IN_FRONT_END 0x5eed0003

struct swap {
   nir_op from, to;
};

static bool
swap_op(UNUSED nir_builder *b, nir_alu_instr *alu, void *data)
{
   const struct swap *swap = data;
   if (alu->op != swap->from)
      return false;
   alu->op = swap->to;
   return true;
}

static bool
swap_ops(nir_shader *shader, nir_op from, nir_op to)
{
   return nir_shader_alu_pass(shader, swap_op, nir_metadata_control_flow, &(struct swap){from, to});
}

static bool
xor_to_or(nir_shader *shader)
{
   return swap_ops(shader, nir_op_ixor, nir_op_ior);
}

static bool
lower_not(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   if (alu->op != nir_op_inot)
      return false;
   b->cursor = nir_before_instr(&alu->instr);
   nir_def *value = nir_ssa_for_alu_src(b, alu, 0);
   nir_def_replace(&alu->def, nir_ixor(b, value, nir_imm_intN_t(b, -1, value->bit_size)));
   return true;
}

/* A correct pass, which gives the wrong ones their work. */
static bool
not_to_xor(nir_shader *shader)
{
   return nir_shader_alu_pass(shader, lower_not, nir_metadata_control_flow, NULL);
}

static bool
hidden_pass(nir_shader *shader, nir_op xor_becomes)
{
   return xor_becomes != nir_op_ixor && swap_ops(shader, nir_op_ixor, xor_becomes);
}

/* TEST_DRIVER stands for other versions of a driver: in "moved" the wrong call has a later number,
 * in "fixed" it is right, and in "gone" there is no such pass.
 */
static void
hidden_pipeline(UNUSED struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   const char *version = getenv("TEST_DRIVER") ? getenv("TEST_DRIVER") : "";
   if (strstr(version, "gone"))
      return;
   if (strstr(version, "moved"))
      NIR_PASS(_, stage->shader, hidden_pass, nir_op_ixor);
   NIR_PASS(_, stage->shader, nir_opt_dce);
   NIR_PASS(_, stage->shader, hidden_pass, strstr(version, "fixed") ? nir_op_ixor : nir_op_ior);
}

/* spirv_to_nir calls this pass for every kernel. Mesa's own does the work, under another name. */
bool mesa_lower_goto_ifs(nir_shader *shader);
#define nir_lower_goto_ifs mesa_lower_goto_ifs
#include "nir_lower_goto_ifs.c" // NOLINT(bugprone-suspicious-include)
#undef nir_lower_goto_ifs

static bool
is_marked(nir_instr *instr)
{
   return instr->type == nir_instr_type_load_const &&
          nir_instr_as_load_const(instr)->value[0].u32 == MARK_CRASH_IN_FRONT_END;
}

bool
nir_lower_goto_ifs(nir_shader *shader)
{
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block_unstructured(block, impl) {
         nir_foreach_instr(instr, block)
            assert(!is_marked(instr));
      }
   }
   return mesa_lower_goto_ifs(shader);
}

static __attribute__((constructor)) void
register_passes(void)
{
   static const struct nc_pass rows[] = {
      {.name = "xor_to_or", .plain = xor_to_or},
      {.name = "not_to_xor", .plain = not_to_xor},
      {.name = "hidden_pipeline", .stage = hidden_pipeline},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++)
      nc_pass_register(&rows[i]);
}
