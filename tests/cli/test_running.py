# SPDX-License-Identifier: MIT

"""The checks that run the shader, against the passes of tests/faults/exec.c."""

import harness

HASH = """
kernel void k(global uint *out, global const uint *in, uint n) {
   uint i = get_global_id(0);
   if (i < n)
      out[i] = (in[i] ^ in[i + 1]) * 31u + 7;
}"""

SHIFT = "kernel void k(global int *a) { a[get_global_id(0)] >>= 20; }"

FLOATS = """
kernel void k(global float *out, global const float *a, global const float *b) {
   size_t i = get_global_id(0);
   out[i] = a[i] / b[i] + a[i];
}"""

# 41 / 41 is 1, but 41 * (1 / 41) is just under it.
FLIPS = """/*!
[config]
kernel_name: k
dimensions: 1
global_size: 1 0 0
[test]
name: tie
arg_out: 0 buffer int[3] 1 5 0
arg_in: 1 float 41
arg_in: 2 float 41
!*/
kernel void k(global int *out, float a, float b) {
   float q = a / b;
   out[0] = (int)q;
   out[2] = 0;
   if (q < 1.0f)
      out[2] = 9;
   out[1] = 5;
}"""

TABLE = """
kernel void k(global int *out, global const uint *in) {
   size_t i = get_global_id(0);
   int table[8] = {in[0], 2, 3, 5, 7, 11, 13, in[1]};
   table[in[i + 1] % 4 + 4] += 1;
   out[i] = table[in[i] % 8] + table[in[i + 2] & 1];
}"""

ROTATE = """
kernel void k(global int *data) {
   local int staged[64];
   size_t i = get_local_id(0);
   staged[i] = data[get_global_id(0)];
   barrier(CLK_LOCAL_MEM_FENCE);
   data[get_global_id(0)] = staged[(i + 1) % get_local_size(0)];
}"""

LOOP = """
kernel void k(global uint *out, uint n) {
   uint x = 1;
   for (uint i = 0; i < n; i++)
      x = x << 1 | x >> 3;
   out[get_global_id(0)] = x;
}"""

SLOW = """# nircheck shader 1
# launch:
#   grid dimensions=1 global=1 1 1
#   input 0 size=4
block start:
%zero = load_const (0)
%one = load_const (1)
%n = load_const (200000)
loop {
   %i = phi start: %zero, next: %j
   %done = uge %i, %n
   if %done {
      break
   }
   block next:
   @store_ssbo (%i, %zero, %zero)
   %j = iadd %i, %one
}
"""


def with_header(source, *arguments, size=4):
    return (f"/*!\n[config]\nkernel_name: k\ndimensions: 1\nglobal_size: {size} 0 0\n"
            f"local_size: {size} 0 0\n[test]\nname: given\n" + "\n".join(arguments)
            + f"\n!*/\n{source}")


class Running(harness.TestCase):
    def run_chain(self, source, chain, *more, status):
        return self.nircheck("run", self.write("k.cl", source), "--passes", chain, "-j", 1, *more,
                             program=harness.faulty(), status=status)

    def caught(self, source, name, check):
        """The pass is blamed, and neither of its neighbours."""
        run = self.run_chain(source, f"nir_opt_cse,{name},nir_opt_dce,nir_lower_int64", status=1)
        self.assertEqual(run.blamed, {(check, name)}, run)
        return run

    def allowed(self, source, name):
        run = self.run_chain(source, name, status=0)
        (row,) = [row for row in run.report["passes"] if name in row.values()]
        self.assertEqual((row["changed"], row["compared"]), (1, 1), run)
        return run

    def counts(self, run):
        (case,) = run.cases.values()
        return case["changed"], case["compared"]

    def reasons(self, run):
        return [row["reason"] for row in run.report["not_compared"]]


