# SPDX-License-Identifier: MIT

"""Shaders that take one of RADV's rarer paths. All are skipped in a build without the target."""

import harness

COLOUR = "layout(location = 0) out vec4 colour;"


class Shaders(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.require_target("radv")

    def check(self, name, source, extension=None, chip="navi21"):
        """Returns the case, and the rows of the passes."""
        line = f"#extension GL_{extension} : require\n" if extension else ""
        path = self.write(name, f"#version 460\n{line}{source}\n")
        run = self.nircheck("run", "--target", f"radv:{chip}", "-j", 1, path)
        self.assertEqual(run.blamed, set(), run)
        (case,) = run.cases.values()
        return case, {row["pass"]: row for row in run.report["passes"]}

    def test_an_index_past_an_array_of_descriptors_may_wrap(self):
        _, passes = self.check("a.frag", COLOUR + """
            layout(binding = 0) uniform sampler2D pictures[4];
            layout(binding = 1) uniform Choice { int index; };
            void main() { colour = texture(pictures[index], gl_FragCoord.xy); }""")
        self.assertEqual(passes["radv_nir_lower_descriptors"]["compared"], 1)

    def test_a_second_source_may_be_wider_than_the_first_or_alone(self):
        second = "layout(location = 0, index = 1) out vec4 weight;"
        for first, store in ("", ""), ("layout(location = 0) out float red;", "red = 1;"):
            case, _ = self.check(
                "a.frag", f"{first} {second} void main() {{ {store} weight = gl_FragCoord; }}")
            self.assertEqual(case["status"], "Pass", case)

    def test_input_attachments(self):
        _, passes = self.check("a.frag", COLOUR + """
            layout(binding = 0, input_attachment_index = 0) uniform subpassInput single;
            layout(binding = 1, input_attachment_index = 1) uniform usubpassInputMS several;
            void main() {
               colour = subpassLoad(single) + fragmentMaskFetchAMD(several) +
                        fragmentFetchAMD(several, 1);
            }""", "AMD_shader_fragment_mask")
        for name in "nir_lower_input_attachments", "radv_nir_lower_fs_input_attachment":
            self.assertEqual(passes[name]["compared"], 1, name)

    def test_a_control_shader_that_is_not_merged_finds_its_inputs(self):
        self.write("a.tese", """#version 460
            layout(triangles) in;
            void main() { gl_Position = gl_in[1].gl_Position; }""")
        self.write("a.vert", "#version 460\nvoid main() { gl_Position = vec4(gl_VertexIndex); }")
        self.write("a.tesc", """#version 460
            layout(vertices = 3) out;
            void main() {
               gl_TessLevelOuter = float[](1, 1, 1, 1);
               gl_TessLevelInner = float[](1, 1);
               gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            }""")
        run = self.nircheck("run", "--target", "radv:polaris10", "-j", 1, "a/pipeline", status=0)
        (row,) = (row for row in run.report["passes"]
                  if row["pass"] == "ac_nir_lower_hs_inputs_to_mem")
        self.assertEqual(row["compared"], 1)

    def test_large_patches_are_all_run_in_the_first_wave(self):
        for chip in "navi21-wave32", "navi21-static", "vega10-static":
            _, passes = self.check("a.tesc", """
                layout(vertices = 32) out;
                layout(location = 0) in float level[];
                layout(location = 0) out int number[];
                void main() {
                   number[gl_InvocationID] = gl_InvocationID + gl_PrimitiveID;
                   gl_TessLevelOuter = float[](level[0], 2, 2, 2);
                }""", chip=chip)
            self.assertEqual(passes["ac_nir_lower_intrinsics_to_args"]["compared"], 1, chip)

    def test_ngg_may_drop_a_stream_that_is_not_captured(self):
        _, passes = self.check("a.geom", """
            layout(points) in;
            layout(points, max_vertices = 2) out;
            layout(location = 0, stream = 1) out float spare;
            layout(location = 1, stream = 0) out float shown;
            void main() {
               spare = gl_PrimitiveIDIn;
               EmitStreamVertex(1);
               shown = gl_in[0].gl_Position.x;
               EmitStreamVertex(0);
            }""", chip="navi31")
        self.assertEqual(passes["ac_nir_lower_ngg_gs"]["compared"], 1)

    def test_a_sample_that_the_launch_lacks_is_no_finding(self):
        run = self.nircheck("run", "--target", "radv", "-j", 1,
                            harness.KERNELS / "amd" / "at_offset", status=0)
        (row,) = (row for row in run.report["passes"]
                  if row["pass"] == "radv_nir_lower_fs_intrinsics")
        self.assertEqual(row["compared"], 1)

    def test_dynamic_state_has_dynamic_and_inline_buffers(self):
        for chip, has_them in ("rembrandt", False), ("rembrandt-dynamic", True):
            run = self.nircheck("run", "--target", f"radv:{chip}", "-j", 1,
                                harness.KERNELS / "amd" / "blocks.comp", status=0)
            (row,) = (row for row in run.report["passes"]
                      if row["pass"] == "radv_nir_lower_descriptors")
            self.assertEqual(row["compared"], 1, chip)
            text = self.nircheck("opt", "--target", f"radv:{chip}", "--stop-after",
                                 "radv_nir_lower_descriptors",
                                 harness.KERNELS / "amd" / "blocks.comp", status=0).stdout
            self.assertEqual("load_const (0xffffffff)" in text, has_them, chip)

    def test_with_multiview_the_view_is_exported(self):
        source = "void main() { gl_Position = vec4(gl_ViewIndex); }"
        _, passes = self.check("a.vert", source, "EXT_multiview")
        self.assertEqual(passes["radv_nir_export_multiview"]["changed"], 1)
        self.assertEqual(passes["radv_nir_lower_intrinsics_early"]["changed"], 0)

    def test_static_state_keeps_inputs_in_registers(self):
        for chip, kept in ("navi21", False), ("navi21-static", True):
            run = self.nircheck("opt", "--target", f"radv:{chip}", "--stop-after",
                                "ac_nir_lower_hs_inputs_to_mem",
                                harness.KERNELS / "amd" / "dots" / "pipeline", status=0)
            control = run.stdout.split("shader: MESA_SHADER_TESS_CTRL")[1].split("shader: MESA")[0]
            self.assertEqual("@load_per_vertex_input" in control, kept, chip)

    def test_a_bug_in_cloning_is_blamed_only_on_the_first_step(self):
        if self.mesa_version() != harness.PINNED_MESA:
            self.skipTest("the bug is the pinned Mesa's")
        path = self.write("a.frag", f"""#version 460
            #extension GL_AMD_texture_gather_bias_lod : require
            {COLOUR}
            layout(binding = 0) uniform sampler2DArray layers;
            void main() {{ colour = textureGather(layers, gl_FragCoord.xyz, 0, 0.5); }}""")
        run = self.nircheck("run", "--target", "radv", "-j", 1, path, status=1)
        self.assertEqual(run.blamed, {("contract", "spirv_to_nir")})

    def test_a_carrier_gives_the_step_the_arguments_that_go_with_the_bug(self):
        """The exports are counted from a store that the reduced shader no longer has."""
        if self.mesa_version() != harness.PINNED_MESA:
            self.skipTest("the bug is the pinned Mesa's")
        self.write("p/a.vert", """#version 460
            layout(location = 0) in vec4 position;
            out gl_PerVertex {
               layout(xfb_offset = 0) float gl_PointSize;
               float gl_ClipDistance[1];
            };
            void main() { gl_PointSize = 1; gl_ClipDistance[0] = position.x; }""")
        self.write("p/a.frag", f"#version 460\n{COLOUR} void main() {{ colour = vec4(1); }}")
        self.nircheck("opt", "p", "--filter", "pipeline", "--no-front-end", "--passes", "", "-o",
                      "a.nir", status=0)
        run = self.nircheck("run", "--target", "radv", "-j", 1, "a.nir", "--reduce", status=1)
        self.assertEqual(run.blamed, {("miscompile", "ac_nir_lower_legacy_vs")})
        reproducer = run.output / run.findings[0]["reproducer"]
        shader, carrier = reproducer.read_text().split("# carrier-nir:")
        self.assertNotRegex(shader, "store_output.*PSIZ")
        self.assertIn("gl_PointSize", carrier)
        self.nircheck("replay", reproducer, status=1)

    def test_a_ray_query_reaches_aco(self):
        _, passes = self.check("a.comp", """
            layout(binding = 0) uniform accelerationStructureEXT scene;
            layout(binding = 1) buffer Result { uint hit; };
            void main() {
               rayQueryEXT query;
               rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(0), 0, vec3(1), 9);
               hit = uint(rayQueryProceedEXT(query));
            }""", "EXT_ray_query")
        self.assertEqual(passes["aco_compile_shader"]["steps"], 1)

    def test_a_mesh_shader_may_not_read_its_outputs(self):
        source = """
            layout(points, max_vertices = 1, max_primitives = 1) out;
            void main() {
               SetMeshOutputsEXT(1, 1);
               gl_MeshVerticesEXT[0].gl_Position = vec4(1);
               gl_MeshVerticesEXT[0].gl_Position.x %s 2;
               gl_PrimitivePointIndicesEXT[0] = 0;
            }"""
        case, _ = self.check("a.mesh", source % "=", "EXT_mesh_shader")
        self.assertEqual(case["status"], "Pass")
        case, _ = self.check("a.mesh", source % "+=", "EXT_mesh_shader")
        self.assertIn(case["status"], ("Skip", "BadInput"))

    def test_clip_and_cull_distances_share_a_limit(self):
        for last, status in (0, "Pass"), (1, "Skip"):
            case, _ = self.check(
                "a.vert", f"void main() {{ gl_ClipDistance[6] = gl_CullDistance[{last}] = 1; }}")
            self.assertEqual(case["status"], status, case)


if __name__ == "__main__":
    harness.main()
