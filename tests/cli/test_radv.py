# SPDX-License-Identifier: MIT

"""The target radv: the whole driver on Mesa's drm-shim. All are skipped in a build without it."""

import os
import re
import subprocess

import harness
from mesa_build import MesaBuild

VULKAN = harness.KERNELS / "vulkan"
GRAPHICS = harness.KERNELS / "graphics"
RESOURCES = harness.DATA / "drivers" / "resources.comp"
RUNNING = ("--checks", "invalid-ir,miscompile,memory")

# tests/faults/drivers.c has this pass harm an XOR with one of the constants, from GFX11 on.
FAULTY_PASS = "ac_nir_opt_flip_if_for_mem_loads"
WRONG_RESULT = 0x5eed0001
UNKNOWN_OPCODE = 0x5eed0002
MARK_FOR_CHECK = {"invalid-ir": 0x5eed0013, "alignment": 0x5eed0014, "contract": 0x5eed0015,
                  "memory": 0x5eed0016, "claims": 0x5eed0017, "crash": 0x5eed0018,
                  "hang": 0x5eed0019, "miscompile": WRONG_RESULT}

COMPUTE = """#version 450
#extension GL_KHR_shader_subgroup_basic : enable
layout(local_size_x = %d) in;
layout(binding = 0) buffer Data { uint words[]; };
void main() { uint i = gl_GlobalInvocationID.x; %s }
"""
MARKED = COMPUTE % (4, "uint x = words[2 * i] * 3; words[2 * i] = x + 9; "
                       "words[2 * i + 1] = x ^ %#xu;")

# A machine with a GPU. It logs each path that is opened or listed, and fails what is in /dev/dri.
MOCK = r"""
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int refuse(const char *path) {
   int log = syscall(SYS_openat, AT_FDCWD, LOG, O_WRONLY | O_APPEND | O_CREAT, 0600);
   dprintf(log, "%s\n", path);
   close(log);
   errno = EACCES;
   return !strncmp(path, "/dev/dri", 8);
}
#define OPEN(name) int name(const char *path, int flags, int mode) \
   { return refuse(path) ? -1 : syscall(SYS_openat, AT_FDCWD, path, flags, mode); }
OPEN(mock_open) OPEN(mock_open64)
__asm__(".globl open, open64; .set open, mock_open; .set open64, mock_open64");
DIR *opendir(const char *path) {
   return refuse(path) ? NULL : ((DIR *(*)(const char *))dlsym(RTLD_NEXT, "opendir"))(path);
}
"""


