# SPDX-License-Identifier: MIT
"""What the tests of reports, baselines and shards share: three kernels and ways to run them."""

import csv
import json

import harness

KERNELS = """
kernel void a_plain(global uint *p) { p[0] = p[1] + p[2]; }
kernel void b_and(global uint *p) { p[0] = p[1] & p[2]; }
kernel void c_xor(global uint *p) { p[0] = p[1] ^ p[2]; }
"""
PLAIN, AND, XOR = (f"generic/k.cl/{name}" for name in ("a_plain", "b_and", "c_xor"))

REPORTS = ["failures.csv", "index.html", "junit.xml", "report.json", "results.csv"]
ODD_NAMES = ['a,b', 'say "x"', "<b>&amp;'", "ядро 内核", "tab\tbell\a\x1b[1m", "two\nlines",
             "# Fail,Pass"]


def results_csv(folder):
    with open(folder / "results.csv", newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def timeless(folder):
    report = json.loads((folder / "report.json").read_text(encoding="utf-8"))
    del report["seconds"]
    return report


def members_of(old, new):
    """`new` without the members, at any depth, that `old` lacks."""
    if isinstance(old, dict):
        return {key: members_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and len(old) == len(new):
        return [members_of(*pair) for pair in zip(old, new)]
    return new


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def files_in(folder):
    return sorted(str(p.relative_to(folder)) for p in folder.rglob("*") if p.name != ".nircheck")


class TestCase(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.write("in/k.cl", KERNELS)

    def arguments(self, passes, *options):
        return ["run", "in", "--passes", passes, "--checks", "invalid-ir", "-j", 1, *options]

    def chain(self, passes, *options, status):
        """Runs the folder `in` through passes of tests/faults/. Later options win."""
        return self.nircheck(*self.arguments(passes, *options), status=status,
                             program=harness.faulty())

    def add_copies(self, names):
        """Adds a kernel with an ixor under each name. Returns the names of the cases."""
        for name in names:
            self.write(f"in/{name}.cl", KERNELS.splitlines()[3])
        return [f"generic/{name}.cl/c_xor" for name in names]
