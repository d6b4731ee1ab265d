# SPDX-License-Identifier: MIT
"""What the benchmarks share that put mistakes in the passes of a whole driver."""

import random
import re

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


def summary(outcomes):
    return (f"{outcomes.count('caught')} of {len(outcomes) - outcomes.count('not run')} are blamed "
            f"on their step, and {outcomes.count('misplaced')} on another")
