# SPDX-License-Identifier: MIT

"""scripts/bisect-mesa on a history made from the pinned Mesa release, with real builds.

It compiles Mesa anew, so CI leaves it out. After scripts/setup:

    PYTHONPATH=tests/cli python3 tests/slow/test_bisect_mesa.py
"""

import configparser
import shutil
import subprocess

import harness
from mesa_history import AS_IN_2022, FILL, History

BUG = harness.ROOT / "tests" / "past-bugs" / "r600-split-align-offset.sed"
PASSES = ["nir_opt_dce", "nir_opt_cse", "nir_opt_undef", "nir_opt_sink", "nir_opt_move"]
BROKEN, GUILTY, LAST = 8, 11, 16


def pinned_mesa():
    wrap = configparser.ConfigParser()
    wrap.read(harness.ROOT / "subprojects" / "mesa.wrap")
    return harness.ROOT / "subprojects" / wrap["wrap-file"]["directory"]


class BisectRealMesa(harness.TestCase):
    def make_history(self):
        """Each commit touches one pass. The one that does not compile is the first to be tried."""
        tree = self.tmp / "mesa"
        shutil.copytree(pinned_mesa(), tree, symlinks=True)
        history = History(tree)
        history.commit("Import the release")

        nir = tree / "src" / "compiler" / "nir"
        victim = nir / "nir_opt_gcm.c"
        original = victim.read_text()
        for number in range(1, LAST + 1):
            victim.write_text(original + "not C\n" if number == BROKEN else original)
            if number == GUILTY:
                file = BUG.read_text().split()[2]
                subprocess.run(["sed", "-i", "-f", BUG, tree / file], check=True)
            else:
                with (nir / f"{PASSES[number % len(PASSES)]}.c").open("a") as source:
                    source.write(f"const int change_{number} = {number};\n")
            history.commit(f"Change {number}")
        return history

    def test_names_the_commit_that_brings_the_founding_bug_back(self):
        history = self.make_history()
        history.start_own_work("VERSION")
        before = history.state()
        process = subprocess.run(
            [harness.ROOT / "scripts" / "bisect-mesa", history.folder, history.commits[0],
             history.commits[LAST], FILL, *AS_IN_2022], stdout=subprocess.PIPE, text=True)
        self.assertEqual(process.returncode, 0)
        self.assertIn(f"was brought in by {history.commits[GUILTY]}", process.stdout)
        log = (harness.ROOT / ".deps" / "bisect-logs" / "bisect.log").read_text()
        self.assertIn(f"git bisect skip {history.commits[BROKEN]}", log)
        self.assertEqual(history.state(), before)


if __name__ == "__main__":
    harness.main()
