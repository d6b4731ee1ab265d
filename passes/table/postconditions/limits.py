# SPDX-License-Identifier: MIT

"""What a pass must leave alone, or must not bring in, given its arguments and the options. Such a
mistake changes no result, but hands a back end what it cannot compile.

The rows are as in promises.py. Of what is kept(), only those count whose result is stored.
"""

from gone import Gone, alu, intrinsic, kept, no_more, not_added, other
from promises import (ATOMIC, DEREF_ACCESS, IMAGE, ONE_WORD, QUADS, RELATIVE_SHUFFLES, SCALARS,
                      TO_INDEX, has_source)
from rows import YUV_LAYOUTS

OTHER_MODES = "nc_accesses(intr, ~$modes)"
ACCESSES = "(load|store)_(ssbo|shared|global|scratch)|load_(ubo|push_constant)"
# The channels that each layout uses: a hexadecimal digit for each plane, from the right.
PLANES = {"y_uv": "0x31", "y_vu": "0x31", "y_u_v": "0x111", "yx_xuxv": "0xa1", "yx_xvxu": "0xa1",
          "xy_uxvx": "0x52", "xy_vxux": "0x52", "ayuv": "0xf", "xyuv": "0x7", "yuv": "0x7",
          "yu_yv": "0x7", "yv_yu": "0x7", "y41x": "0xf"}
WIDE = "intr->def.bit_size > 1"


def no_ffma(quote: str) -> list[Gone]:
    return [not_added(alu("ffma", quote, f"alu->def.bit_size == {n} && options->lower_ffma{n}"))
            for n in (16, 32, 64)]


def other_variables(quote: str, when: str = "true") -> Gone:
    return kept(other("variable", quote, f"!(var->data.mode & $modes) && {when}",
                      "a variable of another mode"))


def entry_point(quote: str) -> Gone:
    return kept(other("shader", quote, "nc_has_entry_point(q->shader)", "the entry point"))


ON_ARITHMETIC = {
    "nir_lower_alu_width": ("nir_lower_alu_width.c", no_ffma("will_lower_ffma(")),
    "nir_lower_flrp": ("nir_lower_flrp.c", [
        kept(alu("flrp", "(alu->def.bit_size & lowering_mask)",
                 "!(alu->def.bit_size & $bit_sizes)")),
        *no_ffma("bool have_ffma"),
    ]),
    "nir_lower_fp16_casts": ("nir_lower_fp16_conv.c", [
        kept(alu(f"f2f16_{mode}", f"req_option = nir_lower_fp16_{mode};",
                 f"!($options & nir_lower_fp16_{mode}) && alu->src[0].src.ssa->bit_size == 32"))
        for mode in ("rtz", "rtne")
    ]),
    "nir_lower_idiv": ("nir_lower_idiv.c", [
        not_added(alu("[iu]2f16", "options->allow_fp16", "!$allow_fp16")),
    ]),
    "nir_lower_pack": ("nir_lower_packing.c", [
        no_more(alu("pack_32_4x8_split", "options->has_pack_32_4x8", "!options->has_pack_32_4x8")),
        no_more(alu("extract_u8", "options->lower_extract_byte", "options->lower_extract_byte")),
    ]),
    "nir_split_conversions": ("nir_split_conversions.c", [
        no_more(intrinsic("convert_alu_types", "opts->has_convert_alu_types",
                          "!$has_convert_alu_types")),
    ]),
    "nir_lower_int_to_float": ("nir_lower_int_to_float.c", [
        no_more(alu("fdiv", "options->lower_fdiv", "options->lower_fdiv")),
    ]),
    "nir_lower_bool_to_float": ("nir_lower_bool_to_float.c", [
        no_more(alu("fcsel", "else if (has_fcsel_ne)", "!$has_fcsel_ne")),
        no_more(alu("fcsel_gt", "options->has_fused_comp_and_csel",
                    "!options->has_fused_comp_and_csel")),
    ]),
    "nir_opt_idiv_const": ("nir_opt_idiv_const.c", [
        kept(alu("[iu]div|[iu]mod|irem", "alu->def.bit_size < *min_bit_size",
                 "alu->def.bit_size < $min_bit_size")),
    ]),
    "nir_opt_uub": ("nir_opt_uub.c", [
        not_added(alu(names, f"shader_options->{option}", f"!$opt_imul || !options->{option}"))
        for names, option in (("umul_16x16", "has_umul_16x16"), ("umul24", "has_umul24"),
                              ("imul24", "has_imul24"), ("[iu]mul24_relaxed", "has_mul24_relaxed"))
    ]),
    "nir_opt_generate_bfi": ("nir_opt_generate_bfi.c", [
        not_added(alu("bfi", "options->has_bfi",
                      "!options->has_bfi && options->has_bitfield_select")),
        not_added(alu("bitfield_select", "options->has_bitfield_select",
                      "!options->has_bitfield_select")),
    ]),
    "nir_opt_vectorize": ("nir_opt_vectorize.c", [
        not_added(alu("(?!mov$).*", "instr->pass_flags", "nc_is_wider_than(alu, $width)")),
        not_added(other("phi", "instr->pass_flags", "phi->def.num_components > $width")),
    ]),
    "nir_lower_amul": ("nir_lower_amul.c", [
        not_added(other("intrinsic", "lower_large_src(",
                        "nc_has_24_bit_offset_into_large_buffer(q->shader, intr)")),
    ]),
    "nir_opt_intrinsics": ("nir_opt_intrinsics.c", [
        *(not_added(intrinsic(names, f"options->{option}", f"!options->{option}"))
          for names, option in (("quad_vote_(any|all)", "optimize_quad_vote_to_reduce"),
                                ("load_front_face_fsign", "optimize_load_front_face_fsign"),
                                ("load_helper_invocation", "optimize_sample_mask_in"))),
        not_added(intrinsic(".*_atomic", "options->has_atomic_isub", "!options->has_atomic_isub && "
                            "nir_intrinsic_atomic_op(intr) == nir_atomic_op_isub")),
        kept(intrinsic(".*_atomic", "options->has_atomic_load_store",
                       "!options->has_atomic_load_store")),
        not_added(intrinsic(f"{IMAGE}_(load|store)", "image_atomic_type(",
                            "nc_has_other_type_than_format(intr)")),
    ]),
}

