# SPDX-License-Identifier: MIT

"""What each lowering promises that the shader no longer has. `contract` holds a call to it.

A row names the pass, what must be gone, and the words of Mesa's source that make the promise. A
Mesa whose source lacks those words, or a name in the row, does not get the row.

What must be gone is a kind of instruction, a regular expression for its opcode, and a condition in
C. That may use `$NAME` for an argument of the call, `options`, `q` and the functions of tests.h,
and the instruction as `alu`, `intr` and so on. An instruction that nir_opt_dce would remove by
itself does not count. With only_if(), it must also stay if the call does not ask for it to go.
"""

from gone import Gone, alu, intrinsic, kept, only_if, other, with_property


def in_modes(names: dict[str, str], quote: str, when: str) -> list[Gone]:
    return [row for modes, pattern in names.items()
            for row in only_if(f"$modes & ({modes})", intrinsic(pattern, quote, when))]


def has_source(name: str) -> str:
    return f"nir_tex_instr_src_index(tex, nir_tex_src_{name}) >= 0"


SCANS = "reduce|(in|ex)clusive_scan"
QUADS = "quad_broadcast|quad_swap_.*"
RELATIVE_SHUFFLES = "shuffle_(xor|up|down)"
DEREF_ACCESS = "(load|store)_deref"
ATOMIC = "atomic(_swap)?"
IMAGE = "(image|image_deref|bindless_image|image_heap)"
SCALARS = "($to_scalar || $reduce || $booleans)"
ONE_WORD = "$ballot_components == 1"
TO_INDEX = ("(options->lower_cs_local_id_to_index || "
            "($lower_local_id_to_index && !options->lower_cs_local_index_to_id))")
HAS_WORKGROUP = "mesa_shader_stage_uses_workgroup(q->shader->info.stage)"
CHANGED = "nc_shader_hash(q->before) != nc_shader_hash(q->shader)"

# For each pass, its file in src/compiler/nir/ and its rows.
ON_CONTROL_FLOW = {
    "nir_lower_halt_to_return": ("nir_lower_halt_to_return.c", [
        other("jump", "jump->type = nir_jump_return;", "jump->type == nir_jump_halt"),
    ]),
    "nir_lower_returns": ("nir_functions.c", [
        other("jump", "nir_lower_returns(shader)", "jump->type == nir_jump_return"),
    ]),
    "nir_inline_functions": ("nir_functions.c", [
        other("call", "nir_inline_functions does get rid of all call instructions",
              "call->callee->impl && "
              "(!options->driver_functions || q->shader->info.stage != MESA_SHADER_KERNEL)"),
        other("call", "if (!function->should_inline) {",
              "call->callee->impl && nc_must_be_inlined(q->before, call)"),
    ]),
    "nir_remove_non_entrypoints": ("nir.c", [
        with_property("FUNCTIONS", "nir_remove_non_entrypoints("),
    ]),
    "nir_lower_continue_constructs": ("nir_lower_continue_constructs.c", [
        with_property("CONTINUE_CONSTRUCTS", "nir_loop_remove_continue_construct(loop);"),
    ]),
    "nir_lower_goto_ifs": ("nir_lower_goto_ifs.c", [
        with_property("UNSTRUCTURED", "From this point on, it's structured"),
    ]),
    "nir_convert_to_lcssa": ("nir_to_lcssa.c", [
        other("instr", "placing phi nodes at the exits of the loop for all values",
              "nc_escapes_loop(instr, $skip_invariants)"),
    ]),
    "nir_convert_from_ssa": ("nir_from_ssa.c", [other("phi", "implements an out-of-SSA pass")]),
    "nir_lower_reg_intrinsics_to_ssa": ("nir_lower_reg_intrinsics_to_ssa.c", [
        intrinsic("decl_reg", "nir_intrinsic_num_array_elems(decl)",
                  "!nir_intrinsic_num_array_elems(intr)"),
    ]),
    "nir_lower_vec_to_regs": ("nir_lower_vec_to_regs.c", [
        alu(r"vec\d+", "lowers vecN instructions to a series"),
    ]),
    "nir_trivialize_registers": ("nir_trivialize_registers.c", [
        intrinsic("load_reg(_indirect)?", 'We say that a load_register is "trivial" if',
                  "!nc_is_trivial_load(intr)"),
        intrinsic("store_reg(_indirect)?", "a store_register is trivial if",
                  "!nc_is_trivial_store(intr)"),
    ]),
    "nir_shader_serialize_deserialize": ("nir_serialize.c", [
        other("shader", "nir_shader_replace(shader, copy);", CHANGED, "a changed shader"),
        other("shader", "nir_shader_replace(shader, copy);",
              "nc_changes_a_field(q, nir_shader_serialize_deserialize, false)", "a changed field"),
        other("shader", "write_debug_info(",
              "nc_changes_a_field(q, nir_shader_serialize_deserialize, true)", "other debug info"),
        other("shader", "Don't serialize information only useful for debugging",
              "nc_strips_too_much(q)", "another shader when it strips one"),
    ]),
    "nir_sweep": ("nir_sweep.c", [
        other("shader", "performs a mark and sweep", CHANGED, "a changed shader"),
        other("shader", "performs a mark and sweep", "nc_changes_a_field(q, nir_sweep, true)",
              "a changed field"),
    ]),
}

