# SPDX-License-Identifier: MIT

"""`prove`, on the rules of tests/faults/rules.py, on a planted one, and on Mesa's own."""

import re

import harness

RULES = harness.ROOT / "tests" / "faults" / "rules.py"
WRAPS = r"\(ieq \(imul a@32 24\) 72\)"


class Proving(harness.TestCase):
    def prove(self, *args, status, program=None, cache=""):
        return self.nircheck("prove", "-j", 1, *args, program=program or harness.faulty(),
                             status=status, env={"NIRCHECK_CACHE": str(cache)})

    def require_pinned_mesa(self):
        if f"Mesa {harness.PINNED_MESA})" not in self.nircheck("--version").stdout:
            self.skipTest("another Mesa")

    def verdicts(self, name, *args, status):
        """The statuses and reasons of the rules of one pass."""
        run = self.prove("--filter", f"^{name}/", *args, status=status)
        return {(case["status"], case["reason"]) for case in run.cases.values()}, run


class Verdicts(Proving):
    def test_right_rules_are_proved(self):
        self.require_pinned_mesa()
        verdicts, run = self.verdicts("proved", status=0)
        self.assertEqual(verdicts, {("Pass", "")}, run)
        self.assertIn("rules, at each bit size: 20 proved, 0 refuted, 0 unknown", run.stdout)
        self.assertEqual({case["proved"] for case in run.cases.values()}, {1})

    def test_a_rule_is_a_case_at_each_bit_size(self):
        run = self.prove("--filter", r"\(iadd a \(ineg a\)\)", status=0)
        self.assertEqual(set(run.cases), {f"proved/(iadd a (ineg a)) => 0 [{size}]"
                                          for size in (8, 16, 32, 64)})

    def test_inexact_rules_need_only_hold_for_real_numbers(self):
        verdicts, run = self.verdicts("proved_for_reals", status=0)
        self.assertEqual(verdicts, {("Pass", "it holds for real numbers")}, run)

    def test_each_wrong_rule_is_a_finding_with_its_line(self):
        self.require_pinned_mesa()
        verdicts, run = self.verdicts("refuted", status=1)
        self.assertEqual(verdicts, {("Fail", "")}, run)
        lines = RULES.read_text().splitlines()
        first = lines.index('    "refuted": [') + 2
        self.assertEqual({finding["location"] for finding in run.findings},
                         {f"rules.py:{n}" for n in range(first, lines.index("    ],", first) + 1)})
        self.nircheck("replay", *(run.output / finding["reproducer"] for finding in run.findings),
                      program=harness.faulty(), status=1)

    def test_what_cannot_be_decided_is_unknown_with_a_reason(self):
        for name, reason in [("unmodelled", "is_known_to_be_a_byte is not modelled"),
                             ("uninterpreted", "does not follow"),
                             ("too_hard", "ran out of resources")]:
            with self.subTest(name):
                verdicts, run = self.verdicts(name, "--resources", 200000, status=2)
                (status, said), = verdicts
                self.assertEqual((status, run.findings), ("Warn", []))
                self.assertIn(reason, said)
                self.assertIn("0 proved, 0 refuted, 1 unknown", run.stdout)

    def test_a_solver_without_time_or_memory_costs_one_unknown(self):
        for limit in [("--timeout", 1), ("--memory", 30)]:
            with self.subTest(limit):
                run = self.prove("--filter", r"^too_hard/|^proved_for_reals/\(~fadd", *limit,
                                 "--resources", 4000000000, status=0)
                self.assertEqual(sorted(run.statuses.values()), ["Pass", "Warn"], run)

    def test_a_rule_that_never_fires_is_listed(self):
        _, run = self.verdicts("never_fires", status=0)
        self.assertRegex(run.stdout, "never fire on the shader made for them:\n  never_fires/")

    def test_a_rule_that_cannot_match_is_skipped_and_not_proved(self):
        self.require_pinned_mesa()
        verdicts, _ = self.verdicts("never_matches", status=2)
        self.assertEqual([status for status, _ in verdicts], ["Skip"] * 3)


