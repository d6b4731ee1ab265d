# SPDX-License-Identifier: MIT

"""What is called wrong, allowed or undecided, and who is blamed, against the passes of
tests/faults/verdicts.c and Mesa's own."""

import harness


def kernel(arguments, body, *given, size=1):
    header = ("/*!\n[config]\nkernel_name: k\n[test]\nname: given\n"
              f"global_size: {size} 0 0\n" + "\n".join(given) + "\n!*/\n") if given else ""
    return f"{header}kernel void k({arguments}) {{ size_t i = get_global_id(0); {body} }}\n"


def quotient_kernel(body):
    """41 / 41 is 1, but 41 * (1 / 41) is just under it. Invented inputs take the other branch."""
    return kernel("global uint *out, float a, float b, uint n",
                  f"float q = a / b; if (n == 12345) {{ {body} }} else out[i] = 7;",
                  "arg_in: 0 buffer uint[1] 0", "arg_in: 1 float 41", "arg_in: 2 float 41",
                  "arg_in: 3 uint 12345")


def shader(declarations, body):
    return ("#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
            f"{declarations}\nvoid main() {{ uint i = gl_GlobalInvocationID.x; {body} }}\n")


class Verdicts(harness.TestCase):
    def run_chain(self, source, chain, *more, status, file="k.cl"):
        return self.nircheck("run", self.write(file, source), "--passes", chain, "-j", 1, *more,
                             program=harness.faulty(), status=status)

    def counts(self, run, name):
        (row,) = [row for row in run.report["passes"] if row["pass"] == name]
        return row["changed"], row["compared"]

    def reasons(self, run):
        return " / ".join(row["reason"] for row in run.report["not_compared"])

    def signatures(self, run):
        return sorted(finding["signature"] for finding in run.findings)

    def caught(self, source, name, **options):
        run = self.run_chain(source, name, status=1, **options)
        self.assertEqual(run.blamed, {("miscompile", name)}, run)

    def allowed(self, source, name, **options):
        run = self.run_chain(source, name, status=0, **options)
        self.assertEqual(self.counts(run, name), (1, 1), run)

    def undecided(self, source, name, reason, **options):
        run = self.run_chain(source, name, status=0, **options)
        self.assertEqual(self.counts(run, name), (1, 0), run)
        self.assertIn(reason, self.reasons(run))


class Bounds(Verdicts):
    CONVERTS = quotient_kernel("out[i] = (uint)(q * 1048576.0f);")
    COMPARES = quotient_kernel("out[i] = q < 1.0f;")

    def test_an_integer_moves_as_far_as_its_float(self):
        self.allowed(self.CONVERTS, "exec_use_reciprocal")

    def test_and_no_further(self):
        self.caught(self.CONVERTS, "wrong_conversion")

    def test_a_comparison_may_flip(self):
        self.allowed(self.COMPARES, "exec_use_reciprocal")

    def test_but_gives_no_third_value(self):
        self.caught(self.COMPARES, "wrong_flag")

    def test_a_field_that_moves_excuses_none_below_it(self):
        self.caught(quotient_kernel("out[i] = (uint)(q * 200.0f) << 24 | ((n + i) ^ 1);"),
                    "two_mistakes")

    def test_what_cannot_be_bounded_is_not_hidden_by_a_launch_that_agrees(self):
        hashed = quotient_kernel("uint h = 0; for (int j = 0; j < 8; j++) "
                                 "h = h * 65599u + as_uint(a / (b + j * n * 0x1p-30f));"
                                 "out[i] = h ^ 0x30010;")
        self.undecided(hashed, "two_mistakes", "moves too far with rounding errors")

    def test_a_wrong_result_behind_70000_that_are_allowed(self):
        source = kernel("global float16 *out, global uint *last, float a, float b, uint n",
                        "out[i] = (float16)(a / b); if (n / 2 == 6172 && !i) *last = n ^ 1;",
                        "arg_in: 0 buffer float16[4400] repeat" + " 0" * 16,
                        "arg_in: 1 buffer uint[1] 0", "arg_in: 2 float 41", "arg_in: 3 float 41",
                        "arg_in: 4 uint 12345", size=4400)
        self.caught(source, "reciprocal_and_or")
        self.allowed(source, "exec_use_reciprocal")


