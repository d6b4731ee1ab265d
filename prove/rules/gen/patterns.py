# SPDX-License-Identifier: MIT

"""What nir_search.c does with a rule that Mesa has parsed: the bit sizes at which it matches, and
how many components each of its values has.
"""

import itertools
import math
import re
import struct
from typing import Any, Iterator

TYPE_LETTERS = {"f": "float", "i": "int", "u": "uint", "b": "bool"}
SIZES = {"float": {16, 32, 64}, "int": {1, 8, 16, 32, 64}, "uint": {1, 8, 16, 32, 64},
         "bool": {1, 8, 16, 32}}
# nir_validate lets any integer opcode have one bit, but only these are given Booleans.
ON_BOOLEANS = re.compile(r"i(and|or|xor|not|eq|ne)|b\d*csel|mov|vec\d+|b\d*(all|any)_i.*|b2.*")


def is_expression(value: Any) -> bool:
    return hasattr(value, "sources")


def is_variable(value: Any) -> bool:
    return hasattr(value, "var_name")


def walk(value: Any) -> Iterator[Any]:
    """In prefix order."""
    yield value
    for source in getattr(value, "sources", ()):
        yield from walk(source)


def swizzle_of(expression: Any) -> int:
    return int(getattr(expression, "swizzle", 1 if getattr(expression, "swizzle_y", 0) else -1))


def is_representable(number: float, bit_size: int) -> bool:
    layout = {16: "e", 32: "f", 64: "d"}.get(bit_size)
    try:
        return bool(layout and struct.unpack(layout, struct.pack(layout, number))[0] == number)
    except OverflowError:
        return False


class Patterns:
    def __init__(self, opcodes: dict[str, Any], search: Any, replace: Any) -> None:
        self.opcodes = opcodes
        self.search = search
        self.classes: dict[int, set[int]] = {}  # the sizes that each open class may have
        self.components: dict[int, int] = {}
        for value in walk(search):
            self.restrict(value, SIZES["int"])
            if is_expression(value):
                self.restrict_by_opcode(value)
            elif not is_variable(value) and isinstance(value.value, float):
                self.restrict(value, {size for size in SIZES["float"]
                                      if is_representable(value.value, size)})
        if "used_as_float" in (search.cond or ""):
            self.restrict(search, SIZES["float"])
        if search.cond in ("is_used_by_if", "is_only_used_by_if"):
            self.restrict(search, {1})

        width = self.natural_width(search)
        self.count_components(search, 1 if math.isinf(width) else int(width), False)
        self.count_components(replace, self.components[id(search)], True)

    def signature(self, expression: Any) -> tuple[str, list[str], int, list[int]]:
        """The types and numbers of components of the result, and of the sources."""
        name = expression.opcode
        if name not in self.opcodes:  # a conversion to any size
            return TYPE_LETTERS[name[2]], [TYPE_LETTERS[name[0]]], 0, [0]
        op = self.opcodes[name]
        return op.output_type, op.input_types, op.output_size, op.input_sizes

    def restrict(self, value: Any, sizes: set[int]) -> None:
        size = value.get_bit_size()
        if not isinstance(size, int):
            self.classes[id(size)] = self.classes.get(id(size), sizes) & sizes

    def restrict_by_opcode(self, expression: Any) -> None:
        output_type, input_types, _, _ = self.signature(expression)
        for value, type_name in [(expression, output_type), *zip(expression.sources, input_types)]:
            takes_booleans = ON_BOOLEANS.fullmatch(expression.opcode) and not (
                value is expression and expression.opcode == "b2i")
            sizes = SIZES.get(type_name, SIZES["int"])
            self.restrict(value, sizes if takes_booleans else sizes - {1})

    def natural_width(self, value: Any) -> float:
        """The most components that the root can have."""
        if not is_expression(value):
            return math.inf
        _, _, output_size, input_sizes = self.signature(value)
        if swizzle_of(value) >= 0:
            return 1
        return output_size or min(math.inf if size else self.natural_width(source)
                                  for source, size in zip(value.sources, input_sizes))

    def count_components(self, value: Any, count: int, is_replacement: bool) -> None:
        self.components[id(value)] = count
        if not is_expression(value):
            return
        _, _, output_size, input_sizes = self.signature(value)
        count = self.components[id(value)] = output_size or count
        for source, size in zip(value.sources, input_sizes):
            self.count_components(source, size or count, is_replacement)
            if is_replacement:  # as construct_value() does
                count = size or count

    def bit_size(self, value: Any) -> int:
        """A size, or -1 for the first open class, -2 for the second and so on."""
        size = value.get_bit_size()
        return size if isinstance(size, int) else -1 - list(self.classes).index(id(size))

    def instances(self) -> list[tuple[int, ...]]:
        """Each choice of a size for every open class."""
        for value in walk(self.search):
            if isinstance(getattr(value, "value", 0), float) and self.bit_size(value) > 0 and \
                    not is_representable(value.value, self.bit_size(value)):
                return []
        return list(itertools.product(*(sorted(sizes) for sizes in self.classes.values())))
