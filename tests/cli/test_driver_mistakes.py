# SPDX-License-Identifier: MIT

"""Mistakes in the steps of a whole driver are blamed on those steps. Each test builds a program
with edited copies of some of Mesa's files. The corpus tests run the same shaders without the edits.
"""

import os
import sys
from pathlib import Path

import harness

sys.path.append(str(harness.ROOT / "fuzz" / "coverage"))
import relink  # noqa: E402


class Mistakes(harness.TestCase):
    def build_with(self, target, edits):
        """An edit is the name of a file, some text in it, and what takes the place of that."""
        self.require_target(target)
        if self.mesa_version() != harness.PINNED_MESA or "NIRCHECK_BUILD" not in os.environ:
            self.skipTest("it needs a build of the pinned Mesa")
        build = relink.Build(Path(os.environ["NIRCHECK_BUILD"]), harness.product())
        objects = {}
        for name in {edit[0] for edit in edits}:
            unit = next(unit for unit in build.units if Path(unit.file).name == name)
            source = (build.folder / unit.file).read_text()
            for right, wrong in (edit[1:] for edit in edits if edit[0] == name):
                self.assertTrue(right in source, right)
                source = source.replace(right, wrong, 1)
            path = self.write(name, source)
            objects[unit.output] = path.with_suffix(".o")
            build.compile(unit, objects[unit.output], path)
        self.program = path.with_name("nircheck")
        build.link(objects, self.program)

    def check(self, target, shader, *starts):
        """Each of `starts` begins the signature of a finding."""
        with self.subTest(f"{shader} on {target}"):
            run = self.nircheck("run", "-j", 1, "--target", target, harness.KERNELS / shader,
                                program=self.program, status=1)
            signatures = [finding["signature"] for finding in run.findings]
            for start in starts:
                self.assertTrue(any(signature.startswith(start) for signature in signatures),
                                f"{start} is not among {signatures}")


