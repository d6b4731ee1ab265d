# SPDX-License-Identifier: MIT
"""For bench_coverage.py: the lines in a pass's file that no compute shader of ours can reach.

They are for another stage or a single back end, or say UNREACHABLE. They are
model-labelled, from Mesa 26.1.6's source. A line that ran is never counted here.
"""

import re

# FILE:FUNCTION
FUNCTIONS = {
    "for hardware without integers": r"nir_lower_(int|bool)_to_float\.c:",
    "for the inputs and outputs of graphics stages": r"""
        nir_split_per_member_structs\.c:(?!nir_split_per_member_structs$|split_variables_in_list)
        |:(nir_slot_is_\w+|nir_remove_sysval_output|nir_instr_xfb_write_mask|\w+_xfb_info
           |nir_lower_mediump_io|\w*clear_mediump_io_flag|is_dual_slot_io|set_io_semantics
           |lower_load_input_to_scalar|lower_store_output_to_scalar|nir_vertex_divergence_analysis
           |nir_variable_is_uniform|nir_build_lowered_load_helper_invocation
           |try_opt_front_face_fsign|rewrite_intrinsic_conds)$""",
    "for ray tracing or task shaders": r":(nir_get_shader_call_payload_src|task_payload_\w+)$",
    "for one back end": r":(\w+_nv|lower_intel_shuffle|lower_read_invocation_to_cond)$",
}

# The labels of a `case` that is for another stage or for one back end.
LABEL = re.compile(r"""
    _(amd|nv|intel|ir3|pan|agx|kk|v3d|vc4|pco|qcom|r600|zink|poly|dxil)\b
    |SYSTEM_VALUE_(?!\w*(INVOCATION_(ID|INDEX)|WORKGROUP|SUBGROUP|GLOBAL_|WORK_DIM|DEVICE_INDEX))
    |VARYING_SLOT_|MESA_SHADER_(?!COMPUTE|KERNEL)|nir_var_shader_(in|out)\b|payload|shader_call
    |nir_intrinsic_\w*(input\b|(?<!kernel)_input_|output|vertex|primitive|barycentric|interp_
                       |frag_|front_face|sample_(mask|id|pos)|helper|demote|terminate|tess|ray_
                       |_ray\b|callable|mesh|instance|draw_id|pixel|layer_id|view_|point_coord)
    """, re.X)


def is_foreign_case(source, number):
    """Whether line `number` is under `case` labels that are all foreign."""
    def is_label(i):
        return re.match(r"\s*(case .*|default):", source[i])

    def indent(i):
        return len(source[i]) - len(source[i].lstrip())

    last = number - 1
    while is_label(last) and is_label(last + 1):
        last += 1
    least = indent(last)
    while last and not (is_label(last) and indent(last) <= least):
        if source[last].strip() and not source[last].startswith("#"):
            least = min(least, indent(last))
        if not least:
            return False
        last -= 1

    first = last
    while is_label(first - 1):
        first -= 1
    labels = [line.replace("load_kernel_input", "") for line in source[first:last + 1]]
    returns_foreign = re.match(r"\s*return SYSTEM_VALUE_", source[last + 1]) and LABEL.search(
        source[last + 1])
    return bool(returns_foreign) or all(LABEL.search(label) for label in labels)


def is_out_of_reach(name, source, number, function):
    return ("UNREACHABLE(" in source[number - 1] or is_foreign_case(source, number) or
            any(re.search(where, f"{name}:{function}", re.X) for where in FUNCTIONS.values()))
