# SPDX-License-Identifier: MIT

"""Reads what the table is made from: Mesa's headers and library, and our adapters."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path


def without_comments(text: str) -> str:
    return re.sub(r"/\*.*?\*/|//[^\n]*", " ", text, flags=re.S)


def identifiers(text: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w*", without_comments(text)))


class Mesa:
    """NIR's declarations, and which of them its library defines."""

    def __init__(self, nir_h: Path, library: Path) -> None:
        headers = [nir_h, nir_h.with_name("nir_shader_compiler_options.h"),
                   nir_h.with_name("nir_range_analysis.h"), nir_h.with_name("nir_xfb_info.h")]
        self.text = without_comments("".join(
            path.read_text(encoding="utf-8") for path in headers if path.exists()))
        symbols = subprocess.run(["nm", "--defined-only", "--extern-only", str(library)],
                                 check=True, capture_output=True, text=True).stdout
        self.functions = set(re.findall(r" [TW] (\w+)$", symbols, re.M)) & identifiers(self.text)

    def shader_only_passes(self) -> dict[str, str]:
        """The return type of each function that takes a shader and nothing else."""
        pattern = r"\b(bool|void)\s+(\w+)\s*\(\s*(?:struct\s+)?nir_shader\s*\*\s*\w*\s*\)\s*;"
        return {name: returns for returns, name in re.findall(pattern, self.text)
                if name in self.functions}

    def constants(self, c_type: str) -> list[str]:
        pattern = (rf"{c_type}\s*\{{([^{{}}]*)\}}" if c_type.startswith("enum ")
                   else rf"\{{([^{{}}]*)\}}\s*{c_type}\s*;")
        body = re.search(pattern, self.text)
        return re.findall(r"(?:^|,)\s*(\w+)", body[1]) if body else []

    def has_field(self, c_type: str, field: str) -> bool:
        """Of a struct that is defined in another header, any mention of the name counts."""
        body = re.search(rf"\{{([^{{}}]*)\}}\s*{c_type}\s*;", self.text)
        return re.search(rf"\b{field}\b", body[1] if body else self.text) is not None

    def compiler_options(self) -> list[tuple[str, str]]:
        """The type and name of each plain field of nir_shader_compiler_options."""
        body = re.search(r"struct nir_shader_compiler_options \{(.*?)^\}", self.text, re.S | re.M)
        return re.findall(r"^\s*(\w+) (\w+);", body[1], re.M) if body else []


@dataclass
class Definition:
    """A function or struct, with the comment above it."""

    text: str
    path: Path
    line: int


class Adapters:
    """Top-level definitions by name. One in a later file replaces its namesake."""

    DEFINITION = re.compile(r"^(?:/\*[^\n]*\n(?: \*[^\n]*\n)*)?"
                            r"(?:static [^\n]*\n(\w+)\(|struct (\w+) \{).*?^\};?\n", re.S | re.M)

    OPTIONAL_FIELD = re.compile(r"(\w+)(?:\.|->)(\w+) = ([^;]*); +/\* (?:newer|older) Mesa \*/")

    def __init__(self, paths: list[Path], mesa: Mesa) -> None:
        def if_present(match: re.Match[str]) -> str:
            name, field, value = match.groups()
            c_type = re.findall(rf"(nir_\w+) \*?{name}\b", match.string[:match.start()])[-1]
            return match[0] if mesa.has_field(c_type, field) else f"(void)({value});"

        self.definitions: dict[str, Definition] = {}
        for path in paths:
            text = self.OPTIONAL_FIELD.sub(if_present, path.read_text(encoding="utf-8"))
            for match in self.DEFINITION.finditer(text):
                line = text.count("\n", 0, match.start()) + 1
                self.definitions[match[1] or match[2]] = Definition(match[0], path, line)

    def closure(self, name: str) -> list[str]:
        """What `name` needs, in an order that compiles and ends with itself."""
        if name not in self.definitions:
            return []
        used = identifiers(self.definitions[name].text) - {name}
        needs = [n for other in self.definitions if other in used for n in self.closure(other)]
        return list(dict.fromkeys(needs + [name]))