class Linker(Mistakes):
    def test_tables_and_promises(self):
        self.build_with("r600-gl", [
            ("gl_nir_link_uniform_blocks.c", "var->data.binding + binding_offset",
             "var->data.binding"),
            ("gl_nir_link_uniforms.c", "shader_shadow_samplers |= shadow << i",
             "shader_shadow_samplers = 0"),
            ("gl_nir_link_uniforms.c", "if (BITSET_TEST(ainfo->indices, blocks[i].linear",
             "if (!BITSET_TEST(ainfo->indices, blocks[i].linear"),
            ("gl_nir_link_uniforms.c", "location += entries;", "location += entries + 1;"),
            ("gl_nir_link_varyings.c", "used_locations |= (1 << 0);", ";"),
            ("gl_nir_link_varyings.c", "array_offset + struct_offset;",
             "array_offset + struct_offset + 4 * (xfb_decl->buffer == 1);"),
            ("gl_nir_linker.c", "for (int i = 0; i < glsl_array_size(var->type); i++)",
             "for (int i = 1; i < glsl_array_size(var->type); i++)"),
            ("gl_nir_lower_named_interface_blocks.c", "must_be_shader_input = 1",
             "must_be_shader_input = 0"),
            ("gl_nir_lower_samplers_as_deref.c", "op == nir_texop_txf ||", ""),
        ])
        for shader, *starts in (
                ("block_layouts", "contract-gl_nir_link_uniform_blocks-Binding",
                 "contract-gl_nir_link_uniforms-stageref"),
                ("samplers", "contract-gl_nir_link_uniforms-shadow_samplers",
                 "contract-gl_nir_lower_samplers-textures_used_by_txf"),
                ("two_sources", "contract-gl_nir_lower_named_interface_blocks"),
                ("default_block", "contract-gl_nir_link_uniforms-remap_location"),
                ("locations", "contract-gl_assign_attribute_or_color_locations-data.location"),
                ("captured", "miscompile-assign_final_varying_locations",
                 "contract-gl_nir_zero_initialize_clip_distance-clip-distance")):
            self.check("r600-gl", f"opengl/{shader}.shader_test", *starts)

    def test_distances_must_become_compact(self):
        self.build_with("r600-gl", [("gl_nir_lower_named_interface_blocks.c",
                                     "info.stage <= MESA_SHADER_GEOMETRY", "info.stage < 0")])
        self.check("r600-gl", "opengl/captured.shader_test",
                   "contract-gl_nir_lower_named_interface_blocks-data.compact")

    def test_programs_that_must_be_refused(self):
        self.build_with("r600-gl", [
            ("gl_nir_link_uniform_blocks.c", "num_ubo_blocks > max_uniform_blocks", "false"),
            ("gl_nir_link_uniform_blocks.c", "a->_RowMajor != b->_RowMajor", "false"),
            ("gl_nir_link_uniform_blocks.c", "buffer_size > consts->Max", "0 > consts->Max"),
            ("gl_nir_link_uniforms.c", "if (state.num_shader_images >", "if (0 >"),
            ("gl_nir_link_varyings.c", "if (assigned_component_mask & component_mask)", "if (0)"),
            ("gl_nir_link_varyings.c", "var->data.index >= 1 &&", "var->data.index > 1 &&"),
            ("gl_nir_link_varyings.c", "double_storage_locations |= (use_mask << location);", ";"),
            ("gl_nir_link_varyings.c", "input_var && output_var->data.stream != 0", "false"),
            ("gl_nir_link_varyings.c", "subscript >= actual_array_size",
             "subscript > actual_array_size"),
        ])
        attributes = "gl_assign_attribute_or_color_locations"
        for shader, start in (
                ("uniform_blocks_too_many", "gl_nir_link_uniform_blocks-accepts-too-many"),
                ("es_block_row_major", "gl_nir_link_uniform_blocks-_RowMajor"),
                ("storage_block_too_large", "gl_nir_link_uniform_blocks-accepts-too-many"),
                ("images_too_many", "gl_nir_link_uniforms-accepts-too-many"),
                ("outputs_share_component", f"{attributes}-accepts-overlap"),
                ("second_source_past_last", f"{attributes}-accepts-location"),
                ("doubles_unplaced", f"{attributes}-accepts-too-many"),
                ("stream_is_read", "assign_initial_varying_locations-accepts-stream"),
                ("capture_past_array", "assign_final_varying_locations-accepts-capture")):
            self.check("r600-gl", f"opengl/refused/{shader}.shader_test", f"contract-{start}")

    def test_captures_discards_and_what_passes_leave(self):
        self.build_with("r600-gl", [
            ("gl_nir_link_varyings.c", "fine_location += array_elem_size * xfb_decl->array_sub",
             "fine_location += 0 * xfb_decl->array_sub"),
            ("gl_nir_link_varyings.c", "input_var->data.always_active_io = 1;", ";"),
            ("gl_nir_link_varyings.c", "var->data.index = index;", ";"),
            ("gl_nir_lower_discard_flow.c", "last_instr == NULL ||", "last_instr != NULL &&"),
            ("gl_nir_lower_buffers.c", "arr_size - 1", "arr_size"),
            ("gl_nir_lower_images.c", "bindless_only && !bindless", "!bindless"),
        ])
        for shader, *starts in (
                ("named_captures", "miscompile-assign_final_varying_locations",
                 "contract-assign_initial_varying_locations-data.always_active_io"),
                ("limits/second_source_bound", "crash-gl_assign_attribute_or_color_locations"),
                ("discards_in_loops", "contract-gl_nir_lower_discard_flow-loop"),
                ("storage_arrays", "contract-gl_nir_lower_buffers-index"),
                ("limits/images", "contract-gl_nir_lower_images-left")):
            self.check("r600-gl", f"opengl/{shader}.shader_test", *starts)

    def test_metadata_access_and_open_ends(self):
        self.build_with("r600-gl", [
            ("gl_nir_lower_images.c", "nir_metadata_control_flow", "nir_metadata_all"),
            ("gl_nir_linker.c", "i < glsl_array_size(var->type)",
             "i <= glsl_array_size(var->type)"),
            ("gl_nir_link_uniforms.c", "blocks_write_access = 0", "blocks_write_access = 1"),
            ("gl_nir_link_varyings.c", "      disable_varying_packing = true;", ";"),
        ])
        for shader, start in (
                ("image_arrays", "gl_nir_lower_images-stale-metadata"),
                ("named_captures", "gl_nir_zero_initialize_clip_distance-clip-distance"),
                ("booleans", "gl_nir_link_uniforms-ShaderStorageBlocksWriteAccess"),
                ("separable_scalars", "assign_initial_varying_locations-data.interpolation"),
                ("separable_scalars", "assign_final_varying_locations-packed")):
            self.check("r600-gl", f"opengl/{shader}.shader_test", f"contract-{start}")

    def test_a_program_that_must_link(self):
        self.build_with("r600-gl", [("gl_nir_link_uniform_blocks.c",
                                     "num_ubo_blocks > max_uniform_blocks", "num_ubo_blocks")])
        self.check("r600-gl", "opengl/uniforms.shader_test",
                   "crash-gl_nir_link_uniform_blocks-link")

        text = (harness.KERNELS / "opengl" / "uniforms.shader_test").read_text()
        silent = self.write("silent.shader_test", text.replace("link success\n", ""))
        run = self.nircheck("run", "-j", 1, "--target", "r600-gl", silent, program=self.program)
        self.assertEqual(set(run.statuses.values()), {"Skip"})


