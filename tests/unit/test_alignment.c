/* SPDX-License-Identifier: MIT */

/* `alignment` by analysis: what it proves, and whom it blames. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "fuzz/gen/gen.h"
#include "ir/text.h"
#include "validate/alignment/alignment.h"
#include "validate/alignment/claims.h"

static void *mem_ctx;
static const nir_shader_compiler_options options;

static struct nc_snapshot *
snapshot_of(nir_shader *shader)
{
   struct nc_snapshot *snapshot = rzalloc(mem_ctx, struct nc_snapshot);
   snapshot->shader = shader;
   return snapshot;
}

/* `%x` is unknown. */
static struct nc_snapshot *
shader_with(const char *declarations, const char *body)
{
   const char *text = ralloc_asprintf(
      mem_ctx,
      "shader: MESA_SHADER_KERNEL\nptr_size: 32\n%s\nimpl main {\nblock entry:\n"
      "%%0 = load_const (0)\n%%3 = load_const (3)\n%%4 = load_const (4)\n%%16 = load_const (16)\n"
      "32 %%x = @load_local_invocation_index\n%s\n}\n",
      declarations, body);
   char *error;
   nir_shader *shader = nc_nir_read(mem_ctx, text, &options, &error);
   if (!shader)
      fail_msg("%s\n%s", error, text);
   return snapshot_of(shader);
}

static struct nc_snapshot *
shader(const char *body)
{
   return shader_with("", body);
}

/* The message, or "" if the step is not blamed. */
static const char *
blame(struct nc_snapshot *before, struct nc_snapshot *after)
{
   struct nc_verdict *verdict = nc_verdict_create(mem_ctx);
   nc_check_alignment(NULL, &(struct nc_transition){.before = {before}, .after = {after}}, verdict);
   assert_in_range(util_dynarray_num_elements(&verdict->diagnostics, struct nc_diagnostic), 0, 1);
   return verdict->diagnostics.size ? ((struct nc_diagnostic *)verdict->diagnostics.data)->message
                                    : "";
}

#define STORE(address, mul, offset)                                                                \
   "@store_shared (%x, " address ") (align_mul=" #mul ", align_offset=" #offset ")\n"

static void
test_a_wrong_offset_is_blamed_once(UNUSED void **state)
{
   struct nc_snapshot *right = shader("%a = ishl %x, %4\n" STORE("%a", 16, 0));
   struct nc_snapshot *wrong = shader("%a = ishl %x, %4\n%b = iadd %a, %4\n" STORE("%b", 16, 0));
   struct nc_snapshot *moved =
      shader("%a = ishl %x, %4\n%b = iadd %a, %4\n%c = iadd %b, %4\n" STORE("%c", 16, 4));
   assert_string_equal(blame(right, wrong),
                       "the offset is 4 modulo 16, but the store claims 0 modulo 16");
   assert_string_equal(blame(wrong, moved), "");
   assert_string_equal(blame(wrong, right), "");
}

static void
test_a_second_fault_is_not_hidden_by_the_first(UNUSED void **state)
{
   assert_string_equal(blame(shader(STORE("%4", 16, 0) STORE("%16", 16, 0)),
                             shader(STORE("%4", 16, 0) STORE("%16", 32, 0))),
                       "the offset is 16, but the store claims 0 modulo 32");
}

static void
test_showing_the_kernels_own_fault_is_no_fault(UNUSED void **state)
{
   struct nc_snapshot *hidden = shader(STORE("%x", 4, 0));
   assert_string_equal(blame(hidden, shader(STORE("%3", 4, 0))), "");
   /* But that claim cannot excuse one that is wrong only in a higher bit. */
   assert_string_not_equal(blame(hidden, shader(STORE("%4", 8, 0))), "");
}

static void
test_a_dead_branch_claims_nothing(UNUSED void **state)
{
   const char *format = "%%a = ishl %%x, %%4\n%%c = ieq %%%s, %%3\nif %%c {\n%s}\n";
   const char *store = STORE("%3", 4, 0);
   assert_int_equal(nc_count_false_claims(shader(ralloc_asprintf(mem_ctx, format, "a", store))), 0);
   assert_int_equal(nc_count_false_claims(shader(ralloc_asprintf(mem_ctx, format, "x", store))), 1);
}

static unsigned
false_in_loop(const char *step)
{
   return nc_count_false_claims(
      shader(ralloc_asprintf(mem_ctx,
                             "loop {\n%%i = phi entry: %%4, back: %%next\n%s%%done = uge %%i, %%x\n"
                             "if %%done {\nbreak\n}\nblock back:\n%%next = iadd %%i, %s\n}\n",
                             STORE("%i", 8, 0), step)));
}

static void
test_bits_are_followed_round_a_loop(UNUSED void **state)
{
   assert_int_equal(false_in_loop("%16"), 1);
   assert_int_equal(false_in_loop("%4"), 0); /* false only on some trips */
}

