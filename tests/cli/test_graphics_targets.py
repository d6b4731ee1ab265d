# SPDX-License-Identifier: MIT

"""Graphics passes in chains, and graphics stages on each target."""

import harness

VERTEX = """#version 460
layout(binding = 0) uniform Camera { mat4 transform; vec4 tint; };
layout(location = 0) in vec4 position;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec2 coordinates;
layout(location = 1) out vec4 unused;
layout(location = 2) out vec4 shade;
layout(location = 3) flat out int instance;
void main()
{
   gl_Position = transform * position;
   coordinates = uv + gl_InstanceIndex;
   unused = position;
   shade = tint * uv.x;
   instance = gl_InstanceIndex;
}
"""

FRAGMENT = """#version 460
layout(binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec2 coordinates;
layout(location = 2) in vec4 shade;
layout(location = 3) flat in int instance;
layout(location = 0) out vec4 colour;
void main()
{
   colour = texture(albedo, coordinates) * shade + (instance * 3);
   gl_FragDepth = shade.x * 0.125;
}
"""

GEOMETRY = """#version 460
layout(points) in;
layout(points, max_vertices = 1) out;
void main()
{
   gl_Position = gl_in[0].gl_Position;
   EmitVertex();
}
"""

WIDE_ATTRIBUTES = """#version 460
layout(location = 0) in dvec4 wide;
layout(location = 2) in vec4 narrow;
void main() { gl_Position = vec4(wide) + 3 * narrow; }
"""

UNIFORM_ARRAY = """#version 460
layout(push_constant) uniform Draw { int other; int frame; };
layout(binding = 0) uniform Frame { mat4 transform; } frames[2];
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 copy;
void main()
{
   copy = position;
   gl_Position = frames[frame].transform * position;
}
"""

INPUT_ARRAY = """#version 460
layout(location = 0) in vec4 layers[2];
layout(location = 2) flat in int layer;
layout(location = 0) out vec4 colour;
void main() { colour = layers[layer]; }
"""

CLIP_INDEX = """#version 460
layout(location = 1) flat in uint which;
in float gl_ClipDistance[6];
layout(location = 0) out vec4 colour;
void main() { colour = vec4(gl_ClipDistance[which % 6]); }
"""

SECOND_STREAM = """#version 460
layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 1, stream = 1) out vec4 second;
void main()
{
   second = gl_in[0].gl_Position;
   EmitStreamVertex(1);
}
"""

