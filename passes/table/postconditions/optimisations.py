# SPDX-License-Identifier: MIT

"""What drivers rely on an optimisation to do, or never to do. No row asks for one to be as strong
as it is today. The rows are as in promises.py.
"""

from gone import Gone, alu, intrinsic, kept, no_more, other
from promises import IMAGE, has_source

# Some driver in Mesa 26.1.6 repeats each of these until it reports no progress.
LOOPED = """
    lower_64bit_phis lower_all_phis_to_scalar lower_alu lower_alu_to_scalar lower_alu_width
    lower_bit_size lower_constant_convert_alu_types lower_indirect_derefs_to_if_else_trees
    lower_int64 lower_pack lower_phis_to_scalar lower_subgroups lower_system_values
    lower_undef_to_zero lower_var_copies lower_variable_initializers lower_vars_to_ssa lower_wrmasks
    opt_algebraic opt_algebraic_late opt_combine_stores opt_constant_folding opt_copy_prop
    opt_copy_prop_vars opt_cse opt_dce opt_dead_cf opt_dead_write_vars opt_deref
    opt_find_array_copies opt_fp_math_ctrl opt_gcm opt_generate_bfi opt_idiv_const opt_if
    opt_intrinsics opt_load_store_vectorize opt_loop opt_loop_unroll opt_memcpy opt_offsets
    opt_peephole_select opt_phi_precision opt_phi_to_bool opt_reassociate_bfi opt_remove_phis
    opt_shrink_stores opt_shrink_vectors opt_undef opt_uub opt_vectorize remove_dead_variables
    shrink_vec_array_vars split_64bit_vec3_and_vec4 split_array_vars split_struct_vars""".split()

ENDLESS = {f"nir_{name}": ("nir.h", [
    other("shader", "while (progress) {", "q->has_idle_progress",
          "the shader as it was but reports progress, so that a driver's loop would not end"),
]) for name in LOOPED}

MEMORY = rf"(load|store)_(deref|ssbo|shared|global(_amd)?)|{IMAGE}_(load|store)"
WITHIN_LIMITS = "$limit != UINT32_MAX && !nc_is_in_if(instr) && !nc_asks_to_flatten(q->before)"


def stays_atomic(quote: str) -> list[Gone]:
    """An access that stands for an atomic is one itself."""
    return [no_more(intrinsic(MEMORY, quote, when)) for when in (
        "!(nir_intrinsic_access(intr) & ACCESS_ATOMIC)",
        "!(nir_intrinsic_access(intr) & ACCESS_COHERENT) && !nc_accesses_shared(intr)")]


def stays_in_its_if(row: Gone) -> Gone:
    return no_more(Gone(row.kind, row.names, row.quote, f"{row.when} && {WITHIN_LIMITS}"))


def narrow(source: str) -> str:
    return f"nc_tex_source_size(tex, nir_tex_src_{source}) == 16"


# A back end looks for a constant with nir_src_is_const(), and compiles whatever is left.
CLEAN_UPS = {
    "nir_opt_constant_folding": ("nir_opt_constant_folding.c", [
        alu(".*", "Implements SSA-based constant folding.", "nc_has_constant_operands(alu)"),
        intrinsic("load_constant", "case nir_intrinsic_load_constant:",
                  "nir_src_is_const(intr->src[0])"),
        *(other("tex", f"nir_tex_src_{name});", f"nc_has_constant_source(tex, nir_tex_src_{name})")
          for name in ("texture_offset", "sampler_offset")),
        intrinsic("load_(per_vertex_|interpolated_)?input|(load|store)_(per_vertex_)?output",
                  "non-indirect indexing should reduce num_slots",
                  "nc_claims_unreachable_slots(q->shader, intr)"),
    ]),
    "nir_opt_copy_prop": ("nir_opt_copy_propagate.c", [
        alu("mov", "copy_prop", "nc_is_plain_copy(alu)"),
    ]),
    "nir_opt_dce": ("nir_opt_dce.c", [
        other("shader", "eliminates those instructions whose results are unused",
              "nc_has_unused(q->shader, false)", "an instruction whose result is unused"),
    ]),
    "nir_remove_dead_derefs": ("nir_deref.c", [
        other("shader", "nir_remove_dead_derefs_impl(", "nc_has_unused(q->shader, true)",
              "a deref that is unused"),
    ]),
    "nir_remove_dead_variables": ("nir_remove_dead_variables.c", [
        other("variable", "Mark this variable as dead",
              "(var->data.mode & $modes) && nc_is_unnamed(q->shader, var) && "
              "!nc_has_variable_in_use(q->before, var)", "a variable that nothing uses"),
    ]),
    "nir_opt_remove_phis": ("nir_opt_remove_phis.c", [
        other("phi", "removing phi nodes", "exec_list_is_singular(&phi->srcs)"),
    ]),
    "nir_opt_shrink_stores": ("nir_opt_shrink_stores.c", [
        intrinsic("store_(output|ssbo|shared|global|scratch)", "Removes unused trailing components",
                  "nir_round_up_components(util_last_bit(nir_intrinsic_write_mask(intr))) < "
                  "intr->num_components"),
    ]),
}

