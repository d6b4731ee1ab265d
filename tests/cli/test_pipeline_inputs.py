# SPDX-License-Identifier: MIT

"""Graphics stages as input, and how files come to be a pipeline."""

import graphics
import harness

STATIC = ("--checks", "invalid-ir", "--passes", "")
ASSEMBLY = (harness.DATA / "input" / "stages.spvasm").read_text()


class PipelineInputs(harness.TestCase):
    def run_on(self, *args, status=0):
        return self.nircheck("run", *STATIC, *args, status=status)

    def manifest(self, body):
        self.write("in/corpus.xml", f'<corpus version="1">{body}</corpus>')

    def test_each_stage_alone_and_linked(self):
        graphics.write(self, "in/a", "vert", "tesc", "tese")
        graphics.write(self, "in/b", "task", "mesh")
        graphics.write(self, "in/deep/c", "geom", "frag")
        self.write("in/lone.frag.glsl", graphics.FRAGMENT)
        names = ["a.vert/main", "a.tesc/main", "a.tese/main", "a/pipeline", "b.task/main",
                 "b.mesh/main", "b/pipeline", "deep/c.geom/main", "deep/c.frag/main",
                 "deep/c/pipeline", "lone.frag.glsl/main"]
        self.assertEqual(self.run_on("in").statuses, {f"generic/{n}": "Pass" for n in names})

    def test_ways_to_name_a_pipeline(self):
        graphics.write(self, "in/a", "vert", "frag")
        for paths, names in [(["in/a.vert"], ["a.vert/main"]),
                             (["in/a/pipeline"], ["a/pipeline"]),
                             (["in/a"], ["a/pipeline"]),
                             (["in/a.frag", "in/a.vert", "in/a/pipeline"],
                              ["a.frag/main", "a.vert/main", "a/pipeline"])]:
            with self.subTest(paths):
                self.assertEqual(sorted(self.run_on(*paths).cases),
                                 [f"generic/{name}" for name in names])
        self.assertIn("No such file", self.run_on("in/b/pipeline", status=2).stderr)

    def test_formats_mix_and_a_stage_that_is_there_twice_splits_the_stem(self):
        graphics.write(self, "in/a", "vert", "frag")
        for stage in ("vert", "frag"):
            self.nircheck("opt", "--passes", "", f"in/a.{stage}", "-o", f"in/a.{stage}.nir",
                          status=0)
        self.write("in/b.vert.spvasm", ASSEMBLY)
        self.write("in/b.frag", "#version 450\nvoid main() {}\n")
        statuses = self.run_on("in").statuses
        self.assertEqual({name: status for name, status in statuses.items() if "pipeline" in name},
                         {f"generic/{stem}/pipeline": "Pass" for stem in ("a", "a.nir", "b")})

    def test_stages_that_do_not_match_cost_no_other_result(self):
        vertex = graphics.VERTEX
        rows = {
            "missing": (vertex.replace("location = 1) out", "location = 3) out"),
                        "of 'second' at location 1, component 0, and the vertex shader has no"),
            "narrow": (vertex.replace("vec4 second", "vec2 second").replace("+ tint", ".xy"),
                       "location 1, component 2"),
            "integer": (vertex.replace("vec4 first", "ivec4 first").replace("tint * 2.0",
                                                                            "ivec4(tint)"),
                        "the vertex shader has a ivec4 there"),
        }
        for stem, (text, _) in rows.items():
            self.write(f"in/{stem}.vert", text)
            self.write(f"in/{stem}.frag", graphics.FRAGMENT)
        graphics.write(self, "in/order", "tesc", "frag")
        rows["order"] = (None, "a fragment shader cannot follow a tessellation control shader")

        cases = self.run_on("in").cases
        for stem, (_, said) in rows.items():
            case = cases.pop(f"generic/{stem}/pipeline")
            self.assertEqual(case["status"], "Skip")
            self.assertIn(said, case["reason"])
            self.assertIn(said, self.run_on(f"in/{stem}/pipeline", status=2).stderr)
        self.assertEqual([case["status"] for case in cases.values()], ["Pass"] * 8)

    def test_an_input_may_take_part_of_an_output_or_be_unused(self):
        graphics.write(self, "a", "vert")
        self.write("a.frag", "#version 450\nlayout(location = 0, component = 1) in vec2 part;\n"
                             "layout(location = 9) in vec4 unused;\n"
                             "layout(location = 0) out vec2 o;\nvoid main() { o = part; }\n")
        self.assertEqual(self.run_on("a").statuses, {"generic/a/pipeline": "Pass"})

    def test_transform_feedback_takes_no_narrow_type(self):
        for bits in (16, 32):
            self.write(f"in/{bits}.vert", f"""#version 450
                #extension GL_EXT_shader_explicit_arithmetic_types : require
                layout(location = 0, xfb_offset = 0) out float{bits}_t o;
                void main() {{ o = float{bits}_t(1); }}""")
        self.assertEqual(self.run_on("in").statuses,
                         {"generic/16.vert/main": "Skip", "generic/32.vert/main": "Pass"})

    def test_a_bad_stage_is_reported_once(self):
        graphics.write(self, "in/a", "vert")
        self.write("in/a.frag", "#version 450\nvoid main() { oops; }\n")
        run = self.run_on("in", status=2)
        self.assertEqual(run.statuses, {"generic/a.vert/main": "Pass", "generic/a.frag": "BadInput",
                                        "generic/a/pipeline": "Skip"})
        self.assertIn("a.frag:2", run.cases["generic/a/pipeline"]["reason"])
        self.assertIn("the file is empty", self.run_on(self.write("b.frag", ""), status=2).stderr)

    def test_a_manifest_groups_files_and_gives_them_their_flags(self):
        graphics.write(self, "in/common/quad", "vert")
        self.write("in/night.frag", graphics.FRAGMENT.replace("5u", "MASK"))
        self.write("in/both.spvasm", ASSEMBLY)
        self.write("in/empty.frag", "#version 450\nvoid main() {}\n")
        self.manifest('<files match="*.frag"><define name="MASK" value="3u"/></files>'
                      '<pipeline name="scene/night"><stage path="night.frag"/>'
                      '<stage path="common/quad.vert"/></pipeline>'
                      '<pipeline name="chosen"><stage path="both.spvasm" entry="main.2"/>'
                      '<stage path="empty.frag"/></pipeline>')
        self.assertEqual(self.run_on("in", "--entry", "pipeline").statuses,
                         {f"generic/{name}/pipeline": "Pass" for name in ("scene/night", "chosen")})
        for paths, grouped in [(["in/scene/night/pipeline"], True), (["in/common"], False),
                               (["in/common", "in/night.frag"], True)]:
            with self.subTest(paths):
                self.assertEqual("generic/scene/night/pipeline" in self.run_on(*paths).cases,
                                 grouped)

    def test_a_wrong_group_is_bad_input_of_its_own(self):
        graphics.write(self, "in/a", "vert")
        graphics.write(self, "in/b", "frag")
        self.write("in/c.comp", "#version 450\nvoid main() {}\n")
        rows = {"gone": ('<stage path="gone.frag"/>', "gone.frag: No such file"),
                "twice": ('<stage path="a.vert"/>', "it has two vertex shaders"),
                "compute": ('<stage path="c.comp"/>', "c.comp holds no graphics shader"),
                "entry": ('<stage path="b.frag" entry="x"/>', "no graphics entry point 'x'"),
                "text": ('<stage path="corpus.xml"/>', "corpus.xml: not a shader")}
        self.manifest("".join(f'<pipeline name="{name}"><stage path="a.vert"/>{stage}</pipeline>'
                              for name, (stage, _) in rows.items()))
        cases = self.run_on("in", status=2).cases
        for name, (_, said) in rows.items():
            case = cases.pop(f"generic/{name}/pipeline")
            self.assertEqual(case["status"], "BadInput")
            self.assertIn(said, case["reason"])
        self.assertEqual([case["status"] for case in cases.values()], ["Pass"] * 3)

    def test_a_malformed_group_is_the_manifests_error(self):
        graphics.write(self, "in/a", "vert")
        stage = '<stage path="a.vert"/>'
        for body, said in [(f'<pipeline name="p">{stage}</pipeline>', "from two to five stages"),
                           (f'<pipeline name="p">{stage * 6}</pipeline>', "from two to five"),
                           (f'<pipeline name="../p">{stage * 2}</pipeline>', "must lead down"),
                           (f'<pipeline name="p">{stage}<stage path="/a.frag"/></pipeline>',
                            "must lead down"),
                           (f'<pipeline name="p">{stage * 2}</pipeline>' * 2, "the same name")]:
            with self.subTest(said):
                self.manifest(body)
                for path in ("in", "in/p/pipeline"):
                    self.assertRegex(self.run_on(path, status=2).stderr, f"corpus.xml:1: .*{said}")

    def test_spec_reaches_every_stage(self):
        constant = "#version 450\nlayout(constant_id = 7) const float k = 1.0;\n"
        self.write("a.vert", constant + "void main() { gl_Position = vec4(k); }\n")
        self.write("a.frag", constant + "layout(location = 0) out float o;\n"
                                        "void main() { o = k; }\n")
        run = self.nircheck("opt", "--passes", "", "--spec", "7=40", "a.vert", "a.frag", status=0)
        vertex, fragment = run.stdout.split("shader: MESA_SHADER_FRAGMENT")
        self.assertIn("0x42200000", vertex)
        self.assertIn("0x42200000", fragment)
        self.assertIn("the id 8", self.run_on("--spec", "8=1", "a", status=2).stderr)

    def test_one_text_holds_a_pipeline(self):
        pipeline = graphics.write(self, "a", "vert", "geom", "frag")
        self.nircheck("opt", "--passes", "", pipeline, "-o", "all.nir", status=0)
        text = (self.tmp / "all.nir").read_text()
        self.assertTrue(text.startswith("# nircheck shader 2\n"))
        self.assertEqual(self.run_on("all.nir").statuses, {"generic/all.nir/pipeline": "Pass"})
        self.nircheck("opt", "--passes", "", "all.nir", "-o", "again.nir", status=0)
        self.assertEqual((self.tmp / "again.nir").read_text(), text)

        line = text[:text.index("fsqrt")].count("\n") + 1
        self.write("all.nir", text.replace("fsqrt", "fsquirt"))
        self.assertIn(f"all.nir:{line}:", self.run_on("all.nir", status=2).stderr)
        self.assertIn("is the input", self.nircheck("opt", pipeline, "-o", "a.geom", status=2).text)


if __name__ == "__main__":
    harness.main()
