/* SPDX-License-Identifier: MIT */

/* Each row is a shader and what a wrong pass might leave of it. That must break a postcondition,
 * and what Mesa's pass leaves must not.
 */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ir/shader.h"
#include "ir/text.h"
#include "passes/chain/items.h"
#include "passes/table/postconditions/postconditions.h"

#define START                                                                                      \
   "%zero = load_const (0)\n%one = load_const (1)\n32x2 %pair = load_const (0, 1)\n"               \
   "32x4 %quad = load_const (0, 1, 2, 3)\n16 %short = load_const (1)\n"                            \
   "32 %x = @load_ssbo (%zero, %zero)\n%c = ult %x, %one\n"
#define STORE(value) "@store_ssbo (" value ", %zero, %zero)\n"
#define FENCE(semantics, modes)                                                                    \
   "@barrier (memory_scope=DEVICE, mem_semantics=" semantics ", mem_modes=" modes ")\n"
#define IN_IF(body) "if %c {\n" body "}\n"
#define FRAGMENT "shader: MESA_SHADER_FRAGMENT\n"
#define CONTROL "shader: MESA_SHADER_TESS_CTRL\ntcs_vertices_out: 2\n"
#define VAR0 "io location=VARYING_SLOT_VAR0"
#define LOCAL "decl_var function_temp uint[8] a\n"
#define INDEXED "%a = deref_var &a\n%p = deref_array &(*%a)[%x]\n32 %v = @load_deref (%p)\n"
#define SHARED_ATOMIC(name)                                                                        \
   FENCE("REL", "shared")                                                                          \
   "32 " name " = @deref_atomic (%s, %one) (atomic_op=iadd)\n" FENCE("ACQ", "shared")

struct mistake {
   const char *call, *kind;
   const char *header, *before;
   const char *after; /* NULL for a pass that does nothing */
};