class Radv(Mistakes):
    def test_outputs(self):
        self.build_with("radv", [
            ("ac_nir_lower_legacy_gs.c", "AC_SENDMSG_GS_OP_CUT |", "AC_SENDMSG_GS_OP_NOP |"),
            ("ac_nir_lower_ngg_gs.c", "nir_ishl_imm(b, odd, 1)", "nir_imm_int(b, 0)"),
            ("ac_nir_lower_ngg_mesh.c", "nir_iadd_imm(b, num_vtx, -1u)",
             "nir_iadd_imm(b, num_vtx, -2u)"),
            ("ac_nir_lower_taskmesh_io_to_mem.c", "nir_vec3(b, x, y, z)", "nir_vec3(b, x, z, y)"),
            ("ac_nir_lower_tess_io_to_mem.c",
             "nir_channel(b, tf_outer, 1), nir_channel(b, tf_outer, 0)",
             "nir_channel(b, tf_outer, 0), nir_channel(b, tf_outer, 1)"),
            ("ac_nir_lower_ps_late.c", "nir_op_pack_snorm_2x16", "nir_op_pack_unorm_2x16"),
            ("ac_nir_lower_ps_late.c", "!s->options->uses_discard", "true"),
            ("ac_nir_lower_legacy_vs.c", "if (export_primitive_id)", "if (false)"),
            ("ac_nir_lower_legacy_vs.c", "legacy_streamout(&b, 0,", "legacy_streamout(&b, 1,"),
        ])
        for chip, shader, start in (
                ("vega10", "amd/ribbons.geom", "miscompile-ac_nir_lower_legacy_gs"),
                ("navi31", "amd/ribbons.geom", "memory-ac_nir_lower_ngg_gs"),
                ("navi21", "graphics/mesh/meshlets.mesh", "miscompile-ac_nir_lower_ngg_mesh"),
                ("navi31", "amd/clusters.task", "miscompile-ac_nir_lower_task_outputs_to_mem"),
                ("vega10", "amd/hair.tesc", "memory-ac_nir_lower_hs_outputs_to_mem"),
                ("navi21", "amd/attachments.frag", "miscompile-ac_nir_lower_ps_late"),
                ("navi21", "amd/hidden.frag", "contract-ac_nir_lower_ps_late-last-export"),
                ("vega10", "amd/picking", "contract-ac_nir_lower_legacy_vs-primitive-id"),
                ("vega10", "graphics/capture/orbits.vert", "miscompile-ac_nir_lower_legacy_vs")):
            self.check(f"radv:{chip}", shader, start)

    def test_state_and_what_the_hardware_needs(self):
        self.build_with("radv", [
            ("radv_nir_export_multiview.c", "nir_load_view_index(&b)", "nir_imm_int(&b, 0)"),
            ("radv_nir_lower_intrinsics_early.c", "!(*lower_view_index_to_zero)", "true"),
            ("radv_nir_trim_fs_color_exports.c", "no_signed_zero & BITFIELD_BIT(index)",
             "no_signed_zero | BITFIELD_BIT(index)"),
            ("ac_nir_lower_mem_access_bit_sizes.c", "if (intrin->def.divergent)", "if (false)"),
            ("ac_nir_lower_mem_access_bit_sizes.c", "| nir_var_mem_ssbo |", "|"),
            ("ac_nir_lower_legacy_gs.c", "nir_var_mem_global | nir_var_image", "nir_var_image"),
            ("ac_nir_lower_tess_io_to_mem.c", "nir_src_is_const(*off_src) && /*", "/*"),
            ("ac_nir_lower_tess_io_to_mem.c", "== nir_intrinsic_load_input ||",
             "== nir_intrinsic_nop ||"),
        ])
        for chip, shader, start in (
                ("navi21", "amd/views.vert", "contract-radv_nir_export_multiview-layer"),
                ("navi21", "amd/one_view.vert", "contract-radv_nir_lower_intrinsics_early-left"),
                ("navi21", "amd/picking.frag", "contract-radv_nir_trim_fs_color_exports-signed"),
                ("navi21", "amd/pieces.comp", "contract-ac_nir_lower_mem_access_bit_sizes-size"),
                ("navi21", "amd/pieces.comp", "contract-ac_nir_flag_smem_for_loads-divergent"),
                ("vega10", "amd/ribbons.geom", "contract-ac_nir_lower_legacy_gs-release"),
                ("navi21", "amd/levels.tese", "contract-ac_nir_lower_tes_inputs_to_mem-left")):
            self.check(f"radv:{chip}", shader, start)

    def test_distances_between_patches(self):
        tess = "ac_nir_lower_tess_io_to_mem.c"
        self.build_with("radv", [
            (tess, "nir_imul(b, tcs_in_vtxcnt, stride)", "stride"),
            (tess, "nir_imul_imm(b, out_vertices_per_patch, 16u)", "out_vertices_per_patch"),
            ("ac_nir_lower_esgs_io_to_mem.c", "ring, io_off, es2gs_off,",
             "ring, io_off, nir_imm_int(b, 0),"),
        ])
        for chip, shader, start in (
                ("navi21", "amd/dots.tesc", "memory-ac_nir_lower_hs_inputs_to_mem"),
                ("navi21", "amd/levels.tese", "memory-ac_nir_lower_tes_inputs_to_mem"),
                ("polaris10", "amd/silhouette", "memory-ac_nir_lower_es_outputs_to_mem")):
            self.check(f"radv:{chip}", shader, start)

    def test_what_only_other_patches_or_the_hardware_would_show(self):
        self.build_with("radv", [
            ("ac_nir_lower_tess_io_to_mem.c", "lds_perpatch_output_patch_size + 4;", "4;"),
            ("ac_nir_lower_tess_io_to_mem.c", "(inner_comps + outer_comps) * 4u",
             "4u * outer_comps"),
            ("ac_nir_lower_taskmesh_io_to_mem.c", " | ACCESS_CP_GE_COHERENT_AMD", ""),
            ("ac_nir_lower_taskmesh_io_to_mem.c", "nir_var_mem_task_payload | nir_var_shader_out",
             "nir_var_shader_out"),
            ("ac_nir_lower_mem_access_bit_sizes.c", "had_terminate = true",
             "had_terminate = false"),
            ("radv_nir_lower_intrinsics_early.c", "src[0].ssa, intrin->src[1].ssa",
             "src[1].ssa, intrin->src[1].ssa"),
            ("radv_nir_lower_fs_intrinsics.c", "(1 << 2)", "(1 << 3)"),
            ("ac_nir_lower_legacy_gs.c", "soffset, nir_imm_int(b, 0)",
             "soffset, nir_imm_int(b, 1)"),
        ])
        task = "contract-ac_nir_lower_task_outputs_to_mem"
        run = self.nircheck("run", "-j", 1, "--target", "radv", harness.KERNELS / "amd/levels.tesc",
                            program=self.program, status=1)
        self.assertIn("another patch's part of LDS", run.text)
        self.check("radv", "amd/beads.tesc", "memory-ac_nir_lower_hs_outputs_to_mem")
        self.check("radv:gfx1201", "amd/clusters.task", f"{task}-ring-access")
        self.check("radv", "amd/sprouts.task", f"{task}-release")
        self.check("radv:vega10", "amd/ribbons.geom", "contract-ac_nir_lower_legacy_gs-ring-index")
        self.check("radv", "amd/guarded.frag", "contract-ac_nir_flag_smem_for_loads-speculation")
        self.check("radv", "amd/coarse.frag", "contract-radv_nir_lower_fs_intrinsics-depth")
        self.check("radv", "amd/holes.frag", "miscompile-radv_nir_lower_intrinsics_early")

    def test_arguments_descriptors_and_flags(self):
        self.build_with("radv", [
            ("radv_nir_lower_view_index.c", "nir_metadata_control_flow", "nir_metadata_all"),
            ("radv_nir_export_multiview.c", "outputs_written |=", "outputs_written ="),
            ("radv_nir_lower_descriptors.c", "&& !tex && !write", "&& !tex && write"),
            ("radv_nir_lower_descriptors.c", "desc_set * 4), 4, 0);", "0), 4, 0);"),
            ("ac_nir_lower_global_access.c", "nir_intrinsic_access(intrin) | access",
             "(nir_intrinsic_access(intrin) & ~ACCESS_COHERENT) | access"),
            ("ac_nir_lower_mem_access_bit_sizes.c", "intrin->def.bit_size == 64", "false"),
            ("ac_nir_lower_taskmesh_io_to_mem.c", "if (!s->has_query)", "if (false)"),
            ("ac_nir_lower_esgs_io_to_mem.c", "st->gfx_level <= GFX8", "st->gfx_level < GFX8"),
            ("ac_nir_lower_image_tex.c", "BUF && tex->op == nir_texop_txf", "BUF && false"),
        ])
        for chip, shader, start in (
                ("navi21", "amd/ghosts.frag", "contract-radv_nir_lower_view_index-stale-metadata"),
                ("navi21", "amd/views.vert", "contract-radv_nir_export_multiview-outputs_written"),
                ("rembrandt", "vulkan/images/flip.comp",
                 "contract-radv_nir_lower_descriptors-descriptor"),
                ("rembrandt-dynamic", "amd/shading.frag", "miscompile-radv_nir_lower_descriptors"),
                ("navi21", "amd/offsets.comp", "contract-ac_nir_lower_global_access-access"),
                ("navi21", "amd/clocks.comp", "contract-ac_nir_flag_smem_for_loads-atomic-load"),
                ("navi21", "amd/sprouts.task",
                 "contract-ac_nir_lower_task_outputs_to_mem-argument"),
                ("polaris10", "amd/outlines",
                 "contract-ac_nir_lower_es_outputs_to_mem-instruction"),
                ("navi21", "amd/texels.comp", "contract-ac_nir_lower_image_tex-left")):
            self.check(f"radv:{chip}", shader, start)

    def test_fragments_culling_and_later_waves(self):
        self.build_with("radv", [
            ("radv_nir_lower_fs_intrinsics.c", "0.0625f", "0.125f"),
            ("radv_nir_lower_fs_intrinsics.c", "info->ps.uses_sample_shading ||", ""),
            ("ac_nir_lower_intrinsics_to_args.c", "ddy_j, offset_y", "ddy_j, offset_x"),
            ("ac_nir_lower_intrinsics_to_args.c", "merged_wave_info, 16, 8",
             "merged_wave_info, 16, 7"),
            ("ac_nir_lower_ngg.c", "nir_imm_intN_t(b, 0xff, 8)", "nir_imm_intN_t(b, 0x1, 8)"),
            ("radv_nir_lower_abi.c", "16 * total_num_params", "32 * total_num_params"),
        ])
        for chip, shader, start in (
                ("navi21", "amd/sorting.frag", "miscompile-radv_nir_lower_fs_intrinsics"),
                ("navi21", "amd/at_sample.frag", "miscompile-radv_nir_lower_fs_intrinsics"),
                ("navi21", "amd/at_offset", "miscompile-ac_nir_lower_intrinsics_to_args"),
                ("vega10", "amd/ribbons.geom", "memory-ac_nir_lower_intrinsics_to_args"),
                ("navi21", "amd/fences.vert", "miscompile-ac_nir_lower_ngg_nogs"),
                ("navi31", "amd/views.vert", "memory-radv_nir_lower_abi")):
            self.check(f"radv:{chip}", shader, start)

    def test_what_a_step_may_drop(self):
        self.build_with("radv", [
            ("radv_nir_trim_fs_color_exports.c", "write_mask & needed", "write_mask & needed & 2"),
            ("ac_nir_lower_ps_late.c", "!s->depth && !s->stencil &&", "!s->depth &&"),
            ("ac_nir_lower_ngg.c", "uses_tess_v = true", "uses_tess_v = false"),
            ("ac_nir_lower_tess_io_to_mem.c", "intrin->src[0].ssa, 0, write_mask",
             "intrin->src[0].ssa, 1, write_mask"),
            ("ac_nir_opt_shared_append.c", "nir_metadata_control_flow", "nir_metadata_all"),
        ])
        for chip, shader, start in (
                ("vega10-static", "gradients.frag", "contract-radv_nir_trim_fs_color_exports-chan"),
                ("navi21", "coarse.frag", "contract-ac_nir_lower_ps_late-depth-export"),
                ("navi21", "slopes.tese", "contract-ac_nir_lower_ngg_nogs-moved-argument"),
                ("navi21", "dots", "memory-ac_nir_lower_ls_outputs_to_mem"),
                ("navi21", "tallies.comp", "contract-ac_nir_opt_shared_append-stale-metadata")):
            self.check(f"radv:{chip}", f"amd/{shader}", start)

    def test_a_pass_that_crashes_on_every_shader_ends_only_its_cases(self):
        self.build_with("radv", [("ac_nir_lower_global_access.c", "   return nir_shader_",
                                  "   abort();\n   return nir_shader_")])
        self.check("radv", "amd/hidden.frag", "crash-ac_nir_lower_global_access")

    def test_inputs(self):
        self.build_with("radv", [
            ("ac_nir_lower_esgs_io_to_mem.c", "(vertex & 1u) * 16u", "0"),
            ("ac_nir_lower_esgs_io_to_mem.c", "? 1 : 64", "? 1 : 32"),
            ("radv_nir_lower_vs_inputs.c", "format_needs_swizzle(f);", "false;"),
            ("radv_nir_lower_io.c", "new_base = s->num_always_per_vertex;", "new_base = 0;"),
            ("ac_nir_lower_mem_access_bit_sizes.c", "if (!reorder || ", "if ("),
        ])
        for chip, shader, start in (
                ("navi21", "amd/sparks.geom", "miscompile-ac_nir_lower_gs_inputs_to_mem"),
                ("polaris10", "amd/sparks.geom", "memory-ac_nir_lower_gs_inputs_to_mem"),
                ("navi21", "amd/formats.vert", "miscompile-radv_nir_lower_vs_inputs"),
                ("navi21", "amd/picking.frag", "contract-radv_recompute_fs_input_bases-base"),
                ("navi21", "amd/pieces.comp", "contract-ac_nir_flag_smem_for_loads-scalar-load")):
            self.check(f"radv:{chip}", shader, start)


if __name__ == "__main__":
    harness.main()
