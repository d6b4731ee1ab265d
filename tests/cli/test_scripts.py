# SPDX-License-Identifier: MIT

"""The set-up scripts, as far as they go without installing, downloading or building anything."""

import hashlib
import json
import shutil
import subprocess
import sys

import harness


class Scripts(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.root = self.tmp / "a clone"
        shutil.copytree(harness.ROOT / "scripts", self.root / "scripts")
        shutil.copy(harness.ROOT / "meson.options", self.root)

    def start(self, *command):
        process = subprocess.run(list(map(str, command)), cwd=self.root, capture_output=True,
                                 text=True, stdin=subprocess.DEVNULL)
        return harness.Run(process, None)

    def shell(self, text):
        return self.start("bash", "-euc", f'for f in scripts/lib/*.sh; do . "$f"; done; {text}')

    def refuses(self, run, message):
        self.assertEqual(run.status, 2, run)
        self.assertIn(message, run.stderr)

    def test_each_has_help(self):
        for script in (self.root / "scripts").iterdir():
            if script.is_file():
                run = self.start(script, "--help")
                self.assertEqual(run.status, 0, run)
                self.assertRegex(run.stdout, f"(?i)^usage: (scripts/)?{script.name}")

    def test_wrong_usage(self):
        self.refuses(self.start("scripts/setup", "--targets=r600,r300"), "unknown target 'r300'")
        self.refuses(self.start("scripts/setup", "--build"), "--build needs a value")
        self.refuses(self.start("scripts/test", "--setup", "gdb"), "unknown setup 'gdb'")
        self.refuses(self.start("scripts/lint", "spell"), "unknown tool 'spell'")
        self.refuses(self.start("scripts/fetch-corpus", "cts", "out"), "unknown corpus 'cts'")

    def test_the_closing_line_counts_written_tests_and_every_failure(self):
        programs = [("cli / a", "OK", "ok 1 - a\nok 2 - b # SKIP\nnot ok 3 - c # TODO\n# ok - d\n"),
                    ("unit / crashed", "ERROR", "ok 1 - a\n"), ("unit / silent", "OK", ""),
                    ("corpus / r600/io", "FAIL", "ok 1 - a\nnot ok 2 - b # TODO\nnot ok 3 - c\n"),
                    ("fuzz / fuzz/r600", "OK", "ok 1 - a\nok 2 - b\n")]
        log = self.write("testlog.json", "".join(
            json.dumps({"name": f"nircheck:{name}", "result": result, "stdout": output}) + "\n"
            for name, result, output in programs))
        run = self.start(sys.executable, "scripts/lib/count_tests.py", log)
        self.assertEqual(run.stdout.splitlines(), [
            "corpus cases: 1 clean, 1 with known bugs of Mesa's, 1 unexpected, 0 not run",
            "fuzz runs: 2 clean, 0 with known bugs of Mesa's, 0 unexpected, 0 not run",
            "expected failures among the written tests: 1", "3 passed, 2 failed, 1 skipped"], run)

    def test_a_tree_that_will_not_do(self):
        tree = self.tmp / "my mesa"
        setup = ("scripts/setup", "--mesa", tree)
        self.refuses(self.start(*setup), "is not a Mesa tree")
        self.write("my mesa/src/compiler/nir/nir.h", "")
        self.write("my mesa/VERSION", "24.3.4\n")
        self.refuses(self.start(*setup), "needs 25.0 or later")
        self.write("my mesa/VERSION", "25.0.0-devel\n")
        self.refuses(self.start(*setup, "--build", tree / "build"), "must be outside")

    def test_missing_packages_are_listed_on_another_system(self):
        needs = "distribution() { :; }; need here true; need clang-LLVM {}; install_missing"
        self.refuses(self.shell(needs.replace("{}", "false")), "Debian packages: clang-15\n")
        self.assertEqual(self.shell(needs.replace("{}", "true")).status, 0)

    def test_missing_packages_are_announced_and_installed(self):
        run = self.shell("distribution() { echo Debian; }; can_install() { true; };"
                         'as_root() { echo "$*" >&2; }; llvm_in_apt() { echo 17; };'
                         "need here true; need bison false; need clang-LLVM false; install_missing")
        self.assertRegex(run.stderr, r"be installed.*\napt-get -qq update\n.* bison clang-17\n")

    def fetch(self, upstream, debian):
        wanted = hashlib.sha256(b"right").hexdigest()
        url = self.write("upstream/mesa-1.tar.xz", upstream).as_uri()
        return self.shell(f'download_from_debian() {{ printf {debian} > "$2"; }};'
                          f"fetch_mesa {url} {wanted} suite")

    def test_an_archive_is_taken_only_with_the_right_hash(self):
        cache = self.root / "subprojects" / "packagecache"
        self.refuses(self.fetch("wrong", "wrong"), "cannot fetch Mesa")
        self.assertEqual(list(cache.iterdir()), [])
        for upstream, debian in ("right", "wrong"), ("wrong", "right"):
            self.assertEqual(self.fetch(upstream, debian).status, 0)
            self.assertEqual((cache / "mesa-1.tar.xz").read_text(), "right")
            shutil.rmtree(cache)

    def test_khronos_sources_are_taken_only_with_the_right_files(self):
        for name in "right", "wrong":
            self.write(f"{name}/P-1/file", name)
            shutil.make_archive(self.tmp / name / "P" / "archive" / "1", "gztar", self.tmp / name,
                                "P-1")

        def fetch(upstream):
            return self.shell(f"KHRONOS_URL={(self.tmp / upstream).as_uri()} KHRONOS_TAG=1;"
                              "apt_download() { false; };"
                              f'fetch_khronos P "$(tree_hash "{self.tmp}/right/P-1")"')

        self.refuses(fetch("wrong"), "cannot fetch P")
        self.assertEqual(fetch("right").status, 0)
        self.assertEqual((self.root / ".deps" / "src" / "P" / "file").read_text(), "right")


if __name__ == "__main__":
    harness.main()
