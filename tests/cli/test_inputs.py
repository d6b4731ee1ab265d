# SPDX-License-Identifier: MIT

"""Finding, naming, compiling and caching inputs."""

import array
import os
import shutil
import subprocess

import harness

ASSEMBLY = (harness.DATA / "input" / "stages.spvasm").read_text()
KERNEL = "kernel void k(global int *out) { *out = VALUE; }\n"
QUICK = ("--passes", "", "--checks", "invalid-ir", "-j", 1)


class InputTest(harness.TestCase):
    def run_on(self, *args, status=None, env=None):
        env = {"NIRCHECK_CACHE": str(self.tmp / ".cache"), **(env or {})}
        return self.nircheck("run", *args, *QUICK, status=status, env=env)

    def stored(self, *args, env=None):
        """The constant that a kernel like KERNEL stores."""
        env = {"NIRCHECK_CACHE": str(self.tmp / ".cache"), **(env or {})}
        text = self.nircheck("opt", *args, "--passes", "", status=0, env=env).stdout
        self.assertIn("store_global", text)
        return next(value for value in range(0x1230, 0x1240) if f"{value:x}" in text) - 0x1230

    def files(self, run):
        return {name.removeprefix("generic/").removesuffix("/main")
                for name in run.cases if not name.endswith(".2")}

    def binary(self):
        path = self.write(".in.spvasm", ASSEMBLY)
        command = ["spirv-as", "--target-env", "spv1.3", "-o", "-", path]
        return subprocess.run(command, check=True, capture_output=True).stdout


class Finding(InputTest):
    def test_spirv_is_known_by_its_magic_number_in_either_order(self):
        swapped = array.array("I", self.binary())
        swapped.byteswap()
        self.write("dump/0x1a.cs", self.binary())
        self.write("dump/swapped", swapped.tobytes())
        self.write("dump/notes.txt", "unrelated")
        run = self.run_on("dump", status=0)
        self.assertEqual(run.statuses, {
            "generic/0x1a.cs/main": "Pass", "generic/0x1a.cs/main.2": "Pass",
            "generic/swapped/main": "Pass", "generic/swapped/main.2": "Pass"})

    def test_links_pipes_and_our_own_output_add_nothing(self):
        self.write("in/real/a.spvasm", ASSEMBLY)
        self.write("outside.spvasm", ASSEMBLY)
        self.write("elsewhere/b.spvasm", ASSEMBLY)
        for name, target in [("alias", "real"), ("real/loop", ".."), ("up", ".."),
                             ("self", "self"), ("linked", "../elsewhere")]:
            (self.tmp / "in" / name).symlink_to(target)
        os.mkfifo(self.tmp / "in/pipe.cl")
        self.run_on("in", "--output", "in/out", status=0)
        self.write("in/out/findings/x/repro.spvasm", ASSEMBLY)
        self.assertEqual(self.files(self.run_on("in", status=0)),
                         {"real/a.spvasm", "linked/b.spvasm"})

    def test_names_start_at_the_root_or_the_manifest_or_the_path(self):
        path = self.write("top/set/theme/a.spvasm", ASSEMBLY)
        self.assertEqual(self.files(self.run_on(path)), {"a.spvasm"})
        self.assertEqual(self.files(self.run_on("top/")), {"set/theme/a.spvasm"})
        self.write("top/set/corpus.xml", '<corpus version="1"/>')
        self.assertEqual(self.files(self.run_on(path, "top")), {"theme/a.spvasm"})
        self.assertEqual(self.files(self.run_on(path, "--root", ".")), {"top/set/theme/a.spvasm"})

    def test_files_of_one_name_are_told_apart(self):
        paths = [self.write(name, ASSEMBLY) for name in ("a/x/k.spvasm", "b/x/k.spvasm")]
        self.assertEqual(self.files(self.run_on(*paths)), {"a/x/k.spvasm", "b/x/k.spvasm"})

    def test_each_bad_file_is_named_and_the_rest_run(self):
        self.write("in/good.spvasm", ASSEMBLY)
        self.write("in/cut.spv", self.binary()[:-6])
        self.write("in/unfinished.spv", self.binary()[:-4])
        self.write("in/empty.spv", b"")
        self.write("in/typo.spvasm", ASSEMBLY.replace("OpStore", "OpStroe"))
        self.write("in/broken.cl", "\n" + KERNEL)
        self.write("in/broken.comp", "#version 450\nvoid main() { x = 1; }\n")
        self.write("in/header.cl", "/*!\n[test]\nkernel_name: j\n!*/\n#define VALUE 1\n" + KERNEL)
        self.write("in/sub/corpus.xml", "<corpus")
        self.write("in/sub/k.spvasm", ASSEMBLY)
        self.write("notes.txt", "unrelated")
        run = self.run_on("in", "missing.cl", "notes.txt", status=2)

        self.assertEqual(run.statuses["generic/good.spvasm/main"], "Pass")
        for name, cause in {
            "cut.spv": "in/cut.spv: invalid SPIR-V: it is cut off",
            "unfinished.spv": "in/unfinished.spv: invalid SPIR-V: ",
            "empty.spv": "in/empty.spv: the file is empty",
            "typo.spvasm": "in/typo.spvasm:28: ",
            "broken.cl": "in/broken.cl:2:41: error: use of undeclared identifier 'VALUE'",
            "broken.comp": "in/broken.comp:2: 'x' : undeclared identifier",
            "header.cl": "in/header.cl:2: there is no kernel 'j'",
            "k.spvasm": "sub/corpus.xml:1: ",
            "missing.cl": "missing.cl: No such file or directory",
            "notes.txt": "notes.txt: not SPIR-V",
        }.items():
            self.assertEqual(run.statuses[f"generic/{name}"], "BadInput")
            self.assertIn(cause, run.cases[f"generic/{name}"]["reason"])


