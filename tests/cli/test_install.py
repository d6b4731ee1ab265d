# SPDX-License-Identifier: MIT

"""`meson install`, and what it installs. Meson names the build folder in NIRCHECK_BUILD."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import harness

NOBODY = 65534


class Installed(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        if "NIRCHECK_BUILD" not in os.environ:
            raise unittest.SkipTest("there is no build folder to install from")
        folder = tempfile.TemporaryDirectory(prefix="nircheck installed ")
        cls.addClassCleanup(folder.cleanup)
        os.chmod(folder.name, 0o755)
        # Other tests are running the program, so it may not be linked again.
        subprocess.run(["meson", "install", "-C", os.environ["NIRCHECK_BUILD"], "--quiet",
                        "--no-rebuild", "--destdir", folder.name], check=True)
        cls.folder = Path(folder.name)
        cls.program, = Path(folder.name).glob("**/bin/nircheck")
        cls.share = cls.program.parents[1] / "share"

    def commands(self):
        return re.findall(r"^  ([a-z]+) ", self.nircheck("--help", status=0).stdout, re.MULTILINE)

    def complete(self, *words):
        script = ('. "$1"; shift; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1));'
                  '_nircheck "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
        completion = self.share / "bash-completion" / "completions" / "nircheck"
        return subprocess.run(["bash", "-c", script, "bash", completion, self.program, *words],
                              check=True, capture_output=True, text=True).stdout.split()

    def test_nothing_of_mesa_is_installed(self):
        files = [str(path.relative_to(self.folder)) for path in self.folder.rglob("*")
                 if not path.is_dir()]
        self.assertEqual([name for name in files if "nircheck" not in name], [])

    def test_only_what_it_links_is_built_by_default(self):
        def linked_in_mesa(*targets):
            commands = subprocess.check_output(
                ["ninja", "-C", os.environ["NIRCHECK_BUILD"], "-t", "commands", *targets],
                text=True)
            return set(re.findall(r"(?:-o|csrDT?) (subprojects/\S+)", commands))

        needed = linked_in_mesa("nircheck")
        self.assertTrue(needed)
        self.assertEqual(linked_in_mesa() - needed, set())

    def alone(self, *args):
        """With nothing on PATH that set-up has fetched."""
        return self.nircheck(*args, program=self.program, env={"PATH": os.defpath}, status=0)

    def test_it_checks_a_kernel_and_a_linked_pair(self):
        self.write("k.cl", "kernel void k(global int *p) { p[get_global_id(0)] *= 3; }")
        self.write("a.vert", "#version 450\nlayout(location = 0) in vec4 p;\n"
                   "layout(location = 0) out vec4 c;\nvoid main() { gl_Position = c = p; }")
        self.write("a.frag", "#version 450\nlayout(location = 0) in vec4 c;\n"
                   "layout(location = 0) out vec4 o;\nvoid main() { o = c.wzyx; }")
        run = self.alone("run", "k.cl", "a.vert", "a.frag", *self.older_bugs())
        self.assertEqual(len(run.cases), 4, run)
        self.assertTrue(all(case["compared"] for case in run.report["cases"]), run)

    def test_radv_needs_no_library_from_the_source_folder(self):
        self.require_target("radv")
        libraries = subprocess.check_output(["ldd", self.program], text=True)
        self.assertNotIn(str(harness.ROOT), libraries)
        run = self.alone("run", "--target", "radv", harness.DATA / "drivers" / "resources.comp")
        self.assertIn("aco_compile_shader", [row["pass"] for row in run.report["passes"]])

    def test_it_proves_a_rule(self):
        run = self.alone("prove", "--filter", r"\(iadd \(ineg a\) a\)")
        self.assertEqual(set(run.statuses.values()), {"Pass"})

    def test_fuzzing_says_that_edge_coverage_needs_the_build_folder(self):
        seed = self.write("k.cl", "kernel void k(global int *p) { *p = 1; }")
        run = self.nircheck("fuzz", "--focus", "nir_opt_dce", "--runs", "1", seed,
                            program=self.program)
        self.assertRegex(run.stderr, "no edge coverage: .* build directory")
        self.assertEqual(len(run.cases), 1, run)

    def test_the_default_corpus_is_the_installed_one(self):
        kernels = self.share / "nircheck" / "kernels"
        shutil.copy(kernels / "io" / "fill.cl", kernels / "only_here.cl")
        run = self.nircheck("run", "--filter", "only_here", "--passes", "", program=self.program,
                            status=0)
        self.assertEqual(run.statuses, {"generic/only_here.cl/fill": "Pass"})

    def test_an_ordinary_user_reduces_the_long4_finding(self):
        self.require_target("r600")
        user = {}
        if os.getuid() == 0:
            os.chown(self.tmp, NOBODY, NOBODY)
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        process = subprocess.run(
            [str(self.program), "run", "--target", "r600", "--filter", "long4_arg", "--reduce"],
            cwd=self.tmp, env={"PATH": os.defpath, "HOME": str(self.tmp)}, capture_output=True,
            text=True, **user)
        run = harness.Run(process, self.tmp / "nircheck-out")
        self.assertEqual(run.status, 1, run)
        finding = next(finding for finding in run.findings if finding["check"] == "alignment")
        self.assertEqual(finding["pass"], "r600_nir_split_64bit_io")
        self.assertLessEqual(finding["instructions"], 5)
        self.nircheck("replay", run.output / finding["reproducer"], program=self.program, status=1)

    def test_the_glslang_that_was_built_goes_with_it(self):
        if not (harness.ROOT / ".deps" / "bin" / "glslang").exists():
            self.skipTest("the system's glslang is new enough")
        glslang, = self.program.parents[1].glob("*/nircheck/glslang")
        original = glslang.rename(glslang.with_name("original"))
        self.addCleanup(original.replace, glslang)
        glslang.write_text(f'#!/bin/sh\n: > used\nexec "{original}" "$@"\n')
        glslang.chmod(0o755)
        self.nircheck("opt", harness.KERNELS / "vulkan" / "shared" / "reduction.comp", "--passes",
                      "", program=self.program, env={"PATH": str(self.tmp)}, status=0)
        self.assertTrue((self.tmp / "used").exists())

    def test_the_manual_has_every_command_and_option(self):
        page = (self.share / "man" / "man1" / "nircheck.1").read_text().replace("\\-", "-")
        self.assertIn(self.nircheck("--version").stdout.strip(), page)
        for command in self.commands():
            self.assertIn(f"nircheck {command} ", page)
            text = self.nircheck(command, "--help", status=0).stdout
            for option in re.findall(r"^  (?:-., )?(-\S+)", text, re.MULTILINE):
                self.assertRegex(page, rf"\\fB.*{option}[ \\]")

    def test_completion(self):
        self.assertEqual(self.complete("re"), ["reduce", "replay"])
        self.assertEqual(self.complete("run", "--base"), ["--baseline"])
        self.assertEqual(self.complete("run", "--target", "gen"), ["generic"])
        self.assertEqual(self.complete("run", "--checks", "memory,mis"), ["memory,miscompile"])
        self.assertIn("loop(nir_opt_dce", self.complete("opt", "--passes", "loop(nir_opt_dc"))
        self.assertEqual(self.complete("run", "kern"), [])


if __name__ == "__main__":
    harness.main()
