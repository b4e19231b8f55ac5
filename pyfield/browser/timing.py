"""The fixed step on any display, and the quality that a device can afford."""

from __future__ import annotations

import math
from collections import deque

STEP_MS = 1000 / 60
MOST_STEPS_PER_FRAME = 4
# A longer gap is a hidden tab or an off-screen field, and that time is not made up.
LONGEST_GAP_MS = 200
# Frame times jitter. This much of a step may be late before another is taken.
SLACK = 0.1


class Clock:
    """Turns frame times into whole steps, and says how far into the last one the frame falls."""

    def __init__(self) -> None:
        self._last: float | None = None
        self._owed = 0.0

    @property
    def blend(self) -> float:
        return 1.0 if self._owed > -SLACK else 1.0 + self._owed

    def advance(self, now: float, step_cost_ms: float = 0.0) -> int:
        gap = math.inf if self._last is None else max(0.0, now - self._last)
        self._last = max(now, self._last or now)
        self._owed = 1.0 if gap > LONGEST_GAP_MS else self._owed + gap / STEP_MS
        steps = math.ceil(self._owed - SLACK)
        self._owed -= steps
        # Catching up on steps that are slow would only make the next frame later still.
        affordable = max(1, int(STEP_MS / max(step_cost_ms, 1.0)))
        return min(steps, MOST_STEPS_PER_FRAME, affordable)

    def stop(self) -> None:
        self._last = None
        self._owed = 0.0


class RecentMean:
    """The mean over the last few batches of samples."""

    def __init__(self, batches: int = 30) -> None:
        self._batches: deque[tuple[float, int]] = deque(maxlen=batches)

    def add(self, total: float, samples: int) -> None:
        if samples >= (self._batches.maxlen or 0):
            self._batches.clear()
        if samples:
            self._batches.append((total, samples))

    @property
    def value(self) -> float:
        samples = sum(count for _, count in self._batches)
        return sum(total for total, _ in self._batches) / samples if samples else 0.0


class Quality:
    """Gives up pixels and then particles while frames are slow, and takes them back after."""

    # The most pixels per CSS pixel, and the share of the automatic particle count.
    LEVELS = ((3.0, 1.0), (1.5, 1.0), (1.0, 1.0), (0.75, 1.0), (0.75, 0.6), (0.75, 0.35))
    SLOW_MS = 15.0
    FAST_MS = 5.0
    WINDOW_MS = 1000.0

    def __init__(self) -> None:
        self.level = 0
        self._costs: list[float] = []
        self._fast_windows = 0
        self._patience = 4

    @property
    def density(self) -> float:
        return self.LEVELS[self.level][1]

    def pixel_ratio(self, device_ratio: float) -> float:
        return min(device_ratio, self.LEVELS[self.level][0])

    def record(self, frame_cost_ms: float, device_ratio: float) -> None:
        self._costs.append(frame_cost_ms)
        if len(self._costs) < 5 or sum(max(c, STEP_MS) for c in self._costs) < self.WINDOW_MS:
            return
        typical = sorted(self._costs)[len(self._costs) // 2]  # One hiccup decides nothing.
        self._costs.clear()
        self._fast_windows = self._fast_windows + 1 if typical < self.FAST_MS else 0
        if typical > self.SLOW_MS:
            self._move(+1, device_ratio)
        elif self.level and self._fast_windows >= self._patience:
            self._move(-1, device_ratio)
            # Each return waits longer, so that a device on the edge does not see-saw.
            self._fast_windows = 0
            self._patience *= 2

    def _move(self, direction: int, device_ratio: float) -> None:
        """Go to the next level that makes a difference on this display."""
        before = (self.pixel_ratio(device_ratio), self.density)
        while 0 <= self.level + direction < len(self.LEVELS):
            self.level += direction
            if (self.pixel_ratio(device_ratio), self.density) != before:
                return