HALF_VARYING = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(location = 0) in f16vec4 shade;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(shade); }
"""

COUNTS_A_BALLOT = """#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(location = 0) out uint count;
void main() { count = subgroupBallotBitCount(uvec4(1, 2, 3, 4)); }
"""
SUBGROUP_SIZE = """#version 460
#extension GL_KHR_shader_subgroup_basic : require
layout(location = 0) out uint size;
void main() { size = gl_SubgroupSize; }
"""

DRAW_ID = "#version 460\nvoid main() { gl_Position = vec4(gl_DrawID); }\n"

LANE_STORE = """#version 460
layout(location = 0) in dvec4 plane;
layout(location = 2) in uvec2 choice;
void main()
{
   dvec4 own[2] = dvec4[](plane, -plane);
   own[choice.x & 1].y = 2;
   gl_Position = vec4(own[choice.y & 1]);
}
"""

# Element 0 of a local array is filled, some lanes of it are overwritten, and it is read back.
ARRAY_STORE = """
shader: MESA_SHADER_COMPUTE
impl main {
   decl_var function_temp dvec4[2] planes
   %zero = load_const (0)
   64x4 %first = load_const (1.0, 2.0, 3.0, 4.0)
   64x4 %second = load_const (5.0, 6.0, 7.0, 8.0)
   %planes = deref_var &planes
   %plane = deref_array &(*%planes)[0]
   @store_deref (%plane, %first) (wrmask=xyzw)
   @store_deref (%plane, %second) (wrmask=MASK)
   64x4 %lanes = @load_deref (%plane)
   64 %sum = fadd %lanes.x, %lanes.w
   @store_ssbo (%sum, %zero, %zero) (align_mul=8)
}
"""


class Graphics(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.require_pass("nir_unlower_io_to_vars")
        self.vertex = self.write("lit.vert", VERTEX)
        self.fragment = self.write("lit.frag", FRAGMENT)
        self.pipeline = self.tmp / "lit" / "pipeline"

    def check(self, path, *args, status=0):
        return self.nircheck("run", path, "-j", 1, *args, status=status)

    def assert_compared(self, run, *names):
        passes = {row["pass"]: row for row in run.report["passes"]}
        for name in names:
            self.assertGreater(passes[name]["changed"], 0, name)
            self.assertEqual(passes[name]["compared"], passes[name]["changed"], (name, str(run)))


class Chains(Graphics):
    def steps(self, path, name):
        rows = self.check(path, "--passes", name).report["passes"]
        return sum(row["steps"] for row in rows if row["pass"] == name)

    def test_a_pass_runs_on_the_stages_that_it_is_for(self):
        self.assertEqual(self.steps(self.pipeline, "nir_opt_licm"), 2)
        for path, steps in (self.pipeline, 1), (self.vertex, 0):
            self.assertEqual(self.steps(path, "nir_lower_discard_if"), steps)

    def test_a_stage_that_mesa_rules_out_is_refused(self):
        run = self.nircheck("opt", self.vertex, "--passes", "nir_lower_helper_writes", status=2)
        self.assertRegex(run.stderr, r"stage fragment; .*nir_lower_helper_writes.c:\d+")

    def test_linking_needs_what_mesa_says(self):
        for chain, lack in (("", "lowered inputs and outputs"),
                            ("nir_lower_io_passes,", "scalar inputs and outputs")):
            run = self.check(self.pipeline, "--passes", chain + "nir_opt_varyings", status=2)
            self.assertIn(lack, run.stdout + run.stderr)
        chain = "nir_lower_io_passes,nir_lower_io_to_scalar,nir_opt_varyings"
        self.assert_compared(self.check(self.pipeline, "--passes", chain), "nir_opt_varyings")

    def test_a_pass_that_applies_state_is_counted_and_the_next_is_compared(self):
        chain = "nir_lower_io_passes,nir_lower_clamp_color_outputs,nir_lower_alu_to_scalar"
        run = self.check(self.fragment, "--passes", chain)
        self.assertRegex(run.stdout, r"\b1  the step changes results on purpose")
        self.assert_compared(run, "nir_lower_alu_to_scalar")

    def test_generic_links_variables_and_then_intrinsics(self):
        self.assert_compared(self.check(self.pipeline, *self.known_bugs()),
                             "nir_remove_unused_varyings", "nir_lower_io", "nir_opt_varyings",
                             "nir_opt_vectorize_io")

    def test_attributes_are_followed_when_a_dvec4_moves_them(self):
        chain = ("nir_lower_io_passes,nir_remove_dead_variables(modes=shader_in+shader_out),"
                 "nir_unlower_io_to_vars,nir_lower_io(split_64bit=high_dvec2)")
        run = self.check(self.write("wide.vert", WIDE_ATTRIBUTES), "--passes", chain)
        self.assert_compared(run, "nir_unlower_io_to_vars", "nir_lower_io")

    def test_attributes_are_followed_when_an_array_of_dvec4_is_split(self):
        source = WIDE_ATTRIBUTES.replace("wide;", "wide[3];").replace("= 2", "= 6").replace(
            "vec4(wide)", "vec4(wide[0] + 2 * wide[1] + 4 * wide[2])")
        chain = ("nir_lower_io_array_vars_to_elements_no_indirects,nir_opt_dce,"
                 "nir_remove_dead_variables(modes=shader_in),nir_lower_io(split_64bit=high_dvec2)")
        run = self.check(self.write("wide.vert", source), "--passes", chain)
        self.assert_compared(run, "nir_lower_io_array_vars_to_elements_no_indirects",
                             "nir_lower_io")


class Drivers(Graphics):
    def test_each_compares_its_own_lowering(self):
        for target, names in {
            "r600": ["nir_unlower_io_to_vars", "r600_nir_lower_tex_to_backend"],
            "brw": ["iris_nir_lower_ubo_ranges", "nir_lower_interpolation"],
            "ir3": ["ir3_nir_lower_preamble"],
            "panfrost": ["pan_nir_lower_fs_outputs", "pan_nir_lower_fs_inputs"],
        }.items():
            with self.subTest(target):
                self.require_target(target)
                run = self.check(self.pipeline, "--target", target, "--checks", "miscompile,memory")
                self.assert_compared(run, "nir_opt_varyings", *names)

    def test_what_a_screen_lacks_is_skipped(self):
        self.require_target("panfrost")
        self.require_target("brw")
        for path, reason in ((self.write("one.geom", GEOMETRY), "runs no geometry shaders"),
                             (self.write("id.vert", DRAW_ID), "lacks draw_parameters")):
            for target, status in ("panfrost", "Skip"), ("brw", "Pass"):
                run = self.check(path, "--target", target, "--checks", "invalid-ir", status=None)
                (case,) = run.cases.values()
                self.assertEqual(case["status"], status, run)
                self.assertEqual(reason in (case.get("reason") or ""), status == "Skip", run)

    def as_nir(self, path):
        return self.write("text.nir", self.nircheck("opt", path, "--passes", "nir_opt_dce").stdout)

    def test_16_bit_inputs_and_outputs_are_skipped(self):
        glsl = self.write("half.frag", HALF_VARYING)
        for path, reason in ((glsl, "lacks the capability StorageInputOutput16"),
                             (self.as_nir(glsl), "lacks 16-bit inputs and outputs")):
            for target in "ir3", "panfrost":
                self.require_target(target)
                (case,) = self.check(path, "--target", target, status=None).cases.values()
                self.assertEqual(case["status"], "Skip")
                self.assertIn(reason, case["reason"])

    def test_indexed_distances_become_vec4s_for_a_driver_without_compact_arrays(self):
        self.require_target("panfrost")
        run = self.check(self.as_nir(self.write("clip.frag", CLIP_INDEX)), "--target", "panfrost",
                         "--checks", "miscompile,memory")
        self.assert_compared(run, "nir_lower_clip_cull_distance_to_vec4s",
                             "nir_remove_dead_variables")

    def test_but_are_skipped_once_merged_with_cull_distances(self):
        self.require_target("r600")
        source = CLIP_INDEX.replace("[6];", "[6], gl_CullDistance[2];").replace(
            "6])", "6] + gl_CullDistance[1])")
        run = self.check(self.as_nir(self.write("cull.frag", source)), "--target", "r600",
                         status=None)
        self.assertIn("1  it indexes merged compact distances", run.stdout)

    def test_unlowering_takes_an_index_of_distances_for_one_of_slots(self):
        self.require_target("brw")
        run = self.check(self.write("clip.frag", CLIP_INDEX), "--target", "brw",
                         "--checks", "miscompile", status=1)
        self.assertEqual({step for check, step in run.blamed if check == "miscompile"},
                         {"nir_unlower_io_to_vars"})

    def test_brw_may_drop_a_stream_that_nothing_captures(self):
        self.require_target("brw")
        run = self.check(self.write("second.geom", SECOND_STREAM), "--target", "brw",
                         "--checks", "miscompile")
        self.assertRegex(run.stdout, r"\b1  the step changes results on purpose")

    def test_counting_the_bits_of_a_ballot_needs_subgroups(self):
        self.require_target("ir3")
        run = self.nircheck("run", self.write("count.frag", COUNTS_A_BALLOT), "--target", "ir3")
        self.assertEqual([case["reason"] for case in run.cases.values()],
                         ["ir3 has subgroups only in compute shaders"], run)

    def test_only_later_adrenos_have_subgroups_in_graphics_stages(self):
        self.require_target("ir3")
        for chip, status in ("a630", "Skip"), ("a660", "Pass"):
            run = self.check(self.write("size.frag", SUBGROUP_SIZE), "--target", f"ir3:{chip}",
                             "--checks", "miscompile", status=None)
            self.assertEqual(set(run.statuses.values()), {status}, run)

    def test_an_index_that_leaves_its_array_of_buffers_is_no_false_claim(self):
        self.check(self.write("frames.vert", UNIFORM_ARRAY), "--passes", "", "--checks", "claims")

    def test_nor_is_one_that_leaves_its_array_of_inputs(self):
        self.check(self.write("layers.frag", INPUT_ARRAY), "--passes", "nir_lower_io")

    def test_a_finding_behind_a_dvec4_attribute_reduces_to_nir(self):
        self.require_target("r600")
        run = self.nircheck("reduce", self.write("planes.vert", LANE_STORE), "--target",
                            "r600:cayman", "--checks", "miscompile", "--nir-only", "-j", 1)
        self.assertIn("miscompile  r600_nir_split_64bit_io", run.stdout)
        self.assertRegex(run.stdout, r"reduced from \d+ instructions")

    def test_r600_ignores_the_write_mask_of_a_store_to_a_dvec4_in_an_array(self):
        self.require_target("r600")
        for mask, blamed in ("xyzw", set()), ("y", {("miscompile", "r600_nir_split_64bit_io")}):
            run = self.check(self.write("k.nir", ARRAY_STORE.replace("MASK", mask)),
                             "--passes", "r600_nir_split_64bit_io", status=int(bool(blamed)))
            self.assertEqual(run.blamed, blamed)


if __name__ == "__main__":
    harness.main()