ON_VARIABLES = {
    "nir_lower_memcpy": ("nir_lower_memcpy.c", [
        intrinsic("memcpy_deref", "b.cursor = nir_instr_remove(&cpy->instr);"),
    ]),
    "nir_lower_var_copies": ("nir_lower_var_copies.c", [
        intrinsic("copy_deref", "Lowers every copy_var instruction"),
        other("shader", "info.var_copies_lowered = true;", "!q->shader->info.var_copies_lowered",
              "info.var_copies_lowered clear"),
    ]),
    "nir_split_var_copies": ("nir_split_var_copies.c", [
        intrinsic("copy_deref", "glsl_type_is_vector_or_scalar(src->type)",
                  "!glsl_type_is_vector_or_scalar(nir_src_as_deref(intr->src[0])->type)"),
    ]),
    "nir_lower_explicit_io": ("nir_lower_explicit_io.c", [
        intrinsic(f"{DEREF_ACCESS}|deref_{ATOMIC}|deref_buffer_array_length|deref_mode_is",
                  "nir_deref_mode_is_in_set(deref, modes)", "nc_accesses(intr, $modes)"),
    ]),
    "nir_lower_vars_to_explicit_types": ("nir_lower_explicit_io.c", [
        other("variable", "alignment = MAX2(alignment, var->data.alignment);",
              "(var->data.mode & $modes) && var->data.alignment && "
              "var->data.driver_location % var->data.alignment", "a misaligned variable"),
        other("shader", "Allocate Blocks either at the Aliased region or after it.",
              "($modes & nir_var_mem_shared) && nc_misplaces_shared_blocks(q->shader)",
              "a shared block in the wrong place"),
        other("variable", "offset = var->data.driver_location + size;",
              "(var->data.mode & $modes & ~nir_var_mem_global) && "
              "nc_overlaps_or_overflows(q->shader, var)", "a variable in the wrong place"),
    ]),
    "nir_lower_vars_to_scratch": ("nir_lower_scratch.c", [
        intrinsic(DEREF_ACCESS, "based on a size threshold for variables to lower.",
                  "nc_size_for_scratch(q->shader, intr) > $threshold"),
        kept(intrinsic(DEREF_ACCESS, "based on a size threshold for variables to lower.",
                       "nc_size_for_scratch(q->shader, intr) - 1 < $threshold")),
    ]),
    "nir_lower_vars_to_scratch_global": ("nir_lower_scratch.c", [
        intrinsic(DEREF_ACCESS, "any variables left in the set after the",
                  "nc_size_for_scratch(q->shader, intr)"),
    ]),
    "nir_lower_indirect_var_derefs_to_if_else_trees": (
        "nir_lower_indirect_derefs_to_if_else_trees.c", [
            intrinsic("load_deref", "Lowers indirects on any variables in the given set",
                      "nc_accesses(intr, nir_var_uniform) && nc_is_indirect(intr, UINT_MAX)"),
        ]),
    "nir_lower_variable_initializers": ("nir_lower_variable_initializers.c", [
        other("variable", "var->constant_initializer = NULL;", "(var->data.mode & $modes) && "
              "(var->constant_initializer || var->pointer_initializer)", "an initializer"),
    ]),
    "nir_lower_array_deref_of_vec": ("nir_lower_array_deref_of_vec.c", [
        intrinsic(f"{verb}_deref", "Lowers away array dereferences on vectors",
                  f"($options & nir_lower_{how}_array_deref_of_vec_{verb}) && nc_accesses(intr, "
                  f"$modes) && nc_accesses_component(intr, {str(how == 'direct').lower()})")
        for verb in ("load", "store") for how in ("direct", "indirect")
    ]),
    "nir_lower_indirect_derefs_to_if_else_trees": (
        "nir_lower_indirect_derefs_to_if_else_trees.c", [
            intrinsic(DEREF_ACCESS, "Lowers indirect variable loads/stores to direct",
                      "nc_accesses(intr, $modes) && nc_is_indirect(intr, $max_array_length)"),
        ]),
    "nir_lower_locals_to_regs": ("nir_lower_locals_to_regs.c", [
        intrinsic(DEREF_ACCESS, "nir_deref_mode_is(deref, nir_var_function_temp)",
                  "nc_accesses(intr, nir_var_function_temp)"),
    ]),
    "nir_lower_vars_to_ssa": ("nir_lower_vars_to_ssa.c", [
        intrinsic(DEREF_ACCESS, "Implements a pass to lower variable uses to SSA values",
                  "nc_accesses_plain_local(intr)"),
    ]),
    "nir_lower_global_vars_to_local": ("nir_lower_global_vars_to_local.c", [
        other("variable", "one function and makes it local to that function",
              "var->data.mode == nir_var_shader_temp && nc_count_users(q->shader, var) == 1",
              "a global variable"),
    ]),
    "nir_lower_cooperative_matrix_flexible_dimensions": ("nir_lower_cooperative_matrix.c", [
        intrinsic("cmat_length", "split_cmat_length(",
                  "MAX2(nir_intrinsic_cmat_desc(intr).rows, nir_intrinsic_cmat_desc(intr).cols) > "
                  "MAX3($m_granularity, $n_granularity, $k_granularity)"),
        intrinsic("cmat_(construct|load|copy|muladd|insert|extract|.*_op|convert|transpose)",
                  "down to operations at the supported granularity",
                  "exec_list_is_singular(&q->shader->functions) && "
                  "q->shader->info.cs.has_cooperative_matrix && nc_is_coarser_than("
                  "nir_src_as_deref(intr->src[0])->type, $m_granularity, $n_granularity, "
                  "$k_granularity)"),
    ]),
    "nir_lower_constant_to_temp": ("nir_deref.c", [
        other("variable", "var->data.mode = nir_var_shader_temp;",
              "var->data.mode == nir_var_mem_constant", "a constant variable"),
    ]),
    "nir_lower_vec3_to_vec4": ("nir_lower_vec3_to_vec4.c", [
        intrinsic(DEREF_ACCESS, "glsl_type_replace_vec3_with_vec4",
                  "nc_accesses(intr, $modes) && intr->num_components == 3"),
    ]),
    "nir_split_64bit_vec3_and_vec4": ("nir_split_64bit_vec3_and_vec4.c", [
        other("phi", "splits phi nodes accordingly", "nc_is_64bit_vec3_or_vec4(&phi->def)"),
        *(intrinsic(name, "vec4 local variables to use at most vec2",
                    "nc_accesses(intr, nir_var_function_temp) && "
                    f"nc_is_64bit_vec3_or_vec4({value})")
          for name, value in (("load_deref", "&intr->def"), ("store_deref", "intr->src[1].ssa"))),
    ]),
}

