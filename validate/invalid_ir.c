/* SPDX-License-Identifier: MIT */

/* The `invalid-ir` check: Mesa's own validator, made to say what it found. Wrong metadata is a
 * fault of `contract`, and is dropped so that the shader can still be used.
 */

#include "ir/shader.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "validate/check.h"

/* A step that reports progress must have said which metadata it keeps. */
static void
check_metadata_reset(nir_shader *shader, struct nc_verdict *verdict)
{
   nir_foreach_function_impl(impl, shader) {
      if (!(impl->valid_metadata & nir_metadata_not_properly_reset))
         continue;
      impl->valid_metadata = nir_metadata_none;
      nc_verdict_report(
         verdict,
         (struct nc_diagnostic){
            NC_CHECK_CONTRACT, "metadata-not-reset",
            .message = "it reports progress without saying which metadata each function keeps"});
   }
}

static void
report_error(const struct nc_validation_error *invalid, struct nc_verdict *verdict)
{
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
   nc_verdict_report(verdict, diagnostic);
}

void
nc_check_valid(struct nc_check_context *ctx, const struct nc_transition *t,
               struct nc_verdict *verdict)
{
   if (t->step && t->step->progress && !t->step->progress_guessed)
      check_metadata_reset(t->live, verdict);

   *ctx->phase = NC_IN_VALIDATOR;
   const struct nc_validation_error *invalid = nc_validate_surveyed(verdict, t->live, t->survey);
   if (invalid)
      report_error(invalid, verdict);
   *ctx->phase = NC_IN_OUR_CODE;
   nc_verdict_accept(verdict, NC_CHECK_INVALID_IR);
}