static const struct mistake mistakes[] = {
   {"nir_opt_constant_folding", "iadd", "", "%v = iadd %one, %one\n" STORE("%v"), NULL},
   {"nir_opt_constant_folding", "tex", "",
    "32x4 %v = (uint32)txf %pair (coord), %one (texture_offset), 2D\n" STORE("%v"), NULL},
   {"nir_opt_constant_folding", "store_output", "shader: MESA_SHADER_VERTEX\n",
    "@store_output (%x, %zero) (src_type=uint32, " VAR0 " slots=3)\n", NULL},
   {"nir_opt_copy_prop", "mov", "", "%v = mov %x\n" STORE("%v"), NULL},
   {"nir_opt_dce", "shader", "", STORE("%x"), NULL},
   {"nir_remove_dead_derefs", "shader", LOCAL, "%a = deref_var &a\n", NULL},
   {"nir_remove_dead_variables", "shader", LOCAL, "", NULL},
   {"nir_opt_shrink_stores", "store_ssbo", "", "@store_ssbo (%quad, %zero, %zero) (wrmask=xy)\n",
    NULL},
   {"nir_opt_peephole_select(expensive_alu_ok=false)", "adds-frcp", "",
    IN_IF("%v = frcp %x\n%w = mov %v\n"), "%v = frcp %x\n" STORE("%v")},
   {"nir_opt_peephole_select(indirect_load_ok=false)", "adds-load_ubo", "",
    IN_IF("32 %v = @load_ubo (%zero, %x) (range=-1)\n"),
    "32 %v = @load_ubo (%zero, %x) (range=-1)\n" STORE("%v")},
   {"nir_opt_peephole_select(discard_ok=false)", "adds-demote_if", FRAGMENT, IN_IF("@demote\n"),
    "@demote_if (%c)\n"},
   {"nir_opt_loop_unroll", "shader", "", "loop (control=dont_unroll) {\nbreak\n}\n", ""},
   {"nir_opt_preamble(storage=2)", "adds-store_preamble", "", "",
    "@store_preamble (%x) (base=2)\n"},
   {"nir_lower_atomics", "adds-load_ssbo", "",
    "32 %v = @ssbo_atomic (%zero, %zero, %one) (atomic_op=iadd)\n",
    "32 %v = @load_ssbo (%zero, %zero) (access=atomic)\n%d = ult %v, %one\n"},
   {"nir_opt_combine_barriers", "shader", "", FENCE("REL", "ssbo") FENCE("ACQ", "shared"),
    FENCE("ACQ|REL", "ssbo")},
   {"nir_opt_barrier_modes", "shader", "decl_var shared uint s\n",
    "%s = deref_var &s\n" FENCE("REL", "shared|image"),
    "%s = deref_var &s\n" FENCE("REL", "image")},
   {"nir_opt_acquire_release_barriers(max_scope=workgroup)", "removes-barrier", "",
    FENCE("REL", "ssbo"), ""},
   {"nir_opt_acquire_release_barriers(max_scope=device)", "shader", "decl_var shared uint s\n",
    "%s = deref_var &s\n" SHARED_ATOMIC("%v") SHARED_ATOMIC("%w") STORE("%w"),
    "%s = deref_var &s\n" FENCE(
       "REL", "shared") "32 %w = @deref_atomic (%s, %one) (atomic_op=iadd)\n" FENCE("ACQ", "shared")
       STORE("%w")},
   {"nir_opt_copy_prop_vars", "shader", "",
    FENCE("ACQ", "ssbo") IN_IF("32 %v = @load_ssbo (%zero, %zero)\n" STORE("%v")),
    FENCE("ACQ", "ssbo") IN_IF(STORE("%x"))},
   {"nir_opt_dead_write_vars", "shader", "", STORE("%x") FENCE("REL", "ssbo") STORE("%one"),
    FENCE("REL", "ssbo") STORE("%one")},
   {"nir_opt_move", "shader", "", STORE("%x") FENCE("REL", "ssbo"),
    FENCE("REL", "ssbo") STORE("%x")},
   {"nir_opt_gcm", "shader", "", IN_IF("32 %v = @load_ubo (%x, %zero) (range=-1)\n" STORE("%v")),
    "32 %v = @load_ubo (%x, %zero) (range=-1)\n" IN_IF(STORE("%v"))},
   {"nir_lower_memory_model", "removes-barrier", "", FENCE("REL|AVAILABLE", "shared"), ""},
   {"nir_opt_large_constants", "adds-fmul", "", "", "%v = fmul %x, %x\n" STORE("%v")},
   {"nir_legalize_16bit_sampler_srcs(bit_size=32)", "tex", "",
    "16x2 %at = u2u16 %pair\n32x4 %v = (uint32)txf %short (lod), %at (coord), 2D\n" STORE("%v"),
    "32x4 %v = (uint32)txf %pair (coord), %short (lod), 2D\n" STORE("%v")},
   {"nir_opt_16bit_tex_image", "adds-tex", "", "",
    "32x2 %v = (int32)txs %short (lod), 2D\n" STORE("%v")},
   {"nir_opt_16bit_tex_image", "adds-image_store", "", "",
    "@image_store (%zero, %quad, %zero, %quad, %short) (image_dim=2D, src_type=uint32)\n"},
   {"nir_lower_vars_to_scratch(threshold=16)", "load_deref", LOCAL, INDEXED STORE("%v"), NULL},
   {"nir_lower_vars_to_scratch(threshold=32)", "removes-load_deref", LOCAL, INDEXED STORE("%v"),
    ""},
   {"nir_lower_vars_to_explicit_types", "shader",
    "decl_var shared uint s\ndecl_var shared uint t\n", "", NULL},
   {"nir_lower_bool_to_float", "ult", "", IN_IF(""), NULL},
   {"nir_lower_int_to_float", "ult", "", IN_IF(""), NULL},
   {"nir_lower_workgroup_size", "shader", "workgroup_size: 8, 1, 1\n", "", NULL},
   {"nir_lower_subgroups(to_scalar=false,reduce=false,booleans=false,read_by_condition)",
    "removes-inclusive_scan", "",
    "32x2 %v = @read_invocation (%pair, %zero)\n" STORE(
       "%v") "32x2 %w = @inclusive_scan (%pair) (reduction_op=iadd)\n" STORE("%w"),
    ""},
   {"nir_lower_var_copies", "shader", "", "", NULL},
   {"nir_lower_tex", "tex", "", "32x4 %v = (uint32)txf %pair (coord), 2D\n" STORE("%v"), NULL},
   {"nir_shader_gather_info", "image_samples", "",
    "32 %v = @image_samples (%zero) (image_dim=2D-MSAA)\n" STORE("%v"), NULL},
   {"nir_shader_gather_info", "load_per_vertex_input", CONTROL,
    "%id = @load_invocation_id\n"
    "%v = @load_per_vertex_input (%id, %zero) (dest_type=float32, " VAR0 ")\n" STORE("%v"),
    NULL},
   {"nir_shader_gather_info", "store_per_vertex_output", CONTROL,
    "@store_per_vertex_output (%x, %one, %zero) (src_type=float32, " VAR0 ")\n", NULL},
   {"nir_shader_gather_info", "ult", "", IN_IF(""), NULL},
   {"nir_find_inlinable_uniforms", "shader", "num_inlinable_uniforms: 1\n", "", NULL},
};

