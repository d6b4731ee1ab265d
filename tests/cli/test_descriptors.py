# SPDX-License-Identifier: MIT

"""Descriptor arrays of no stated length, and bindings with descriptors of several types."""

import harness

SAMPLES = harness.DATA / "vulkan"
VULKAN_TARGETS = ("generic", "brw", "ir3", "panfrost")
BUFFERS = "layout(binding = 0) buffer T { uint w[]; } t[];"

SHADERS = {
    "constant": (BUFFERS, """t[1000].w[i] = 1u; t[0].w[i] = 2u; t[37].w[i] = t[31].w[i];
                             result[i] = t[1000].w[i];"""),
    "read": ("layout(local_size_x = 64) in;" + BUFFERS,
             "result[i] = t[nonuniformEXT(result[i] * 1000u + i)].w[i];"),
    "one-each": ("layout(local_size_x = 64) in;" + BUFFERS, "t[nonuniformEXT(i + 100u)].w[0] = i;"),
    "uniform": ("layout(binding = 0) uniform U { uvec4 w; } t[];",
                "result[i] = t[nonuniformEXT(result[i] + 500u)].w.y + t[77].w.x;"),
    "image": ("layout(binding = 0, r32ui) uniform uimage2D t[];", """
              uint n = (result[i] & 1u) + 900u;
              imageStore(t[nonuniformEXT(n)], ivec2(i, 0), uvec4(3));
              result[i] = imageLoad(t[70000], ivec2(1)).x;"""),
    "long": ("""layout(binding = 0, r32ui) uniform uimage2D t[5000];
                layout(binding = 1) uniform usampler2D u[1024];""", """
             uvec4 texel = texelFetch(u[result[0] & 1023u], ivec2(1), 0);
             imageStore(t[4999], ivec2(i, 0), texel + imageLoad(t[3], ivec2(0)));"""),
    "texture": ("""layout(binding = 0) uniform usampler2D t[];
                   layout(binding = 1) uniform utexture2D u[];
                   layout(binding = 2) uniform sampler s[];""", """
                uint n = result[i] + 90u;
                result[i] = texelFetch(t[nonuniformEXT(n)], ivec2(1), 0).x +
                   textureLod(nonuniformEXT(usampler2D(u[n + 3u], s[n])), vec2(0.5), 0).x;"""),
}


class Descriptors(harness.TestCase):
    def shader(self, name, declarations, body):
        return self.write(f"in/{name}.comp", f"""#version 450
            #extension GL_EXT_nonuniform_qualifier : require
            layout(set = 1, binding = 0) buffer Out {{ uint result[]; }};
            {declarations}
            void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}""")

    def check(self, path, target="generic", **how):
        self.require_target(target)
        return self.nircheck("run", path, "--target", target, "--checks", "miscompile,memory",
                             "--strict-kernels", "-j", 1, **how)

    def assert_all_compared(self, run):
        for name, case in run.cases.items():
            self.assertEqual((case["status"], case["compared"]), ("Pass", case["changed"]), name)

    def test_any_index_is_compared_and_no_fault(self):
        for name, parts in SHADERS.items():
            self.shader(name, *parts)
        for name in ("descriptor-index.comp", "descriptor-reindex.spvasm"):
            self.write(f"in/{name}", (SAMPLES / name).read_text())
        for target in VULKAN_TARGETS:
            with self.subTest(target):
                self.assert_all_compared(self.check("in", target))

    def test_the_array_leaves_room_in_few_slots(self):
        self.assert_all_compared(self.check(self.shader("k", *SHADERS["constant"]), "r600"))

    def test_more_than_can_be_bound_is_not_compared_and_nobodys_fault(self):
        run = self.check(self.shader("k", BUFFERS.replace("buffer", "restrict buffer"),
                                     "for (uint k = 0u; k < 200u; k++) t[k].w[i] = k;"))
        [case] = run.cases.values()
        self.assertIn(case["status"], ("Pass", "Warn"))
        self.assertEqual((case["compared"], run.findings), (0, []))
        self.assertIn("more of a descriptor array than nircheck can bind", run.text)

    def test_an_index_past_a_stated_length_is_still_the_kernels_fault(self):
        run = self.check(self.shader("k", BUFFERS.replace("t[]", "t[4]"),
                                     "t[(result[i] & 1u) + 4u].w[i] = 1u;"), status=1)
        self.assertIn("the kernel's own fault", run.text)

    def test_a_miscompile_behind_a_large_index_is_found(self):
        path = self.shader("k", BUFFERS, "t[nonuniformEXT(i + 5000u)].w[0] ^= 0x5eed0001u;")
        run = self.check(path, "ir3", program=harness.faulty(), status=1)
        self.assertEqual(run.blamed, {("miscompile", "ir3_nir_opt_branch_and_or_not")})

    def test_several_types_at_one_binding(self):
        self.write("in/sample.comp", (SAMPLES / "two-descriptor-types.comp").read_text())
        self.shader("all", """
            layout(binding = 0) uniform usampler2D a[];
            layout(binding = 0) uniform usampler3D b[];
            layout(binding = 0, r32ui) uniform uimage2D c[];
            layout(binding = 0) uniform U { uint u; } d[];
            layout(binding = 0) buffer B { uint u; } e[];""", """
            result[i] = texelFetch(a[5], ivec2(1), 0).x ^ texelFetch(b[6], ivec3(1), 0).x ^
                        imageLoad(c[7], ivec2(1)).x ^ d[8].u ^ e[9].u;""")
        for target in VULKAN_TARGETS:
            with self.subTest(target):
                self.assert_all_compared(self.check("in", target))

    def test_the_map_keeps_both_types_as_text(self):
        self.nircheck("opt", SAMPLES / "two-descriptor-types.comp", "--no-front-end", "--passes",
                      "", "-o", "k.nir", status=0)
        self.assert_all_compared(self.nircheck("run", "k.nir", "--passes", "nir_lower_vars_to_ssa",
                                               "--strict-kernels", status=0))

    def test_without_mutable_descriptors_only_a_combined_sampler_has_two_views(self):
        [case] = self.check(SAMPLES / "two-descriptor-types.comp", "r600").cases.values()
        self.assertEqual(case["status"], "Skip")
        self.assertIn("no mutable descriptors", case["reason"])
        self.assert_all_compared(self.check(self.shader(
            "k", "layout(binding = 0) uniform utexture2D t; layout(binding = 0) uniform sampler s;",
            "result[i] = textureLod(usampler2D(t, s), vec2(0.5), 0).x;"), "r600"))


if __name__ == "__main__":
    harness.main()
