# SPDX-License-Identifier: MIT

"""Running programs, keeping time, and talking to the user."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Optional, TypeVar, Union

Word = Union[str, Path]
T = TypeVar("T")
R = TypeVar("R")


class NoVerdict(Exception):
    """Why the patch cannot be judged."""


def say(text: str) -> None:
    print(f"check-patch: {text}", file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def some(names: Iterable[str], limit: int = 6) -> str:
    names = list(names)
    return ", ".join(names[:limit]) + (f" and {len(names) - limit} more" * (len(names) > limit))


def shown(path: Path) -> str:
    """As the user would type it."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def attempt(*words: Word, cwd: Optional[Path] = None,
            env: Optional[Mapping[str, str]] = None) -> "subprocess.CompletedProcess[str]":
    try:
        return subprocess.run(words, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True,
                              encoding="utf-8", errors="replace",
                              env={**os.environ, "LC_ALL": "C", **(env or {})})
    except OSError as error:
        raise NoVerdict(f"{words[0]}: {error.strerror}") from error


def output_of(*words: Word, cwd: Optional[Path] = None) -> str:
    done = attempt(*words, cwd=cwd)
    if done.returncode:
        raise NoVerdict(f"{words[0]} failed: {done.stderr.strip()}")
    return done.stdout


def in_parallel(function: Callable[[T], R], items: Iterable[T], jobs: int) -> list[R]:
    pool = ThreadPoolExecutor(jobs)
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


def cpu_seconds() -> float:
    """Of this process and all that it has waited for."""
    return sum(os.times()[:4])