static nir_shader *
shader_of(void *mem_ctx, const char *header, const char *body)
{
   static const nir_shader_compiler_options options;
   char *error = NULL;
   nir_shader *shader = nc_nir_read(
      mem_ctx, ralloc_asprintf(mem_ctx, "%s%s%s", header, START, body), &options, &error);
   if (!shader)
      fail_msg("%s in\n%s%s", error, header, body);
   return shader;
}

static const char *
broken_by(const char *call, nir_shader *before, nir_shader *after, bool progress, bool touched)
{
   struct nc_step step = {.id.n = 1, .chain = call, .shader = after, .progress = progress};
   snprintf(step.id.pass, sizeof(step.id.pass), "%.*s", (int)strcspn(call, "("), call);
   const char *kind =
      nc_check_postconditions(after, &step, before, touched, (struct nc_blamer){0}).kind;
   return kind ? kind + strlen(NC_POSTCONDITION_KIND) : "nothing";
}

static void
a_mistake_breaks_a_postcondition_and_the_pass_does_not(UNUSED void **state)
{
   unsigned failures = 0;
   for (const struct mistake *row = mistakes; row < mistakes + ARRAY_SIZE(mistakes); row++) {
      void *mem_ctx = ralloc_context(NULL);
      nir_shader *before = shader_of(mem_ctx, row->header, row->before);
      nir_shader *wrong = shader_of(mem_ctx, row->header, row->after ? row->after : row->before);
      nir_shader *right = nir_shader_clone(mem_ctx, before);
      const struct nc_call *call =
         &util_dynarray_top_ptr(&nc_chain_parse_known(mem_ctx, row->call)->items, struct nc_item)
             ->call;
      if (call->pass->plain)
         call->pass->plain(right);
      else
         call->pass->adapter(right, call->args);

      const char *of_wrong = broken_by(row->call, before, wrong, true, true);
      const char *of_right = broken_by(row->call, before, right, true, true);
      if (strcmp(of_wrong, row->kind) != 0 || strcmp(of_right, "nothing") != 0) {
         print_error("%s: wanted %s and nothing, got %s and %s\n", row->call, row->kind, of_wrong,
                     of_right);
         failures++;
      }
      ralloc_free(mem_ctx);
   }
   assert_int_equal(failures, 0);
}

static void
a_pass_that_drivers_repeat_reports_progress_only_for_a_change(UNUSED void **state)
{
   void *mem_ctx = ralloc_context(NULL);
   nir_shader *shader = shader_of(mem_ctx, "", IN_IF("")), *dead = shader_of(mem_ctx, "", "");
   assert_string_equal(broken_by("nir_opt_cse", shader, shader, true, false), "shader");
   assert_string_equal(broken_by("nir_opt_cse", dead, dead, true, false), "nothing");
   assert_string_equal(broken_by("nir_opt_cse", shader, shader, true, true), "nothing");
   assert_string_equal(broken_by("nir_opt_cse", shader, shader, false, false), "nothing");
   assert_string_equal(broken_by("nir_lower_frexp", shader, shader, true, false), "nothing");
   ralloc_free(mem_ctx);
}

int
main(void)
{
   if (NC_LACKS_FP_MATH_CTRL)
      return puts("1..0 # SKIP this Mesa lacks some of these passes") < 0;

   glsl_type_singleton_init_or_ref();
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_mistake_breaks_a_postcondition_and_the_pass_does_not),
      cmocka_unit_test(a_pass_that_drivers_repeat_reports_progress_only_for_a_change),
   };
   const int failed = cmocka_run_group_tests(tests, NULL, NULL);
   glsl_type_singleton_decref();
   return failed;
}
