/* SPDX-License-Identifier: MIT */

#include "validate/invalid_ir.h"

#include "ir/shader.h"
#include "ir/text.h"
#include "ir/validate.h"

bool
nc_check_valid(nir_shader *shader, struct nc_verdict *verdict)
{
   const struct nc_complaint *complaint = nc_validate(verdict, shader);
   if (!complaint)
      return true;

   struct nc_problem problem = {
      .check = NC_CHECK_INVALID_IR,
      .kind = complaint->condition,
      .message =
         ralloc_asprintf(verdict, "nir_validate: %s (%s)", complaint->condition, complaint->where),
   };
   if (complaint->stale_metadata) {
      problem.check = NC_CHECK_CONTRACT;
      problem.kind = "stale-metadata";
      problem.message =
         ralloc_asprintf(verdict, "it keeps metadata that is stale; %s", problem.message);
   } else if (complaint->instr) {
      problem.detail = ralloc_asprintf(verdict, "+ %s\n", nc_instr_text(verdict, complaint->instr));
      /* One bug may break any ALU opcode, but each intrinsic has code of its own. */
      if (complaint->instr->type == nir_instr_type_intrinsic)
         problem.kind =
            ralloc_asprintf(verdict, "%s %s", nc_instr_name(complaint->instr), problem.kind);
   }
   nc_append(&verdict->problems, struct nc_problem, problem);
   return complaint->stale_metadata;
}
