# SPDX-License-Identifier: MIT

"""The rules that bench_rules.py is given: a seeded sample of Mesa's, each also with one mistake.

The pass original_N has a rule, and KIND_N its mutant. prove/rules/gen/emit_rules.py runs this.
"""

import random
import re
import types
from pathlib import Path

import mesa_rules
import nir_algebraic
from nir_opcodes import opcodes

SEED = 1
PER_KIND = 40
CONDITIONS = types.SimpleNamespace(expression_cond={}, variable_cond={})
# To drop one of these makes no rule wrong.
HARMLESS = re.compile("is_not_const$|used_once|used_by|many-comm|fmul|fsign|modifier|multiple_uses")


def parts(pattern, path=()):
    """Each opcode, variable and constant, with its path."""
    if isinstance(pattern, tuple):
        for i, part in enumerate(pattern):
            yield from parts(part, (*path, i))
    else:
        yield path, pattern


def with_part(pattern, path, part):
    if not path:
        return part
    return tuple(with_part(old, path[1:], part) if i == path[0] else old
                 for i, old in enumerate(pattern))


def off_by_one(part):
    return [part - 1, part + 1] if type(part) in (int, float) and abs(part) < 2**32 else []


def dropped_condition(part):
    match = isinstance(part, str) and re.fullmatch(r"(.*)\((.*)\)(.*)", part)
    if not match:
        return []
    conditions = match[2].split(",")
    rests = [",".join(other for other in conditions if other != dropped) for dropped in conditions
             if not HARMLESS.search(dropped) and "preserve" not in dropped]
    return [match[1] + (f"({rest})" if rest else "") + match[3] for rest in rests]


def wrong_signedness(part):
    name = re.match(r"\w*", part)[0] if isinstance(part, str) else ""
    others = {name[:i] + {"i": "u", "u": "i"}[name[i]] + name[i + 1:]
              for i in range(len(name)) if name[i] in "iu"} | {name.translate({105: 117, 117: 105})}
    return [other + part[len(name):] for other in sorted(others - {name})
            if name in opcodes and other in opcodes]


def builds(transform):
    """Mesa's generator refuses a rule whose bit sizes do not agree."""
    try:
        nir_algebraic.SearchAndReplace(transform, CONDITIONS)
    except AssertionError:
        return False
    return True


def mutants(transform, mutate):
    return [mutant for path, part in parts(transform[:2]) for changed in mutate(part)
            if builds(mutant := with_part(transform[:2], path, changed) + transform[2:3])]


nir_dir = Path(nir_algebraic.__file__).parent
# Mesa's loops make many rules of one line, and those would crowd out the rest.
lines = {rule.line: rule.transform
         for rule in mesa_rules.collect(nir_dir, nir_dir / "nir_opt_algebraic.py")}
generator = random.Random(SEED)
number = 0
for mutate in (off_by_one, dropped_condition, wrong_signedness):
    candidates = [transform for transform in lines.values() if mutants(transform, mutate)]
    for transform in generator.sample(candidates, PER_KIND):
        number += 1
        nir_algebraic.AlgebraicPass(f"original_{number}", [transform])
        nir_algebraic.AlgebraicPass(f"{mutate.__name__}_{number}",
                                    [generator.choice(mutants(transform, mutate))])
