# SPDX-License-Identifier: MIT
"""The mistakes that can be made in a pass. This reads C as Mesa formats it, and does not parse it,
so a few mutants will not compile."""

import re
from dataclasses import dataclass

# Either way round.
SIGNED_AND_UNSIGNED = [("ishr", "ushr"), ("ilt", "ult"), ("ige", "uge"), ("imin", "umin"),
                       ("imax", "umax"), ("i2i", "u2u"), ("i2f", "u2f"), ("f2i", "f2u"),
                       ("idiv", "udiv"), ("as_int", "as_uint")]
OTHER_SIGN = dict(SIGNED_AND_UNSIGNED) | {b: a for a, b in SIGNED_AND_UNSIGNED}
# For each builder, where two operands begin whose order matters.
ORDERED_OPERANDS = {1: "isub fsub fdiv udiv idiv umod imod irem ishl ishr ushr ilt ult flt ige uge "
                       "fge usub_sat usub_borrow vec2 pack_64_2x32_split pack_32_2x16_split",
                    2: "bcsel ffma if_phi", 0: "nir_block_dominates"}


@dataclass(frozen=True)
class Edit:
    operator: str
    start: int
    end: int
    text: str


def closing(code, at):
    """Where the bracket at `at` is closed."""
    depth = 0
    for match in re.compile(r"[][(){}]").finditer(code, at):
        depth += 1 if match[0] in "([{" else -1
        if not depth:
            return match.start()
    return len(code)


def split(code, start, end, separator):
    """The spans between the separators that are in no brackets."""
    spans, at = [], start
    while at < end:
        if code[at] in "([{":
            at = closing(code, at)
        elif code.startswith(separator, at):
            spans.append((start, at))
            start = at + len(separator)
        at += 1
    return spans + [(start, end)]


def code_of(source):
    """The source, with spaces for comments, strings, the preprocessor's lines and assertions."""
    def blank(text):
        return re.sub(r"[^\n]", " ", text)

    code = re.sub(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'|'
                  r"^#if 0\b.*?^#endif|^[ \t]*#(?:\\\n|[^\n])*",
                  lambda match: blank(match[0]), source, flags=re.S | re.M)
    for match in list(re.finditer(r"\b(assert|static_assert|STATIC_ASSERT|assume)\s*\(", code)):
        end = closing(code, match.end() - 1)
        code = code[:match.end()] + blank(code[match.end():end]) + code[end:]
    return code


def bodies(code):
    """The span of each function's body, by name."""
    pattern = r"^(?:\w[^\n(;=]*\W)?(\w+)\s*\([^;{]*\)\s*\{"
    return {match[1]: (match.end(), closing(code, match.end() - 1))
            for match in re.finditer(pattern, code, re.M)}


def bodies_by_pass(code, names, main):
    """Each function's body goes to one of the passes that name it, directly or not: to `main`, or
    else to the one with most functions. A pass that calls another does not get that one's."""
    spans = bodies(code)
    entries = {name: {name, name + "_impl"} & spans.keys() for name in sorted(names)}
    reached = {}
    for name in entries:
        closed = set().union(*entries.values())
        reached[name], waiting = set(entries[name]), list(entries[name])
        while waiting:
            start, end = spans[waiting.pop()]
            fresh = set(re.findall(r"\w+", code[start:end])) & spans.keys() - reached[name] - closed
            reached[name] |= fresh
            waiting += fresh

    owned, taken = {}, set()
    for name in sorted(reached, key=lambda name: (name != main, -len(reached[name]))):
        owned[name] = sorted(spans[function] for function in reached[name] - taken)
        taken |= reached[name]
    return owned


def guard_edits(source, code, start, end):
    for match in re.compile(r"\bif\s*\(|\breturn\b(?=[^;]*(&&|\|\|))").finditer(code, start, end):
        first = match.end()
        last = code.index(";", first) if match[1] else closing(code, first - 1)
        if not match[1]:
            yield Edit("negate", first, last, f"!({source[first:last]})")
            if re.match(r"\)\s*\{?\s*(return|continue|break|goto)\b", code[last:last + 400]):
                yield Edit("drop", first, last, "false")
        for separator, neutral in ("||", "false"), ("&&", "true"):
            clauses = split(code, first, last, separator)
            if len(clauses) > 1 and len(split(code, first, last, "?")) == 1:
                for left, right in clauses:
                    clause = code[left:right]
                    yield Edit("drop", right - len(clause.lstrip()), left + len(clause.rstrip()),
                               neutral)
                break


