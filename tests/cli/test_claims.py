# SPDX-License-Identifier: MIT

"""The check `claims` on Mesa's analyses, which tests/faults/claims.c makes wrong, and what becomes
of its findings. tests/refinement/claims/ has the claims in the IR."""

import harness

SHADER = """# nircheck shader 1
workgroup_size: 8, 1, 1
block start:
%zero = load_const (0)
%one = load_const (1)
%three = load_const (3)
%four = load_const (4)
%id = @load_local_invocation_index
%next = iadd %id, %one
%low = iand %next, %three
%real = u2f32 %low
%small = ult %low, %one
if %small {
   block then:
} else {
   block else:
}
block first:
%pick = phi then: %three, else: %four
loop {
   %i = phi first: %zero, next: %j
   %sum = phi first: %pick, next: %more
   %done = uge %i, %three
   if %done {
      break
   }
   block next:
   %more = iadd %sum, %real
   %j = iadd %i, %one
}
block second:
loop {
   %k = phi second: %zero, again: %l
   %found = uge %k, %low
   if %found {
      break
   }
   block again:
   %l = iadd %k, %one
}
%r = iadd %k, %sum
%at = imul %id, %four
@store_ssbo (%r, %zero, %at)
"""

# An exit whose count is not known: beside one that is, or the limiting one itself.
EXITS = """workgroup_size: 8, 1, 1
block start:
%zero = load_const (0)
%one = load_const (1)
%five = load_const (5)
%id = @load_local_invocation_index
%bound = umin %id, %five
loop {
   %i = phi start: %zero, next: %j
   %early = uge %i, LIMIT
   if %early {
      break
   }
   SECOND
   block next:
   %j = iadd %i, %one
}
%at = ishl %id, %five
@store_ssbo (%i, %zero, %at)
"""
WRONG_EXITS = [
    ("other-exit", "%id", "%done = uge %i, %five\nif %done {\nbreak\n}"),
    ("early-exit", "%bound", ""),
]

VOLATILE = """kernel void k(global uint *out, volatile global uint *in)
{
   out[get_global_id(0)] = in[get_global_id(0)] * 3 + 1;
}
"""

# How an analysis is wrong, its name, and the kind of the finding.
MISTAKES = [
    ("nir_unsigned_upper_bound", "nir_unsigned_upper_bound", "iand"),
    ("nir_addition_might_overflow", "nir_addition_might_overflow", "overflow"),
    ("nir_def_num_lsb_zero", "nir_def_num_lsb_zero", "iand"),
    ("nir_mod_analysis", "nir_mod_analysis", "iand"),
    ("nir_def_bits_used", "nir_def_bits_used", "iand"),
    ("nir_analyze_fp_class", "nir_analyze_fp_class", "u2f"),
    ("nir_loop_analyze_impl", "nir_loop_analyze_impl", "more-trips"),
    ("too many trips", "nir_loop_analyze_impl", "fewer-trips"),
    ("side of the break", "nir_loop_analyze_impl", "continue_from_then"),
    ("side of the counter", "nir_loop_analyze_impl", "induction_rhs"),
    ("nir_divergence_analysis", "nir_divergence_analysis", "phi"),
    ("uniform break", "nir_divergence_analysis", "use-after-loop"),
    ("uniform blocks", "nir_divergence_analysis", "block"),
    ("nir_shader_gather_info", "nir_shader_gather_info", "writes_memory"),
]

CONTENDED = """# nircheck reproducer 1
# signature: claims-nir_divergence_analysis-load_shared
# target: generic
# step: nir_divergence_analysis#1
# call: nir_divergence_analysis
# launch:
#   name shuffled
#   entry main
#   schedule 1
#   grid dimensions=1 global=16 1 1 local=16 1 1
workgroup_size: 16, 1, 1
max_subgroup_size: 4
min_subgroup_size: 4
shared_size: 4
impl main {
   block b0:
   %zero = load_const (0)
   %one = load_const (1)
   @store_shared (%zero, %zero)
   @barrier (execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=ACQ|REL, \
mem_modes=shared)
   loop {
      32 %expected = phi b0: %zero, b4: %old
      %new = iadd %expected, %one
      32 %old = @shared_atomic_swap (%zero, %expected, %new) (atomic_op=cmpxchg)
      %done = ieq %old, %expected
      if %done {
         break
      }
      block b4:
   }
   32 %count = @load_shared (%zero) (access=atomic)
}
"""