class Compiling(InputTest):
    def test_the_user_overrides_the_manifest_and_that_the_header(self):
        self.write("k.cl", "/*!\n[config]\nbuild_options: -D VALUE=0x1231\n!*/\n" + KERNEL)
        self.assertEqual(self.stored("k.cl"), 1)
        self.write("corpus.xml", '<corpus version="1"><files match="*.cl">'
                   '<define name="VALUE" value="0x1232"/></files></corpus>')
        self.assertEqual(self.stored("k.cl"), 2)
        self.assertEqual(self.stored("k.cl", "-D", "VALUE=0x1233"), 3)

    def test_windows_text_in_an_odd_folder(self):
        text = '\ufeff/*!\n[config] \nbuild_options: -I \\\n  "a b"\n!*/\n#include <v.h>\n' + KERNEL
        path = self.write("ядро, $x #1/k.cl", text.replace("\n", "\r\n"))
        for value in (1, 2):
            self.write("ядро, $x #1/a b/v.h", f"#define VALUE 0x123{value}\r\n")
            self.assertEqual(self.stored(path), value)

    def test_every_kind_of_text_may_come_from_windows(self):
        files = {
            "corpus.xml": '<corpus version="1">\n<files match="*.cl">\n'
                          '<define name="VALUE" value="1"/>\n</files>\n</corpus>\n',
            "a.cl": KERNEL,
            "b.program_test": "[config]\nbuild_options: -DVALUE=2\n[program source]\n" + KERNEL,
            "c.spvasm": ASSEMBLY,
            "d.comp": (harness.KERNELS / "vulkan" / "shared" / "reduction.comp").read_text(),
            "e.nir": "%a = load_const (8)\n64 %p = load_const (0x1000)\n@store_global (%a, %p)\n",
        }
        for name, text in files.items():
            self.write(f"clean/{name}", text)
            self.write(f"saved/{name}", "\ufeff" + text.replace("\n", " \r\n") + "\r\n\r\n")
        clean = self.run_on("clean", status=0).report["cases"]
        self.assertGreaterEqual(len(clean), 5)
        self.assertEqual(self.run_on("saved", status=0).report["cases"], clean)

    def test_a_program_test_names_or_holds_its_source(self):
        self.write("in/k.inc", KERNEL)
        self.write("in/a.program_test",
                   "[config]\nprogram_source_file: k.inc\nbuild_options: -DVALUE=0x1234\n")
        self.write("in/b.program_test",
                   '[config]\n[program source]\n#define VALUE 0x1235\n#include "k.inc"\n')
        self.write("in/c.program_test", "[config]\n\n[program source]\n" + KERNEL)
        self.assertEqual(self.stored("in/a.program_test"), 4)
        self.assertEqual(self.stored("in/b.program_test"), 5)
        self.assertIn("in/c.program_test:4:", self.run_on("in/c.program_test", status=2).text)

    def test_what_the_target_lacks_is_a_skip_and_a_typo_is_not(self):
        self.require_target("r600")
        self.write("in/double.cl", "kernel void k(global double *out) { *out = 1; }")
        self.write("in/typo.cl", "kernel void k(global double *out) { *out = x; }")
        self.write("in/fails.cl", "/*!\n[config]\nexpect_build_fail: true\n!*/ nonsense")
        run = self.run_on("in", "--target", "r600", status=2)
        self.assertEqual(run.statuses, {"r600/double.cl": "Skip", "r600/fails.cl": "Skip",
                                        "r600/typo.cl": "BadInput"})
        self.assertIn("no doubles", run.cases["r600/double.cl"]["reason"])
        self.assertIn("undeclared identifier 'x'", run.cases["r600/typo.cl"]["reason"])

    def test_a_driver_has_only_the_atomics_of_rusticl(self):
        self.require_target("r600")
        for order in ("relaxed", "seq_cst"):
            self.write(f"in/{order}.cl", f"""kernel void k(global atomic_uint *x) {{
                atomic_fetch_add_explicit(x, 1, memory_order_{order}, memory_scope_work_group);
                }}""")
        run = self.run_on("in", "--target", "r600", "--target", "generic", "--cl-options",
                          "-cl-std=CL3.0", status=0)
        self.assertEqual(run.statuses, {"r600/relaxed.cl/k": "Pass", "r600/seq_cst.cl": "Skip",
                                        "generic/relaxed.cl/k": "Pass",
                                        "generic/seq_cst.cl/k": "Pass"})
        self.assertIn("no ordered or device-wide atomics", run.cases["r600/seq_cst.cl"]["reason"])

    def test_what_llvm_spirv_gets_wrong_in_both_versions_is_mended(self):
        self.write("k.cl", """
            constant int first = 1;
            constant int *constant pointer = &first;
            kernel void k(global int4 *out, int i) {
               *out = i ? (int4)(1, 2, 3, 4) : (int4)(5, 6, 7, 8);
               out[1] = pointer != 0;
            }""")
        # It gets as far as Mesa, which refuses such an initializer.
        self.assertEqual(self.run_on("k.cl").blamed, {("crash", "spirv_to_nir")})

    def test_a_missing_compiler_is_named(self):
        self.write("in/k.cl", KERNEL)
        self.write("in/k.comp", "#version 450\nvoid main() {}\n")
        self.write("in/k.spvasm", ASSEMBLY)
        run = self.run_on("in", status=2, env={"PATH": str(self.tmp), "NIRCHECK_CLANG": "",
                                               "NIRCHECK_GLSLANG": "nowhere"})
        self.assertIn("needs clang", run.cases["generic/k.cl"]["reason"])
        self.assertIn("no program 'nowhere'", run.cases["generic/k.comp"]["reason"])
        self.assertEqual(run.statuses["generic/k.spvasm/main"], "Pass")


