# SPDX-License-Identifier: MIT

"""Usage: compiled_sources.py BUILD ROOT

Writes BUILD/lint/compile_commands.json, with one command for each of our own sources and none for
Mesa's or generated ones, and prints their names, each ending in a NUL."""

import json
import os
import sys
from pathlib import Path


def main() -> None:
    build, root = map(Path, sys.argv[1:])
    ours = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(os.path.normpath(build / entry["file"]))
        if not source.is_relative_to(build) and not source.is_relative_to(root / "subprojects"):
            ours[source] = entry
    (build / "lint").mkdir(exist_ok=True)
    (build / "lint" / "compile_commands.json").write_text(json.dumps(list(ours.values())))
    print(*ours, sep="\0", end="\0")


if __name__ == "__main__":
    main()