static void
test_a_term_is_left_out_only_beside_an_unknown_one(UNUSED void **state)
{
   const char *format = "%%a = ishl %%x, %%4\n%%c = ieq %%x, %%3\n"
                        "if %%c {\nblock yes:\n} else {\nblock no:\n}\n"
                        "%%i = phi yes: %%3, no: %%3\n%%p = iadd %s\n"
                        "@store_shared (%%x, %%p) (align_mul=16)\n";
   static const char *const terms[] = {"%a, %i", "%i, %a", "%x, %i", "%i, %x"};
   for (unsigned i = 0; i < ARRAY_SIZE(terms); i++)
      assert_int_equal(nc_count_false_claims(shader(ralloc_asprintf(mem_ctx, format, terms[i]))),
                       i < 2);
}

static void
test_bits_are_followed_through_64_bit_halves(UNUSED void **state)
{
   const char *format = "%%a = ishl %%x, %%4\n%%wide = pack_64_2x32_split %%a, %%x\n"
                        "%%halves = unpack_64_2x32 %%wide\n%%low = iadd %%halves.x, %%4\n"
                        "%%pair = vec2 %%low, %%halves.y\n%%p = pack_64_2x32 %%pair\n"
                        "@store_global (%%x, %%p) (align_mul=16, align_offset=%u)\n";
   assert_int_equal(nc_count_false_claims(shader(ralloc_asprintf(mem_ctx, format, 4))), 0);
   assert_int_equal(nc_count_false_claims(shader(ralloc_asprintf(mem_ctx, format, 8))), 1);
}

static void
test_base_and_shift_count(UNUSED void **state)
{
   assert_int_equal(nc_count_false_claims(shader("@store_shared (%x, %4) (base=12, align_mul=16)")),
                    0);
   assert_int_equal(nc_count_false_claims(shader("@store_shared (%x, %16) (base=4, align_mul=16)")),
                    1);
   if (NC_LACKS_OFFSET_SHIFT)
      return;
   assert_int_equal(
      nc_count_false_claims(shader("@store_ssbo (%x, %0, %4) (align_mul=16, offset_shift=2)")), 0);
   assert_int_equal(
      nc_count_false_claims(shader("@store_ssbo (%x, %0, %3) (align_mul=16, offset_shift=2)")), 1);
}

static struct nc_snapshot *
cast_of_bytes_at(unsigned place, unsigned declared_alignment)
{
   struct nc_snapshot *snapshot = shader_with(
      "decl_var shared uint8_t[32] bytes",
      "%v = deref_var &bytes\n"
      "%c = deref_cast (uvec4 *)%v (shared uvec4) (align_mul=16)\n%l = @load_deref (%c)");
   snapshot->shader->info.shared_size = 64;
   nir_foreach_variable_in_shader(var, snapshot->shader) {
      var->data.driver_location = place;
      var->data.alignment = declared_alignment;
   }
   return snapshot;
}

static void
test_layout_must_keep_only_what_was_declared(UNUSED void **state)
{
   assert_string_equal(blame(cast_of_bytes_at(0, 0), cast_of_bytes_at(3, 0)), "");
   struct nc_verdict *verdict = nc_verdict_create(mem_ctx);
   nc_check_alignment(NULL,
                      &(struct nc_transition){.before = {cast_of_bytes_at(0, 16)},
                                              .after = {cast_of_bytes_at(3, 16)}},
                      verdict);
   assert_int_equal(util_dynarray_num_elements(&verdict->diagnostics, struct nc_diagnostic), 2);
}

/* Every source is zero, so every address is. */
static struct nc_snapshot *
one_intrinsic(nir_intrinsic_op op, unsigned mul, unsigned offset)
{
   nir_builder b = nir_builder_init_simple_shader(MESA_SHADER_COMPUTE, &options, "one");
   ralloc_steal(mem_ctx, b.shader);
   nir_intrinsic_instr *intr = nir_intrinsic_instr_create(b.shader, op);
   intr->num_components = 1;
   for (unsigned i = 0; i < nir_intrinsic_infos[op].num_srcs; i++)
      intr->src[i] =
         nir_src_for_ssa(nir_imm_zero(&b, MAX2(nir_intrinsic_infos[op].src_components[i], 1), 32));
   if (nir_intrinsic_infos[op].has_dest)
      nir_def_init(&intr->instr, &intr->def, 1, 32);
   nir_intrinsic_set_align_mul(intr, mul);
   nir_intrinsic_set_align_offset(intr, offset);
   nir_builder_instr_insert(&b, &intr->instr);
   return snapshot_of(b.shader);
}

