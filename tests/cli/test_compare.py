# SPDX-License-Identifier: MIT

"""What `compare` takes and what it refuses. Its verdicts are tested in tests/refinement/."""

import harness

KERNEL = "kernel void k(global ulong *out, uint n) { out[get_global_id(0)] = n ^ 5; }"
STORE = "%zero = load_const (0)\n%slot = load_const ({})\n@store_ssbo (%zero, %slot, %zero)\n"
HEADER = "# nircheck shader 1\n# bindings:\n#   map address_bits=64\n#   arg 0 global size=4\n"
BOUND = HEADER + "#   bind arg 0 to ssbo\n"
REPRODUCER = harness.DATA / "reducer" / "version-1-carrier.nir"


class Compare(harness.TestCase):
    def test_what_opt_writes_at_either_end_of_a_pipeline(self):
        self.write("k.cl", KERNEL)
        self.nircheck("opt", "k.cl", "--stop-after", "nir_lower_vars_to_ssa", "-o", "a.nir",
                      status=0)
        self.nircheck("opt", "k.cl", "-o", "b.nir", status=0)
        run = self.nircheck("compare", "a.nir", "b.nir", status=0)
        self.assertEqual(run.stdout, "EQUAL a.nir => b.nir\n")

        self.write("c.nir", (self.tmp / "b.nir").read_text().replace("ixor", "ior"))
        outputs = {self.nircheck("compare", "a.nir", "c.nir", "--seed", seed, status=1).stdout
                   for seed in (1, 1, 2)}
        self.assertEqual(len(outputs), 2, outputs)
        self.assertIn("FAIL miscompile  compare#1   a.nir => c.nir", outputs.pop())

    def test_a_reproducer_lends_its_bindings_and_launch(self):
        lines = REPRODUCER.read_text().replace("ixor", "ior").splitlines(keepends=True)
        bare = self.write("b.nir", "".join(line for line in lines if line[0] != "#"))
        for files in ((REPRODUCER, bare), (bare, REPRODUCER)):
            run = self.nircheck("compare", "--no-invent", *files, status=1)
            self.assertIn("out (4 bytes) = 0\n", run.stdout)

    def test_bad_input(self):
        good = STORE.format(0)
        for a, b, error in [
                (good, "%x = frobnicate %y", r"b\.nir:1:\d+: "),
                (good, good.replace("%zero)", "%zero) (align_mul=3)"), r"b\.nir:.* invalid NIR"),
                ("# nircheck shader 9\n" + good, good, r"a\.nir:1: .*version 9"),
                (good, STORE.format(1), "do not fit: b.nir uses a resource that a.nir lacks"),
                (BOUND + good, BOUND + "#   arg 1 value size=4\n" + good,
                 "do not fit: a.nir has 1 argument .* b.nir has 2"),
                (BOUND + good, BOUND.replace("global", "constant") + good,
                 "do not fit: argument 0"),
                (BOUND + "# launch:\n#   grid dimensions=1\n" + good, good,
                 "a.nir: the launch does not fit")]:
            with self.subTest(error):
                self.write("a.nir", a)
                self.write("b.nir", b)
                run = self.nircheck("compare", "a.nir", "b.nir", status=2)
                self.assertRegex(run.stderr, error)
                self.assertEqual(run.stdout, "")

    def test_wrong_usage(self):
        self.write("a.nir", STORE.format(0))
        for arguments, named in [("a.nir", "two files"), ("a.nir absent.nir", "absent.nir"),
                                 ("a.nir a.nir --passes nir_opt_dce", "passes")]:
            with self.subTest(arguments):
                self.assertIn(named, self.nircheck("compare", *arguments.split(), status=2).stderr)


if __name__ == "__main__":
    harness.main()