class WrongPasses(Running):
    def test_wrong_integer(self):
        run = self.caught(HASH, "exec_wrong_integer", "miscompile")
        self.assertEqual(run.findings[0]["signature"], "miscompile-exec_wrong_integer-ixor")
        self.assertRegex(run.text, r"0x\w+ \(offset \d+ of out\) was 0x\w+ .* and is 0x\w+ ")
        self.assertRegex(run.text, r"in invocation \(\d, 0, 0\)")
        self.assertRegex(run.text, r"- .* ixor .*\n *\+ .* ior ")
        self.assertRegex(run.text, r"n = \d+")

    def test_one_bug_in_two_kernels_is_one_finding(self):
        other = "kernel void j(global uint *a) { a[0] = clz(a[1] + 3 ^ a[2]) + (a[1] + 3 ^ a[2]); }"
        run = self.run_chain(HASH + other, "exec_wrong_integer", status=1)
        self.assertEqual([len(finding["cases"]) for finding in run.findings], [2], run)

    def test_wrong_only_for_negative_numbers(self):
        self.caught(SHIFT, "exec_wrong_shift", "miscompile")

    def test_wrong_sign(self):
        self.caught(FLOATS, "exec_wrong_sign", "miscompile")

    def test_constant_wrong_by_a_thousandth(self):
        self.caught(FLOATS, "exec_wrong_constant", "miscompile")

    def test_false_no_wrap_flag(self):
        run = self.caught(HASH, "exec_false_flag", "miscompile")
        self.assertIn("wrapped", run.text)

    def test_loop_that_no_longer_ends(self):
        self.caught(LOOP, "exec_endless_loop", "miscompile")

    def test_dropped_store(self):
        self.caught(HASH, "exec_drop_store", "miscompile")

    def test_dropped_barrier(self):
        self.caught(ROTATE, "exec_drop_barrier", "memory")

    def test_misaligned_scratch_at_a_run_time_index(self):
        run = self.caught(TABLE, "exec_overclaim_scratch", "alignment")
        self.assertIn("modulo 16", run.text)

    def test_store_past_the_end(self):
        run = self.caught(HASH, "exec_store_past_end", "memory")
        self.assertRegex(run.text, r"offset (\d+) of out, which has \1 bytes\) is out of bounds")

    def test_without_memory_a_store_past_the_end_is_a_miscompile(self):
        run = self.run_chain(HASH, "exec_store_past_end", "--checks", "miscompile", status=1)
        self.assertEqual(run.blamed, {("miscompile", "exec_store_past_end")})

    def test_read_of_uninitialised_private_memory(self):
        run = self.caught(TABLE, "exec_drop_private_store", "memory")
        self.assertIn("never written", run.text)

    def test_a_check_that_is_off_stays_quiet(self):
        run = self.run_chain(HASH, "exec_wrong_integer", "--checks", "memory", status=0)
        self.assertEqual(self.reasons(run), [], run)
        self.run_chain(HASH, "exec_wrong_integer", "--checks", "miscompile", status=1)
        self.run_chain(HASH, "exec_store_past_end", "--checks", "memory", status=1)


class AllowedChanges(Running):
    def test_rounding(self):
        self.allowed(FLOATS, "exec_use_reciprocal")

    def test_rounding_that_flips_a_conversion_and_a_branch(self):
        run = self.allowed(FLIPS, "exec_use_reciprocal")
        self.assertIn("needs more precision", run.text)

    def test_load_widened_past_the_end(self):
        self.allowed(SHIFT, "exec_widen_load")

    def test_addresses_of_variables_may_move(self):
        source = """kernel void k(global ulong *out, uint n) {
           local int a[4];
           int b[4];
           out[0] = (ulong)&a[n & 3];
           out[1] = (ulong)&b[n & 3];
        }"""
        run = self.run_chain(source, "", status=0)
        self.assertEqual(self.reasons(run),
                         ["a result that differs depends on where variables lie"], run)

    def test_printf_before_and_after_lowering(self):
        source = 'kernel void k(int n, float4 v) { printf("%d %v4f %s\\n", n, v, "text"); }'
        (case,) = self.run_chain(source, "", *self.known_bugs(), status=0).cases.values()
        self.assertEqual(case["compared"], case["changed"])

    def test_a_kernel_that_stores_nothing_is_not_compared(self):
        run = self.run_chain("kernel void k(global int *a) { int x = a[0] + 1; }", "", status=2)
        self.assertEqual([case["compared"] for case in run.cases.values()], [0])
        self.assertIn("stores nothing defined", run.text)

    def test_a_kernel_that_never_ends_is_not_compared(self):
        source = "kernel void k(global volatile int *a) { for (;;) a[0]++; }"
        self.assertIn("too long", self.run_chain(source, "", status=2).text)


