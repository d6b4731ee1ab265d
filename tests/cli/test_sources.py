# SPDX-License-Identifier: MIT

"""From source to a module: #include in GLSL, kernels that do not translate, and the cache."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

import harness

KERNEL = "kernel void k(global int *out) { *out = VALUE; }\n"
SHADER = "layout(binding = 0) buffer B { int result; };\nvoid main() { result = VALUE; }\n"
QUICK = ("--checks", "invalid-ir", "--passes", "nir_opt_dce", "-j", 1)


def llvm_pair():
    version = next(suffix for suffix in [f"-{n}" for n in range(14, 31)] + [""]
                   if shutil.which("clang" + suffix) and shutil.which("llvm-spirv" + suffix))
    return shutil.which("clang" + version), shutil.which("llvm-spirv" + version)


class SourceTest(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.env = {"NIRCHECK_CACHE": str(self.tmp / ".cache")}

    def define(self, name, value):
        return self.write(name, f"#define VALUE 0x123{value}\n")

    def stored(self, *args):
        """The last digit of the VALUE that the program stores."""
        text = self.nircheck("opt", *args, "--passes", "", status=0, env=self.env).stdout
        return next(digit for digit in range(10) if f"123{digit}" in text)

    def run_on(self, *args, status=None):
        return self.nircheck("run", *args, *QUICK, status=status, env=self.env)

    def reason(self, *args):
        case, = self.run_on(*args, status=2).cases.values()
        self.assertEqual(case["status"], "BadInput")
        return case["reason"]

    def script(self, name, text):
        path = self.write(name, f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return str(path)

    def entries(self):
        """Changes whenever an entry of the cache is written."""
        return {path: path.stat().st_ino for path in (self.tmp / ".cache").glob("??/*")}


class GlslIncludes(SourceTest):
    def shader(self, head, name="in/k.comp"):
        self.write(name, f"#version 450\n{head}\n{SHADER}")
        return name

    def test_quotes_look_beside_the_file_first_and_brackets_never(self):
        for value, folder in enumerate(["in", "a b", "c"], 1):
            self.define(f"{folder}/v.h", value)
        folders = "-I", "a b", "-I", "c"
        self.assertEqual(self.stored(self.shader('#include "v.h"'), *folders), 1)
        self.assertEqual(self.stored(self.shader("#include <v.h>"), *folders), 2)
        self.assertIn("in/k.comp:2: cannot find the included file v.h", self.reason("in"))

    def test_a_nested_include_starts_from_its_own_folder(self):
        self.write("in/lib/a.h", '\ufeff# include /* why */ "v.h" // this\r\n')
        self.define("in/lib/v.h", 1)
        self.define("in/v.h", 2)
        self.assertEqual(self.stored(self.shader('#include "lib/a.h"')), 1)

    def test_a_manifest_gives_folders_and_files(self):
        self.write("in/corpus.xml", '<corpus version="1"><files match="*"><include path="p.h"/>'
                   '<include-dir path="lib"/></files></corpus>')
        self.write("in/p.h", "#define BASE 0x1230\n")
        self.write("in/lib/v.h", "#define VALUE (BASE + 3)")
        self.assertEqual(self.stored(self.shader("#include <v.h>")), 3)

    def test_only_a_directive_that_is_reached_counts(self):
        self.define("in/v.h", 4)
        head = '#if 0\n#include "no.h"\n#endif\n/* #include <no.h> */\n#include "v.h"'
        self.assertEqual(self.stored(self.shader(head)), 4)

    def test_a_cycle_needs_guards(self):
        self.write("in/a.h", '#ifndef A\n#define A\n#include "b.h"\n#endif\n')
        self.write("in/b.h", '#include "../in/a.h"\n#define VALUE 0x1235\n')
        self.assertEqual(self.stored(self.shader('#include "a.h"')), 5)
        self.write("in/a.h", '#include "b.h"\n')
        self.assertIn("includes itself", self.reason("in"))

    def test_pragma_once(self):
        header = "int f() { return 1; }\n#define VALUE 0x1236\n"
        self.write("in/v.h", "/* why */\n#pragma once\n" + header)
        self.assertEqual(self.stored(self.shader('#include "v.h"\n#include "./v.h"')), 6)
        self.write("in/v.h", "// #pragma once\n" + header)
        self.assertIn("v.h:2: 'f'", self.reason("in"))

    def test_a_glsl_file_is_a_shader_only_if_it_is_named(self):
        self.define("in/v.glsl", 7)
        self.assertEqual(self.stored(self.shader('#include "v.glsl"', "k.glsl"), "-Iin"), 7)
        self.shader('#include "v.glsl"')
        self.assertEqual(self.run_on("in", status=0).statuses, {"generic/k.comp/main": "Pass"})

    def test_an_error_has_its_own_file_and_line(self):
        self.write("in/v.h", "\n\n\n#define VALUE 1\n")
        self.write("in/k.comp", '/* a\n b */\n#version 450 // c\n#include "v.h"\nint i = j;\n')
        self.assertRegex(self.reason("in"), "^in/k.comp:5: 'j'")
        self.write("in/v.h", "\n\nint k = l;\n")
        self.assertIn("in/v.h:3: 'l'", self.reason("in"))

    def test_an_unknown_extension_means_that_glslang_is_too_old(self):
        for behaviour in "require", "enable":
            self.shader(f"#extension GL_EXT_of_tomorrow : {behaviour}\n#define VALUE later()")
            self.assertRegex(self.reason("in"), r"glslang \d+\.\S+ is too old .*GL_EXT_of_tomorrow")
        self.shader("#define VALUE typo()")
        self.assertNotIn("too old", self.reason("in"))

    def test_an_extension_of_2025_is_known(self):
        self.shader("#extension GL_EXT_integer_dot_product : require\n"
                    "#define VALUE int(dotPacked4x8EXT(uint(result), 0x01020304u))")
        self.run_on("in", status=0)


class BadKernels(SourceTest):
    GOOD = "kernel void {}(global int *out) {{ *out = table[*out & 1] + twice(*out); }}\n"
    SHARED = "constant int table[] = {1, 2};\nint twice(int x) { return x * 2; }\n"

    def check(self, bad, kernel, cause="llvm-spirv"):
        self.write("k.cl", self.SHARED + self.GOOD.format("a") + bad + self.GOOD.format("b")
                   + "kernel void c(global int *out) { a(out); }\n")
        run = self.run_on("k.cl", status=2)
        self.assertEqual(run.statuses, {**{f"generic/k.cl/{name}": "Pass" for name in "abc"},
                                        f"generic/k.cl/{kernel}": "BadInput"})
        self.assertIn(f"k.cl: {kernel}: {cause}", run.cases[f"generic/k.cl/{kernel}"]["reason"])

    def test_one_that_the_translator_refuses(self):
        self.check('void helper(global int *p) { __asm__("nop"); }\n'
                   "kernel void größe(global int *out) { helper(out); }\n", "größe")

    def test_one_that_crashes_the_translator(self):
        clang, translator = llvm_pair()
        self.env["NIRCHECK_CLANG"] = clang
        self.env["NIRCHECK_LLVM_SPIRV"] = self.script(
            "llvm-spirv", f'grep -q fatal /dev/stdin && kill -SEGV $$\nexec {translator} "$@"')
        self.check("kernel void fatal(global int *out) { *out = 1; }\n", "fatal")

    def test_one_that_is_recursive(self):
        self.check("int odd(int n);\nint even(int n) { return n ? odd(n - 1) : 1; }\n"
                   "int odd(int n) { return n ? even(n - 1) : twice(n); }\n"
                   "kernel void r(global int *p) { *p = odd(*p); }\n", "r", "it uses recursion")

    def test_a_function_that_no_kernel_calls_costs_nothing(self):
        self.write("k.cl", 'void unused() { __asm__("nop"); }\n#define VALUE 1\n' + KERNEL)
        self.assertEqual(self.run_on("k.cl", status=0).statuses, {"generic/k.cl/k": "Pass"})

    def test_blocks_out_of_order_are_sorted(self):
        self.write("k.cl", """/*!
            [test]
            kernel_name: k
            global_size: 1 0 0
            arg_in: 0 buffer uint[2] 2 0
            arg_out: 0 buffer uint[2] 2 13
            !*/
            kernel void k(global uint *out) {
               uint v = out[0];
               goto c;
               a: out[1] = v; return;
               b: v += 3; goto a;
               c: v *= 5; goto b;
            }""")
        run = self.nircheck("exec", "k.cl", status=0)
        self.assertEqual(run.statuses, {"generic/k.cl/k": "Pass"})


class Staleness(SourceTest):
    def each_language(self):
        for name, text in ("k.cl", "{}\n" + KERNEL), ("k.comp", "#version 450\n{}\n" + SHADER):
            shutil.rmtree(self.tmp / "in", ignore_errors=True)
            yield self.write(f"in/{name}", text.replace("{}", '#include "sub/a.h"'))

    def test_a_second_run_is_a_hit(self):
        for path in self.each_language():
            self.define("in/sub/a.h", 1)
            before = self.entries()
            self.stored(path)
            first = self.entries()
            self.stored(path)
            self.assertEqual(len(first), len(before) + 1)
            self.assertEqual(self.entries(), first)

    def test_a_header_of_the_same_size_and_time(self):
        for path in self.each_language():
            for value in 1, 2:
                os.utime(self.define("in/sub/a.h", value), (1, 1))
                self.assertEqual(self.stored(path), value)

    def test_a_nested_header_that_is_shadowed(self):
        for path in self.each_language():
            self.write("in/sub/a.h", '#include "v.h"\n')
            for value, folder in enumerate(["late", "early", "sub"], 1):
                self.define(f"in/{folder}/v.h", value)
                self.assertEqual(self.stored(path, "-I", "in/early", "-I", "in/late"), value)

    def test_a_link_that_is_changed(self):
        for path in self.each_language():
            for value in 1, 2:
                self.define(f"in/{value}/a.h", value)
            for value in 1, 2:
                (self.tmp / "in/sub").unlink(missing_ok=True)
                (self.tmp / "in/sub").symlink_to(str(value))
                self.assertEqual(self.stored(path), value)

    def test_has_include_however_it_is_spelt(self):
        for test, flags in (('__has_include("x.h")', ()), ('__has_inc\\\nlude("x.h")', ()),
                            ("JOIN(__has_inc, lude)(\"x.h\")", ("-D", "JOIN(a,b)=a##b")),
                            ("TEST", ("-D", 'TEST=__has_include("x.h")'))):
            with self.subTest(test):
                self.write("k.cl", f"#if {test}\n#define VALUE 0x1232\n#else\n"
                           f"#define VALUE 0x1231\n#endif\n{KERNEL}")
                self.assertEqual(self.stored("k.cl", *flags), 1)
                header = self.write("x.h", "")
                self.assertEqual(self.stored("k.cl", *flags), 2)
                header.unlink()

    def test_the_time(self):
        # The time zone moves the clock, so that nothing has to wait.
        self.write("k.cl", "constant char now[] = __TIME__;\n"
                   "kernel void k(global char *out) { *out = now[*out]; }\n")
        texts = {self.nircheck("opt", "k.cl", "--passes", "", status=0,
                               env={**self.env, "TZ": zone}).stdout for zone in ("UTC", "IST-5")}
        self.assertEqual(len(texts), 2)

    def test_a_file_that_an_option_names(self):
        self.write("k.cl", KERNEL)
        for value in 1, 2:
            self.write("options", f"-DVALUE=0x123{value}")
            self.assertEqual(self.stored("k.cl", "--cl-options", "@options"), value)

    def test_another_compiler_behind_a_wrapper(self):
        clang, self.env["NIRCHECK_LLVM_SPIRV"] = llvm_pair()
        self.env["NIRCHECK_CLANG"] = self.script("clang", f'exec ./behind {clang} "$@"')
        self.env["NIRCHECK_GLSLANG"] = self.script("glslang",
                                                   'exec ./behind glslangValidator "$@"')
        for path in self.each_language():
            self.write("in/sub/a.h", "")
            for value in 1, 2:
                self.script("behind", f'exec "$@" -DVALUE=0x123{value}')
                self.assertEqual(self.stored(path), value)

    def test_a_compiler_that_is_replaced_by_one_of_the_same_size_and_time(self):
        self.env["NIRCHECK_CLANG"], translator = llvm_pair()
        self.env["NIRCHECK_LLVM_SPIRV"] = copy = shutil.copy2(translator, self.tmp / "llvm-spirv")
        if subprocess.run([copy, "--version"], capture_output=True).returncode:
            raise unittest.SkipTest("this llvm-spirv cannot be moved")
        self.write("k.cl", KERNEL)
        self.stored("k.cl", "-DVALUE=0x1231")
        Path(copy).write_bytes(b"\x7fELF".ljust(os.path.getsize(copy), b"\0"))
        shutil.copystat(translator, copy)
        self.assertIn("cannot run", self.reason("k.cl", "-DVALUE=0x1231"))


if __name__ == "__main__":
    harness.main()
