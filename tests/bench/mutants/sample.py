# SPDX-License-Identifier: MIT
"""Drawing mutants. Nothing here depends on what nircheck covers or finds."""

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
    """Each pass of the table that is for compute, with its file and its text. A file that Mesa
    generates is left out."""
    names = set(re.findall(r"^nir_\w+", build.run(build.program, "list", "passes"), re.M))
    names -= set(rows.GRAPHICS_ONLY + rows.NOT_FOR_COMPUTE)
    for unit in build.units:
        if "/libnir.a.p/" in unit.output and unit.file.startswith(".."):
            source = (build.folder / unit.file).read_text()
            for name in names.intersection(re.findall(r"^(?:\w+ )?(\w+)\(", source, re.M)):
                yield name, unit, source


def draw(build, seed, only=None):
    """Mutants without repeats. A pass is drawn by the square root of how many edits it has, so that
    neither the few long passes nor the many short ones decide the figure. Then comes one of its
    edits, by the same rule for operators."""
    pools = {}
    for name, unit, source in sorted(compute_passes(build), key=lambda row: row[0]):
        if not only or name in only:
            pools[name] = [Mutant(name, unit, source, edit)
                           for edit in operators.edits_of(source, name)]

    chance = random.Random(seed)

    def one_of(groups):
        return chance.choices(groups, [math.sqrt(len(group)) for group in groups])[0]

    while any(pools.values()):
        pool = one_of(list(pools.values()))
        kinds = sorted({mutant.edit.operator for mutant in pool})
        mutant = chance.choice(one_of([[m for m in pool if m.edit.operator == k] for k in kinds]))
        pool.remove(mutant)
        yield mutant