STAGES = {
    "tesc": """layout(vertices = 3) out;
layout(location = 0) in vec4 colours[][2];
layout(location = 0) out vec4 results[][2];
void main() {
   results[gl_InvocationID][gl_InvocationID & 1] = colours[2 - gl_InvocationID][gl_PrimitiveID & 1];
}""",
    "geom": """layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 0, stream = 1) out int number;
void main() {
   gl_Position = gl_in[0].gl_Position;
   EmitStreamVertex(0);
   number = 3;
   EmitStreamVertex(1);
}""",
    "frag": """layout(location = 0) out vec4 colour;
void main() {
   if ((int(gl_FragCoord.x) & 1) == 0)
      discard;
   colour = gl_FragCoord;
}""",
}

# How an analysis is wrong, a stage that shows it, the chain, and the kind of the finding.
GATHER, COUNT = "nir_shader_gather_info", "nir_gs_count_vertices_and_primitives"
GRAPHICS_MISTAKES = [
    ("last output", "tesc", GATHER, "outputs_written"),
    ("last output", "tesc", f"nir_lower_io,nir_opt_constant_folding,{GATHER}", "outputs_written"),
    ("indirect inputs", "tesc", GATHER, "inputs_read_indirectly"),
    ("other vertices", "tesc", GATHER, "tcs_cross_invocation_inputs_read"),
    ("streams", "geom", GATHER, "active_stream_mask"),
    ("discard", "frag", GATHER, "uses_discard"),
    ("vertices", "geom", "nir_lower_gs_intrinsics,nir_lower_vars_to_ssa,loop(nir_opt_copy_prop,"
     f"nir_opt_constant_folding,nir_opt_dead_cf,nir_opt_remove_phis),{COUNT}", "vertices"),
]

SYSTEM_VALUE = """shader: MESA_SHADER_VERTEX
decl_var system int value (system_value=SYSTEM_VALUE_WHICH)
decl_function main () (entrypoint)
impl main {
    32 %0 = deref_var &value (system int)
    32 %1 = @load_deref (%0)
}
"""