static void
test_every_intrinsic_with_a_claim_is_covered(UNUSED void **state)
{
   unsigned covered = 0;
   for (nir_intrinsic_op op = 0; op < nir_num_intrinsics; op++) {
      if (!nir_intrinsic_infos[op].index_map[NIR_INTRINSIC_ALIGN_MUL] ||
          (!NC_HAVE_BRW && strstr(nir_intrinsic_infos[op].name, "_intel")) ||
          (!NC_HAVE_IR3 && strstr(nir_intrinsic_infos[op].name, "_ir3")))
         continue;
      struct nc_snapshot *right = one_intrinsic(op, 8, 0);
      assert_int_equal(nc_count_false_claims(right), 0);
      if (!strstr(blame(right, one_intrinsic(op, 8, 4)), "claims 4 modulo 8"))
         fail_msg("%s", nir_intrinsic_infos[op].name);
      assert_non_null(strstr(blame(right, one_intrinsic(op, 8, 16)), "below the multiplier"));
      assert_non_null(strstr(blame(right, one_intrinsic(op, 12, 0)), "power of two"));
      covered++;
   }
   assert_true(covered > 20);
}

static uint64_t
fold(nir_builder *b, nir_op op, const uint64_t *values, const nir_alu_instr *like)
{
   nir_def *srcs[3];
   for (unsigned i = 0; i < nir_op_infos[op].num_inputs; i++)
      srcs[i] = nir_imm_intN_t(b, values[i], like->src[i].src.ssa->bit_size);
   nir_def *result = nir_build_alu_src_arr(b, op, srcs);
   nir_store_shared(b, result->bit_size == 1 ? nir_b2i32(b, result) : result, nir_imm_int(b, 0));
   nir_instr *store = nir_block_last_instr(nir_start_block(b->impl));
   nir_opt_constant_folding(b->shader);
   b->cursor = nir_after_impl(b->impl);
   const nir_src stored = nir_instr_as_intrinsic(store)->src[0];
   return nir_src_is_const(stored) ? nir_src_as_uint(stored) : 0;
}

/* Hides random bits of random operands, and holds what is left against Mesa's own result. */
static void
try_opcode(nir_op op, unsigned bit_size, uint64_t *state)
{
   const nir_op_info *info = &nir_op_infos[op];
   nir_builder b = nir_builder_init_simple_shader(MESA_SHADER_COMPUTE, &options, "bits");
   nir_def *srcs[3];
   uint64_t values[3];
   struct nc_bits bits[3];
   for (unsigned i = 0; i < info->num_inputs; i++) {
      const unsigned own = nir_alu_type_get_type_size(info->input_types[i]),
                     size = own                                     ? own
                            : info->input_types[i] == nir_type_bool ? 1
                                                                    : bit_size;
      srcs[i] = nir_undef(&b, 1, size);
      values[i] = nc_edge_integer(nc_splitmix64(state), size) & BITFIELD64_MASK(size);
      if (i == 1 && nc_op_fields(op, 64))
         values[i] = 0;
      const uint64_t hidden =
         nc_splitmix64(state) % 2 ? nc_edge_integer(nc_splitmix64(state), size) : 0;
      bits[i] = nc_bits_within(nc_bits_exactly(values[i]), ~hidden & BITFIELD64_MASK(size));
   }
   nir_alu_instr *alu = nir_instr_as_alu(nir_def_instr(nir_build_alu_src_arr(&b, op, srcs)));
   const struct nc_bits result = nc_bits_of_alu(alu, bits);
   const bool undefined = (op == nir_op_udiv || op == nir_op_umod) && !values[1];
   if (result.known && !undefined && (fold(&b, op, values, alu) & result.known) != result.value)
      fail_msg("%s at %u bits", info->name, bit_size);
   ralloc_free(b.shader);
}

static void
test_known_bits_agree_with_constant_folding(UNUSED void **state)
{
   uint64_t random = 1;
   for (nir_op op = 0; op < nir_num_opcodes; op++) {
      const nir_op_info *info = &nir_op_infos[op];
      if (info->output_size || info->num_inputs > 3 || info->input_sizes[0] || nc_op_rounds(op) ||
          op == nir_op_b32csel || strstr(info->name, "24"))
         continue;
      for (unsigned i = 0; i < 400; i++)
         try_opcode(op, (nc_op_fields(op, 64) ? 32u : 8u) << i % (nc_op_fields(op, 64) ? 2 : 4),
                    &random);
   }
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_wrong_offset_is_blamed_once),
      cmocka_unit_test(test_a_second_fault_is_not_hidden_by_the_first),
      cmocka_unit_test(test_showing_the_kernels_own_fault_is_no_fault),
      cmocka_unit_test(test_a_dead_branch_claims_nothing),
      cmocka_unit_test(test_bits_are_followed_round_a_loop),
      cmocka_unit_test(test_a_term_is_left_out_only_beside_an_unknown_one),
      cmocka_unit_test(test_bits_are_followed_through_64_bit_halves),
      cmocka_unit_test(test_base_and_shift_count),
      cmocka_unit_test(test_layout_must_keep_only_what_was_declared),
      cmocka_unit_test(test_every_intrinsic_with_a_claim_is_covered),
      cmocka_unit_test(test_known_bits_agree_with_constant_folding),
   };
   glsl_type_singleton_init_or_ref();
   mem_ctx = ralloc_context(NULL);
   const int failures = cmocka_run_group_tests(tests, NULL, NULL);
   ralloc_free(mem_ctx);
   glsl_type_singleton_decref();
   return failures;
}
