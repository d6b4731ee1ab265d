# SPDX-License-Identifier: MIT

"""Linking steps, and reducing, replaying, bisecting and comparing a pipeline.

The passes are those of tests/faults/linking.c.
"""

import re

import graphics
import harness

BOTH = "(in the vertex and fragment shaders)"


class Linking(harness.TestCase):
    def faulty(self, *args, fault="", status=0):
        return self.nircheck(*args, program=harness.faulty(), env={"TEST_LINKING": fault},
                             status=status)

    def counts(self, run, name):
        (row,) = (row for row in run.report["passes"] if row["pass"] == name)
        return row["steps"], row["changed"], row["compared"]

    def pair(self):
        return graphics.write(self, "a", "vert", "frag")

    def reduce(self, pipeline, chain, *options, fault=""):
        """Returns the finding's folder, once its reproducer has replayed."""
        run = self.faulty("reduce", pipeline, "--passes", chain, *options, fault=fault)
        (folder,) = (run.output / "findings").iterdir()
        self.faulty("replay", folder / "repro.nir", fault=fault, status=1)
        return folder

    def test_mesas_linking_passes_are_steps_with_or_without_nir_pass(self):
        run = self.faulty("run", self.pair(), "--passes", "link_variables")
        self.assertEqual(self.counts(run, "nir_remove_unused_varyings"), (1, 1, 1))
        self.assertEqual(self.counts(run, "nir_compact_varyings")[0], 1)
        self.assertEqual(self.counts(run, "nir_shader_gather_xfb_info")[0], 1)

    def test_calls_inside_bulk_linking_are_steps(self):
        if self.mesa_version() != harness.PINNED_MESA:
            self.skipTest("this Mesa may have no nir_opt_varyings_bulk")
        pipeline = graphics.write(self, "a", "vert", "geom", "frag")
        run = self.faulty("run", pipeline, "--passes", "link_in_bulk")
        _, changed, compared = self.counts(run, "nir_opt_varyings")
        self.assertGreater(changed, 0)
        self.assertEqual(compared, changed)
        gaps = {row["pass"] for row in run.report["passes"] if row["pass"].startswith("before:")}
        self.assertFalse(gaps & {"before:nir_lower_global_vars_to_local",
                                 "before:nir_opt_vectorize_io"})

    def test_a_step_is_judged_on_both_shaders_together(self):
        command = ("run", self.pair(), "--passes", "hidden_linking", "--focus", "swap_varyings")
        self.assertEqual(self.counts(self.faulty(*command), "swap_varyings"), (1, 1, 1))

        (finding,) = self.faulty(*command, fault="one-sided", status=1).findings
        self.assertEqual((finding["check"], finding["step"]), ("miscompile", "swap_varyings#1"))
        self.assertIn(BOTH, finding["message"])

    def test_faults_in_the_consumer_are_the_steps(self):
        for fault, signature in [("invalid", "invalid-ir-swap_varyings-"),
                                 ("varies", "contract-swap_varyings-varies"),
                                 ("crash", r"crash-swap_varyings-.*\.\.fsqrt")]:
            with self.subTest(fault):
                (finding,) = self.faulty("run", self.pair(), "--passes", "hidden_linking",
                                         "--checks", "invalid-ir,contract", fault=fault,
                                         status=1).findings
                self.assertRegex(finding["signature"], signature)
                self.assertIn(BOTH, finding["message"])

    def test_a_linking_fault_keeps_only_its_two_stages(self):
        pipeline = graphics.write(self, "a", "vert", "geom", "frag")
        folder = self.reduce(pipeline, "hidden_linking", fault="one-sided")
        text = (folder / "repro.nir").read_text()
        self.assertTrue(text.startswith("# nircheck reproducer 2\n"))
        self.assertEqual(len(re.findall("^shader: ", text, re.M)), 2)
        self.assertLess(len(re.findall(r"^ +\S.*(%\d+ =|@)", text, re.M)), 16)
        self.assertNotRegex(text, r"(?m)^decl_var.* unread ")
        self.faulty("replay", folder / "repro.nir")

        self.assertEqual(len(list(folder.glob("repro.*.spvasm"))), 2)
        run = self.faulty("run", folder / "repro/pipeline", "--passes", "hidden_linking",
                          "--output", "again", fault="one-sided", status=1)
        self.assertEqual(run.blamed, {("miscompile", "swap_varyings")})
        self.faulty("reduce", folder / "repro.nir", "--output", "again", fault="one-sided")

    def test_a_fault_in_one_stage_reduces_to_that_stage(self):
        self.faulty("opt", self.pair(), "--passes", "", "-o", "both.nir")
        for source in ("a/pipeline", "both.nir"):
            with self.subTest(source):
                folder = self.reduce(source, "xor_to_or", "--output", f"out-{source[0]}")
                text = (folder / "repro.nir").read_text()
                self.assertTrue(text.startswith("# nircheck reproducer 1\n"))
                self.assertEqual(re.findall("^shader: (.*)", text, re.M), ["MESA_SHADER_FRAGMENT"])

    def test_a_stored_reproducer_of_format_2_replays(self):
        for name in ("version-2-call.nir", "version-2-carrier.nir"):
            with self.subTest(name):
                path = harness.DATA / "reducer" / name
                self.assertIn("FAIL miscompile",
                              self.faulty("replay", path, fault="one-sided", status=1).stdout)
                self.assertIn("ran clean", self.faulty("replay", path).stdout)

    def test_a_damaged_reproducer_of_format_2_is_refused(self):
        text = (harness.DATA / "reducer" / "version-2-carrier.nir").read_text()
        for old, new, said in [("reproducer 2", "reproducer 1", "is given twice"),
                               ("# stages: vert frag", "# stages: vert pixel", "no stage called"),
                               ("# stages: vert frag", "# stages: geom", "no shader for one"),
                               ("# carrier-entry: main\n", "# carrier-entry: main\n" * 6,
                                "more stages than there are"),
                               ("MESA_SHADER_VERTEX", "MESA_SHADER_TASK", ".nir:")]:
            with self.subTest(said):
                self.assertIn(old, text)
                path = self.write("damaged.nir", text.replace(old, new, 1))
                self.assertIn(said, self.faulty("replay", path, status=2).stderr)

    def test_bisect(self):
        chain = ("--passes", "nir_opt_dce,hidden_linking,nir_opt_cse")
        run = self.faulty("bisect", self.pair(), *chain, fault="one-sided")
        self.assertIn("first bad step: swap_varyings#1", run.stdout)

        swapped = '! grep -q "shader_in vec4 first (VARYING_SLOT_VAR1)" "$0"'
        run = self.faulty("bisect", "a.vert", "a.frag", *chain, "--", "sh", "-c", swapped)
        self.assertIn("first bad step: swap_varyings#1", run.stdout)

    def test_opt_and_compare(self):
        opt = ("opt", self.pair(), "--passes", "hidden_linking")
        diffs = self.faulty(*opt, "--print-changed").stdout
        self.assertEqual(re.findall(r"\*\*\* swap_varyings#1, (.*) \*\*\*", diffs),
                         ["vertex shader", "fragment shader"])

        self.faulty(*opt, "--stop-before", "swap_varyings", "-o", "before.nir")
        self.faulty(*opt, "-o", "right.nir")
        self.faulty(*opt, "-o", "wrong.nir", fault="one-sided")
        self.faulty("opt", "a.frag", "--passes", "", "-o", "lone.nir")
        self.assertIn("EQUAL", self.nircheck("compare", "before.nir", "right.nir", status=0).stdout)
        self.nircheck("compare", "before.nir", "wrong.nir", status=1)
        self.assertIn("the stages do not fit",
                      self.nircheck("compare", "before.nir", "lone.nir", status=2).stderr)


if __name__ == "__main__":
    harness.main()
