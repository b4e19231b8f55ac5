"""What a scene remembers of its run: a record of all of it, and recent trails."""

from __future__ import annotations

import csv
import io
from collections import deque
from collections.abc import Sequence
from itertools import islice

import numpy as np

from .arrays import Floats
from .mover import Mover
from .series import COLUMNS, Sample, Series, stretches, thinned

MAX_ROWS = 200_000
MAX_SAMPLES = 20_000
MAX_DETAILED_MOVERS = 8
_CROWD = 100  # Details slow a step of more movers by a quarter, so they wait for a first plot.
_BATCH = 512  # Steps that are tabulated together.
_OLD_POINTS = 1_000
_TRAIL_INTERVAL = 1 / 64  # Seconds between the points of a trail, at least.


class History:
    """The record keeps every step until it is full, then every second one, and so on.

    That would lose a quick swing, so plots draw on `details`: for each of the first movers, its
    latest steps in full and the extremes of its earlier ones.
    """

    def __init__(self) -> None:
        self.details: dict[Mover, Series] = {}
        self.earlier: dict[Mover, Floats] = {}  # The run up to a file, as tables from it.
        self.pace = 1.0  # Seconds of the run in each second of a trail.
        self._samples: list[Sample] = []
        self._batch: list[Sample] = []
        self._trail: deque[Sample] = deque()
        self._is_plotted = False
        self._rows = 0
        self._stride = 1
        self._steps = 0

    def add(self, sample: Sample, trail_seconds: float, pace: float) -> None:
        """Note the start of a step. The present is not kept, because it may yet be edited."""
        if self._steps % self._stride == 0:
            self._samples.append(sample)
            self._rows += len(sample.roster.columns)
            if self._rows > MAX_ROWS or len(self._samples) > MAX_SAMPLES:
                self._samples = self._samples[::2]
                self._rows = sum(len(kept.roster.columns) for kept in self._samples)
                self._stride *= 2
        self._steps += 1
        if self._is_plotted or len(sample.roster.columns) <= _CROWD:
            self._batch.append(sample)
        if len(self._batch) >= _BATCH:
            self._add_details()
        self.pace = pace
        if not self._trail or sample.time - self._trail[-1].time >= _TRAIL_INTERVAL * pace:
            self._trail.append(sample)
            while sample.time - self._trail[0].time > trail_seconds * pace:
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
        self, mover: Mover, present: Sample, points: int | None, seconds: float | None
    ) -> Floats:
        self._is_plotted |= bool(points)
        if points and self._batch:
            self._add_details()
        if points and (detail := self.details.get(mover)):
            series, samples = Series(detail.table, detail.roster), [present]
        else:
            series, samples = Series(self.earlier.get(mover)), [*self._samples, present]
        table = series.extend(mover, stretches(samples)).table
        if points:
            return thinned(table, points, mover.scene.settings.dt, seconds)
        return table[:, table[0] >= present.time - seconds] if seconds else table

    def _add_details(self) -> None:
        batch, self._batch = self._batch, []
        movers = list(islice(batch[-1].roster.columns, MAX_DETAILED_MOVERS))
        in_full = min(MAX_SAMPLES, MAX_ROWS // max(1, len(movers)))
        before, self.details = self.details, {}
        latest = stretches(batch, MAX_DETAILED_MOVERS)
        for mover in movers:
            if mover not in before:
                earlier = (sample for sample in self._samples if sample.time < batch[0].time)
                before[mover] = Series(self.earlier.get(mover)).extend(mover, stretches(earlier))
            series = before[mover].extend(mover, latest)
            if series.length > 2 * in_full:
                table, points = series.table, min(_OLD_POINTS, in_full // len(COLUMNS))
                old = thinned(table[:, :-in_full], points, mover.scene.settings.dt)
                series = Series(np.concatenate((old, table[:, -in_full:]), axis=1), series.roster)
            self.details[mover] = series

    def to_csv(self, movers: Sequence[Mover], present: Sample) -> str:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(("mover", *COLUMNS))
        record = stretches([*self._samples, present])
        for mover in movers:
            # A spreadsheet would run a cell that starts like a formula.
            name = f"'{mover.name}" if mover.name[0] in "=+-@" else mover.name
            series = Series(self.earlier.get(mover)).extend(mover, record)
            for t, *values in series.table.T.tolist():
                writer.writerow((name, f"{t:.12g}", *values))
        return text.getvalue()