class Poison(Verdicts):
    def signs(self, join, use="%r = b2i32 %both\n@store_ssbo (%r, %zero, %zero)"):
        """x is negative, and y is poison."""
        return ("%zero = load_const (0)\n%x = load_const (-5)\n%far = load_const (1e20)\n"
                "1 %no = load_const (false)\n%y = f2i32 %far\n%p = ige %x, %zero\n"
                f"%q = ige %y, %zero\n%both = {join}\n{use}\n")

    BRANCH = ("@store_ssbo (%zero, %zero, %zero)\nif %both {\n@store_ssbo (%x, %zero, %zero)\n"
              "} else {\n}")

    def test_an_operation_on_poison_is_poison(self):
        source = kernel("global int *out, global const float2 *in",
                        "int x = in[i].x, y = in[i].y; out[i] = (x >= 0) & (y >= 0);",
                        "arg_out: 0 buffer int[2] 0 1", "arg_in: 1 buffer float2[2] -5 1e20 1 2",
                        size=2)
        run = self.nircheck("run", self.write("k.cl", source), *self.known_bugs(), status=0)
        changed, compared = self.counts(run, "nir_opt_algebraic")
        self.assertEqual(compared, changed, run)

    def test_poison_that_cannot_change_the_result_is_no_finding(self):
        for use in ({}, {"use": self.BRANCH}):
            with self.subTest(use):
                run = self.run_chain(self.signs("bcsel %p, %q, %no", **use), "signs_by_minimum",
                                     status=None, file="k.nir")
                self.assertEqual(run.findings, [], run)
                self.assertIn("none that was tried changes a result", self.reasons(run))

    def test_poison_that_can_is_one(self):
        for use in ({}, {"use": self.BRANCH}):
            with self.subTest(use):
                self.caught(self.signs("bcsel %p, %q, %no", **use), "signs_by_maximum",
                            file="k.nir")


class Conversions(Verdicts):
    BUFFERS = ("layout(binding = 0) buffer Out { uint result[]; };\n"
               "layout(binding = 1) buffer In { float source[]; };")

    def test_an_inexact_round_trip_may_go(self):
        for value in ("floatBitsToUint(float(float16_t(source[i] * 1e-9)))",
                      "floatBitsToUint(float(float16_t(source[i] * 1e9)))",
                      "floatBitsToUint(1.0 / float(float16_t(source[i] * 1e-9)))",
                      "uint(float(float16_t(source[i] * 1e-9)) > 0.0)",
                      "floatBitsToUint(float(float16_t(int(source[i]) * 100000)))",
                      "uint(int(float16_t(source[i] * 1001.0)))",
                      "floatBitsToUint(float(double(float(double(source[i]) * 1e-60lf)) * 1e60lf))",
                      "floatBitsToUint(unpackHalf2x16(packHalf2x16(vec2(source[i] * 1e-9))).x)"):
            with self.subTest(value):
                path = self.write("k.comp", shader(self.BUFFERS, f"result[i] = {value};"))
                run = self.nircheck("run", path, *self.older_bugs(), status=0)
                self.assertNotIn("miscompile", [check for check, _ in run.blamed], run)

    def test_a_wrong_widening_is_still_wrong(self):
        source = shader(self.BUFFERS, "precise float16_t h = float16_t(source[i]) * 3.0hf;"
                                      "result[i] = floatBitsToUint(float(h));")
        self.caught(source, "wrong_widening", file="k.comp")