class Radv(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.require_target("radv")

    def run_on(self, *args, chip="", **kwargs):
        return self.nircheck("run", "--target", f"radv:{chip}" if chip else "radv", "-j", 1, *args,
                             **kwargs)

    def opt(self, path, *args, chip="navi21", **kwargs):
        return self.nircheck("opt", path, "--target", f"radv:{chip}", *args, status=0, **kwargs)

    def passes(self, run):
        return {row["pass"]: row for row in run.report["passes"] if row["steps"]}


class Driver(Radv):
    def test_every_chip_is_followed_down_to_aco(self):
        targets = self.nircheck("list", "targets").stdout
        listed = re.search(r"^radv .*\n +chips: (.*)", targets, re.M)
        chips = listed[1].replace(" (default)", "").split(", ")
        self.assertLessEqual({"vega10", "navi21", "gfx1201"}, set(chips))
        run = self.nircheck("run", VULKAN / "buffers" / "descriptor_array.comp", "-j", 1, *RUNNING,
                            *(f"--target=radv:{chip}" for chip in chips), status=0)
        self.assertEqual(list(run.statuses.values()), ["Pass"] * len(chips))
        passes = self.passes(run)
        self.assertEqual(passes["aco_compile_shader"]["steps"], len(chips))
        for name in ("radv_nir_lower_descriptors", "ac_nir_lower_intrinsics_to_args"):
            self.assertEqual(passes[name]["compared"], len(chips), name)

    def test_the_chip_names_the_wave_size(self):
        path = self.write("k.comp", COMPUTE % (128, "words[i] = gl_SubgroupInvocationID;"))
        for chip, size in (("navi21-wave32", 32), ("gfx1201-wave64", 64), ("vega10", 64)):
            self.assertIn(f"max_subgroup_size: {size}\n", self.opt(path, chip=chip).stdout)

    def test_a_small_workgroup_is_told_of_a_wider_subgroup_than_it_has(self):
        path = self.write("k.comp", COMPUTE % (8, "words[i] = gl_SubgroupSize;"))
        self.assertRegex(self.opt(path).stdout, "api_subgroup_size: 64\nmax_subgroup_size: 32\n")
        run = self.run_on(path, *RUNNING, status=0)
        self.assertEqual(self.passes(run)["nir_lower_subgroups"]["compared"], 1)

    def test_each_kind_of_pipeline_reaches_aco(self):
        """Libraries, shader objects, merged stages, and on GFX9 a copy shader."""
        for chip, name, binaries in (
                ("navi21", "vertex/skinning.vert", 1), ("navi21", "fragment/cutout.frag", 1),
                ("navi21", "tessellation/terrain.tese", 1), ("vega10", "geometry/layers.geom", 1),
                ("gfx1201", "mesh/polyline.mesh", 1), ("vega10", "geometry/billboards.*", 2)):
            with self.subTest(name):
                files = sorted(GRAPHICS.glob(name))
                only = ("--filter", "pipeline$") if len(files) > 1 else ()
                run = self.run_on(*files, *only, "--checks", "invalid-ir", chip=chip, status=0)
                self.assertEqual(self.passes(run)["aco_compile_shader"]["steps"], binaries)

    def test_a_control_shader_alone_finds_its_inputs(self):
        run = self.run_on(GRAPHICS / "tessellation" / "smooth.tesc", *RUNNING, status=0)
        self.assertEqual(self.passes(run)["ac_nir_lower_hs_inputs_to_mem"]["compared"], 1)
        self.assertEqual(self.passes(run)["ac_nir_lower_intrinsics_to_args"]["compared"], 1)

    def test_a_mesh_shader_alone_keeps_its_payload(self):
        path = GRAPHICS / "mesh" / "meshlets.mesh"
        lowered = self.opt(path, "--stop-after", "ac_nir_lower_mesh_inputs_to_mem").stdout
        self.assertIn("load_ring_task_payload_amd", lowered)

    def test_a_pass_that_the_driver_calls_bare_is_a_step(self):
        source = COMPUTE.replace("KHR_shader_subgroup_basic",
                                 "EXT_shader_explicit_arithmetic_types")
        body = "words[i] = uint(min(uint8_t(words[i]), uint8_t(i * 77)));"
        run = self.run_on(self.write("k.comp", source % (4, body)), *RUNNING, status=0)
        self.assertEqual(self.passes(run)["nir_lower_bit_size"]["compared"], 1)

    def test_a_push_constant_at_a_divergent_index_is_no_fault_of_the_driver(self):
        run = self.run_on(VULKAN / "constants" / "push_array.comp", status=0)
        self.assertEqual(self.passes(run)["radv_nir_lower_descriptors"]["changed"], 1)

    def test_what_an_application_could_not_give_is_skipped(self):
        shared = COMPUTE.replace("void", "shared uint big[20000];\nvoid") % (
            4, "big[words[i]] = i; barrier(); words[i] = big[i];")
        for path, chip, reason in (
                (self.write("k.cl", "kernel void k(global int *x) { *x = 1; }"), "", "no OpenCL"),
                (self.write("big.comp", shared), "", "65536 bytes of shared memory"),
                (self.write("set.comp", MARKED.replace("binding", "set = 40, binding") % 1), "",
                 "no room for binding 0 of set 40"),
                (GRAPHICS / "mesh" / "polyline.mesh", "vega10", "MeshShadingEXT")):
            (case,) = self.run_on(path, chip=chip).cases.values()
            self.assertEqual(case["status"], "Skip", case)
            self.assertIn(reason, case["reason"])

    def test_nir_enters_the_driver_while_it_has_descriptors(self):
        for name, stop, status in (("early.nir", ("--stop-after", "spirv_to_nir"), "Pass"),
                                   ("late.nir", (), "Skip")):
            self.nircheck("opt", RESOURCES, *stop, "-o", name, status=0)
            self.assertEqual(list(self.run_on(name, *RUNNING).statuses.values()), [status])

    def test_global_access_enters_the_driver_as_derefs(self):
        path = self.write("k.nir", """
            64 %address = @load_push_constant (0) (range=8)
            32x2 %pair = @load_global (%address) (align_mul=8)
            %first = mov %pair.x
            %old = @global_atomic (%address, %first) (atomic_op=iadd)
            @store_global (%old, %address) (align_mul=4)""")
        text = self.opt(path, "--stop-before", "nir_opt_access").stdout
        self.assertEqual(re.findall(r"@(\w*(?:deref|global)\w*)", text),
                         ["load_deref", "deref_atomic", "store_deref"])

    def test_distances_that_are_merged_already_are_skipped(self):
        path = self.write("k.vert", "#version 450\nvoid main() { gl_ClipDistance[0] = 1; }")
        self.opt(path, "--stop-after", "nir_merge_clip_cull_distance_vars", "-o", "k.nir")
        (case,) = self.run_on("k.nir").cases.values()
        self.assertIn("these are merged", case["reason"])


class Surroundings(Radv):
    def test_the_environment_changes_nothing_and_that_is_said(self):
        path = self.write("k.comp", COMPUTE % (128, "words[i] = gl_SubgroupInvocationID;"))
        env = {"RADV_DEBUG": "llvm,shaders", "RADV_PERFTEST": "cswave32", "ACO_DEBUG": "novalidate",
               "AMDGPU_GPU_ID": "stoney", "MESA_SPIRV_LOG_LEVEL": "info", "radv_clear_lds": "true",
               "VK_INSTANCE_LAYERS": "VK_LAYER_none", "MESA_SPIRV_FORCE_UNSTRUCTURED": "true"}
        plain, run = self.opt(path), self.opt(path, env=env)
        self.assertEqual(run.stdout, plain.stdout)
        self.assertEqual(set(re.findall(r"\w+_\w+", run.stderr)) - set(os.environ), set(env), run)

    def test_no_device_of_the_machine_is_looked_for(self):
        if harness.is_instrumented():
            self.skipTest("a sanitizer must be the first library")
        log, mock = self.tmp / "paths", self.tmp / "mock.so"
        subprocess.run([os.environ.get("CC", "cc"), "-shared", "-fPIC", f'-DLOG="{log}"', "-o",
                        mock, self.write("mock.c", MOCK), "-ldl"], check=True)
        self.opt(RESOURCES, env={"LD_PRELOAD": str(mock)})
        paths = log.read_text().splitlines()
        self.assertTrue([path for path in paths if path.startswith("/proc/self/fd/")], paths)
        self.assertFalse([path for path in paths if path.startswith(("/dev/dri", "/sys/dev"))])


class Findings(Radv):
    def find(self, mark, *args):
        return self.run_on(self.write("k.comp", MARKED % mark), *args, chip="gfx1201",
                           program=harness.faulty(), status=1)

    def assert_replays(self, run):
        reproducer = run.output / run.findings[0]["reproducer"]
        self.nircheck("replay", reproducer, program=harness.faulty(), status=1)
        self.nircheck("replay", reproducer, status=0)
        return reproducer

    def test_each_check_blames_a_step_of_the_driver(self):
        listed = re.findall(r"^(\S+) ", self.nircheck("list", "checks").stdout, re.M)
        self.assertEqual(set(listed), set(MARK_FOR_CHECK))
        for check, mark in MARK_FOR_CHECK.items():
            with self.subTest(check):
                path = self.write("k.comp", COMPUTE % (4, f"words[i] ^= {mark:#x}u;"))
                limit = ("--timeout", 1, "--checks", "hang") if check == "hang" else ("--reduce",)
                run = self.run_on(path, *limit, chip="gfx1201", program=harness.faulty(), status=1)
                self.assertEqual(run.blamed, {(check, FAULTY_PASS)})
                if check != "hang":
                    self.assert_replays(run)
        self.run_on(path, chip="gfx1201", status=0)

    def test_a_baseline_accepts_a_finding_on_its_chip_only(self):
        run = self.find(WRONG_RESULT, *RUNNING)
        self.nircheck("baseline", run.output, "-o", "known.csv", status=0)
        for chip, status in (("gfx1201", 0), ("navi31", 1)):
            self.run_on("k.comp", *RUNNING, "--baseline", "known.csv", chip=chip,
                        program=harness.faulty(), status=status)

    def test_a_miscompile_is_reduced_replayed_and_exported(self):
        run = self.find(WRONG_RESULT, *RUNNING, "--reduce")
        self.assertEqual(run.blamed, {("miscompile", FAULTY_PASS)})
        self.assertLessEqual(run.findings[0]["instructions"], 14)
        folder = self.assert_replays(run).parent
        # With Mesa's own pass in place of the faulty one, the exported test passes.
        self.assertIn(FAULTY_PASS, (folder / "test.cpp").read_text())
        mesa = MesaBuild(os.environ["NIRCHECK_BUILD"])
        subprocess.run([os.environ.get("CXX", "c++"), "-std=c++17", *mesa.flags,
                        folder / "test.cpp", "-lgtest_main", "-lgtest", *mesa.libraries, "-o",
                        self.tmp / "test"], check=True)
        self.assertIn("[  PASSED  ] 1 test", subprocess.check_output(self.tmp / "test", text=True))
        self.assertIn("radv:gfx1201", (folder / "issue.md").read_text())

    def test_an_error_of_aco_is_a_finding_in_its_own_words(self):
        run = self.find(UNKNOWN_OPCODE, "--checks", "crash", "--reduce")
        self.assertEqual(run.blamed, {("crash", "aco_compile_shader")})
        self.assertRegex(run.findings[0]["message"], "ACO: Unknown NIR ALU instr.*umin_4x8_vc4")
        self.assertLessEqual(run.findings[0]["instructions"], 5)
        # The reproducer is ACO's input, so it needs no faulty pass.
        replayed = self.nircheck("replay", run.output / run.findings[0]["reproducer"], status=1)
        self.assertIn(run.findings[0]["signature"], replayed.stdout)

    def test_bisect(self):
        run = self.nircheck("bisect", self.write("k.comp", MARKED % WRONG_RESULT), "--time", 5,
                            "--target", "radv:gfx1201", *RUNNING, program=harness.faulty(),
                            status=0)
        self.assertIn(f"first bad step: {FAULTY_PASS}#1", run.stdout)

    def test_a_pass_of_the_driver_is_fuzzed_with_coverage(self):
        name = "radv_nir_lower_descriptors"
        run = self.nircheck("fuzz", "--target", "radv", "--focus", name, "--seed", 1, "--runs", 12,
                            "--sources", "generate", "--no-reduce", "-j", 1, *self.known_bugs(),
                            status=0)
        self.assertGreater(self.passes(run)[name]["compared"], 4)
        self.assertIn("visit_vulkan_resource_index",
                      [row["function"] for row in run.report["coverage"] if row["ran"]])

    def test_corpus_shaders_are_mutated_before_the_front_end(self):
        for path in RESOURCES, GRAPHICS / "vertex" / "skinning.vert":
            run = self.nircheck("fuzz", "--target", "radv", "--seed", 1, "--runs", 6, "--sources",
                                "mutate", "--no-reduce", "-j", 1, *self.known_bugs(), path,
                                status=0)
            self.assertGreater(self.passes(run)["radv_nir_lower_descriptors"]["compared"], 2, run)


if __name__ == "__main__":
    harness.main()
