# SPDX-License-Identifier: MIT
"""scripts/check-patch: on a Mesa tree and a build of a few lines, and its judge on real programs.

tests/bench/bench_check_patch.py runs all of it on Mesa.
"""

import contextlib
import io
import json
import os
import shlex
import subprocess
import sys
import time
import types
from unittest import mock

import harness

sys.path += [str(harness.ROOT / "scripts" / "lib"), str(harness.ROOT / "fuzz" / "coverage")]
from check_patch import rules, summary  # noqa: E402
from check_patch.budget import Budget, elapsed_for  # noqa: E402
from check_patch.c_source import Difference  # noqa: E402
from check_patch.judge import Judge, NewFinding  # noqa: E402
from check_patch.lines import ChangedLine, any_ran  # noqa: E402
from check_patch.nircheck import Nircheck, Output, fault_of, filters_for  # noqa: E402
from check_patch.programs import Programs  # noqa: E402
from check_patch.scope import Scope as ScopeOfPatch, scope_of  # noqa: E402
from check_patch.search import SHARDS, Search  # noqa: E402
from check_patch.tree import Tree  # noqa: E402

NIR = "src/compiler/nir"
MESA = {
    "VERSION": "26.1.6\n",
    "docs/notes.rst": "Notes\n",
    f"{NIR}/nir.h": """\
#define LIMIT 100
static inline int
twice(int x)
{
   return 2 * x;
}
int shared(int x), first_pass(int x), second_pass(int x), generated(void);
""",
    f"{NIR}/nir.c": """\
#include "nir.h"
int
shared(int x)
{
   /* Small ones grow. */
   if (x < LIMIT)
      x++;
   return x;
}
""",
    f"{NIR}/first.c": '#include "nir.h"\nint\nfirst_pass(int x)\n{\n   return shared(x);\n}\n',
    f"{NIR}/second.c": '#include "nir.h"\nint\nsecond_pass(int x)\n{\n   return twice(x);\n}\n',
    f"{NIR}/numbers_of.py": "SEVEN = 7\n",
    f"{NIR}/gen.py": "import numbers_of\n"
                     "print('int\\ngenerated(void)\\n{\\n   return %d;\\n}' % numbers_of.SEVEN)\n",
    "src/drivers/gpu.c": "int first_pass(int);\nint\ngpu_compile(void)\n{\n"
                         "   return first_pass(5);\n}\n",
}
MAIN = """\
#include <stdio.h>
int first_pass(int), second_pass(int), generated(void), gpu_target(void);
void __sanitizer_cov_trace_pc(void) {}
int main(int argc, char **argv)
{
   if (argc == 1)
      printf("%d %d %d %d", first_pass(1), second_pass(3), generated(), gpu_target());
   else
      puts(argv[2][0] == 'p' ? "first_pass\\nsecond_pass" :
           "generic    none\\ngpu        one\\n           chips: a (default), b\\nfar (not built)");
}
"""
NINJA = """\
rule c_COMPILER
 command = cc -O2 -g -ffunction-sections -MD -MF $out.d -o $out -c $in
 deps = gcc
 depfile = $out.d
rule CUSTOM_COMMAND
 command = python3 -B $in > $out
rule STATIC_LINKER_RSP
 command = rm -f $out && ar csrDT $out @$out.rsp
 rspfile = $out.rsp
 rspfile_content = $in
rule c_LINKER
 command = cc -o $out $in -Wl,--gc-sections
rule REGENERATE_BUILD
 command = touch $out
 generator = 1
build build.ninja: REGENERATE_BUILD {s}/nir.h ../subprojects/tree/VERSION
build {o}/gen.c: CUSTOM_COMMAND {s}/gen.py | {s}/numbers_of.py
build {o}/gen.o: c_COMPILER {o}/gen.c
build {o}/nir.o: c_COMPILER {s}/nir.c
build {o}/first.o: c_COMPILER {s}/first.c
build {o}/second.o: c_COMPILER {s}/second.c
build {o}/libnir.a: STATIC_LINKER_RSP {o}/gen.o {o}/nir.o {o}/first.o {o}/second.o
build subprojects/tree/src/drivers/gpu.o: c_COMPILER ../subprojects/tree/src/drivers/gpu.c
build libnircheck.a.p/main.o: c_COMPILER ../main.c
build libnircheck_gpu.a.p/gpu.o: c_COMPILER ../gpu.c
build nircheck: c_LINKER libnircheck.a.p/main.o libnircheck_gpu.a.p/gpu.o \
subprojects/tree/src/drivers/gpu.o {o}/libnir.a
""".format(o=f"subprojects/tree/{NIR}", s=f"../subprojects/tree/{NIR}")


