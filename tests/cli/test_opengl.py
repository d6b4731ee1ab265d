# SPDX-License-Identifier: MIT

"""Shader tests as inputs, and the target that gives them to OpenGL."""

import harness

SHADERS = harness.KERNELS / "opengl"

GREEN = """\
[require]
GLSL >= 1.30

[vertex shader passthrough]

[fragment shader]
uniform vec4 tint;
void main()
{
   gl_FragColor = tint.grba;
}

[test]
uniform vec4 tint 1 0 0 1
draw rect -1 -1 2 2
probe all rgba 0 1 0 1
"""

# nir_lower_var_copies gives the store the access of the load.
COPY = """\
[require]
GLSL >= 4.30

[compute shader]
layout(local_size_x = 2) in;
layout(binding = 0) buffer Out { uint sums[2]; uint other[2]; };
layout(binding = 1) readonly buffer In { uint values[2]; };
void main()
{
   uint i = gl_LocalInvocationID.x;
   other[i] = 3u * i;
   sums[i] = values[i];
}
"""


class Reading(harness.TestCase):
    def test_another_target_says_which_one_to_use(self):
        run = self.nircheck("run", self.write("a.shader_test", GREEN), "-j", 1)
        self.assertEqual(set(run.statuses.values()), {"Skip"})
        self.assertIn("r600-gl", run.stdout)

    def test_a_bad_file_is_named_with_its_line_on_any_target(self):
        for text, message in (
                (GREEN.replace("[fragment", "[fragrant"), ":6: there is no section [fragrant"),
                (GREEN.replace(">= 1.30", "1.30"), ":2: the requirement 'GLSL 1.30'"),
                (GREEN.replace("1.30", "1.30\nTransformFeedbackVaryings a b"),
                 ":3: the requirement 'TransformFeedbackVaryings a b'"),
                (GREEN.partition("\n\n")[2], ":1: a shader test needs a [require] section"),
                ("", "needs a [require] section")):
            with self.subTest(message):
                run = self.nircheck("run", self.write("a.shader_test", text), "-j", 1, status=2)
                self.assertIn(message, run.text)