ON_CONTROL_FLOW = {
    "nir_opt_peephole_select": ("nir_opt_peephole_select.c", [stays_in_its_if(row) for row in [
        alu("fcos|fsin|fdiv|fexp2|flog2|fpow|frcp|frsq|[iu]div", "options->expensive_alu_ok",
            "!$expensive_alu_ok"),
        alu("[fi](add|mul)", "It must be a move-like operation.", "!$limit"),
        intrinsic("load_(ubo|ubo_vec4|ssbo|global_constant|constant|input)",
                  "options->indirect_load_ok",
                  "!$indirect_load_ok && !nir_src_is_const(*nir_get_io_offset_src(intr))"),
        intrinsic("load_deref", "options->indirect_load_ok", "!$indirect_load_ok && "
                  "nir_deref_instr_has_indirect(nir_src_as_deref(intr->src[0]))"),
        intrinsic("(terminate|demote)(_if)?", "options->discard_ok", "!$discard_ok"),
        other("tex", "texturing, for example"),
    ]]),
    "nir_opt_loop_unroll": ("nir_opt_loop_unroll.c", [
        other("shader", "nir_loop_control_dont_unroll",
              "nc_count_kept_loops(q->shader) < nc_count_kept_loops(q->before)",
              "no loop where one was not to be unrolled"),
    ]),
    "nir_opt_preamble": ("nir_opt_preamble.c", [
        no_more(intrinsic("store_preamble", "options->preamble_storage_size",
                          "nc_is_outside_storage(intr, $storage)")),
        no_more(other("tex", "nir_tex_instr_has_implicit_derivative(tex)",
                      "nir_tex_instr_has_implicit_derivative(tex) && "
                      "nir_cf_node_get_function(&instr->block->cf_node)->function->is_preamble")),
    ]),
}

