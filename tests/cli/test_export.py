# SPDX-License-Identifier: MIT

"""test.cpp and issue.md. Each test.cpp is compiled with Mesa and gtest alone, and linked twice:
with a bug it must fail, and without it pass."""

import os
import re
import subprocess
from pathlib import Path

import harness
from mesa_build import MesaBuild

SPLIT = "r600-split-align-offset"


class Export(harness.TestCase):
    def reduce(self, program, check, kernel, *options):
        """Returns the folder of the finding of that check."""
        run = self.nircheck("reduce", "--checks", check, harness.KERNELS / kernel, *options,
                            program=program, status=0)
        folders = list((run.output / "findings").glob(f"{check}-*"))
        self.assertEqual(len(folders), 1, run)
        return folders[0]

    def compile(self, *args):
        command = [os.environ.get("CXX", "c++"), *map(str, args)]
        process = subprocess.run(command, cwd=self.tmp, capture_output=True, text=True)
        self.assertEqual(process.returncode, 0, process.stderr[-3000:])

    def outcomes(self, folder, *variants):
        """Runs the test with each variant: the name of a script in past-bugs/, or None."""
        mesa = MesaBuild(os.environ["NIRCHECK_BUILD"])
        self.compile("-std=c++17", "-Wall", "-Werror=unused", *mesa.flags,
                     "-c", folder / "test.cpp", "-o", "test.o")
        for variant in variants:
            objects = []
            if variant:
                objects = list(Path(f"{harness.with_bug(variant)}.p").glob(f"*{variant}*.o"))
                self.assertTrue(objects)
            self.compile(*mesa.flags, "test.o", *objects, "-lgtest_main", "-lgtest",
                         *mesa.libraries, "-o", "test")
            yield subprocess.run([self.tmp / "test"], stdout=subprocess.PIPE,
                                 stderr=subprocess.STDOUT, text=True)

    def check(self, folder, buggy, fixed, complaint):
        failing, passing = self.outcomes(folder, buggy, fixed)
        self.assertNotEqual(failing.returncode, 0, failing.stdout)
        self.assertIn(complaint, failing.stdout)
        self.assertEqual(passing.returncode, 0, passing.stdout)
        self.assertIn("[  PASSED  ] 1 test", passing.stdout)
        self.assertIn("fails while the bug is there", (folder / "issue.md").read_text())
        self.assertNotRegex((folder / "test.cpp").read_text(), r"(?m)^(?!TEST_F)\w+\(")
        return failing.stdout

    def check_past_bug(self, bug, check, kernel, complaint):
        folder = self.reduce(harness.with_bug(bug), check, kernel)
        self.check(folder, bug, None, complaint)
        return folder

    def test_invalid_ir_and_its_log(self):
        self.require_target("r600")
        folder = self.reduce(harness.with_bug(SPLIT), "invalid-ir", "io/fill.cl", "--target",
                             "r600", "--address-bits", 64, "--arg-align", "natural")
        complaint = "nir_intrinsic_align_offset(instr) < nir_intrinsic_align_mul(instr)"
        log = self.check(folder, SPLIT, None, complaint)

        issue = (folder / "issue.md").read_text()
        for part in ("r600_nir_split_64bit_io", "nircheck replay repro.nir", "## Before the pass",
                     "## After the pass", "align_offset=16", "--arg-align natural"):
            self.assertIn(part, issue)

        # That output is plain Mesa's own report of the founding bug.
        run = self.nircheck("run", self.write("pasted.nir", log), status=2)
        (case,) = run.cases.values()
        self.assertEqual(case["status"], "BadInput")
        for part in ("r600_nir_split_64bit_io", complaint, "@load_ubo", "gets the same complaint",
                     "MESA_SPIRV_DUMP_PATH"):
            self.assertIn(part, case["reason"])

    def test_false_alignment_claim(self):
        self.require_target("r600")
        harness.with_bug(SPLIT)  # skips where the fix does not apply
        folder = self.reduce(harness.product(), "alignment", "io/long4_arg.cl", "--target", "r600")
        self.check(folder, None, "fixed", "nir_intrinsic_align_offset(access)")

    def test_a_wrong_value_has_a_short_test_and_a_report_without_local_paths(self):
        harness.with_bug("fixed")  # skips for another Mesa
        shader = self.write("my project/max.nir", f"""name: {self.tmp}/max.cl
            8 %byte = @load_ssbo (0, 0)
            %x = u2u32 %byte
            %max = imax %x, 300
            @store_ssbo (%max, 0, 4)""")
        folder = self.reduce(harness.product(), "miscompile", shader, "--passes", "nir_opt_uub",
                             "--root", "/")
        self.check(folder, None, "fixed", "nir_scalar_as_uint(stored)")
        test = (folder / "test.cpp").read_text()
        self.assertIn("NIR_PASS(_, b->shader, nir_opt_uub, &options);", test)
        self.assertLessEqual(len(test.splitlines()), 45)

        issue = (folder / "issue.md").read_text()
        self.assertRegex(issue, r"^# nir_opt_uub changes a result at imax from 0x\w+ to 0x\w+\n")
        self.assertRegex(issue, r"```diff\n(.*\n)*- .* = imax ")
        for part in "## Inputs that show it", "`max.nir/main`":
            self.assertIn(part, issue)
        for local in self.tmp.name, "my project":
            self.assertNotIn(local, issue + test)

    def test_crash(self):
        self.check_past_bug("shrink-stores-illegal-width", "crash", "io/partial_vectors.cl",
                            "Assertion")

    def test_silent_change(self):
        self.check_past_bug("shrink-vectors-silent-change", "contract", "floats/partly_used.cl",
                            "no progress was reported")

    def test_stale_metadata(self):
        self.check_past_bug("explicit-io-stale-metadata", "contract", "generic/chosen.cl",
                            "NIR validation failed after")

    def test_miscompile(self):
        folder = self.check_past_bug("int64-mul-high", "miscompile", "int64/wide_multiply.cl",
                                     "nir_scalar_as_uint(stored)")
        self.assertRegex((folder / "issue.md").read_text(),
                         r"(?s)```diff\n.*umul_high.*These are the first 150 of \d+ lines")

    def exported(self, name):
        """The text of the test for a listed bug."""
        harness.with_bug("fixed")  # skips for another Mesa
        run = self.nircheck("reduce", harness.DATA / "findings" / f"{name}.nir", "--output", name,
                            status=0)
        (path,) = run.output.glob("findings/*/test.cpp")
        return path.read_text()

    def test_a_call_keeps_only_the_arguments_that_matter(self):
        test = self.exported("lower-tex-query-lod")
        self.assertEqual(re.findall(r"options\.(\w+) =", test), ["lower_invalid_implicit_lod"])
        self.assertNotIn("static", test)
        self.assertIn("nir_address_format_62bit_generic);",
                      self.exported("explicit-io-generic-atomic"))
        self.assertIn("if (!(!b->shader->info.per_view_outputs && nir_can_lower_multiview(",
                      self.exported("multiview-cast-pointer"))

    def test_it_says_so_if_mesa_alone_cannot_see_the_fault(self):
        for name in "explicit-io-leaves-memcpy", "gcm-hoists-a-guarded-load":
            self.assertIn("THIS TEST DOES NOT SHOW THE BUG", self.exported(name))

    def test_wrong_folding_is_held_to_what_ran(self):
        self.assertIn("EXPECT_EQ(nir_scalar_as_uint(stored)",
                      self.exported("constant-folding-imadsh-mix16"))

    def test_miscompiled_output(self):
        shader = self.write("wide.vert", """#version 450
            layout(location = 0) in dvec2 a;
            layout(location = 0) out dvec2 b;
            void main() { b = a; }""")
        self.check_past_bug("scalar-io-64bit-component", "miscompile", shader,
                            "out[VARYING_SLOT_VAR0 * 4")

    def test_linking_pass(self):
        self.write("part.vert", """#version 450
            layout(location = 0) in vec4 a;
            layout(location = 0) out vec4 b;
            void main() { b = a; }""")
        self.write("part.frag", """#version 450
            layout(location = 0, component = 2) in vec2 b;
            layout(location = 0) out vec2 colour;
            void main() { colour = b; }""")
        self.check_past_bug("unused-varying-first-lane", "memory", self.tmp / "part/pipeline",
                            "out[FRAG_RESULT_DATA0 * 4")


if __name__ == "__main__":
    harness.main()