ON_MEMORY = {
    "nir_lower_mem_access_bit_sizes": ("nir_lower_mem_access_bit_sizes.c", in_modes({
        "nir_var_uniform": "load_kernel_input",
        "nir_var_mem_ubo": "load_ubo",
        "nir_var_mem_push_const": "load_push_constant",
        "nir_var_mem_global": "(load|store)_global",
        "nir_var_mem_constant": "load_global_constant|load_constant",
        "nir_var_mem_ssbo": "(load|store)_ssbo",
        "nir_var_mem_shared": "(load|store)_shared",
        "nir_var_shader_temp | nir_var_function_temp": "(load|store)_scratch",
    }, "intrin_to_variable_mode(intrin->intrinsic)",
        "!nc_fits_access(intr, $max_bit_size, $max_components, $dword_loads, $dword_stores)")),
    "nir_lower_io_to_scalar": ("nir_lower_io_to_scalar.c", in_modes({
        "nir_var_mem_ubo": "load_ubo",
        "nir_var_mem_push_const": "load_push_constant",
        "nir_var_mem_global": "(load|store)_global",
        "nir_var_mem_ssbo": "(load|store)_ssbo",
        "nir_var_mem_shared": "(load|store)_shared",
        "nir_var_shader_in": "load_(per_vertex_|per_primitive_|interpolated_)?input(_vertex)?",
        "nir_var_shader_out": "(load|store)_(per_(vertex|view|primitive)_)?output",
    }, "(state->mask & nir_var_mem_push_const)", "intr->num_components > 1")),
    "nir_lower_wrmasks": ("nir_lower_wrmasks.c", [
        intrinsic("store_(ssbo|shared|global|scratch)", "contiguous writemasks starting with .x",
                  "nir_intrinsic_write_mask(intr) != BITFIELD_MASK(intr->num_components)"),
    ]),
    "nir_lower_scratch_to_var": ("nir_lower_scratch_to_var.c", [
        intrinsic("(load|store)_scratch", "we've eliminated all scratch in the shader",
                  "q->before->scratch_size"),
    ]),
    "nir_lower_ubo_vec4": ("nir_lower_ubo_vec4.c", [intrinsic("load_ubo", "nir_load_ubo_vec4(")]),
    "nir_lower_ssbo": ("nir_lower_ssbo.c", [
        intrinsic(f"store_ssbo|ssbo_{ATOMIC}", "Lowers SSBOs to global memory."),
        intrinsic("load_ssbo", "opts->native_loads", "!$native_loads"),
    ]),
    "nir_lower_atomics": ("nir_lower_atomics.c", [
        intrinsic("(ssbo|shared|global)_atomic", "Convert atomic arithmetic to regular arithmetic",
                  "nir_atomic_op_type(nir_intrinsic_atomic_op(intr)) == nir_type_float || "
                  "($native == 0 && nir_intrinsic_atomic_op(intr) != nir_atomic_op_xchg)"),
    ]),
    "nir_lower_atomics_to_ssbo": ("nir_lower_atomics_to_ssbo.c", [
        intrinsic("atomic_counter_(?!.*deref).*", "Remap atomic counters to SSBOs"),
        other("shader", "ssbo->data.binding = ssbo_offset + var->data.binding;",
              "nc_lacks_counter_buffers(q->before, q->shader)",
              "counters without the variable of their buffer"),
    ]),
    "nir_lower_printf": ("nir_lower_printf.c", [intrinsic("printf(_abort)?", "printf_abort")]),
    "nir_lower_memory_model": ("nir_lower_memory_model.c", [
        intrinsic("barrier", "Replaces make availability/visible semantics on barriers with",
                  "nir_intrinsic_memory_semantics(intr) & "
                  "(NIR_MEMORY_MAKE_AVAILABLE | NIR_MEMORY_MAKE_VISIBLE)"),
        other("shader", "ACCESS_COHERENT on memory loads/stores",
              "nc_lacks_coherence(q->before, q->shader)", "an access that is not coherent"),
    ]),
    "nir_lower_non_uniform_access": ("nir_lower_non_uniform_access.c", [
        other("shader", "Lowers non-uniform resource access by using a loop",
              "nir_has_non_uniform_access(q->shader, $types)", "a non-uniform access"),
    ]),
    "nir_lower_uniforms_to_ubo": ("nir_lower_uniforms_to_ubo.c", [
        intrinsic("load_uniform", "Remap load_uniform intrinsics"),
        other("shader", "increasing their binding point by 1.",
              "nc_misnumbers_ubos(q->before, q->shader)", "a uniform buffer with the wrong number"),
    ]),
    "nir_inline_uniforms": ("nir_inline_uniforms.c", [
        intrinsic("load_ubo", "Only replace UBO 0 with constant offsets.",
                  "nc_loads_default_uniforms(intr, $first_dword, $dwords)"),
    ]),
}

