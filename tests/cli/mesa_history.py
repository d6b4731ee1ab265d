# SPDX-License-Identifier: MIT

"""A git history for scripts/bisect-mesa to search, and a checkout that it must not disturb."""

import os
import subprocess

import harness

FILL = harness.KERNELS / "io" / "fill.cl"
AS_IN_2022 = ["--target", "r600", "--address-bits", "64", "--arg-align", "natural"]


class History:
    def __init__(self, folder):
        self.folder = folder
        self.commits = []
        folder.mkdir(exist_ok=True)
        self.git("init", "--quiet")

    def git(self, *args):
        identity = ["-c", "user.name=nircheck tests", "-c", "user.email=tests@nircheck.invalid"]
        environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_OPTIONAL_LOCKS": "0"}
        return subprocess.run(["git", *identity, *args], cwd=self.folder, env=environment,
                              check=True, stdout=subprocess.PIPE, text=True).stdout.strip()

    def commit(self, subject):
        self.git("add", "--all", "--force")
        self.git("commit", "--quiet", "--allow-empty", "--message", subject)
        self.commits.append(self.git("rev-parse", "HEAD"))

    def start_own_work(self, name):
        """Leaves a bisection under way, a staged file, and an edit to the file `name`."""
        self.git("bisect", "start", self.commits[-1], self.commits[0])
        (self.folder / "staged").write_text("staged\n")
        self.git("add", "staged")
        with (self.folder / name).open("a") as file:
            file.write("work in progress\n")

    def state(self):
        commands = ("status --porcelain --ignored", "diff HEAD", "bisect log", "show-ref --head",
                    "worktree list")
        return [self.git(*command.split()) for command in commands]
