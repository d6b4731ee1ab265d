# SPDX-License-Identifier: MIT

"""Every failure that tests/baselines/ expects has a comment under its signature or, for a wrong
result that has none, under its name."""

import re

import harness


class BaselineFiles(harness.TestCase):
    def test_every_failure_is_explained(self):
        files = sorted((harness.ROOT / "tests" / "baselines").glob("*/*.csv"))
        self.assertTrue(files)
        for file in files:
            text = file.read_text()
            explained = re.findall(r"^# (\S+)\n#   \S", text, re.MULTILINE)
            for line in re.findall(r"^[^#\n].*", text, re.MULTILINE):
                with self.subTest(file=f"{file.parent.name}/{file.name}", line=line):
                    name, _, *signatures = line.split(",")
                    self.assertLessEqual(set(signatures or [name]), set(explained))


if __name__ == "__main__":
    harness.main()
