# SPDX-License-Identifier: MIT

"""The corpus finds each bug in tests/graphics-bugs/ on `generic`, in the pass that the script's
header names. To be quick, each is given only a shader or pipeline that is known to show it."""

import harness

SCRIPTS = harness.ROOT / "tests" / "graphics-bugs"

# For each bug: a case of the corpus, and the check that fires.
WITNESSES = {
    "access-shared-binding": ("vertex/two_views.vert", "claims"),
    "demote-above-helper-query": ("fragment/cutout.frag", "miscompile"),
    "divergence-subgroup-masks": ("fragment/quad_blur.frag", "claims"),
    "gather-cull-distance-slot": ("varyings/portal.vert", "claims"),
    "gather-offsets-texture-index": ("textures/occlusion.frag", "miscompile"),
    "gs-points-primitive-count": ("geometry/corners.geom", "miscompile"),
    "io-bases-dual-slot": ("wide/globe.vert", "claims"),
    "lower-io-flat-interpolated": ("fragment/edge_safe.frag", "invalid-ir"),
    "non-uniform-shared-array": ("textures/materials.frag", "miscompile"),
    "scalar-io-64bit-component": ("wide/packed_doubles.vert", "miscompile"),
    "scalar-io-tcs-readback": ("tessellation/terrain/pipeline", "memory"),
    "temporaries-interp-clobber": ("fragment/supersample.frag", "miscompile"),
    "unused-varying-first-lane": ("varyings/components/pipeline", "memory"),
    "xfb-dvec-offset": ("capture/orbits.vert", "crash"),
}

# Its step gives an integer's bits to an `ffma`, which harms them only where denormals are flushed.
# The later shader is not run that way unless its float controls ask for it.
OUT_OF_REACH = {"varyings-integer-interpolated"}


class GraphicsBugs(harness.TestCase):
    def test_every_script_has_a_witness(self):
        self.assertEqual({script.stem for script in SCRIPTS.glob("*.sed")},
                         set(WITNESSES) | OUT_OF_REACH)

    def check(self, bug):
        case, check = WITNESSES[bug]
        name = harness.bug_header(SCRIPTS / f"{bug}.sed")["pass"]
        command = ["run", "-j", 1, harness.KERNELS / "graphics" / case]

        buggy = self.nircheck(*command, "--output", "buggy", program=harness.with_bug(bug))
        known = {finding["signature"] for finding in self.nircheck(*command).findings}
        new = {(finding["check"], finding["pass"]) for finding in buggy.findings
               if finding["signature"] not in known}
        self.assertIn((check, name), new, buggy)
        self.assertEqual({blamed for _, blamed in new}, {name}, buggy)


for bug_name in WITNESSES:
    setattr(GraphicsBugs, "test_" + bug_name.replace("-", "_"),
            lambda self, bug=bug_name: self.check(bug))

if __name__ == "__main__":
    harness.main()
