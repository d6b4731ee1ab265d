# SPDX-License-Identifier: MIT

"""The user's Mesa tree, read through those commands of git's that write nothing."""

import os
import subprocess
from pathlib import Path
from typing import Optional

from .process import NoVerdict

# Where Mesa's own main branch usually is, for a branch that tracks none.
USUAL_UPSTREAMS = ["upstream/main", "origin/main", "origin/HEAD", "main", "master"]

# A version of the tree, as the contents of each file in which it differs from the working tree.
# A file that it lacks has None.
Version = dict[str, Optional[bytes]]


def is_mesa(path: Path) -> bool:
    return (path / "VERSION").is_file() and (path / "src/compiler/nir/nir.h").is_file()


class Tree:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        if not is_mesa(self.path):
            raise NoVerdict(f"{path} is not a Mesa tree")
        tracked = self._git("ls-files", "--error-unmatch", "VERSION")
        if tracked.returncode:
            raise NoVerdict(f"git does not track {path}: {os.fsdecode(tracked.stderr).strip()}")

    def _git(self, *words: str, given: bytes = b"") -> "subprocess.CompletedProcess[bytes]":
        # A hook's GIT_DIR or GIT_INDEX_FILE may be another repository's.
        env = {name: value for name, value in os.environ.items()
               if name not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")}
        try:
            return subprocess.run(
                ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *words],
                cwd=self.path, input=given, capture_output=True, env=env)
        except OSError as error:
            raise NoVerdict(f"git: {error.strerror}") from error

    def _line(self, *words: str) -> Optional[str]:
        done = self._git(*words)
        return None if done.returncode else os.fsdecode(done.stdout).strip()

    def _names(self, *words: str) -> list[str]:
        done = self._git(*words)
        if done.returncode:
            raise NoVerdict(f"git {words[0]}: {os.fsdecode(done.stderr).strip()}")
        return os.fsdecode(done.stdout).split("\0")[:-1]

    def commit(self, name: str) -> Optional[str]:
        return self._line("rev-parse", "--verify", "-q", "--end-of-options", f"{name}^{{commit}}")

    def describe(self, commit: str) -> str:
        return self._line("show", "-s", "--no-show-signature", "--format=%h (%s)", commit) or commit

    def files(self) -> list[str]:
        return self._names("ls-files", "-z", "--cached", "--others", "--exclude-standard")

    def read(self, name: str) -> Optional[bytes]:
        path = self.path / name
        return path.read_bytes() if path.is_file() else None

    def version_at(self, commit: str) -> Version:
        # Unlike `git diff`, this never refreshes the index. It also lists what was only touched.
        names = self._names("diff-index", "-z", "--name-only", "--no-renames", "--relative", commit)
        names += self._names("ls-files", "-z", "--others", "--exclude-standard")
        names = sorted({name for name in names
                        if "\n" not in name and not (self.path / name).is_symlink()})
        answers = self._git("cat-file", "--batch", given=b"".join(
            os.fsencode(f"{commit}:./{name}\n") for name in names)).stdout

        version: Version = {}
        at = 0
        for name in names:
            end = answers.index(b"\n", at)
            heading, at, old = answers[at:end], end + 1, None
            if not heading.endswith(b" missing"):
                size = int(heading.split()[2])
                old, at = answers[at:at + size], at + size + 1
            path = self.path / name
            if path.is_file() if old is None else old != self.read(name):
                version[name] = old
        return version

    def choose_base(self, given: Optional[str]) -> tuple[str, str]:
        """The commit, and why it is that one."""
        if given is not None:
            commit = self.commit(given)
            if not commit:
                raise NoVerdict(f"'{given}' is no commit of {self.path}")
            return commit, "as given"

        head = self.commit("HEAD")
        if not head:
            raise NoVerdict(f"{self.path} has no commit to compare with")
        tracked = self._line("rev-parse", "--abbrev-ref", "@{upstream}")
        branch = self._line("symbolic-ref", "--short", "-q", "HEAD")
        # A topic branch that was pushed for a merge request tracks its own copy.
        is_own_copy = branch not in USUAL_UPSTREAMS and (tracked or "").endswith(f"/{branch}")
        usual = [name for name in USUAL_UPSTREAMS if name != branch]
        for name in [*usual, tracked] if is_own_copy else [tracked, *usual]:
            commit = self._line("merge-base", head, name) if name else None
            if commit:
                return commit, f"the merge base with {name}"

        parent = self.commit("HEAD~")
        edits = self.version_at(head)
        if parent and not any(name.startswith(("src/", "include/")) for name in edits):
            return parent, "the last commit's parent, as there is no upstream branch and no edit"
        return head, "the last commit, as there is no upstream branch"
