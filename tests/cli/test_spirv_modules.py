# SPDX-License-Identifier: MIT

"""SPIR-V that the validator refuses: because it is newer, or because of one entry point."""

import struct
import subprocess

import harness

MODULE = """; SPIR-V
; Version: 1.6
OpCapability Shader
;capability
;extension
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %out
;entry
OpExecutionMode %main LocalSize 1 1 1
;mode
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%block = OpTypeStruct %uint
%to_block = OpTypePointer StorageBuffer %block
%to_uint = OpTypePointer StorageBuffer %uint
%zero = OpConstant %uint 0
%out = OpVariable %to_block StorageBuffer
;type
%main = OpFunction %void None %fn
%start = OpLabel
%word = OpAccessChain %to_uint %out %zero
%old = OpLoad %uint %word
%new = OpIAdd %uint %old %old
OpStore %word %new
OpReturn
OpFunctionEnd
;function
"""
QUICK = ("--checks", "invalid-ir", "--passes", "nir_opt_dce", "-j", 1)
SUM = "%new = OpIAdd %uint %old %old"


def module(body=SUM, **parts):
    text = MODULE.replace(SUM, body)
    for name, part in parts.items():
        text = text.replace(f";{name}\n", part + "\n")
    return text


def mixed_dot_product(result_type):
    return module(
        "%halves = OpBitcast %half2 %old\n%sum = OpBitcast %float %old\n"
        f"%dot = OpFDot2MixAcc32VALVE {result_type} %halves %halves %sum\n"
        "%new = OpBitcast %uint %dot",
        capability="OpCapability Float16\nOpCapability DotProductFloat16AccFloat32VALVE",
        extension='OpExtension "SPV_VALVE_mixed_float_dot_product"',
        type="%float = OpTypeFloat 32\n%half = OpTypeFloat 16\n%half2 = OpTypeVector %half 2")