class NotCompared(Running):
    """The reasons that no two shaders show in tests/refinement/."""

    FILL = "kernel void k(global int *a) { a[get_global_id(0)] = 1; }"

    def test_after_a_step_that_broke_the_shader(self):
        run = self.run_chain(self.FILL, "exec_store_past_end,change_honestly", status=1)
        self.assertEqual(self.reasons(run), ["an earlier step broke the shader"], run)

    def test_after_a_step_whose_fault_was_excused(self):
        source = """kernel void k(global char *a) {
           *(global int *)(a + 1) = 1;
           *(global int *)(a + 2) = 2;
        }"""
        run = self.run_chain(source, "exec_store_past_end,change_honestly", status=0)
        self.assertIn("the shader has undefined behaviour that it did not start with",
                      self.reasons(run), run)

    def test_a_step_that_leaves_invalid_ir(self):
        run = self.run_chain(HASH, "break_xor", status=1)
        self.assertEqual(self.reasons(run), ["the step left invalid IR"], run)

    def test_a_step_that_begins_on_it(self):
        run = self.run_chain(HASH, "break_and_repair_inside", status=0)
        self.assertEqual(self.reasons(run), ["the step began on invalid IR inside another"], run)

    def test_a_launch_without_the_arguments(self):
        path = self.write("k.nir", "# nircheck shader 1\n# launch:\n#   grid dimensions=1\n"
                          "%zero = load_const (0)\n32 %x = @load_ssbo (%zero, %zero)\n")
        run = self.nircheck("run", path, "--passes", "nir_opt_dce", status=2)
        self.assertEqual(self.reasons(run), ["the launch gives too few arguments"], run)

    def test_the_checks_run_out_of_time(self):
        if harness.is_instrumented():
            self.skipTest("a single step could then outlast the limit")
        # The more instructions, the more often a pass may make progress before that is a hang.
        padding = "".join(f"%pad{i} = load_const ({i})\n" for i in range(1500))
        run = self.nircheck("run", self.write("k.nir", SLOW + padding), "--checks", "miscompile",
                            "--passes", "hurry_the_clock" + ",change_honestly" * 1500,
                            program=harness.faulty(), status=0)
        self.assertEqual(self.reasons(run), ["the case's checks ran out of time"], run)
        self.assertLess(*reversed(self.counts(run)))


class KernelFaults(Running):
    def faults(self, body, expected, status=0):
        kernel = f"kernel void k(global int *a) {{ size_t i = get_global_id(0); {body} }}"
        source = with_header(kernel, "arg_in: 0 buffer int[4] 1 2 3 4")
        run = self.run_chain(source, "", status=status)
        kinds = {fault["kind"] for fault in run.report["kernel_faults"]
                 if not fault["invented_inputs"]}
        self.assertEqual(kinds, expected, run)

    def test_none(self):
        self.faults("a[i] += 1;", set())

    def test_race(self):
        self.faults("a[0] += i;", {"race"})

    def test_atomics_and_equal_stores_do_not_race(self):
        self.faults("atomic_add(a, i); a[1] = 9;", set())

    def test_out_of_bounds(self):
        self.faults("a[i + 1] = 0;", {"out-of-bounds"})

    def test_wild_address(self):
        self.faults("a[i] = *(global int *)(size_t)(a[i] << 12);", {"out-of-bounds"}, status=2)

    def test_misaligned(self):
        self.faults("if (!i) *(global int *)((global char *)a + a[0]) = 0;", {"misaligned"})

    def test_divergent_barrier(self):
        self.faults("if (i) barrier(CLK_LOCAL_MEM_FENCE); a[i] = 0;", {"divergent-barrier"})

    def test_uninitialised(self):
        self.faults("int t[4]; t[0] = 1; a[i] = t[i];", {"uninitialised"})


class ExpectedValues(Running):
    SOURCE = "kernel void k(global int *a) { a[get_global_id(0)] = get_global_id(0) * 3; }"

    def test_right_values_pass(self):
        path = self.write("k.cl", with_header(self.SOURCE, "arg_out: 0 buffer int[4] 0 3 6 9"))
        self.nircheck("exec", path, status=0)
        self.nircheck("run", path, "--passes", "", status=0)

    def test_a_wrong_value_is_named(self):
        path = self.write("k.cl", with_header(self.SOURCE, "arg_out: 0 buffer int[4] 0 3 7 9"))
        for command in (["exec"], ["run", "--passes", "", "--strict-kernels"]):
            run = self.nircheck(*command, path, status=1)
            self.assertIn("scalar 2 of a is 6, but 7 is expected", run.text)

    def test_an_undefined_value_is_wrong_whatever_its_bits(self):
        source = "kernel void k(global uint *a) { uint i = get_global_id(0); a[i] = 7 / i; }"
        path = self.write("k.cl", with_header(source, "arg_out: 0 buffer uint[4] 0 7 3 2"))
        self.assertIn("is 0 (undefined), but 0 is expected",
                      self.nircheck("exec", path, status=1).text)

    def test_tolerance(self):
        source = "kernel void k(global float *a) { a[0] = 1.0f; }"
        for ulps, status in ((2, 0), (1, 1)):
            expected = f"arg_out: 0 buffer float[1] 0x1.000004p0 tolerance {ulps} ulp"
            self.nircheck("exec", self.write("k.cl", with_header(source, expected)), status=status)


if __name__ == "__main__":
    harness.main()
