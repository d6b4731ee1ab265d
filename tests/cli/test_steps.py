# SPDX-License-Identifier: MIT
"""invalid-ir, contract, crash and hang: each fires, blames the right step, and stays quiet."""

import harness

KERNELS = """
kernel void with_xor(global uint *p) { p[0] = p[1] ^ p[2]; }
kernel void with_xor_too(global uint *p) { p[3] = (p[1] + 5) ^ p[2]; }
kernel void with_and(global uint *p) { p[0] = p[1] & p[2]; }
"""


class Steps(harness.TestCase):
    def chain(self, passes, *options, status=1):
        return self.nircheck("run", self.write("k.cl", KERNELS), "--passes", passes, "-j", 1,
                             *options, status=status, program=harness.faulty())

    def finding(self, passes, check, blamed, *options):
        run = self.chain(passes, *options)
        self.assertEqual([(f["check"], f["pass"]) for f in run.findings], [(check, blamed)])
        return run.findings[0], {c["name"].split("/")[-1]: c["status"] for c in run.report["cases"]}

    def test_honest_passes_are_quiet(self):
        run = self.chain("change_honestly,renumber_silently,loop(nir_opt_dce)", status=0)
        self.assertEqual(run.findings, [])

    def test_a_kernel_does_not_carry_all_the_others_of_its_module(self):
        def functions(others):
            source = self.write("k.cl", "".join(
                f"uint f{i}(uint x) {{ return x + {i}; }}\n"
                f"kernel void k{i}(global uint *p) {{ *p = f{i}(*p); }}\n"
                for i in range(others + 1)))
            return self.nircheck("opt", source, "--entry", f"k{others}", "--no-front-end",
                                 "--passes", "", status=0).stdout

        few, many, more = map(functions, [2, 20, 40])
        self.assertIn("impl f0 ", few)
        self.assertIn("impl f40 ", more)
        self.assertEqual(many.count("\nimpl "), more.count("\nimpl "))

    def test_invalid_ir_is_one_finding_for_all_its_kernels(self):
        finding, statuses = self.finding("nir_opt_dce,break_xor,nir_opt_cse", "invalid-ir",
                                         "break_xor")
        self.assertEqual(len(finding["cases"]), 2)
        self.assertIn("swizzle", finding["message"])
        self.assertEqual(statuses, {"with_xor": "Fail", "with_xor_too": "Fail", "with_and": "Pass"})

    def test_a_result_that_is_wider_than_its_opcode_is_invalid(self):
        finding, _ = self.finding("widen_a_vector", "invalid-ir", "widen_a_vector")
        self.assertIn("output_size", finding["message"])

    def test_invalid_ir_is_no_pass_when_its_check_is_off(self):
        run = self.chain("break_xor", "--checks", "alignment", status=0)
        self.assertEqual(sorted(c["status"] for c in run.report["cases"]), ["Pass", "Skip", "Skip"])

    def test_contract(self):
        for name, kind in [("change_silently", "silent-change"),
                           ("forget_metadata", "metadata-not-reset"),
                           ("keep_stale_dominance", "stale-metadata"),
                           ("set_unserialized_index", "serialize"),
                           ("depend_on_addresses", "varies")]:
            with self.subTest(name):
                finding, _ = self.finding(f"{name},change_honestly", "contract", name)
                self.assertEqual(finding["signature"], f"contract-{name}-{kind}")

    def test_metadata_that_goes_stale_without_progress_is_blamed_at_once(self):
        self.chain("index_instructions,change_honestly", status=0)
        self.finding("index_instructions,clobber_indices,change_honestly", "contract",
                     "clobber_indices")

    def test_metadata_that_a_chain_asks_for_is_still_valid_at_the_next_step(self):
        if "nir_metadata_require_most" not in self.nircheck("list", "passes").stdout:
            self.skipTest("another Mesa")
        self.chain("clobber_indices,change_honestly", status=0)
        self.finding("nir_metadata_require_most,clobber_indices,change_honestly", "contract",
                     "clobber_indices")

    def test_contract_can_be_turned_off(self):
        self.chain("change_silently,keep_stale_dominance,depend_on_addresses", "--checks",
                   "invalid-ir", status=0)

    def test_without_contract_a_silent_change_is_still_blamed_on_its_step(self):
        for chain in "break_xor_silently,change_honestly", "break_xor_silently,nir_opt_dce":
            for checks in "invalid-ir", "invalid-ir,miscompile":
                with self.subTest(chain=chain, checks=checks):
                    self.finding(chain, "invalid-ir", "break_xor_silently", "--checks", checks)

    def test_without_contract_a_step_that_was_given_a_sound_shader_is_blamed(self):
        for chain, check in ("break_xor", "invalid-ir"), ("segfault_on_xor", "crash"):
            for earlier in "change_honestly", "change_silently":
                with self.subTest(chain=chain, earlier=earlier):
                    self.finding(f"{earlier},{chain}", check, chain, "--checks", "invalid-ir")

    def test_without_contract_a_crash_still_has_its_cause(self):
        finding, _ = self.finding("assert_no_xor", "crash", "assert_no_xor",
                                  "--checks", "alignment")
        self.assertIn("because of ixor", finding["message"])

    def test_without_contract_a_crash_on_invalid_ir_is_blamed_on_its_maker(self):
        self.finding("break_xor_silently,segfault_on_xor", "invalid-ir", "break_xor_silently",
                     "--checks", "invalid-ir")

    def test_a_case_is_not_told_what_an_earlier_one_has_printed(self):
        run = self.chain("print_or_abort")
        self.assertNotIn("all is well", run.findings[0]["message"])

    def test_a_usable_shader_goes_on(self):
        run = self.chain("change_silently,break_xor")
        self.assertEqual(sorted(f["pass"] for f in run.findings), ["break_xor", "change_silently"])

    def test_two_assertions_are_two_findings(self):
        run = self.chain("assert_no_xor,assert_no_and")
        self.assertEqual(sorted((f["pass"], len(f["cases"])) for f in run.findings),
                         [("assert_no_and", 1), ("assert_no_xor", 2)])

    def test_a_signal_names_its_function(self):
        finding, statuses = self.finding("segfault_on_xor", "crash", "segfault_on_xor")
        self.assertIn("SIGSEGV in segfault_on_xor", finding["message"])
        self.assertEqual((statuses["with_xor"], statuses["with_and"]), ("Crash", "Pass"))

    def test_a_step_that_never_ends(self):
        _, statuses = self.finding("spin_on_xor", "hang", "spin_on_xor", "--timeout", 0.5)
        self.assertEqual((statuses["with_xor"], statuses["with_and"]), ("Timeout", "Pass"))

    def test_an_endless_loop_is_not_blamed_on_the_pass_that_tidies_up(self):
        self.finding("loop(nir_opt_dce,change_honestly)", "hang", "change_honestly")

    def test_runaway_allocation(self):
        finding, statuses = self.finding("eat_memory_on_xor", "crash", "eat_memory_on_xor",
                                         "--memory", 256)
        self.assertIn("out of memory", finding["message"])
        self.assertEqual(statuses["with_and"], "Pass")

    def test_memory_that_only_the_checks_need_is_no_finding(self):
        if harness.is_instrumented():
            self.skipTest("the allocator is not the usual one")
        lines = [f"%v{i + 1} = iadd %v{i}, %v{i}" for i in range(100000)]
        path = self.write("long.nir", "\n".join(["32 %v0 = load_const (1)", *lines]))
        run = self.nircheck("run", path, "--passes", "nir_opt_dce", "--memory", 90, status=2)
        self.assertIn("the checks need more memory than --memory allows", run.stdout)

    def test_a_change_between_steps_is_a_step_of_its_own(self):
        self.finding("break_between_steps", "invalid-ir", "before:nir_opt_cse")

    def test_a_crash_between_steps(self):
        self.finding("crash_between_steps", "crash", "after:nir_opt_dce")

    def test_the_inner_step_is_to_blame(self):
        self.finding("nest_a_bad_step", "contract", "change_silently")

    def test_a_fault_before_the_first_inner_step_is_not_the_kernel_s(self):
        path = self.write("a.nir", "%zero = load_const (0)\n@store_ssbo (%zero, %zero, %zero)\n")
        run = self.nircheck("run", path, "--passes", "fault_before_a_good_step",
                            program=harness.faulty(), status=1)
        self.assertEqual({name for _, name in run.blamed}, {"fault_before_a_good_step"})
        self.assertNotIn("kernel faults", run.text)

    def test_a_clone_is_followed(self):
        self.finding("break_a_clone", "invalid-ir", "break_xor")

    def test_a_sanitizer_report_is_a_finding(self):
        if not harness.has_address_sanitizer():
            self.skipTest("this build has no AddressSanitizer")
        for name, kind in [("leak_memory", "leak"), ("use_after_free", "heap-use-after-free")]:
            with self.subTest(name):
                finding, _ = self.finding(f"nir_opt_dce,{name},nir_opt_cse", "crash", name)
                self.assertIn(f"crash-{name}-{kind}", finding["signature"])


if __name__ == "__main__":
    harness.main()
