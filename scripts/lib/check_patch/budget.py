# SPDX-License-Identifier: MIT

"""How long a search goes on. It is counted in CPU time, so that a busy machine does as much."""

import math
import time
from typing import Optional

from .process import cpu_seconds

# Of the budget, a search that has run all changed lines gets at least this part.
LEAST_PART = 1 / 4
# It has gone dry when it has taken this many times as long as it took to reach its last new line.
DRY_FACTOR = 2

STARTED = time.monotonic()


def elapsed_for(seconds: float) -> float:
    """How long one worker takes for so many CPU seconds, at the pace that there has been so far.

    nircheck's own --time is elapsed time.
    """
    return seconds * max((time.monotonic() - STARTED) / max(cpu_seconds(), 1), 1)


class Budget:
    def __init__(self, seconds: float, elapsed: Optional[float] = None) -> None:
        self.seconds = seconds
        self._start = cpu_seconds()
        self._deadline = time.monotonic() + (elapsed or math.inf)
        self._last_news = 0.0

    @property
    def used(self) -> float:
        return cpu_seconds() - self._start

    @property
    def left(self) -> float:
        return max(self.seconds - self.used, 0)

    @property
    def is_late(self) -> bool:
        return time.monotonic() >= self._deadline

    @property
    def is_dry(self) -> bool:
        return self.used >= max(LEAST_PART * self.seconds, DRY_FACTOR * self._last_news)

    def note_news(self) -> None:
        self._last_news = self.used

    def limit(self, seconds: float = math.inf) -> float:
        """The --time for a command that may take so many CPU seconds."""
        return min(elapsed_for(seconds), self._deadline - time.monotonic())
