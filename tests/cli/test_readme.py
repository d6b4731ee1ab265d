# SPDX-License-Identifier: MIT
"""The README's session is what the program prints, and the manual's links lead somewhere."""

import re
import shlex

import harness

README = harness.ROOT / "README.md"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Readme(harness.TestCase):
    def test_the_finding_is_real(self):
        self.require_target("r600")
        if "Mesa 26.1.6" not in self.nircheck("--version", status=0).stdout:
            self.skipTest("the README shows the pinned Mesa")

        session = re.search(r"```console\n(.*?)```", README.read_text(), re.S)[1]
        command, *shown = session.splitlines()
        words = [harness.ROOT / word if word.startswith("corpus/") else word
                 for word in shlex.split(command)[2:]]
        run = self.nircheck(*words, status=1)
        self.assertEqual(run.stdout.splitlines()[:len(shown)], shown)

        run = self.nircheck(*words, "--reduce", status=1)
        self.assertEqual(run.findings[0]["instructions"], 2)
        self.assertIn("@load_ubo (%0 (0x0), %0 (0x0))",
                      (run.output / run.findings[0]["reproducer"]).read_text())
        folder = (run.output / run.findings[0]["reproducer"]).parent
        self.assertLessEqual({"repro.nir", "repro.spvasm", "test.cpp", "issue.md"},
                             {file.name for file in folder.iterdir()})

    def test_links(self):
        pages = list((harness.ROOT / "docs").glob("*.md"))
        for page in [README, *pages]:
            for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text()):
                target = page.parent / (path or page.name)
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    self.assertIn(anchor, anchors(target), f"{page.name}: {path}")
        for page in pages:
            self.assertIn(f"(docs/{page.name})", README.read_text())


if __name__ == "__main__":
    harness.main()
