# SPDX-License-Identifier: MIT

"""`bisect`, with our checks and with another program as the judge."""

import harness

CHAIN = "nir_opt_algebraic,nir_opt_cse,loop(nir_opt_dce,not_to_xor),nir_opt_undef,{},nir_opt_dce"


def listed(run, heading):
    """The steps under the line that starts with `heading`."""
    steps, inside = [], False
    for line in run.stdout.splitlines():
        if not line.startswith(" "):
            inside = line.startswith(heading)
        elif inside:
            steps.append(line.strip())
    return steps


class Bisect(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.kernel = self.write("not.nir", """
            shader: MESA_SHADER_KERNEL
            impl main {
                %zero = load_const (0)
                32 %id = @load_local_invocation_index
                %not = inot %id
                %unused = imul %id, %id
                @store_shared (%not, %zero)
            }""")

    def bisect(self, *args, status=0):
        return self.nircheck("bisect", *args, program=harness.faulty(), status=status)

    def judged_by(self, script, *args, status=0):
        arguments = args or (self.kernel, "--passes", CHAIN.format("xor_to_or"))
        return self.bisect(*arguments, "--", "sh", "-c", script, status=status)

    def test_names_the_step_and_those_that_it_needs(self):
        for wrong in "break_xor", "assert_no_xor":
            with self.subTest(wrong):
                run = self.bisect(self.kernel, "--passes", CHAIN.format(wrong))
                self.assertIn(f"first bad step: {wrong}#1\n", run.stdout)
                self.assertEqual(listed(run, "it needs"), ["not_to_xor#1"])
                self.assertEqual(listed(run, "not to blame"), [])

    def test_a_step_that_needs_no_other(self):
        run = self.bisect(self.kernel, "--passes", CHAIN.format("change_silently"))
        self.assertIn("it needs none", run.stdout)

    def test_inside_a_driver_and_without_blaming_a_lowering(self):
        self.require_target("r600")
        run = self.bisect(harness.KERNELS / "io" / "long4_arg.cl", "--target", "r600",
                          "--checks", "alignment")
        self.assertIn("first bad step: r600_nir_split_64bit_io#1\n", run.stdout)
        needed, kept = listed(run, "it needs"), listed(run, "not to blame")
        self.assertLess(len(needed + kept), 8)
        self.assertEqual([step for step in needed if "explicit_types" in step], [])
        self.assertTrue([step for step in kept if "explicit_types" in step], run)

    def test_no_finding(self):
        self.assertIn("no finding", self.bisect(self.kernel, "--passes", "", status=1).stderr)

    def test_a_command_judges(self):
        run = self.judged_by('! grep -q "= ior" "$0"')
        self.assertIn("first bad step: xor_to_or#1\n", run.stdout)
        self.assertEqual(listed(run, "it needs"), ["not_to_xor#1"])

    def test_a_command_that_dislikes_what_is_not_lowered_yet(self):
        run = self.judged_by('! grep -qE "= (ior|inot)" "$0"')
        self.assertIn("first bad step: xor_to_or#1\n", run.stdout)

    def test_a_command_that_can_only_judge_the_last_shader(self):
        run = self.judged_by('grep -qE "= (inot|iand)" "$0" && exit 125; ! grep -q "= ior" "$0"')
        self.assertIn("first bad step: xor_to_or#1\n", run.stdout)
        self.assertEqual(listed(run, "not to blame"), ["not_to_xor#1"])

        run = self.judged_by('grep -q "= imul" "$0" && exit 125; ! grep -q "= ior" "$0"',
                             self.kernel, "--passes", "not_to_xor,xor_to_or,nir_opt_dce")
        self.assertIn("first bad step: xor_to_or#1\n", run.stdout)
        self.assertEqual(listed(run, "it needs"), ["not_to_xor#1"])
        self.assertEqual(listed(run, "not to blame"), ["nir_opt_dce#1"])

    def test_the_command_gets_a_shader_that_nircheck_takes(self):
        kernel = self.write("k.cl", "kernel void k(global uint *p) { p[0] = p[1] ^ p[2]; }")
        run = self.judged_by(f'"{harness.product()}" opt --passes "" "$0" >shader || exit 200; '
                             '! grep -q "= ior" shader', kernel, "--passes", "xor_to_or")
        self.assertIn("first bad step: xor_to_or#1\n", run.stdout)

    def test_verdicts_that_leave_nothing_to_find(self):
        self.assertIn("good", self.judged_by("true", status=1).stderr)
        self.assertIn("cannot judge", self.judged_by("exit 125", status=2).stderr)
        self.assertIn("above 127", self.judged_by("exit 200", status=2).stderr)
        self.assertIn("first bad step: input#1\n", self.judged_by("false").stdout)
        missing = self.bisect(self.kernel, "--", "./no-such-judge", status=2)
        self.assertIn("no-such-judge", missing.stderr)


if __name__ == "__main__":
    harness.main()