ON_VARIABLES = {
    "nir_remove_non_entrypoints": ("nir.c", [entry_point("nir_remove_non_entrypoints(")]),
    "nir_remove_non_cmat_call_entrypoints": ("nir.c", [
        entry_point("nir_remove_non_cmat_call_entrypoints("),
        other("shader", "!func->is_entrypoint && !func->cmat_call",
              "nc_has_plain_function(q->shader)", "a function"),
    ]),
    "nir_cleanup_functions": ("nir_functions.c", [entry_point("nir_cleanup_functions(")]),
    "nir_remove_dead_variables": ("nir_remove_dead_variables.c", [
        other_variables("var->data.mode & modes"),
    ]),
    "nir_lower_variable_initializers": ("nir_lower_variable_initializers.c", [
        other_variables("var->data.mode & modes", "var->constant_initializer"),
    ]),
    "nir_split_struct_vars": ("nir_split_vars.c", [
        other_variables("split_var_list_structs(",
                        "glsl_type_is_struct(glsl_without_array(var->type))"),
    ]),
    "nir_split_array_vars": ("nir_split_vars.c", [
        other_variables("split_var_list_arrays(", "glsl_type_is_array(var->type)"),
    ]),
    "nir_lower_mediump_vars": ("nir_lower_mediump.c", [
        other_variables("var->data.mode & modes", "glsl_type_to_16bit(var->type) != var->type"),
    ]),
    "nir_lower_explicit_io": ("nir_lower_explicit_io.c", [
        kept(intrinsic(f"{DEREF_ACCESS}|deref_{ATOMIC}", "nir_deref_mode_is_in_set(deref, modes)",
                       OTHER_MODES)),
    ]),
    "nir_lower_array_deref_of_vec": ("nir_lower_array_deref_of_vec.c", [
        kept(intrinsic(f"{verb}_deref", "nir_deref_mode_must_be(deref, modes)",
                       f"(!($options & nir_lower_{how}_array_deref_of_vec_{verb}) || {OTHER_MODES})"
                       f" && nc_accesses_component(intr, {str(how == 'direct').lower()})"))
        for verb in ("load", "store") for how in ("direct", "indirect")
    ]),
    "nir_lower_indirect_derefs_to_if_else_trees": (
        "nir_lower_indirect_derefs_to_if_else_trees.c", [
            kept(intrinsic(DEREF_ACCESS, "indirect_array_len > max_lower_array_len",
                           f"nc_is_indirect(intr, UINT_MAX) && ({OTHER_MODES} || "
                           "!nc_is_indirect(intr, $max_array_length))")),
        ]),
    "nir_lower_const_arrays_to_uniforms": ("nir_lower_const_arrays_to_uniforms.c", [
        other("shader", "We would utilize more than is available, bail out.",
              "nc_count_uniform_components(q->before) <= $max_components && "
              "nc_count_uniform_components(q->shader) > $max_components", "too many uniforms"),
        no_more(other("variable", "Add support for 8bit and 16bit types",
                      "var->data.mode == nir_var_uniform && var->constant_initializer && "
                      "(!var->data.read_only || "
                      "!(glsl_type_is_32bit(glsl_without_array(var->type)) || "
                      "glsl_type_is_64bit(glsl_without_array(var->type))))",
                      "a uniform that can be written, or is of a narrow type")),
    ]),
    "nir_split_per_member_structs": ("nir_split_per_member_structs.c", [
        other("variable", "exec_node_remove(&var->node);", "var->num_members",
              "a variable with members"),
    ]),
}

