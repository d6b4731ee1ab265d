# SPDX-License-Identifier: MIT
"""What the benchmarks share that put mistakes in the passes of a whole driver."""

import json
import random
import re
from pathlib import Path

from bench_mutants import LABELS, read_labels, why_no_mutant
from mutants import operators, sample


def has_target(build, name):
    return re.search(rf"^{name} (?!.*not built)", build.run(build.program, "list", "targets"), re.M)


def draw(build, files, names, seed):
    """Mutants, each once: one of the named passes that the `files` define, then one of its edits.
    `files` is a regular expression."""
    found = {}
    for unit in build.units:
        if re.search(files, unit.file):
            source = (build.folder / unit.file).read_text()
            defined = names.intersection(re.findall(r"^(?:\w+ )?(\w+)\(", source, re.M))
            for name, edits in operators.edits_by_pass(source, defined).items():
                found[name] = [sample.Mutant(name, unit, source, edit) for edit in edits]
    passes = sorted(name for name, mutants in found.items() if mutants)
    chance, drawn = random.Random(seed), set()
    total = len({mutant.id for name in passes for mutant in found[name]})
    while len(drawn) < total:
        mutant = chance.choice(found[chance.choice(passes)])
        if mutant.id not in drawn:
            drawn.add(mutant.id)
            yield mutant


def add_arguments(parser, count, folder):
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=count)
    parser.add_argument("-j", default="2")
    parser.add_argument("--folder", type=Path, default=folder)
    parser.add_argument("--list", action="store_true")
    parser.add_argument("--only", action="append")


def outcome_of(build, mutant, search, args):
    """A result is kept until the product changes, so that a new label costs no second search."""
    path = args.folder / f"{mutant.id}.json"
    if path.exists() and path.stat().st_mtime > build.program.stat().st_mtime:
        return json.loads(path.read_text())
    if why := why_no_mutant(build, mutant, args.folder):
        result = "no mutant", why
    elif args.list or (args.only and mutant.id not in args.only):
        return "not run", ""
    else:
        build.link({mutant.unit.output: args.folder / "kept.o"}, args.folder / "nircheck")
        result = search(mutant, args.folder / "nircheck")
    path.write_text(json.dumps(result))
    return result


def measure(build, mutants, search, args):
    """`search` takes a mutant and its program, and gives an outcome and a note. One that is
    labelled harmless, and that has no finding, is replaced by the next."""
    labels = read_labels(LABELS)
    drawn, counted = [], []
    while len(counted) < args.count:
        mutant = next(mutants)
        (args.folder / f"{mutant.id}.diff").write_text(mutant.diff())
        outcome, note = outcome_of(build, mutant, search, args)
        if outcome == "no mutant":
            continue
        if outcome in ("survived", "not run") and labels.get(mutant.id) == "harmless":
            outcome = "harmless"
        else:
            counted.append(outcome)
        drawn.append(outcome)
        print(f"{mutant.id:64} {outcome:10} {note}".rstrip(), flush=True)

    print(f"{counted.count('caught')} of {len(counted) - counted.count('not run')} are blamed on "
          f"their step, and {counted.count('misplaced')} on another")
    print(f"{drawn.count('harmless')} were replaced; of the first {args.count} drawn, "
          f"{drawn[:args.count].count('caught')} are blamed on their step")
