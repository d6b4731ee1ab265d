# SPDX-License-Identifier: MIT

"""Which stages a campaign makes, and where they come from."""

import harness

STATIC = ["--checks", "invalid-ir", "--no-reduce", "-j", 1]


class Stages(harness.TestCase):
    def changed(self, name, *options):
        """How many steps of this pass changed a shader."""
        run = self.nircheck("fuzz", *options, *STATIC)
        self.assertEqual(run.findings, [], run)
        return sum(p["changed"] for p in run.report["passes"] if p["pass"] == name)

    def test_graphics_gets_a_share_unless_it_is_left_out(self):
        options = ["--sources", "generate", "--passes", "nir_lower_io", "--runs", 40]
        share = self.changed("nir_lower_io", *options)
        self.assertGreater(share, 0)
        self.assertGreater(self.changed("nir_lower_io", *options, "--stages", "graphics"), share)
        self.assertEqual(self.changed("nir_lower_io", *options, "--stages", "compute"), 0)

    def test_stages_are_chosen_by_name(self):
        name = "nir_lower_gs_intrinsics"
        options = ["--sources", "generate", "--passes", name, "--runs", 8, "--stages"]
        self.assertEqual(self.changed(name, *options, "geom"), 8)
        self.assertEqual(self.changed(name, *options, "vert,frag"), 0)

    def test_the_pass_in_focus_gets_stages_that_suit_it(self):
        options = ["--sources", "generate,vary", "--no-coverage", "--runs", 12, "--focus"]
        for name, least in ("nir_lower_gs_intrinsics", 10), ("nir_remove_unused_varyings", 4):
            with self.subTest(name):
                self.assertGreaterEqual(self.changed(name, *options, name), least)

    def test_a_pipeline_is_mutated_as_a_whole(self):
        folder = harness.KERNELS / "graphics" / "varyings"
        name = "nir_remove_unused_varyings"
        for paths in [folder / "lit.vert", folder / "lit.frag"], [folder / "lit" / "pipeline"]:
            with self.subTest(paths):
                self.assertGreater(self.changed(name, *paths, "--sources", "mutate", "--passes",
                                                name, "--runs", 12), 0)

    def test_stages_that_cannot_be_made_are_refused(self):
        for options, cause in [(["--stages", "pixel"], "--stages takes"),
                               (["--stages", "compute", "--focus", "nir_opt_fragdepth"], "none of"),
                               (["--stages", "vert", "--focus", "nir_opt_varyings"], "none of")]:
            with self.subTest(options):
                self.assertIn(cause, self.nircheck("fuzz", "--runs", 1, *options, status=2).stderr)


if __name__ == "__main__":
    harness.main()
