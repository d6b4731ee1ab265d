# SPDX-License-Identifier: MIT
"""Generated cases through a short chain with every check on: at least 200 for each second of CPU
time, of which fewer than 5% are thrown away.

Usage: bench_fuzz_speed.py [RUNS]
"""

import re
import resource
import subprocess
import sys
import tempfile

import harness

CHAIN = "nir_opt_copy_prop,nir_opt_algebraic,nir_opt_constant_folding,nir_opt_dce"


def main():
    runs = int(sys.argv[1]) if sys.argv[1:] else 3000
    with tempfile.TemporaryDirectory() as folder:
        text = subprocess.run([harness.product(), "fuzz", "--sources", "generate", "--passes",
                               CHAIN, "--runs", str(runs), "--no-reduce", "-j", "1"],
                              cwd=folder, capture_output=True, text=True).stdout
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    rate = runs / (usage.ru_utime + usage.ru_stime)
    thrown = sum(map(int, re.search(r"(\d+) unusable, (\d+) undefined", text).groups())) / runs
    print(f"{rate:.0f} cases a CPU second (at least 200), {thrown:.1%} thrown away (under 5%)")
    return rate < 200 or thrown >= 0.05


if __name__ == "__main__":
    sys.exit(main())
