# SPDX-License-Identifier: MIT

"""A pass goes wrong on what its precondition refuses. tests/faults/reasons.c calls it anyway."""

import harness
from test_preconditions import COPY, LOOP, REVERSE, UBO_LOAD, require_64_bit_reverse

OPTIONS = "options(lower_bitfield_reverse)"
OUTPUT = "%slot = load_const (0)\n@store_ssbo ({}, %slot, %slot)\n"
INITIALIZED = """
impl main {
   decl_var function_temp uint own = 7
   %own = deref_var &own
   %x = @load_deref (%own)
""" + OUTPUT.format("%x") + "}"


class Needed(harness.TestCase):
    def test_without_its_precondition_a_pass_has_a_finding(self):
        for name, text, symptom in [
                ("nir_opt_dce", LOOP, "nir_loop_has_continue_construct"),
                ("nir_opt_copy_prop_vars", LOOP, "nir_loop_has_continue_construct"),
                ("nir_lower_alu", REVERSE.format(64), "bit_size"),
                ("nir_lower_ubo_vec4", UBO_LOAD.format("4, align_offset=2"), "align_offset"),
                ("nir_lower_var_copies", COPY.replace("TO", "inner"), "is_vector_or_scalar"),
                ("nir_lower_vars_to_ssa", INITIALIZED, "initializer")]:
            with self.subTest(name):
                if name == "nir_lower_alu":
                    require_64_bit_reverse(self)
                path = self.write("k.nir", text)
                refused = self.nircheck("opt", path, "--passes", f"{OPTIONS},{name}", status=2)
                self.assertIn(f"{name} needs ", refused.stderr)
                run = self.nircheck("run", path, "--passes", f"{OPTIONS},unguarded_{name}",
                                    program=harness.faulty(), status=1)
                self.assertEqual([blamed for _, blamed in run.blamed], [f"unguarded_{name}"], run)
                self.assertIn(symptom, run.stdout)


if __name__ == "__main__":
    harness.main()
