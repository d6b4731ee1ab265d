# SPDX-License-Identifier: MIT

"""The source's folders include one another in one direction, and none is a heap."""

import os
import re
from pathlib import Path

import harness

ORDER = ("support ir hooks corpus passes interp prove validate runner report reducer fuzz "
         "cli").split()
MAY_USE = {folder: set(ORDER[:i + 1]) for i, folder in enumerate(ORDER)}
MAY_USE["interp"] = {"support", "ir", "interp"}
MAY_USE["prove"] -= {"hooks", "corpus", "passes"}
MAY_USE["validate"] -= {"corpus", "passes"}
MOST_FILES = 25

# Generators write includes too, so one need not start its line.
INCLUDE = re.compile(r'#\s*include\s*\\?["<]([^">\\]+)')


def source_folders(root):
    """Each folder of source, at any depth, with its files."""
    for top in ORDER:
        for name, _, files in os.walk(root / top):
            folder = Path(name).relative_to(root)
            if folder.parts[:2] != ("corpus", "kernels") and folder.name != "__pycache__":
                yield folder, files


def wrong_includes(root):
    wrong = []
    for folder, files in source_folders(root):
        for file in files:
            for header in INCLUDE.findall((root / folder / file).read_text(errors="replace")):
                path = os.path.normpath(folder / header if header.startswith(".") else header)
                if path.split("/")[0] in set(ORDER) - MAY_USE[folder.parts[0]]:
                    wrong.append(f"{folder / file}: {header}")
    return sorted(wrong)


def heaps(root):
    return [f"{folder}: {len(files)} files" for folder, files in source_folders(root)
            if len(files) > MOST_FILES]


class Layout(harness.TestCase):
    def test_includes_follow_the_order_of_folders(self):
        self.assertEqual(wrong_includes(harness.ROOT), [])

    def test_no_folder_has_too_many_files(self):
        self.assertEqual(heaps(harness.ROOT), [])

    def test_every_library_has_a_place_in_the_order(self):
        built = {path.parent.name for path in harness.ROOT.glob("*/meson.build")}
        self.assertEqual(built - {"data", "tests"}, set(ORDER))

    def test_a_wrong_include_is_seen(self):
        wrong = ["hooks/a.c: passes/target.h", "interp/alu/a.h: hooks/steps.h",
                 "ir/text/a.c: ../../cli/options.h", "support/a.cpp: ir/text.h",
                 "validate/a.c: corpus/module.h", "validate/b.c: passes/pipeline.h"]
        right = ["cli/a.c: fuzz/job.h", "validate/c.c: interp/run.h", "ir/b.c: util/set.h"]
        for line in wrong + right:
            file, header = line.split(": ")
            self.write(file, f'#include <stdio.h>\n#include "{header}"\n')
        self.assertEqual(wrong_includes(self.tmp), wrong)

    def test_a_heap_is_seen(self):
        for i in range(MOST_FILES):
            self.write(f"ir/{i}.c", "")
            self.write(f"ir/text/{i}.c", "")
        self.write("ir/text/one_more.h", "")
        self.assertEqual(heaps(self.tmp), ["ir/text: 26 files"])


if __name__ == "__main__":
    harness.main()