class OpenGL(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.require_target("r600-gl")

    def on_gl(self, command, *args, **options):
        return self.nircheck(command, "--target", "r600-gl", *args, **options)

    def case(self, command, text, *args, name="a.shader_test", **options):
        run = self.on_gl(command, "-j", 1, self.write(name, text), *args, **options)
        case, = run.cases.values()
        return case


class Inputs(OpenGL):
    def test_line_ends_a_mark_and_blank_lines_change_nothing(self):
        plain = self.case("run", GREEN, status=0)
        text = "\ufeff" + GREEN.replace("\n", "\n\n").replace("\n", "\r\n")
        self.assertEqual(self.case("run", text, status=0)["compared"], plain["compared"])
        self.assertEqual(self.case("exec", text, status=0)["status"], "Pass")

    def test_an_error_has_its_line_in_the_file(self):
        for old, new, line in (("tint.grba", "hint", 10), ("tint 1 0 0 1", "tint 1 0 x 1", 14)):
            with self.subTest(new):
                run = self.on_gl("exec", self.write("a.shader_test", GREEN.replace(old, new)),
                                 "-j", 1, status=2)
                self.assertIn(f"a.shader_test:{line}: ", run.text)

    def test_what_opengl_cannot_take_is_skipped_with_the_reason(self):
        for name, text, reason in (
                ("a.shader_test", GREEN.replace("1.30", "1.30\nGL_ARB_bindless_texture"),
                 "requires GL_ARB_bindless_texture"),
                ("a.shader_test", GREEN.replace("1.30", "1.30\nGL_MAX_TEXTURE_SIZE >= 1000000"),
                 "requires GL_MAX_TEXTURE_SIZE"),
                ("a.shader_test",
                 GREEN.replace("shader]", "shader]\n#extension GL_ARB_bindless_texture: require"),
                 "GL_ARB_bindless_texture' unsupported"),
                ("a.shader_test", GREEN.replace("void main", "void mane"), "linker refuses"),
                ("a.shader_test", GREEN.replace("1.30", "1.30\nBindFragDataLoc c 99"),
                 "refuses a location"),
                ("a.vert", "#version 450\nvoid main() { gl_PointSize = gl_VertexIndex; }\n",
                 "`gl_VertexIndex' undeclared"),
                ("a.cl", "kernel void k(global int *a) { *a = 1; }\n", "OpenGL is given GLSL")):
            with self.subTest(reason):
                case = self.case("run", text, name=name)
                self.assertEqual(case["status"], "Skip")
                self.assertIn(reason, case["reason"])

    def test_glsl_es_and_a_plain_file(self):
        text = GREEN.replace("GLSL >= 1.30", "GL ES >= 2.0\nGLSL ES >= 1.00")
        self.assertEqual(self.case("exec", text.replace("uniform vec4 tint;",
                                                        "uniform mediump vec4 tint;"))["status"],
                         "Pass")
        case = self.case("run", "#version 330\nout vec4 c;\nvoid main() { c = vec4(RED); }\n",
                         "-DRED=1", name="a.frag", status=0)
        self.assertGreater(case["compared"], 5)


class Linking(OpenGL):
    def test_each_program_that_must_be_refused_is(self):
        run = self.on_gl("run", "-j", 1, SHADERS / "refused", status=0)
        self.assertGreater(len(run.cases), 25)
        for name, case in run.cases.items():
            self.assertEqual(case["status"], "Pass", name)
            self.assertIn("as its test expects", case["reason"], name)

    def test_a_program_that_links_against_its_test_fails(self):
        case = self.case("run", GREEN + "link error\n", status=1)
        self.assertEqual(case["status"], "Fail")
        self.assertIn("but the program links", case["reason"])

    def test_a_program_may_be_refused_before_it_is_nir(self):
        text = GREEN.replace("void main", "void mane") + "link error\n"
        self.assertEqual(self.case("run", text, status=0)["status"], "Pass")
        for command, *options in ["exec"], ["run", "--passes", "nir_opt_dce"]:
            self.assertEqual(self.case(command, text, *options)["status"], "Skip")

    def test_a_test_that_needs_more_than_it_requires_is_skipped(self):
        text = (SHADERS / "refused" / "storage_blocks_too_many.shader_test").read_text()
        case = self.case("run", text.replace("link error", "link success"))
        self.assertEqual(case["status"], "Skip")


class Colours(OpenGL):
    def test_our_own_tests_give_their_colours(self):
        run = self.on_gl("exec", "-j", 1, SHADERS, status=0)
        self.assertEqual(list(run.statuses.values()).count("Pass"), 8)

    def test_a_wrong_colour_fails(self):
        case = self.case("exec", GREEN.replace("rgba 0 1", "rgba 1 1"), status=1)
        self.assertEqual(case["status"], "Fail")
        self.assertIn("after glsl_to_nir", case["reason"])

    def test_a_colour_that_cannot_be_told_is_neither_a_pass_nor_a_failure(self):
        def returning(colour):
            return GREEN.replace("tint.grba", colour)

        patches = (SHADERS / "patches.shader_test").read_text()
        for text, reason in (
                (GREEN.replace("draw", "enable GL_DEPTH_TEST\ndraw"), "'enable'"),
                (GREEN.replace("draw", "texture rgbw 3D 0\ndraw"), "not 2D"),
                (GREEN.replace("draw", "texture rgbw 0 (8, 8) GL_R32F\ndraw"), "format GL_R32F"),
                (GREEN.replace("1.30", "1.30\nSSO ENABLED"), "is run alone"),
                (patches.replace("gl_TessCoord.xy)", "step(0.5, gl_TessCoord.xy))"), "tessellate"),
                (returning("vec4(float[](0.0, 1.0)[int(tint.r) + 5])"), "undefined behaviour"),
                (returning("vec4(0, tint.r / 3.0 > tint.a / 3.0, 0, 1)"), "NIR leaves open"),
                (returning("vec4(0, tint.r * 1e-20 * 1e-20 == 0.0, 0, 1)"), "denormals"),
                (returning("vec4(0, 2.0 * gl_FragCoord.w == 1.0, 0, 1)").replace(
                    " passthrough]", "]\nvoid main() { gl_Position = 2.0 * gl_Vertex; }"),
                 "nir_lower_fragcoord_wtrans changes the colours on purpose")):
            with self.subTest(reason):
                run = self.on_gl("exec", "-j", 1, self.write("a.shader_test", text))
                for case in run.cases.values():
                    self.assertEqual(case["status"], "Skip")
                    self.assertIn(reason, case["reason"])

    def test_a_texture_has_eight_bits_and_a_column_may_be_named_by_its_location(self):
        text = """\
[require]
GLSL >= 3.30
[vertex shader]
layout(location = 2) in vec4 corner;
void main() { gl_Position = corner; }
[fragment shader]
uniform sampler2D image;
out vec4 colour;
void main() { colour = 50.0 * texture(image, vec2(0)); }
[vertex data]
2/float/vec2
-1 -1
3 -1
-1 3
[test]
texture checkerboard 0 0 (2, 2) (0.005, 0, 0, 1) (0, 0, 0, 0)
draw arrays GL_TRIANGLES 0 3
probe all rgba 0.196 0 0 1
"""
        self.assertEqual(self.case("exec", text)["status"], "Pass")


class Steps(OpenGL):
    def steps(self, path, **options):
        run = self.on_gl("run", path, "-j", 1, "--checks", "contract", **options)
        self.assertRegex(run.stderr, r"\A(nircheck: the driver does not see .*\n)?\Z")
        return {row["pass"]: row["steps"] for row in run.report["passes"] if row["steps"]}

    def test_they_reach_from_the_compiler_to_the_back_end(self):
        steps = self.steps(SHADERS / "double_blocks.shader_test")
        for name in ("glsl_to_nir", "gl_nir_link_uniforms", "nir_lower_uniforms_to_ubo",
                     "nir_lower_doubles", "r600_nir_split_64bit_io", "r600_shader_from_nir"):
            self.assertIn(name, steps)

    def test_the_environment_changes_nothing(self):
        path = self.write("a.shader_test", GREEN)
        env = {"MESA_GLSL_VERSION_OVERRIDE": "110", "MESA_GLSL": "dump,nopfrag", "R600_DEBUG": "ps",
               "RADEON_GPU_ID": "RV730", "MESA_EXTENSION_MAX_YEAR": "1999", "ST_DEBUG": "nir"}
        self.assertEqual(self.steps(path, env=env), self.steps(path))

    def test_state_that_a_pass_brings_in_is_kept_apart_from_a_small_uniform(self):
        text = GREEN.replace("vec4 tint;", "float gain;").partition("[test]")[0]
        case = self.case("run", text.replace("tint.grba", "vec4(gain, gl_FragCoord.y, 0, 0)"))
        self.assertEqual(case["status"], "Pass")
        self.assertGreater(case["compared"], 0.9 * case["changed"])

    def test_an_index_past_a_uniform_array_is_no_false_range_of_a_pass(self):
        text = GREEN.replace("vec4 tint;", "vec4 a[4], b[4];\nuniform int i, j;")
        text = text.replace("tint.grba", "a[i] + b[j]").replace("vec4 tint 1 0 0 1", "int i 6")
        run = self.on_gl("run", "-j", 1, self.write("a.shader_test", text.replace(
            "uniform int i 6", "uniform vec4 b[2] 1 2 3 4\nuniform int i 6")), status=0)
        self.assertIn("index 6 is outside an array of 4", str(run.report["kernel_faults"]))

    def test_varyings_that_fit_only_when_packed_are_no_fault_of_the_shader(self):
        run = self.on_gl("run", "-j", 1, "--passes", "nir_opt_dce", self.write("a.shader_test", """\
[require]
GLSL >= 1.50
[vertex shader]
out Many { float parts[120]; };
void main() { parts[119] = 1.0; gl_Position = vec4(0); }
[fragment shader]
in Many { float parts[120]; };
void main() { gl_FragColor = vec4(parts[119]); }
"""))
        self.assertEqual(run.report["kernel_faults"], [])
        self.assertIn("more varyings than have room", run.stdout)

    def test_nir_gets_the_drivers_passes_but_not_its_instruction_selection(self):
        steps = self.steps(self.write("a.nir", """\
%zero = load_const (0)
32 %x = @load_ssbo (%zero, %zero) (align_mul=4)
%y = irhadd %x, %x
@store_ssbo (%y, %zero, %zero) (align_mul=4)
"""), status=0)
        self.assertIn("nir_lower_bool_to_int32", steps)
        self.assertNotIn("r600_shader_from_nir", steps)

    def test_a_chain_follows_the_linker(self):
        path = self.write("a.shader_test", COPY.replace("readonly", "").replace("3u *", "3u ^"))
        run = self.on_gl("run", path, "-j", 1, "--passes", "exec_wrong_integer",
                         program=harness.faulty(), status=1)
        self.assertEqual(run.blamed, {("miscompile", "exec_wrong_integer")})


class Findings(OpenGL):
    def setUp(self):
        super().setUp()
        if self.mesa_version() != harness.PINNED_MESA:
            self.skipTest("the bug is the pinned Mesa's")
        self.path = self.write("a.shader_test", COPY)

    def test_reduce_and_replay(self):
        run = self.on_gl("reduce", self.path, status=0)
        folder, = run.output.glob("findings/*")
        reduced = (folder / "repro.shader_test").read_text()
        self.assertIn("sums[i] = values[i]", reduced)
        self.assertNotIn("3u", reduced)
        self.assertIn(reduced, (folder / "issue.md").read_text())
        self.assertIn("nir_lower_var_copies",
                      self.nircheck("replay", folder / "repro.nir", status=1).text)

        self.nircheck("reduce", folder / "repro.nir", "--output", self.tmp / "again", status=0)
        again, = self.tmp.glob("again/findings/*/repro.shader_test")
        self.assertEqual(again.read_text(), reduced)

    def test_a_crash_in_the_serializer_reduces(self):
        path = self.write("a.shader_test", GREEN.replace("1.30", "4.00").replace(
            "void main", "subroutine void Kind();\nsubroutine(Kind) void one() {}\nvoid main"))
        run = self.on_gl("reduce", path, status=0)
        folder, = run.output.glob("findings/crash-nir_shader_serialize_deserialize-*")
        self.assertNotIn("tint", (folder / "repro.shader_test").read_text())
        self.nircheck("replay", folder / "repro.nir", status=1)

    def test_bisect(self):
        self.assertIn("nir_lower_var_copies#1", self.on_gl("bisect", self.path).stdout)


if __name__ == "__main__":
    harness.main()
