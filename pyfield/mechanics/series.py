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


class Stretch(NamedTuple):
    """Successive samples with one roster, as arrays whose last axis is the step."""

    roster: Roster
    t: Floats
    seen: Floats
    work: Floats


def stretches(samples: Iterable[Sample], movers: int | None = None) -> list[Stretch]:
    """`movers` limits them to the first so many."""
    found = []
    for roster, group in groupby(samples, lambda sample: sample.roster):
        t, seen, work, _ = zip(*group, strict=True)
        if movers and movers < len(roster.columns):
            seen, work = (tuple(each[:, :movers] for each in part) for part in (seen, work))
        arrays = (np.array(part).transpose(1, 2, 0) for part in (seen, work))
        found.append(Stretch(roster, np.array(t), *arrays))
    return found


class Series:
    """The table is kept in parts until it is read, so that adding to it copies nothing."""

    def __init__(self, table: Floats | None = None, roster: Roster | None = None) -> None:
        self.roster = roster  # That of its last step.
        self.length = 0 if table is None else table.shape[1]
        self._parts = [np.zeros((len(COLUMNS), 0)) if table is None else table]

    @property
    def table(self) -> Floats:
        if len(self._parts) > 1:
            self._parts = [np.concatenate(self._parts, axis=1)]
        return self._parts[0]

    def extend(self, mover: Mover, steps: Iterable[Stretch]) -> Series:
        for stretch in steps:
            column = stretch.roster.columns.get(mover)
            if column is not None and column < stretch.seen.shape[1]:
                before = self._parts[-1][:, -1] if stretch.roster is self.roster else None
                with np.errstate(all="ignore"):
                    self._parts.append(_tabulate(stretch, column, before))
                self.roster = stretch.roster
                self.length += len(stretch.t)
        return self


def _tabulate(stretch: Stretch, column: int, before: Floats | None) -> Floats:
    roster, t = stretch.roster, stretch.t
    seen, work = stretch.seen[:, column], stretch.work[0, column]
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
