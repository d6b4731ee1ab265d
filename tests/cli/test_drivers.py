# SPDX-License-Identifier: MIT

"""The targets brw, ir3 and panfrost: what they take, what is compared, and who is blamed."""

import harness

SHADERS = harness.DATA / "drivers"
RUNNING = ("--checks", "invalid-ir,miscompile,memory")

# The constants that tests/faults/drivers.c looks for.
WRONG_RESULT = 0x5eed0001
UNKNOWN_OPCODE = 0x5eed0002

MARKED = """
kernel void k(global uint *out, global const uint *in)
{
   size_t i = get_global_id(0);
   uint x = in[i] * 3 + (in[i] >> 7);
   out[2 * i] = x + 9;
   out[2 * i + 1] = x ^ %#x;
}
"""

# Scratch memory, a 32-bit multiply and a 64-bit argument, with values worked out separately.
TESTED = """
/*!
[test]
name: k
kernel_name: k
global_size: 3 0 0
arg_in: 1 buffer uint[3] 1 70002 3
arg_in: 2 ulong 0x500000007
arg_out: 0 buffer ulong[3] %d %d %d
!*/
kernel void k(global ulong *out, global const uint *in, ulong bias)
{
   size_t i = get_global_id(0);
   uint squares[100];
   for (uint n = 0; n < 100; n++)
      squares[n] = n * n + in[i];
   out[i] = squares[in[i] %% 100] * in[i] + bias;
}
""" % tuple(((x % 100) ** 2 + x) * x % 2**32 + 0x500000007 for x in (1, 70002, 3))


class Driver:
    """What holds for each of the three."""

    def setUp(self):
        super().setUp()
        self.require_target(self.target)

    def run_on(self, path, *args, chip="", **kwargs):
        target = f"{self.target}:{chip}" if chip else self.target
        return self.nircheck("run", path, "--target", target, "-j", 1, *args, **kwargs)

    def assert_compared(self, run, *names):
        """The run found nothing, and these passes changed the shader and were compared."""
        self.assertEqual(set(run.statuses.values()), {"Pass"}, run)
        passes = {row["pass"]: row for row in run.report["passes"]}
        for name in names:
            self.assertGreater(passes[name]["changed"], 0, name)
            self.assertEqual(passes[name]["compared"], passes[name]["changed"], (name, str(run)))

    def assert_skipped(self, run, reason):
        (case,) = run.cases.values()
        self.assertEqual(case["status"], "Skip", run)
        self.assertIn(reason, case["reason"])

    def test_every_chip_computes_the_expected_values(self):
        targets = [word for chip in self.chips for word in ("--target", f"{self.target}:{chip}")]
        run = self.nircheck("exec", self.write("k.cl", TESTED), *targets, "-j", 1, status=0)
        self.assertEqual(list(run.statuses.values()), ["Pass"] * len(self.chips))

    def test_the_binding_map_follows_the_driver(self):
        run = self.run_on(SHADERS / "resources.comp", *RUNNING, status=0)
        self.assert_compared(run, *self.moving_passes)

    def test_subgroup_operations_are_compared(self):
        run = self.run_on(SHADERS / "subgroups.comp", *RUNNING, status=0)
        self.assert_compared(run, *self.subgroup_passes)

    def test_too_much_shared_memory_is_skipped(self):
        source = """kernel void k(global int *out) {
                       local int big[20000];
                       big[get_local_id(0)] = out[0];
                       barrier(CLK_LOCAL_MEM_FENCE);
                       out[1] = big[out[2]];
                    }"""
        self.assert_skipped(self.run_on(self.write("k.cl", source)), "bytes of shared memory")

    def reduce_and_replay(self, mark, check, guilty):
        kernel = self.write("k.cl", MARKED % mark)
        run = self.run_on(kernel, *RUNNING, "--reduce", program=harness.faulty(), status=1)
        self.assertEqual(run.blamed, {(check, guilty)})

        (finding,) = run.findings
        self.assertLessEqual(finding["instructions"], 12)
        reproducer = run.output / finding["reproducer"]
        self.assertIn(f"{mark:#x}", reproducer.read_text())
        self.nircheck("replay", reproducer, program=harness.faulty(), status=1)
        self.nircheck("replay", reproducer, status=0)

    def test_a_miscompile_in_the_back_end_is_reduced_and_replayed(self):
        self.reduce_and_replay(WRONG_RESULT, "miscompile", self.faulty_pass)

    def test_a_crash_in_instruction_selection_is_reduced_and_replayed(self):
        kernel = self.write("k.cl", MARKED % UNKNOWN_OPCODE)
        run = self.run_on(kernel, "--checks", "crash", "--reduce", program=harness.faulty(),
                          status=1)
        self.assertEqual(run.blamed, {("crash", self.back_end)})
        reproducer = run.output / run.findings[0]["reproducer"]
        replay = ("replay", reproducer, "--checks", "crash")
        self.assertIn("FAIL crash", self.nircheck(*replay, program=harness.faulty(), status=1).text)
        self.nircheck(*replay, status=0)