class Analyses(harness.TestCase):
    def wrong(self, mistake, *args, status):
        return self.nircheck(*args, program=harness.faulty(), env={"WRONG_ANALYSIS": mistake},
                             status=status)

    def run_shader(self, mistake, *options, passes="nir_opt_cse", command="run", status=1):
        shader = SHADER
        if self.mesa_version().startswith("25.0."):
            # It calls the header of a loop that lanes leave at different times uniform.
            if mistake == "uniform break":
                self.skipTest("this Mesa's own analysis is wrong about a divergent loop")
            shader = SHADER.replace("uge %k, %low", "uge %k, %four")
        return self.wrong(mistake, command, self.write("a.nir", shader), "--passes", passes,
                          *options, status=status)

    def test_each_is_blamed_when_wrong_and_only_then(self):
        for mistake, name, kind in MISTAKES:
            with self.subTest(mistake):
                self.require_pass(name)
                run = self.run_shader(mistake, "--focus", name)
                self.assertEqual([(f["pass"], f["signature"]) for f in run.findings],
                                 [(name, f"claims-{name}-{kind}")], run)
                run = self.run_shader("", "--focus", name, status=0)
                self.assertIn(f"{name}: 1 answered for a shader, 1 tested by a run", run.stdout)

    def test_those_of_graphics_stages_are_blamed_when_wrong_and_only_then(self):
        for mistake, stage, passes, kind in GRAPHICS_MISTAKES:
            with self.subTest(mistake, passes=passes):
                path = self.write(f"a.{stage}", f"#version 450\n{STAGES[stage]}\n")
                run = self.wrong(mistake, "run", path, "--passes", passes, status=1)
                self.assertIn(f"claims-{passes.split(',')[-1]}-{kind}",
                              [finding["signature"] for finding in run.findings], run)
                self.wrong("", "run", path, "--passes", passes, status=0)

    def test_they_are_called_without_a_focus(self):
        run = self.run_shader("nir_divergence_analysis")
        self.assertEqual(run.blamed, {("claims", "nir_divergence_analysis")}, run)
        self.run_shader("nir_divergence_analysis", "--checks", "invalid-ir,miscompile", status=0)

    def test_a_wrong_answer_hides_no_other(self):
        # Mesa's own bound for this product is wrong, up to 26.1.
        shader = SHADER.replace("%next =", "%large = load_const (0xaaaaaaaa)\n"
                                "%odd = iadd %id, %four\n%hash = imul %odd, %large\n%next =")
        run = self.wrong("nir_unsigned_upper_bound", "run", self.write("a.nir", shader),
                         "--passes", "", status=1)
        self.assertIn("claims-nir_unsigned_upper_bound-iand",
                      [finding["signature"] for finding in run.findings])

    def test_an_infinity_is_a_witness_only_if_it_is_preserved(self):
        if "Mesa 26.1.6)" not in self.nircheck("--version", status=0).stdout:
            self.skipTest("another Mesa")
        # Mesa takes this for a + t * (b - a), which is NaN.
        shader = ("%zero = load_const (0)\n%a = load_const (0xff800000)\n"
                  "%x = flrp %a, %zero, %zero{}\n%y = fneg %x // preserve:sz,inf,nan\n"
                  "@store_ssbo (%a, %zero, %zero)\n")
        for flags, status in (" // preserve:sz,inf,nan", 1), ("", 0):
            self.nircheck("run", self.write("a.nir", shader.format(flags)), "--passes",
                          "nir_analyze_fp_class", status=status)

    def test_the_minimum_of_a_signalling_nan_is_the_number(self):
        shader = ("64 %zero = load_const (0)\n64 %nan = load_const (0xfff4000000000000)\n"
                  "%least = fmin %nan, %zero // preserve:sz,inf,nan\n")
        run = self.nircheck("run", self.write("a.nir", shader), "--passes", "nir_analyze_fp_class",
                            status=0)
        self.assertRegex(run.text, r"analyses: .* [1-9]\d* tested by a run")

    def test_no_other_subgroup_comes_between_the_lanes_of_a_uniform_load(self):
        run = self.nircheck("run", self.write("a.nir", CONTENDED), "--passes",
                            "nir_divergence_analysis", status=0)
        self.assertRegex(run.text, r"analyses: .* [1-9]\d* tested by a run")

    def test_a_chain_can_name_one(self):
        name = "nir_addition_might_overflow"
        self.run_shader(name, status=0)
        self.assertEqual(self.run_shader(name, passes=name).blamed, {("claims", name)})

    def test_a_crash_is_the_analysis_s(self):
        for mistake in "assertion", "signal":
            with self.subTest(mistake):
                run = self.run_shader(mistake)
                self.assertEqual(run.blamed, {("crash", "nir_unsigned_upper_bound")}, run)

    def test_a_crash_on_a_shader_that_no_pass_has_made_is_the_serializer_s(self):
        self.assertEqual(self.run_shader("nir_deserialize").blamed,
                         {("crash", "nir_shader_serialize_deserialize")})

    def test_divergence_is_not_asked_of_a_system_value_without_an_intrinsic(self):
        name = "nir_divergence_analysis"
        for value, asked in ("INSTANCE_ID", True), ("INSTANCE_INDEX", False):
            with self.subTest(value):
                path = self.write("a.nir", SYSTEM_VALUE.replace("WHICH", value))
                run = self.nircheck("run", path, "--passes", "nir_opt_cse", "--focus", name,
                                    status=2)
                self.assertEqual(f"{name}: 1 answered" in run.stdout, asked, run)

    def test_one_that_no_run_can_test_is_counted(self):
        shader = SHADER.replace("%zero, %at)", "%zero, %zero)").replace(
            "%id = ", "32 %time = @load_sample_id\n%id = ")
        run = self.nircheck("run", self.write("a.nir", shader), "--passes", "", "--focus",
                            "nir_unsigned_upper_bound", status=2)
        self.assertIn("1 answered for a shader, 0 tested by a run", run.stdout)

    def test_a_finding_reduces_replays_and_exports(self):
        for name, most, expectation in [
                ("nir_unsigned_upper_bound", 5, "EXPECT_TRUE(nir_unsigned_upper_bound(shader"),
                ("nir_divergence_analysis", 10, "EXPECT_TRUE(def->divergent)"),
                ("nir_loop_analyze_impl", 12, "loop_info->max_trip_count")]:
            with self.subTest(name):
                run = self.run_shader(name, "--output", name, command="reduce", status=0)
                (folder,) = (run.output / "findings").glob(f"claims-{name}-*")
                self.assertLessEqual(run.findings[0]["instructions"], most, run)
                self.wrong(name, "replay", folder / "repro.nir", status=1)
                self.wrong("", "replay", folder / "repro.nir", status=0)
                self.assertIn(expectation, (folder / "test.cpp").read_text())

    def test_each_exit_of_a_loop_is_held_to_what_is_said_of_it(self):
        for kind, limit, second in WRONG_EXITS:
            path = self.write("a.nir", EXITS.replace("LIMIT", limit).replace("SECOND", second))
            for mistake, kinds in ("every exit counted", [kind]), ("", []):
                with self.subTest(kind=kind, mistake=mistake):
                    run = self.nircheck("run", path, "--passes", "nir_loop_analyze_impl", "-j", 1,
                                        *self.older_bugs(), program=harness.faulty(),
                                        env={"WRONG_ANALYSIS": mistake})
                    self.assertEqual([finding["signature"] for finding in run.findings
                                      if finding["novelty"] == "new"],
                                     [f"claims-nir_loop_analyze_impl-{kind}" for kind in kinds])


