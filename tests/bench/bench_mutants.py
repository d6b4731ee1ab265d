# SPDX-License-Identifier: MIT
"""Of mechanical mistakes in Mesa's compute passes, how many do the corpus and a minute of
`fuzz --focus` blame on their pass? At least 85% of those that are not harmless.

Usage: bench_mutants.py [--seed N] [--count N] [--time SECONDS] [-j N] [--target NAME]...
                        [--no-corpus] [--folder DIR] [--labels FILE] [--list] [--retry]
                        [--skip-missed] [PASS...]

The time is CPU time, for each job.
Each mutant's diff and result are kept in the folder, and the same command goes on from there.
--list only writes the diffs, so that they can be labelled before anything runs. --retry runs the
survivors again; a longer --time, or a further target for the corpus, gives them only the rest.
--skip-missed counts a mutant that is labelled so as missed, without a run.
docs/building.md has the method and the form of the labels.
"""

import argparse
import collections
import json
import os
import re
import sys
from pathlib import Path

import harness
from mutants import sample, trial
from mutants.sample import relink

LABELS = Path(__file__).with_name("mutants") / "labels.txt"
# Labels that take a mutant out of the figure. Any other survivor counts as missed.
EXCUSED = ("harmless", "not-checked")


def read_labels(path):
    labels = {}
    for line in path.read_text().splitlines():
        if line.strip() and not line.startswith("#"):
            name, label, *reason = line.split(None, 2)
            if label not in (*EXCUSED, "missed") or not reason:
                sys.exit(f"{path}: not a mutant, a label and a reason: {line}")
            labels[name] = label
    return labels


def compile_code(build, mutant, source, folder):
    """Returns the object, without what only tells of lines."""
    path = folder / Path(mutant.unit.file).name
    path.write_text(f'#line 1 "{mutant.unit.file}"\n{source}')
    build.compile(mutant.unit, folder / "mutant.o", path)
    build.run("objcopy", "--strip-debug", folder / "mutant.o", folder / "code.o")
    return (folder / "code.o").read_bytes()


def why_no_mutant(build, mutant, folder):
    try:
        code = compile_code(build, mutant, mutant.source, folder)
    except relink.Failure:
        return "does not compile"
    (folder / "mutant.o").replace(folder / "kept.o")
    return "same code" if code == compile_code(build, mutant, mutant.original, folder) else None


def targets_left(args, earlier):
    return [target for target in args.target if target not in earlier.get("targets", [])]


def run_mutant(build, mutant, args, earlier):
    """`earlier` is the result of a shorter run that it has survived, or is empty."""
    folder = args.folder / "work"
    folder.mkdir(exist_ok=True)
    if why := why_no_mutant(build, mutant, folder):
        return {"outcome": "skipped", "why": why}

    program = folder / "nircheck"
    build.link({mutant.unit.output: folder / "kept.o"}, program)
    relink.write_table(build, [folder / "kept.o"], mutant.name, program,
                       program.with_suffix(".blocks"))
    survey = trial.survey_corpus(args.folder, targets_left(args, earlier))
    start = trial.cpu_seconds()
    callees = re.findall(r"\bNIR_(?:LOOP_)?PASS\w*\(.*?\b(nir_\w+)", mutant.original)
    attempt = trial.Trial(program, mutant.name, folder, args.j,
                          earlier.get("last_seed", args.seed * 1000), callees,
                          lambda: relink.find_copy(build, mutant.name))
    attempt.known.update(earlier.get("also_in_mesa", []))
    caught = attempt.search(args.time, survey, earlier.get("time", 0))
    line_ran = mutant.line in attempt.lines_run if mutant.line in attempt.lines else None
    return {"outcome": "caught" if caught else "survived", **(caught or {}),
            "time": max(args.time, earlier.get("time", 0)), "last_seed": attempt.seed,
            "targets": sorted({*args.target, *earlier.get("targets", [])}),
            "cpu_seconds": round(earlier.get("cpu_seconds", 0) + trial.cpu_seconds() - start, 1),
            "fuzzed_cases": earlier.get("fuzzed_cases", 0) + attempt.cases,
            "line_ran": earlier.get("line_ran") or line_ran,
            "also_in_mesa": sorted(attempt.known)}


def unrun_labels(args):
    return (*EXCUSED, "missed") if args.skip_missed else EXCUSED


def result_of(build, mutant, label, args):
    (args.folder / f"{mutant.id}.diff").write_text(mutant.diff())
    path = args.folder / f"{mutant.id}.json"
    result = json.loads(path.read_text()) if path.exists() else {"outcome": "not run"}
    survived = result["outcome"] == "survived"
    goes_on = survived and not args.retry and (result["time"] < args.time or
                                               targets_left(args, result))
    due = result["outcome"] == "not run" or survived and args.retry or goes_on
    if due and not args.list and label not in unrun_labels(args):
        result = run_mutant(build, mutant, args, result if goes_on else {})
        path.with_suffix(".new").write_text(json.dumps(result, indent=1))
        path.with_suffix(".new").replace(path)
    return result


def parse_arguments(build):
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--time", type=float, default=60)
    parser.add_argument("-j", default="2")
    parser.add_argument("--target", action="append")
    parser.add_argument("--no-corpus", action="store_true")
    parser.add_argument("--folder", type=Path, default=build.folder / "mutants")
    parser.add_argument("--labels", type=Path, default=LABELS)
    parser.add_argument("--list", action="store_true")
    parser.add_argument("--retry", action="store_true")
    parser.add_argument("--skip-missed", action="store_true")
    parser.add_argument("passes", nargs="*")
    args = parser.parse_args()
    args.folder = args.folder.resolve()
    listed = build.run(build.program, "list", "targets").splitlines()
    args.target = args.target or [line.split()[0] for line in listed
                                  if line[:1].isalpha() and "not built" not in line]
    args.target = [] if args.no_corpus else args.target
    return args


def main():
    build = relink.Build(Path(os.environ["NIRCHECK_BUILD"]).absolute(), harness.product())
    args = parse_arguments(build)
    args.folder.mkdir(parents=True, exist_ok=True)
    labels = read_labels(args.labels)

    counts, passes = collections.Counter(), set()
    for mutant in sample.draw(build, args.seed, args.passes):
        label = labels.get(mutant.id)
        result = result_of(build, mutant, label, args)
        outcome = result["outcome"]
        if outcome in ("survived", "not run") and label:
            outcome = label if outcome == "survived" or label in unrun_labels(args) else outcome
        note = {"caught": f"by {result.get('by')}: {result.get('signature')}",
                "skipped": result.get("why"),
                "survived": "its line never ran" if result.get("line_ran") is False else "",
                "not run": "labelled without a run" if outcome == label else ""}[result["outcome"]]
        print(f"{mutant.id:64} {outcome:11} {note}".rstrip(), flush=True)
        if outcome != "skipped":
            counts[outcome] += 1
            passes.add(mutant.name)
        if sum(counts.values()) == args.count:
            break

    print(f"{sum(counts.values())} mutants of {len(passes)} passes:",
          ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))
    harmful = counts["caught"] + counts["missed"] + counts["survived"]
    if harmful:
        print(f"caught {counts['caught']} of the {harmful} that no label excuses: "
              f"{counts['caught'] / harmful:.0%} (at least 85%)")
    return not args.list and counts["caught"] < 0.85 * harmful


if __name__ == "__main__":
    sys.exit(main())