class AsInRun(Proving):
    SOME = ("--filter", r"\(ieq \(imul|\(ult \(|\(ilt \(")

    def test_a_baseline_accepts_known_findings(self):
        first = self.prove(*self.SOME, "--output", "first", status=1)
        again = self.prove(*self.SOME, "--baseline", first.output, status=0)
        self.assertEqual(sorted(again.statuses.values()), ["ExpectedFail"] * 3 + ["Pass"] * 3)

    def test_shards_merge_into_the_whole(self):
        whole = self.prove(*self.SOME, "--output", "whole", status=1)
        for shard in (1, 2):
            self.prove(*self.SOME, "--fraction", 2, "--fraction-start", shard,
                       "--output", f"shard{shard}", status=None)
        merged = self.nircheck("merge", "shard1", "shard2", status=1)
        self.assertEqual(merged.statuses, whole.statuses)
        self.assertIn("3 proved, 3 refuted, 0 unknown", merged.stdout)
        self.assertTrue(all((merged.output / f["reproducer"]).exists() for f in merged.findings))

    def test_wrong_usage(self):
        self.assertIn("no file", self.prove("rules.py", status=2).stderr)
        self.assertIn("--resources", self.prove("--resources", 0, status=2).stderr)
        self.assertIn("no case", self.prove("--filter", "nothing at all", status=2).stderr)


class Cache(Proving):
    def proved_anew(self, run):
        """A verdict from the cache takes no time."""
        rows = (run.output / "results.csv").read_text().splitlines()
        return sum(bool(re.search(r",Pass,[\d.]*[1-9]", row)) for row in rows)

    def test_only_new_rules_are_proved(self):
        cache = self.tmp / "cache"
        one, two = r"^proved/\(udiv a@16", r"^proved/\((udiv a@16|fmul a@16)"
        self.assertEqual(self.proved_anew(self.prove("--filter", one, cache=cache, status=0)), 1)
        self.assertEqual(self.proved_anew(self.prove("--filter", two, cache=cache, status=0)), 1)
        self.assertEqual(self.proved_anew(self.prove("--filter", two, cache=cache, status=0)), 0)
        other_limit = self.prove("--filter", two, "--resources", 2000000, cache=cache, status=0)
        self.assertEqual(self.proved_anew(other_limit), 2)

        for path in filter(lambda path: path.is_file(), cache.rglob("*")):
            path.write_bytes(path.read_bytes()[:-1])
        self.assertEqual(self.proved_anew(self.prove("--filter", two, cache=cache, status=0)), 2)

    def test_a_cached_counterexample_gives_the_same_finding(self):
        runs = [self.prove("--filter", WRAPS, "--output", name, cache=self.tmp / "cache", status=1)
                for name in ("first", "second")]
        self.assertEqual(runs[0].findings, runs[1].findings)


class MesasRules(Proving):
    def test_a_planted_rule_is_refuted_through_its_pass(self):
        program = harness.with_bug("rule-forgets-wrap")
        run = self.prove("--filter", WRAPS, program=program, status=1)
        finding, = run.findings
        self.assertEqual((finding["check"], finding["pass"], finding["location"]),
                         ("miscompile", "nir_opt_algebraic", "nir_opt_algebraic.py:172"))
        a = int(re.search(r"for a = (\w+)", finding["message"])[1], 16)
        self.assertTrue(a != 3 and a * 24 % 2**32 == 72)

        reproducer = run.output / finding["reproducer"]
        self.assertIn("b->shader, nir_opt_algebraic)",
                      reproducer.with_name("test.cpp").read_text())
        self.nircheck("replay", reproducer, program=program, status=1)
        self.nircheck("replay", reproducer, status=0)

    def test_a_rule_behind_an_option_is_run_with_it(self):
        self.require_pinned_mesa()
        run = self.prove("--filter", r"late/\(fround_even a\) .*\[32\]", program=harness.product(),
                         status=1)
        self.assertIn("# call: options(lower_fround_even),nir_opt_algebraic_late",
                      (run.output / run.findings[0]["reproducer"]).read_text())

    def test_a_drivers_rule_may_count_on_its_hardware(self):
        self.require_pinned_mesa()
        rule = ("--filter", r"^brw_nir_apply_trig_workarounds/\(fsin.*\[32\]")
        lenient = self.prove(*rule, program=harness.product(), status=2)
        self.assertIn("fits an opcode to what its hardware computes", lenient.stdout)
        strict = self.prove(*rule, "--strict-drivers", program=harness.product(), status=1)
        self.assertRegex(strict.findings[0]["location"], r"^src/intel/.*\.py:\d+$")


if __name__ == "__main__":
    harness.main()
