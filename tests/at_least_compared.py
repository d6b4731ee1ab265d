# SPDX-License-Identifier: MIT

"""Usage: at_least_compared.py PERCENT ARGUMENT...

Runs nircheck, and also fails if it compares a smaller share of the steps that changed a shader: to
an interpreter that has gone blind, every case passes."""

import sys

import harness

if __name__ == "__main__":
    floor = int(sys.argv[1])
    run = harness.TestCase().nircheck(*sys.argv[2:], cwd=".")
    sys.stdout.write(run.stdout)
    sys.stderr.write(run.stderr)
    compared, changed = (sum(case[count] for case in run.cases.values())
                         for count in ("compared", "changed"))
    if not changed or 100 * compared < floor * changed:
        sys.exit(f"{compared} of {changed} steps were compared, which is below {floor}%")
    sys.exit(run.status)
