# SPDX-License-Identifier: MIT

"""What rows.py and preconditions.py say about a pass. These mirror passes/table/table.h."""

import re
from dataclasses import dataclass, field


@dataclass
class Param:
    """An argument in a chain. `symbols` maps each name that it takes to a C expression."""

    name: str
    kind: str
    initial: list[str]
    maximum: int = 0
    symbols: dict[str, str] = field(default_factory=dict)
    c_type: str = ""
    prefix: str = ""  # if set, the symbols are the constants of `c_type` without this prefix
    omit: str = ""  # a regular expression for constants to leave out
    fixed: bool = False
    fuzzed_on: bool = False


@dataclass
class Row:
    """`phase` names an nc_phase without its prefix. A Mesa whose nir.h lacks the text `needs`
    declares the pass otherwise, and gets no row. `stages` names those that drivers call it on, if
    not all. A pass that `links` takes a producer and a consumer. A `silent` one does not tell of
    its progress, so its adapter assumes some.

    With `specified`, passes/table/specifications/ says what it must make of a shader: "results" if
    it may change those, "more" if it only defines more of them, and "effect" if what it does must
    be observed. With `followed`, passes/table/follow.h brings the interface up to date.
    """

    name: str
    params: list[Param] = field(default_factory=list)
    phase: str = "any"
    needs: str = ""
    stages: str = ""
    links: bool = False
    silent: bool = False
    applies_state: bool = False
    specified: str = ""
    followed: bool = False


@dataclass(frozen=True)
class Precondition:
    """The shader must not have `prop`, an nc_property without its prefix. Mesa states that at
    `source`, a FILE:LINE, in the words of `quote`.
    """

    prop: str
    source: str = ""
    quote: str = ""
    modes: str = ""  # in C, the memory that counts; by default the call's `modes`, or all
    argument: str = ""  # if set, it holds only for calls in which this has all of `bits`, or is 0
    bits: str = "0"
    stages: str = ""  # for the property `other_stage`

    def is_cited(self) -> bool:
        return bool(re.fullmatch(r"[\w./-]+\.\w+:[1-9]\d*", self.source) and self.quote.strip())


def switch(name: str, initial: bool, fixed: bool = False) -> Param:
    return Param(name, "bool", [str(initial).lower()], fixed=fixed)


def stand_in(name: str) -> Param:
    """A switch for something of ours in place of a driver's, so that results can be compared."""
    return Param(name, "bool", ["false"], fixed=True, fuzzed_on=True)


def number(name: str, initial: int, maximum: int, fixed: bool = False) -> Param:
    return Param(name, "number", [str(initial)], maximum, fixed=fixed)


def sizes(name: str, initial: int, *values: int, fixed: bool = False) -> Param:
    symbols = {str(value): str(value) for value in values}
    return Param(name, "choice", [str(initial)], symbols=symbols, fixed=fixed)


def choice(name: str, symbols: dict[str, str], fixed: bool = False) -> Param:
    """The first symbol is the default."""
    return Param(name, "choice", [next(iter(symbols))], symbols=symbols, fixed=fixed)


def preset(name: str, c_type: str, symbols: dict[str, str], fixed: bool = False) -> Param:
    """A callback, chosen among functions. The first is the default."""
    return Param(name, "preset", [next(iter(symbols))], 0, symbols, c_type, fixed=fixed)


def flags(name: str, c_type: str, prefix: str, initial: str = "all", omit: str = "") -> Param:
    return Param(name, "flags", initial.split(), c_type=c_type, prefix=prefix, omit=omit)


def modes(names: str, initial: str = "all", fixed: bool = False) -> Param:
    plain = ("function_temp", "shader_temp", "uniform", "shader_in", "shader_out")
    symbols = {n: f"nir_var_{n}" if n in plain else f"nir_var_mem_{n}" for n in names.split()}
    return Param("modes", "flags", initial.split(), 0, symbols, "nir_variable_mode", fixed=fixed)