class Brw(Driver, harness.TestCase):
    target = "brw"
    chips = ("tgl", "skl", "icl", "dg2", "mtl", "lnl", "ptl")
    back_end = "iris_compile_cs"
    faulty_pass = "intel_nir_opt_peephole_imul32x16"
    moving_passes = ("iris_setup_uniforms", "iris_setup_binding_table", "intel_nir_lower_scratch",
                     "brw_nir_lower_cs_intrinsics", "brw_nir_pre_lower_texture",
                     "nir_trivialize_registers")
    subgroup_passes = ("brw_nir_lower_cs_subgroup_id", "nir_convert_from_ssa")

    def test_doubles_depend_on_the_chip(self):
        kernel = self.write("k.cl", "kernel void k(global double *x) { x[0] += x[1]; }")
        self.assert_skipped(self.run_on(kernel, chip="tgl"), "no doubles")
        self.assert_compared(self.run_on(kernel, *RUNNING, chip="skl"), "iris_setup_uniforms")

    def test_gfx9_unpacks_texels_itself(self):
        run = self.run_on(SHADERS / "formats.comp", *RUNNING, chip="skl", status=0)
        self.assert_compared(run, "brw_nir_lower_storage_image")


class Ir3(Driver, harness.TestCase):
    target = "ir3"
    chips = ("a630", "a610", "a618", "a650", "a660", "a690")
    back_end = "ir3_shader_create_variant"
    faulty_pass = "ir3_nir_opt_branch_and_or_not"
    moving_passes = ("ir3_nir_lower_io_to_bindless", "ir3_nir_lower_ssbo_size",
                     "ir3_nir_lower_load_constant", "ir3_nir_lower_ubo_loads",
                     "ir3_nir_lower_preamble", "ir3_nir_lower_io_offsets")
    subgroup_passes = ("nir_lower_subgroups", "ir3_nir_lower_subgroup_id_cs")

    def test_an_exact_sum_of_products_may_become_its_unfused_mad(self):
        shader = self.write("mad.comp", """#version 450
            layout(binding = 0) buffer Data { vec4 data[]; };
            void main() {
               vec4 v = data[gl_GlobalInvocationID.x];
               precise vec4 sum = v * v.yzwx + v.zwxy;
               data[gl_GlobalInvocationID.x] = sum;
            }""")
        self.assert_compared(self.run_on(shader, *RUNNING), "ir3_nir_opt_algebraic_late")

    def test_later_chips_scan_by_clusters(self):
        run = self.run_on(SHADERS / "subgroups.comp", *RUNNING, chip="a660", status=0)
        self.assert_compared(run, "ir3_nir_opt_subgroups", "ir3_nir_lower_shuffle")


class Panfrost(Driver, harness.TestCase):
    target = "panfrost"
    chips = ("g610", "g57", "g720")
    back_end = "panfrost_shader_compile"
    faulty_pass = "pan_nir_lower_var_special_pan"
    moving_passes = ("panfrost_nir_lower_res_indices", "panfrost_nir_lower_sysvals",
                     "nir_lower_ssbo", "nir_lower_image_atomics_to_global")
    subgroup_passes = ("nir_lower_subgroups",)

    def test_a_large_workgroup_is_skipped(self):
        source = """__attribute__((reqd_work_group_size(32, 16, 1)))
                    kernel void k(global int *out) { out[get_global_id(0)] = 1; }"""
        self.assert_skipped(self.run_on(self.write("k.cl", source)), "at most 256 invocations")

    def test_texel_buffers_are_compared(self):
        run = self.run_on(SHADERS / "formats.comp", *RUNNING, status=0)
        self.assert_compared(run, "pan_nir_lower_texel_buffer_fetch",
                             "pan_nir_lower_buf_image_access")


if __name__ == "__main__":
    harness.main()
