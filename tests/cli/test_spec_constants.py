# SPDX-License-Identifier: MIT

"""Specialisation constants: setting them, and trying other values."""

import shlex

import harness

NO_COLUMNS = harness.DATA / "vulkan" / "spec-constant.comp"
RUNNING = ("--checks", "miscompile,memory", "-j", 1)

KERNEL = """; Version: 1.2
OpCapability Addresses
OpCapability Kernel
OpCapability Int64
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "k"
OpDecorate %value SpecId 7
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%ptr = OpTypePointer CrossWorkgroup %uint
%fn = OpTypeFunction %void %ptr
%value = OpSpecConstant %uint 1
%main = OpFunction %void None %fn
%out = OpFunctionParameter %ptr
%entry = OpLabel
OpStore %out %value
OpReturn
OpFunctionEnd
"""


class SpecTest(harness.TestCase):
    def shader(self, declarations, body, name="k.comp"):
        return self.write(name, f"""#version 450
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            #extension GL_KHR_shader_subgroup_quad : require
            layout(binding = 0) buffer Out {{ uint result[]; }};
            {declarations}
            void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}""")

    def nir(self, path, *options):
        return self.nircheck("opt", path, "--no-front-end", "--passes", "", *options,
                             status=0).stdout

    def case(self, path, *options):
        [case] = self.nircheck("run", path, "--passes", "", *RUNNING, *options).cases.values()
        return case


class Setting(SpecTest):
    def typed(self, type_name):
        return self.shader(f"layout(constant_id = 3) const {type_name} c = {type_name}(1);"
                           f"{type_name} copy;", "copy = c;")

    def test_every_scalar_type(self):
        for type_name, value, shown in (
                ("bool", "false", "false"), ("int8_t", "-128", "0x80"), ("uint8_t", "255", "0xff"),
                ("int16_t", "-2", "0xfffe"), ("uint16_t", "0x1234", "0x1234"),
                ("int", "0xfffffffe", "0xfffffffe"), ("uint", "010", "0xa"),
                ("int64_t", "-4294967296", "0xffffffff00000000"),
                ("uint64_t", "18446744073709551615", "0xffffffffffffffff"),
                ("float16_t", "1.5", "0x3e00"), ("float", "bits:0x7fc00001", "0x7fc00001"),
                ("float", "-inf", "0xff800000"), ("double", "0.1", "0x3fb999999999999a")):
            with self.subTest(f"{type_name} {value}"):
                self.assertRegex(self.nir(self.typed(type_name), "--spec", f"3={value}"),
                                 rf"load_const \({shown}\b")

    def test_a_value_that_does_not_fit_its_type(self):
        for type_name, value in (("bool", "2"), ("int8_t", "128"), ("uint", "-1"), ("uint", "1.5"),
                                 ("uint", "4294967296"), ("float16_t", "1e9"), ("float", "true")):
            with self.subTest(f"{type_name} {value}"):
                run = self.nircheck("opt", self.typed(type_name), "--spec", f"3={value}", status=2)
                self.assertRegex(run.text, f"k.comp: .*constant 3 is .*cannot be '{value}'")

    def test_wrong_usage(self):
        for spec, said in (("0", "ID=VALUE"), ("x=1", "not the id"), ("=1", "not the id"),
                           ("0=", "not a number"), ("0=four", "not a number"),
                           ("9=1", "no input has a specialisation constant with the id 9")):
            with self.subTest(spec):
                run = self.nircheck("run", NO_COLUMNS, "--spec", spec, status=2)
                self.assertIn(said, run.stderr)
                self.assertFalse(run.output.exists())

    def test_one_input_with_the_id_is_enough(self):
        self.shader("", "result[i] = 1u;", "a.comp")
        self.write("b.comp", NO_COLUMNS.read_text())
        run = self.nircheck("run", ".", "--spec", "0=2", "--passes", "", *RUNNING, status=0)
        for case in run.cases.values():
            self.assertGreater(case["compared"], 0)
            self.assertFalse(case.get("reason"))

    def test_a_kernel_takes_either_sign(self):
        path = self.write("k.spvasm", KERNEL)
        for value in ("-2", "4294967294"):
            self.assertIn("0xfffffffe", self.nir(path, "--spec", "7=5", "--spec", f"7={value}"))

    def test_sizes_of_a_workgroup_and_an_array(self):
        path = self.shader("layout(local_size_x_id = 0) in;"
                           "layout(constant_id = 1) const int n = 2; shared uint a[n - 1];",
                           "a[0] = i; result[i] = a[0];")
        text = self.nir(path, "--spec", "0=24", "--spec", "1=10")
        self.assertRegex(text, r"workgroup_size: 24, 1, 1")
        self.assertIn("uint[9]", text)
        for spec, said in (("0=0", "a workgroup has 0 by 1 by 1"), ("0=70000", "a workgroup has"),
                           ("1=1", "an array has 0 elements"), ("1=-5", "has -6 elements")):
            with self.subTest(spec):
                case = self.case(path, "--spec", spec)
                self.assertEqual(case["status"], "BadInput")
                self.assertIn(said, case["reason"])

    def test_an_array_that_grows_into_the_next_member(self):
        path = self.shader("layout(constant_id = 0) const int n = 2;"
                           "layout(binding = 1) buffer B { uint a[n]; uint b; };", "b = a[0];")
        self.assertIn("overlaps", self.case(path, "--spec", "0=3")["reason"])
        self.assertEqual(self.case(path, "--spec", "0=1")["status"], "Pass")

    def manifest(self, match, items):
        self.write("corpus.xml",
                   f'<corpus version="1">\n<files match="{match}">{items}</files></corpus>')

    def test_a_manifest_sets_them_and_the_option_wins(self):
        path = self.typed("uint")
        self.manifest("*.comp", '<spec id="3" value="0x77"/><spec id="8" value="1"/>')
        self.assertIn("0x77", self.nir(path))
        self.assertIn("0x78", self.nir(path, "--spec", "3=0x78"))

    def test_errors_in_a_manifest_name_its_line(self):
        path = self.typed("uint")
        for item, said in (('<spec id="3" value="x"/>', "not a number"),
                           ('<spec id="3" value="-1"/>', "cannot be '-1'"),
                           ('<spec id="8" value="1"/>', "no specialisation constant 8"),
                           ('<spec id="3"/>', "attribute")):
            with self.subTest(item):
                self.manifest("k.comp", item)
                run = self.nircheck("opt", path, status=2)
                self.assertIn(said, run.text)
                self.assertIn("corpus.xml:2", run.text)


