# SPDX-License-Identifier: MIT
"""Does scripts/check-patch name and reduce each mistake, told nothing but the tree?

Usage: bench_check_patch.py --mesa DIR [--only TEXT] [--log DIR] FOLDER... [-- OPTION...]

DIR is a clean git tree of the pinned Mesa that has a build. Each FOLDER has sed scripts, as
tests/past-bugs does. Each script is applied to the tree in turn, and taken back afterwards. Its
header says what is expected: `# pass:` for a mistake, or else `# exit:` and perhaps
`# says:`. The options after `--` go to check-patch.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def cpu_seconds():
    return sum(os.times()[2:4])


def describe(finding):
    size = (f"{finding['instructions']} instructions" if finding.get("instructions_before")
            else "a rule")
    return f"{finding['check']} in {finding['pass']} ({finding.get('reducer_note', size)})"


def judge(header, done, output):
    """Whether that is as expected, and what happened."""
    if "exit" in header:
        return (done.returncode == int(header["exit"]) and header.get("says", "") in done.stdout,
                done.stdout.splitlines()[-1])
    report = output / "report.json"
    findings = json.loads(report.read_text())["findings"] if report.exists() else []
    named = [item for item in findings if item["pass"] == header["pass"]]
    reduced = [item for item in named if "reproducer" in item and "reducer_note" not in item]
    words = ", ".join(map(describe, reduced[:1] or findings))
    return done.returncode == 1 and bool(reduced), words or done.stdout.splitlines()[-1]


def attempt(script, args, options):
    header = dict(re.findall(r"^# (\w+): (.*)$", script.read_text(), re.M))
    path = args.mesa / header["file"]
    original = path.read_bytes()
    start, cpu = time.monotonic(), cpu_seconds()
    with tempfile.TemporaryDirectory() as folder:
        try:
            path.write_bytes(subprocess.check_output(["sed", "-f", script, path]))
            done = subprocess.run([ROOT / "scripts" / "check-patch", "--mesa", args.mesa,
                                   "--output", folder, *options, "HEAD"], text=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        finally:
            path.write_bytes(original)
        good, words = judge(header, done, Path(folder))
    if args.log:
        args.log.mkdir(exist_ok=True)
        (args.log / f"{script.stem}.txt").write_text(done.stdout)
    print(f"{'ok  ' if good else 'MISS'} {script.stem:34} {time.monotonic() - start:4.0f} s "
          f"{cpu_seconds() - cpu:4.0f} CPU s  {words}", flush=True)
    return good


def main():
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser()
    parser.add_argument("--mesa", type=Path)
    parser.add_argument("--only", default="", help="scripts whose name matches this expression")
    parser.add_argument("--log", type=Path, help="keep what check-patch prints here")
    parser.add_argument("folders", type=Path, nargs="*")
    args = parser.parse_args(words[:end])
    if not args.mesa or not args.folders:
        print("skipped: this edits a Mesa git tree, so give --mesa DIR and folders of scripts")
        return 77

    results = [attempt(script, args, words[end + 1:]) for folder in args.folders
               for script in sorted(folder.glob("*.sed")) if re.search(args.only, script.stem)]
    print(f"{sum(results)} of {len(results)} as expected")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
