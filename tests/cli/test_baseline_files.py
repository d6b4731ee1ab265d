# SPDX-License-Identifier: MIT

"""Every failure that tests/baselines/ expects is a signature that a comment explains."""

import re

import harness


class BaselineFiles(harness.TestCase):
    def test_every_signature_is_explained(self):
        files = sorted((harness.ROOT / "tests" / "baselines").glob("*/*.csv"))
        self.assertTrue(files)
        for file in files:
            text = file.read_text()
            explained = re.findall(r"^# (\S+)\n#   \S", text, re.MULTILINE)
            for line in re.findall(r"^[^#\n].*", text, re.MULTILINE):
                with self.subTest(file=f"{file.parent.name}/{file.name}", line=line):
                    signatures = line.split(",")[2:]
                    self.assertTrue(signatures, "a line with no signature accepts any failure")
                    self.assertLessEqual(set(signatures), set(explained))


if __name__ == "__main__":
    harness.main()
