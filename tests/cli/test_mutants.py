# SPDX-License-Identifier: MIT

"""The mutation benchmark makes the mistakes that it names, and counts only real catches."""

import sys

import harness

sys.path.append(str(harness.ROOT / "tests" / "bench"))
from mutants import operators, trial  # noqa: E402

SOURCE = """
static bool
unused(int a) { return a < 1; }

static bool
helper(nir_builder *b, int size)
{
   /* size < 4 */
   assert(size < 8);
   if (size < limit ||
       is_odd(size))
      return false;
   return nir_ult(b, x, f(y, z));
}

bool
my_pass(nir_shader *shader)
{
   return run(shader, helper, nir_var_mem_ssbo | nir_var_mem_global);
}
"""


class Operators(harness.TestCase):
    def test_each_edit_is_of_code_that_the_pass_reaches(self):
        made = {(edit.operator, SOURCE[edit.start:edit.end].strip(), edit.text.strip())
                for edit in operators.edits_by_pass(SOURCE, ["my_pass"])["my_pass"]}
        guard = "size < limit ||\n       is_odd(size)"
        self.assertEqual(made, {
            ("negate", guard, f"!({guard})"),
            ("drop", guard, "false"),
            ("drop", "size < limit", "false"),
            ("drop", "is_odd(size)", "false"),
            ("off-by-one", "<", "<="),
            ("swap", "x, f(y, z)", "f(y, z), x"),
            ("weaken", "nir_ult", "nir_ilt"),
            ("weaken", "| nir_var_mem_global", ""),
        })

    def test_a_function_belongs_to_one_pass(self):
        source = SOURCE + """
bool
wrapper(void) { return my_pass(0) && helper(); }
"""
        by_pass = operators.edits_by_pass(source, ["my_pass", "wrapper"], "my_pass")
        alone = operators.edits_by_pass(SOURCE, ["my_pass"])
        self.assertEqual(by_pass["my_pass"], alone["my_pass"])
        self.assertEqual({edit.start > len(SOURCE) for edit in by_pass["wrapper"]}, {True})

    def test_lines_keep_their_numbers(self):
        for edit in operators.edits_by_pass(SOURCE, ["my_pass"])["my_pass"]:
            self.assertEqual(operators.apply(SOURCE, edit).count("\n"), SOURCE.count("\n"))


class Trials(harness.TestCase):
    def test_a_fuzzed_finding_counts_if_the_product_replays_it_clean(self):
        def search(program, name, *options):
            attempt = trial.Trial(program, name, self.tmp, 1, 0)
            quick = "--no-coverage", "--sources", "vary", "--runs", 40
            return attempt.fuzz(1000, *quick, *options), attempt.known

        caught, _ = search(harness.with_bug("int64-mul-high"), "nir_lower_int64", "--passes",
                           "nir_lower_int64", harness.KERNELS / "int64/wide_multiply.cl")
        self.assertIn("miscompile-nir_lower_int64", caught["signature"])

        self.require_target("r600")
        caught, known = search(harness.product(), "r600_nir_split_64bit_io", "--target", "r600",
                               "--runs", 2, harness.KERNELS / "io/long4_arg.cl")
        self.assertIsNone(caught)
        self.assertTrue(known)

    def test_only_a_corpus_finding_that_the_product_lacks_counts(self):
        def search(program, name, *files_and_options):
            return trial.Trial(program, name, self.tmp, 1, 1).run_files(*files_and_options)

        files = [harness.KERNELS / "int64/wide_multiply.cl"]
        self.assertTrue(search(harness.with_bug("int64-mul-high"), "nir_lower_int64", files))
        self.assertIsNone(search(harness.with_bug("int64-mul-high"), "nir_opt_dce", files))

        self.require_target("r600")
        real = [harness.KERNELS / "io/long4_arg.cl"], "--target", "r600"
        self.assertIsNone(search(harness.product(), "r600_nir_split_64bit_io", *real))
        self.assertIn("r600_nir_split_64bit_io", (self.tmp / "plain" / "failures.csv").read_text())


if __name__ == "__main__":
    harness.main()