ON_MEMORY = {
    "nir_lower_ssbo": ("nir_lower_ssbo.c", [
        kept(intrinsic("load_ssbo", "opts->native_loads", "$native_loads")),
        no_more(intrinsic("load_ssbo_address", "opts->native_offset", "!$native_offset && "
                          "!nir_src_is_const(intr->src[1])")),
    ]),
    "nir_lower_atomics": ("nir_lower_atomics.c", [
        kept(intrinsic("(ssbo|shared|global)_atomic", "supported_cb(", "$native == 1 && "
                       "nir_atomic_op_type(nir_intrinsic_atomic_op(intr)) != nir_type_float")),
    ]),
    "nir_lower_mem_access_bit_sizes": ("nir_lower_mem_access_bit_sizes.c", [
        no_more(alu("alignbyte_amd", "nir_mem_access_shift_method_bytealign_amd",
                    "$shift != nir_mem_access_shift_method_bytealign_amd")),
    ]),
    "nir_lower_io_to_scalar": ("nir_lower_io_to_scalar.c", [
        no_more(intrinsic(names, f"nir_intrinsic_set_{side}_type(",
                          f"nir_intrinsic_{side}_type(intr) == nir_type_invalid"))
        for side, names in (("dest", "load_(per_vertex_|interpolated_)?(in|out)put"),
                            ("src", "store_(per_vertex_)?output"))
    ]),
    "nir_lower_uniforms_to_ubo": ("nir_lower_uniforms_to_ubo.c", [
        no_more(intrinsic("load_ubo", "state->load_vec4", "$load_vec4")),
        no_more(intrinsic("load_ubo_vec4", "state->load_vec4", "!$load_vec4")),
    ]),
    "nir_lower_printf": ("nir_lower_printf.c", [
        no_more(intrinsic("load_printf_buffer_size", "options->max_buffer_size",
                          "$max_buffer_size")),
    ]),
    "nir_opt_offsets": ("nir_opt_offsets.c", [
        not_added(intrinsic(f"load_(uniform|ubo_vec4)|(load|store)_(shared|buffer_amd)|"
                            f"shared_{ATOMIC}", "get_max(",
                            "(uint32_t)nir_intrinsic_base(intr) > $max")),
    ]),
    "nir_opt_load_store_vectorize": ("nir_opt_load_store_vectorize.c", [
        not_added(intrinsic(ACCESSES, "ctx->options->callback(", f"$callback == 0 && {when}"))
        for when in ("intr->num_components > 4", "nc_is_underaligned(intr)")
    ] + [
        not_added(intrinsic("(load|store)_shared2_amd", "options->has_shared2_amd", "!$shared2")),
        *(kept(intrinsic(f"(load|store)_{mode}", "ctx->options->modes",
                         f"!($modes & nir_var_mem_{mode})")) for mode in ("ssbo", "shared", "ubo")),
    ]),
    "nir_opt_shrink_stores": ("nir_opt_shrink_stores.c", [
        kept(intrinsic(f"{IMAGE}_store", "shrink_image_store",
                       "!$shrink_image_store && intr->num_components == 4")),
    ]),
    "nir_lower_non_uniform_access": ("nir_lower_non_uniform_access.c", [
        kept(intrinsic(names, f"nir_lower_non_uniform_{kind}_access",
                       f"!($types & nir_lower_non_uniform_{kind}_access) && "
                       "(nir_intrinsic_access(intr) & ACCESS_NON_UNIFORM)"))
        for kind, names in (("ubo", "load_ubo"), ("ssbo", f"(load|store)_ssbo|ssbo_{ATOMIC}"),
                            ("image", f"{IMAGE}_(load|store|{ATOMIC})"))
    ]),
}

