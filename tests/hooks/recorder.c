/* SPDX-License-Identifier: MIT */

/* A program of nothing but Mesa and hooks/, whose observers write down what they are told. */

#include "hooks/steps.h"

static char record[1024];

static void
note(const char *who, const char *what, const struct nc_step *step)
{
   char name[NC_STEP_NAME_SIZE];
   sprintf(record + strlen(record), "%s:%s %s ", who, what, nc_step_id_name(&step->id, true, name));
}

static void
begin(void *who, struct nc_step *step)
{
   note(who, "begin", step);
}

static void
end(void *who, struct nc_step *step)
{
   note(who, step->progress ? "progress" : "end", step);
}

static bool
skip_cse(UNUSED void *who, const struct nc_step *step)
{
   return !strcmp(step->id.pass, "nir_opt_cse");
}

int
main(void)
{
   static const nir_shader_compiler_options options;
   nc_steps_init();
   glsl_type_singleton_init_or_ref();
   nir_builder b = nir_builder_init_simple_shader(MESA_SHADER_COMPUTE, &options, "recorded");
   nir_imm_int(&b, 1);

   const struct nc_observer first = {.begin = begin, .end = end, .data = "a"};
   const struct nc_observer second = {.skip = skip_cse, .end = end, .data = "b"};
   nc_add_observer(&first);
   nc_add_observer(&second);
   NIR_PASS(_, b.shader, nir_opt_dce);
   fputs("# ", stdout); /* Mesa says that it skips the pass, which must be a comment in TAP. */
   NIR_PASS(_, b.shader, nir_opt_cse);
   nc_pause_observers(true);
   NIR_PASS(_, b.shader, nir_opt_dce);
   nc_pause_observers(false);
   NIR_PASS(_, b.shader, nir_opt_dce);

   const bool right = !strcmp(record, "a:begin nir_opt_dce#1 a:progress nir_opt_dce#1 "
                                      "b:progress nir_opt_dce#1 a:begin nir_opt_dce#2 "
                                      "a:end nir_opt_dce#2 b:end nir_opt_dce#2 ");
   printf("1..1\n%s 1 - observers are told in order\n# %s\n", right ? "ok" : "not ok", record);
   ralloc_free(b.shader);
   glsl_type_singleton_decref();
   return !right;
}
