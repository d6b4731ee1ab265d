/* SPDX-License-Identifier: MIT */

#include "validate/invalid_ir.h"

#include "ir/shader.h"
#include "ir/text.h"
#include "ir/validate.h"

bool
nc_check_valid(nir_shader *shader, struct nc_verdict *verdict)
{
   const struct nc_validation_error *invalid = nc_validate(verdict, shader);
   if (!invalid)
      return true;

   struct nc_diagnostic diagnostic = {
      .check = NC_CHECK_INVALID_IR,
      .kind = invalid->condition,
      .message =
         ralloc_asprintf(verdict, "nir_validate: %s (%s)", invalid->condition, invalid->where),
   };
   if (invalid->stale_metadata) {
      diagnostic.check = NC_CHECK_CONTRACT;
      diagnostic.kind = "stale-metadata";
      diagnostic.message =
         ralloc_asprintf(verdict, "it keeps metadata that is stale; %s", diagnostic.message);
   } else if (invalid->instr) {
      diagnostic.detail =
         ralloc_asprintf(verdict, "+ %s\n", nc_instr_text(verdict, invalid->instr));
      /* One bug may break any ALU opcode, but each intrinsic has code of its own. */
      if (invalid->instr->type == nir_instr_type_intrinsic)
         diagnostic.kind =
            ralloc_asprintf(verdict, "%s %s", nc_instr_name(invalid->instr), diagnostic.kind);
   }
   nc_append(&verdict->diagnostics, struct nc_diagnostic, diagnostic);
   return invalid->stale_metadata;
}