ON_INVOCATIONS = {
    "nir_lower_compute_system_values": ("nir_lower_system_values.c", [
        kept(intrinsic(f"load_{name}", f"case nir_intrinsic_load_{name}:", when))
        for name, when in [
            ("local_invocation_index", "!options->lower_cs_local_index_to_id && "
             f"(!$lower_local_invocation_index || {TO_INDEX})"),
            ("local_invocation_id", f"!{TO_INDEX} && q->shader->info.workgroup_size_variable"),
            ("global_invocation_id", "$has_global_id"),
            ("global_size", "$has_global_size"),
            ("workgroup_id", "!$lower_workgroup_id_to_index"),
            ("base_workgroup_id", "true"),
            ("base_global_invocation_id", "true"),
        ]
    ] + [
        no_more(intrinsic("load_global_invocation_id", "options->global_id_is_32bit",
                          "!$global_id_is_32bit && intr->def.bit_size == 32 && "
                          "!nc_has_intrinsic_like(q->before, \"load_global_invocation_index\")")),
    ]),
    "nir_lower_subgroups": ("nir_lower_subgroups.c", [
        kept(intrinsic(names, f"options->{option}", when)) for names, option, when in [
            ("vote_(any|all)", "lower_vote)", f"!$any_all || !({ONE_WORD})"),
            ("quad_vote_(any|all)", "lower_quad_vote", f"!$any_all || !({ONE_WORD})"),
            ("vote_[fi]eq", "lower_vote_bool_eq", "!$votes"),
            ("(read_)?first_invocation|elect", "lower_read_first_invocation", "!$first_invocation"),
            ("load_subgroup_.._mask|inverse_ballot", "lower_inverse_ballot", "!$masks"),
            ("shuffle", "lower_shuffle &&", f"!$shuffle_loop && {WIDE}"),
            (f"{RELATIVE_SHUFFLES}|rotate", "lower_relative_shuffle", f"!$shuffles && {WIDE}"),
            (RELATIVE_SHUFFLES, "lower_relative_shuffle", f"$keep_relative && {WIDE}"),
            (f"shuffle|{RELATIVE_SHUFFLES}|rotate", "lower_shuffle_to_32bit",
             "!$shuffles && !$shuffle_loop && !$amd && intr->def.bit_size == 64"),
            ("quad_swap_.*", "lower_quad ||", "!$quads || $constant_quads"),
            ("(in|ex)clusive_scan", "lower_reduce", f"!$reduce && (!$booleans || {WIDE})"),
            ("reduce", "lower_reduce", f"!$reduce && (!$booleans || {WIDE}) && "
             "nir_intrinsic_cluster_size(intr) != 1"),
            ("read_invocation", "lower_to_scalar",
             f"!{SCALARS} && intr->num_components > 1 && !$read_by_condition"),
            ("(in|ex)clusive_scan", "lower_to_scalar",
             f"!{SCALARS} && intr->num_components > 1"),
            (QUADS, "lower_to_scalar", f"!{SCALARS} && intr->num_components > 1 && !$quads && "
             "!$dynamic_quads && !$constant_quads"),
        ]
    ] + [
        not_added(intrinsic("mbcnt_amd|(masked|quad)_swizzle_amd", "lower_shuffle_to_swizzle_amd",
                            "!$amd")),
    ]),
    "nir_opt_uniform_subgroup": ("nir_opt_uniform_subgroup.c", [
        not_added(intrinsic("mbcnt_amd", "lower_ballot_bit_count_to_mbcnt_amd", "!$amd")),
    ]),
    "nir_divergence_analysis": ("nir_divergence_analysis.c", [
        other("shader", "nir_divergence_analysis_impl(", "nc_misses_divergence(q)",
              "a value uniform that need not be, with some of its options"),
    ]),
    "nir_shader_gather_info": ("nir_gather_info.c", [
        other("shader", "shader->info.inputs_read = 0;", "nc_gathers_from_nothing(q->shader)",
              "something in shader_info even for an empty shader"),
        other("shader", "gather_func_info(", "nc_gathers_less_from_more(q->shader)",
              "less in shader_info for the whole shader than for its start"),
        other("shader", "gather_intrinsic_info(", "nc_gathers_for_another_stage(q->shader)",
              "something in the part of shader_info that it has no say in"),
        other("shader", "shader->info.num_textures +=", "nc_miscounts_variables(q->shader)",
              "a wrong count of textures, images or ray queries"),
    ]),
}

