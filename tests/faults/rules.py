# SPDX-License-Identifier: MIT

"""The algebraic rules that nircheck-faulty has in place of Mesa's. Each pass is named for the
verdict that tests/cli/test_prove.py expects of its rules. Most wrong ones are a right one, slightly
changed.
"""

import nir_algebraic
import nir_opcodes

a, b, c = "abc"
FLUSHES = "nir_is_denorm_flush_to_zero(info->float_controls_execution_mode, 32)"
TRUNCATES = "nir_is_rounding_mode_rtz(info->float_controls_execution_mode, 16)"

PASSES = {
    "proved": [
        (("iadd", a, ("ineg", a)), 0),
        (("ieq", ("imul", "a@32", 25), 75), ("ieq", a, 3)),
        (("udiv", "a@16", "#b(is_pos_power_of_two)"), ("ushr", a, ("find_lsb", b))),
        (("ult", ("umin", "a@32", b), b), ("ult", a, b)),
        (("udiv", "a@8", a), 1),
        (("ilt", ("iadd(no_signed_wrap)", "a@32", 1), a), False),
        (("iand(only_lower_8_bits_used)", "a@32", 255), a),
        (("b2f32", ("inot", "a@32")), ("b32csel", a, 0.0, 1.0)),
        (("pack_64_2x32", ("vec2", ("unpack_64_2x32.x", a), ("unpack_64_2x32_split_y", a))), a),
        (("ball_iequal2", "a@32", b), ("iand", ("ieq", "a.x", "b.x"), ("ieq", "a.y", "b.y"))),
        (("fadd(nsz)", "a@32", 0.0), ("fcanonicalize", a)),
        (("inot", ("flt(nnan)", "a@32", b)), ("fge", a, b)),
        (("fmax", "a@32(is_a_number_gt_zero)", -1.0), ("fcanonicalize", a)),
        (("fmul", "a@16", 2.0), ("fadd", a, a)),
        (("ffma", "a@32", b, c), ("fadd", ("fmul", a, b), c), "options->lower_ffma32"),
        (("f2f16", "a@32"), ("f2f16_rtz", a), TRUNCATES),
        (("bcsel", ("flt", 0.0, "a@32"), "b@32", c), ("fcsel_gt", a, b, c), "!" + FLUSHES),
    ],
    "proved_for_reals": [
        (("~fadd", ("fmul", "a@32", b), ("fmul", a, c)), ("fmul", a, ("fadd", b, c))),
        (("~flog2", ("fsqrt", "a@32")), ("fmul", 0.5, ("flog2", a))),
        (("fdiv", "a@32", b), ("fmul", a, ("frcp", b))),
    ],
    "refuted": [
        (("ieq", ("imul", "a@32", 24), 72), ("ieq", a, 3)),
        (("udiv", "a@16", "#b"), ("ushr", a, ("find_lsb", b))),
        (("ult", ("imin", "a@32", b), b), ("ult", a, b)),
        (("iand", "a@8", 0), ("isub", ("udiv", a, a), 1)),
        (("ilt", ("iadd", "a@32", 1), a), False),
        (("iand(only_lower_16_bits_used)", "a@32", 255), a),
        (("ball_iequal2", "a@32", b), ("iand", ("ieq", "a.x", "b.x"), ("ieq", "a.y", "b.x"))),
        (("fadd", "a@32", 0.0), ("fcanonicalize", a)),
        (("inot", ("flt", "a@32", b)), ("fge", a, b)),
        (("fmax", "a@32(is_gt_zero)", -1.0), ("fcanonicalize", a)),
        (("fadd", ("fadd", "a@32", b), c), ("fadd", a, ("fadd", b, c))),
        (("f2f16", "a@32"), ("f2f16_rtz", a)),
        (("bcsel", ("flt", 0.0, "a@32"), "b@32", c), ("fcsel_gt", a, b, c)),
        (("~fadd", ("fmul", "a@32", b), ("fmul", a, c)), ("fmul", b, ("fadd", a, c))),
        (("~flog2", ("fsqrt", "a@32")), ("fmul", 2.0, ("flog2", a))),
        (("fsin", "a@32"), ("fcos", a)),
        (("ineg", "a@8"), ("fneg", a)),
    ],
    "unmodelled": [(("iand", "a@32(is_known_to_be_a_byte)", 255), a)],
    "uninterpreted": [(("fcos", ("fneg", "a@32")), ("fcos", a))],
    "too_hard": [(("iadd", ("imul", ("udiv", "a@64", b), b), ("umod", a, b)), a)],
    "never_fires": [(("iadd", ("imul(is_only_used_by_ior)", "a@32", 1), 0), a)],
    "never_matches": [
        (("iadd", "a@32", 1), a, "false"),
        (("fadd", "a@32", 0.1), a),
        (("iand", "#a@32(is_odd)", "#a(is_lower_half_zero)"), 0),
    ],
}

IS_OLDER = "fcanonicalize" not in nir_opcodes.opcodes
for name, rules in PASSES.items():
    nir_algebraic.AlgebraicPass(name, [rule for rule in rules if not (
        IS_OLDER and any(word in str(rule) for word in ("fcanonicalize", "(nnan)")))])