ON_MEMORY = {
    "nir_opt_intrinsics": ("nir_opt_intrinsics.c", stays_atomic("ACCESS_ATOMIC | ACCESS_COHERENT")),
    "nir_lower_atomics": ("nir_lower_atomics.c", stays_atomic("ACCESS_ATOMIC | ACCESS_COHERENT")),
    "nir_lower_atomics_to_ssbo": ("nir_lower_atomics_to_ssbo.c",
                                  stays_atomic("ACCESS_COHERENT | ACCESS_ATOMIC")),
    "nir_opt_combine_barriers": ("nir_opt_barriers.c", [
        other("shader", "Combine adjacent scoped barriers.",
              "nc_weakens_a_barrier(q->before, q->shader, false)", "a weaker barrier"),
    ]),
    "nir_opt_barrier_modes": ("nir_opt_barriers.c", [
        other("shader", "least one memory access that may happen before the barrier",
              "nc_weakens_a_barrier(q->before, q->shader, true)", "a weaker barrier"),
    ]),
    "nir_opt_acquire_release_barriers": ("nir_opt_barriers.c", [
        kept(intrinsic("barrier", "removing synchronization could be observable",
                       "nir_intrinsic_memory_scope(intr) > $max_scope")),
        other("shader", "Remove redundant barriers between sequences of atomics.",
              "nc_unfences_an_access(q->before, q->shader)", "an access with fewer fences"),
    ]),
    "nir_lower_memory_model": ("nir_lower_memory_model.c", [
        kept(intrinsic("barrier", "semantics & ~vis_avail_sem",
                       "(nir_intrinsic_memory_semantics(intr) & NIR_MEMORY_ACQ_REL) || "
                       "nir_intrinsic_execution_scope(intr) > SCOPE_INVOCATION")),
    ]),
    "nir_opt_large_constants": ("nir_opt_large_constants.c", [
        no_more(alu("fmul", "We must preserve signed zero and disallow e.g. fma fusion",
                    "!nir_alu_instr_is_exact(alu) || !nir_alu_instr_is_signed_zero_preserve(alu)")),
        no_more(alu("[iu]2f16", "options->support_16bit_alu", "!options->support_16bit_alu")),
    ]),
    "nir_find_inlinable_uniforms": ("nir_inline_uniforms.c", [
        other("shader", "loads from UBO 0 with a constant", "nc_offers_wrong_uniform(q->shader)",
              "an inlinable uniform that is listed twice, or is never loaded"),
    ]),
}

# A mistake in these shows in a run only if another invocation makes use of it.
ACQUIRED = ("nc_loses_an_acquired_load(q->before, q->shader)", "no load after an acquire")
RELEASED = ("nc_loses_a_released_store(q->before, q->shader)", "no store before a release")
ON_ORDER = {
    f"nir_opt_{name}": (f"nir_opt_{name}.c", [other("shader", quote, *test) for test in tests])
    for name, quote, tests in [
        ("copy_prop_vars", "NIR_MEMORY_ACQUIRE", [ACQUIRED]),
        ("combine_stores", "NIR_MEMORY_RELEASE", [RELEASED]),
        ("dead_write_vars", "NIR_MEMORY_RELEASE", [RELEASED]),
        ("load_store_vectorize", "NIR_MEMORY_ACQUIRE", [ACQUIRED, RELEASED]),
        *((name, quote, [(f"nc_moves_what_is_pinned(q->before, q->shader, {int(name == 'gcm')})",
                          "elsewhere an instruction that may not be moved")])
          for name, quote in [("gcm", "nir_intrinsic_can_reorder("),
                              ("licm", "nir_intrinsic_can_reorder("),
                              ("sink", "nir_intrinsic_can_reorder("),
                              ("move", "nir_can_move_instr(")]),
    ]
}

# Hardware has one bit for the size of all of an instruction's addresses, and none for a query.
ON_IMAGES = {
    "nir_opt_16bit_tex_image": ("nir_lower_mediump.c", [
        no_more(other("tex", "Skip sparse residency", "tex->def.bit_size == 16 && "
                      "(tex->is_sparse || nir_tex_instr_is_query(tex))")),
        *(no_more(other("tex", "opt_16bit_tex_srcs(", f"{narrow(source)} && "
                        "(!$coordinates || nir_tex_instr_is_query(tex) || "
                        "tex->op == nir_texop_samples_identical)")) for source in ("coord", "lod")),
        *(no_more(other("tex", "Filter out sources that should be ignored.", narrow(source)))
          for source in ("bias", "comparator", "ddx", "min_lod", "ms_index")),
        no_more(other("tex", "opt_srcs |= (1 << i);", f"{has_source('coord')} && "
                      f"{has_source('lod')} && ({narrow('coord')}) != ({narrow('lod')})")),
        no_more(intrinsic(f"{IMAGE}_(sparse_load|load|store|atomic|atomic_swap)",
                          "opt_16bit_image_srcs(", "nc_has_unfit_16_bit_address(intr)")),
    ]),
}

OPTIMISATIONS = [ENDLESS, CLEAN_UPS, ON_CONTROL_FLOW, ON_MEMORY, ON_ORDER, ON_IMAGES]
