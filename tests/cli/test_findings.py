# SPDX-License-Identifier: MIT

"""Each reproducer in tests/data/findings/ still shows its bug in the Mesa that it was made with."""

import re

import harness


class Findings(harness.TestCase):
    def test_each_still_shows(self):
        version = self.nircheck("--version", status=0).stdout
        paths = sorted((harness.DATA / "findings").glob("*.nir"))
        self.assertTrue(paths)
        for path in paths:
            header = dict(re.findall(r"^# (\w+): (.*)$", path.read_text(), re.MULTILINE))
            with self.subTest(path.name):
                if f"Mesa {header['mesa']})" not in version:
                    self.skipTest("another Mesa")
                self.require_target(header["target"].split(":")[0])
                self.assertIn(header["signature"], self.nircheck("replay", path, status=1).text)


if __name__ == "__main__":
    harness.main()
