# SPDX-License-Identifier: MIT

"""What each target takes, and whose fault it is when Mesa refuses a module."""

import harness

SAMPLES = harness.DATA / "vulkan"

FLOATS = """; Version: 1.6
OpCapability Shader
{capabilities}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %out
OpExecutionMode %main LocalSize 1 1 1
{modes}
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpMemberDecorate %block 1 Offset 4
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%block = OpTypeStruct %float %float
%to_block = OpTypePointer StorageBuffer %block
%to_float = OpTypePointer StorageBuffer %float
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%out = OpVariable %to_block StorageBuffer
%main = OpFunction %void None %fn
%entry = OpLabel
%at_a = OpAccessChain %to_float %out %zero
%at_b = OpAccessChain %to_float %out %one
%a = OpLoad %float %at_a
%b = OpLoad %float %at_b
%product = OpFMul %float %a %b
OpStore %at_a %product
OpReturn
OpFunctionEnd
"""


class Capabilities(harness.TestCase):
    def case(self, path, target):
        self.require_target(target.split(":")[0])
        run = self.nircheck("run", path, "--target", target, "--checks", "miscompile", "-j", 1)
        [case] = run.cases.values()
        return case

    def expect(self, path, target, refusal):
        case = self.case(path, target)
        if refusal:
            self.assertEqual(case["status"], "Skip")
            self.assertIn(refusal, case["reason"])
        else:
            self.assertEqual(case["status"], "Pass", case)
            self.assertGreater(case["compared"], 0)

    def with_modes(self, *modes):
        return self.write("k.spvasm", FLOATS.format(
            capabilities="\n".join(f"OpCapability {mode.split()[0]}" for mode in modes),
            modes="\n".join(f"OpExecutionMode %main {mode}" for mode in modes)))

    def test_float_controls_by_bit_size(self):
        for target, mode, has in (
                ("brw", "DenormPreserve 32", True), ("brw", "DenormFlushToZero 32", True),
                ("brw", "DenormFlushToZero 16", False), ("brw", "RoundingModeRTZ 32", True),
                ("ir3", "DenormFlushToZero 16", True), ("ir3", "DenormPreserve 32", False),
                ("ir3", "RoundingModeRTZ 32", False), ("ir3", "SignedZeroInfNanPreserve 32", True),
                ("panfrost", "DenormPreserve 32", True), ("panfrost", "RoundingModeRTZ 32", True),
                ("panfrost", "RoundingModeRTE 64", False), ("generic", "RoundingModeRTZ 64", True)):
            with self.subTest(f"{target} {mode}"):
                self.expect(self.with_modes(mode), target,
                            not has and "lacks {} for {}-bit floats".format(*mode.split()))
        self.expect(self.with_modes("DenormPreserve 32"), "r600", "lacks the capability")

    def test_modes_that_a_driver_cannot_mix(self):
        denorms = self.with_modes("DenormPreserve 16", "DenormFlushToZero 32")
        self.expect(denorms, "brw", None)
        self.expect(denorms, "panfrost", "one denorm mode")
        rounding = self.with_modes("RoundingModeRTE 16", "RoundingModeRTZ 32")
        self.expect(rounding, "panfrost", None)
        self.expect(rounding, "brw", "one rounding mode")

    def test_float_controls_2(self):
        path = self.write("k.spvasm", FLOATS.format(
            capabilities='OpCapability FloatControls2\nOpExtension "SPV_KHR_float_controls2"',
            modes="OpDecorate %product FPFastMathMode NotNaN"))
        for target in ("generic", "brw", "ir3", "panfrost"):
            self.expect(path, target, None)
        self.expect(path, "panfrost:g57", "FloatControls2")

    def test_integer_dot_products(self):
        path = self.write("k.spvasm", FLOATS.format(
            capabilities="OpCapability DotProduct\nOpCapability DotProductInput4x8BitPacked",
            modes="").replace("%product = OpFMul %float %a %b", """
                %x = OpBitcast %uint %a
                %y = OpBitcast %uint %b
                %dot = OpSUDotAccSat %uint %x %y %x PackedVectorFormat4x8Bit
                %product = OpBitcast %float %dot"""))
        for target in ("generic", "brw", "brw:skl", "ir3", "ir3:a660", "panfrost"):
            self.expect(path, target, None)
        self.expect(path, "r600", "DotProduct")

    def test_atomics_by_operation_and_memory(self):
        def shader(memory):
            return self.write("k.comp", f"""#version 450
                #extension GL_EXT_shader_atomic_float : require
                layout(binding = 0) buffer B {{ float in_buffer; }};
                shared float in_shared;
                void main() {{ in_shared = 1.0; in_buffer = atomicAdd({memory}, 2.0); }}""")
        self.expect(shader("in_buffer"), "brw:dg2", None)
        self.expect(shader("in_buffer"), "brw:tgl", "AtomicFloat32AddEXT")
        self.expect(shader("in_shared"), "brw:dg2", "atomic float additions in shared memory")

    def test_a_workgroup_must_divide_into_derivative_groups(self):
        for width, refusal in ((4, None), (3, "derivative groups")):
            self.write("corpus.xml", f"""<corpus version="1">
                <files match="k.comp"><spec id="0" value="{width}"/></files></corpus>""")
            path = self.write("k.comp", """#version 450
                #extension GL_NV_compute_shader_derivatives : require
                layout(local_size_x = 4, local_size_y = 2, local_size_x_id = 0) in;
                layout(derivative_group_quadsNV) in;
                layout(binding = 0) buffer B { uint d[]; };
                void main() { d[gl_LocalInvocationIndex] = gl_LocalInvocationID.x; }""")
            self.expect(path, "brw", refusal)

    def test_a_refusal_of_valid_spirv_is_a_finding_that_reduces_and_replays(self):
        run = self.nircheck("run", SAMPLES / "sizeof.spvasm", "--reduce", "-j", 1, status=1)
        self.assertEqual(run.blamed, {("crash", "spirv_to_nir")})
        [finding] = run.findings
        self.assertRegex(finding["signature"], r"refused\.Unhandled\.opcode\.SpvOpSizeOf-\w{4}$")
        folder = run.output / "findings" / finding["signature"]
        self.assertNotIn("OpIAdd", (folder / "repro.spvasm").read_text())
        self.nircheck("replay", folder / "repro.nir", status=1)

    def test_a_refusals_signature_tells_causes_apart_and_not_ids(self):
        table = "constant char *constant names[2] = {\"ab\", \"cd\"};\n"
        kernel = "kernel void k(global int *o) { o[0] = names[o[1] & 1][0]; }\n"
        self.write("in/a.cl", table + kernel)
        self.write("in/b.cl", "constant long more[2] = {5, 6};\n" + table +
                   kernel.replace("o[1] & 1", "more[o[1]]"))
        self.write("in/c.spvasm", (SAMPLES / "sizeof.spvasm").read_text())
        run = self.nircheck("run", "in", "-j", 1, status=1)
        self.assertEqual(set(run.statuses.values()), {"Crash"})
        self.assertEqual(len(run.findings), 2)

    def test_a_refusal_is_no_finding_where_mesa_need_not_take_the_module(self):
        size_of = (SAMPLES / "sizeof.spvasm").read_text()
        self.expect(self.write("k.spvasm", size_of.replace("Int64", "NamedBarrier")), "generic",
                    "lacks the capability NamedBarrier")
        self.expect(self.write("k.comp", """#version 450
            #extension GL_AMD_shader_trinary_minmax : require
            layout(binding = 0) buffer B { int a, b, c; };
            void main() { a = mid3(a, b, c); }"""), "generic", "SPV_AMD_shader_trinary_minmax")
        self.expect(self.write("k.cl", "/*!\n[config]\nclc_version_min: 20\n!*/\n"
                               "global int g = 3; kernel void k(global int *o) { *o = g; }"),
                    "generic", "does not advertise")
        self.expect(self.with_modes("DenormPreserve 32", "DenormFlushToZero 32"), "generic",
                    "breaks a rule")

    def test_a_back_end_that_gives_up_is_a_finding(self):
        self.require_target("brw")
        for length, blamed in ((100, set()), (100000, {("crash", "iris_compile_cs")})):
            path = self.write("k.comp", f"""#version 450
                layout(binding = 0) buffer B {{ uint d[]; }};
                void main() {{ uint a[{length}]; a[d[0]] = d[1]; d[2] = a[d[2]]; }}""")
            run = self.nircheck("run", path, "--target", "brw", "--checks", "invalid-ir", "-j", 1)
            self.assertEqual(run.blamed, blamed)
        self.assertIn("Scratch.space.required", run.findings[0]["signature"])

    def test_no_check_at_all_is_wrong_usage(self):
        for checks in ("", ",", " , "):
            run = self.nircheck("run", SAMPLES / "sizeof.spvasm", "--checks", checks, status=2)
            self.assertIn("--checks names no check", run.stderr)


if __name__ == "__main__":
    harness.main()
