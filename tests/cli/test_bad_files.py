# SPDX-License-Identifier: MIT
"""Files that are damaged or past a limit, given to the real program under a cap on time and
memory. The main process must answer, and never die."""

import random
import resource
import subprocess

import harness

NIR = "%a = load_const (8)\n64 %p = load_const (0x1000)\n@store_global (%a, %p)\n"
QUICK = ["--passes", "", "--checks", "invalid-ir"]
MANIFEST = """<corpus version="1">
  <files match="*.cl"><define name="VALUE" value="1"/></files>
</corpus>
"""
HEADER = """[config]
program_source_file: k.inc
kernel_name: k
[test]
name: one
global_size: 2 0 0
arg_in: 1 float2 1.5 -inf
arg_out: 0 buffer int[4] repeat 1 2 tolerance 1
"""
CHAIN = """# a comment
options(lower_fsat,lower_int64_options=imul64+shift64)
try(loop(nir_opt_dce,nir_opt_peephole_select(limit=8,indirect_load_ok=false)))
"""
BASELINE = """# why
generic/a.nir/main,Fail,alignment-a_pass-load_ubo
"generic/b,c.nir/main",Crash
*,Timeout,hang-a_pass-loop
"""


def corrupt(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at, size = rng.randrange(len(data) + 1), rng.choice([1, 1, 4, 4, 30])
        source = rng.randrange(len(data) + 1)
        data[at:at + rng.choice([0, size, size, size, len(data)])] = rng.choice([
            b"", rng.randbytes(size), b"\xff" * size, bytes(size), b"9" * size, b"(" * size,
            data[source:source + size]])
    return bytes(data)


class Capped(harness.TestCase):
    def capped(self, *args, seconds):
        slowed = harness.is_instrumented()

        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (seconds * (50 if slowed else 1),) * 2)
            if not slowed:
                resource.setrlimit(resource.RLIMIT_DATA, (1 << 30,) * 2)

        done = subprocess.run(self.command(*args), cwd=self.tmp, capture_output=True,
                              encoding="utf-8", errors="replace", preexec_fn=cap)
        run = harness.Run(done, self.tmp / "nircheck-out")
        self.assertIn(run.status, (0, 1, 2), str(run)[-3000:])
        self.assertNotIn("nircheck failed", run.stderr)
        return run


class Corruptions(Capped):
    """10,000 in all."""

    def copies(self, count, *originals):
        rng = random.Random(1)
        count //= 20 if harness.is_instrumented() else 1
        return (corrupt(rng, rng.choice(originals)) for _ in range(count))

    def run_all(self, pattern, copies):
        for i, data in enumerate(copies):
            self.write(f"in/{pattern.format(i)}", data)
        run = self.capped("run", "in", *QUICK, seconds=120)
        self.assertLessEqual({"Pass", "BadInput"}, set(run.statuses.values()))
        for case in run.cases.values():
            self.assertTrue(case["status"] != "BadInput" or "in/" in case["reason"], case)

    def test_spirv(self):
        subprocess.run(["glslangValidator", "-V", "-o", self.tmp / "good.spv", "--quiet",
                        harness.KERNELS / "vulkan" / "shared" / "reduction.comp"], check=True)
        self.run_all("{}.spv", self.copies(3000, (self.tmp / "good.spv").read_bytes()))

    def test_nir_text_and_reproducers(self):
        paths = sorted([*(harness.DATA / "text").glob("*.nir"),
                        *(harness.DATA / "findings").glob("*.nir")])
        self.run_all("{}.nir", self.copies(4000, *(path.read_bytes() for path in paths)))

    def test_a_block_that_has_no_layout(self):
        self.write("a.nir", "shader: MESA_SHADER_VERTEX\ninterface B { vec4 v; mat2 m; }\n"
                   "decl_var ubo B b (interface_type=B)\n%b = deref_var &b\n")
        run = self.capped("run", "a.nir", "--passes", "", "--no-front-end", "--checks",
                          "invalid-ir", seconds=10)
        self.assertEqual(set(run.statuses.values()), {"Pass"})

    def test_manifests(self):
        manifests = list(self.copies(1000, MANIFEST.encode())) + [MANIFEST]
        for i in range(len(manifests)):
            self.write(f"in/{i}/{i}.nir", NIR)
        self.run_all("{}/corpus.xml", manifests)

    def test_headers(self):
        self.write("in/k.inc", "kernel void k(global int *p, float2 f) { p[0] = f.x; }")
        self.run_all("{}.program_test", [*self.copies(1000, HEADER.encode()), HEADER])

    def run_each(self, option, copies):
        self.write("a.nir", NIR)
        statuses = set()
        for data in copies:
            self.write("given", data)
            statuses.add(self.capped("run", "a.nir", "-j", 1, *QUICK, *option, seconds=10).status)
        self.assertLessEqual({0, 2}, statuses)

    def test_chains(self):
        self.run_each(["--passes", "@given"], self.copies(500, CHAIN.encode()))

    def test_baselines(self):
        self.run_each(["--baseline", "given"], self.copies(500, BASELINE.encode()))


class Limits(Capped):
    def refused(self, limit, *args):
        run = self.capped("run", *args, seconds=5)
        self.assertEqual(run.status, 2, run)
        self.assertRegex(run.text, limit)

    def test_the_size_of_a_file(self):
        for name, limit in ("big.spv", "256 MiB"), ("big.nir", "256 MiB"):
            with self.subTest(name), open(self.write(name, b"\x03\x02\x23\x07"), "ab") as file:
                file.truncate(8 << 30)
                self.refused(f"{name}.*{limit}", name, *QUICK)

    def test_nesting(self):
        self.write("deep.nir", NIR + "1 %c = load_const (true)\n" + "if %c {\n" * 200000)
        self.refused("deep.nir.*nest", "deep.nir", *QUICK)
        self.write("in/a.nir", NIR)
        self.write("in/corpus.xml", '<corpus version="1">' + "<files>" * 200000)
        self.refused("corpus.xml", "in", *QUICK)

    def test_chains(self):
        self.write("a.nir", NIR)
        for text, limit in (("loop(" * 100000, "16"), ("nir_opt_dce," * 20000, "10,?000"),
                            ("#" * (2 << 20), "1 MiB|1048576")):
            with self.subTest(limit):
                self.refused(limit, "a.nir", "--passes", f"@{self.write('chain', text)}")

    def test_a_regular_expression(self):
        self.refused("--filter", self.write("a.nir", NIR), "--filter", "((a{999}){999}){999}")


if __name__ == "__main__":
    harness.main()
