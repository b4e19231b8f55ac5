"""What a scene remembers of its run: a record of all of it, and recent trails."""

from __future__ import annotations

import csv
import io
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Floats
from .motion import ROWS
from .mover import Mover

MAX_ROWS = 200_000
MAX_SAMPLES = 20_000
COLUMNS = ("t", *ROWS, "speed", "kinetic", "potential", "energy", "work")
_TRAIL_INTERVAL = 1 / 64  # Seconds between the points of a trail, at least.


class Roster(NamedTuple):
    """What holds for a run of samples, until the scene is edited."""

    columns: dict[Mover, int]
    mass: Floats
    gravity: float


class Sample(NamedTuple):
    time: float
    seen: Floats
    work: Floats
    roster: Roster


class History:
    """Every step is kept until the record is full, then every second one, and so on."""

    def __init__(self) -> None:
        self._samples: list[Sample] = []
        self._trail: deque[Sample] = deque()
        self._rows = 0
        self._stride = 1
        self._steps = 0

    def add(self, sample: Sample, trail_seconds: float) -> None:
        """Note the start of a step. The present is not kept, because it may yet be edited."""
        if self._steps % self._stride == 0:
            self._samples.append(sample)
            self._rows += len(sample.roster.columns)
            if self._rows > MAX_ROWS or len(self._samples) > MAX_SAMPLES:
                self._samples = self._samples[::2]
                self._rows = sum(len(kept.roster.columns) for kept in self._samples)
                self._stride *= 2
        self._steps += 1
        if not self._trail or sample.time - self._trail[-1].time >= _TRAIL_INTERVAL:
            self._trail.append(sample)
            while sample.time - self._trail[0].time > trail_seconds:
                self._trail.popleft()

    def trails(self, present: Sample, most: int) -> tuple[Floats, Floats]:
        """The times and positions (sample, axis, mover) of up to `most` points; NaN if absent."""
        stride = len(self._trail) // most + 1
        samples = [*list(self._trail)[::stride], present]
        positions = np.full((len(samples), 3, len(present.roster.columns)), np.nan)
        roster, mine, theirs = present.roster, [0], [0]
        for row, sample in zip(positions, samples, strict=True):
            if sample.roster is present.roster:
                row[:] = sample.seen[:3]
                continue
            if sample.roster is not roster:
                roster = sample.roster
                shared = [mover for mover in present.roster.columns if mover in roster.columns]
                mine = [present.roster.columns[mover] for mover in shared]
                theirs = [roster.columns[mover] for mover in shared]
            row[:, mine] = sample.seen[:3, theirs]
        return np.array([sample.time for sample in samples]), positions

    def series(
        self, mover: Mover, present: Sample, most: int | None = None, seconds: float | None = None
    ) -> dict[str, Floats]:
        since = present.time - seconds if seconds else 0
        first = bisect_left(self._samples, since, key=lambda sample: sample.time)
        stride = (len(self._samples) - first) // most + 1 if most else 1
        first -= first % stride  # The same samples from call to call, or a live plot would shimmer.
        rows = [
            (time, *seen[:, column].tolist(), work[0, column], roster.mass[column], roster.gravity)
            for time, seen, work, roster in (*self._samples[first::stride], present)
            if (column := roster.columns.get(mover)) is not None
        ]
        t, x, y, z, vx, vy, vz, work, mass, gravity = np.array(rows).reshape(-1, 10).T.copy()
        with np.errstate(all="ignore"):
            squared = vx**2 + vy**2 + vz**2
            kinetic, potential = mass * squared / 2, mass * gravity * z
            values = (t, x, y, z, vx, vy, vz, squared**0.5, kinetic, potential)
            return dict(zip(COLUMNS, (*values, kinetic + potential, work), strict=True))

    def to_csv(self, movers: Sequence[Mover], present: Sample) -> str:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(("mover", *COLUMNS))
        for mover in movers:
            # A spreadsheet would run a cell that starts like a formula.
            name = f"'{mover.name}" if mover.name[0] in "=+-@" else mover.name
            for t, *values in np.array(list(self.series(mover, present).values())).T.tolist():
                writer.writerow((name, f"{t:.12g}", *values))
        return text.getvalue()
