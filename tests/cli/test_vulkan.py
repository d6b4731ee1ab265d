# SPDX-License-Identifier: MIT

"""The front end for Vulkan compute shaders."""

import harness

SHADERS = harness.KERNELS / "vulkan"


class Vulkan(harness.TestCase):
    def shader(self, name, declarations, body):
        return self.write(name, f"#version 450\n{declarations}\nvoid main() {{ {body} }}\n")

    def test_our_shaders_compute_their_expected_values(self):
        run = self.nircheck("exec", SHADERS, "-j", 1, status=0)
        self.assertGreaterEqual(list(run.statuses.values()).count("Pass"), 40)

    def test_matrices_without_a_layout_can_be_run(self):
        run = self.nircheck("run", harness.DATA / "input" / "matrices.comp", "-j", 1,
                            *self.known_bugs(), status=0)
        [case] = run.cases.values()
        self.assertEqual(case["compared"], case["changed"])

    def test_every_step_of_the_front_end_is_compared_and_clean(self):
        run = self.nircheck("run", SHADERS, "--passes", "", "--ignore-headers", "-j", 1,
                            *self.known_bugs(), status=0)
        self.assertLessEqual(set(run.statuses.values()), {"Pass", "ExpectedFail"})
        for name, case in run.cases.items():
            self.assertEqual(case["compared"], case["changed"], name)

    def test_resources_end_in_slots_by_set_and_binding(self):
        self.require_target("r600")
        path = self.shader("slots.comp", """
            layout(set = 1, binding = 0) writeonly buffer Out { uvec4 result; };
            layout(set = 0, binding = 7) readonly buffer In { uint a; } inputs[2];
            layout(set = 0, binding = 2) uniform Uniform { uint b; };
            layout(push_constant) uniform Push { uint c; };
            layout(set = 0, binding = 3) uniform usampler2D textures[3];""", """
            result = uvec4(inputs[1].a, b, c, texelFetch(textures[2], ivec2(0), 0).x);""")
        text = self.nircheck("opt", path, "--target", "r600", "--passes", "", status=0).stdout
        for pattern in (r"@store_ssbo \(%\d+, %\d+ \(0x2\)", r"@load_ssbo \(%\d+ \(0x1\)",
                        r"@load_ubo \(%\d+ \(0x1\)", r"@load_ubo \(%\d+ \(0x0\)",
                        "texture_index=2"):
            self.assertRegex(text, pattern)
        self.assertNotRegex(text, "@vulkan|deref|@load_push_constant")

    def test_without_the_front_end_descriptors_stay(self):
        path = SHADERS / "buffers" / "descriptor_array.comp"
        run = self.nircheck("opt", path, "--no-front-end", "--passes", "", status=0)
        self.assertIn("vulkan_resource_index", run.stdout)

    def test_a_capability_that_the_target_lacks_is_a_skip(self):
        self.require_target("r600")
        run = self.nircheck("run", SHADERS / "subgroups" / "compact.comp", "--root", SHADERS,
                            "--target", "r600", "--target", "generic", "--passes", "", "-j", 1)
        self.assertEqual(run.statuses, {"r600/subgroups/compact.comp/main": "Skip",
                                        "generic/subgroups/compact.comp/main": "Pass"})
        self.assertIn("GroupNonUniform", run.text)

    def test_descriptors_that_cannot_have_slots_are_a_skip(self):
        self.shader("many.comp",
                    "".join(f"layout(binding = {i}, r32ui) uniform uimage2D image{i};"
                            for i in range(65)),
                    "".join(f"imageStore(image{i}, ivec2(0), uvec4(1));" for i in range(65)))
        cases = self.nircheck("run", ".", "-j", 1, status=2).cases
        self.assertIn("more than 64 images", cases["generic/many.comp/main"]["reason"])

    def test_a_test_must_give_every_descriptor(self):
        path = self.shader("k.comp", "/*!\n[test]\n!*/\nlayout(binding = 0) buffer B { uint b; };",
                           "b = 1;")
        run = self.nircheck("exec", path, "-j", 1, status=2)
        self.assertIn("main takes 1 arguments, and the test gives 0", run.text)


if __name__ == "__main__":
    harness.main()
