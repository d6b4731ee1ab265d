# SPDX-License-Identifier: MIT

"""`fuzz --focus`: the copy of the program with edge coverage, the lines that it lists, and findings
in other passes."""

import json
import os
import shutil
import sys
from pathlib import Path

import harness

sys.path.append(str(harness.ROOT / "fuzz" / "coverage"))
import relink  # noqa: E402

QUICK = ["--sources", "generate,vary", "--checks", "invalid-ir", "--no-reduce"]

TINY_HEADER = "static inline int limit(void) { return 1; }\n"
TINY_PASS = """#include "pass.h"
static int helper(int x)
{
   if (x > limit())
      return 1;
   return 2;
}
int other_pass(int x)
{
   return x;
}
int
my_pass(int x)
{
   int y = helper(x);
   return y + 1;
}
"""
TINY_MAIN = """int my_pass(int), other_pass(int);
void __sanitizer_cov_trace_pc(void) {}
void __sanitizer_cov_trace_cmp4(void) {}
void __sanitizer_cov_trace_cmp8(void) {}
void __sanitizer_cov_trace_const_cmp4(void) {}
void __sanitizer_cov_trace_const_cmp8(void) {}
void __ubsan_handle_out_of_bounds(void) {}
int main(void) { return my_pass(0) + other_pass(0); }
"""
TINY_NINJA = """rule cc
 command = cc -MD -o $out -c $in
rule ar
 command = ar rcs $out $in
rule link
 command = cc -o $out $in
build lib.a.p/pass.o: cc ../pass.c
build main.o: cc ../main.c
build lib.a: ar lib.a.p/pass.o
build program: link main.o lib.a
"""


def lines(run, which):
    return {(item["function"], line) for item in run.report["coverage"] for line in item[which]}


class Focus(harness.TestCase):
    def fuzz(self, name, *options, **more):
        return self.nircheck("fuzz", "--focus", name, *options, **more)

    def test_it_lists_the_lines_that_never_ran(self):
        options = ["--sources", "generate", "--passes", "break_short_products", "--checks",
                   "invalid-ir", "--no-reduce"]
        source = (harness.ROOT / "tests/faults/table.c").read_text().splitlines()
        damage = source.index("   alu->src[0].swizzle[0] = NIR_MAX_VEC_COMPONENTS;") + 1

        few = self.fuzz("break_short_products", *options, "--runs", 1, program=harness.faulty())
        self.assertEqual(lines(few, "not_run"),
                         {("break_product", damage), ("break_product", damage + 1)}, few)
        self.assertIn(f"  table.c:{damage}-{damage + 1}  in break_product\n", few.stdout)
        self.assertEqual({name for name, _ in lines(few, "ran")},
                         {"break_product", "break_short_products"})

        many = self.fuzz("break_short_products", *options, "--runs", 20000, "--until", "short",
                         program=harness.faulty(), status=1)
        self.assertEqual(lines(many, "not_run"), set())
        self.assertNotIn("never did", many.stdout)
        self.assertNotIn("compiling", many.stderr)

    def test_an_index_past_an_array_is_a_finding(self):
        options = ["--sources", "generate", "--passes", "count_sizes", "--checks", "invalid-ir",
                   "--no-reduce", "--runs", 20]
        run = self.fuzz("count_sizes", *options, program=harness.faulty(), status=1)
        self.assertRegex(run.stdout, r"FAIL crash  count_sizes#1(.*\n)*.*index within .*\[6\]")
        self.assertIn("in -fsanitize=bounds (table.c:", run.findings[0]["message"])

    def test_workers_make_no_difference_and_merged_shards_have_the_lines_of_each(self):
        def shard(start, jobs):
            return self.fuzz("nir_opt_idiv_const", *QUICK, "--runs", 640, "--fraction", 16,
                             "--fraction-start", start, "-j", jobs, "--output", f"{start}-{jobs}")

        one, again, other = shard(1, 1), shard(1, 3), shard(2, 1)
        self.assertEqual(one.report["passes"], again.report["passes"])
        self.assertEqual(one.report["coverage"], again.report["coverage"])
        merged = self.nircheck("merge", one.output, other.output, "--output", "merged")
        self.assertEqual(lines(merged, "ran"), lines(one, "ran") | lines(other, "ran"))
        self.assertEqual(lines(merged, "not_run"), lines(one, "not_run") & lines(other, "not_run"))

    def test_a_drivers_pass_in_cpp(self):
        self.require_target("r600")
        run = self.fuzz("r600_nir_split_64bit_io", "--target", "r600", *QUICK, "--runs", 10)
        self.assertIn("r600::LowerSplit64BitVar::filter", dict(lines(run, "ran")), run)

    def test_an_analysis(self):
        run = self.fuzz("nir_divergence_analysis", "--sources", "generate,vary", "--no-reduce",
                        "--runs", 10)
        self.assertIn("visit_alu", dict(lines(run, "ran")), run)

    def test_without_a_copy_it_says_why_and_runs_all_the_same(self):
        installed = shutil.copy(harness.product(), self.tmp)
        for name, options, program, why in (
                ("nir_opt_dce", [], installed, "build directory"),
                ("no_such_pass", [], None, "defines no_such_pass"),
                ("nir_opt_dce", ["--no-coverage"], None, None)):
            run = self.fuzz(name, *QUICK, "--runs", 3, *options, program=program)
            if why:
                self.assertRegex(run.stderr, f"no edge coverage: .*{why}")
            else:
                self.assertNotIn("coverage", run.stderr)
            self.assertEqual(len(run.cases), 3)
            self.assertNotIn("coverage", run.report)

    def test_findings_of_other_passes_stand_apart_and_are_not_reduced(self):
        options = ["--sources", "generate", "--passes", "nir_opt_dce,signed_minimum", "--runs",
                   20000, "--until", "signed_minimum", "--no-coverage"]
        run = self.fuzz("nir_opt_dce", *options, program=harness.faulty(), status=1)
        self.assertRegex(run.stdout, r"in other passes.*\n(FAIL.*\n)*FAIL \w+  signed_minimum#1")
        self.assertFalse(any("reproducer" in finding for finding in run.findings))

        run = self.fuzz("nir_opt_dce", *options, "--reduce-others", "--reduce-time", 0.2,
                        program=harness.faulty(), status=1)
        self.assertTrue(any("reproducer" in finding for finding in run.findings), run)