ON_IMAGES = {
    "nir_lower_tex": ("nir_lower_tex.c", [
        kept(other("tex", f"options->{option}", f"!$sampler_state && !$yuv && {when}"))
        for option, when in [
            ("lower_txp", f"!$txp && {has_source('projector')}"),
            ("lower_txf_offset", f"!$offsets && {has_source('offset')}"),
            ("lower_rect", "!$rect && tex->sampler_dim == GLSL_SAMPLER_DIM_RECT"),
            ("lower_1d", "!$one_d && !($shadow && tex->is_shadow) && "
             "tex->sampler_dim == GLSL_SAMPLER_DIM_1D"),
            ("lower_txd", "!$txd && !$optimize_txd && tex->op == nir_texop_txd"),
            ("lower_txd_cube_map", "$txd_only && !$optimize_txd && tex->op == nir_texop_txd && "
             "tex->sampler_dim == GLSL_SAMPLER_DIM_2D && !tex->is_array && !tex->is_shadow && "
             f"!({has_source('min_lod')})"),
            ("lower_tg4_offsets", "!$gathers && nir_tex_instr_has_explicit_tg4_offsets(tex)"),
            ("lower_txb_shadow_clamp", "tex->op == nir_texop_txb && "
             "nir_shader_supports_implicit_lod(q->shader) && "
             f"!($shadow && tex->is_shadow && {has_source('min_lod')})"),
            ("lower_to_fragment_fetch_amd",
             "!$amd && (tex->op == nir_texop_txf_ms || tex->op == nir_texop_samples_identical)"),
        ]
    ] + [
        # With BT.2020, the adapter has whole planes scaled first.
        not_added(other("tex", "sample_plane(", f"$yuv == {YUV_LAYOUTS.index(name)} && "
                        f"$colours != 2020 && nc_reads_plane_otherwise(tex, {masks})"))
        for name, masks in PLANES.items()
    ]),
    "nir_lower_image": ("nir_lower_image.c", [
        not_added(intrinsic(f"{IMAGE}_fragment_mask_load_amd", "lower_to_fragment_mask_load_amd",
                            "!$amd || nir_intrinsic_image_dim(intr) != GLSL_SAMPLER_DIM_MS")),
        kept(intrinsic(f"{IMAGE}_size", "options->lower_cube_size",
                       "!$cube_size && nir_intrinsic_image_dim(intr) == GLSL_SAMPLER_DIM_CUBE")),
        kept(intrinsic(f"{IMAGE}_samples", "lower_image_samples_to_one", "!$samples_to_one")),
    ]),
    "nir_lower_image_atomics_to_global": ("nir_lower_image_atomics_to_global.c", [
        kept(intrinsic(f"{IMAGE}_{ATOMIC}", "state->filter(",
                       "$only_sums && nir_intrinsic_atomic_op(intr) != nir_atomic_op_iadd")),
    ]),
    "nir_opt_16bit_tex_image": ("nir_lower_mediump.c", [
        not_added(other("tex", "opt_tex_dest_types", "!$results && tex->def.bit_size == 16")),
        *(not_added(intrinsic(f"{IMAGE}_{name}", f"options->{option}",
                              f"!${argument} && intr->{value}bit_size == 16"))
          for name, option, argument, value in [
              ("load", "opt_image_dest_types", "results", "def."),
              ("store", "opt_image_store_data", "store_data", "src[3].ssa->"),
              (f"(load|store|{ATOMIC})", "opt_image_srcs", "coordinates", "src[1].ssa->")]),
    ]),
    "nir_lower_cl_images": ("nir_lower_cl_images.c", [
        kept(intrinsic("image_deref_.*", "!lower_image_derefs", "!$lower_image_derefs")),
        kept(other("tex", "!lower_sampler_derefs",
                   f"!$lower_sampler_derefs && {has_source('texture_deref')}")),
    ]),
    "nir_lower_readonly_images_to_tex": ("nir_lower_readonly_images_to_tex.c", [
        kept(intrinsic("image_deref_(load|size|samples)", "ACCESS_NON_WRITEABLE",
                       "!(nc_image_access(intr, $per_variable) & ACCESS_NON_WRITEABLE)")),
    ]),
    "nir_remove_tex_shadow": ("nir_remove_tex_shadow.c", [
        kept(other("tex", "textures_bitmask", "tex->is_shadow && tex->texture_index < 32 && "
                   "!($textures >> tex->texture_index & 1)")),
    ]),
    "nir_lower_tex_shadow": ("nir_lower_tex_shadow.c", [
        kept(other("tex", "tex->op != nir_texop_txb",
                   "tex->is_shadow && tex->op == nir_texop_tg4")),
    ]),
}

LIMITS = ON_ARITHMETIC | ON_VARIABLES | ON_MEMORY | ON_INVOCATIONS | ON_IMAGES
