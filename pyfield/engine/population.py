"""Who is in the field: the ambient particles, their renewal, and the mortal ones."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..compiler.graph import Value
from ..compiler.interpreted import SKIP_FROM
from ..compiler.noise import Random
from ..compiler.stage import BLOCK
from .currents import supply
from .integrator import wrapped
from .pool import AMBIENT, MORTAL, TAIL_LINKS, Indices, Pool

if TYPE_CHECKING:
    from .parts import Site

AREA_PER_PARTICLE, MOST_BY_DEFAULT = 800, 6000
SIZES = (0.7, 2.5)
# An ambient particle fades out after this many steps and starts again somewhere else. Without
# that, whatever a body has gathered would stay gathered and the rest of the page would empty.
LIFETIME = (600, 1500)
# Renewing and sorting go together, so that a block's particles are neighbours between sorts.
TIDY_EVERY = 32

Area = tuple[float, float, float, float]


class Population:
    def __init__(self, seed: int, width: float, height: float) -> None:
        self.reseed(seed)
        self.pool = Pool(float(self.random.uniform(1)[0]))
        self.width, self.height = width, height
        self.now = 0
        self._renews = False
        self._next_death = math.inf

    def reseed(self, seed: int) -> None:
        self.random = Random(seed)
        self.salt = int(self.random.uniform(1)[0] * 2**24)

    @property
    def weight(self) -> float:
        """What a particle counts for in sums. The laws' constants assume 130 particles."""
        return min(1.0, 130 / max(self.pool.count, 1))

    def ambient(self) -> Indices:
        self.pool.resume_order()
        return np.flatnonzero(self.pool["origin"] == AMBIENT)

    def add(self, count: int, values: Mapping[str, Value]) -> NDArray[np.int64]:
        if "size" not in values:
            # Mostly small with a few large reads as depth.
            size = SIZES[0] + (SIZES[1] - SIZES[0]) * self.random.uniform(count) ** 2
            values = {**values, "size": size}
        return self.pool.add(count, values)

    def add_mortal(self, count: int, life: Value, values: Mapping[str, Value]) -> NDArray[np.int64]:
        expires = self.now + np.asarray(life, float)
        ids = self.add(count, {**values, "origin": MORTAL, "expires": expires})
        self._next_death = min(self._next_death, float(expires.min(initial=math.inf)))
        return ids

    def fit(self, target: int, width: float, height: float) -> None:
        """Have `target` ambient particles spread evenly over this area, disturbing the fewest."""
        pool, ambient = self.pool, self.ambient()
        kept_width, kept_height = min(width, self.width), min(height, self.height)
        outside = np.zeros(len(ambient), bool)
        if width < self.width:
            outside |= pool["x"][ambient] > width
        if height < self.height:
            outside |= pool["y"][ambient] > height
        ambient = ambient[np.argsort(self.random.uniform(len(ambient)) + outside)]

        in_kept = round(target * kept_width * kept_height / (width * height))
        on_right = min(round(target * (1 - kept_width / width)), target - in_kept)
        staying = min(in_kept, len(ambient) - int(outside.sum()))
        spots = (
            self._spots(in_kept - staying, (0, 0, kept_width, kept_height)),
            self._spots(on_right, (kept_width, 0, width, height)),
            self._spots(target - in_kept - on_right, (0, kept_height, kept_width, height)),
        )
        x, y = np.concatenate(spots, axis=1)
        moving = ambient[staying:target]
        pool.move(moving, x[: len(moving)], y[: len(moving)])
        self.width, self.height = width, height
        if target < len(ambient):
            pool.remove(ambient[target:])
        elif missing := target - len(ambient):
            expires = self._first_expiries(missing)
            self.add(
                missing,
                {"x": x[-missing:], "y": y[-missing:], "origin": AMBIENT, "expires": expires},
            )

    def set_renewal(self, renews: bool) -> None:
        if renews != self._renews:
            self._renews = renews
            self.prolong(self.ambient())

    def prolong(self, which: Indices) -> None:
        """Give the ambient ones among these a new lease, so that none vanishes without fading."""
        which = which[self.pool["origin"][which] == AMBIENT]
        self.pool["expires"][which] = self._first_expiries(len(which))

    def _first_expiries(self, count: int) -> Value:
        return self.now + self.random.uniform(count, 90, LIFETIME[1]) if self._renews else math.inf

    def _spots(self, count: int, area: Area) -> Value:
        left, top, right, bottom = area
        return np.array(
            (self.random.uniform(count, left, right), self.random.uniform(count, top, bottom))
        )

    def scatter(self, which: Indices) -> None:
        """Start these particles afresh, fading in at random places."""
        pool = self.pool
        pool.move(which, *self._spots(len(which), (0, 0, self.width, self.height)))
        for name, value in (("vx", 0), ("vy", 0), ("heat", 0), ("red", -1)):
            if name in pool:
                pool[name][which] = value
        pool["born"][which] = self.now

    def redeal(self) -> None:
        """Put the ambient particles where a new seed says, at once."""
        ambient = self.ambient()
        self.scatter(ambient[np.argsort(self.pool.ids[ambient])])
        self.pool["born"][ambient] = -math.inf

    def shift(self, dx: float, dy: float) -> None:
        """Those that leave on one side come in on the other, with their trails."""
        for axis, offset, size in (("x", dx, self.width), ("y", dy, self.height)):
            if offset:
                change = wrapped(self.pool[axis] + offset, size) - self.pool[axis]
                for name in (axis, f"last_{axis}", *(f"tail_{axis}{i}" for i in range(TAIL_LINKS))):
                    if name in self.pool:
                        self.pool[name][:] += change

    def advance(self, currents: Sequence[Site]) -> None:
        self.now += 1
        if self.now >= self._next_death:
            self._bury()
        if self.now % TIDY_EVERY == 1:
            if self._renews:
                supply(self, currents, self._renew())
            if self.pool.count >= SKIP_FROM:
                self._sort()

    def _bury(self) -> None:
        mortal = np.flatnonzero(self.pool["origin"] == MORTAL)
        expires = self.pool["expires"][mortal]
        dead = expires <= self.now
        self._next_death = float(expires[~dead].min(initial=math.inf))
        self.pool.remove(mortal[dead])

    def _renew(self) -> Indices:
        due = np.flatnonzero(self.pool["expires"] <= self.now)
        if "holder" in self.pool:
            due = due[self.pool["holder"][due] == 0]
        self.scatter(due)
        self.pool["expires"][due] = self.now + self.random.uniform(len(due), *LIFETIME)
        return due

    def _sort(self) -> None:
        """Order particles along strips that snake down the field, each about a block tall."""
        pool = self.pool
        strips = min(64, max(1, round(math.sqrt(pool.count / BLOCK * self.height / self.width))))
        strip = (pool["y"] * (strips / self.height)).clip(0, strips - 1).astype(np.uint16)
        along = (pool["x"] * (512 / self.width)).clip(0, 511).astype(np.uint16)
        key = (strip << 9) | (along ^ ((strip & 1) * np.uint16(511)))
        if self._next_death < math.inf:
            # Mortals go last, where removing them moves no other particle.
            key |= (pool["origin"] == MORTAL).astype(np.uint16) << 15
        pool.reorder(np.argsort(key, kind="stable"))
