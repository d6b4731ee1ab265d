# SPDX-License-Identifier: MIT

"""r600 splits a 64-bit vec3 or vec4 UBO load in two, and has twice got the second half's alignment
wrong: once by adding 16 to align_offset, and now by adding nothing."""

import harness

SPLIT = "r600_nir_split_64bit_io"
FILL = harness.KERNELS / "io" / "fill.cl"
LONG4 = harness.KERNELS / "io" / "long4_arg.cl"
AS_IN_2022 = ("--address-bits", 64, "--arg-align", "natural")


class FoundingBug(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.require_target("r600")

    def run_r600(self, *args, **kwargs):
        return self.nircheck("run", "-j", 1, "--target", "r600", *args, **kwargs)

    def finding(self, run, check):
        self.assertIn((check, SPLIT), run.blamed, run)
        return next(f for f in run.findings if (f["check"], f["pass"]) == (check, SPLIT))

    def test_adding_16_is_invalid_and_reduces(self):
        program = harness.with_bug("r600-split-align-offset")
        run = self.run_r600(FILL, *AS_IN_2022, "--reduce", program=program, status=1)
        self.assertIn("align_mul=8, align_offset=16", run.stdout)
        finding = self.finding(run, "invalid-ir")
        self.assertLessEqual(finding["instructions"], 5)

        reproducer = run.output / finding["reproducer"]
        replay = self.nircheck("replay", reproducer, program=program, status=1)
        self.assertIn("align_mul=8, align_offset=16", replay.stdout)
        self.nircheck("replay", reproducer, status=0,
                      program=harness.with_bug("fixed"))

    def test_todays_argument_alignment_hides_it(self):
        run = self.run_r600(FILL, "--address-bits", 64,
                            program=harness.with_bug("r600-split-align-offset"))
        self.assertNotIn(("invalid-ir", SPLIT), run.blamed, run)

    def test_adding_nothing_is_a_false_claim(self):
        run = self.run_r600(LONG4, status=1)
        finding = self.finding(run, "alignment")
        self.assertEqual(finding["cases"], ["r600/long4_arg.cl/sum"])
        self.assertIn("align_mul=256, align_offset=32", finding["detail"])
        self.assertRegex(finding["message"], r"\b48\b")

    def test_adding_modulo_align_mul_is_right(self):
        program = harness.with_bug("fixed")
        for arguments in (LONG4,), (LONG4, *AS_IN_2022), (FILL, *AS_IN_2022):
            with self.subTest(arguments=arguments):
                run = self.run_r600(*arguments, program=program)
                self.assertEqual([(check, name) for check, name in run.blamed
                                  if check == "alignment" or name == SPLIT], [], run)
                split, = (row for row in run.report["passes"] if row["pass"] == SPLIT)
                self.assertGreater(split["changed"], 0)


if __name__ == "__main__":
    harness.main()
