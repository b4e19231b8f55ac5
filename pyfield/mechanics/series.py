"""One mover's run as a table, with a row for each of `COLUMNS`."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

import numpy as np

from .arrays import Floats
from .motion import ROWS
from .mover import Mover
from .potential import Potential
from .settings import MoverSettings

COLUMNS = ("t", *ROWS, "speed", "kinetic", "potential", "energy", "work", "stored", "total")
_KINETIC, _STORED = COLUMNS.index("kinetic"), COLUMNS.index("stored")


class Roster:
    """What holds for a run of samples, until the scene is edited."""

    def __init__(self, movers: Iterable[Mover], gravity: float) -> None:
        self.columns = {mover: column for column, mover in enumerate(movers)}
        self.settings: list[MoverSettings] = [mover.settings for mover in self.columns]
        self.gravity = gravity
        self._potentials: dict[int, Potential] = {}

    def potential(self, column: int, seen: Floats) -> Potential:
        if column not in self._potentials:
            self._potentials[column] = Potential(self.settings[column], seen, self.gravity)
        return self._potentials[column]


class Sample(NamedTuple):
    time: float
    seen: Floats
    work: Floats
    roster: Roster


class Series(NamedTuple):
    table: Floats = np.zeros((len(COLUMNS), 0))
    roster: Roster | None = None  # That of its last step.

    def extended(self, mover: Mover, samples: Iterable[Sample]) -> Series:
        tables, last = [self.table], self.roster
        for roster, group in groupby(samples, lambda sample: sample.roster):
            if (column := roster.columns.get(mover)) is not None:
                before = tables[-1][:, -1] if roster is last else None
                with np.errstate(all="ignore"):
                    tables.append(_tabulate(list(group), column, before))
                last = roster
        return Series(np.concatenate(tables, axis=1), last)


def _tabulate(samples: list[Sample], column: int, before: Floats | None) -> Floats:
    roster = samples[0].roster
    t, work = np.array([(sample.time, sample.work[0, column]) for sample in samples]).T
    seen = np.array([sample.seen[:, column] for sample in samples]).T
    mass, squared = roster.settings[column].mass, (seen[3:] ** 2).sum(axis=0)
    kinetic, height = mass * squared / 2, mass * roster.gravity * seen[2]
    potential = roster.potential(column, seen[:, 0])
    if before is None:
        stored = potential.along(seen[:3])
    else:
        path = np.concatenate((before[1:4, None], seen[:3]), axis=1)
        stored = potential.along(path, before[_STORED])[1:]
    energy = kinetic + height
    return np.array(
        [t, *seen, squared**0.5, kinetic, height, energy, work, stored, energy + stored]
    )


def thinned(table: Floats, points: int, dt: float, seconds: float | None = None) -> Floats:
    """About `points` steps of the last `seconds`, evenly spaced, and the extremes between them.

    Even steps alone would show a quick swing as a slow one, and miss a spike.
    """
    t = table[0]
    span = min(seconds or np.inf, t[-1] - t[0])
    width = dt * ((span / dt + 1e-6) // points + 1)
    # Counted from time 0, so that the same steps are kept as a live plot moves on.
    interval = np.floor(t / width + 1e-6)
    first = int(interval.searchsorted(np.floor((t[-1] - span) / width + 1e-6)))
    table, interval = table[:, first:], interval[first:]

    keep = np.concatenate(([True], interval[1:] != interval[:-1]))
    starts, owner, last = np.flatnonzero(keep), keep.cumsum() - 1, len(keep) - 1
    ends = np.concatenate((starts[1:], [last]))
    with np.errstate(all="ignore"):
        rounding = 1e-9 * abs(table[1:]).max(axis=1, keepdims=True)
        rounding[_KINETIC - 1 :] = rounding[_KINETIC - 1 :].max()  # Sums of energies may cancel.
        for values in (table[1:], -table[1:]):
            peak = np.maximum.reduceat(values, starts, axis=1)
            beyond = peak > np.maximum(values[:, starts], values[:, ends]) + rounding
            places = np.where(values == peak[:, owner], np.arange(last + 1), last)
            keep[np.minimum.reduceat(places, starts, axis=1)[beyond]] = True
    keep[last] = True
    return table[:, keep]
