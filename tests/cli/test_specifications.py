# SPDX-License-Identifier: MIT

"""Passes that change results on purpose, or whose work no result shows, are compared with what
they are specified to do. tests/faults/specifications.c has one for each that does nothing."""

import harness

START = """%zero = load_const (0)
32x4 %input = @load_ubo (%zero, %zero) (align_mul=16, range=-1)
32x4 %near = load_const (0.3, 0.6, 1.7, 0.5)
32x4 %at = fadd %near, %near
32x3 %direction = mov %at.xyz
32x2 %place = mov %near.xy
"""
END = """%end = load_const (16)
@store_ssbo (%texel, %zero, %zero)
@store_ssbo (%zero, %zero, %end)
"""
EXTERNAL = "32x4 %texel = (float32)tex %place (coord), 16 (texture), 16 (sampler), External\n"
CUBE = """32x4 %texel = (float32)txl %direction (coord), %zero (lod), \
17 (texture), 17 (sampler), Cube
"""
SHADOW = """%depth = load_const (-1e30)
32x4 %texel = (float32)txl %place (coord), %depth (comparator), %zero (lod), 2D (is_shadow)
"""
SAMPLES = "32 %texel = @image_samples (%zero) (image_dim=2D-MSAA)\n"
OUTSIDE = """32x4 %far = load_const (100, 0, 0, 0)
32x4 %texel = @image_load (%zero, %far, %zero, %zero) (image_dim=2D, format=r32_uint, \
dest_type=uint32)
"""
SHARED = """%four = load_const (4)
@store_shared (%four, %four)
%texel = mov %four
"""

# A call, a shader's header, and its body.
CALLS = [
    *((f"nir_lower_tex(yuv={layout})", "", EXTERNAL) for layout in ("y_uv", "xy_vxux", "ayuv")),
    ("nir_lower_tex(yuv=y_u_v,colours=709,depth=10)", "", EXTERNAL),
    ("nir_lower_tex(yuv=y41x,colours=2020)", "", EXTERNAL),
    ("nir_lower_tex(sampler_state)", "", CUBE),
    ("nir_lower_tex(packing)", "", CUBE),
    ("nir_lower_tex_shadow", "", SHADOW),
    ("nir_remove_tex_shadow", "decl_var uniform sampler2DShadow depths\n", SHADOW),
    ("nir_lower_image", "", SAMPLES),
    ("nir_lower_robust_access(images)", "", OUTSIDE),
    ("nir_clear_shared_memory", "shared_size: 64\nworkgroup_size: 2, 1, 1\n", SHARED),
]


class Specifications(harness.TestCase):
    def setUp(self):
        super().setUp()
        if self.mesa_version().startswith("25.0."):
            self.skipTest("this Mesa rounds its YUV coefficients")

    def run_call(self, call, header, body, **options):
        path = self.write("k.nir", header + START + body + END)
        return self.nircheck("run", path, "--passes", call, "-j", 1, **options)

    def test_mesas_passes_meet_their_specifications(self):
        for call, header, body in CALLS:
            with self.subTest(call):
                run = self.run_call(call, header, body, status=0)
                self.assertIn("1 changed a shader, 1 compared", run.stdout)

    def test_a_pass_that_does_nothing_does_not(self):
        for call, header, body in CALLS:
            with self.subTest(call):
                run = self.run_call(f"idle_{call}", header, body, program=harness.faulty(),
                                    status=1)
                for finding in run.findings:
                    self.assertIn("against its specification", finding["message"])


if __name__ == "__main__":
    harness.main()
