"""The two arguments of a law. They hold arrays in numpy, and symbols while it is traced."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from ..compiler.graph import Value
from ..compiler.noise import noise
from ..compiler.stage import Source

# A particle slows over this many pixels as it nears its place in a halo.
_HALO_SOFTNESS = 24.0


class Moment:
    """The particles as one body finds them, and as each of its forces leaves them."""

    def __init__(self, source: Source, *, shaped: bool) -> None:
        self.source = source
        self.changed: dict[str, Value] = {}
        self._shaped = shaped
        self._draws = 0

    def column(self, name: str) -> Value:
        return self.changed[name] if name in self.changed else self.source.column(name)

    def _toward_body(self, axis: str, half_side: str) -> Value:
        offset = self.source.uniform(f"box.{axis}") - self.source.column(axis)
        if not self._shaped:
            return offset
        half = self.source.uniform(f"box.{half_side}")
        return np.copysign(np.maximum(abs(offset) - half, 0), offset)

    @cached_property
    def dx(self) -> Value:
        return self._toward_body("x", "half_width")

    @cached_property
    def dy(self) -> Value:
        return self._toward_body("y", "half_height")

    @cached_property
    def d(self) -> Value:
        return np.maximum(np.sqrt(self.dx * self.dx + self.dy * self.dy), 1)

    @cached_property
    def direction(self) -> tuple[Value, Value]:
        inverse = 1 / self.d
        if not self._shaped:
            return self.dx * inverse, self.dy * inverse
        # Inside the box the laws have no direction. A formation gives them the one just outside
        # the nearest edge, so that a shaped repeller clears its own text.
        uniform = self.source.uniform
        to_x, to_y = (uniform(f"box.{axis}") - self.source.column(axis) for axis in "xy")
        depth_x = uniform("box.half_width") - abs(to_x)
        depth_y = uniform("box.half_height") - abs(to_y)
        inside = np.where((depth_x > 0) & (depth_y > 0), uniform("field.ambience"), 0)
        across = np.where(depth_x < depth_y, inside, 0)
        return (
            self.dx * inverse + np.copysign(across, to_x),
            self.dy * inverse + np.copysign(inside - across, to_y),
        )

    def random(self) -> Value:
        self._draws += 1
        salt = noise(
            self.source.uniform("field.salt"), self.source.uniform("box.key") + self._draws / 64
        )
        return noise(self.source.column("seed"), salt)


def _column(name: str, about: str) -> Any:
    return property(lambda self: self._own(self._moment.column(name)), doc=about)


class ParticleView:
    """`p`: one value per particle."""

    x = _column("x", "Position in pixels from the left.")
    y = _column("y", "Position in pixels from the top.")
    vx = _column("vx", "Velocity in pixels per step.")
    vy = _column("vy", "Velocity in pixels per step, downward.")
    heat = _column("heat", "0 to 1. It warms the colour, and fades.")
    size = _column("size", "Radius in pixels.")
    mass = _column("mass", "1 unless set.")
    charge = _column("charge", "0 until a charge or magnetism body signs it.")
    species = _column("species", "A small whole number.")
    seed = _column("seed", "A number in [0, 1) that the particle keeps for life.")

    def __init__(self, moment: Moment, block: str, *, copies: bool) -> None:
        self._moment, self._block, self._copies = moment, block, copies

    def _own(self, value: Value) -> Value:
        # `w = p.w; w *= 2` in a user's law must not reach the engine's arrays.
        return value.copy() if self._copies else value

    def _uniform(self, name: str) -> Value:
        return self._moment.source.uniform(name)

    def column(self, name: str) -> Value:
        """Any column by name, such as one that a companion fills."""
        return self._own(self._moment.column(name))

    @property
    def dx(self) -> Value:
        """From the particle to the body's centre (to its box, if it is shaped)."""
        return self._own(self._moment.dx)

    @property
    def dy(self) -> Value:
        return self._own(self._moment.dy)

    @property
    def d(self) -> Value:
        """That distance, and at least 1."""
        return self._own(self._moment.d)

    @property
    def ux(self) -> Value:
        """The unit vector toward the body."""
        return self._own(self._moment.direction[0])

    @property
    def uy(self) -> Value:
        return self._own(self._moment.direction[1])

    @property
    def w(self) -> Value:
        """1 at the body, falling to 0 at its range."""
        return 1 - self._moment.d * self._uniform(f"{self._block}.inverse_range")

    @property
    def speed(self) -> Value:
        return np.sqrt(self.vx * self.vx + self.vy * self.vy)

    @property
    def slack(self) -> Value:
        """Its own number in -1..1, to thicken a line into a band. 0 with no formation."""
        ambience = self._uniform("field.ambience")
        return self.seed * (2 * ambience) - ambience

    @property
    def approach(self) -> Value:
        """A factor for a pull, so that it gathers a cloud and not a dot. 1 with no formation.

        It falls through 0 to -1 at a distance that is the particle's own.
        """
        ambience, seed = self._uniform("field.ambience"), self.seed
        size = ambience * self._uniform(f"{self._block}.halo") / _HALO_SOFTNESS
        place = seed * (seed * (0.24 * size) + 0.2 * size) + (0.1 * size + ambience - 1)
        return np.minimum(np.maximum(self._moment.d * (1 / _HALO_SOFTNESS) - place, -1), 1)

    def random(self) -> Value:
        """Uniform in [0, 1), new at each call and step, and the same for the same seed."""
        return self._moment.random()

    def normal(self) -> tuple[Value, Value]:
        """Two independent standard normal values."""
        radius, angle = np.sqrt(-2 * np.log(1 - self.random())), math.tau * self.random()
        return radius * np.cos(angle), radius * np.sin(angle)

    def __getattr__(self, name: str) -> NoReturn:
        known = (entry for entry in vars(ParticleView) if not entry.startswith("_"))
        raise AttributeError(f"particles have no .{name}; they have {', '.join(known)}")


class BodyView:
    """`body`: the force's parameters by name, and the body's own values."""

    def __init__(
        self,
        source: Source,
        block: str,
        names: tuple[str, ...],
        fixed: Mapping[str, Hashable],
        *,
        engaged: bool,
        factor: Value = None,
    ) -> None:
        self._source, self._block, self._names = source, block, names
        self._fixed, self._factor = fixed, factor
        self.engaged = engaged

    @property
    def strength(self) -> Value:
        """With engagement, modifiers and screens applied."""
        strength = self._source.uniform(f"{self._block}.strength")
        return strength if self._factor is None else strength * self._factor

    @property
    def width(self) -> Value:
        return 2 * self._source.uniform("box.half_width")

    @property
    def height(self) -> Value:
        return 2 * self._source.uniform("box.half_height")

    @property
    def corner_radii(self) -> list[Value]:
        """Clockwise from the top left."""
        return [self._source.uniform(f"box.radius{corner}") for corner in range(4)]

    def __getattr__(self, name: str) -> Value:
        if name in self._fixed:
            return self._fixed[name]
        block = self._block if name in self._names else _ELSEWHERE.get(name)
        if block is None:
            known = ", ".join([*self._names, *self._fixed, *_ELSEWHERE, "width, height, engaged"])
            raise AttributeError(
                f"the body has no .{name}; it has {known}. Declare more in params="
            )
        return self._source.uniform(f"{block}.{name}")


_ELSEWHERE = {"x": "box", "y": "box", "t": "field", "orbit": "field", "ambience": "field"}
