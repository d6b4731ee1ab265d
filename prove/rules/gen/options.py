# SPDX-License-Identifier: MIT

"""Finds the compiler options and float modes under which a rule's condition, a C expression, holds.
"""

import functools
import itertools
import re
from dataclasses import dataclass
from typing import Any, Iterator

MODES = {"denorm_preserve": "DENORM_PRESERVE", "denorm_flush_to_zero": "DENORM_FLUSH_TO_ZERO",
         "rounding_mode_rtne": "ROUNDING_MODE_RTE", "rounding_mode_rtz": "ROUNDING_MODE_RTZ"}
MODE_TEST = re.compile(rf"nir_is_({'|'.join(MODES)})\([^,]*, *(\d+)\)")
# What a driver asks of its own hardware may be either way.
DRIVER_TEST = re.compile(r"(?<![\w>])(?!options)[a-z]\w*(?:->\w+)* *[<>=!]=? *\d+|\b\w+\([^()]*\)")
MOST_SWITCHES = 12


@dataclass(frozen=True)
class Variant:
    tested_modes: tuple[str, ...]  # names of Mesa's FLOAT_CONTROLS_
    set_modes: tuple[str, ...]
    options: str  # as a chain's options() takes them


class Not:
    """`NOT ** x` is C's `!x`, and binds as tightly."""

    def __pow__(self, value: Any) -> bool:
        return not value


def subsets(items: list[Any]) -> Iterator[tuple[Any, ...]]:
    for count in range(len(items) + 1):
        yield from itertools.combinations(items, count)


def options_text(chosen: tuple[tuple[str, str], ...]) -> str:
    texts = []
    for option, group in itertools.groupby(chosen, key=lambda switch: switch[0]):
        flags = "+".join(flag.removeprefix("nir_lower_") for _, flag in group)
        texts.append(f"{option}={flags}" if flags else option)
    return ",".join(text for text in texts if not text.startswith("driver"))


def solve(condition: str) -> list[Variant]:
    modes: list[str] = []
    switches: dict[tuple[str, str], None] = {}  # an option, with one of its flags or ""

    def note_mode(match: re.Match[str]) -> str:
        modes.append(f"FLOAT_CONTROLS_{MODES[match[1]]}_FP{match[2]}")
        return modes[-1]

    def note_driver_test(match: re.Match[str]) -> str:
        return "options->driver" + match[0].encode().hex()

    text = DRIVER_TEST.sub(note_driver_test, MODE_TEST.sub(note_mode, condition))
    for option, mask in re.findall(r"options->(\w+)(?: *& *(nir_\w+|\(nir_[^()]*\)))?", text):
        switches.update({(option, flag): None for flag in re.findall(r"\w+", mask) or [""]})
    if len(switches) > MOST_SWITCHES:
        raise ValueError

    names: dict[str, Any] = {"NOT": Not(), "true": True, "false": False}
    names |= {name: 2 << i for i, name in enumerate(re.findall(r"nir_\w+|MESA_SHADER_\w+", text))}
    text = text.replace("info->stage", str(names.get("MESA_SHADER_COMPUTE", -1)))
    text = re.sub(r"!(?!=)", " NOT ** ", text.replace("options->", ""))
    code = compile(" ".join(text.replace("&&", " and ").replace("||", " or ").split()), "", "eval")

    def holds(set_modes: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> bool:
        values = {option: 0 for option, _ in switches} | {mode: mode in set_modes for mode in modes}
        for option, flag in chosen:
            values[option] |= names.get(flag, 1)
        return bool(eval(code, {"__builtins__": {}}, names | values))

    tested = sorted(set(modes))
    found = []
    for set_modes in subsets(tested):
        chosen = next((c for c in subsets(sorted(switches)) if holds(set_modes, c)), None)
        if chosen is not None:
            found.append(Variant(tuple(tested), set_modes, options_text(chosen)))
    return found


@functools.cache
def variants(condition: str) -> list[Variant]:
    """For each setting of the float modes that the condition tests, the fewest options that make it
    true. One that cannot be read is taken to hold in every mode.
    """
    try:
        return solve(condition)
    except (SyntaxError, NameError, TypeError, ValueError):
        return [Variant((), (), "")]