class Trying(SpecTest):
    def test_defaults_that_leave_nothing_to_compare(self):
        run = self.nircheck("run", NO_COLUMNS, *RUNNING, status=0)
        [case] = run.cases.values()
        self.assertEqual(case["compared"], case["changed"])
        self.assertIn("--spec 0=4", case["reason"])

    def test_values_that_were_set_or_that_work_are_kept(self):
        case = self.case(NO_COLUMNS, "--spec", "0=0")
        self.assertEqual(case["compared"], 0)
        case = self.case(self.shader("layout(constant_id = 0) const uint c = 0u;",
                                     "result[i] = c;"))
        self.assertGreater(case["compared"], 0)
        self.assertFalse(case.get("reason"))

    def test_the_values_that_the_code_asks_for_are_found(self):
        for declaration, condition, values in (
                ("bool c = false", "c", "0=true"), ("bool c = true", "!c", "0=false"),
                ("int c = 1", "c == 1234", "0=1234"), ("uint c = 9u", "c > 500u", "0=501"),
                ("float c = 0.0", "c > 0.5", "0=4")):
            with self.subTest(condition):
                case = self.case(self.shader(f"layout(constant_id = 0) const {declaration};",
                                             f"if ({condition}) result[i] = 1u;"))
                self.assertGreater(case["compared"], 0)
                self.assertIn(f"--spec {values},", case["reason"])

    def test_no_value_makes_the_module_impossible(self):
        constant = "layout(constant_id = 0) const int c = 0;"
        for declarations, body, values in (
                ("shared uint a[2 - c];", "if (c > 0) { a[0] = i; result[i] = a[0]; }", "0=1"),
                ("const int d = 8 / (c - 4);", "if (c > 0) result[i] = uint(d);", "0=1"),
                ("layout(binding = 1) buffer B { uint a[c + 1]; uint b; };",
                 "if (c > 0) b = a[0];", None),
                ("layout(local_size_x_id = 1) in;",
                 "if (gl_WorkGroupSize.x + uint(c) > 5000u) result[i] = 1u;", None),
                ("",
                 "if (c == 4) result[i] = subgroupQuadBroadcast(i, c);", None)):
            with self.subTest(body):
                case = self.case(self.shader(constant + declarations, body))
                self.assertIn(case["status"], ("Pass", "Warn"))
                if values:
                    self.assertIn(f"--spec {values},", case["reason"])
                else:
                    self.assertEqual(case["compared"], 0)

    def test_a_fault_that_our_values_bring_is_not_the_kernels(self):
        path = self.shader("layout(constant_id = 0) const uint c = 0u;",
                           "if (c > 0u) result[0] = i;")
        self.assertEqual(self.case(path, "--spec", "0=4", "--strict-kernels")["status"], "Fail")
        case = self.case(path, "--strict-kernels")
        self.assertEqual(case["status"], "Pass")
        self.assertGreater(case["compared"], 0)

    def test_a_finding_under_other_values_reduces_replays_and_bisects(self):
        self.require_target("ir3")
        path = self.shader("layout(constant_id = 0) const bool on = false;",
                           "if (on) result[i] ^= 0x5eed0001u;")
        options = (path, "--target", "ir3", *RUNNING)
        faulty = {"program": harness.faulty()}
        run = self.nircheck("run", *options, **faulty, status=1)
        self.assertEqual(run.blamed, {("miscompile", "ir3_nir_opt_branch_and_or_not")})
        [finding] = run.findings
        self.assertIn("--spec 0=true", finding["message"])
        self.assertIn("first bad step: ir3_nir_opt_branch_and_or_not",
                      self.nircheck("bisect", *options, **faulty, status=0).stdout)

        printed = run.stdout.split("to reduce it:")[1].splitlines()[0]
        self.nircheck(*shlex.split(printed)[1:], "--nir-only", **faulty, status=0)
        self.nircheck("run", *options, "--reduce", "--output", "batch", **faulty, status=1)
        for output in ("nircheck-out", "batch"):
            folder = self.tmp / output / "findings" / finding["signature"]
            self.nircheck("replay", folder / "repro.nir", **faulty, status=1)
        self.nircheck("replay", folder / "repro.nir", "--spec", "0=1", **faulty, status=2)
        again = self.nircheck("run", folder / "repro.spvasm", *options[1:], **faulty, status=1)
        self.assertEqual(again.blamed, run.blamed)


if __name__ == "__main__":
    harness.main()
