# SPDX-License-Identifier: MIT

"""The search for inputs that reach a step's changes, against tests/faults/search.c."""

import shlex

import harness

RIGHT, WRONG, DIVIDE = "search_expand_rightly", "search_expand_wrongly", "search_divide_sum"
NEVER_RAN = "what the step changed never ran, or never reached a result"


def kernel(guard, guarded="out[i] = in[i + 1] ^ 5;", first="in[i]"):
    return f"""
struct limits {{ uchar low; short step; ulong high; }};
kernel void k(global uint *out, global const uint *in, uint a, uint b, float f, struct limits l) {{
   uint i = get_global_id(0);
   out[i] = {first};
   if ({guard}) {{
      {guarded}
   }}
}}"""


GUARDS = {
    "argument": "a == 4711",
    "buffer": "in[i] == 0xdeadbeef",
    "two arguments": "a == 4711 && b == 2 * a + 9",
    "arithmetic": "(in[i] * 2654435761u + a) >> 8 == 0xabcdef",
    "remainder": "a % 100003 == 99991",
    "range": "a > 1000000 && a < 1000010",
    "float": "f * 0.5f == 1234.0f",
    "field": "l.high == 0x123456789abcdef && l.step == -300",
}
# No square is 2.
IMPOSSIBLE = "a * a == 2"
DEEP = " && ".join(f"in[i + {8 * n}] == {1000003 * (n + 1)}" for n in range(40))

RARELY_SHOWS = """
kernel void k(global uint *p) {
   size_t i = get_global_id(0);
   p[i] = (p[i] ^ 5) % 499 == 333;
}"""

PUSH_CONSTANTS = """#version 450
layout(local_size_x = 4) in;
layout(push_constant) uniform P { uint unused, mode; };
layout(binding = 0) uniform U { uvec4 key; };
layout(binding = 1) buffer B { uint data[]; };
void main() {
   uint i = gl_GlobalInvocationID.x;
   data[i] += 1;
   if (mode == 4711 && key.z == 0xc0ffee)
      data[i] ^= 5;
}"""


class Search(harness.TestCase):
    def faulty(self, *arguments, status):
        return self.nircheck(*arguments, program=harness.faulty(), status=status)

    def check(self, source, chain, *more, status, name="k.cl"):
        return self.faulty("run", self.write(name, source), "--passes", chain, "-j", 1,
                           "--checks", "miscompile,memory", *more, status=status)

    def caught(self, source, name, *more, before="nir_opt_cse"):
        run = self.check(source, f"{before},{name},nir_opt_dce", *more, status=1)
        self.assertEqual(run.blamed, {("miscompile", name)}, run)
        return run

    def counts(self, run, name):
        (row,) = [row for row in run.report["passes"] if row["pass"] == name]
        return row["changed"], row["compared"], row["partial"]


class Reaching(Search):
    def test_a_mistake_behind_a_guard_is_found(self):
        for name, guard in GUARDS.items():
            with self.subTest(name):
                self.caught(kernel(guard), WRONG)

    def test_a_right_pass_behind_a_guard_is_compared_in_full(self):
        for name, guard in GUARDS.items():
            with self.subTest(name):
                run = self.check(kernel(guard), RIGHT, status=0)
                self.assertEqual(self.counts(run, RIGHT), (1, 1, 0), run)
                self.assertEqual(run.report["kernel_faults"], [])

    def test_behind_a_select(self):
        self.caught(kernel("0", first="a == 4711 ? b ^ 5 : b"), WRONG,
                    before="nir_opt_peephole_select(limit=8)")

    def test_behind_push_constants_and_a_uniform_buffer(self):
        run = self.check(PUSH_CONSTANTS, WRONG, name="k.comp", status=1)
        self.assertEqual(run.blamed, {("miscompile", WRONG)}, run)

    def test_buffers_grow_for_the_code_that_is_reached(self):
        self.caught(kernel("a == 4711", "out[i + 3000] = in[i + 500] ^ 5;"), WRONG)

    def test_a_kernel_whose_only_store_is_guarded(self):
        self.caught("kernel void k(global uint *p, uint a) { if (a == 4711) p[0] ^= 5; }", WRONG)

    def test_a_late_iteration(self):
        loop = "for (uint j = 0; j < b; j++) if (j == 77) out[i] = in[i] ^ 5;"
        self.caught(kernel("b < 200", loop), WRONG, "--focus", WRONG)

    def test_a_far_invocation(self):
        self.caught(kernel("i == 300"), WRONG, "--focus", WRONG)

    def test_an_edge_value_behind_a_guard(self):
        run = self.caught(kernel("a == 4711", "out[i] = (in[i] + 12345) / 7;"), DIVIDE)
        self.assertIn("a = 4711", run.stdout)

    def test_an_edge_value_of_an_argument(self):
        self.caught(kernel("a == 4711", "out[i] = (b + 12345) / 7;"), DIVIDE)

    def test_focus_turns_a_comparison_that_hides_the_change(self):
        source = RARELY_SHOWS.replace("% 499 == 333", "* 3 == 0x12345678")
        self.caught(source, WRONG, "--focus", WRONG)

    def test_focus_goes_further(self):
        run = self.check(kernel(DEEP), WRONG, "--launches", 1, status=0)
        self.assertEqual(self.counts(run, WRONG), (1, 0, 0), run)
        self.caught(kernel(DEEP), WRONG, "--launches", 1, "--focus", WRONG)

    def test_inputs_on_which_the_kernel_has_a_fault_blame_no_pass(self):
        table = "uint t[4] = {b, b, b, b}; t[in[i] & 3] = 1; out[i] = t[a] ^ 5;"
        run = self.check(kernel("a == 4711", table), WRONG, "--focus", WRONG, status=2)
        self.assertEqual((run.findings, run.report["kernel_faults"]), ([], []), run)