class Modules(harness.TestCase):
    def binary(self, text):
        return subprocess.run(["spirv-as", "--target-env", "spv1.6", "-o", "-", "-"], check=True,
                              input=text.encode(), capture_output=True).stdout

    def verdicts(self, files):
        for name, contents in files.items():
            self.write(f"in/{name}", contents)
        cases = self.nircheck("run", "in", *QUICK).cases
        return {name.removeprefix("generic/"): case for name, case in cases.items()}

    def assert_all(self, status, files):
        """`files` has each file's contents, and a part of its reason."""
        cases = self.verdicts({name: contents for name, (contents, _) in files.items()})
        for name, (_, reason) in files.items():
            with self.subTest(name):
                case = cases.get(name) or cases[f"{name}/main"]
                self.assertEqual(case["status"], status, case)
                self.assertIn(reason, case.get("reason", ""))
                if status != "BadInput":
                    self.assertNotIn("invalid", case.get("reason", "").lower())

    def test_what_is_new_and_known_is_checked(self):
        self.assert_all("Pass", {
            "mode.spvasm": (module(extension='OpExtension "SPV_KHR_maximal_reconvergence"',
                                   mode="OpExecutionMode %main MaximallyReconvergesKHR"), ""),
            "extension.spvasm": (module(extension='OpExtension "SPV_KHR_tomorrow"'), ""),
            "language.spvasm": (module(mode="OpSource Tomorrow 1"), ""),
            "language.spv": (self.binary(module(mode="OpSource !99 1")), ""),
        })

    def test_what_nobody_knows_is_skipped(self):
        good = self.binary(MODULE)
        tomorrow = 'OpExtension "SPV_KHR_tomorrow"'
        imported = self.binary(module(extension='%set = OpExtInstImport "GLSL.std.450"'))
        self.assert_all("Skip", {
            "version.spv": (good[:4] + struct.pack("<I", 0x10700) + good[8:], "SPIR-V 1.7"),
            "version.spvasm": (MODULE.replace("1.6", "1.7"), "SPIR-V 1.7"),
            "capability.spv": (self.binary(module(capability="OpCapability !60000")), "60000"),
            "capability.spvasm": (module(capability="OpCapability TomorrowKHR"), "TomorrowKHR"),
            "mode.spv": (self.binary(module(mode="OpExecutionMode %main !60000")), "mode 60000"),
            "opcode.spv": (good + struct.pack("<I", 1 << 16 | 60000), "opcode 60000"),
            "opcode.spvasm": (module("%new = OpTomorrowEXT %uint %old"), "OpTomorrowEXT (line 28)"),
            "set.spv": (imported.replace(b"std.450", b"std.500"), "GLSL.std.500"),
            "set.spvasm": (module(extension='%set = OpExtInstImport "Later.1"'), "Later.1"),
            "rule.spvasm": (module("%new = OpFAdd %uint %old %old", extension=tomorrow),
                            "SPV_KHR_tomorrow"),
        })

    def test_a_mistake_is_still_bad_input(self):
        good = self.binary(MODULE)
        self.assert_all("BadInput", {
            "typo.spvasm": (module("%new = OpIAd %uint %old %old"), "typo.spvasm:28: "),
            "type.spvasm": (module("%new = OpFAdd %uint %old %old",
                                   extension='OpExtension "SPV_KHR_8bit_storage"'), "invalid"),
            "opcode.spv": (good + struct.pack("<I", 1 << 16 | 4000), "invalid"),
            "cut.spv": (good + struct.pack("<I", 9 << 16 | 60000), "invalid"),
        })

    def test_what_only_mesa_knows_is_checked(self):
        if "Mesa 25." in self.nircheck("--version").stdout:
            self.skipTest("this Mesa has no mixed dot products")
        run = self.nircheck("run", self.write("dot.spvasm", mixed_dot_product("%float")), status=0)
        self.assertGreater(run.cases["generic/dot.spvasm/main"]["compared"], 0)

        # The validator has no names for this capability and this encoding.
        bfloat = self.binary(module(
            "%wide = OpBitcast %float %old\n%narrow = OpFConvert %bfloat %wide\n"
            "%again = OpFConvert %float %narrow\n%new = OpBitcast %uint %again",
            capability="OpCapability !5116", extension='OpExtension "SPV_KHR_bfloat16"',
            type="%float = OpTypeFloat 32\n%bfloat = OpTypeFloat 16 !0"))
        run = self.nircheck("run", self.write("bfloat.spv", bfloat), status=0)
        self.assertGreater(run.cases["generic/bfloat.spv/main"]["compared"], 0)

        # Nobody can tell that this one is invalid.
        wrong = mixed_dot_product("%float").replace("%halves %halves %sum", "%halves %void %sum")
        run = self.nircheck("run", self.write("wrong.spvasm", wrong))
        self.assertEqual(run.findings, [])
        self.assertIn(run.cases.popitem()[1]["status"], ("Skip", "BadInput"))

    def test_one_bad_entry_point_costs_only_itself(self):
        text = module(
            entry='OpEntryPoint GLCompute %bad "bad"\nOpEntryPoint GLCompute %also "also"',
            mode="OpExecutionMode %bad LocalSize 1 1 1\nOpExecutionMode %also LocalSize 1 1 1\n"
                 'OpName %sum "sum"',
            function="".join(f"%{name} = OpFunction %void None %fn\n%{name}_start = OpLabel\n"
                             f"{body}\nOpReturn\nOpFunctionEnd\n" for name, body in (
                                 ("helper", "%sum = OpFAdd %uint %zero %zero"),
                                 ("bad", "%call = OpFunctionCall %void %helper"), ("also", ""))))
        cases = self.verdicts({"a.spvasm": text, "b.spv": self.binary(text)})
        for file in "a.spvasm", "b.spv":
            statuses = [cases[f"{file}/{name}"]["status"] for name in ("main", "bad", "also")]
            self.assertEqual(statuses, ["Pass", "BadInput", "Pass"])
            self.assertIn(f"in/{file}: bad: invalid SPIR-V", cases[f"{file}/bad"]["reason"])

        shared = self.verdicts({"c.spvasm": text.replace("OpCapability Shader", "")})
        self.assertEqual(shared["c.spvasm"]["status"], "BadInput")


if __name__ == "__main__":
    harness.main()
