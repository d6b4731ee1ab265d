# SPDX-License-Identifier: MIT
"""Drawing mutants. Nothing here depends on what nircheck covers or finds."""

import collections
import difflib
import math
import random
import re
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

import harness
from mutants import operators

sys.path += [str(harness.ROOT / "passes/table/gen"), str(harness.ROOT / "fuzz/coverage")]
import relink  # noqa: E402
import graphics_rows  # noqa: E402
import rows  # noqa: E402


@dataclass
class Mutant:
    name: str  # of the pass
    unit: relink.Unit
    original: str
    edit: operators.Edit

    @property
    def line(self):
        return self.original.count("\n", 0, self.edit.start) + 1

    @property
    def id(self):
        """The same in every sample, so that a label can be used again."""
        column = self.edit.start - self.original.rfind("\n", 0, self.edit.start)
        code = zlib.crc32(f"{column} {self.edit.text}".encode()) & 0xfff
        return f"{self.name}-{self.line}-{self.edit.operator}-{code:03x}"

    @property
    def source(self):
        return operators.apply(self.original, self.edit)

    def diff(self, context=8):
        file = Path(self.unit.file).name
        return "".join(difflib.unified_diff(self.original.splitlines(True),
                                            self.source.splitlines(True), file, file, n=context))


def compute_passes(build):
    """Each pass of the table that is for compute, with its file, that file's text and its edits.
    A file that Mesa generates is left out."""
    names = set(re.findall(r"^nir_\w+", build.run(build.program, "list", "passes"), re.M))
    names -= {*rows.NOT_FOR_COMPUTE, *(row.name for row in graphics_rows.ROWS + rows.METADATA)}
    for unit in build.units:
        if "/libnir.a.p/" in unit.output and unit.file.startswith(".."):
            source = (build.folder / unit.file).read_text()
            if defined := names.intersection(re.findall(r"^(?:\w+ )?(\w+)\(", source, re.M)):
                by_pass = operators.edits_by_pass(source, defined, Path(unit.file).stem)
                yield from ((name, unit, source, edits) for name, edits in by_pass.items())


def draw(build, seed, only=None):
    """All mutants, in a random order. A pass weighs the square root of its number of edits, so that
    neither the few long passes nor the many short ones decide the figure. Its operators share that
    weight by the same rule. Each mutant gets its place by itself (Efraimidis and Spirakis), so a
    new pass in the table does not change the order of the others."""
    places = []
    for name, unit, source, edits in compute_passes(build):
        if only and name not in only:
            continue
        counts = collections.Counter(edit.operator for edit in edits)
        scale = math.sqrt(len(edits)) / (sum(map(math.sqrt, counts.values())) or 1)
        for edit in dict.fromkeys(edits):
            chance = random.Random(f"{seed} {name} {edit}")
            places.append((chance.expovariate(scale / math.sqrt(counts[edit.operator])),
                           Mutant(name, unit, source, edit)))
    return [mutant for _, mutant in sorted(places, key=lambda place: place[0])]