class Steps(harness.TestCase):
    def test_what_no_run_can_show_of_an_analysis_is_a_postcondition(self):
        if self.mesa_version().startswith("25.0."):
            self.skipTest("this Mesa's divergence analysis has fewer options")
        path = self.write("a.nir", "%zero = load_const (0)\n32 %x = @load_ssbo (%zero, %zero)\n"
                          "@store_ssbo (%x, %zero, %zero)\n")
        for mistake, name in [("no tearing", "nir_divergence_analysis"),
                              ("another stage", "nir_shader_gather_info"),
                              ("strips too much", "nir_shader_serialize_deserialize")]:
            for wrong, blamed in (mistake, {("contract", name)}), ("", set()):
                with self.subTest(name=name, wrong=wrong):
                    run = self.nircheck("run", path, "--passes", name, program=harness.faulty(),
                                        env={"WRONG_ANALYSIS": wrong})
                    self.assertEqual(run.blamed, blamed)

    def test_a_change_to_shader_info_alone_is_not_blamed_on_the_next_step(self):
        path = self.write("a.nir", "writes_memory: true\n%zero = load_const (0)\n"
                          "%sum = iadd %zero, %zero\n@store_ssbo (%sum, %zero, %zero)\n")
        for mistake, blamed in ("", {("claims", "claims_clear_info")}), ("no progress", set()):
            with self.subTest(mistake):
                run = self.nircheck("run", path, "--passes",
                                    "claims_clear_info,nir_opt_constant_folding",
                                    program=harness.faulty(), env={"WRONG_ANALYSIS": mistake})
                self.assertEqual(run.blamed, blamed)

    def test_a_lost_flag_reduces_replays_and_exports(self):
        run = self.nircheck("reduce", self.write("a.cl", VOLATILE), "--passes",
                            "claims_drop_flags", program=harness.faulty(), status=0)
        (folder,) = (run.output / "findings").iterdir()
        self.assertEqual(folder.name, "claims-claims_drop_flags-volatile-flag-load")
        self.nircheck("replay", folder / "repro.nir", program=harness.faulty(), status=1)


if __name__ == "__main__":
    harness.main()
