# SPDX-License-Identifier: MIT

"""What each lowering of arithmetic promises that the shader no longer has, as in promises.py."""

from gone import Gone, alu, intrinsic, only_if, other
from promises import QUADS, RELATIVE_SHUFFLES, SCANS


def alu_width(width: str) -> list[Gone]:
    reductions = r"(b?fdot|b\d*all_[fi]equal|b\d*any_[fi]nequal)(2|3|4|8|16)|fdph"
    packs = "pack_half_2x16 unpack_half_2x16 pack_64_2x32 pack_64_4x16 pack_32_2x16".split()
    return [
        alu(".*", "operations with more than one channel used in the",
            f"nc_is_wider_than(alu, {width})"),
        alu(reductions, "#define LOWER_REDUCTION"),
        *(row for name in packs
          for row in only_if(f"options->lower_{name}", alu(name, f"options->lower_{name})"))),
    ]


def int64(flag: str, names: str, when: str = "true") -> list[Gone]:
    return only_if(f"nc_int64_options(q, $lower) & nir_lower_{flag}",
                   alu(names, f"return nir_lower_{flag};", f"nc_has_int64(alu) && {when}"))


def int64_subgroup(flag: str, names: str, when: str = "true") -> list[Gone]:
    return only_if(f"nc_int64_options(q, $lower) & nir_lower_{flag}", intrinsic(
        names, f"& nir_lower_{flag}", f"intr->src[0].ssa->bit_size == 64 && {when}"))


def reduces_by(*ops: str) -> str:
    return "(" + " || ".join(f"nir_intrinsic_reduction_op(intr) == nir_op_{op}" for op in ops) + ")"


def lower_alu(names: str, option: str, when: str = "true") -> list[Gone]:
    return only_if(f"options->{option} || !nc_asks_for_alu_lowering(options)",
                   alu(names, f"options->{option}", when))


FLOAT_CONVERSIONS = int64("conv64", r"[iu]2f\d+|f2[iu]64")