def swap_edits(source, code, start, end):
    for first, names in ORDERED_OPERANDS.items():
        call = re.compile(rf"\b(?:nir_)?({'|'.join(names.split())})\(")
        for match in call.finditer(code, start, end):
            arguments = split(code, match.end(), closing(code, match.end() - 1), ",")
            at = first - (match[1] == "if_phi")
            if len(arguments) > at + 1:
                (a, b), (c, d) = arguments[at:at + 2]
                yield Edit("swap", a, d, f" {source[c:d].strip()}, {source[a:b].strip()}")


# An operator, a pattern, and what takes the place of a match.
REWRITES = [
    ("off-by-one", r"(?<= )(<|<=|>|>=)(?=\s)",
     lambda m: m[0][0] if m[0].endswith("=") else m[0] + "="),
    ("off-by-one", r" [-+] 1\b(?!\.)", lambda m: ""),
    ("off-by-one", r"(?:(?<=[*/%<>=,&] )|(?<=[(]))([1-9]\d*|0)\b(?!\.)",
     lambda m: str(int(m[0]) + 1)),
    # Not those of a table of hashes.
    ("off-by-one", r"\b0x[0-9a-fA-F]+(?=[ul]*[);])", lambda m: hex(int(m[0], 0) - 1)),
    ("swap", r"(?<=src\[)[01](?=\])", lambda m: str(1 - int(m[0]))),
    ("swap", r"(?<=[ (])(?<![*/%-] )(\w+(?:(?:->|\.)\w+)*) (-|/|%|<<|>>) "
             r"([a-z_]\w*(?:(?:->|\.)\w+)*)(?=[;,)])", lambda m: f"{m[3]} {m[2]} {m[1]}"),
    ("swap", r"(then|else)(?=_block\(|_list\b)",
     lambda m: "then" if m[0] == "else" else "else"),
    ("swap", r"\bM(IN|AX)2\b", lambda m: "MAX2" if m[1] == "IN" else "MIN2"),
    ("weaken", r"\s\|\s+(nir_(?!metadata)|NIR_|ACCESS_)\w+\b(?!\()", lambda m: ""),
    ("weaken", r"\bnir_metadata_(none|control_flow)\b", lambda m: "nir_metadata_all"),
    ("weaken", r"(?<== )(true|false)(?=;)", lambda m: "true" if m[0] == "false" else "false"),
    ("weaken", r"(?<= )[|&]=(?= )", lambda m: "="),
    ("weaken", r"\bnir_intrinsic_(set_\w+|copy_const_indices)\([^;]*\)(?=;)", lambda m: "(void)0"),
    ("weaken", rf"\b(nir_(?:op_|src_|src_comp_|scalar_)?)({'|'.join(OTHER_SIGN)})"
               r"(?=(?:N|\d+|_imm)?\b)", lambda m: m[1] + OTHER_SIGN[m[2]]),
]


def edits_by_pass(source, names, main=None):
    """Every edit to each of a file's passes, and to the functions there that it uses."""
    code = code_of(source)
    found = {}
    for name, spans in bodies_by_pass(code, names, main).items():
        edits = found[name] = []
        for start, end in spans:
            edits += guard_edits(source, code, start, end)
            edits += swap_edits(source, code, start, end)
            for operator, pattern, replace in REWRITES:
                edits += (Edit(operator, match.start(), match.end(), replace(match))
                          for match in re.compile(pattern).finditer(code, start, end))
    return found


def apply(source, edit):
    """Every line keeps its number."""
    lost = source.count("\n", edit.start, edit.end) - edit.text.count("\n")
    return source[:edit.start] + edit.text + "\n" * lost + source[edit.end:]