def run(*words, cwd=None):
    return subprocess.run(words, cwd=cwd, check=True, capture_output=True, text=True).stdout


class OnATree(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.redirect_stderr(io.StringIO()))
        self.mesa, self.build = self.tmp / "my mesa", self.tmp / "nircheck" / "build"
        for name, text in MESA.items():
            self.write(f"my mesa/{name}", text)
        self.git("init", "-b", "main")
        self.first = self.commit()

    def git(self, *words):
        return run("git", "-c", "user.name=A", "-c", "user.email=a@b", *words,
                   cwd=self.mesa).strip()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "A change")
        return self.git("rev-parse", "HEAD")

    def edit(self, name, old, new):
        path = self.mesa / name
        self.assertIn(old, path.read_text())
        time.sleep(0.01)  # for a later time than the build's
        path.write_text(path.read_text().replace(old, new))

    def make_build(self):
        self.write("nircheck/main.c", MAIN)
        self.write("nircheck/gpu.c", "int gpu_compile(void);\n"
                                     "int gpu_target(void) { return gpu_compile(); }\n")
        self.write("nircheck/build/build.ninja", NINJA)
        (self.tmp / "nircheck/subprojects").mkdir()
        (self.tmp / "nircheck/subprojects/tree").symlink_to(self.mesa)
        self.write("nircheck/build/compile_commands.json",
                   run("ninja", "-t", "compdb", cwd=self.build))
        run("ninja", cwd=self.build)

    def check_patch(self, *words):
        done = subprocess.run([harness.ROOT / "scripts" / "check-patch", *words], cwd=self.tmp,
                              capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def snapshot(self, folder):
        return {path: path.stat().st_mtime_ns for path in folder.rglob("*")
                if "check-patch" not in path.parts}


class Base(OnATree):
    def base(self):
        return Tree(self.mesa).choose_base(None)[0]

    def test_it_is_the_merge_base_with_upstream(self):
        self.git("branch", "stable")
        self.edit("VERSION", "6", "7")
        self.commit()
        self.git("checkout", "-b", "topic", "--track", "stable")
        self.edit("VERSION", "6", "8")
        self.commit()
        self.assertEqual(self.base(), self.first)

    def test_a_branch_that_tracks_its_own_copy_is_held_against_main(self):
        self.git("checkout", "-b", "topic")
        self.edit("VERSION", "6", "8")
        self.commit()
        self.git("branch", "fork/topic")
        self.git("branch", "--set-upstream-to", "fork/topic")
        self.assertEqual(self.base(), self.first)

    def test_without_upstream_it_is_the_edits_or_else_the_last_commit(self):
        self.edit(f"{NIR}/nir.c", "x++", "x--")
        second = self.commit()
        self.assertEqual(self.base(), self.first)
        self.edit(f"{NIR}/nir.c", "x--", "x = 0")
        self.assertEqual(self.base(), second)

    def test_the_patch_has_edited_untracked_and_deleted_files_but_no_touched_ones(self):
        self.edit("VERSION", "6", "8")
        self.write("my mesa/new file.c", "")
        (self.mesa / "docs/notes.rst").unlink()
        os.utime(self.mesa / NIR / "nir.c", (0, 0))
        before = self.snapshot(self.mesa)
        self.assertEqual(Tree(self.mesa).version_at(self.first),
                         {"VERSION": b"26.1.6\n", "new file.c": None, "docs/notes.rst": b"Notes\n"})
        self.assertEqual(self.snapshot(self.mesa), before)


class NoVerdict(OnATree):
    def refuses(self, pattern, *words):
        status, text = self.check_patch("--mesa", self.mesa, "--build", self.build, *words)
        self.assertEqual(status, 2, text)
        self.assertRegex(text, pattern)
        self.assertNotIn("Traceback", text)

    def test_wrong_arguments(self):
        self.refuses("does not differ")
        self.refuses("'nowhere' is no commit", "nowhere")
        self.refuses("is not a Mesa tree", "--mesa", self.tmp)
        self.refuses("output folder must be outside", "--output", self.mesa / "out")
        self.refuses("build folder must be outside", "--build", self.mesa / "build")

    def test_only_comments(self):
        self.edit(f"{NIR}/nir.c", "grow. */\n   if (x <", "get\n larger. */\n   if (x\n <")
        self.edit(f"{NIR}/numbers_of.py", "7", "7  # prime")
        self.refuses("only comments and spacing")

    def test_nothing_that_runs_or_compiles(self):
        self.make_build()
        self.edit("docs/notes.rst", "Notes", "More")
        self.refuses("touches nothing .* docs/notes.rst")
        self.edit(f"{NIR}/nir.c", "x++", "y++")
        self.refuses(rf"(?s)\n{NIR}/nir.c:7:\d+: error.*does not compile")

    def test_a_function_that_nothing_calls(self):
        self.make_build()
        self.edit(f"{NIR}/nir.c", "int\nshared",
                  "int\nspare(int x)\n{\n   return -x;\n}\nint\nshared")
        self.refuses(r"(?s)nir.c:5: in spare\n +5 +return -x;.*new code never ran")


class Scope(OnATree):
    def setUp(self):
        super().setUp()
        self.make_build()

    def programs(self):
        tree = Tree(self.mesa)
        return Programs(self.build, tree, self.first, tree.version_at(self.first), 1)

    def scope(self):
        programs = self.programs()
        before = self.snapshot(self.mesa), self.snapshot(self.build)
        self.overlay, old = programs.patched(list(programs.base_version))
        self.prints = run(programs.base()), run(self.overlay.program)
        scope = scope_of(self.overlay, old)
        self.assertEqual((self.snapshot(self.mesa), self.snapshot(self.build)), before)
        return scope

    def compiled(self):
        return [os.path.basename(edge.target) for edge in self.overlay.compiled]

    def test_a_helper_leads_to_its_passes_and_their_targets(self):
        self.edit(f"{NIR}/nir.c", "x++", "x += 2")
        scope = self.scope()
        self.assertEqual(self.prints, ("2 6 7 6", "3 6 7 7"))
        self.assertEqual((scope.passes, scope.targets),
                         (["first_pass"], {"generic": [], "gpu": ["a", "b"]}))
        self.assertEqual([line.place[1] for line in scope.lines], [7])

    def test_the_build_may_have_the_patch_already(self):
        self.edit(f"{NIR}/nir.c", "x++", "x += 2")
        self.edit(f"{NIR}/numbers_of.py", "7", "8")
        run("ninja", cwd=self.build)
        scope = self.scope()
        self.assertEqual(self.prints, ("2 6 7 6", "3 6 8 7"))
        self.assertEqual({line.owner for line in scope.lines}, {"shared", "generated"})

    def test_a_function_of_a_header_concerns_only_its_users(self):
        self.programs()  # which notes what the build is of
        self.edit(f"{NIR}/nir.h", "2 * x", "3 * x")
        scope = self.scope()
        self.assertEqual((self.prints[1], self.compiled()), ("2 9 7 6", ["second.o"]))
        self.assertEqual((scope.passes, list(scope.targets)), (["second_pass"], ["generic"]))

    def test_a_build_file_brings_the_build_up_to_date(self):
        self.programs()
        configured = (self.build / "build.ninja").stat().st_mtime_ns
        self.edit("VERSION", "6", "7")
        self.programs()
        self.assertGreater((self.build / "build.ninja").stat().st_mtime_ns, configured)

    def test_meson_probes_again_if_our_own_code_no_longer_compiles(self):
        self.write("nircheck/gpu.c", f'#include "subprojects/tree/{NIR}/nir.h"\n'
                                     "int gpu_target(void) { return LIMIT; }\n")
        run("ninja", cwd=self.build)
        self.programs()
        self.edit(f"{NIR}/nir.h", "LIMIT", "MOST")
        self.edit(f"{NIR}/nir.c", "LIMIT", "MOST")
        programs = self.programs()
        with mock.patch.object(programs, "_run_ninja", side_effect=InterruptedError):
            self.assertRaises(InterruptedError, programs.patched, list(programs.base_version))

    def test_a_macro_has_run_where_it_is_used(self):
        self.edit(f"{NIR}/nir.h", "100", "3")
        scope = self.scope()
        self.assertEqual(self.prints, ("2 6 7 6", "2 6 7 5"))
        self.assertEqual([(line.owner, [n for _, n in line.witnesses]) for line in scope.lines],
                         [("LIMIT", [6])])

    def test_nothing_is_left_of_an_earlier_patch(self):
        self.edit(f"{NIR}/nir.c", "x++", "x += 2")
        self.edit(f"{NIR}/numbers_of.py", "7", "8")
        self.scope()
        self.git("checkout", ".")
        run("ninja", cwd=self.build)
        self.edit(f"{NIR}/second.c", "twice(x)", "x")
        self.scope()
        self.assertEqual(self.prints, ("2 6 7 6", "2 3 7 6"))

    def test_a_driver_alone(self):
        self.edit("src/drivers/gpu.c", "5", "50")
        scope = self.scope()
        self.assertEqual((scope.passes, scope.callers, list(scope.targets)),
                         ([], ["gpu_compile"], ["gpu"]))

    def ran_with(self, scope, *numbers):
        scope.coverage.ran = {(f"{NIR}/nir.c", number) for number in numbers}
        return any_ran(scope.lines, scope.coverage)

    def test_a_new_condition_is_not_enough(self):
        self.edit(f"{NIR}/nir.c", "   return x;", "   if (x == 77)\n      x = 0;\n   return x;")
        scope = self.scope()
        self.assertFalse(self.ran_with(scope, 6, 7, 8, 10))
        self.assertTrue(self.ran_with(scope, 6, 7, 8, 9, 10))

    def test_code_that_the_compiler_leaves_out_never_runs(self):
        self.edit(f"{NIR}/nir.c", "   return x;", "#if 0\n   x = 0;\n#endif\n   return x;")
        self.assertFalse(self.ran_with(self.scope(), *range(20)))

    def test_a_deletion_runs_with_the_next_statement(self):
        self.edit(f"{NIR}/nir.c", "   if (x < LIMIT)\n      x++;\n", "")
        scope = self.scope()
        self.assertEqual((self.ran_with(scope, 4), self.ran_with(scope, 6)), (False, True))


class Differences(harness.TestCase):
    OLD = b"""\
namespace gpu {
struct state { int a; };
MAKE_HELPER(2)
static const char *names[] = { "}", "b" };
int Pass::run(int x) const { return x; }
static int other(void) { return 1; }
}
"""

    def changed(self, old, new):
        difference = Difference(self.OLD, self.OLD.replace(old, new))
        return difference.functions, difference.declared, difference.is_in_functions

    def test_functions_and_declarations_are_told_apart(self):
        self.assertEqual(self.changed(b"return x", b"return -x"), ({"run"}, set(), True))
        self.assertEqual(self.changed(b'"b"', b'"/* c */"'), (set(), {"names"}, False))
        self.assertEqual(self.changed(b"(2)", b"(4)"), (set(), set(), False))

    def test_a_rule_is_new_by_its_text_or_condition_and_not_by_its_line(self):
        def table(condition, *texts):
            rows = (f'   {{0x1, "p", "{text}", "a", "f.py", {line}, variants0, 0}},\n'
                    for line, text in enumerate(texts))
            return f"x variants0[] = {condition};\n{''.join(rows)}".encode()

        old = table("always", "(irhadd a a) => a", "(inot a) => a")
        changed = rules.compare(old, table("always", "(ineg a) => a", "(irhadd a a) => a"),
                                {"evaluate_irhadd"})
        self.assertEqual([[rule.text for rule in some] for some in vars(changed).values()],
                         [["(ineg a) => a"], ["(inot a) => a"], ["(irhadd a a) => a"]])
        self.assertEqual(len(rules.compare(old, old.replace(b"always", b"seldom"), set()).new), 2)

    def test_the_real_table_is_read_and_its_names_choose_their_cases(self):
        path = harness.product().parent / rules.TABLE
        chosen = [rule for rule in rules.read_table(path.read_bytes())
                  if rule.text.startswith("(iadd a 0)")][:1]
        [pattern] = filters_for([rule.name for rule in chosen], r"( \[|$)")
        cases = self.nircheck("prove", "--filter", pattern, "-j", 1, status=0).cases
        self.assertTrue(cases and all(map(chosen[0].has_case, cases)), cases)


class Stopping(harness.TestCase):
    """A search of a program that finds nothing, on a clock that only its commands move."""

    def search(self, reached_at, slowdown=1, elapsed=None, seconds=400):
        """`reached_at` has the CPU time from which each line runs. Line 1 is the changed one."""
        self.cpu = 0

        def run_command(verb, *words, seconds):
            self.cpu += 1
            ran = [line for line, since in reached_at.items() if since <= self.cpu]
            return Output(self.tmp, {"statuses": {"Pass": 1}, "seconds": {"passes": []},
                                     "run": {"undone": 0}, "passes": [],
                                     "coverage": [{"file": "a.c", "ran": ran}]}, "")

        self.enterContext(mock.patch("os.times", lambda: (self.cpu, 0, 0, 0)))
        self.enterContext(mock.patch("time.monotonic", lambda: self.cpu * slowdown))
        self.enterContext(mock.patch("check_patch.budget.STARTED", 0))
        coverage = types.SimpleNamespace(ran=set(), differences={}, graph=mock.Mock())
        coverage.has_run = lambda places: bool(places & coverage.ran)
        scope = ScopeOfPatch(coverage, [ChangedLine(("a.c", 1), "f", {("a.c", 1)})],
                             rules.Rules([], [], []), passes=["p"], targets={"generic": []})
        budget = Budget(seconds, elapsed)
        program = types.SimpleNamespace(run=run_command, new_folder=lambda: self.tmp, jobs=1,
                                        replay=None)
        judge = Judge(None, program, [], budget)
        judge.look_for_fixes = mock.Mock()
        self.last = search = Search(scope, judge, budget, 1)
        search.run([], [])
        with contextlib.redirect_stdout(io.StringIO()):
            return self.cpu, summary.conclude(search)[0]

    def test_it_ends_early_once_the_changed_lines_have_run_and_nothing_new_does(self):
        self.assertEqual(self.search({1: 0}), (100, 0))
        self.assertEqual(self.search({1: 0, 2: 80}), (160, 0))

    def test_the_corpus_is_finished_first(self):
        cpu, status = self.search({1: 0}, seconds=40)
        self.assertEqual((self.last.totals.shards["generic"], status), (SHARDS, 0))
        self.assertLess(cpu, 25)

    def test_a_line_that_has_not_run_gets_the_whole_budget(self):
        self.assertEqual(self.search({1: 300, 2: 0}), (400, 0))
        self.assertEqual(self.search({2: 0}), (400, 2))

    def test_a_busy_machine_gets_as_far(self):
        self.assertEqual(self.search({1: 0}, slowdown=20), (100, 0))
        self.assertEqual(elapsed_for(3), 60)

    def test_a_search_that_time_ends_has_no_verdict(self):
        self.assertEqual(self.search({1: 0}, slowdown=2, elapsed=180), (90, 2))
        self.assertEqual(self.search({1: 0}, slowdown=2, elapsed=220), (100, 0))


class Judging(harness.TestCase):
    """The planted bug is the patch, or is in the base already."""

    CHAIN = ["--target", "generic", "--passes", "nir_opt_idiv_const"]
    TRIGGER = harness.ROOT / "tests/planted-bugs/triggers/udiv-increment-wraps.cl"

    def judge(self, base, patched):
        self.enterContext(contextlib.redirect_stderr(io.StringIO()))
        folder = self.tmp / base.name
        if not folder.exists():
            folder.mkdir()
            (folder / "nircheck").symlink_to(base)
        return Judge(types.SimpleNamespace(base=lambda: folder / "nircheck"),
                     Nircheck(patched, self.tmp, 1), ["nir_opt_idiv_const"], Budget(600))

    def test_a_fuzzed_failure_is_new_unless_the_base_fails_on_it(self):
        buggy = harness.with_bug("udiv-increment-wraps")
        self.nircheck("fuzz", "--focus", "nir_opt_idiv_const", "--no-coverage", "--no-reduce", "-j",
                      1, "--sources", "generate,vary", "--runs", 5000, "--until", "idiv_const",
                      "--save-failures", "failures", program=buggy, status=1)
        failures = list(self.tmp.glob("failures/*.nir"))

        judge = self.judge(harness.product(), buggy)
        judge.take_failures(failures)
        [new] = judge.new.values()
        self.assertEqual(new.finding["pass"], "nir_opt_idiv_const")
        self.assertLess(new.finding["instructions"], new.finding["instructions_before"])

        judge = self.judge(buggy, buggy)
        judge.take_failures(failures)
        self.assertEqual((judge.new, sum(judge.old.values())), ({}, len(failures)))

        judge = self.judge(buggy, harness.product())
        judge.take_reproducers([new.source.folder / new.finding["reproducer"]])
        self.assertEqual((judge.new, list(judge.fixed)), ({}, [new.finding["signature"]]))

    def test_an_endless_loop_is_one_fault_whichever_limit_ends_it(self):
        hang = fault_of("hang-nir_opt_if-timeout")
        self.assertEqual(fault_of("crash-nir_opt_if-out-of-memory"), hang)
        self.assertNotEqual(fault_of("crash-nir_opt_if-SIGSEGV"), hang)
        self.assertNotEqual(fault_of("crash-nir_opt_dce-out-of-memory"), hang)

    def test_a_failure_that_reduces_to_one_of_the_bases_does_not_end_the_search(self):
        def take(judge, name, size, base_shows):
            finding = {"signature": f"crash-{name}", "instructions": size}
            judge._reduce = lambda *_: NewFinding(None, dict(finding))
            judge._base_shows = mock.Mock(side_effect=base_shows)
            judge._take_failure(self.tmp, finding["signature"], False)

        for is_alone in True, False:
            judge = self.judge(harness.product(), harness.product())
            for size in 300, 100, 200:
                take(judge, "old", size, [True, False])
            self.assertFalse(judge.has_found)
            if not is_alone:
                take(judge, "new", 5, [False])
            judge.finish()
            self.assertEqual([new.finding["instructions"] for new in judge.new.values()],
                             [100 if is_alone else 5])

    def test_a_case_is_new_if_the_base_passes_it_although_that_has_the_signature(self):
        buggy = harness.with_bug("udiv-increment-wraps")
        options = [*self.CHAIN, "--focus", "nir_opt_idiv_const"]
        judge = self.judge(harness.product(), buggy)
        output = judge.patched.run("run", self.TRIGGER, *options, seconds=600)
        [(case, signatures)] = output.signatures_by_case().items()

        # These are the base's results as they are kept, so it is not run again.
        for results, num_new in ({case: signatures}, 0), ({case: [], "other": signatures}, 1):
            judge = self.judge(harness.product(), buggy)
            judge.base.program.with_name("results.json").write_text(
                json.dumps({shlex.join(options): results}))
            judge.take_corpus(options, output)
            self.assertEqual((len(judge.new), len(judge.old)), (num_new, 1 - num_new))


if __name__ == "__main__":
    harness.main()