ARITHMETIC = {
    "nir_lower_alu_width": ("nir_lower_alu_width.c", alu_width("$width")),
    "nir_lower_alu_to_scalar": ("nir_lower_alu_width.c", alu_width("1")),
    "nir_lower_alu_vec8_16_srcs": ("nir_lower_alu_width.c", [
        alu("(?!mov$).*", "num_components < 8 || info->input_sizes[i]", "nc_reads_vec8(alu)"),
    ]),
    "nir_lower_int64": ("nir_lower_int64.c", [
        *int64("imul64", "imul"),
        *int64("imul64", "amul", "!options->has_imul24"),
        *int64("imul_2x32_64", "[iu]mul_2x32_64"),
        *int64("imul_high64", "[iu]mul_high"),
        *int64("isign64", "isign"),
        *int64("divmod64", "[iu]div|[iu]mod|irem"),
        *int64("conv64", "b2i64|(i2i|u2u)(8|16|32|64)"),
        *FLOAT_CONVERSIONS,
        *int64("bcsel64", "bcsel"),
        *int64("icmp64", "ieq|ine|[iu]lt|[iu]ge"),
        *int64("iadd64", "iadd|isub"),
        *int64("minmax64", "[iu]min|[iu]max"),
        *int64("iabs64", "iabs"),
        *int64("ineg64", "ineg"),
        *int64("logic64", "iand|ior|ixor|inot"),
        *int64("shift64", "ishl|[iu]shr"),
        *int64("extract64", "extract_[iu](8|16)"),
        *int64("ufind_msb64", "ufind_msb"),
        *int64("find_lsb64", "find_lsb"),
        *int64("bit_count64", "bit_count"),
        *int64("bitfield_reverse64", "bitfield_reverse"),
        *int64("bitfield_extract64", "[iu]bitfield_extract"),
        *int64_subgroup("subgroup_shuffle64",
                        f"read_(first_)?invocation|shuffle|{RELATIVE_SHUFFLES}|{QUADS}"),
        *int64_subgroup("vote_ieq64", "vote_ieq"),
        *int64_subgroup("scan_reduce_iadd64", SCANS, reduces_by("iadd")),
        *int64_subgroup("scan_reduce_bitwise64", SCANS, reduces_by("iand", "ior", "ixor")),
    ]),
    "nir_lower_int64_float_conversions": ("nir_lower_int64.c", FLOAT_CONVERSIONS),
    "nir_lower_doubles": ("nir_lower_double_ops.c", [
        row
        for name in "rcp sqrt rsq trunc floor ceil fract round_even mod sub div minmax sat".split()
        for row in only_if(f"$lower & nir_lower_d{name}", alu(
            "fmin|fmax" if name == "minmax" else f"f{name}", f"return nir_lower_d{name};",
            "alu->def.bit_size == 64 && !$software"))
    ]),
    "nir_lower_idiv": ("nir_lower_idiv.c", [
        alu("[iu]div|[iu]mod|irem", "alu->def.bit_size > 32", "alu->def.bit_size <= 32"),
    ]),
    "nir_lower_alu": ("nir_lower_alu.c", [
        *lower_alu("bitfield_reverse", "lower_bitfield_reverse"),
        *lower_alu("bit_count", "lower_bit_count"),
        *lower_alu("[iu]mul_high", "lower_mul_high"),
        *lower_alu("fmin|fmax", "lower_fminmax_signed_zero",
                   "nir_alu_instr_is_signed_zero_preserve(alu)"),
    ]),
    "nir_lower_bit_size": ("nir_lower_bit_size.c", [
        other("instr", "unsigned lower_bit_size = callback(instr, callback_data);",
              "nc_operand_size(instr) == 8 || ($callback == 0 && nc_operand_size(instr) == 16)"),
    ]),
    "nir_lower_64bit_phis": ("nir_lower_bit_size.c", [
        other("phi", "if (phi->def.bit_size", "phi->def.bit_size == 64"),
    ]),
    "nir_lower_all_phis_to_scalar": ("nir_lower_phis_to_scalar.c", [
        other("phi", "lowers vector phi nodes to scalar", "phi->def.num_components > 1"),
    ]),
    "nir_lower_load_const_to_scalar": ("nir_lower_load_const_to_scalar.c", [
        other("load_const", "Replaces vector nir_load_const instructions",
              "load_const->def.num_components > 1"),
    ]),
    "nir_lower_frexp": ("nir_lower_frexp.c", [alu("frexp_(sig|exp)", "case nir_op_frexp_sig:")]),
    "nir_lower_pack": ("nir_lower_packing.c", [
        alu("(un)?pack_(64_2x32|64_4x16|32_2x16|32_4x8)", "skip_lower_packing_ops",
            "!options->skip_lower_packing_ops"),
    ]),
    "nir_lower_flrp": ("nir_lower_flrp.c", [
        # A shader is marked by the first call, whether or not that makes progress.
        alu("flrp", "(alu->def.bit_size & lowering_mask)",
            "(alu->def.bit_size & $bit_sizes) && q->is_first_call && "
            "!q->before->info.flrp_lowered"),
    ]),
    "nir_lower_fp16_casts": ("nir_lower_fp16_conv.c", [
        *(alu(f"f2f16_{mode}", f"req_option = nir_lower_fp16_{mode};",
              f"$options & nir_lower_fp16_{mode}") for mode in ("rtz", "rtne")),
        alu("f2f16", "Pick one arbitrarily for lowering", "!(nir_lower_fp16_all & ~$options)"),
        alu("f2f16(_rtz|_rtne)?|f2f64", "(options & nir_lower_fp16_split_fp64)",
            "($options & nir_lower_fp16_split_fp64) && "
            "alu->def.bit_size + alu->src[0].src.ssa->bit_size == 16 + 64"),
        *(intrinsic("convert_alu_types", f"req_option = nir_lower_fp16_{mode};",
                    f"($options & nir_lower_fp16_{mode}) && "
                    "nir_intrinsic_dest_type(intr) == nir_type_float16 && "
                    "nir_alu_type_get_base_type(nir_intrinsic_src_type(intr)) == nir_type_float && "
                    f"nir_intrinsic_rounding_mode(intr) == nir_rounding_mode_{mode}")
          for mode in ("rtz", "rtne", "ru", "rd")),
    ]),
    "nir_lower_convert_alu_types": ("nir_lower_convert_alu_types.c", [
        intrinsic("convert_alu_types", "b->cursor = nir_instr_remove(&conv->instr);"),
    ]),
    "nir_lower_constant_convert_alu_types": ("nir_lower_convert_alu_types.c", [
        intrinsic("convert_alu_types", "is_constant(", "nir_src_is_const(intr->src[0])"),
    ]),
    "nir_lower_alu_conversion_to_intrinsic": ("nir_lower_convert_alu_types.c", [
        alu(".*", ".is_conversion", "nir_op_infos[alu->op].is_conversion"),
    ]),
    "nir_split_conversions": ("nir_split_conversions.c", [
        alu(".*", "unsigned tmp_bit_size = opts->callback(", "nc_converts_past_32_bits(alu)"),
    ]),
    "nir_normalize_sin_cos": ("nir_normalize_sin_cos.c", [alu("fsin|fcos", "nir_def_replace(")]),
    "nir_lower_amul": ("nir_lower_amul.c", [alu("amul", "replacing any remaining")]),
    "nir_lower_bool_to_int32": ("nir_lower_bool_to_int32.c", [
        other("instr", "assert_ssa_def_is_not_1bit",
              "nir_instr_def(instr) && nir_instr_def(instr)->bit_size == 1"),
    ]),
    "nir_lower_bool_to_float": ("nir_lower_bool_to_float.c", [
        other("instr", "assert_ssa_def_is_not_1bit",
              "nir_instr_def(instr) && nir_instr_def(instr)->bit_size == 1"),
    ]),
    "nir_lower_int_to_float": ("nir_lower_int_to_float.c", [
        alu("[iu]2f32|f2[iu]32|b2i32|i(add|sub|mul|div|abs|neg|eq|ne)|[iu](lt|ge|min|max)",
            "assert_ssa_def_is_not_int", "alu->def.bit_size > 1 || "
            "alu->src[0].src.ssa->bit_size > 1"),
    ]),
    "nir_lower_undef_to_zero": ("nir_lower_undef_to_zero.c", [
        other("undef", "Flushes undefined SSA values to a zero vector"),
    ]),
    "nir_propagate_invariant": ("nir_propagate_invariant.c", [
        intrinsic("store_deref", "if (var_is_invariant(", "nc_stores_inexact_invariant(intr)"),
        other("shader", "var_may_alias(", "nc_computes_invariant_inexactly(q->shader, "
              "$invariant_prim)", "inexact arithmetic that an invariant variable depends on"),
    ]),
    "nir_opt_constant_folding": ("nir_opt_constant_folding.c", [
        intrinsic(names, f"info.disable_{side}_offset_src_constant_folding",
                  f"!q->shader->info.disable_{side}_offset_src_constant_folding && "
                  "nc_has_constant_io_offset(intr)")
        for side, names in (("input", "load_(per_vertex_|interpolated_)?input"),
                            ("output", "(load|store)_(per_vertex_)?output"))
    ]),
}
