# SPDX-License-Identifier: MIT

"""The form of a row in promises.py and the tables beside it."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Gone:
    """`kind` is a nir_instr_type without its prefix, or else "instr", "variable" or "shader"."""

    kind: str
    names: str
    quote: str
    when: str = "true"
    what: str = ""  # names a variable or a shader, or comes before an instruction's opcode
    rule: str = "GONE"  # an nc_postcondition_rule without its prefix


def alu(names: str, quote: str, when: str = "true") -> Gone:
    return Gone("alu", names, quote, when)


def intrinsic(names: str, quote: str, when: str = "true") -> Gone:
    return Gone("intrinsic", names, quote, when)


def other(kind: str, quote: str, when: str = "true", what: str = "") -> Gone:
    return Gone(kind, "", quote, when, what)


def with_property(name: str, quote: str) -> Gone:
    return other("shader", quote, f"nc_shader_has(q->shader, NC_PROPERTY_{name}, NC_WHOLE_SHADER)",
                 name.lower())


def kept(row: Gone) -> Gone:
    return replace(row, rule="KEPT")


def not_added(row: Gone) -> Gone:
    return replace(row, rule="NOT_ADDED")


def no_more(row: Gone) -> Gone:
    return replace(row, rule="NO_MORE")


def only_if(asked: str, row: Gone) -> list[Gone]:
    """It must be gone if the call asks for that, and must otherwise stay."""
    return [replace(row, when=f"({asked}) && {row.when}"),
            kept(replace(row, when=f"!({asked}) && {row.when}"))]
