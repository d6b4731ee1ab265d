# SPDX-License-Identifier: MIT

"""Reads algebraic rules by running Mesa's own scripts, with the class that compiles rules replaced
by one that only collects them. So they are what this very Mesa matches, today's edits included.
"""

import argparse
import ast
import contextlib
import importlib
import io
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock


@dataclass
class Rule:
    pass_name: str
    transform: Any  # as the script gives it: (search, replace[, condition[, test status]])
    line: int


def use_tree(nir_dir: Path) -> Any:
    """Makes Mesa's modules importable, and returns nir_algebraic."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(nir_dir))
    return importlib.import_module("nir_algebraic")


def driver_scripts(nir_dir: Path) -> list[Path]:
    """Every script outside NIR's folder that makes an algebraic pass."""
    return sorted(path for path in nir_dir.parents[1].rglob("*.py")
                  if nir_dir not in path.parents and b"AlgebraicPass(" in path.read_bytes())


class NoteLines(ast.NodeTransformer):
    """Sends each tuple that might be a rule through note_line(), and the results of the script's
    own calls, which may be rules that a function has put together, through note_items().
    """

    def __init__(self) -> None:
        self.functions: set[str] = set()

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        self.functions.add(node.name)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        is_own = isinstance(node.func, ast.Name) and node.func.id in self.functions
        return self.wrap("note_items", node) if is_own else node

    @staticmethod
    def wrap(function: str, node: ast.expr) -> ast.AST:
        call = ast.Call(ast.Name(function, ast.Load()), [ast.Constant(node.lineno), node], [])
        return ast.copy_location(call, node)

    def visit_Tuple(self, node: ast.Tuple) -> ast.AST:
        self.generic_visit(node)
        may_be_rule = isinstance(node.ctx, ast.Load) and len(node.elts) > 1
        return self.wrap("note_line", node) if may_be_rule else node


def collect(nir_dir: Path, script: Path) -> list[Rule]:
    """The rules of all passes that the script makes, in order."""
    rules: list[Rule] = []
    lines: dict[int, tuple[int, Any]] = {}

    def note_line(line: int, value: tuple[Any, ...]) -> tuple[Any, ...]:
        copy = (*value,)  # Python shares constants that are equal
        lines[id(copy)] = (line, copy)
        return copy

    def note_items(line: int, value: Any) -> Any:
        for item in value if isinstance(value, list) else []:
            lines.setdefault(id(item), (line, item))
        return value

    def line_of(value: Any) -> int:
        if id(value) in lines or not isinstance(value, (tuple, list)):
            return lines.get(id(value), (0, None))[0]
        return next(filter(None, map(line_of, value)), 0)

    class Collector:
        def __init__(self, name: str, transforms: list[Any], *_: Any, **__: Any) -> None:
            rules.extend(Rule(name, transform, line_of(transform)) for transform in transforms)

        def render(self) -> str:
            return ""

    def parse_args(parser: argparse.ArgumentParser, *_: Any) -> argparse.Namespace:
        """Whatever else a script requires is where to write."""
        values = {action.dest: os.devnull if action.required else action.default
                  for action in parser._actions}
        return argparse.Namespace(**{**values, "import_path": str(nir_dir)})

    tree = NoteLines().visit(ast.parse(script.read_bytes(), str(script)))
    code = compile(ast.fix_missing_locations(tree), str(script), "exec")
    with mock.patch.object(use_tree(nir_dir), "AlgebraicPass", Collector), \
            mock.patch.object(argparse.ArgumentParser, "parse_args", parse_args), \
            contextlib.redirect_stdout(io.StringIO()):
        exec(code, {"__name__": "__main__", "__file__": str(script), "note_line": note_line,
                    "note_items": note_items})
    return rules