class Caching(InputTest):
    def setUp(self):
        super().setUp()
        self.write("k.cl", '#include "value.h"\n' + KERNEL)
        self.write("late/value.h", "#define VALUE 0x1231\n")
        self.args = ("k.cl", "-I", "early", "-I", "late")

    def entries(self):
        return [path for path in (self.tmp / ".cache").glob("??/*") if path.is_file()]

    def test_an_include_that_changes_or_is_shadowed_is_a_miss(self):
        self.assertEqual(self.stored(*self.args), 1)
        for value, name in enumerate(["late/value.h", "early/value.h", "value.h"], 2):
            self.write(name, f"#define VALUE 0x123{value}\n")
            self.assertEqual(self.stored(*self.args), value)

    def test_the_same_text_elsewhere_has_other_includes(self):
        for value in (1, 2):
            self.write(f"{value}/value.h", f"#define VALUE 0x123{value}\n")
            self.assertEqual(self.stored(shutil.copy(self.tmp / "k.cl", self.tmp / str(value))),
                             value)

    def test_glsl_includes_are_watched_too(self):
        self.write("in/k.comp", '#version 450\n#extension GL_GOOGLE_include_directive : require\n'
                   '#include "main.h"\n')
        self.write("in/main.h", "void main() {}\n")
        self.run_on("in", status=0)
        self.write("in/main.h", "nonsense\n")
        self.run_on("in", status=2)

    def test_a_damaged_entry_is_replaced(self):
        self.stored(*self.args)
        [entry] = self.entries()
        good = entry.read_bytes()
        for damaged in (b"", good[:-8], good.replace(b"\x31\x12\0\0", b"\x32\x12\0\0")):
            self.assertNotEqual(damaged, good)
            entry.write_bytes(damaged)
            self.assertEqual(self.stored(*self.args), 1)
            self.assertEqual(len(entry.read_bytes()), len(good))

    def test_a_damaged_libclc_archive_is_replaced(self):
        kernel = self.write("sin.cl", "kernel void k(global float *p) { *p = sin(*p); }")
        self.run_on(kernel, status=0)
        archive = max(self.entries(), key=lambda path: path.stat().st_size)
        good = archive.read_bytes()
        archive.write_bytes(good[:len(good) // 2] + bytes(len(good) - len(good) // 2))
        self.run_on(kernel, status=0)
        self.assertNotEqual(archive.read_bytes()[-4096:], bytes(4096))

    def test_a_cache_that_is_off_or_cannot_be_written(self):
        for cache in ("", str(self.tmp / "k.cl" / "cache")):
            self.assertEqual(self.stored(*self.args, env={"NIRCHECK_CACHE": cache}), 1)

    def test_runs_can_share_a_cache(self):
        env = {**os.environ, "NIRCHECK_CACHE": str(self.tmp / ".cache")}
        runs = [subprocess.Popen(self.command("opt", *self.args, "--passes", ""), cwd=self.tmp,
                                 env=env, stdout=subprocess.PIPE) for _ in range(4)]
        self.assertEqual(len({run.communicate()[0] for run in runs}), 1)
        self.assertEqual([run.returncode for run in runs], [0] * 4)
        self.assertEqual(len(self.entries()), 1)


if __name__ == "__main__":
    harness.main()
