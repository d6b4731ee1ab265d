# SPDX-License-Identifier: MIT

"""What it takes to compile and link against the Mesa in a Meson build folder."""

import json
import shlex
from pathlib import Path


class MesaBuild:
    """`flags` and `libraries` are compiler arguments; `source` is the root of Mesa's tree."""

    def __init__(self, build):
        build = Path(build).resolve()
        commands = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
        nir = next(entry for entry in commands if entry["file"].endswith("/compiler/nir/nir.c"))
        words = shlex.split(nir["command"])

        self.source = (build / nir["file"]).resolve().parents[3]
        self.flags = [word for word in words if word.startswith(("-D", "-fsanitize"))]
        self.flags += [f"-I{build / word[2:]}" for word in words if word.startswith("-I")]

        generated = (build / nir["output"]).parents[4]
        archives = sorted(path for path in generated.rglob("*.a") if path.name != "libgtest.a")
        self.libraries = ["-Wl,--gc-sections", "-Wl,--start-group", *archives, "-Wl,--end-group",
                          "-lz", "-lm", "-pthread"]
