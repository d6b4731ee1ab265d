# SPDX-License-Identifier: MIT

"""The instructions that each member of shader_info must cover after nir_shader_gather_info, whether
or not they run. `claims` tests the commonest members, in every pipeline and with a witness.
"""

from gone import Gone, intrinsic, other
from promises import IMAGE, has_source

SUBPASS = "({0} == GLSL_SAMPLER_DIM_SUBPASS || {0} == GLSL_SAMPLER_DIM_SUBPASS_MS)"
DEREFS = "(load|store)_deref"
OUTPUT_STORES = "store_(per_vertex_)?output"
IS_VARYING = "!nir_intrinsic_io_semantics(intr).no_varying"
OWN_VERTEX = "nc_is_own_vertex(intr)"


def needs(member: str, stage: str, row: Gone, test: str = "!{}") -> Gone:
    """A row's quote is the member's name. It is about the entry point, as no call is followed."""
    is_stage = f"q->shader->info.stage == MESA_SHADER_{stage}" if stage else "true"
    lacks = test.format(f"q->shader->info.{member}")
    return Gone(row.kind, row.names, f"info.{member}",
                f"{is_stage} && ({row.when}) && {lacks} && nc_is_in_entry_point(instr)",
                what=f"info.{member} clear for")


def flag(member: str, stage: str, names: str, when: str = "true") -> Gone:
    return needs(member, stage, intrinsic(names, "", when))


def tex_flag(member: str, stage: str, when: str) -> Gone:
    return needs(member, stage, other("tex", "", when))


def mask(member: str, stage: str, names: str, when: str = "true", first: str = "0") -> Gone:
    return needs(member, stage, intrinsic(names, "", when), f"nc_lacks_slot(intr, {{}}, {first})")


def variable(mode: str, when: str = "true") -> str:
    return (f"nc_accesses(intr, nir_var_shader_{mode}) && " +
            when.replace("VAR", "nir_intrinsic_get_var(intr, 0)"))


GATHERED_INFO = {"nir_shader_gather_info": ("nir_gather_info.c", [
    flag("uses_resource_info_query", "", f"{IMAGE}_(size|samples|levels)"),
    tex_flag("uses_resource_info_query", "",
             "tex->op == nir_texop_query_levels || tex->op == nir_texop_texture_samples"),
    flag("uses_bindless", "", "bindless_image_(store|atomic|atomic_swap|size|samples)"),
    tex_flag("uses_bindless", "", f"{has_source('texture_handle')} || "
             f"{has_source('sampler_handle')}"),
    tex_flag("uses_embedded_samplers", "", "tex->embedded_sampler"),
    flag("writes_memory", "", "atomic_counter_(?!read).*"),
    flag("fs.uses_fbfetch_output", "FRAGMENT", "(image_deref|bindless_image)_(sparse_)?load",
         SUBPASS.format("nir_intrinsic_image_dim(intr)")),
    tex_flag("fs.uses_fbfetch_output", "FRAGMENT",
             "!nir_tex_instr_is_query(tex) && " + SUBPASS.format("tex->sampler_dim")),
    flag("fs.needs_full_quad_helper_invocations", "FRAGMENT", "quad_vote_(any|all)"),
    *(flag(f"fs.needs_{kind}_quad_helper_invocations", "FRAGMENT",
           "vote_.*|ballot|shuffle.*|reduce|(in|ex)clusive_scan",
           "q->shader->info.fs.require_full_quads") for kind in ("coarse", "full")),

    mask("per_view_outputs", "", "(load|store)_per_view_output",
         "nir_intrinsic_io_semantics(intr).per_view"),
    mask("per_view_outputs", "", DEREFS, variable("out", "VAR->data.per_view")),
    mask("vs.double_inputs", "VERTEX", "load_deref",
         variable("in", "glsl_type_is_dual_slot(glsl_without_array(VAR->type))")),
    mask("tess.tcs_same_invocation_inputs_read", "TESS_CTRL", "load_per_vertex_input", OWN_VERTEX),
    mask("tess.tcs_same_invocation_inputs_read", "TESS_CTRL", "load_deref",
         variable("in", OWN_VERTEX)),
    mask("tess.tcs_cross_invocation_outputs_written", "TESS_CTRL", "store_per_vertex_output",
         "nir_src_is_const(intr->src[1])"),
    mask("tess.tcs_cross_invocation_outputs_written", "TESS_CTRL", "store_deref",
         variable("out", "!VAR->data.patch && nc_is_constant_vertex(intr)")),
    mask("tess.tcs_outputs_read_by_tes", "TESS_CTRL", OUTPUT_STORES, IS_VARYING),
    mask("tess.tcs_patch_outputs_read_by_tes", "TESS_CTRL", "store_output", IS_VARYING,
         "VARYING_SLOT_PATCH0"),
    *(mask(f"{kind}_varyings", "FRAGMENT", "load_interpolated_input",
           f"nc_interpolation_of(intr) == INTERP_MODE_{mode}")
      for kind, mode in (("linear", "NOPERSPECTIVE"), ("perspective", "SMOOTH"))),
    *(needs("system_values_read", "", intrinsic(
        "load_barycentric_coord_.*", "", f"nir_intrinsic_interp_mode(intr) == INTERP_MODE_{mode}"),
        f"!BITSET_TEST({{}}, SYSTEM_VALUE_BARYCENTRIC_{kind}_COORD)")
      for kind, mode in (("LINEAR", "NOPERSPECTIVE"), ("PERSP", "SMOOTH"), ("PERSP", "NONE"))),
    other("alu", "info.bit_sizes_float |=", "nc_is_in_entry_point(instr) && "
          "nc_lacks_operand_size(q->shader, alu)", "info.bit_sizes_* without an operand of"),
    other("shader", "info.known_interpolation_qualifiers = false;",
          "nc_knows_unknown_interpolation(q->shader) && "
          "q->shader->info.known_interpolation_qualifiers",
          "info.known_interpolation_qualifiers set for barycentrics that say nothing"),
    other("shader", "info.mesh.ts_mesh_dispatch_dimensions[i] =", "nc_misses_mesh_grid(q->shader)",
          "info.mesh.ts_mesh_dispatch_dimensions other than the launch has"),
    other("shader", "info.clip_distance_array_size = 0;",
          "nc_forgets_distances(q->before, q->shader)",
          "no size for clip or cull distances that are still there"),
])}