ON_INVOCATIONS = {
    "nir_lower_system_values": ("nir_lower_system_values.c", [
        intrinsic("load_deref", "nir_deref_mode_is(deref, nir_var_system_value)",
                  "nc_accesses(intr, nir_var_system_value)"),
        other("variable", "We're going to delete the variables",
              "var->data.mode == nir_var_system_value", "a system value's variable"),
        intrinsic("load_(per_primitive_)?input", "options->lower_layer_fs_input_to_sysval",
                  "options->lower_layer_fs_input_to_sysval && "
                  "q->shader->info.stage == MESA_SHADER_FRAGMENT && "
                  "nir_intrinsic_io_semantics(intr).location == VARYING_SLOT_LAYER"),
        intrinsic("load_(local_invocation_(id|index)|workgroup_size)",
                  "return sanitize_32bit_sysval(b, intrin);", "intr->def.bit_size != 32"),
        *(row
          for name, option in (("vertex_id", "vertex_id_zero_based"),
                               ("base_vertex", "lower_base_vertex"),
                               ("helper_invocation", "lower_helper_invocation"))
          for row in only_if(f"options->{option}",
                             intrinsic(f"load_{name}", f"b->shader->options->{option})"))),
    ]),
    "nir_lower_compute_system_values": ("nir_lower_system_values.c", [
        intrinsic(f"load_{name}", quote, f"{HAS_WORKGROUP} && {when}") for name, quote, when in [
            ("local_invocation_id", "If lower_cs_local_id_to_index is true", TO_INDEX),
            ("local_invocation_index", "If lower_cs_local_index_to_id is true",
             f"$lower_local_invocation_index && !{TO_INDEX}"),
            ("workgroup_size", "using a 32 bit constant is safe here",
             "!q->shader->info.workgroup_size_variable"),
            ("global_invocation_id", "options->has_cs_global_id",
             "!$has_global_id && !options->has_cs_global_id"),
            ("global_invocation_id", "options->global_id_is_32bit",
             "$global_id_is_32bit && intr->def.bit_size > 32 && "
             "!nc_has_intrinsic(q->before, nir_intrinsic_load_base_workgroup_id)"),
            ("global_invocation_index", "case nir_intrinsic_load_global_invocation_index:", "true"),
            ("global_size", "options->has_global_size", "!$has_global_size"),
            ("workgroup_id", "options->lower_workgroup_id_to_index",
             "$lower_workgroup_id_to_index"),
        ]
    ]),
    "nir_lower_workgroup_size": ("nir_lower_workgroup_size.c", [
        other("shader", "Exact target workgroup size.",
              "q->shader->info.workgroup_size[1] * q->shader->info.workgroup_size[2] != 1 || "
              "q->shader->info.workgroup_size[0] != "
              "DIV_ROUND_UP(nir_static_workgroup_size(q->before), $divisor)",
              "another size of workgroup"),
    ]),
    "nir_inline_sysval": ("nir_inline_sysval.c", [
        intrinsic("load_subgroup_size", "nir_def_replace(", "$subgroup_size"),
    ]),
    "nir_lower_subgroups": ("nir_lower_subgroups.c", [
        intrinsic("vote_(any|all)", "options->lower_vote)", f"$any_all && {ONE_WORD}"),
        intrinsic("quad_vote_(any|all)", "options->lower_quad_vote", f"$any_all && {ONE_WORD}"),
        intrinsic("vote_[fi]eq", "options->lower_vote_bool_eq", "$votes"),
        intrinsic("load_subgroup_size", "nir_imm_int(b, options->subgroup_size)", "$subgroup_size"),
        intrinsic("(read_)?first_invocation|elect", "options->lower_read_first_invocation",
                  "$first_invocation"),
        intrinsic("load_subgroup_.._mask|inverse_ballot", "options->lower_inverse_ballot",
                  "$masks"),
        intrinsic("ballot_(bitfield_extract|bit_count_.*|find_.sb)",
                  "case nir_intrinsic_ballot_bitfield_extract:"),
        intrinsic("ballot", "intrin->def.bit_size == options->ballot_bit_size",
                  "intr->def.bit_size != $ballot_bit_size || intr->def.num_components != "
                  "MIN2($ballot_components, 128 / $ballot_bit_size)"),
        intrinsic("shuffle", "return lower_shuffle(b, intrin);", "$shuffle_loop"),
        intrinsic(f"{RELATIVE_SHUFFLES}|rotate", "options->lower_relative_shuffle",
                  "$shuffles && !$keep_relative"),
        intrinsic(f"shuffle|{RELATIVE_SHUFFLES}|rotate", "options->lower_shuffle_to_32bit",
                  "$shuffles && intr->def.bit_size == 64"),
        intrinsic(QUADS, "options->lower_quad ||", "$quads && !$constant_quads"),
        intrinsic("quad_broadcast", "options->lower_quad_broadcast_dynamic &&",
                  "($constant_quads || $dynamic_quads) && !nir_src_is_const(intr->src[1])"),
        intrinsic(SCANS, "return lower_scan_reduce(b, intrin, options);", "$reduce"),
        intrinsic(SCANS, "options->lower_boolean_reduce ||",
                  f"$booleans && {ONE_WORD} && intr->def.bit_size == 1"),
        intrinsic(f"vote_[fi]eq|read_(first_)?invocation|shuffle|{RELATIVE_SHUFFLES}|rotate|"
                  f"{QUADS}|{SCANS}", "options->lower_to_scalar && intrin->num_components",
                  f"{SCALARS} && intr->num_components > 1"),
    ]),
}