class SeveralBugs(Verdicts):
    ARGUMENTS = "global uint *out, global const uint *in"

    def test_two_miscompiles_in_one_step(self):
        for body in ("out[2 * i] = in[i] ^ 5; out[2 * i + 1] = min(in[i], 3u);",
                     "vstore2((uint2)(in[i] ^ 5, min(in[i], 3u)), i, out);"):
            with self.subTest(body):
                run = self.run_chain(kernel(self.ARGUMENTS, body), "two_mistakes", status=1)
                self.assertEqual(self.signatures(run), ["miscompile-two_mistakes-ixor",
                                                        "miscompile-two_mistakes-umin"])

    def test_a_known_one_does_not_hide_the_other_and_each_reduces(self):
        source = kernel(self.ARGUMENTS, "out[2 * i] = in[i] ^ 5; out[2 * i + 1] = min(in[i], 3u);")
        known = self.write("known.csv", "*,Fail,miscompile-two_mistakes-ixor\n")
        run = self.run_chain(source, "two_mistakes", "--baseline", known, "--reduce", status=1)
        (new,) = [finding for finding in run.findings if finding["novelty"] == "new"]
        reproducer = (run.output / new["reproducer"]).read_text()
        self.assertIn("= umin", reproducer)
        self.assertNotIn("= ixor", reproducer)

    def test_one_miscompile_with_many_effects(self):
        source = kernel(self.ARGUMENTS,
                        "uint v = in[i] ^ 5; out[4 * i] = v; out[4 * i + 1] = in[v & 7];"
                        "if (v & 1) out[4 * i + 2] = 9; out[4 * i + 3] = v * v + clz(v);")
        run = self.run_chain(source, "two_mistakes", "--checks", "miscompile", status=1)
        self.assertEqual(len(run.findings), 1, run)

    def crashes(self, name, *bodies, arguments=ARGUMENTS):
        source = "".join(kernel(arguments, body).replace(" k(", f" k{number}(")
                         for number, body in enumerate(bodies))
        run = self.run_chain(source, name, status=1)
        return {finding["signature"].partition("..")[2]: len(finding["cases"])
                for finding in run.findings}

    def test_one_assertion_with_two_causes(self):
        self.assertEqual(self.crashes("refuse_opcodes", "out[i] = in[i] ^ 5;",
                                      "out[i] = (in[i] * 3 ^ in[0]) + 1;",
                                      "out[i] = min(in[i], 3u);", "out[i] = min(in[i] ^ 5, 3u);"),
                         {"ixor": 3, "umin": 2})

    def test_an_assertion_about_width_has_one_signature(self):
        self.assertEqual(self.crashes("refuse_64_bit_vectors", "out[i] = in[i] ^ in[0];",
                                      "out[i] = in[i] * in[0];",
                                      arguments="global ulong2 *out, global const ulong2 *in"),
                         {"": 2})
        self.assertEqual(self.crashes("refuse_vector_access", "out[i] = (uint8)(i);",
                                      "out[i].s0 = in[i].s0 + in[i].s7;",
                                      arguments="global uint8 *out, constant uint8 *in"), {"": 2})

    def test_a_signature_without_its_cause_stands_for_all(self):
        source = kernel(self.ARGUMENTS, "out[i] = min(in[i] ^ 5, 3u);")
        first, second = self.signatures(self.run_chain(source, "refuse_opcodes", status=1))
        for listed, status in ((first.partition("..")[0], 0), (first, 1), (f"{first},{second}", 0)):
            known = self.write("known.csv", f"generic/k.cl/k,Crash,{listed}\n")
            self.run_chain(source, "refuse_opcodes", "--baseline", known, status=status)

    def test_a_reduction_keeps_the_cause(self):
        source = kernel(self.ARGUMENTS, "out[i] = min(in[i] ^ 5, 3u);")
        run = self.run_chain(source, "refuse_opcodes", "--reduce", status=1)
        self.assertEqual(len(run.findings), 2)
        for finding in run.findings:
            replay = self.nircheck("replay", run.output / finding["reproducer"],
                                   program=harness.faulty(), status=1)
            self.assertEqual(replay.text.count("signature: "), 1, replay)
            self.assertIn(finding["signature"], replay.text)

    def test_two_of_mesas_own(self):
        texts = set()
        for name, target in (("r600-isnormal", "r600"), ("uniform-subgroup-boolean-xor", "brw")):
            self.require_target(target)
            harness.with_bug("")  # Only the pinned Mesa is known to have both.
            run = self.nircheck("replay", harness.DATA / "findings" / f"{name}.nir", status=1)
            texts.add(run.text.partition("signature: ")[2].split()[0])
        self.assertEqual(len(texts), 2, texts)