class Relink(harness.TestCase):
    """On a program of a few lines, whose source may be edited."""

    compiler = "cc"

    def setUp(self):
        super().setUp()
        self.source = self.write("pass.c", TINY_PASS)
        self.header = self.write("pass.h", TINY_HEADER)
        self.write("main.c", TINY_MAIN)
        if not shutil.which(self.compiler):
            self.skipTest(f"there is no {self.compiler}")
        rules = TINY_NINJA.replace("cc -MD", f"{self.compiler} -MD")
        folder = self.write("build/build.ninja", rules).parent
        self.build = relink.Build(folder, folder / "program")
        self.write("build/compile_commands.json", self.build.run("ninja", "-t", "compdb", "cc"))
        self.build.run("ninja")

    def edit(self, path, text):
        path.write_text(text)
        later = self.build.program.stat().st_mtime + 10
        os.utime(path, (later, later))

    def table(self):
        copy = relink.find_copy(self.build, "my_pass")
        return [row[1:3] for row in json.loads(Path(f"{copy}.blocks").read_text())["lines"]]

    def test_only_what_the_pass_can_reach_is_listed(self):
        table = self.table()
        self.assertEqual({function for function, _ in table}, {"helper", "my_pass"})
        self.assertLessEqual({4, 5, 6, 15, 16}, {line for _, line in table})

    def test_the_copy_is_kept_until_the_pass_is_edited(self):
        made = relink.find_copy(self.build, "my_pass").stat().st_mtime_ns
        self.assertEqual(relink.find_copy(self.build, "my_pass").stat().st_mtime_ns, made)
        self.edit(self.source, "\n" * 100 + TINY_PASS)
        self.assertIn(["helper", 105], self.table())

    def test_lines_after_a_checked_index_are_listed(self):
        indexed = "int a[2] = {0};\n   a[x] = 1;\n   int y = helper(x);"
        self.edit(self.source, TINY_PASS.replace("int y = helper(x);", indexed))
        self.assertLessEqual({15, 16, 17, 18}, {line for _, line in self.table()})

    def test_a_link_with_a_response_file(self):
        rules = self.build.folder / "build.ninja"
        rules.write_text(rules.read_text().replace(
            "cc -o $out $in", "cc @$out.rsp\n rspfile = $out.rsp\n rspfile_content = -o $out $in"))
        self.assertIn(["helper", 5], self.table())

    def test_a_changed_header_needs_a_build(self):
        self.table()
        self.edit(self.header, TINY_HEADER.replace("1", "2"))
        self.assertRaisesRegex(relink.Failure, "pass.h is newer", self.table)

    def test_a_compilers_error_is_passed_on(self):
        self.edit(self.source, TINY_PASS.replace("return 2", "return two"))
        self.assertRaisesRegex(relink.Failure, "error.*two", self.table)


class RelinkWithClang(Relink):
    compiler = "clang"


if __name__ == "__main__":
    harness.main()