class Counting(Search):
    def test_a_step_whose_changes_never_ran_is_not_compared(self):
        run = self.check(kernel(IMPOSSIBLE), WRONG, status=0)
        self.assertEqual(self.counts(run, WRONG), (1, 0, 0), run)
        self.assertIn(NEVER_RAN, [row["reason"] for row in run.report["not_compared"]])

    def test_focus_on_such_a_pass_is_an_error(self):
        run = self.check(kernel(IMPOSSIBLE), WRONG, "--focus", WRONG, "--no-prove", status=2)
        self.assertIn("never compared", run.stderr)

    def test_a_step_of_which_some_changes_ran_is_compared_in_part(self):
        run = self.check(kernel(IMPOSSIBLE, first="b ^ 9"), RIGHT, "--focus", RIGHT, "--no-prove",
                         status=0)
        self.assertEqual(self.counts(run, RIGHT), (1, 1, 1), run)
        self.assertIn(f"{RIGHT}: 1 ran, 1 changed a shader, 1 compared (100.0%), "
                      "1 of them only in part\n", run.stdout)
        (case,) = run.cases.values()
        self.assertEqual(case["partial"], sum(row["partial"] for row in run.report["passes"]))

    def test_merging_keeps_the_count(self):
        self.check(kernel(IMPOSSIBLE, first="b ^ 9"), RIGHT, "--output", "one", status=0)
        run = self.faulty("merge", "one", status=0)
        self.assertEqual(self.counts(run, RIGHT), (1, 1, 1), run)
        self.assertGreater(next(iter(run.cases.values()))["partial"], 0)


class Solver(Search):
    def proved(self, run, name):
        return next(row["proved"] for row in run.report["passes"] if row["pass"] == name)

    def test_a_step_that_no_input_reaches_is_proved(self):
        run = self.check(kernel(IMPOSSIBLE), WRONG, "--focus", WRONG, status=0)
        self.assertIn(f"{WRONG}: 1 ran, 1 changed a shader, 1 compared (100.0%), "
                      "1 of them proved\n", run.stdout)
        self.assertEqual([case["proved"] for case in run.cases.values()], [1])

    def test_no_step_is_proved_unasked(self):
        run = self.check(kernel("a == 3"), RIGHT, status=0)
        self.assertEqual({row["proved"] for row in run.report["passes"]}, {0})

    def test_prove_asks_about_every_step_and_merging_keeps_the_count(self):
        run = self.check(kernel("a == 3"), RIGHT, "--prove", "--output", "one", status=0)
        self.assertEqual(self.proved(run, RIGHT), 1)
        (case,) = run.cases.values()
        self.assertGreater(case["proved"], 1)
        self.assertLess(case["proved"], case["compared"])
        merged = self.faulty("merge", "one", status=0)
        self.assertEqual((self.proved(merged, RIGHT), merged.cases), (1, run.cases))


class Options(Search):
    def launch(self, *more):
        return self.caught(kernel("a == 4711"), WRONG, *more).findings[0]["launch"]

    def test_the_seed_decides_the_inputs(self):
        self.assertEqual(self.launch("--seed", 7), self.launch("--seed", 7))
        self.assertNotEqual(self.launch("--seed", 7), self.launch("--seed", 8))

    def test_more_launches_find_more(self):
        self.check(RARELY_SHOWS, WRONG, "--launches", 1, status=0)
        run = self.caught(RARELY_SHOWS, WRONG, "--launches", 1000)
        self.assertIn("--launches 1000", run.stdout)

    def test_a_bad_number_of_launches(self):
        for count in 0, 10001:
            run = self.nircheck("run", "--launches", count, status=2)
            self.assertIn("--launches takes a number from 1 to 10000", run.stderr)


class AfterTheSearch(Search):
    def setUp(self):
        super().setUp()
        self.source = self.write("k.cl", kernel(DEEP))
        self.options = ["--passes", f"nir_opt_cse,{WRONG}", "--seed", 3, "--focus", WRONG]

    def test_the_suggested_command_reduces_it_and_the_reproducer_replays(self):
        run = self.faulty("run", self.source, *self.options, status=1)
        command = shlex.split(run.stdout.split("to reduce it:")[1].splitlines()[0])
        self.assertIn("--focus", command)
        self.faulty(*command[1:], "--nir-only", "--time", 60, status=0)
        (reproducer,) = self.tmp.glob("*/findings/*/repro.nir")
        self.assertIn(WRONG, self.faulty("replay", reproducer, status=1).stdout)

    def test_bisect(self):
        run = self.faulty("bisect", self.source, *self.options, status=0)
        self.assertIn(f"first bad step: {WRONG}#1", run.stdout)


if __name__ == "__main__":
    harness.main()