ON_IMAGES = {
    "nir_lower_tex": ("nir_lower_tex.c", [
        other("tex", "progress |= project_src(b, tex);", f"$txp && {has_source('projector')}"),
        other("tex", "options->lower_txf_offset",
              f"$offsets && tex->op == nir_texop_txf && {has_source('offset')}"),
        other("tex", "lower_rect(b, tex);", "$rect && tex->sampler_dim == GLSL_SAMPLER_DIM_RECT && "
              "tex->op != nir_texop_txf && !nir_tex_instr_is_query(tex) && "
              "!options->has_texture_scaling"),
        other("tex", "progress |= lower_index_to_offset(b, tex);",
              f"$index_to_offset && tex->texture_index && {has_source('texture_offset')}"),
        other("tex", "progress |= lower_index_to_offset(b, tex);",
              f"$index_to_offset && tex->sampler_index && {has_source('sampler_offset')}"),
        other("tex", "options->lower_rect_offset", "$offsets && "
              f"tex->sampler_dim == GLSL_SAMPLER_DIM_RECT && {has_source('offset')} && "
              "tex->op != nir_texop_tg4"),
        other("tex", "TXF, TXS and TXL require a LOD", f"!({has_source('lod')}) && "
              "(tex->op == nir_texop_txf || tex->op == nir_texop_txl)"),
        other("tex", "options->lower_txb_shadow_clamp", "$shadow && tex->op == nir_texop_txb && "
              f"tex->is_shadow && {has_source('min_lod')}"),
        other("tex", "options->lower_txs_cube_array", "$txs_cube_array && !$txs_lod && "
              "tex->op == nir_texop_txs && tex->sampler_dim == GLSL_SAMPLER_DIM_CUBE && "
              "tex->is_array && !$txd && !$sampler_state"),
        other("tex", "options->lower_tg4_shadow_to_16bit", "$gathers && $shadow && !$packing && "
              "tex->op == nir_texop_tg4 && tex->is_shadow && !tex->is_sparse && "
              "tex->def.bit_size == 32"),
        other("tex", "options->lower_1d ||", "($one_d || ($shadow && tex->is_shadow)) && "
              "tex->sampler_dim == GLSL_SAMPLER_DIM_1D && !nir_tex_instr_is_query(tex)"),
        other("tex", "(options->lower_txd ||",
              "$txd && $txd_only == 0 && tex->op == nir_texop_txd"),
        *(other("tex", f"(options->lower_txd_{kind} &&",
                f"$txd && $txd_only == {i} && tex->op == nir_texop_txd && {when}")
          for i, (kind, when) in enumerate([
              ("cube_map", "tex->sampler_dim == GLSL_SAMPLER_DIM_CUBE"),
              ("3d", "tex->sampler_dim == GLSL_SAMPLER_DIM_3D"), ("array", "tex->is_array"),
              ("shadow", "tex->is_shadow"), ("clamp", has_source("min_lod"))], 1)),
        other("tex", "use an explicit LOD of 0.",
              "$implicit_lod && !$yuv && (tex->op == nir_texop_tex || tex->op == nir_texop_txb) && "
              "tex->sampler_dim != GLSL_SAMPLER_DIM_RECT && "
              "!nir_shader_supports_implicit_lod(q->shader)"),
        other("tex", "Replace the non-0-LOD in the initial TXS",
              "$txs_lod && tex->op == nir_texop_txs && nc_may_ask_for_other_level(tex)"),
        other("tex", "options->lower_tg4_offsets) {",
              "$gathers && nir_tex_instr_has_explicit_tg4_offsets(tex)"),
        other("tex", "options->lower_to_fragment_fetch_amd",
              "$amd && (tex->op == nir_texop_txf_ms || tex->op == nir_texop_samples_identical)"),
    ]),
    "nir_legalize_16bit_sampler_srcs": ("nir_lower_mediump.c", [
        other("tex", "Fix types of source operands of texture opcodes",
              f"{has_source('coord')} && tex->src[nir_tex_instr_src_index(tex, nir_tex_src_coord)]"
              ".src.ssa->bit_size != $bit_size"),
        # A source is matched with the other as that is when the pass comes to it.
        other("tex", "map[c.match_src]", f"{has_source('coord')} && "
              "nir_tex_instr_src_index(tex, nir_tex_src_lod) > "
              "nir_tex_instr_src_index(tex, nir_tex_src_coord) && "
              "nc_tex_source_size(tex, nir_tex_src_lod) != $bit_size"),
    ]),
    "nir_lower_tex_shadow": ("nir_lower_tex_shadow.c", [
        other("tex", "return tex->is_shadow;", "tex->is_shadow && (tex->op == nir_texop_tex || "
              "tex->op == nir_texop_txb || tex->op == nir_texop_txl || tex->op == nir_texop_txd)"),
    ]),
    "nir_remove_tex_shadow": ("nir_remove_tex_shadow.c", [
        other("tex", "nir_tex_instr_remove_src(tex, index);", f"{has_source('comparator')} && "
              "tex->texture_index < 32 && ($textures >> tex->texture_index & 1)"),
    ]),
    "nir_lower_image": ("nir_lower_image.c", [
        intrinsic(f"{IMAGE}_size", "cube array size lowering",
                  "$cube_size && nir_intrinsic_image_dim(intr) == GLSL_SAMPLER_DIM_CUBE"),
        intrinsic(f"{IMAGE}_samples", "options->lower_image_samples_to_one", "$samples_to_one"),
        intrinsic(f"{IMAGE}_samples_identical", "options->lower_to_fragment_mask_load_amd",
                  "$amd && nir_intrinsic_image_dim(intr) == GLSL_SAMPLER_DIM_MS"),
        intrinsic(f"{IMAGE}_load", "ACCESS_FMASK_LOWERED_AMD",
                  "$amd && nir_intrinsic_image_dim(intr) == GLSL_SAMPLER_DIM_MS && "
                  "!(nir_intrinsic_access(intr) & ACCESS_FMASK_LOWERED_AMD)"),
    ]),
    "nir_lower_image_atomics_to_global": ("nir_lower_image_atomics_to_global.c", [
        intrinsic(f"{IMAGE}_{ATOMIC}", "lowers image atomics to image_texel_address",
                  "!$only_sums || nir_intrinsic_atomic_op(intr) == nir_atomic_op_iadd"),
        intrinsic(f"{IMAGE}_texel_address", "We can use that to synthesize a",
                  "nir_intrinsic_format(intr) == PIPE_FORMAT_NONE"),
    ]),
    "nir_lower_readonly_images_to_tex": ("nir_lower_readonly_images_to_tex.c", [
        intrinsic("image_deref_(load|size|samples|levels)",
                  "Lowers image ops to texture ops for read-only images",
                  "nc_image_access(intr, $per_variable) & ACCESS_NON_WRITEABLE"),
    ]),
    "nir_lower_cl_images": ("nir_lower_cl_images.c", [
        intrinsic(f"image_deref_(load|store|size|samples|{ATOMIC})", "nir_rewrite_image_intrinsic(",
                  "$lower_image_derefs && nc_is_in_entry_point(instr)"),
        other("tex", "This source gets discarded", "$lower_sampler_derefs && "
              f"nc_is_in_entry_point(instr) && ({has_source('texture_deref')} || "
              f"{has_source('sampler_deref')})"),
        other("shader", "BITSET_SET_COUNT(shader->info.images_used, 0, num_wr_images);",
              "nc_misnumbers_images(q->shader)", "an image or a sampler with the wrong number"),
    ]),
}

POSTCONDITIONS = ON_CONTROL_FLOW | ON_VARIABLES | ON_MEMORY | ON_INVOCATIONS | ON_IMAGES
