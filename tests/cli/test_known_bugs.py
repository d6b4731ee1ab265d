# SPDX-License-Identifier: MIT
"""The bugs that are listed for the pinned Mesa are shown as known, and nothing else is."""

import re

import harness

SIGNATURE = "alignment-r600_nir_split_64bit_io-load_ubo"
LONG4 = harness.KERNELS / "io" / "long4_arg.cl"
VECTORS = harness.KERNELS / "int64" / "vectors.cl"


class KnownBugs(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.require_target("r600")
        if self.mesa_version() != harness.PINNED_MESA:
            self.skipTest("another Mesa")

    def on_r600(self, *words):
        return self.nircheck("run", "--target", "r600", "-j", 1, *words, status=1)

    def test_each_gets_one_line_and_the_statuses_stay(self):
        run = self.on_r600(LONG4, VECTORS)
        self.assertRegex(run.stdout, r"^KNOWN alignment .*\nKNOWN crash .*\n2 known bugs")
        self.assertEqual({finding["novelty"] for finding in run.findings}, {"new"})
        self.assertLessEqual({"Fail", "Crash"}, set(run.statuses.values()))

    def test_the_only_finding_is_shown_in_full_with_its_cause(self):
        run = self.on_r600(LONG4)
        self.assertRegex(run.stdout, r"(?s)^FAIL alignment .*a known bug of Mesa .*align_offset")
        self.assertIn("align_offset", run.findings[0]["known_cause"])

    def test_another_shader_of_that_name_and_signature_is_not_taken_for_known(self):
        run = self.on_r600(self.write("long4_arg.cl", LONG4.read_text()), VECTORS)
        self.assertRegex(run.stdout,
                         f"(?s)^FAIL alignment .*it may be .* list known-bugs {SIGNATURE}\n")
        self.assertEqual([finding["check"] for finding in run.findings if "known_cause" in finding],
                         ["crash"])

    def test_a_refuted_rule_is_known_by_its_text(self):
        run = self.nircheck("prove", "--filter", r"^nir_opt_algebraic/\(ifind_msb \(f2i32",
                            status=1)
        self.assertTrue(all("known_cause" in finding for finding in run.findings), run)

    def test_every_reproducer_and_baseline_is_listed(self):
        listing = self.nircheck("list", "known-bugs", status=0).stdout
        self.assertEqual(set(re.findall(r"^    ([a-z0-9]+(?:-[a-z0-9]+)+): \S", listing, re.M)),
                         {path.stem for path in (harness.DATA / "findings").glob("*.nir")})
        baseline = harness.ROOT / "tests" / "baselines" / harness.PINNED_MESA / "r600.csv"
        self.assertLessEqual(set(re.findall(r"^# ([a-z-]+-\S+)$", baseline.read_text(), re.M)),
                             set(listing.splitlines()))

    def test_a_cause_is_found_by_pass_or_name(self):
        for text in "r600_nir_split_64bit_io", "r600-split-align-offset":
            self.assertIn(SIGNATURE, self.nircheck("list", "known-bugs", text, status=0).stdout)
        self.nircheck("list", "known-bugs", "no_such_pass", status=2)


if __name__ == "__main__":
    harness.main()
