# SPDX-License-Identifier: MIT

"""The corpus finds each bug in tests/past-bugs/, as the kind of fault and in the pass that the
script's header names. To be quick, each is given only kernels that are known to show it."""

import harness

SCRIPTS = harness.ROOT / "tests" / "past-bugs"

# For each bug: the target, a file of the corpus, and any other options.
WITNESSES = {
    "convert-narrow-find-msb": ("generic", "convert/int_to_half.cl"),
    "dead-write-before-read": ("generic", "atomics/reuse_counter.cl"),
    "deref-aggregate-bitcast": ("generic", "structs/reinterpret.cl"),
    "explicit-io-stale-metadata": ("generic", "generic/chosen.cl"),
    "explicit-types-variable-alignment": ("generic", "local/aligned_bytes.cl"),
    "int64-mul-high": ("generic", "int64/wide_multiply.cl"),
    "int64-shift-count": ("generic", "int64/shifts.cl"),
    "memcpy-chunk-order": ("generic", "copies/padded.cl"),
    "opt-if-endless-split": ("generic", "control/trap_loop.cl", "--timeout", 2),
    "r600-missing-component-index": ("r600", "int64/accumulate.cl"),
    "r600-split-align-offset": ("r600", "io/long4_arg.cl", "--arg-align", "natural"),
    "rhadd-folding": ("generic", "builtins/folded.cl"),
    "shrink-stores-illegal-width": ("generic", "io/partial_vectors.cl"),
    "shrink-vectors-silent-change": ("generic", "floats/partly_used.cl"),
}


class PastBugs(harness.TestCase):
    def test_every_script_has_a_witness(self):
        self.assertEqual({script.stem for script in SCRIPTS.glob("*.sed")}, set(WITNESSES))

    def check(self, bug):
        target, kernel, *options = WITNESSES[bug]
        self.require_target(target)
        header = harness.bug_header(SCRIPTS / f"{bug}.sed")
        command = ["run", "-j", 1, "--target", target, harness.KERNELS / kernel, *options]

        buggy = self.nircheck(*command, "--output", "buggy", program=harness.with_bug(bug),
                              status=1)
        known = {finding["signature"] for finding in self.nircheck(*command).findings}
        new = {(finding["check"], finding["pass"]) for finding in buggy.findings
               if finding["signature"] not in known}
        self.assertIn((header["kind"], header["pass"]), new, buggy)
        self.assertEqual({name for _, name in new}, {header["pass"]}, buggy)


for name in WITNESSES:
    setattr(PastBugs, "test_" + name.replace("-", "_"), lambda self, bug=name: self.check(bug))

if __name__ == "__main__":
    harness.main()