class Blame(Verdicts):
    def test_a_fault_after_a_step_that_cannot_be_run_is_not_the_kernels(self):
        source = kernel("global uint *out", "out[i] = 3;", "arg_in: 0 buffer uint[1] 0")
        run = self.run_chain(source, "break_unseen,nir_opt_dce,nir_lower_int64",
                             "--strict-kernels", status=0)
        self.assertEqual(run.report["kernel_faults"], [])
        self.assertIn("first shows after a step that could not be run", self.reasons(run))

    def test_a_pass_that_overruns_its_stack_is_to_blame(self):
        run = self.run_chain(kernel("global uint *out", "out[i] = 3;"), "overrun_stack", status=1)
        self.assertEqual(run.blamed, {("crash", "overrun_stack")})

    def test_the_translators_false_claim_is_not_the_kernels(self):
        for declaration in ("uint a[8] = {0};", "ulong a[8] = {-1, -1, -1, -1, -1, -1, -1, -1};",
                            "struct { uint b[8]; } s = {0}; uint *a = s.b;"):
            source = "constant uchar odd[3] = {1, 2, 3};\n" + kernel(
                "global uint *out", declaration + "a[out[i] & 7] = odd[i % 3]; out[i] = a[i & 7];")
            with self.subTest(declaration):
                run = self.nircheck("run", self.write("k.cl", source), "--strict-kernels",
                                    *self.known_bugs(), status=0)
                self.assertEqual(run.report["kernel_faults"], [])

    def test_the_kernels_own_false_claim_about_a_constant_is(self):
        source = "constant uchar bytes[32] = {1, 2, 3};\n" + kernel(
            "global uint4 *out", "constant uint4 *p = (constant uint4 *)bytes; out[i] = p[i & 1];")
        run = self.run_chain(source, "", status=0)
        self.assertEqual({fault["kind"] for fault in run.report["kernel_faults"]}, {"misaligned"})


class Aliasing(Verdicts):
    def faults(self, declarations, body):
        path = self.write("k.comp", shader(
            declarations + "\nlayout(binding = 1) buffer Out { uint result[]; };", body))
        run = self.nircheck("run", path, *self.older_bugs(), status=0)
        return {fault["kind"] for fault in run.report["kernel_faults"]}

    def buffers(self, first, second):
        return (f"layout(binding = 0) {first} buffer A {{ uint a[]; }};\n"
                f"layout(binding = 0) {second} buffer B {{ uint b[]; }};")

    BODY = "uint first = b[i]; a[i] = first + 1u; result[i] = b[i] - first;"

    def test_a_broken_promise_is_the_kernels_fault(self):
        for qualifiers in (("restrict", "restrict readonly"), ("", "readonly")):
            with self.subTest(qualifiers):
                self.assertEqual(self.faults(self.buffers(*qualifiers), self.BODY), {"aliasing"})

    def test_so_it_is_for_images(self):
        for second in ("readonly", ""):
            images = ("layout(binding = 0, r32ui) restrict uniform uimage1D a;\n"
                      f"layout(binding = 0, r32ui) restrict {second} uniform uimage1D b;")
            body = ("uint first = imageLoad(b, int(i)).x; imageStore(a, int(i), uvec4(first + 1u));"
                    "result[i] = imageLoad(b, int(i)).x - first;")
            with self.subTest(second):
                self.assertEqual(self.faults(images, body), {"aliasing"})

    def test_views_that_keep_apart_or_promise_nothing(self):
        self.assertEqual(self.faults(self.buffers("restrict", "restrict readonly"),
                                     "a[2u * i] = b[2u * i + 1u]; a[2u * i] += 1u;"), set())
        self.assertEqual(self.faults(self.buffers("", ""), self.BODY), set())


if __name__ == "__main__":
    harness.main()
